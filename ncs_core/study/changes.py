"""What-if changes. They name what they change, so that they can be made again on a later table and rule.

Scores and thresholds are held as they are typed, which keeps them right when a scale gains a word.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from ncs_core.constraints import boundary_below
from ncs_core.errors import InputError
from ncs_core.model import Model
from ncs_core.model.edits import with_coalition, with_threshold, with_veto, with_votes, without_coalition
from ncs_core.problem import ALWAYS, Table
from ncs_core.tables.typed_input import parse_score, parse_span, score_text, span_text
from ncs_core.upsets import Votes, coalition, members


@dataclass(frozen=True)
class SetScore:
    project: str
    criterion: str
    to: str
    kind: Literal["score"] = "score"

    def made(self, table: Table, model: Model) -> Table:
        score = parse_score(table.criteria[table.column(self.criterion)], self.to)
        return table.with_score(self.project, self.criterion, score)


@dataclass(frozen=True)
class SetRating:
    """`to` has the lowest and the highest category, or is None for no rating."""

    project: str
    to: tuple[str, str] | None
    kind: Literal["rating"] = "rating"

    def made(self, table: Table, model: Model) -> Table:
        return table.with_ratings({self.project: self.to})


@dataclass(frozen=True)
class SetThreshold:
    """With `veto`, of the scores that are tolerated."""

    criterion: str
    category: str
    to: str
    veto: bool = False
    kind: Literal["threshold"] = "threshold"

    def made(self, table: Table, model: Model) -> Model:
        column, edit = table.column(self.criterion), with_veto if self.veto else with_threshold
        return edit(model, boundary_below(table, self.category), column, parse_span(table.criteria[column], self.to))


@dataclass(frozen=True)
class SetCoalition:
    """`to` is whether it suffices: for one category, or with None for all.

    as_met: it stands for what projects reach, whatever they do on the criteria that the Hasse diagram leaves out.
    """

    criteria: tuple[str, ...]
    category: str | None
    to: bool
    as_met: bool = False
    kind: Literal["coalition"] = "coalition"

    def made(self, table: Table, model: Model) -> Model:
        boundary = None if self.category is None else boundary_below(table, self.category)
        mask = coalition(map(table.column, self.criteria))
        if self.as_met and not self.to:
            return without_coalition(model, boundary, mask)
        return with_coalition(model, boundary, mask, self.to)


@dataclass(frozen=True)
class SetPoints:
    """`to` has each criterion's points, then those needed at each boundary."""

    criteria: tuple[str, ...]
    to: tuple[tuple[int, ...], tuple[int, ...]]
    kind: Literal["points"] = "points"

    @classmethod
    def of(cls, model: Model) -> SetPoints:
        """The points of a rule that has them."""
        votes = [each for each in model.upsets if isinstance(each, Votes)]
        needed = tuple(max(0, each.needed) for each in votes)
        return cls(tuple(each.name for each in model.criteria), (votes[0].weights, needed))

    def made(self, table: Table, model: Model) -> Model:
        points, needed = self.to
        if (len(points), len(needed)) != (len(self.criteria), len(model.boundaries)):
            raise InputError("These points are for other criteria or categories.")
        by_column = {table.column(name): count for name, count in zip(self.criteria, points, strict=True) if count}
        return with_votes(model, [by_column.get(i, 0) for i in range(len(table.criteria))], needed)


def points_change(model: Model, *, criterion: str | None = None, category: str | None = None, to: int) -> SetPoints:
    """One number of the card of a rule with points: a criterion's points, or those that a category needs."""
    names = tuple(each.name for each in model.criteria)
    if model.family.additivity != 1 or (criterion not in names and category not in model.categories[1:]):
        raise InputError("The rule has changed meanwhile, and no longer has these points.")
    points, needed = SetPoints.of(model).to
    points = tuple(to if name == criterion else old for name, old in zip(names, points, strict=True))
    if category:
        # The card leaves out the points that every project has. The other categories give way.
        boundary = model.categories.index(category) - 1
        total = to + sum(points[i] for i in members(model.extremes(boundary)[0]))
        lower, higher = needed[:boundary], needed[boundary + 1 :]
        needed = (*(min(each, total) for each in lower), total, *(max(each, total) for each in higher))
    return SetPoints(names, (points, needed))


@dataclass(frozen=True)
class SetRule:
    to: Model
    kind: Literal["rule"] = "rule"

    def made(self, table: Table, model: Model) -> Model:
        if not self.to.matches_columns(table):
            raise InputError("This rule is about other criteria or categories than the table.")
        return self.to


Change = SetScore | SetRating | SetThreshold | SetCoalition | SetPoints | SetRule


def without(changes: Iterable[Change], change: Change) -> tuple[Change, ...]:
    """Those that change something else."""
    return tuple(each for each in changes if vars(each) | {"to": None} != vars(change) | {"to": None})


@dataclass(frozen=True)
class Scenario:
    name: str
    changes: tuple[Change, ...]


@dataclass(frozen=True)
class Trial:
    """A table and a rule after some changes. Those `skipped` name something that is gone."""

    table: Table
    model: Model
    changes: tuple[Change, ...] = ()
    skipped: tuple[Change, ...] = ()

    def then(self, change: Change) -> Trial:
        """Raises InputError if the change cannot be made."""
        made, changes = change.made(self.table, self.model), (*self.changes, change)
        if isinstance(made, Table):
            return replace(self, table=made, changes=changes)
        return replace(self, model=made, changes=changes)

    def after(self, changes: Iterable[Change]) -> Trial:
        trial = self
        for change in changes:
            try:
                trial = trial.then(change)
            except InputError:
                trial = replace(trial, skipped=(*trial.skipped, change))
        return trial

    def amended(self, changes: Iterable[Change], change: Change) -> tuple[Change, ...]:
        """`changes` with one more, which replaces any other of the same thing, and is left out if it does nothing."""
        others = without(changes, change)
        before = self.after(others)
        after = before.then(change)
        if (after.table, after.model) == (before.table, before.model):
            return others
        return tuple(each if each in after.skipped else after._restated(each) for each in (*others, change))

    def _restated(self, change: Change) -> Change:
        """With the value that it has come to have: thresholds and vetoes give way to each other."""
        if not isinstance(change, SetScore | SetThreshold):
            return change
        column = self.table.column(change.criterion)
        criterion = self.table.criteria[column]
        if isinstance(change, SetScore):
            return replace(change, to=score_text(criterion, self.table.scores[self.table.row(change.project), column]))
        spans = self.model.tolerated if change.veto else self.model.profiles
        span = spans[boundary_below(self.table, change.category)][column] if spans else ALWAYS
        return replace(change, to=span_text(criterion, span))

    @property
    def sets_rule(self) -> bool:
        return not all(isinstance(each, SetScore | SetRating) for each in self.changes)
