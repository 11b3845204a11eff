"""The sampler's arrays: the demands that it fits, its prior, and its chains."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from ncs_core.sat.rank_model import RankModel
from ncs_core.sat.ranking import Ranking
from ncs_core.upsets import Ceilings, Roots, Upset, Votes, short_of

MOST_VOTES = 48
MOST_RULES = 8


class Evidence(NamedTuple):
    """Weighted demands, grouped by profile: those of profile l lie from starts[l] to starts[l+1].

    pull: the weight of a pass demand, or minus that of a fail demand.
    exposed: its boundary where a veto can strike it, or else -1.
    loads, room: (totals, demands) what passing adds to each total of the quotas, and the most that each may be.
    order, ordered: (scales, demands) each profile's demands by rank, and those ranks.
    under: (profiles, scales, thresholds) the place in `order` of the first demand that each threshold accepts.
    owner, peaked: each scale's criterion, and whether that has another scale.
    source: each demand's place in the arrays that it was built from.
    """

    ranks: np.ndarray
    boundary: np.ndarray
    pull: np.ndarray
    exposed: np.ndarray
    loads: np.ndarray
    room: np.ndarray
    starts: np.ndarray
    order: np.ndarray
    ordered: np.ndarray
    under: np.ndarray
    owner: np.ndarray
    peaked: np.ndarray
    source: np.ndarray


class Prior(NamedTuple):
    """below: (scales, ranks) the mass of the thresholds under each; lowest, highest: (profiles, scales) their bounds.

    veto_below: the same mass for veto levels. sizes: each scale's "never".
    heavier: (pairs, 2) criteria of which the first has at least the votes of the second.
    weight: the odds of a criterion's votes. level: those of the share of votes needed, on a grid.
    length: the chance of a rule's length. part: that of one coalition of that length.
    rules: the odds of one choice of that many rule slots.
    tied: for each scale, the mask of the criteria that share its threshold, or 0.
    price: the energy of each threshold and veto level in use. Beliefs call for those of the criteria in `free`.
    """

    below: np.ndarray
    veto_below: np.ndarray
    sizes: np.ndarray
    heavier: np.ndarray
    lowest: np.ndarray
    highest: np.ndarray
    weight: np.ndarray
    level: np.ndarray
    length: np.ndarray
    part: np.ndarray
    rules: np.ndarray
    one_upset: bool
    tied: np.ndarray
    free: int
    price: float = 0.0
    thresholds_only: bool = False


class Chains(NamedTuple):
    """Models of one form, one a row. See `gibbs` for the meaning of terms.

    vetoes: (chains, boundaries, scales), with no boundaries where the models may not veto.
    gates: (gates, 3) what all the models need besides their terms: a group's mask, a count, and the lowest boundary.
    """

    thresholds: np.ndarray
    vetoes: np.ndarray
    parts: np.ndarray
    votes: np.ndarray
    reach: np.ndarray
    needed: np.ndarray
    as_rules: bool
    gates: np.ndarray

    @property
    def number(self) -> int:
        return len(self.votes)

    def take(self, rows: Sequence[int] | np.ndarray | slice) -> Chains:
        """A copy, but for a slice."""
        chosen = rows if isinstance(rows, slice) else np.asarray(rows, dtype=np.int64)
        return Chains._make([*(array[chosen] for array in self[:6]), *self[6:]])

    @staticmethod
    def joined(batches: Sequence[Chains]) -> Chains:
        arrays = zip(*(each[:6] for each in batches), strict=True)
        return Chains._make([*map(np.concatenate, arrays), *batches[0][6:]])

    def model(self, row: int, ranking: Ranking) -> RankModel:
        size, needed = len(ranking.criteria), self.needed[row].tolist()
        thresholds = np.repeat(self.thresholds[row], len(needed) // self.thresholds.shape[1], axis=0)
        upsets: list[Upset]
        if self.as_rules:
            reach = self.reach[row] * self.votes[row]
            upsets = [Roots.of(size, self.parts[row, reach > h]) for h in range(len(needed))]
        else:
            upsets = [Votes(size, tuple(self.votes[row].tolist()), level) for level in needed]
        if len(self.gates):
            upsets = self._gated(upsets)
        return RankModel(ranking, thresholds, tuple(upsets), self.vetoes[row] if self.vetoes[row].any() else None)

    def _gated(self, upsets: list[Upset]) -> list[Upset]:
        """Terms whose coalitions are too many to list give way to the gates alone."""
        size, gated = upsets[0].size, list[Upset]()
        tops = {upset: upset.maximal_insufficient() for upset in set(upsets)}
        for boundary, own in enumerate(map(tops.get, upsets)):
            short = (short_of(group, count, size) for group, count, lowest in self.gates.tolist() if lowest <= boundary)
            gated.append(Ceilings.of(size, chain(() if None in tops.values() else own or (), *short)))
        return gated
