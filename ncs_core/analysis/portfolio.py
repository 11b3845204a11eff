"""Choose projects under a budget and other limits: the most top-rated ones, then the most of the next level."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import inf

import numpy as np

from ncs_core.budget import Budget
from ncs_core.constraints import Limit
from ncs_core.errors import InputError, Undecided
from ncs_core.linear import Program
from ncs_core.model import Model
from ncs_core.problem import Table
from ncs_core.tables import column_numbers
from ncs_core.words.answers import left_out_sentence


@dataclass(frozen=True)
class Portfolio:
    """A selection that is proven optimal. `counts` has the projects selected in each category, worst first."""

    selected: list[str]
    counts: tuple[int, ...]


def standing(model: Model, table: Table) -> np.ndarray:
    """(m,) each project's category for selection: the model's, held within the committee's rating if it has one."""
    levels = model.sort(model.scores_of(table))
    return np.where(table.rated, levels.clip(table.lowest, table.highest), levels)


def select_portfolio(
    model: Model, table: Table, limits: Sequence[Limit], *, time_limit: float | Budget = 30
) -> Portfolio:
    """The projects to select within `limits`: the most of the best category, then of the next, then the cheapest.

    Raises InputError if no selection meets the limits.
    """
    if portfolio := _Selection(model, table, limits, Budget.of(time_limit)).best(thrifty=True):
        return portfolio
    raise InputError("No selection meets all of these limits.", map(str, limits))


def why_left_out(
    model: Model, table: Table, limits: Sequence[Limit], project: str, *, time_limit: float | Budget = 30
) -> str:
    """What the best selection that includes the project gives up."""
    budget = Budget.of(time_limit)
    best = select_portfolio(model, table, limits, time_limit=budget)
    forced = _Selection(model, table, limits, budget).best(table.row(project), keeping=best.selected)
    return left_out_sentence(project, best, forced, table.categories)


def spending_limit(limits: Sequence[Limit]) -> Limit | None:
    """The budget: the first cap on a column's total over all projects."""
    return next((each for each in limits if each.weight and each.at_most is not None and not each.group), None)


def budget_curve(
    model: Model, table: Table, limits: Sequence[Limit], *, points: int = 12, time_limit: float | Budget = 30
) -> list[tuple[float, tuple[int, ...]]]:
    """(budget, counts) of the best selection, from no budget to enough for all. Infeasible budgets are left out."""
    if (cap := spending_limit(limits)) is None or cap.weight is None or cap.at_most is None:
        return []
    budget, curve = Budget.of(time_limit), []
    everything = float(np.nansum(column_numbers(table, cap.weight).clip(0)))
    amounts = sorted(
        {cap.at_most, *(float(f"{each:.3g}") for each in np.linspace(0, everything, points)[:-1]), everything}
    )
    for done, amount in enumerate(amounts):
        budget.check()
        budget.report("Trying each budget", done=done, total=len(amounts))
        varied = [replace(cap, at_most=amount) if each is cap else each for each in limits]
        if portfolio := _Selection(model, table, varied, budget).best():
            curve.append((amount, portfolio.counts))
    return curve


class _Selection:
    def __init__(self, model: Model, table: Table, limits: Sequence[Limit], budget: Budget) -> None:
        self.table, self.limits, self.budget = table, limits, budget
        self.levels = standing(model, table)
        self.rows = [limit.scaled_integers(table) for limit in limits]

    def best(
        self, forced: int | None = None, *, keeping: Sequence[str] = (), thrifty: bool = False
    ) -> Portfolio | None:
        """None if no selection, or none that includes the row `forced`, meets the limits."""
        amounts, at_least, at_most = self.rows[0] if len(self.rows) == 1 else ([], None, None)
        chosen: np.ndarray | None
        if at_least is None and at_most is not None and min(amounts, default=0) >= 0:
            chosen = self._cheapest_first(amounts, at_most, forced)
        else:
            chosen = self._goal_by_goal(forced, keeping, thrifty)
        if chosen is None or not self._allowed(chosen):
            return None
        counts = np.bincount(self.levels[chosen], minlength=len(self.table.categories))
        return Portfolio(self.table.names_of(np.flatnonzero(chosen)), tuple(counts.tolist()))

    def _allowed(self, chosen: np.ndarray) -> bool:
        return all(limit.allows(self.table, chosen) for limit in self.limits)

    def _cheapest_first(self, amounts: list[int], left: int, forced: int | None) -> np.ndarray:
        """Optimal under a single cap: a level's cheapest projects are the most that fit, and leave the most over."""
        chosen = np.zeros(len(amounts), dtype=bool)
        order = np.lexsort([np.array(amounts, dtype=float), -self.levels, np.arange(len(amounts)) != forced])
        for row in order.tolist():
            if amounts[row] <= left or row == forced:
                chosen[row], left = True, left - amounts[row]
        return chosen

    def _goal_by_goal(self, forced: int | None, keeping: Sequence[str], thrifty: bool) -> np.ndarray | None:
        """An integer program for each goal in turn, which then stays at its optimum."""
        goals = [-1 * (self.levels == level) for level in np.unique(self.levels)[::-1]]
        if keeping:
            goals.append(-1 * np.isin(self.table.names, keeping))
        if thrifty and (cap := spending_limit(self.limits)):
            goals.append(np.array(cap.scaled_integers(self.table)[0]))
        chosen: np.ndarray | None = np.zeros(len(self.table), dtype=bool)
        fixed: list[tuple[np.ndarray, int]] = []
        for goal in goals:
            if (chosen := self._minimise(goal, fixed, forced)) is None:
                break
            fixed.append((goal, int(goal @ chosen)))
        return chosen

    def _minimise(self, goal: np.ndarray, fixed: list[tuple[np.ndarray, int]], forced: int | None) -> np.ndarray | None:
        program = Program()
        taken = program.variables(len(goal), cost=goal, low=np.arange(len(goal)) == forced, high=1, whole=True)
        for amounts, low, high in self.rows:
            program.require(
                taken, np.array(amounts, dtype=float), -inf if low is None else low, inf if high is None else high
            )
        for factors, value in fixed:
            program.require(taken, factors, value, value)
        while (solution := program.solve(self.budget)).proven:
            if solution.values is None:
                return None
            chosen = solution.values > 0.5
            if self._allowed(chosen):
                return np.asarray(chosen)
            # The solver's tolerance let this selection through; the exact sums do not.
            program.require(taken, np.where(chosen, 1, -1), high=chosen.sum() - 1)
        raise Undecided("Time ran out before a selection was proven to be the best.")
