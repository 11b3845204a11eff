"""Up-closed families of coalitions. A coalition is a bit mask: bit i stands for criterion i.

An upset has three forms, and none tests membership by enumerating 2ⁿ sets. Only listing another form's frontier can
blow up, so that takes a limit and gives None past it.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import reduce
from itertools import combinations
from operator import or_

import numpy as np

FRONTIER_LIMIT = 2000
_WHOLE_LATTICE = 16
_LONGEST_SUM = 1 << 20
_CELLS_AT_ONCE = 1 << 20
_FEW = 24  # up to here, plain loops beat numpy's overhead


def coalition(criteria: Iterable[int]) -> int:
    return sum(1 << int(criterion) for criterion in set(criteria))


def members(mask: int) -> list[int]:
    mask = int(mask)
    return [criterion for criterion in range(mask.bit_length()) if mask >> criterion & 1]


def _renumbered(mask: int, places: Mapping[int, int]) -> int:
    return coalition(places[criterion] for criterion in members(mask))


def everyone(size: int) -> int:
    return (1 << size) - 1


def by_size(masks: Iterable[int]) -> tuple[int, ...]:
    return tuple(sorted(sorted(masks), key=int.bit_count))


def holds_any(masks: np.ndarray, parts: np.ndarray) -> np.ndarray:
    """For each of `masks`, whether it includes one of `parts`."""
    if len(parts) > 1 and len(parts) * len(masks) > _CELLS_AT_ONCE:
        return holds_any(masks, parts[::2]) | holds_any(masks, parts[1::2])
    return ~(parts[:, None] & ~masks).all(axis=0)


def minimal_sets(masks: Iterable[int] | np.ndarray) -> tuple[int, ...]:
    """Those that include no other, smallest first."""
    distinct = set(masks.tolist() if isinstance(masks, np.ndarray) else map(int, masks))
    kept: list[int] = []
    if len(distinct) <= _FEW:
        for mask in by_size(distinct):
            if all(part & ~mask for part in kept):
                kept.append(mask)
        return tuple(kept)
    left = np.array(sorted(distinct), dtype=np.int64)
    while len(left):
        sizes = np.bitwise_count(left)
        smallest = sizes == sizes.min()
        layer, left = left[smallest], left[~smallest]
        kept += layer.tolist()
        left = left[~holds_any(left, layer)]
    return tuple(kept)


def complements(masks: Iterable[int], size: int) -> tuple[int, ...]:
    return by_size(everyone(size) ^ int(mask) for mask in masks)


def maximal_sets(masks: Iterable[int] | np.ndarray, size: int) -> tuple[int, ...]:
    """Those that lie inside no other."""
    array = masks if isinstance(masks, np.ndarray) else np.fromiter(masks, dtype=np.int64)
    return complements(minimal_sets(everyone(size) ^ array), size)


def short_of(group: int, count: int, size: int) -> list[int]:
    """The largest coalitions that have fewer than `count` of the `group`."""
    return [everyone(size) ^ group | coalition(few) for few in combinations(members(group), count - 1)]


def hitting_sets(family: Iterable[int], limit: int) -> tuple[int, ...] | None:
    """The minimal sets that meet every set of `family` (Berge's method), or None if they grow past `limit`."""
    found = np.zeros(1, dtype=np.int64)
    for target in by_size(family):
        meets = (found & target) != 0
        grown = found[~meets, None] | np.array([1 << each for each in members(target)], dtype=np.int64)
        found = np.array(minimal_sets(np.concatenate([found[meets], grown.ravel()])), dtype=np.int64)
        if len(found) > 4 * limit:
            return None
    return tuple(found.tolist()) if len(found) <= limit else None


@dataclass(frozen=True)
class Upset(ABC):
    """The sufficient coalitions of one boundary, over `size` criteria."""

    size: int

    @abstractmethod
    def sufficient(self, masks: np.ndarray) -> np.ndarray:
        """For each int64 mask, whether it is sufficient."""

    @abstractmethod
    def minimal(self, limit: int = FRONTIER_LIMIT) -> tuple[int, ...] | None:
        """The minimal sufficient coalitions, or None if finding them means listing more than `limit`."""

    @abstractmethod
    def given(self, always: int, never: int) -> Upset:
        """The upset over the other criteria, where those of `always` are present and those of `never` absent."""

    @abstractmethod
    def renumbered(self, places: Mapping[int, int], size: int) -> Upset:
        """Over `size` criteria, of which the new ones play no part. KeyError if one that does has no new place."""

    def maximal_insufficient(self, limit: int = FRONTIER_LIMIT) -> tuple[int, ...] | None:
        roots = self.minimal(limit)
        blocking = None if roots is None else hitting_sets(roots, limit)
        return None if blocking is None else complements(blocking, self.size)

    @abstractmethod
    def in_play(self) -> int:
        """The mask of the criteria that make a difference to some coalition."""

    def __contains__(self, mask: int) -> bool:
        return bool(self.sufficient(np.array([mask], dtype=np.int64))[0])


@dataclass(frozen=True)
class Roots(Upset):
    """Everything that includes a root. No root makes it empty; the root 0 makes it hold everything."""

    roots: tuple[int, ...]

    @classmethod
    def of(cls, size: int, masks: Iterable[int] | np.ndarray) -> Roots:
        return cls(size, minimal_sets(masks))

    def sufficient(self, masks: np.ndarray) -> np.ndarray:
        return holds_any(masks, np.array(self.roots, dtype=np.int64))

    def minimal(self, limit: int = FRONTIER_LIMIT) -> tuple[int, ...]:
        return self.roots

    def in_play(self) -> int:
        return reduce(or_, self.roots, 0)

    def given(self, always: int, never: int) -> Roots:
        return Roots.of(self.size, (root & ~always for root in self.roots if not root & never))

    def renumbered(self, places: Mapping[int, int], size: int) -> Roots:
        return Roots.of(size, (_renumbered(root, places) for root in self.roots))


@dataclass(frozen=True)
class Ceilings(Upset):
    """Everything that lies inside no ceiling. The ceilings are the maximal insufficient coalitions."""

    ceilings: tuple[int, ...]

    @classmethod
    def of(cls, size: int, masks: Iterable[int] | np.ndarray) -> Ceilings:
        return cls(size, maximal_sets(masks, size))

    def sufficient(self, masks: np.ndarray) -> np.ndarray:
        return ~holds_any(~masks, ~np.array(self.ceilings, dtype=np.int64))

    def minimal(self, limit: int = FRONTIER_LIMIT) -> tuple[int, ...] | None:
        return hitting_sets(complements(self.ceilings, self.size), limit)

    def maximal_insufficient(self, limit: int = FRONTIER_LIMIT) -> tuple[int, ...]:
        return self.ceilings

    def in_play(self) -> int:
        return reduce(or_, complements(self.ceilings, self.size), 0)

    def given(self, always: int, never: int) -> Ceilings:
        return Ceilings.of(self.size, (top | never for top in self.ceilings if top & always == always))

    def renumbered(self, places: Mapping[int, int], size: int) -> Ceilings:
        gaps = (_renumbered(gap, places) for gap in complements(self.ceilings, self.size))
        return Ceilings.of(size, complements(gaps, size))


@dataclass(frozen=True)
class Votes(Upset):
    """Everything with `needed` votes or more, under a monotone capacity in whole numbers.

    `weights` has each criterion's votes. An interaction (coalition, votes) adds its votes, which may be negative, where
    the whole coalition is present: these are the capacity's Möbius terms.
    """

    weights: tuple[int, ...]
    needed: int
    interactions: tuple[tuple[int, int], ...] = ()

    @classmethod
    def of(cls, size: int, terms: Iterable[tuple[int, int]], needed: int) -> Votes:
        """From (coalition, votes) terms, which add up. Those of the empty coalition lower the votes needed."""
        totals: dict[int, int] = {}
        for part, votes in terms:
            totals[part] = totals.get(part, 0) + votes
        interactions = tuple((part, votes) for part, votes in totals.items() if part.bit_count() > 1 and votes)
        return cls(size, tuple(totals.get(1 << i, 0) for i in range(size)), needed - totals.get(0, 0), interactions)

    def in_play(self) -> int:
        if self.interactions or sum(self.weights) > _LONGEST_SUM:
            roots = self.minimal()
            return reduce(or_, (part for part, _ in self.terms) if roots is None else roots, 0)

        def decides(criterion: int) -> bool:
            # Bit t of `totals` says that some coalition of the others has t votes.
            totals = 1
            for votes in self.weights[:criterion] + self.weights[criterion + 1 :]:
                totals |= totals << votes
            needed = min(max(self.needed, 0), _LONGEST_SUM + 1)
            return bool((totals & (1 << needed) - 1) >> max(0, needed - self.weights[criterion]))

        return coalition(filter(decides, range(self.size)))

    def given(self, always: int, never: int) -> Votes:
        terms = ((part & ~always, votes) for part, votes in self.terms if not part & never)
        return Votes.of(self.size, terms, self.needed)

    def renumbered(self, places: Mapping[int, int], size: int) -> Votes:
        return Votes.of(size, ((_renumbered(part, places), votes) for part, votes in self.terms), self.needed)

    @property
    def terms(self) -> list[tuple[int, int]]:
        singles = [(1 << criterion, votes) for criterion, votes in enumerate(self.weights) if votes]
        return singles + list(self.interactions)

    def count(self, masks: np.ndarray) -> np.ndarray:
        total = np.zeros(len(masks), dtype=np.int64)
        for part, votes in self.terms:
            total += votes * ((masks & part) == part)
        return total

    def sufficient(self, masks: np.ndarray) -> np.ndarray:
        return self.count(masks) >= self.needed

    def maximal_insufficient(self, limit: int = FRONTIER_LIMIT) -> tuple[int, ...] | None:
        if self.interactions:
            return super().maximal_insufficient(limit)
        # A coalition falls short when the criteria outside it have more votes than can be spared.
        blocking = Votes(self.size, self.weights, sum(self.weights) - self.needed + 1).minimal(limit)
        return None if blocking is None else complements(blocking, self.size)

    def minimal(self, limit: int = FRONTIER_LIMIT) -> tuple[int, ...] | None:
        # Decide one criterion at a time, and drop each partial coalition that the rest cannot complete.
        order = sorted({i for part, _ in self.terms for i in members(part)}, key=lambda i: -self.weights[i])
        partial, found = np.zeros(1, dtype=np.int64), []
        for position in range(len(order) + 1):
            enough = self.sufficient(partial)
            found.append(partial[enough])
            partial = partial[~enough & self.sufficient(partial | coalition(order[position:]))]
            if len(partial) + sum(map(len, found)) > max(4 * limit, 1 << min(self.size, _WHOLE_LATTICE)):
                return None
            partial = np.concatenate([partial, partial | coalition(order[position : position + 1])])
        roots = np.concatenate(found)
        for criterion in order:
            roots = roots[((roots >> criterion & 1) == 0) | ~self.sufficient(roots & ~(1 << criterion))]
        return by_size(roots.tolist()) if len(roots) <= limit else None


def includes(outer: Upset, inner: Upset) -> bool | None:
    """Whether every coalition of `inner` is in `outer`; None if both frontiers are too long to tell."""
    if outer == inner:
        return True
    if isinstance(outer, Votes) and isinstance(inner, Votes) and outer.terms == inner.terms:  # noqa: SIM102
        if outer.needed <= inner.needed:
            return True
    if not isinstance(outer, Ceilings) and (roots := inner.minimal()) is not None:
        return bool(outer.sufficient(np.array(roots, dtype=np.int64)).all())
    ceilings = outer.maximal_insufficient()
    return None if ceilings is None else not inner.sufficient(np.array(ceilings, dtype=np.int64)).any()


def edited(upset: Upset, add: Iterable[int] = (), remove: Iterable[int] = ()) -> Upset | None:
    """The nearest upset that holds `add` and then lacks `remove`; None if it is too long to list."""
    gained = [mask for mask in minimal_sets(add) if mask not in upset]
    if gained:
        if (roots := upset.minimal()) is None:
            return None
        upset = Roots.of(upset.size, [*roots, *gained])
    for lost in maximal_sets(remove, upset.size):
        if lost not in upset:
            continue
        if isinstance(upset, Ceilings):
            upset = Ceilings.of(upset.size, [*upset.ceilings, lost])
        elif (roots := upset.minimal()) is None or len(roots) > FRONTIER_LIMIT:
            return None
        else:
            outside = [1 << criterion for criterion in members(everyone(upset.size) ^ lost)]
            grown = [root | extra for root in roots for extra in ([0] if root & ~lost else outside)]
            upset = Roots.of(upset.size, grown)
    return upset
