"""Lower a model's errors by turns: the best upsets for its profiles, then the best profiles for those upsets."""

import numpy as np

from ncs_core.budget import Budget
from ncs_core.learning.sampling.state import Sketch
from ncs_core.linear import Program
from ncs_core.sat.demands import Demands
from ncs_core.sat.separation import must_separate
from ncs_core.upsets import Upset, edited

_TURNS = 4
_MOST_PAIRS = 4_000_000


def descended(demands: Demands, variant: str, sketch: Sketch, budget: Budget) -> Sketch:
    """The sampler's two forms cannot express every upset, and on a large table its last few errors lie there."""
    rated = np.flatnonzero(demands.claim < demands.ratings)
    pull = np.where(demands.passes[rated], 1, -1) * demands.weights[demands.claim[rated]]
    thresholds, upsets = sketch
    for _ in range(_TURNS):
        if budget.spent or not (better := _best_upsets(demands, variant, rated, pull, (thresholds, upsets), budget)):
            break
        upsets, before = better, thresholds
        thresholds = _best_thresholds(demands, variant, rated, pull, (thresholds, upsets), budget)
        if np.array_equal(before, thresholds):
            break
    return thresholds, upsets


def _best_upsets(
    demands: Demands, variant: str, rated: np.ndarray, pull: np.ndarray, sketch: Sketch, budget: Budget
) -> tuple[Upset, ...] | None:
    """Each coalition has a net weight of demands for passing or for failing.

    Giving up the least weight of clashing ones is a bipartite vertex cover.
    """
    thresholds, old = sketch
    levels = demands.boundary[rated] * (variant != "uc")
    masks, numbers = np.unique(demands.coalitions(rated, thresholds), return_inverse=True)
    net = np.bincount(numbers * len(old) + levels, pull, len(masks) * len(old)).reshape(-1, len(old))
    (good, passed), (bad, failed) = np.nonzero(net > 0), np.nonzero(net < 0)
    if not 0 < len(good) * len(bad) <= _MOST_PAIRS:
        return None
    clashes = np.nonzero(((masks[good, None] & ~masks[bad]) == 0) & must_separate(variant, passed[:, None], failed))
    program = Program()
    passing = program.variables(len(good), cost=net[good, passed], high=1)
    failing = program.variables(len(bad), cost=-net[bad, failed], high=1)
    program.require(np.column_stack([passing[clashes[0]], failing[clashes[1]]]), 1, low=1)
    solution = program.solve(budget)  # its vertices are whole
    if not solution.proven or solution.values is None:
        return None
    kept, upsets = solution.values < 0.5, []
    for level in range(1 if variant == "uc" else len(old)):
        add, remove = masks[good[kept[passing] & (passed >= level)]], masks[bad[kept[failing] & (failed <= level)]]
        if (upset := edited(old[level], add, remove)) is None:
            return None
        upsets.append(upset)
    return tuple(upsets) * (len(old) // len(upsets))


def _best_thresholds(
    demands: Demands, variant: str, rated: np.ndarray, pull: np.ndarray, sketch: Sketch, budget: Budget
) -> np.ndarray:
    """One pass, in which a threshold moves only for a strict gain."""
    thresholds, upsets = sketch[0].copy(), sketch[1]
    profiles = [slice(0, len(upsets))] if variant == "uv" else [slice(h, h + 1) for h in range(len(upsets))]
    for rows in profiles:
        mine = (rows.start <= demands.boundary[rated]) & (demands.boundary[rated] < rows.stop)
        chosen = rated[mine]
        for scale, size in enumerate(demands.ranking.sizes.tolist()):
            if budget.spent:
                return thresholds
            ends = []
            for end in (0, size):
                trial = thresholds.copy()
                trial[rows, scale] = end
                ends.append(demands.sufficient(chosen, demands.coalitions(chosen, trial), upsets))
            cost = np.bincount(demands.ranks[chosen, scale] + 1, pull[mine] * (ends[0] & ~ends[1]), size + 1).cumsum()
            low = thresholds[rows.start - 1, scale] if rows.start else 0
            high = thresholds[rows.stop, scale] if rows.stop < len(upsets) else size
            if cost[best := low + cost[low : high + 1].argmin()] < cost[thresholds[rows.start, scale]]:
                thresholds[rows, scale] = best
    return thresholds
