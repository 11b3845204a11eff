"""The smallest ways out of a conflict."""

from dataclasses import dataclass

import numpy as np

from ncs_core.analysis.inquiry import Inquiry
from ncs_core.analysis.question import Question
from ncs_core.budget import Budget
from ncs_core.constraints import Constraint
from ncs_core.errors import Undecided
from ncs_core.learning.best_fit import require_compatible
from ncs_core.sat.maxsat import MaxSat


@dataclass(frozen=True)
class Repair:
    """New ratings that fit together, as (project, label), and the constraints to withdraw."""

    ratings: tuple[tuple[str, str], ...]
    withdrawn: tuple[Constraint, ...] = ()

    @property
    def changes(self) -> list[str | Constraint]:
        """The projects and constraints that it touches."""
        return [*(project for project, _ in self.ratings), *self.withdrawn]

    def as_dict(self) -> dict[str, str]:
        return dict(self.ratings) | {str(each): "withdraw" for each in self.withdrawn}


def repairs_of(question: Question, *, budget: Budget) -> list[Repair]:
    """Every smallest repair, the likeliest first. An Undecided error carries those found."""
    with Inquiry(question.about_ratings, budget, ordered=True) as inquiry:
        demands, oracle = inquiry.demands, inquiry.oracle
        if oracle.fits(demands.stated):
            return []
        locked, free = np.flatnonzero(demands.locked), np.flatnonzero(~demands.locked)
        require_compatible(oracle, locked)
        rows = np.unique(demands.claim_of_row, return_index=True)[1][int(not question.table.rated.all()) :]
        shares = inquiry.posterior().shares(demands.ranking.worst[rows])
        found: list[tuple[float, Repair]] = []

        def ranked() -> list[Repair]:
            return [repair for _, repair in sorted(found, key=lambda entry: (-entry[0], sorted(entry[1].as_dict())))]

        # Each repair found is ruled out only under this literal, so that other questions may still keep it.
        novel = oracle.formula.fresh("repair is new")
        search = MaxSat(oracle, locked, [novel]).prefer(free, demands.weights[free])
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
            if inquiry.oracle.fits([*kept, supposed]):
                kept.append(supposed)
                score += np.log(odds[category] / (0.02 + shares[claim, steps == 0].sum()))
                changes |= dict.fromkeys(rows, table.categories[category])
                break
    ratings = tuple((table.names[row], label) for row, label in sorted(changes.items()))
    return score, Repair(ratings, tuple(demands.constraints_among(dropped)))


def in_every_repair(repairs: list[Repair]) -> list[str | Constraint]:
    return [each for each in (repairs[0].changes if repairs else ()) if all(each in other.changes for other in repairs)]
