"""What the sampler believes before it sees a rating."""

from collections.abc import Iterator, Sequence
from math import comb

import numpy as np

from ncs_core.constraints import AtLeast, Constraint, Heavier, Need, Threshold, boundary_below, tied_columns
from ncs_core.family import Family
from ncs_core.learning.sampling.state import MOST_RULES, MOST_VOTES, Prior
from ncs_core.problem import Direction, Table
from ncs_core.sat.demands import Demands
from ncs_core.sat.ranking import Ranking
from ncs_core.upsets import coalition

MEAN_VOTES = 11
_LENGTH_ODDS = (0.002, 0.4, 1.0, 1.0, 0.8, 0.4)
# Against all the thresholds between two scores together.
_NO_VETO_ODDS = 1.5
# A gap between scores weighs by its width, mixed with an even share so that an outlier cannot take it all.
_EVEN_SHARE = 0.08


def prior_of(demands: Demands, family: Family, beliefs: Sequence[Constraint]) -> Prior:
    ranking, table = demands.ranking, demands.table
    size, shares = len(ranking.criteria), np.linspace(0, 1, 65)
    lengths = np.array([_length_odds(length, size) for length in range(size + 2)])
    lengths /= lengths.sum()
    heavier = [(table.column(each.criterion), table.column(each.than)) for each in beliefs if isinstance(each, Heavier)]
    lowest, highest = _bounds(demands, 1 if family.shares_profile else demands.boundaries, beliefs)
    tied = np.zeros(len(ranking.sizes), dtype=np.int64)
    for tie in tied_columns(table, beliefs):
        scales = np.isin(ranking.owner, tie)
        tied[scales] = coalition(tie)
        lowest[:, scales] = lowest[:, scales].max(axis=1, keepdims=True)
        highest[:, scales] = highest[:, scales].min(axis=1, keepdims=True)
    return Prior(
        below=_mass_below(ranking, 0),
        veto_below=_mass_below(ranking, _NO_VETO_ODDS),
        sizes=ranking.sizes.astype(np.int64),
        heavier=np.array(heavier, dtype=np.int64).reshape(-1, 2),
        lowest=lowest,
        highest=highest,
        weight=np.exp(-np.arange(MOST_VOTES + 1) / MEAN_VOTES),
        level=0.02 + (shares**2 * (1 - shares) * 6.75 if family.shares_upset else 4 * shares * (1 - shares)),
        length=lengths,
        part=lengths / np.array([max(1.0, comb(size, length)) for length in range(size + 2)]),
        rules=np.array([(0.85**count if count else 0.01) / comb(MOST_RULES, count) for count in range(MOST_RULES + 1)]),
        one_upset=family.shares_upset,
        tied=tied,
        free=int(np.bitwise_or.reduce([*tied, *gates_of(table, family, beliefs)[:, 0]])),
    )


def gates_of(table: Table, family: Family, beliefs: Sequence[Constraint]) -> np.ndarray:
    """Neither form can say "so many of each group", so the chains need that besides. Weights must do without."""
    needs = [each for each in beliefs if isinstance(each, AtLeast) and not family.additivity]
    gates = [
        (coalition(each.columns(table)), each.count, 0 if family.shares_upset else each.boundary(table))
        for each in needs
    ]
    return np.array(gates, dtype=np.int64).reshape(-1, 3)


def _mass_below(ranking: Ranking, lowest_odds: float) -> np.ndarray:
    below = np.ones((len(ranking.sizes), ranking.sizes.max() + 2))
    for row, values in zip(below, ranking.values, strict=True):
        widths = np.nan_to_num(np.diff(values / 2), posinf=0)
        gaps = _EVEN_SHARE + (1 - _EVEN_SHARE) * widths / widths.mean() if widths.any() else np.ones(len(widths))
        # On a scale with few levels, an end should not be as likely as a real threshold.
        ends = min(1.0, 0.1 * len(values) + 0.01) + np.array([lowest_odds, 0]) * len(gaps)
        mass = np.concatenate([[0, ends[0]], gaps, ends[1:] if len(values) else []]).cumsum()
        row[: len(mass)] = mass / mass[-1]
    return below


def _bounds(demands: Demands, profiles: int, beliefs: Sequence[Constraint]) -> tuple[np.ndarray, np.ndarray]:
    table, ranking = demands.table, demands.ranking
    highest = np.tile(ranking.sizes.astype(np.int64), (profiles, 1))
    lowest = np.zeros_like(highest)
    for column, boundary, score, inside in _witnesses(table, beliefs):
        scale, profile = ranking.scales_of[column][0], min(boundary, profiles - 1)
        rank = ranking.rank(scale, score)
        if inside:
            highest[: profile + 1, scale] = highest[: profile + 1, scale].clip(max=rank)
        else:
            lowest[profile:, scale] = lowest[profile:, scale].clip(min=rank + 1)
    return lowest, highest


def _witnesses(table: Table, beliefs: Sequence[Constraint]) -> Iterator[tuple[int, int, float, bool]]:
    """A column, a boundary, a score, and whether the threshold there must accept it."""
    for belief in beliefs:
        if isinstance(belief, Threshold):
            place = table.column(belief.criterion), boundary_below(table, belief.category)
            yield from ((*place, *witness) for witness in belief.witnesses(table))
        elif isinstance(belief, Need):
            for column, ends in belief.extremes(table).items():
                if (direction := table.criteria[column].direction) is not Direction.PEAK:
                    yield column, belief.boundary(table), ends[direction is Direction.MIN], False


def _length_odds(length: int, size: int) -> float:
    beyond = max(0, length - len(_LENGTH_ODDS) + 1)
    return _LENGTH_ODDS[length - beyond] * 0.5**beyond if length <= size else 0.0
