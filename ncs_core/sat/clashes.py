"""The lazy schedule's choice of pairs: those that the current profiles fail to separate."""

import numpy as np

from ncs_core.budget import Budget
from ncs_core.family import Family
from ncs_core.sat.demands import Demands
from ncs_core.sat.separation import must_separate

PAIRS_A_ROUND = 24
_CANDIDATES = 600
_CELLS_AT_ONCE = 1 << 17

Pair = tuple[int, int, list[int]]


def unseparated(
    demands: Demands, family: Family, active: np.ndarray, masks: np.ndarray, turn: int, budget: Budget
) -> list[Pair]:
    """Some pairs (pass demand, fail demand, the criteria that could separate them), or none if the profiles fit.

    A pair is unseparated when the passing coalition lies inside the failing one. Those that are hardest to separate
    come first, since they leave the solver the least freedom.
    """
    passes = demands.passes[active]
    good, bad = passes.nonzero()[0], (~passes).nonzero()[0]
    boundary = demands.boundary[active]
    if len(good) * len(bad) > _CELLS_AT_ONCE:
        good, bad = (_one_of_each(side, masks, None if family.shares_upset else boundary, turn) for side in (good, bad))
    step = max(1, _CELLS_AT_ONCE // max(1, len(bad)))
    outside, found = ~masks[bad], []
    for start in range(0, len(good), step):
        budget.check()
        rows = good[start : start + step]
        inside = (masks[rows, None] & outside) == 0
        if not family.shares_upset:
            inside &= must_separate(family, boundary[rows, None], boundary[bad])
        found.append(inside.ravel().nonzero()[0] + start * len(bad))
        if sum(map(len, found)) >= 8 * _CANDIDATES:
            break
    cells = np.concatenate(found) if found else good
    if not len(cells):
        return []
    cells = cells[:: 1 + len(cells) // _CANDIDATES]
    return _hardest(demands, family, active[good[cells // len(bad)]], active[bad[cells % len(bad)]])


def room_to_separate(demands: Demands, family: Family, good: np.ndarray, bad: np.ndarray) -> np.ndarray:
    """(pairs, scales) how much of each scale could hold thresholds that separate the pair; 0 where none can."""
    sizes = demands.ranking.sizes
    high, low = demands.ranks[good], demands.ranks[bad]
    room = np.maximum(high - low, 0) / (sizes + 1)
    if family.shares_upset:
        # A pass at a lower boundary than the fail can be separated anywhere, by spreading the two thresholds.
        apart = demands.boundary[good] < demands.boundary[bad]
        room[apart] += (high[apart] + 1) * (sizes - low[apart]).astype(float) / (sizes + 1.0) ** 2
    return room


def _hardest(demands: Demands, family: Family, good: np.ndarray, bad: np.ndarray) -> list[Pair]:
    room = room_to_separate(demands, family, good, bad)
    owner = demands.ranking.owner
    pairs: list[Pair] = []
    used: set[int] = set()
    order = room.sum(axis=1).argsort(kind="stable")
    for place, passing, failing in zip(order.tolist(), good[order].tolist(), bad[order].tolist(), strict=True):
        if passing not in used or failing not in used:
            used |= {passing, failing}
            pairs.append((passing, failing, list(dict.fromkeys(owner[room[place] > 0].tolist()))))
            if len(pairs) == PAIRS_A_ROUND:
                break
    return pairs


def _one_of_each(places: np.ndarray, masks: np.ndarray, boundary: np.ndarray | None, turn: int) -> np.ndarray:
    """A different representative of each distinct coalition (and boundary) at each turn."""
    places = places[np.random.default_rng(turn).permutation(len(places))]
    groups = [places] if boundary is None else [places[boundary[places] == each] for each in np.unique(boundary)]
    chosen = []
    for group in groups:
        keys = masks[group]
        if len(keys) and keys.max() < 8 * len(keys):
            slots = np.full(keys.max() + 1, -1)
            slots[keys] = group
            chosen.append(slots[slots >= 0])
        else:
            chosen.append(group[np.unique(keys, return_index=True)[1]])
    return np.random.default_rng(turn).permutation(np.concatenate(chosen))
