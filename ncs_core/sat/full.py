"""The talk's two formulas, written out in full."""

from ncs_core.budget import Budget
from ncs_core.errors import InputError
from ncs_core.sat import coalitions, separation
from ncs_core.sat.encoding import Encoding

FORMULATIONS = {"coalitions": coalitions, "separation": separation}
# About 2 GB in the solver.
MOST_CLAUSES = 15_000_000


class TooLarge(InputError):
    """A formula that was refused before it was built."""


def write_out(encoding: Encoding, method: str, budget: Budget) -> None:
    formulation, x = FORMULATIONS[method], encoding.x
    scale_clauses = 2 * int(x.ranking.sizes.sum()) * (x.profiles + 2 * x.vetoes)
    if (count := formulation.clause_count(encoding) + scale_clauses) > MOST_CLAUSES:
        raise TooLarge(
            f"The {method} formula of this table has about {count:,} clauses, and memory allows {MOST_CLAUSES:,}. "
            "Use method='auto', which gives the same verdict from the few clauses that matter."
        )
    for scale, size in enumerate(x.ranking.sizes.tolist()):
        budget.check()
        for rank in range(size):
            x.accepts(scale, 0, rank)
        x.flush()
    formulation.write_out(encoding, budget)
