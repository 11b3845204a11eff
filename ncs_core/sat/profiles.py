"""The variables x(i,h,k) that both formulations share: value k on criterion i reaches the profile at h."""

from bisect import bisect_left
from collections.abc import Iterator

import numpy as np

from ncs_core.sat.formula import Clause, Formula
from ncs_core.sat.ranking import Ranking


class ProfileVariables:
    """Variables exist only for the ranks that a clause has mentioned; `flush` then ties the new ones in.

    A rank has one block of variables: one for each profile (a single one under Uv), then, with vetoes, one a boundary
    for "this value is not vetoed".
    """

    def __init__(self, formula: Formula, ranking: Ranking, boundaries: int, *, shared: bool, veto: bool) -> None:
        self.formula, self.ranking = formula, ranking
        self.profiles = 1 if shared else boundaries
        self.vetoes = boundaries if veto else 0
        self.profile_of = [0 if shared else boundary for boundary in range(boundaries)]
        self.blocks: list[dict[int, int]] = [{} for _ in ranking.scales]
        self.chains: list[list[int]] = [[] for _ in ranking.scales]
        self.new: list[tuple[int, int, int]] = []
        self._sizes: list[int] = ranking.sizes.tolist()
        self._peaks: dict[tuple[int, ...], int] = {}
        if veto:
            formula.add("inside a peak", uncrossed_peaks(self))

    def accepts(self, scale: int, boundary: int, rank: int) -> int:
        """x(i,h,k), on one scale."""
        block = self.blocks[scale].get(rank)
        if block is None:
            if not 0 <= rank < self._sizes[scale]:
                return self.formula.true if rank >= 0 else -self.formula.true
            block = self._new_block(scale, rank)
        return block + self.profile_of[boundary]

    def tolerates(self, scale: int, boundary: int, rank: int) -> int:
        """This value is not vetoed at the boundary."""
        return (self.blocks[scale].get(rank) or self._new_block(scale, rank)) + self.profiles + boundary

    def reaches(self, criterion: int, boundary: int, ranks: list[int]) -> int:
        """A project with these ranks reaches the profile on the criterion."""
        scales = self.ranking.scales_of[criterion]
        if len(scales) == 1:
            return self.accepts(scales[0], boundary, ranks[scales[0]])
        rising, falling = ends = tuple(self.accepts(scale, boundary, ranks[scale]) for scale in scales)
        if ends not in self._peaks:
            self._peaks[ends] = inside = self.formula.fresh("inside a peak")
            self.formula.add("inside a peak", [[-inside, rising], [-inside, falling], [inside, -rising, -falling]])
        return self._peaks[ends]

    def _new_block(self, scale: int, rank: int) -> int:
        self.blocks[scale][rank] = block = self.formula.fresh("value reaches profile", self.profiles)
        if self.vetoes:
            self.formula.fresh("value is not vetoed", self.vetoes)
        self.new.append((scale, rank, block))
        return block

    def flush(self) -> list[tuple[int, int, int]]:
        """Add the clauses of the new blocks, and return those as (scale, rank, first variable)."""
        new = self.new
        if new:
            for scale, rank, _ in new:
                self.chains[scale].append(rank)
            for chain in self.chains:
                chain.sort()
            self.formula.add("ascending scales", ascending_scales(self))
            self.formula.add("hierarchy of profiles", hierarchy_of_profiles(self))
            if self.vetoes:
                self.formula.add("hierarchy of vetoes", hierarchy_of_vetoes(self))
            self.new = []
        return new

    def new_neighbours(self) -> Iterator[tuple[int, int]]:
        """The (worse, better) blocks of neighbouring ranks, where either is new."""
        first_new = self.new[0][2]
        for scale, rank, block in self.new:
            chain, blocks = self.chains[scale], self.blocks[scale]
            place = bisect_left(chain, rank)
            if place:
                yield blocks[chain[place - 1]], block
            if place + 1 < len(chain) and (better := blocks[chain[place + 1]]) < first_new:
                yield block, better

    def read(self, truth: list[int], targets: list[list[int]], offsets: list[int]) -> np.ndarray:
        """(len(offsets), scales) the thresholds nearest to `targets` that agree with the solver's `truth`."""
        rows = []
        for offset, wanted in zip(offsets, targets, strict=True):
            row = []
            for chain, blocks, size, target in zip(self.chains, self.blocks, self._sizes, wanted, strict=True):
                place = bisect_left(chain, 0, key=lambda rank: truth[blocks[rank] + offset - 1])
                lowest = chain[place - 1] + 1 if place else 0
                row.append(min(max(target, lowest), chain[place] if place < len(chain) else size))
            rows.append(row)
        return np.array(rows, dtype=np.int32)


def ascending_scales(x: ProfileVariables) -> Iterator[Clause]:
    """Slide 14, clause 1: a value better than an accepted one is accepted too."""
    levels = range(x.profiles + x.vetoes)
    for worse, better in x.new_neighbours():
        for level in levels:
            yield [-(worse + level), better + level]


def hierarchy_of_profiles(x: ProfileVariables) -> Iterator[Clause]:
    """Slide 14, clause 2: a value that reaches a profile reaches the one below."""
    for upper in range(1, x.profiles):
        for _, _, block in x.new:
            yield [-(block + upper), block + upper - 1]


def hierarchy_of_vetoes(x: ProfileVariables) -> Iterator[Clause]:
    """A value that reaches the profile is not vetoed, and one vetoed at a boundary is vetoed at the next."""
    for _, _, block in x.new:
        for boundary in range(x.vetoes):
            tolerated = block + x.profiles + boundary
            yield [-(block + x.profile_of[boundary]), tolerated]
            if boundary:
                yield [-tolerated, tolerated - 1]


def uncrossed_peaks(x: ProfileVariables) -> Iterator[Clause]:
    """Unless an interval is "never", no value is beyond both of its ends.

    Crossed ends would let a missing score reach a profile at a point that a veto strikes.
    """
    for criterion in x.ranking.hidden_peaks:
        rising, falling = x.ranking.scales_of[criterion]
        top = int(x.ranking.sizes[rising]) - 1
        for h in range(x.profiles):
            for rank in range(top + 1):
                yield [x.accepts(rising, h, rank), x.accepts(falling, h, top - rank), -x.accepts(rising, h, top)]
