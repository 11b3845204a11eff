"""Linear and integer programs, on HiGHS."""

from dataclasses import dataclass, field
from math import inf

import numpy as np
from numpy.typing import ArrayLike

from ncs_core.budget import Budget


@dataclass(frozen=True)
class Solution:
    """`values` is None if nothing feasible was found; `proven` means optimal, or else infeasible."""

    values: np.ndarray | None
    proven: bool
    bound: float
    duals: np.ndarray


@dataclass
class Program:
    """Minimise a linear cost. Add variables, then rows, a block at a time."""

    columns: int = 0
    rows: int = 0
    _variables: list[np.ndarray] = field(default_factory=list)
    _bounds: list[np.ndarray] = field(default_factory=list)
    _entries: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = field(default_factory=list)

    def variables(
        self, count: int, *, cost: ArrayLike = 0, low: ArrayLike = 0, high: ArrayLike = inf, whole: bool = False
    ) -> np.ndarray:
        """The numbers of `count` new variables."""
        self._variables.append(_block(count, cost, low, high, whole))
        self.columns += count
        return np.arange(self.columns - count, self.columns)

    def require(
        self, variables: ArrayLike, factors: ArrayLike, low: ArrayLike = -inf, high: ArrayLike = inf
    ) -> np.ndarray:
        """Rows low ≤ Σ factor·variable ≤ high, summed over the last axis. Returns their numbers."""
        variables, factors = (each.reshape(-1, each.shape[-1]) for each in np.broadcast_arrays(variables, factors))
        used = factors != 0
        self._entries.append((used.sum(axis=1), variables[used], factors[used]))
        self._bounds.append(_block(len(used), low, high))
        self.rows += len(used)
        return np.arange(self.rows - len(used), self.rows)

    def solve(self, budget: Budget, *, relaxed: bool = False, nodes: int | None = None) -> Solution:
        """A limit on `nodes` bounds the work and, unlike the clock, repeats exactly."""
        import highspy

        cost, low, high, whole = np.concatenate(self._variables, axis=1)
        integer = whole.any() and not relaxed
        highs = highspy.Highs()
        options = {"output_flag": False, "threads": 1, "mip_rel_gap": 0.0, "time_limit": max(budget.remaining, 1e-3)}
        options |= {"mip_feasibility_tolerance": 1e-9, "mip_heuristic_run_feasibility_jump": False}
        options |= {} if integer else {"presolve": "off"}  # type: ignore[dict-item]
        for option, value in (options | ({} if nodes is None else {"mip_max_nodes": nodes})).items():
            highs.setOptionValue(option, value)
        highs.addCols(self.columns, cost, low, high, 0, [], [], [])
        if self.rows:
            lengths, variables, factors = (np.concatenate(part) for part in zip(*self._entries, strict=True))
            starts = np.cumsum(lengths) - lengths
            highs.addRows(self.rows, *np.concatenate(self._bounds, axis=1), len(factors), starts, variables, factors)
        if integer:
            highs.changeColsIntegrality(self.columns, np.arange(self.columns), whole.astype(np.uint8))
            highs.cbMipInterrupt += lambda event: event.interrupt(budget.spent)
        highs.run()
        status, info, solution = highs.getModelStatus(), highs.getInfo(), highs.getSolution()
        feasible = info.primal_solution_status == highspy.kSolutionStatusFeasible
        return Solution(
            values=np.array(solution.col_value) if feasible else None,
            proven=status in (highspy.HighsModelStatus.kOptimal, highspy.HighsModelStatus.kInfeasible),
            bound=info.mip_dual_bound if integer else info.objective_function_value,
            duals=np.array(solution.row_dual),
        )


def _block(count: int, *fields: ArrayLike) -> np.ndarray:
    block = np.empty((len(fields), count))
    for row, values in zip(block, fields, strict=True):
        row[:] = values
    return block
