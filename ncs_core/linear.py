"""Linear and integer programs, on HiGHS."""

import threading
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from math import inf

import numpy as np
from numpy.typing import ArrayLike

from ncs_core.budget import Budget

_GLANCE_SECONDS, _GRACE_SECONDS = 0.05, 0.5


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

    def solve(
        self, budget: Budget, *, relaxed: bool = False, nodes: int | None = None, tolerance: float = 1e-9
    ) -> Solution:
        """A limit on `nodes` bounds the work and, unlike the clock, repeats exactly.

        HiGHS runs on a thread of its own. There no earlier run has fixed its number of threads, its callbacks cannot
        swallow Ctrl-C, and it can be left behind in a step that does not look at the clock.
        """
        outcome: Future[Solution] = Future()
        ended = threading.Event()

        def run() -> None:
            try:
                outcome.set_result(self._run(budget.remaining, ended, relaxed, nodes, tolerance))
            except Exception as error:
                outcome.set_exception(error)

        if not budget.spent:
            threading.Thread(target=run, name="HiGHS", daemon=True).start()
            try:
                while not wait([outcome], _GLANCE_SECONDS).done and not budget.spent:
                    pass
            finally:
                ended.set()
                wait([outcome], _GRACE_SECONDS)
        return outcome.result() if outcome.done() else Solution(None, False, -inf, np.zeros(self.rows))

    def _run(
        self, seconds: float, ended: threading.Event, relaxed: bool, nodes: int | None, tolerance: float
    ) -> Solution:
        import highspy

        def checked(status: object) -> None:
            if status == highspy.HighsStatus.kError:
                raise RuntimeError("HiGHS refused a program. Please report this table.")

        cost, low, high, whole = np.concatenate(self._variables, axis=1)
        integer = whole.any() and not relaxed
        highs = highspy.Highs()
        options = {"output_flag": False, "threads": 1, "mip_rel_gap": 0.0, "time_limit": max(seconds, 1e-3)}
        options |= {"mip_feasibility_tolerance": tolerance, "mip_heuristic_run_feasibility_jump": False}
        options |= {} if integer else {"presolve": "off"}  # type: ignore[dict-item]
        for option, value in (options | ({} if nodes is None else {"mip_max_nodes": nodes})).items():
            checked(highs.setOptionValue(option, value))
        checked(highs.addCols(self.columns, cost, low, high, 0, [], [], []))
        if self.rows:
            lengths, variables, factors = (np.concatenate(part) for part in zip(*self._entries, strict=True))
            starts = np.cumsum(lengths) - lengths
            bounds = np.concatenate(self._bounds, axis=1)
            checked(highs.addRows(self.rows, *bounds, len(factors), starts, variables, factors))
        if integer:
            checked(highs.changeColsIntegrality(self.columns, np.arange(self.columns), whole.astype(np.uint8)))
            highs.cbMipInterrupt += lambda event: event.interrupt(ended.is_set())
        highs.run()  # the model's status says how it ended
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
