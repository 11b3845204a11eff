"""MR-Sort as a mixed integer program (Leroy, Mousseau and Pirlot, 2011)."""

from math import ceil, isfinite

import numpy as np

from ncs_core.budget import Budget
from ncs_core.linear import Program
from ncs_core.sat.demands import Demands
from ncs_core.sat.full import TooLarge

_MOST_BINARIES = 200_000
_THINNEST_MARGIN = 1e-5


def integer_program(demands: Demands, budget: Budget, *, strict: bool) -> tuple[np.ndarray | None, np.ndarray, int]:
    """The best thresholds found (None if none), the claims that they keep, and a lower bound on the cost.

    Profiles are stated in ranks, so that "misses the profile" needs no epsilon. The bound is infinite (-1) where the
    claims that must hold cannot.
    """
    ranks, passes, sizes = demands.ranks, demands.passes, demands.ranking.sizes
    count, size = ranks.shape
    if count * size > _MOST_BINARIES:
        raise TooLarge(f"The integer program would have {count * size:,} binary variables. Use method='auto'.")
    program = Program()
    profiles = program.variables(demands.boundaries * size, high=np.tile(sizes, demands.boundaries)).reshape(-1, size)
    weights, majority = program.variables(size, high=1), program.variables(1, high=1.5)
    reaches = program.variables(count * size, high=1, whole=True).reshape(count, size)
    support = program.variables(count * size, high=1).reshape(count, size)
    overruled = program.variables(demands.ratings, cost=demands.weights, high=~(demands.locked | strict), whole=True)

    def terms(*columns: np.ndarray | float) -> np.ndarray:
        return np.stack(np.broadcast_arrays(*columns), axis=-1)

    program.require(weights, 1, 1, 1)
    program.require(terms(profiles[1:], profiles[:-1]), [1, -1], low=0)
    # reaches = 1 exactly where the rank is at least the profile.
    linked = terms(profiles[demands.boundary], reaches)
    program.require(linked, terms(1, sizes - ranks), high=np.broadcast_to(sizes, ranks.shape).ravel())
    program.require(linked, terms(1, ranks + 1), low=ranks.ravel() + 1)
    # support = weight × reaches, linearised.
    program.require(terms(support, weights), [1, -1], high=0)
    program.require(terms(support, reaches), [1, -1], high=0)
    program.require(terms(support, weights, reaches), [1, -1, -1], low=-1)
    # A rating that is not overruled reaches the majority level below it, and misses the one above.
    rows = np.column_stack([support, np.repeat(majority, count), overruled[demands.claim]])
    margin = _margin(size)
    program.require(rows[passes], [1] * size + [-1, 2], low=0)
    program.require(rows[~passes], [1] * size + [-1, -2], high=-max(margin, _THINNEST_MARGIN))

    solution = program.solve(budget)
    if margin < _THINNEST_MARGIN:
        bound = 0  # weights too fine for the margin may exist, so the program proves nothing
    elif solution.values is None and solution.proven:
        bound = -1
    else:
        step = int(np.gcd.reduce(demands.weights)) or 1
        bound = max(0, ceil(solution.bound / step - 1e-6) * step) if isfinite(solution.bound) else 0
    if solution.values is None:
        return None, demands.stated[:0], bound
    thresholds = np.ceil(solution.values[profiles] - 1e-6).astype(np.int32)
    return np.maximum.accumulate(thresholds), np.flatnonzero(solution.values[overruled] < 0.5), bound


def _margin(size: int) -> float:
    """Any weighted majority has whole weights of at most (n+1)^((n+1)/2) / 2ⁿ (Muroga), hence this margin at sum 1."""
    return float(1 / (size * ceil((size + 1) ** ((size + 1) / 2) / 2**size) + 1))
