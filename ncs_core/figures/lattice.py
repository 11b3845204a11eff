"""Which coalitions a Hasse diagram shows, and in which rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_

import numpy as np

from ncs_core.model import Model
from ncs_core.upsets import Upset, by_size, everyone, members

OPENS_WHOLE = 5
MOST_WHOLE = 10
_MOST_WITH_IDLE = 6
_MOST_MINIMAL = 24
_MOST_NODES = 70
_SEEDS = 12


@dataclass(frozen=True)
class Lattice:
    """The subsets of the mask `criteria`, under a boundary's effective upset.

    always, idle: the masks of the criteria left out because every project reaches them, or since they play no part.
    alike: the boundaries whose coalitions can be read off the same lattice.
    """

    upset: Upset
    criteria: int
    always: int
    idle: int
    alike: tuple[int, ...]

    @classmethod
    def of(cls, model: Model, boundary: int, *, whole: bool = False, also: int = 0) -> Lattice:
        """Over the criteria in play and those of `also`. A small `whole` one has every criterion with a threshold."""
        always, never = extremes = model.extremes(boundary)
        real = everyone(len(model.criteria)) & ~always & ~never
        alike = tuple(each for each in model.boundaries if model.extremes(each) == extremes)
        criteria = reduce(or_, (model.playing[each] for each in alike), also) & real
        if (whole or not criteria) and real.bit_count() <= _MOST_WITH_IDLE:
            criteria = real
        return cls(model.effective_upset(boundary), criteria, always, real & ~criteria, alike)

    @property
    def size(self) -> int:
        return self.criteria.bit_count()

    def subsets(self) -> list[int]:
        masks = [0]
        for criterion in members(self.criteria):
            masks += [mask | 1 << criterion for mask in masks]
        return masks

    def frontier(self, first: Sequence[int], seats: np.ndarray, across: int, rows: int) -> tuple[list[int], int | None]:
        """`first`, then minimal coalitions and those just below, as far as they fit; and how many are minimal.

        Where they are too many to count, some are found by walking down from the projects' `seats`.
        """
        listed = self.upset.minimal()
        minimal = _walk(self.upset, np.append(seats, self.criteria)) if listed is None else listed
        drawn: dict[int, dict[int, None]] = {}

        def add(mask: int) -> bool:
            row = drawn.get(mask.bit_count())
            full = len(drawn) >= rows if row is None else len(row) >= across
            if full or sum(map(len, drawn.values())) >= _MOST_NODES:
                return False
            drawn.setdefault(mask.bit_count(), {})[mask] = None
            return True

        roots = [mask for mask in minimal[:_MOST_MINIMAL] if add(mask)]
        for root in roots:
            for criterion in members(root):
                add(root ^ 1 << criterion)
        masks = [*first, *(mask for row in drawn.values() for mask in row)] or [self.criteria]
        return list(dict.fromkeys(masks)), None if listed is None else len(listed)


def _walk(upset: Upset, starts: np.ndarray) -> tuple[int, ...]:
    """Drop criteria from the sufficient starts for as long as they stay sufficient."""
    masks = starts[upset.sufficient(starts)][:_SEEDS]
    for criterion in range(upset.size):
        moved = masks & ~(1 << criterion)
        masks = np.where(upset.sufficient(moved), moved, masks)
    return by_size(set(masks.tolist()))


def are_minimal(upset: Upset, masks: np.ndarray) -> np.ndarray:
    """Whether each coalition is sufficient, and needs every one of its criteria."""
    smaller = masks[:, None] & ~(1 << np.arange(upset.size))
    spare = upset.sufficient(smaller.ravel()).reshape(smaller.shape) & (smaller != masks[:, None])
    return upset.sufficient(masks) & ~spare.any(axis=1)


def in_rows(masks: Iterable[int]) -> list[list[int]]:
    """A row for each size that occurs, smallest first, in dictionary order."""
    rows: dict[int, list[int]] = {}
    for mask in sorted(masks, key=members):
        rows.setdefault(mask.bit_count(), []).append(mask)
    return [rows[size] for size in sorted(rows)]
