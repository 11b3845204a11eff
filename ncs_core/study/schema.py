"""What a study's JSON form may hold."""

from collections.abc import Sized
from dataclasses import replace
from datetime import datetime
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, FiniteFloat, NonNegativeInt

from ncs_core.constraints import Constraint, Limit
from ncs_core.errors import InputError
from ncs_core.learning.result import FormulaSize, Status
from ncs_core.learning.settings import Settings
from ncs_core.model.reading import Entry
from ncs_core.problem import (
    ASIDE,
    MAX_CATEGORIES,
    MAX_CRITERIA,
    MAX_MEMBERS,
    MAX_PROJECTS,
    ROW_ARRAYS,
    UNRATED,
    Criterion,
    Direction,
    Reviews,
    Table,
)
from ncs_core.study.changes import SetCoalition, SetPoints, SetRating, SetScore, SetThreshold
from ncs_core.study.reasons import Reason
from ncs_core.study.record import Entry as RecordEntry
from ncs_core.study.study import Standing

VERSION = 3
_Category = Annotated[int, Field(ge=UNRATED, lt=MAX_CATEGORIES)]


def require(holds: object, fault: str) -> None:
    if not holds:
        raise InputError(f"This study file is damaged: {fault}.")


class TableEntry(Entry):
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
    provisional: list[bool] | None = None
    members: tuple[str, ...] = Field((), max_length=MAX_MEMBERS)
    votes: list[list[Annotated[int, Field(ge=ASIDE, lt=MAX_CATEGORIES)]]] = Field(default_factory=list)
    reviews: dict[str, tuple[Reviews, ...]] = Field(default_factory=dict)
    merge: Literal["mean", "median", "lowest", "highest"] = "mean"

    def table(self) -> Table:
        given = {name: values for name in ROW_ARRAYS if (values := getattr(self, name)) is not None}
        arrays = {name: values for name, values in given.items() if name not in ("scores", "votes")}
        columns: list[Sized] = [*arrays.values(), *self.scores, *self.votes, *(self.extras | self.reviews).values()]
        require(len(self.scores) == len(self.criteria), "each criterion needs a column of scores")
        require(len(self.votes) == len(self.members), "each member needs a column of ratings")
        require(set(self.reviews) <= {each.name for each in self.criteria}, "there are reviews of no criterion")
        require(all(len(column) == len(self.names) for column in columns), "the columns differ in length")
        headers = [*(each.name for each in self.criteria), *self.extras]
        for names in (self.names, headers, self.categories, self.members, *(each.levels for each in self.criteria)):
            require(len(set(names)) == len(names), "a name stands twice")

        scores = np.array(self.scores, dtype=float).reshape(len(self.criteria), len(self.names))
        for criterion, column in zip(self.criteria, scores, strict=True):
            if criterion.levels:
                on_scale = np.isnan(column) | np.isin(column, range(len(criterion.levels)))
                require(on_scale.all() and criterion.direction is Direction.MAX, f"{criterion.name} is off its scale")
        blank = Table.of(self.criteria, np.ascontiguousarray(scores.T), self.categories, names=self.names)
        table = replace(
            blank,
            **{name: np.array(values, dtype=blank.arrays[name].dtype) for name, values in arrays.items()},  # type: ignore[arg-type]
            votes=np.array(self.votes, dtype=np.int64).reshape(len(self.members), len(self.names)).T,
            members=self.members,
            extras=self.extras,
            reviews=self.reviews,
            merge=self.merge,
            name_header=self.name_header,
            rating_header=self.rating_header,
        )
        in_order = (table.lowest <= table.highest) & (table.highest < len(self.categories))
        require((in_order & (table.rated == (table.highest != UNRATED))).all(), "a rating is out of range")
        require((table.votes < len(self.categories)).all(), "a member's rating is out of range")
        return table.with_medians()


class ResultEntry(Entry):
    status: Status
    model: dict[str, Any] | None
    ratings: NonNegativeInt
    overruled: list[str]
    cost: FiniteFloat
    lower_bound: FiniteFloat
    closest_cost: FiniteFloat | None = None
    proof_put_off: bool = False
    conflict: list[str]
    conflict_minimal: bool
    finished: bool
    seconds: FiniteFloat
    formula: FormulaSize | None


class RuleEntry(Entry):
    to: dict[str, Any]
    kind: Literal["rule"] = "rule"


_Change = SetScore | SetRating | SetThreshold | SetCoalition | SetPoints | RuleEntry


class ScenarioEntry(Entry):
    name: str
    changes: list[Annotated[_Change, Field(discriminator="kind")]]


class StudyEntry(Entry):
    """All but the table, which the store keeps apart."""

    name: str
    settings: Settings
    constraints: tuple[Annotated[Constraint, Field(discriminator="kind")], ...]
    limits: tuple[Limit, ...]
    lowest_funded: str | None = None
    standing: Standing
    result: ResultEntry | None
    scenarios: list[ScenarioEntry]
    earlier: dict[str, tuple[dict[str, str], ...]] = Field(default_factory=dict)
    template: str | None = None
    reasons: tuple[Reason, ...] = ()


class VersionEntry(Entry):
    """`table` is a place among the file's tables."""

    name: str
    who: str
    when: datetime
    study: dict[str, Any]
    table: NonNegativeInt


class FileEntry(Entry):
    """`study` is a StudyEntry, and `votes` are Ballots, once they are upgraded. The study's own table comes first."""

    format: str
    version: Literal[1, 2, 3]
    study: dict[str, Any]
    tables: list[TableEntry] = Field(min_length=1)
    votes: dict[str, Any]
    record: tuple[RecordEntry, ...] = ()
    versions: tuple[VersionEntry, ...] = ()
