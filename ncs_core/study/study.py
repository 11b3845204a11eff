"""A study: one table, what is asked of it, and the model on screen."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from typing import Any

from ncs_core.budget import Budget
from ncs_core.constraints import Constraint, Limit
from ncs_core.errors import InputError
from ncs_core.examples import example, intro_model
from ncs_core.learning import Result, Settings, forced_upsets, learn
from ncs_core.model import Model
from ncs_core.problem import Table
from ncs_core.study.renaming import carried_limits, carried_model, renames
from ncs_core.upsets import Upset

LONGEST_NAME = 120


class Standing(StrEnum):
    """How a study's result relates to its table. The last two are out of date, and wait for a solve."""

    LEARNED = "learned"
    GIVEN = "given"
    EDITED = "edited"  # the next model should stay near the last
    UNSOLVED = "unsolved"  # the next model starts afresh


@dataclass(frozen=True)
class Scenario:
    """A table and a model, kept under a name for comparison."""

    name: str
    table: Table
    model: Model


@dataclass(frozen=True)
class Study:
    """An immutable value: every edit makes a new one. `limits` bound the portfolio, and take no part in learning."""

    name: str
    table: Table
    settings: Settings = field(default_factory=Settings)
    constraints: tuple[Constraint, ...] = ()
    result: Result | None = field(default=None, hash=False)
    standing: Standing = Standing.UNSOLVED
    scenarios: tuple[Scenario, ...] = ()
    limits: tuple[Limit, ...] = ()

    @classmethod
    def introductory(cls) -> "Study":
        """What a first visit shows: the talk's example with the talk's own model."""
        return cls("The introductory example", example("intro")).with_model(intro_model())

    @property
    def current(self) -> bool:
        """Whether `result` belongs to this table, these settings and these constraints."""
        return self.standing in (Standing.LEARNED, Standing.GIVEN)

    @property
    def given(self) -> bool:
        """Whether the model came from a person or a file. Nothing is proven about such a model."""
        return self.standing is Standing.GIVEN

    @property
    def model(self) -> Model | None:
        """The model on screen, or None while it is out of date."""
        return self.result.model if self.result and self.current else None

    @property
    def has_evidence(self) -> bool:
        """False if a learned model would be arbitrary, with no rating or constraint to learn from."""
        return self.given or bool(self.constraints) or bool(self.table.rated.any())

    @property
    def near(self) -> Model | None:
        """The model that the next solve should stay near."""
        model = self.result.model if self.result and self.standing is not Standing.UNSOLVED else None
        return model if model and model.matches_columns(self.table) else None

    @property
    def question(self) -> dict[str, Any]:
        """The keywords that every question about all fitting models takes."""
        return self.settings.shape | {"constraints": self.constraints}

    def forced(self, model: Model) -> list[tuple[Upset, Upset]]:
        """For each boundary, Tmin and Tmax under the profiles of the model on screen."""
        return forced_upsets(model, self.table, self.constraints, variant=None if self.given else self.settings.variant)

    @property
    def task(self) -> tuple[object, ...]:
        """Equal for studies whose next solve is the same."""
        return self.table.fingerprint, self.settings, self.constraints, self.near

    def solve(self, budget: Budget | None = None) -> Result:
        keywords: dict[str, Any] = asdict(self.settings) | ({"time_limit": budget} if budget else {})
        return learn(self.table, **keywords, constraints=self.constraints, near=self.near)

    def with_result(self, result: Result) -> "Study":
        return replace(self, result=result, standing=Standing.LEARNED)

    def with_name(self, name: str) -> "Study":
        name = " ".join(name.split())
        if not name:
            raise InputError("A study needs a name.")
        return replace(self, name=name[:LONGEST_NAME])

    def with_table(self, table: Table, renamed: Mapping[str, str] | None = None) -> "Study":
        """`renamed` maps old headers to new ones. Constraints and limits follow a column, or go with it."""
        if table == self.table:
            return self
        columns, categories = renamed or {}, renames(self.table.categories, table.categories)
        edited = replace(
            self,
            table=table,
            constraints=carried_limits(self.constraints, table, columns, categories),
            limits=carried_limits(self.limits, table, columns, categories),
        )
        if self.result and self.result.model:
            model = carried_model(self.result.model, table, columns, categories)
            edited = replace(edited, result=replace(self.result, model=model))
        return edited._edited() if self.has_evidence else edited.afresh()

    def with_constraints(self, constraints: Iterable[Constraint]) -> "Study":
        constraints = tuple(dict.fromkeys(constraints))
        return self if constraints == self.constraints else replace(self, constraints=constraints)._edited()

    def with_settings(self, settings: Settings) -> "Study":
        return self if settings == self.settings else replace(self, settings=settings).afresh()

    def afresh(self) -> "Study":
        """To be learned again, without regard to the model on screen."""
        return replace(self, standing=Standing.UNSOLVED)

    def with_model(self, model: Model) -> "Study":
        """Show a model that was given by hand or by a file."""
        if not model.matches_columns(self.table):
            raise InputError("This model is about other criteria or categories than the table.")
        return replace(self, result=Result.of(model.checked(), self.table), standing=Standing.GIVEN)

    def with_scenarios(self, scenarios: Iterable[Scenario]) -> "Study":
        """Of two scenarios with one name, the later replaces the earlier."""
        return replace(self, scenarios=tuple({scenario.name: scenario for scenario in scenarios}.values()))

    def with_limits(self, limits: Iterable[Limit]) -> "Study":
        return replace(self, limits=tuple(dict.fromkeys(limits)))

    def _edited(self) -> "Study":
        # A given model may be of another family than the settings ask for, so a solve could replace it without cause.
        if self.given and self.result and (model := self.near):
            rated = Result.of(model, self.table)
            if set(rated.overruled) <= set(self.result.overruled) and self._constraints_hold(model):
                return replace(self, result=rated)
        return replace(self, standing=Standing.EDITED if self.near else Standing.UNSOLVED)

    def _constraints_hold(self, model: Model) -> bool:
        try:
            return all(constraint.holds(model, self.table) for constraint in self.constraints)
        except InputError:
            return False  # the solve will say why
