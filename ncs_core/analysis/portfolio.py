"""Choose projects under a budget and other limits: the most top-rated ones, then the most of the next level."""

from collections.abc import Sequence
from dataclasses import dataclass
from heapq import heappop, heappush

import numpy as np

from ncs_core.analysis.selection import Cap, CheapestFirst, goal_by_goal
from ncs_core.budget import Budget
from ncs_core.constraints import Limit
from ncs_core.errors import InputError, Undecided
from ncs_core.model import Model
from ncs_core.problem import Table
from ncs_core.tables.read import takes_frames
from ncs_core.words.answers import left_out_sentence, too_low_sentence

_MOST_STEPS = 5000

Curve = list[tuple[float, tuple[int, ...]]]


@dataclass(frozen=True)
class Portfolio:
    """A selection that is proven optimal. `counts` has the projects selected in each category, worst first."""

    selected: list[str]
    counts: tuple[int, ...]


def standing(model: Model, table: Table) -> np.ndarray:
    """(m,) each project's category for selection: the model's, held within the committee's rating if it has one."""
    levels = model.sort(model.scores_of(table))
    return np.where(table.decided, levels.clip(table.lowest, table.highest), levels)


@takes_frames
def select_portfolio(
    model: Model, table: Table, limits: Sequence[Limit], lowest: str | None = None, *, time_limit: float | Budget = 30
) -> Portfolio:
    """The projects to select within `limits`: the most of the best category, then of the next, then the cheapest.

    lowest: the lowest category that may be selected, by default the second.

    Raises InputError if no selection meets the limits.
    """
    choice = _Choice(model, table, limits, lowest, Budget.of(time_limit))
    if portfolio := choice.portfolio(choice.best()):
        return portfolio
    raise InputError(f"No selection of projects rated {choice.lowest} or better meets these limits.", map(str, limits))


@takes_frames
def why_left_out(
    model: Model,
    table: Table,
    limits: Sequence[Limit],
    project: str,
    lowest: str | None = None,
    *,
    time_limit: float | Budget = 30,
) -> str:
    """What the best selection that includes the project gives up."""
    budget, row = Budget.of(time_limit), table.row(project)
    choice = _Choice(model, table, limits, lowest, budget)
    if choice.levels[row] < 0:
        return too_low_sentence(project, table.categories[standing(model, table)[row]], choice.lowest)
    best = select_portfolio(model, table, limits, lowest, time_limit=budget)
    forced = choice.best(forced=row, keeping=np.isin(table.names, best.selected))
    return left_out_sentence(project, best, choice.portfolio(forced), table.categories)


def spending_limit(limits: Sequence[Limit]) -> Limit | None:
    """The budget: the first limit that is just a cap on a column's total over all projects."""
    return next((each for each in limits if each.weight and each.at_least is None and not each.group), None)


@takes_frames
def budget_curve(
    model: Model, table: Table, limits: Sequence[Limit], lowest: str | None = None, *, time_limit: float | Budget = 30
) -> Curve:
    """Each budget at which the best selection improves, with its counts, which hold up to the next.

    Of more than 5,000 steps, the narrowest are left out. An Undecided error carries the steps that were found.
    """
    choice = _Choice(model, table, limits, lowest, budget := Budget.of(time_limit))
    if (cap := spending_limit(limits)) is None or choice.spending is None:
        return []
    amounts, steps = choice.spending.amounts, dict[int, tuple[int, ...]]()

    def curve() -> Curve:
        scale = cap.scale(table)
        return [(spent / scale, counts) for spent, counts in sorted(steps.items())]

    # A selection is the best from its own cost up to the budget that was tried. The widest unknown range goes next.
    least, most = (sum(amount for amount in amounts if amount * sign > 0) for sign in (-1, 1))
    unknown = [(least - most, least, most, True)]
    try:
        while unknown and len(steps) < _MOST_STEPS:
            budget.check()
            budget.report("Trying each budget", done=len(steps))
            _, low, high, at_top = heappop(unknown)
            tried = high if at_top else (low + high + 1) // 2
            if found := choice.bought_with(tried):
                steps[found[0]] = found[1]
            # Halving spreads the steps evenly. Trying the top of a range in between ends it, where nothing is left.
            for start, end in ((low, found[0] - 1 if found else low - 1), (tried + 1, high)):
                if start <= end:
                    heappush(unknown, (start - end, start, end, not at_top or not choice.greedy))
    except Undecided as error:
        raise Undecided(str(error), curve()) from None
    return curve()


class _Choice:
    """`levels` has each project's standing, or -1 where that is too low. `spending` is the budget's cap."""

    def __init__(self, model: Model, table: Table, limits: Sequence[Limit], lowest: str | None, budget: Budget) -> None:
        self.table, self.budget = table, budget
        floor, levels = 1 if lowest is None else table.category(lowest), standing(model, table)
        self.lowest, self.levels = table.categories[floor], np.where(levels < floor, -1, levels)
        self.spending: Cap | None = None
        self.others: list[Cap] = []
        for limit in limits:
            amounts, low, high = limit.scaled_integers(table)
            if low is not None:
                self.others.append(Cap([-amount for amount in amounts], -low))
            if high is not None and limit is spending_limit(limits):
                self.spending = Cap(amounts, high)
            elif high is not None:
                self.others.append(Cap(amounts, high))
        self.greedy = self._cheapest_first(self.levels)

    def _cheapest_first(self, levels: np.ndarray, taken: int = 0) -> CheapestFirst | None:
        """None where the limits need more than a greedy pass."""
        amounts = self.spending.amounts if self.spending else [0] * len(levels)
        if min(amounts, default=0) < 0 or any(
            len({*cap.amounts}) > 1 or min(cap.amounts, default=0) < 1 for cap in self.others
        ):
            return None
        seats = min((cap.most // cap.amounts[0] for cap in self.others), default=len(levels))
        return CheapestFirst(levels, amounts, seats - taken)

    def best(
        self, forced: int | None = None, keeping: np.ndarray | None = None, most: int | None = None
    ) -> np.ndarray | None:
        """With the row `forced`, as much of `keeping` as can be, and `most` as the budget. None if there is none."""
        cap = self.spending or Cap([0] * len(self.levels), 0)
        if most is not None:
            cap = Cap(cap.amounts, most)
        must, rest = np.arange(len(self.levels)) == forced, self.greedy
        if forced is not None:
            rest = self._cheapest_first(np.where(must, -1, self.levels), taken=1)
        if rest:
            chosen = rest.chosen(cap.most - cap.total(must))
            return None if chosen is None else chosen | must
        if not len(self.levels):
            return must if all(each.most >= 0 for each in (cap, *self.others)) else None
        goals = [self.levels == level for level in np.unique(self.levels.clip(0))[::-1]]
        goals += [] if keeping is None else [keeping]
        thrift = self.spending if keeping is None else None
        return goal_by_goal(goals, [cap, *self.others], (must, self.levels >= 0), thrift, self.budget)

    def bought_with(self, most: int) -> tuple[int, tuple[int, ...]] | None:
        """The cost and the counts of the best selection under another budget."""
        if self.greedy:
            counts, spent = self.greedy.counts(most)
            return spent, tuple(counts.get(level, 0) for level in range(len(self.table.categories)))
        chosen = self.best(most=most)
        return None if chosen is None or not self.spending else (self.spending.total(chosen), self._counts(chosen))

    def portfolio(self, chosen: np.ndarray | None) -> Portfolio | None:
        return None if chosen is None else Portfolio(self.table.names_of(np.flatnonzero(chosen)), self._counts(chosen))

    def _counts(self, chosen: np.ndarray) -> tuple[int, ...]:
        return tuple(np.bincount(self.levels[chosen], minlength=len(self.table.categories)).tolist())
