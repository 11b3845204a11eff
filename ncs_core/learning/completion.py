"""Choose upsets between Tmin and Tmax, once the profiles are fixed."""

import numpy as np

from ncs_core.budget import Budget
from ncs_core.sat.fit import Fit
from ncs_core.upsets import Roots, Upset, everyone, holds_any

_SEEDS = 48


def least_upsets(fit: Fit) -> tuple[Upset, ...]:
    return fit.spread([fit.least(level) for level in fit.levels])


def most_upsets(fit: Fit) -> tuple[Upset, ...]:
    return fit.spread([fit.most(level) for level in fit.levels])


def random_upsets(fit: Fit, seed: int) -> tuple[Upset, ...]:
    """Tmin, and each coalition that the ratings leave open with even odds, closed upward and nested.

    Past 10 criteria, a random 1,024 coalitions stand for the lattice.
    """
    rng, size = np.random.default_rng(seed), len(fit.demands.ranking.criteria)
    upsets: list[Roots] = []
    for level in reversed(fit.levels):
        lattice = np.arange(1 << size) if size <= 10 else rng.integers(0, everyone(size), 1024, endpoint=True)
        drawn = lattice[fit.most(level).sufficient(lattice) & (rng.random(len(lattice)) < 0.5)]
        upsets.insert(0, Roots.of(size, [*fit.least(level).roots, *drawn, *(upsets[0].roots if upsets else ())]))
    return fit.spread(upsets)


def few_rules(fit: Fit, budget: Budget, hints: tuple[Upset, ...] | None = None) -> tuple[Upset, ...]:
    """A greedy cover of the passing coalitions by short rules that let no failing one through.

    The minimal coalitions of `hints` are tried first. If time runs out, what is left is covered as in Tmin.
    """
    size = len(fit.demands.ranking.criteria)
    upsets: list[Roots] = []
    for level in reversed(fit.levels):
        outside = ~np.array(fit.most(level).ceilings, dtype=np.int64)
        rules = list(upsets[0].roots) if upsets else []
        inherited = len(rules)
        passing = np.unique(fit.masks[fit.shown(level, sufficient=True)])
        offered = [root for root in (hints and hints[level].minimal(_SEEDS)) or () if (root & outside).all()]
        while len(left := passing[~holds_any(passing, np.array(rules, dtype=np.int64))]):
            if budget.spent:
                rules += left.tolist()
                break
            seeds = left[np.bitwise_count(left).argsort(kind="stable")[: max(2, min(_SEEDS, 20_000 // len(left)))]]
            options = np.concatenate([np.array(offered, dtype=np.int64), _shortened(seeds, left, outside, size)])
            covered = ((options[:, None] & ~left) == 0).sum(axis=1)
            rules.append(int(options[np.lexsort([np.bitwise_count(options), -covered])[0]]))
        covers = (np.array(rules, dtype=np.int64)[:, None] & ~passing) == 0
        times = covers.sum(axis=0)
        for place in reversed(range(inherited, len(rules))):
            if (times[covers[place]] > 1).all():
                times -= covers[place]
                del rules[place]
        upsets.insert(0, Roots.of(size, rules))
    return fit.spread(upsets)


def _shortened(rules: np.ndarray, wanted: np.ndarray, outside: np.ndarray, size: int) -> np.ndarray:
    """Drop from each rule, one at a time, the criterion that the fewest `wanted` coalitions have, while it is safe."""
    bits = 1 << np.arange(size)
    for criterion in ((wanted[:, None] & bits) != 0).sum(axis=0).argsort(kind="stable").tolist():
        shorter = rules & ~(1 << criterion)
        rules = np.where((shorter[:, None] & outside).all(axis=1), shorter, rules)
    return rules
