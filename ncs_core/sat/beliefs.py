"""The clauses of constraints, beyond their demands."""

from collections.abc import Iterator

from ncs_core.constraints import Quota, Required, Threshold, boundary_below
from ncs_core.errors import InputError
from ncs_core.sat.encoding import Encoding
from ncs_core.sat.formula import Clause

_LARGEST_TOTAL = 2**60


def add_constraints(encoding: Encoding) -> None:
    demands = encoding.demands
    for claim, constraint in enumerate(demands.constraints, demands.ratings):
        unless = -encoding.selector(claim)
        if isinstance(constraint, Threshold):
            clauses = bounded_threshold(encoding, constraint)
        elif isinstance(constraint, Required):
            clauses = rejects_some_value(encoding, constraint)
        elif isinstance(constraint, Quota):
            clauses = within_quota(encoding, claim, constraint)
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


def within_quota(encoding: Encoding, claim: int, quota: Quota) -> Iterator[Clause]:
    """The amounts of the projects whose switch is on add up to within the quota's bounds."""
    amounts, first = encoding.demands.counted[claim]
    _, at_least, at_most = quota.scaled_integers(encoding.demands.table)
    if sum(map(abs, amounts)) >= _LARGEST_TOTAL:
        raise InputError(f"{quota.weight} has too many digits for a quota. Round it.")
    for sign, bound in ((-1, at_least), (1, at_most)):
        if bound is not None:
            terms = [(sign * amount, switch) for switch, amount in enumerate(amounts.tolist(), first) if amount]
            yield from _at_most(encoding, terms, sign * bound)


def _at_most(encoding: Encoding, terms: list[tuple[int, int]], bound: int) -> Iterator[Clause]:
    import pindakaas

    if bound >= sum(amount for amount, _ in terms if amount > 0):
        return
    if bound < sum(amount for amount, _ in terms if amount < 0):
        yield []
        return
    cnf = pindakaas.CNF()
    inputs = list(cnf.new_vars(len(terms)))
    products = [literal * amount for literal, (amount, _) in zip(inputs, terms, strict=True)]
    plain = len({abs(amount) for amount, _ in terms}) == 1 and len(terms) <= 500
    encoder = pindakaas.Encoder.TOTALIZER if plain else pindakaas.Encoder.MIXED_RADIX
    cnf.add_encoding(sum(products[1:], products[0]) <= bound, encoder=encoder)
    ours = {int(literal): switch for literal, (_, switch) in zip(inputs, terms, strict=True)}
    for clause in cnf.clauses():
        literals = [int(literal) for literal in clause]
        for variable in map(abs, literals):
            if variable not in ours:
                ours[variable] = encoding.formula.fresh("quota total")
        yield [ours[literal] if literal > 0 else -ours[-literal] for literal in literals]
