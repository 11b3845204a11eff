"""SAT-P, the formulation by pairwise separation (slides 16 and 17)."""

from collections.abc import Iterator, Sequence

import numpy as np

from ncs_core.budget import Budget
from ncs_core.family import Family
from ncs_core.sat.encoding import Demand, Encoding
from ncs_core.sat.formula import Clause

FAMILY = "pairwise separation"


def must_separate(family: Family, passed: np.ndarray, failed: np.ndarray) -> np.ndarray:
    """Whether a pass at one boundary and a fail at another form a pair.

    Slide 17 pairs demands within one boundary only, which does not tie the boundaries' upsets together. Upsets shrink
    going up, so a pass also binds the fails below it; and Uc's single upset makes every pass bind every fail.
    """
    return (passed >= failed) | (family.shares_upset)


def pairwise_separation(encoding: Encoding, good: Demand, bad: Demand, criteria: Sequence[int]) -> Iterator[Clause]:
    """On some criterion, the passing project reaches its profile and the failing one misses its own."""
    reaches = encoding.x.reaches
    first = encoding.formula.fresh("criterion separates a pair", len(criteria))
    for z, criterion in enumerate(criteria, first):
        yield [-z, reaches(criterion, good.boundary, good.ranks)]
        yield [-z, -reaches(criterion, bad.boundary, bad.ranks)]
    yield [*good.unless, *bad.unless, *range(first, first + len(criteria))]


def clause_count(encoding: Encoding) -> int:
    demands = encoding.demands
    levels = np.arange(demands.boundaries)
    passing, failing = (
        np.bincount(demands.boundary[side], minlength=len(levels)) for side in (demands.passes, ~demands.passes)
    )
    pairs = int(passing @ must_separate(encoding.family, levels[:, None], levels) @ failing)
    return pairs * (2 * len(demands.ranking.criteria) + 1)


def write_out(encoding: Encoding, budget: Budget) -> None:
    """Every pair, on every criterion."""
    demands = encoding.demands
    criteria = range(len(demands.ranking.criteria))
    for boundary in range(demands.boundaries):
        bound = encoding.each(~demands.passes & must_separate(encoding.family, np.array(boundary), demands.boundary))
        for good in encoding.each(demands.passes & (demands.boundary == boundary)):
            budget.check()
            encoding.formula.add(
                FAMILY, (c for bad in bound for c in pairwise_separation(encoding, good, bad, criteria))
            )
