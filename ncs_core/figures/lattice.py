"""Which coalitions a Hasse diagram shows, in which rows, and the edges between them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest

import numpy as np

from ncs_core.upsets import Upset, by_size, everyone, members

WHOLE_LATTICE = 6
_MOST_NODES = 48
_FRONTIER_TO_LIST = 300
_SEEDS = 12


@dataclass(frozen=True)
class Frontier:
    """The minimal sufficient and maximal insufficient coalitions. A side too long to list holds a sample."""

    minimal: tuple[int, ...]
    maximal: tuple[int, ...]
    all_minimal: bool
    all_maximal: bool

    @classmethod
    def of(cls, upset: Upset, seeds: Sequence[int]) -> Frontier:
        """A sample is found by walking from `seeds` to the frontier."""
        minimal, maximal = upset.minimal(_FRONTIER_TO_LIST), upset.maximal_insufficient(_FRONTIER_TO_LIST)
        starts = np.array([*seeds, 0, everyone(upset.size)], dtype=np.int64)
        return cls(
            _walk(upset, starts, True) if minimal is None else minimal,
            _walk(upset, starts, False) if maximal is None else maximal[::-1],
            minimal is not None,
            maximal is not None,
        )


def _walk(upset: Upset, starts: np.ndarray, sufficient: bool) -> tuple[int, ...]:
    """Drop criteria from the sufficient starts, or add some to the others, for as long as they stay on their side."""
    masks = starts[upset.sufficient(starts) == sufficient][:_SEEDS]
    for criterion in range(upset.size):
        moved = masks & ~(1 << criterion) if sufficient else masks | 1 << criterion
        masks = np.where(upset.sufficient(moved) == sufficient, moved, masks)
    return by_size(set(masks.tolist()))


def are_minimal(upset: Upset, masks: np.ndarray) -> np.ndarray:
    """Whether each coalition is sufficient, and needs every one of its criteria."""
    smaller = masks[:, None] & ~(1 << np.arange(upset.size))
    spare = upset.sufficient(smaller.ravel()).reshape(smaller.shape) & (smaller != masks[:, None])
    return upset.sufficient(masks) & ~spare.any(axis=1)


def pick(first: Iterable[int], then: Iterable[Sequence[int]], fits: Callable[[list[int]], bool]) -> list[int]:
    """The coalitions of `first`, then those of each list of `then` in turn, while their row has room."""
    rows: dict[int, list[int]] = {}
    queues = (queue[: 5 * _MOST_NODES] for queue in then)
    for mask in dict.fromkeys(chain(first, *zip_longest(*queues))):
        if mask is not None and sum(map(len, rows.values())) < _MOST_NODES:
            row = rows.setdefault(mask.bit_count(), [])
            if fits([*row, mask]):
                row.append(mask)
    return list(chain(*rows.values()))


def in_rows(masks: Iterable[int]) -> list[list[int]]:
    """A row for each size that occurs, smallest first, in dictionary order."""
    rows: dict[int, list[int]] = {}
    for mask in sorted(masks, key=members):
        rows.setdefault(mask.bit_count(), []).append(mask)
    return [rows[size] for size in sorted(rows)]


def covers(masks: np.ndarray) -> list[tuple[int, int]]:
    """Pairs of positions (smaller, larger) with no drawn coalition between them."""
    inside = ((masks[:, None] & ~masks) == 0) & (masks[:, None] != masks)
    return [(low, high) for low, high in np.argwhere(inside & ~(inside @ inside)).tolist()]
