"""A first guess at the profiles, from one criterion at a time."""

import numpy as np

from ncs_core.family import Family
from ncs_core.sat.demands import Demands
from ncs_core.sat.rank_model import RankModel
from ncs_core.upsets import Votes


def first_guess(demands: Demands, family: Family) -> np.ndarray:
    """(boundaries, scales) on each scale, the threshold that best tells a boundary's passes from its fails.

    Below a true threshold failing projects are over-represented, and above it passing ones, so the gap between their
    two distributions peaks there.
    """
    ranks, passes, boundary = demands.ranks, demands.passes, demands.boundary
    if demands.count > demands.ratings:
        rated = demands.claim < demands.ratings
        ranks, passes, boundary = ranks[rated], passes[rated], boundary[rated]
    if not len(ranks):
        return (demands.ranking.sizes[None] // 2).repeat(demands.boundaries, axis=0)
    order, scales, rows = ranks.argsort(axis=0, kind="stable"), np.arange(ranks.shape[1]), []
    fails = ~passes
    for level in range(1 if family.shares_profile else demands.boundaries):
        above = passes if family.shares_profile else passes & (boundary >= level)
        below = fails if family.shares_profile else fails & (boundary <= level)
        pull = below * (np.count_nonzero(above) + 1) - above * (np.count_nonzero(below) + 1)
        rows.append(ranks[order[pull[order].cumsum(axis=0).argmax(axis=0), scales], scales])
    guess = np.array(rows * (demands.boundaries // len(rows))) + 1
    guess.sort(axis=0)
    return guess


def simple_majority(demands: Demands, family: Family) -> RankModel:
    """A model that takes no time at all: the guessed profiles, a vote a criterion, and the best majority level."""
    size, thresholds = len(demands.ranking.criteria), first_guess(demands, family)
    votes = np.bitwise_count(demands.coalitions(np.arange(len(demands.claim)), thresholds))
    errors = np.bincount(votes + 1, np.where(demands.passes, 1, -1), size + 2).cumsum()
    majority = Votes(size, (1,) * size, int(errors.argmin()))
    return RankModel(demands.ranking, thresholds, (majority,) * demands.boundaries)
