"""SAT-C, the formulation by coalitions (slide 14). Its clauses 1 and 2 are in `profiles`."""

from collections.abc import Iterable, Iterator

from ncs_core.budget import Budget
from ncs_core.sat.encoding import Demand, Encoding
from ncs_core.sat.formula import Clause

FAILING = "failing projects stay below the boundary"
PASSING = "passing projects outrank the boundary"
_BATCH = 4096


def coalition_strength(encoding: Encoding, boundary: int, masks: Iterable[int]) -> Iterator[Clause]:
    """Clause 3: a superset of a sufficient coalition is sufficient."""
    y = encoding.sufficient
    for mask in masks:
        for criterion in range(len(encoding.demands.ranking.criteria)):
            if not mask >> criterion & 1:
                yield [-y(boundary, mask), y(boundary, mask | 1 << criterion)]


def nested_upsets(encoding: Encoding, boundary: int, masks: Iterable[int]) -> Iterator[Clause]:
    """What is sufficient at a boundary is sufficient at the one below. Slides 10 and 11 have this reversed."""
    for mask in masks:
        yield [-encoding.sufficient(boundary, mask), encoding.sufficient(boundary - 1, mask)]


def stays_below(encoding: Encoding, bad: Demand, masks: Iterable[int]) -> Iterator[Clause]:
    """Clause 4: a failing project misses the profile somewhere in each sufficient coalition."""
    x = _reached(encoding, bad)
    for mask in masks:
        yield [*bad.unless, -encoding.sufficient(bad.boundary, mask), *[-reached for bit, reached in x if mask & bit]]


def outranks(encoding: Encoding, good: Demand, masks: Iterable[int]) -> Iterator[Clause]:
    """Clause 5: a passing project reaches the profile somewhere outside each insufficient coalition.

    The slide says "below" of these projects; they are the ones immediately above the boundary.
    """
    x = _reached(encoding, good)
    for mask in masks:
        yield [
            *good.unless,
            encoding.sufficient(good.boundary, mask),
            *[reached for bit, reached in x if not mask & bit],
        ]


def _reached(encoding: Encoding, demand: Demand) -> list[tuple[int, int]]:
    criteria = range(len(encoding.demands.ranking.criteria))
    return [(1 << i, encoding.x.reaches(i, demand.boundary, demand.ranks)) for i in criteria]


def _upsets(encoding: Encoding) -> int:
    return 1 if encoding.family.shares_upset else encoding.demands.boundaries


def clause_count(encoding: Encoding) -> int:
    size, upsets = len(encoding.demands.ranking.criteria), _upsets(encoding)
    return 2**size * (len(encoding.demands.claim) + upsets - 1) + upsets * size * 2 ** (size - 1)


def write_out(encoding: Encoding, budget: Budget) -> None:
    """Every coalition, for every demand."""
    demands, add = encoding.demands, encoding.formula.add
    lattice = range(2 ** len(demands.ranking.criteria))
    for start in lattice[::_BATCH]:
        masks = lattice[start : start + _BATCH]
        for boundary in range(_upsets(encoding)):
            budget.check()
            add("coalition strength", coalition_strength(encoding, boundary, masks))
            if boundary:
                add("nested upsets", nested_upsets(encoding, boundary, masks))
        for family, clauses, chosen in ((FAILING, stays_below, ~demands.passes), (PASSING, outranks, demands.passes)):
            for demand in encoding.each(chosen):
                budget.check()
                add(family, clauses(encoding, demand, masks))
