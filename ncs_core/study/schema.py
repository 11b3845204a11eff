"""What a study's JSON form may hold. Keys that it does not know are refused, so that nothing is dropped unseen."""

from collections.abc import Sized
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, NonNegativeInt

from ncs_core.constraints import Constraint, Limit
from ncs_core.errors import InputError
from ncs_core.learning.result import FormulaSize, Status
from ncs_core.learning.settings import Settings
from ncs_core.problem import MAX_CATEGORIES, MAX_CRITERIA, MAX_PROJECTS, UNRATED, Criterion, Direction, Table
from ncs_core.study.study import Standing

_Category = Annotated[int, Field(ge=UNRATED, lt=MAX_CATEGORIES)]


def require(holds: object, fault: str) -> None:
    if not holds:
        raise InputError(f"This study file is damaged: {fault}.")


class _Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", ser_json_inf_nan="strings")


class TableEntry(_Entry):
    """A table by columns, which is compact and quick to read. A missing score is null."""

    name_header: str
    rating_header: str
    criteria: tuple[Criterion, ...] = Field(max_length=MAX_CRITERIA)
    categories: tuple[str, ...] = Field(min_length=2, max_length=MAX_CATEGORIES)
    names: tuple[str, ...] = Field(max_length=MAX_PROJECTS)
    scores: list[list[FiniteFloat | None]]
    lowest: list[_Category]
    highest: list[_Category]
    locked: list[bool]
    confidence: list[Annotated[FiniteFloat, Field(gt=0)]]
    extras: dict[str, tuple[str, ...]]

    def table(self) -> Table:
        columns: list[Sized] = [self.lowest, self.highest, self.locked, self.confidence]
        columns += [*self.scores, *self.extras.values()]
        require(len(self.scores) == len(self.criteria), "each criterion needs a column of scores")
        require(all(len(column) == len(self.names) for column in columns), "the columns differ in length")
        headers = [*(each.name for each in self.criteria), *self.extras]
        for names in (self.names, headers, self.categories, *(each.levels for each in self.criteria)):
            require(len(set(names)) == len(names), "a name stands twice")

        scores = np.array(self.scores, dtype=float).reshape(len(self.criteria), len(self.names))
        for criterion, column in zip(self.criteria, scores, strict=True):
            if criterion.levels:
                on_scale = np.isnan(column) | np.isin(column, range(len(criterion.levels)))
                require(on_scale.all() and criterion.direction is Direction.MAX, f"{criterion.name} is off its scale")
        lowest, highest = np.array(self.lowest, dtype=np.int64), np.array(self.highest, dtype=np.int64)
        in_order = (lowest <= highest) & (highest < len(self.categories))
        require((in_order & ((lowest == UNRATED) == (highest == UNRATED))).all(), "a rating is out of range")
        return Table(
            names=self.names,
            criteria=self.criteria,
            scores=np.ascontiguousarray(scores.T),
            categories=self.categories,
            lowest=lowest,
            highest=highest,
            locked=np.array(self.locked, dtype=bool),
            confidence=np.array(self.confidence, dtype=float),
            extras=self.extras,
            name_header=self.name_header,
            rating_header=self.rating_header,
        )


class ResultEntry(_Entry):
    status: Status
    model: dict[str, Any] | None
    ratings: NonNegativeInt
    overruled: list[str]
    cost: FiniteFloat
    lower_bound: FiniteFloat
    conflict: list[str]
    conflict_minimal: bool
    finished: bool
    seconds: FiniteFloat
    formula: FormulaSize | None


class ScenarioEntry(_Entry):
    name: str
    table: NonNegativeInt
    model: dict[str, Any]


class StudyEntry(_Entry):
    """All but the tables, which are listed beside it: the study's own first, then those that scenarios point to."""

    name: str
    settings: Settings
    constraints: tuple[Annotated[Constraint, Field(discriminator="kind")], ...]
    limits: tuple[Limit, ...]
    standing: Standing
    result: ResultEntry | None
    scenarios: list[ScenarioEntry]


class BallotsEntry(_Entry):
    cast: dict[str, dict[str, str]]
    revealed: list[str]


class FileEntry(_Entry):
    format: str
    version: Literal[1]
    study: StudyEntry
    tables: list[TableEntry] = Field(min_length=1)
    votes: BallotsEntry
