"""The smallest ways out of a conflict."""

from typing import Unpack

import numpy as np

from ncs_core.analysis.inquiry import Inquiry, Question
from ncs_core.constraints import Constraint
from ncs_core.errors import Undecided
from ncs_core.learning.best_fit import require_compatible
from ncs_core.problem import Table
from ncs_core.sat.maxsat import MaxSat

WITHDRAW = "withdraw"

Repair = dict[str, str]


def find_repairs(table: Table, **question: Unpack[Question]) -> list[Repair]:
    """Every smallest repair as {project: new rating}, the likeliest first; none if everything fits already.

    A repair's new ratings fit together. "Smallest" counts confidence, and locked ratings stay. An unlocked constraint
    counts as one rating, and appears as {its words: "withdraw"}. If time runs out, the Undecided error carries the
    repairs found: each is a smallest one, but there may be more.
    """
    with Inquiry(table, **question) as inquiry:
        demands, oracle = inquiry.demands, inquiry.oracle
        if oracle.solve(demands.stated):
            return []
        locked, free = np.flatnonzero(demands.locked), np.flatnonzero(~demands.locked)
        require_compatible(oracle, locked)
        rows = np.unique(demands.claim_of_row, return_index=True)[1][int(not table.rated.all()) :]
        shares = inquiry.posterior(demands.stated).category_shares(rows)
        found: list[tuple[float, Repair]] = []

        def ranked() -> list[Repair]:
            return [repair for _, repair in sorted(found, key=lambda entry: (-entry[0], sorted(entry[1])))]

        # Each repair found is ruled out only under this literal, so that other questions may still keep it.
        novel = oracle.formula.fresh("repair is new")
        search = MaxSat(oracle, locked, free, demands.weights[free], given=[novel])
        least = np.inf
        try:
            while not search.impossible and search.bound <= least:
                inquiry.budget.report("Listing the smallest repairs", done=len(found))
                if fit := search.step():
                    least, dropped = search.bound, np.setdiff1d(demands.stated, fit.claims).tolist()
                    found.append(_rerated(inquiry, fit.claims.tolist(), dropped, shares))
                    oracle.formula.add("repair is new", [[-novel, *map(oracle.encoding.selector, dropped)]])
        except Undecided as error:
            raise Undecided(f"{error} {len(found)} smallest repairs were found; there may be more.", ranked()) from None
        return ranked()


def _rerated(inquiry: Inquiry, kept: list[int], dropped: list[int], shares: np.ndarray) -> tuple[float, Repair]:
    """Give each dropped rating its likeliest category that fits with the rest, and score the whole."""
    demands, table = inquiry.demands, inquiry.table
    score = 0.0
    changes: dict[int, str] = {}
    for claim in (each for each in dropped if each < demands.ratings):
        rows = demands.rows(claim).tolist()
        steps = np.abs(np.arange(len(table.categories)) - table.lowest[rows[0]])
        odds = (shares[claim] + 0.02) * 0.7**steps
        for category in (-odds).argsort(kind="stable").tolist():
            supposed = demands.suppose(rows[0], category, category)
            if inquiry.oracle.solve([*kept, supposed]):
                kept.append(supposed)
                score += np.log(odds[category] / (0.02 + shares[claim, steps == 0].sum()))
                changes |= dict.fromkeys(rows, table.categories[category])
                break
    repair = {table.names[row]: label for row, label in sorted(changes.items())}
    return score, repair | {demands.name(claim): WITHDRAW for claim in dropped if claim >= demands.ratings}


def in_every_repair(repairs: list[Repair]) -> list[str]:
    return [name for name in (repairs[0] if repairs else ()) if all(name in repair for repair in repairs)]


def apply_repair(
    table: Table, constraints: tuple[Constraint, ...], repair: Repair
) -> tuple[Table, tuple[Constraint, ...]]:
    withdrawn = {str(each) for each in constraints if repair.get(str(each)) == WITHDRAW}
    ratings = {name: label for name, label in repair.items() if name not in withdrawn}
    return table.with_ratings(ratings), tuple(each for each in constraints if str(each) not in withdrawn)
