"""The sampler's arrays: the demands that it fits, its prior, and its chains."""

from collections.abc import Sequence
from math import comb
from typing import NamedTuple

import numpy as np

from ncs_core.constraints import Threshold, boundary_below
from ncs_core.family import Family
from ncs_core.sat.demands import Demands
from ncs_core.sat.rank_model import RankModel
from ncs_core.sat.ranking import Ranking
from ncs_core.upsets import Roots, Upset, Votes

MOST_VOTES = 48
MOST_RULES = 8
_MEAN_VOTES = 11
_LENGTH_ODDS = (0.002, 0.4, 1.0, 1.0, 0.8, 0.4)


class Evidence(NamedTuple):
    """Weighted demands, grouped by profile: those of profile l lie from starts[l] to starts[l+1].

    pull: the weight of a pass demand, or minus that of a fail demand.
    order, ordered: (scales, demands) each profile's demands by rank, and those ranks.
    under: (profiles, scales, thresholds) the place in `order` of the first demand that each threshold accepts.
    owner, peaked: each scale's criterion, and whether that has another scale.
    source: each demand's place in the arrays that it was built from.
    """

    ranks: np.ndarray
    boundary: np.ndarray
    pull: np.ndarray
    starts: np.ndarray
    order: np.ndarray
    ordered: np.ndarray
    under: np.ndarray
    owner: np.ndarray
    peaked: np.ndarray
    source: np.ndarray


class Prior(NamedTuple):
    """below: (scales, ranks) the mass of the thresholds under each; lowest, highest: (profiles, scales) their bounds.

    weight: the odds of a criterion's votes. level: those of the share of votes needed, on a grid.
    length: the chance of a rule's length. part: that of one coalition of that length.
    rules: the odds of one choice of that many rule slots.
    """

    below: np.ndarray
    lowest: np.ndarray
    highest: np.ndarray
    weight: np.ndarray
    level: np.ndarray
    length: np.ndarray
    part: np.ndarray
    rules: np.ndarray
    one_upset: bool


class Chains(NamedTuple):
    """Models of one form, one a row. See `gibbs` for the meaning of terms."""

    thresholds: np.ndarray
    parts: np.ndarray
    votes: np.ndarray
    reach: np.ndarray
    needed: np.ndarray
    as_rules: bool

    @property
    def number(self) -> int:
        return len(self.votes)

    def take(self, rows: Sequence[int] | np.ndarray) -> "Chains":
        thresholds, parts, votes, reach, needed = (array[np.asarray(rows)] for array in self[:5])
        return Chains(thresholds, parts, votes, reach, needed, self.as_rules)

    @staticmethod
    def joined(batches: Sequence["Chains"]) -> "Chains":
        thresholds, parts, votes, reach, needed = map(np.concatenate, zip(*(each[:5] for each in batches), strict=True))
        return Chains(thresholds, parts, votes, reach, needed, batches[0].as_rules)

    def first(self, ranking: Ranking) -> RankModel:
        """The first chain's model."""
        size, needed = len(ranking.criteria), self.needed[0].tolist()
        thresholds = np.repeat(self.thresholds[0], len(needed) // self.thresholds.shape[1], axis=0)
        upsets: list[Upset]
        if self.as_rules:
            reach = self.reach[0] * self.votes[0]
            upsets = [Roots.of(size, self.parts[0, reach > h]) for h in range(len(needed))]
        else:
            upsets = [Votes(size, tuple(self.votes[0].tolist()), level) for level in needed]
        return RankModel(ranking, thresholds, tuple(upsets))


class Space:
    """The models of one family over one table's ranks."""

    def __init__(self, demands: Demands, family: Family) -> None:
        self.demands, self.ranking = demands, demands.ranking
        self.size = len(self.ranking.criteria)
        self.profiles = 1 if family.shares_profile else demands.boundaries
        lengths = np.array([_length_odds(length, self.size) for length in range(self.size + 2)])
        lengths /= lengths.sum()
        shares = np.linspace(0, 1, 65)
        self.prior = Prior(
            self._threshold_mass(),
            *self._bounds(),
            weight=np.exp(-np.arange(MOST_VOTES + 1) / _MEAN_VOTES),
            level=0.02 + (shares**2 * (1 - shares) * 6.75 if family.shares_upset else 4 * shares * (1 - shares)),
            length=lengths,
            part=lengths / np.array([max(1.0, comb(self.size, length)) for length in range(self.size + 2)]),
            rules=np.array(
                [(0.85**count if count else 0.01) / comb(MOST_RULES, count) for count in range(MOST_RULES + 1)]
            ),
            one_upset=family.shares_upset,
        )

    def evidence(self, ranks: np.ndarray, boundary: np.ndarray, pull: np.ndarray, *, to_fit: bool = True) -> Evidence:
        """`ranks` is (demands, scales). Evidence that is only evaluated needs no order by rank."""
        profile = boundary * (self.profiles > 1)
        source = profile.argsort(kind="stable")
        by_scale = np.ascontiguousarray(ranks[source].T, dtype=np.int32)
        width = int(self.ranking.sizes.max()) + 2
        keys = by_scale + profile[source] * width if to_fit else by_scale[:, :0]
        order = keys.argsort(axis=1)
        edges = np.arange(self.profiles)[:, None] * width + np.arange(width - 1 if to_fit else 0)
        under = np.stack([np.searchsorted(row[places], edges) for row, places in zip(keys, order, strict=True)], axis=1)
        return Evidence(
            ranks=by_scale,
            boundary=boundary[source].astype(np.int32),
            pull=pull[source].astype(float),
            starts=np.searchsorted(profile[source], np.arange(self.profiles + 1)),
            order=np.ascontiguousarray(order, dtype=np.uint32),
            ordered=np.ascontiguousarray(np.take_along_axis(by_scale, order, axis=1)),
            under=np.ascontiguousarray(under, dtype=np.uint32),
            owner=self.ranking.owner,
            peaked=np.bincount(self.ranking.owner)[self.ranking.owner] > 1,
            source=source,
        )

    def start(self, count: int, as_rules: bool, rng: np.random.Generator) -> Chains:
        """Any valid chains: a few sweeps at beta 0 then draw them from the prior."""
        boundaries, terms = self.demands.boundaries, MOST_RULES if as_rules else self.size
        drawn = np.sort(
            rng.integers(0, self.ranking.sizes + 1, (count, self.profiles, len(self.ranking.sizes))), axis=1
        )
        thresholds = np.maximum(np.minimum(drawn, self.prior.highest), self.prior.lowest)
        parts = np.zeros(terms, dtype=np.int64) if as_rules else 1 << np.arange(terms)
        votes = np.full((count, terms), 0 if as_rules else _MEAN_VOTES)
        needed = np.full((count, boundaries), 1 if as_rules else _MEAN_VOTES * terms // 2)
        return Chains(
            thresholds, np.tile(parts, (count, 1)), votes, np.full((count, terms), boundaries), needed, as_rules
        )

    def _threshold_mass(self) -> np.ndarray:
        """A gap between scores weighs by its width, mixed with an even share so that an outlier cannot take it all."""
        below = np.ones((len(self.ranking.sizes), self.ranking.sizes.max() + 2))
        for row, values in zip(below, self.ranking.values, strict=True):
            widths = np.nan_to_num(np.diff(values / 2), posinf=0)
            gaps = 0.3 + 0.7 * widths / widths.mean() if widths.any() else np.ones(len(widths))
            # On a scale with few levels, "always" and "never" should not be as likely as a real threshold.
            end = min(1.0, 0.1 * len(values) + 0.01)
            mass = np.concatenate([[0, end], gaps, [end] if len(values) else []]).cumsum()
            row[: len(mass)] = mass / mass[-1]
        return below

    def _bounds(self) -> tuple[np.ndarray, np.ndarray]:
        table = self.demands.table
        highest = np.tile(self.ranking.sizes.astype(np.int64), (self.profiles, 1))
        lowest = np.zeros_like(highest)
        for belief in self.demands.constraints:
            if isinstance(belief, Threshold):
                scale = self.ranking.scales_of[table.column(belief.criterion)][0]
                profile = min(boundary_below(table, belief.category), self.profiles - 1)
                for score, inside in belief.witnesses(table):
                    rank = self.ranking.rank(scale, score)
                    if inside:
                        highest[: profile + 1, scale] = highest[: profile + 1, scale].clip(max=rank)
                    else:
                        lowest[profile:, scale] = lowest[profile:, scale].clip(min=rank + 1)
        return lowest, highest


def _length_odds(length: int, size: int) -> float:
    beyond = max(0, length - len(_LENGTH_ODDS) + 1)
    return _LENGTH_ODDS[length - beyond] * 0.5**beyond if length <= size else 0.0
