"""The clauses of quotas: the amounts of the projects whose switch is on add up to within the bounds.

A sum takes many clauses, so it is written only once a candidate breaks it, and in rounded amounts. What the rounding
lets through is then ruled out case by case.
"""

from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from itertools import islice
from math import gcd

import numpy as np

from ncs_core.budget import Budget
from ncs_core.constraints import Quota
from ncs_core.errors import InputError
from ncs_core.sat.demands import Demands
from ncs_core.sat.encoding import Encoding
from ncs_core.sat.formula import Clause

_LARGEST_TOTAL = 2**60
_LARGEST_ROUNDED = 2**12
# Totalizers propagate best, but grow with the square of the terms. Adders take some 150 clauses a term.
_MOST_COUNTED, _MOST_WEIGHED, _MOST_ADDED = 500, 250, 5000


@dataclass(frozen=True)
class Total:
    """Under `claim`, the amounts of the true literals add up to `most` or less. Every amount is positive."""

    claim: int
    amounts: tuple[int, ...]
    literals: tuple[int, ...]
    most: int


def totals_of(demands: Demands) -> Iterator[Total]:
    for claim, quota in enumerate(demands.constraints, demands.ratings):
        if isinstance(quota, Quota):
            (amounts, first), (_, *bounds) = demands.counted[claim], quota.scaled_integers(demands.table)
            for sign, bound in zip((-1, 1), bounds, strict=True):
                terms = [(sign * amount, switch) for switch, amount in enumerate(amounts.tolist(), first) if amount]
                if bound is not None:
                    most = sign * bound - sum(amount for amount, _ in terms if amount < 0)
                    literals = tuple(switch if amount > 0 else -switch for amount, switch in terms)
                    yield Total(claim, tuple(abs(amount) for amount, _ in terms), literals, most)


def ruled_out_by_ratings(demands: Demands) -> bool:
    """Whether the rated projects alone break a quota. The solver is slow to add that up."""
    table = demands.table
    known = table.rated & ~np.isnan(table.scores).any(axis=1)
    for quota in (each for each in demands.constraints if isinstance(each, Quota)):
        level, (amounts, low, high) = table.category(quota.category), quota.scaled_integers(table)
        by_row = np.array(amounts, dtype=object)
        counted, missed = known & (table.lowest >= level), known & (table.highest < level)
        sure, open_ = by_row[counted].sum(), by_row[~counted & ~missed]
        if (high is not None and sure + open_[open_ < 0].sum() > high) or (
            low is not None and sure + open_[open_ > 0].sum() < low
        ):
            return True
    return False


def quota_loads(demands: Demands, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(totals, chosen) what passing each demand adds to each total; the most that each may be; and its claim.

    Amounts are in shares of the whole. `chosen` has no demand with a negative switch.
    """
    totals = list(totals_of(demands))
    loads, room = np.zeros((len(totals), len(chosen))), np.zeros(len(totals))
    for row, total in enumerate(totals):
        whole, by_switch = sum(total.amounts) or 1, np.zeros(demands.switches + 1)
        by_switch[np.abs(total.literals).astype(int)] = np.sign(total.literals) * [a / whole for a in total.amounts]
        loads[row] = by_switch[demands.switch[chosen]]
        room[row] = total.most / whole + by_switch.clip(max=0).sum() + 1e-13
    return loads, room, np.array([total.claim for total in totals], dtype=np.int64)


class Quotas:
    def __init__(self, encoding: Encoding) -> None:
        self._encoding, self._totals = encoding, list(totals_of(encoding.demands))
        self._written: set[int] = set()
        for total in self._totals:
            encoding.selector(total.claim)

    def write_out(self) -> None:
        """Every sum, unrounded."""
        for total in self._totals:
            if sum(total.amounts) // (unit := gcd(*total.amounts) or 1) >= _LARGEST_TOTAL:
                raise InputError("The amounts of a quota have too many digits for a whole formula. Round them.")
            self._add(total, self._sum(total, unit), Budget())

    def refine(self, claims: Container[int], holds: Callable[[int], bool], budget: Budget) -> bool:
        """Add clauses that a solution breaks; False if it keeps the quotas among `claims`."""
        for number, total in enumerate(self._totals):
            if total.claim not in claims:
                continue
            counted = sorted(term for term in zip(total.amounts, total.literals, strict=True) if holds(term[1]))
            if (excess := sum(amount for amount, _ in counted) - total.most) <= 0:
                continue
            if number not in self._written and len(total.amounts) <= _MOST_ADDED:
                self._written.add(number)
                unit = gcd(*total.amounts) or 1
                self._add(
                    total,
                    self._sum(total, unit * (1 + max(total.amounts, default=0) // unit // _LARGEST_ROUNDED)),
                    budget,
                )
            needed = [literal for amount, literal in counted if (excess := excess - amount) <= 0]
            self._add(total, iter([[-literal for literal in needed]]), budget)
            return True
        return False

    def _add(self, total: Total, clauses: Iterator[Clause], budget: Budget) -> None:
        unless = -self._encoding.selector(total.claim)
        while batch := [[unless, *clause] for clause in islice(clauses, 20_000)]:
            self._encoding.formula.add("constraints", batch)
            budget.check()

    def _sum(self, total: Total, unit: int) -> Iterator[Clause]:
        """In whole `unit`s, rounded down, which rules out nothing that keeps the quota."""
        import pindakaas

        terms = [
            (amount // unit, each) for amount, each in zip(total.amounts, total.literals, strict=True) if amount >= unit
        ]
        if total.most < 0:
            yield []
        if not 0 <= total.most // unit < sum(amount for amount, _ in terms):
            return
        cnf, encoders = pindakaas.CNF(), pindakaas.Encoder
        inputs = list(cnf.new_vars(len(terms)))
        products = [literal * amount for literal, (amount, _) in zip(inputs, terms, strict=True)]
        encoder = encoders.MIXED_RADIX if len(terms) <= _MOST_WEIGHED else encoders.ADDER
        if len({amount for amount, _ in terms}) == 1 and len(terms) <= _MOST_COUNTED:
            encoder = encoders.TOTALIZER
        cnf.add_encoding(sum(products[1:], products[0]) <= total.most // unit, encoder=encoder)
        ours = {int(literal): each for literal, (_, each) in zip(inputs, terms, strict=True)}
        for clause in cnf.clauses():
            literals = [int(literal) for literal in clause]
            for variable in map(abs, literals):
                if variable not in ours:
                    ours[variable] = self._encoding.formula.fresh("quota total")
            yield [ours[literal] if literal > 0 else -ours[-literal] for literal in literals]
