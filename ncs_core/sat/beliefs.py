"""The clauses of beliefs, beyond their demands."""

from collections.abc import Iterator

from ncs_core.constraints import Required, Threshold, boundary_below
from ncs_core.sat.encoding import Encoding
from ncs_core.sat.formula import Clause


def add_constraints(encoding: Encoding) -> None:
    demands = encoding.demands
    for claim, constraint in enumerate(demands.constraints, demands.ratings):
        unless = -encoding.selector(claim)
        if isinstance(constraint, Threshold):
            clauses = bounded_threshold(encoding, constraint)
        elif isinstance(constraint, Required):
            clauses = rejects_some_value(encoding, constraint)
        else:
            continue
        encoding.formula.add("constraints", ([unless, *clause] for clause in clauses))


def bounded_threshold(encoding: Encoding, belief: Threshold) -> Iterator[Clause]:
    table, ranking = encoding.demands.table, encoding.demands.ranking
    scale = ranking.scales_of[table.column(belief.criterion)][0]
    for score, inside in belief.witnesses(table):
        x = encoding.x.accepts(scale, boundary_below(table, belief.category), ranking.rank(scale, score))
        yield [x if inside else -x]


def rejects_some_value(encoding: Encoding, belief: Required) -> Iterator[Clause]:
    table, ranking = encoding.demands.table, encoding.demands.ranking
    yield [
        -encoding.x.accepts(scale, belief.boundary(table), ranking.rank(scale, score))
        for scale in ranking.scales_of[table.column(belief.criterion)]
        for score in belief.extremes(table)
    ]
