"""A first guess at the profiles, from one criterion at a time."""

import numpy as np

from ncs_core.sat.demands import Demands
from ncs_core.upsets import Upset, Votes


def first_guess(demands: Demands, variant: str) -> np.ndarray:
    """(boundaries, scales) on each scale, the threshold that best tells a boundary's passes from its fails.

    Below a true threshold failing projects are over-represented, and above it passing ones, so the gap between their
    two distributions peaks there.
    """
    plain = demands.vetoable & (demands.switch == 0)
    ranks, passes, boundary = demands.ranks[plain], demands.passes[plain], demands.boundary[plain]
    guess = np.tile(demands.ranking.sizes // 2, (demands.boundaries, 1))
    if not len(ranks):
        return guess
    levels = np.arange(demands.boundaries)[:, None]
    above, below = passes & (boundary >= levels), ~passes & (boundary <= levels)
    pull = below / (below.sum(axis=1, keepdims=True) + 1) - above / (above.sum(axis=1, keepdims=True) + 1)
    if variant == "uv":
        pull = pull.sum(axis=0, keepdims=True)
    order = ranks.T.argsort(axis=1, kind="stable")
    scales = np.arange(len(order))
    for level, row in enumerate(pull):
        guess[level] = ranks[order[scales, row[order].cumsum(axis=1).argmax(axis=1)], scales] + 1
    return np.sort(guess, axis=0) if variant != "uv" else np.tile(guess[0], (demands.boundaries, 1))


def simple_majority(demands: Demands, variant: str) -> tuple[np.ndarray, tuple[Upset, ...]]:
    """A model that takes no time at all: the guessed profiles, and a vote for each criterion."""
    size = len(demands.ranking.criteria)
    return first_guess(demands, variant), (Votes(size, (1,) * size, size // 2 + 1),) * demands.boundaries
