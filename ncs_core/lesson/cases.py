"""A small rule and six projects of one student's own, drawn so that every exercise has an answer."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import count, permutations

import numpy as np

from ncs_core.lesson.worked import GRID, HIGHEST, built, newcomer, open_coalitions, rated
from ncs_core.model import Model
from ncs_core.problem import Table
from ncs_core.upsets import Roots, Votes

_OPEN = range(2, 6)
_LARGEST_POINTS = 3


@dataclass(frozen=True)
class Case:
    """The `table` is rated by the `model`. `new` is a project to sort, and `low` one that a single score can lift."""

    model: Model
    table: Table
    new: Table
    low: str


@lru_cache(1000)
def case_of(seed: int) -> Case:
    random = np.random.default_rng(seed)
    return next(filter(None, (_drawn(random) for _ in count())))


def _drawn(random: np.random.Generator) -> Case | None:
    example = rated()
    size = len(example.criteria)
    points = random.integers(0, _LARGEST_POINTS + 1, size).tolist()
    roots = Votes(size, tuple(points), sum(points) // 2 + 1).minimal() or ()
    if not 1 < len(roots) <= 3 or min(root.bit_count() for root in roots) < 2:
        return None
    lower = random.integers(4, 10, size) * GRID
    thresholds = np.column_stack([lower, lower + random.integers(4, 9, size) * GRID])
    model = built(thresholds.tolist(), Roots(size, roots))
    # Two projects of each category, out of many.
    scores = random.integers(1, round(HIGHEST / GRID), (200, size)) * GRID
    levels = model.sort(scores)
    if np.bincount(levels, minlength=3).min() < 3:
        return None
    rows = random.permutation([row for level in range(3) for row in np.flatnonzero(levels == level)[:2]])
    table = Table.of(example.criteria, scores[rows], example.categories, levels[rows])
    # A conflict is one rating away where a project is as good as another everywhere, and has at most a star more.
    dominated = any(
        (scores[one] >= scores[other]).all() and levels[one] - levels[other] < 2 for one, other in permutations(rows, 2)
    )
    lows = [
        name for name, row in zip(table.names, rows, strict=True) if levels[row] == 0 and _liftable(model, scores[row])
    ]
    if not (dominated and lows and len(open_coalitions(model, table)) in _OPEN):
        return None
    spare = np.flatnonzero(levels == random.integers(3))[2]
    return Case(model, table, newcomer(scores[spare]), lows[0])


def _liftable(model: Model, scores: np.ndarray) -> bool:
    raised = np.where(np.eye(len(scores), dtype=bool), [span.low for span in model.profiles[0]], scores)
    return bool((model.sort(raised) == 1).any())
