"""A study: one table, what is asked of it, and the rule on screen."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from math import inf

import numpy as np

from ncs_core.analysis import Question
from ncs_core.budget import Budget
from ncs_core.constraints import Constraint, Limit, Quota
from ncs_core.errors import InputError, Undecided
from ncs_core.examples import example, intro_model
from ncs_core.learning import Earlier, Patience, Result, Settings, forced_upsets, learn_with
from ncs_core.model import Model
from ncs_core.model.edits import blank_model
from ncs_core.problem import Table
from ncs_core.room.votes import Ballots, Rounds, Voting
from ncs_core.study.changes import Change, Scenario, Trial
from ncs_core.study.reasons import Reason
from ncs_core.study.renaming import Renames, names_only_known
from ncs_core.upsets import Upset
from ncs_core.words.results import headline

LONGEST_NAME = 120
_READABLE_REPAIR = 5
INTRODUCTION = "The introductory example"


class Standing(StrEnum):
    """How a study's result relates to its table. The last three are out of date."""

    LEARNED = "learned"  # it follows the ratings
    FIXED = "fixed"  # someone entered, adopted or opened it, and no edit replaces it
    EXAMPLE = "example"  # the talk's own, which follows the ratings once one changes or breaks
    EDITED = "edited"  # the next rule should follow the last
    NEAR = "near"  # someone chose the last rule, and the next should be as near to it as the ratings allow
    UNSOLVED = "unsolved"  # the next rule starts afresh

    @property
    def out_of_date(self) -> bool:
        return self in (Standing.EDITED, Standing.NEAR, Standing.UNSOLVED)


@dataclass(frozen=True)
class Study:
    """An immutable value: every edit makes a new one.

    `limits` and `lowest_funded`, by default the second category, bound the portfolio, and take no part in learning.
    `earlier` has past rounds of votes. `template`, None for the standard one, and `reasons` are for the letters.
    """

    name: str
    table: Table
    settings: Settings = field(default_factory=Settings)
    constraints: tuple[Constraint, ...] = ()
    result: Result | None = field(default=None, hash=False)
    standing: Standing = Standing.UNSOLVED
    scenarios: tuple[Scenario, ...] = ()
    limits: tuple[Limit, ...] = ()
    lowest_funded: str | None = None
    earlier: Rounds = field(default_factory=dict, hash=False)
    template: str | None = None
    reasons: tuple[Reason, ...] = ()

    @classmethod
    def introductory(cls) -> Study:
        """What a first visit shows: the talk's example with the talk's own model."""
        return replace(cls(INTRODUCTION, example("intro")).with_model(intro_model()), standing=Standing.EXAMPLE)

    @property
    def fixed(self) -> bool:
        return self.standing is Standing.FIXED

    @property
    def learnable(self) -> bool:
        """With no rating and no constraint, a learned rule would be arbitrary."""
        return bool(self.constraints or self.table.rated.any())

    @property
    def due(self) -> bool:
        """Whether it waits for a solve."""
        return self.learnable and self.standing.out_of_date

    @property
    def current(self) -> Result | None:
        """The result, if it belongs to this table, these settings and these constraints."""
        return self.result if self.fixed or (self.learnable and not self.due) else None

    @property
    def model(self) -> Model | None:
        """The rule on screen."""
        return self.current.model if self.current else None

    @property
    def last_model(self) -> Model | None:
        """The rule on screen, or while a solve is due, the one before it."""
        model = self.result.model if self.result and (self.fixed or self.learnable) else None
        return model if model and model.matches_columns(self.table) else None

    @property
    def headline(self) -> str:
        return headline(self.current, fixed=self.fixed) if self.current else "No rule for this table yet"

    @property
    def many_conflicts(self) -> bool:
        """Whether a whole repair would be too long to read, going by the closest rule found."""
        found = None if self.fixed else self.current
        return found is not None and min(len(found.overruled), found.closest_cost or inf) > _READABLE_REPAIR

    @property
    def question(self) -> Question:
        return Question(self.table, self.settings.rule_family, self.constraints, self.model)

    @property
    def asked(self) -> Question:
        """The question whatever rule is on screen."""
        return Question(self.table, self.settings.rule_family, self.constraints)

    @property
    def trial(self) -> Trial:
        """Where what-if changes start. With no rule, that is a blank one."""
        return Trial(self.table, self.last_model or blank_model(self.table))

    def voting(self, ballots: Ballots | None = None) -> Voting:
        return Voting(self.table, self.earlier, ballots or Ballots())

    def forced(self, model: Model) -> list[tuple[Upset, Upset]]:
        """For each boundary, Tmin and Tmax under the profiles of the rule on screen."""
        return forced_upsets(model, self.table, self.constraints, self.question.family)

    @property
    def task(self) -> tuple[Table, Settings, tuple[Constraint, ...], Earlier | None]:
        """All that the next solve depends on."""
        last = None if self.standing is Standing.UNSOLVED else self.last_model
        nearest = self.standing is Standing.NEAR
        if last and nearest and self.settings.may_trade(self.table):
            # The nearest rule is a closest one, which would undo a trade of ratings for size.
            nearest = bool(last.overrules(self.table).sum() <= 1)
        earlier = Earlier(last, nearest) if last else None
        return self.table, self.settings, self.constraints, earlier

    def solve(self, budget: Budget | None = None, patience: Patience | None = None) -> Result:
        table, settings, constraints, earlier = self.task
        return learn_with(table, settings, constraints, budget or Budget(settings.time_limit), earlier, patience)

    @property
    def proof_due(self) -> bool:
        """Whether the rule on screen came first, and its proof is still to come."""
        return self.standing is Standing.LEARNED and self.current is not None and self.current.proof_put_off

    def prove(self, budget: Budget) -> Result:
        """The result with its proof. A rule that gave up ratings to be short stays, and only its counts are updated."""
        first = self.current
        assert first and first.model
        settings = replace(self.settings, prefer="closest") if self.settings.balanced else self.settings
        try:
            proven = learn_with(self.table, settings, self.constraints, budget, Earlier(first.model), Patience.PROOF)
        except Undecided:
            proven = replace(first, finished=False, proof_put_off=False)
        bound = max(first.lower_bound, proven.lower_bound)
        if first.closest_cost is not None and (proven.overruled or not self.settings.may_trade(self.table)):
            proven = replace(first, closest_cost=min(first.closest_cost, proven.cost), proof_put_off=False)
        elif proven.cost > first.cost or (proven.cost == first.cost and settings.prefer != "shortest"):
            proven = replace(first, finished=proven.finished, proof_put_off=False)
        assert proven.model
        return replace(proven, lower_bound=bound, status=Result.of(proven.model, self.table, bound).status)

    def with_result(self, result: Result) -> Study:
        return replace(self, result=result, standing=Standing.LEARNED)

    def with_name(self, name: str) -> Study:
        name = " ".join(name.split())
        if not name:
            raise InputError("A study needs a name.")
        return replace(self, name=name[:LONGEST_NAME])

    def with_table(self, table: Table, renamed: Mapping[str, str] | None = None) -> Study:
        """`renamed` maps old headers to new ones. Constraints and limits follow a column, or go with it."""
        if table == self.table:
            return self
        renames = Renames.between(self.table, table, renamed or {})

        def followed[Named: Constraint | Limit | Change | Reason](items: Iterable[Named]) -> tuple[Named, ...]:
            return tuple(renames.followed(each, table) for each in items)

        lowest = self.lowest_funded and renames.categories.get(self.lowest_funded, self.lowest_funded)
        edited = replace(
            self,
            lowest_funded=lowest if lowest in table.categories else None,
            table=table,
            constraints=tuple(each for each in followed(self.constraints) if names_only_known(each, table)),
            limits=tuple(each for each in followed(self.limits) if names_only_known(each, table)),
            earlier=renames.rounds(self.earlier),
            reasons=followed(self.reasons),
            scenarios=tuple(Scenario(each.name, followed(each.changes)) for each in self.scenarios),
        )
        if not (self.result and self.last_model and (model := renames.carried(self.last_model, table))):
            return replace(edited, result=None, standing=Standing.UNSOLVED)
        if self.fixed:
            return edited.with_model(model)
        if self.standing is Standing.EXAMPLE and np.array_equal(table.lowest, self.table.lowest):
            shown = edited.with_model(model)
            if not shown.question.overruled:
                return replace(shown, standing=Standing.EXAMPLE)
        if self.standing is Standing.LEARNED and edited._asks_the_same(self, model):
            again = Result.of(model, table, self.result.lower_bound)
            conflict = [renames.projects.get(name, name) for name in self.result.conflict]
            carried = {field: getattr(again, field) for field in ("model", "overruled", "uncertain", "left_out")}
            return replace(edited, result=replace(self.result, conflict=conflict, **carried))
        return replace(edited, result=replace(self.result, model=model))._edited()

    def with_constraints(self, constraints: Iterable[Constraint]) -> Study:
        constraints = tuple(dict.fromkeys(constraints))
        return self if constraints == self.constraints else replace(self._edited(), constraints=constraints)

    def with_settings(self, settings: Settings) -> Study:
        """A following rule is learned afresh, unless the only change is more or less time for a finished search."""
        finished = self.current and self.current.finished
        same = settings == (replace(self.settings, time_limit=settings.time_limit) if finished else self.settings)
        return replace(self if self.fixed or same else self.afresh(), settings=settings)

    def afresh(self) -> Study:
        """To be learned again, without regard to the rule on screen."""
        return replace(self, standing=Standing.UNSOLVED)

    def with_model(self, model: Model) -> Study:
        """Fix a rule that comes from a person or a file."""
        if not model.matches_columns(self.table):
            raise InputError("This rule is about other criteria or categories than the table.")
        return replace(self, result=Result.of(model.checked(), self.table), standing=Standing.FIXED)

    def following(self, model: Model) -> Study:
        """To be learned again, as near to `model` as the ratings allow."""
        return replace(self.with_model(model), standing=Standing.NEAR)

    def with_limits(self, limits: Iterable[Limit]) -> Study:
        return replace(self, limits=tuple(dict.fromkeys(limits)))

    def _asks_the_same(self, before: Study, model: Model) -> bool:
        """Whether an edit left alone all that the rule was learned from, so that the rule has no cause to move."""
        if (self.constraints, self.table.criteria) != (before.constraints, before.table.criteria):
            return False
        if any(isinstance(each, Quota) for each in self.constraints) or replace(self.asked, model=model).broken:
            return False
        old, new = (
            np.column_stack([each.scores, each.lowest, each.highest, each.weights])[each.rated]
            for each in (before.table, self.table)
        )
        same = np.array_equal(old[np.lexsort(old.T)], new[np.lexsort(new.T)], equal_nan=True)
        released = before.table.locked.sum() > self.table.locked.sum()
        return same and not released and not (self.table.locked & model.overrules(self.table)).any()

    def _edited(self) -> Study:
        if self.fixed:
            return self
        return replace(self, standing=Standing.EDITED if self.task[-1] else Standing.UNSOLVED)
