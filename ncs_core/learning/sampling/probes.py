"""Projects like the table's, on which to compare models."""

from statistics import NormalDist

import numpy as np

from ncs_core.sat.ranking import Ranking

_MOST_CORRELATED = 0.97


def probes_of(ranking: Ranking, count: int, likeness: float) -> np.ndarray:
    """(count, scales) ranks, with the table's own spread on each criterion and its correlations: a Gaussian copula.

    Each probe is drawn around a project, rated or not, and correlates with it by up to `likeness`: the less, the more
    the criteria look independent. They depend on no seed.
    """
    if not len(ranks := ranking.worst):
        return ranks
    rng, columns = np.random.default_rng(0), np.sort(ranks, axis=0)
    firsts = [scales[0] for scales in ranking.scales_of]
    # Sorting makes the choice independent of the table's row order.
    rows = ranks[np.lexsort(ranks.T)][np.arange(count) * len(ranks) // count]
    places = np.column_stack(
        [sum(np.searchsorted(columns[:, s], rows[:, s], side) for side in ("left", "right")) / 2 for s in firsts]
    )
    normal = np.array([NormalDist().inv_cdf((step + 0.5) / count) for step in range(count)])
    scores = normal[(places * count / len(ranks)).astype(int)]
    scores = (scores - scores.mean(axis=0)) / (scores.std(axis=0) + 1e-9)
    correlations, real = _correlations(scores, len(ranks))
    noise = rng.standard_normal(scores.shape) @ np.linalg.cholesky(correlations).T
    likeness *= min(1, 2 * real)
    drawn = likeness * scores + np.sqrt(1 - likeness**2) * noise
    picks = ((drawn.argsort(axis=0).argsort(axis=0) + 0.5) * len(ranks) / count).astype(int)[:, ranking.owner]
    mirrored = ~np.isin(np.arange(len(ranking.scales)), firsts)
    return np.take_along_axis(columns, np.where(mirrored, len(ranks) - 1 - picks, picks), axis=0)


def _correlations(scores: np.ndarray, projects: int) -> tuple[np.ndarray, float]:
    """Shrunk by as much as chance alone would show; and the share of them that is left."""
    size = scores.shape[1]
    between = scores.T @ scores / len(scores) * (1 - np.eye(size))
    by_chance = size * (size - 1) / min(projects, len(scores))
    real = float(np.clip(1 - by_chance / ((between**2).sum() + 1e-9), 0, _MOST_CORRELATED))
    return np.eye(size) + real * between, real
