"""Lower a model's errors by turns: the best upsets for its profiles, then the best profiles for those upsets."""

from dataclasses import replace

import numpy as np

from ncs_core.budget import Budget
from ncs_core.family import Family
from ncs_core.linear import Program
from ncs_core.sat.demands import Demands
from ncs_core.sat.rank_model import RankModel
from ncs_core.sat.separation import must_separate
from ncs_core.upsets import Upset, edited

_TURNS = 4
_MOST_PAIRS = 4_000_000


def descended(demands: Demands, family: Family, model: RankModel, budget: Budget) -> RankModel:
    """The sampler's two forms cannot express every upset, and on a large table its last few errors lie there."""
    rated = np.flatnonzero(demands.claim < demands.ratings)
    if model.vetoes is not None:
        rated = rated[~demands.vetoed(rated, model.vetoes)]
    pull = np.where(demands.passes[rated], 1, -1) * demands.weights[demands.claim[rated]]
    for _ in range(_TURNS):
        if budget.spent or not (upsets := _best_upsets(demands, family, rated, pull, model, budget)):
            break
        before = replace(model, upsets=upsets)
        model = before.with_thresholds(_best_thresholds(demands, family, rated, pull, before, budget))
        if np.array_equal(before.thresholds, model.thresholds):
            break
    return model


def _best_upsets(
    demands: Demands, family: Family, rated: np.ndarray, pull: np.ndarray, model: RankModel, budget: Budget
) -> tuple[Upset, ...] | None:
    """Each coalition has a net weight of demands for passing or for failing.

    Giving up the least weight of clashing ones is a bipartite vertex cover.
    """
    thresholds, old = model.thresholds, model.upsets
    levels = np.zeros_like(rated) if family.shares_upset else demands.boundary[rated]
    masks, numbers = np.unique(demands.coalitions(rated, thresholds), return_inverse=True)
    net = np.bincount(numbers * len(old) + levels, pull, len(masks) * len(old)).reshape(-1, len(old))
    (good, passed), (bad, failed) = np.nonzero(net > 0), np.nonzero(net < 0)
    if not 0 < len(good) * len(bad) <= _MOST_PAIRS:
        return None
    clashes = np.nonzero(((masks[good, None] & ~masks[bad]) == 0) & must_separate(family, passed[:, None], failed))
    program = Program()
    passing = program.variables(len(good), cost=net[good, passed], high=1)
    failing = program.variables(len(bad), cost=-net[bad, failed], high=1)
    program.require(np.column_stack([passing[clashes[0]], failing[clashes[1]]]), 1, low=1)
    solution = program.solve(budget)  # its vertices are whole
    if not solution.proven or solution.values is None:
        return None
    kept, upsets = solution.values < 0.5, []
    for level in range(1 if family.shares_upset else len(old)):
        add, remove = masks[good[kept[passing] & (passed >= level)]], masks[bad[kept[failing] & (failed <= level)]]
        if (upset := edited(old[level], add, remove)) is None:
            return None
        upsets.append(upset)
    return tuple(upsets) * (len(old) // len(upsets))


def _best_thresholds(
    demands: Demands, family: Family, rated: np.ndarray, pull: np.ndarray, model: RankModel, budget: Budget
) -> np.ndarray:
    """One pass, in which a threshold moves only for a strict gain."""
    thresholds, upsets = model.thresholds.copy(), model.upsets
    profiles = [slice(0, len(upsets))] if family.shares_profile else [slice(h, h + 1) for h in range(len(upsets))]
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
                ends.append(replace(model, thresholds=trial).passing(demands, chosen))
            cost = np.bincount(demands.ranks[chosen, scale] + 1, pull[mine] * (ends[0] & ~ends[1]), size + 1).cumsum()
            low = thresholds[rows.start - 1, scale] if rows.start else 0
            high = thresholds[rows.stop, scale] if rows.stop < len(upsets) else size
            if cost[best := low + cost[low : high + 1].argmin()] < cost[thresholds[rows.start, scale]]:
                thresholds[rows, scale] = best
    return thresholds
