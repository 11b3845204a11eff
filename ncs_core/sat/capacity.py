"""Whether a k-additive capacity can tell sufficient coalitions from insufficient ones, as a linear program."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from math import lcm

import numpy as np

from ncs_core.budget import Budget
from ncs_core.constraints import Heavier
from ncs_core.errors import Undecided
from ncs_core.linear import Program
from ncs_core.sat.fit import Fit
from ncs_core.upsets import Votes, coalition

_TOLERANCE = 1e-6
_NODES = 300

Shown = tuple[int, int, bool]


class Capacity:
    """A monotone capacity's Möbius terms, as variables of a program.

    An interaction is the difference of two variables, so that the cost can prefer few and small ones.
    """

    def __init__(self, program: Program, size: int, additivity: int, *, whole: bool = False) -> None:
        self.size = size
        groups = (group for k in range(2, additivity + 1) for group in combinations(range(size), k))
        joint = [coalition(group) for group in groups]
        self.parts = np.array([1 << i for i in range(size)] + joint + joint, dtype=np.int64)
        self.signs = np.array([1] * (size + len(joint)) + [-1] * len(joint))
        self.columns = program.variables(len(self.parts), cost=np.bitwise_count(self.parts) ** 2.0 * whole, whole=whole)
        for criterion in range(size if joint else 0):
            own = (self.parts >> criterion & 1).astype(bool)
            if additivity == 2:
                # With pairs only, the worst company for a criterion is all of its negative partners.
                worst = (self.parts == 1 << criterion) | (self.signs < 0)
                program.require(self.columns, self.signs * (own & worst), low=0)
            else:
                lattice = np.arange(1 << size)
                program.require(self.columns, self.of(lattice[lattice >> criterion & 1 == 1]) * own, low=0)

    def of(self, masks: np.ndarray) -> np.ndarray:
        """(masks, columns) the factors that add up to each coalition's capacity."""
        return ((masks[:, None] & self.parts) == self.parts) * self.signs

    def votes(self, values: np.ndarray, needed: int) -> Votes:
        amounts = map(round, (self.signs * values[self.columns]).tolist())
        return Votes.of(self.size, zip(self.parts.tolist(), amounts, strict=True), needed)

    def rounded_up(self, values: np.ndarray) -> np.ndarray:
        """Whole terms that are still monotone, and add less than one vote each to any coalition."""
        return self.signs * np.ceil(self.signs * values[self.columns] - _TOLERANCE)


@dataclass(frozen=True)
class CapacityProgram:
    """Coalitions to tell apart, each as (level, mask, sufficient). Each level has its own number of votes needed.

    With `fit`, its active `Heavier` beliefs bind the capacity too.
    """

    size: int
    additivity: int
    levels: int
    shown: Sequence[Shown]
    fit: Fit | None = None

    @classmethod
    def of(cls, fit: Fit, additivity: int) -> CapacityProgram:
        shown = [(level, mask, True) for level in fit.levels for mask in fit.least(level).roots]
        shown += [(level, mask, False) for level in fit.levels for mask in fit.most(level).ceilings]
        return cls(len(fit.demands.ranking.criteria), additivity, len(fit.levels), shown, fit)

    def infeasible_core(self, budget: Budget) -> tuple[list[Shown], list[int]] | None:
        """Coalitions and claims of `Heavier` that no capacity satisfies together; None if one satisfies them all."""
        program, _, _, rows, beliefs = self._program(whole=False)
        solution = program.solve(budget)
        if not solution.proven:
            raise Undecided
        if solution.bound < 0.25:  # scaling the votes makes the slack either 0 or a half
            return None
        binds = np.abs(solution.duals) > _TOLERANCE**2
        culprits = [each for each, row in zip(self.shown, rows, strict=True) if binds[row]]
        return culprits, [claim for claim, row in beliefs.items() if binds[row]]

    def smallest_votes(self, budget: Budget, *, insist: bool = False) -> list[Votes] | None:
        """The smallest whole votes for each level, or None if there are none.

        A search that passes its node limit keeps the smallest found. With `insist`, the budget bounds only that search,
        so that there is always an answer.
        """
        program, capacity, needed, _, beliefs = self._program(whole=True)
        solution = program.solve(Budget() if insist else budget, relaxed=True)
        if (values := solution.values) is None or not solution.proven:
            if solution.proven:
                return None
            raise Undecided
        if np.abs(values - np.rint(values)).max() > _TOLERANCE:
            whole = program.solve(budget, nodes=_NODES).values
            if whole is None and beliefs and self.additivity > 1:  # rounding could reorder two Shapley values
                whole = program.solve(budget).values
                if whole is None:
                    raise Undecided("Time ran out before whole points were found that keep the beliefs.")
            if whole is None:
                # Scaled up, the margin of one vote outlasts the rounding.
                values[capacity.columns] = capacity.rounded_up(values * 2 * len(capacity.parts))
                values[needed] = np.ceil((values[needed] - 0.5) * 2 * len(capacity.parts)).clip(0)
            values = values if whole is None else whole
        return [capacity.votes(values, round(level)) for level in values[needed].tolist()]

    def _program(self, *, whole: bool) -> tuple[Program, Capacity, np.ndarray, np.ndarray, dict[int, int]]:
        program = Program()
        capacity = Capacity(program, self.size, self.additivity, whole=whole)
        needed = program.variables(self.levels, cost=float(whole), whole=whole)
        slack = program.variables(1, cost=1, high=0 if whole else 1)
        program.require(np.column_stack([needed[1:], needed[:-1]]), [1, -1], low=0)
        level, mask, sufficient = np.array(self.shown, dtype=np.int64).reshape(-1, 3).T
        side = 2 * sufficient[:, None] - 1
        margin = np.column_stack([capacity.of(mask), -1 * (level[:, None] == np.arange(self.levels))]) * side
        columns = np.concatenate([capacity.columns, needed, slack])
        rows = program.require(columns, np.column_stack([margin, np.ones(len(mask))]), low=1 - sufficient)
        return program, capacity, needed, rows, self._add_beliefs(program, capacity)

    def _add_beliefs(self, program: Program, capacity: Capacity) -> dict[int, int]:
        rows = {}
        if self.fit:
            demands, common = self.fit.demands, lcm(*range(1, self.additivity + 1))
            for claim, belief in enumerate(demands.constraints, demands.ratings):
                if isinstance(belief, Heavier) and claim in self.fit.claims:
                    lead = [int(common * belief.lead(demands.table, part)) for part in capacity.parts.tolist()]
                    rows[claim] = int(program.require(capacity.columns, capacity.signs * lead, low=0)[0])
        return rows
