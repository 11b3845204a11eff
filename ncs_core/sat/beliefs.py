"""The clauses of beliefs, beyond their demands."""

from collections.abc import Iterator
from itertools import pairwise, product

from ncs_core.constraints import Need, SameThreshold, Threshold, boundary_below
from ncs_core.sat.encoding import Encoding
from ncs_core.sat.formula import Clause


def add_constraints(encoding: Encoding) -> None:
    demands = encoding.demands
    for claim, constraint in enumerate(demands.constraints, demands.ratings):
        unless = -encoding.selector(claim)
        if isinstance(constraint, Threshold):
            clauses = bounded_threshold(encoding, constraint)
        elif isinstance(constraint, SameThreshold):
            clauses = same_threshold(encoding, constraint)
        elif isinstance(constraint, Need):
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


def same_threshold(encoding: Encoding, belief: SameThreshold) -> Iterator[Clause]:
    ranking, x = encoding.demands.ranking, encoding.x
    scales = [ranking.scales_of[column][0] for column in belief.columns(encoding.demands.table)]
    for level, rank in product(range(x.profiles), range(ranking.sizes[scales[0]])):
        for one, other in pairwise([*scales, scales[0]]):
            yield [-x.accepts(one, level, rank), x.accepts(other, level, rank)]


def rejects_some_value(encoding: Encoding, belief: Need) -> Iterator[Clause]:
    table, ranking = encoding.demands.table, encoding.demands.ranking
    for column, ends in belief.extremes(table).items():
        yield [
            -encoding.x.accepts(scale, belief.boundary(table), ranking.rank(scale, score))
            for scale, score in product(ranking.scales_of[column], ends)
        ]
