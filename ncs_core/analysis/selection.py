"""The best selection under limits, in exact arithmetic: by a greedy pass where that is optimal, or else by programs."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import gcd

import numpy as np

from ncs_core.budget import Budget
from ncs_core.errors import Undecided
from ncs_core.linear import Program

# HiGHS is exact on small whole numbers, and wrong on large ones. So sums are written digit by digit, with carries.
_BASE = 1000
_TOLERANCE = 1e-6
_LARGEST_COST = 1e8


@dataclass(frozen=True)
class Cap:
    """The chosen projects' `amounts` add up to `most` or less. A lower bound is a cap on negated amounts."""

    amounts: list[int]
    most: int

    def total(self, chosen: np.ndarray) -> int:
        return sum(self.amounts[row] for row in np.flatnonzero(chosen).tolist())


class CheapestFirst:
    """Under a budget and a number of seats, a level's cheapest projects are the most that fit, and leave most over.

    levels: each project's category, or -1 if it may not be chosen.
    """

    def __init__(self, levels: np.ndarray, amounts: list[int], seats: int) -> None:
        self._size, self._amounts, self._seats = len(levels), amounts, seats
        self._rows = {
            level: sorted(np.flatnonzero(levels == level).tolist(), key=amounts.__getitem__)
            for level in range(levels.max(initial=0), -1, -1)
        }
        self._sums = {level: [0, *accumulate(amounts[row] for row in rows)] for level, rows in self._rows.items()}

    def counts(self, most: int) -> tuple[dict[int, int], int]:
        """How many projects of each level `most` buys, and what they cost."""
        counts, spent = dict[int, int](), 0
        for level, sums in self._sums.items():
            counts[level] = min(bisect_right(sums, most - spent) - 1, self._seats - sum(counts.values()))
            spent += sums[counts[level]]
        return counts, spent

    def chosen(self, most: int) -> np.ndarray | None:
        if min(most, self._seats) < 0:
            return None
        chosen = np.zeros(self._size, dtype=bool)
        for level, count in self.counts(most)[0].items():
            chosen[self._rows[level][:count]] = True
        return chosen


def goal_by_goal(
    goals: Sequence[np.ndarray],
    caps: Sequence[Cap],
    ends: tuple[np.ndarray, np.ndarray],
    thrift: Cap | None,
    budget: Budget,
) -> np.ndarray | None:
    """The most of each of `goals` in turn, then the least total of `thrift`. None if nothing keeps the caps.

    ends: for each project, whether it must be chosen, and whether it may be.
    """
    fixed: list[Cap] = []

    def solved(cost: np.ndarray, *more: Cap) -> np.ndarray | None:
        program = Program()
        taken = program.variables(len(cost), cost=cost, low=ends[0], high=ends[1], whole=True)
        for cap in (*caps, *fixed, *more):
            _require(program, taken, cap)
        solution = program.solve(budget, tolerance=_TOLERANCE)
        if not solution.proven:
            budget.check()
            raise Undecided("No selection was proven to be the best.")
        chosen = None if solution.values is None else np.asarray(solution.values[taken] > 0.5)
        if chosen is not None and any(cap.total(chosen) > cap.most for cap in (*caps, *fixed, *more)):
            raise Undecided("The solver's selection did not survive a check in exact arithmetic.")
        return chosen

    chosen = None
    for goal in goals:
        if (chosen := solved(-1.0 * goal)) is None:
            return None
        fixed.append(Cap((-1 * goal).tolist(), -int(goal[chosen].sum())))
    if thrift and chosen is not None and any(thrift.amounts):
        cost = np.array(thrift.amounts, dtype=float) / gcd(*thrift.amounts)
        if (largest := abs(cost).max()) <= _LARGEST_COST:
            return solved(cost)
        # The solver's costs are now rounded, so a selection is the cheapest only once none is left below it.
        cost *= _LARGEST_COST / largest
        while (cheaper := solved(cost, Cap(thrift.amounts, thrift.total(chosen) - 1))) is not None:
            chosen = cheaper
    return chosen


def _require(program: Program, taken: np.ndarray, cap: Cap) -> None:
    """As a written addition: each digit's column, with the carry from below, stays within that digit of the cap."""
    if cap.most >= sum(amount for amount in cap.amounts if amount > 0):
        return
    unit = gcd(*cap.amounts) or 1
    left, most = np.array([amount // unit for amount in cap.amounts], dtype=object), cap.most // unit
    signs, left = np.sign(left).astype(float), abs(left)
    carried = taken[:0]
    while left.max(initial=0) >= _BASE:
        carry = program.variables(1, low=-len(taken) - 1, high=len(taken) + 1, whole=True)
        digits = [*(signs * (left % _BASE).astype(float)), *[1] * len(carried), -_BASE]
        program.require(np.concatenate([taken, carried, carry]), digits, high=most % _BASE)
        left, most, carried = left // _BASE, most // _BASE, carry
    digits = [*(signs * left.astype(float)), *[1] * len(carried)]
    program.require(np.concatenate([taken, carried]), digits, high=max(most, -2 * _BASE * (len(taken) + 1)))
