"""Every model of a small table, listed from the definition. It shares no code with the engine."""

from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations, product
from math import inf

import numpy as np

from ncs_core.problem import Criterion, Direction, Table, stars

NEVER = (inf, -inf)


def random_table(seed, *, criteria=3, categories=3, projects=7, values=3, unrated=0, kinds=("max",), rich=False):
    """Ratings loosely follow the scores, so that some tables fit and some do not.

    `rich` adds missing scores, range ratings and confidences.
    """
    rng = np.random.default_rng(seed)
    chosen = rng.choice(kinds, criteria).tolist()
    columns = [
        Criterion(f"c{i}", levels=tuple("uvwxyz"[:values])) if kind == "words" else Criterion(f"c{i}", Direction(kind))
        for i, kind in enumerate(chosen)
    ]
    scores = rng.integers(0, values, (projects + unrated, criteria)).astype(float)
    merit = (scores * [-1 if kind == "min" else 1 for kind in chosen]).sum(axis=1)
    merit += rng.normal(0, rng.choice([0.3, 1.0, 2.5]), len(merit))
    lowest = merit.argsort().argsort() * categories // len(merit)
    highest, confidence = lowest.copy(), np.ones(len(merit))
    if rich:
        scores[rng.random(scores.shape) < 0.1] = np.nan
        highest = np.minimum(highest + (rng.random(len(merit)) < 0.2), categories - 1)
        confidence = rng.choice([0.5, 1, 1, 2], len(merit))
    lowest[projects:] = highest[projects:] = -1
    names = tuple(f"p{row}" for row in range(len(merit)))
    return replace(Table.of(columns, scores, stars(categories), lowest, names), highest=highest, confidence=confidence)


@cache
def upset_tables(size):
    """(upsets, coalitions) the truth table of every upset."""
    lattice = range(1 << size)
    tables = (np.arange(1 << len(lattice))[:, None] >> np.array(lattice) & 1).astype(bool)
    closed = np.all([tables[:, mask] <= tables[:, mask | 1 << i] for mask in lattice for i in range(size)], axis=0)
    return tables[closed]


@cache
def upset_chains(size, boundaries, one_upset, additivity):
    """(chains, boundaries, coalitions) every admissible choice of upsets."""
    if additivity is None:
        tables = upset_tables(size)
        if one_upset:
            return np.repeat(tables[:, None], boundaries, axis=1)
        return np.array(
            [c for c in product(tables, repeat=boundaries) if (np.diff(np.array(c, int), axis=0) <= 0).all()]
        )
    lattice = np.arange(1 << size)
    parts = [sum(1 << i for i in group) for k in range(1, additivity + 1) for group in combinations(range(size), k)]
    ranges = [range(6 if additivity == 1 else 3) if part.bit_count() == 1 else range(-1, 2) for part in parts]
    votes = np.array(list(product(*ranges))) @ np.array([lattice & part == part for part in parts])
    votes = votes[np.all([votes[:, lattice] <= votes[:, lattice | 1 << i] for i in range(size)], axis=(0, 2))]
    levels = [c for c in product(range(votes.max() + 2), repeat=boundaries) if list(c) == sorted(c)]
    levels = [c for c in levels if not one_upset or len(set(c)) == 1]
    chains = np.concatenate([votes[:, None, :] >= np.array(c)[:, None] for c in levels])
    _, first = np.unique(chains.reshape(len(chains), -1) @ (1 << np.arange(chains[0].size)), return_index=True)
    return chains[first]


def spans(criterion, scores):
    top = len(criterion.levels) if criterion.levels else int(np.nanmax(scores, initial=0)) + 1
    cuts = [value - 0.5 for value in range(top + 1)]
    if criterion.levels or not np.isnan(scores).any():
        cuts = cuts[1:-1]
    lows = [-inf] if criterion.direction == "min" else [-inf, *cuts]
    highs = [inf] if criterion.direction == "max" else [*cuts, inf]
    return [(low, high) for low in lows for high in highs if low <= high] + [NEVER]


def inside(inner, outer):
    return inner == NEVER or (outer[0] <= inner[0] and inner[1] <= outer[1])


def criterion_choices(criterion, scores, boundaries, one_profile, veto):
    """Every (thresholds, tolerated spans) of one criterion, each a tuple over the boundaries."""
    nested = [
        c for c in product(spans(criterion, scores), repeat=boundaries) if all(map(inside, c[1:], c, strict=False))
    ]
    profiles = [c for c in nested if not one_profile or len(set(c)) == 1]
    spared = nested if veto else [((-inf, inf),) * boundaries]
    return [
        (profile, tolerated)
        for profile in profiles
        for tolerated in spared
        if all(map(inside, profile, tolerated, strict=True))
    ]


def accepts(span, score, hopeful):
    if np.isnan(score):
        return span != NEVER if hopeful else span == (-inf, inf)
    return span[0] <= score <= span[1]


@dataclass
class Models:
    """sure, hoped: (profiles, upset chains, projects) the categories that each model gives."""

    table: Table
    profiles: list
    upsets: np.ndarray
    sure: np.ndarray
    hoped: np.ndarray

    @property
    def broken(self):
        return self.table.rated & ((self.sure > self.table.highest) | (self.hoped < self.table.lowest))

    @property
    def fitting(self):
        return ~self.broken.any(axis=-1)

    def least_cost(self, allowed=True):
        allowed = allowed & ~(self.broken & self.table.locked).any(axis=-1)
        return np.where(allowed, self.broken @ self.table.confidence, inf).min()

    def can_restore(self, names):
        return (~self.broken[..., [self.table.row(name) for name in names]].any(axis=-1)).any()


def all_models(table, variant="uc", additivity=None, veto=False):
    boundaries, size = len(table.categories) - 1, len(table.criteria)
    columns = list(table.scores.T)
    choices = [
        criterion_choices(*pair, boundaries, variant == "uv", veto)
        for pair in zip(table.criteria, columns, strict=True)
    ]
    upsets = upset_chains(size, boundaries, variant == "uc", additivity)
    sortings = []
    for hopeful in (False, True):
        masks, spared = np.zeros((1, boundaries, len(table)), int), np.ones((1, boundaries, len(table)), bool)
        for i, (options, scores) in enumerate(zip(choices, columns, strict=True)):
            marks = np.array(
                [[[[accepts(s, x, hopeful) for x in scores] for s in side] for side in c] for c in options]
            )
            masks = (masks[:, None] | marks[:, 0].astype(int) << i).reshape(-1, boundaries, len(table))
            spared = (spared[:, None] & marks[:, 1]).reshape(-1, boundaries, len(table))
        passed = [upsets[:, h][:, masks[:, h]] & spared[:, h] for h in range(boundaries)]
        sortings.append(np.sum(passed, axis=0, dtype=np.int8).transpose(1, 0, 2))
    return Models(table, [[profile for profile, _ in c] for c in product(*choices)], upsets, *sortings)
