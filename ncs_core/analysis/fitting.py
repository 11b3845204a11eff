"""A sample of the very models that the proofs speak of."""

from math import inf

import numpy as np

from ncs_core.analysis.inquiry import Inquiry
from ncs_core.analysis.possible import possible_of
from ncs_core.analysis.question import Question
from ncs_core.budget import Budget
from ncs_core.learning.sampling.posterior import Posterior
from ncs_core.learning.sampling.state import Chains

_ENOUGH_WITNESSES = 20
_ROWS_TO_CHECK = 200_000


def fitting_shares(
    question: Question, rows: np.ndarray, budget: Budget, effort: float = 1, most_proven: float = inf
) -> np.ndarray:
    """(rows, categories) the share of sampled fitting models that give each. One that is proven impossible has none.

    Where few samples fit, the near misses stand in, held to the proofs unless that takes over `most_proven` rows.
    """
    with Inquiry(question, budget, ordered=True) as inquiry:
        claims, ranks = inquiry.basis().claims, inquiry.demands.ranking.worst[rows]
        posterior = inquiry.posterior(claims, effort)
    witnesses = _witnesses(posterior, claims)
    if sum(each.number for each in witnesses) >= _ENOUGH_WITNESSES:
        return posterior.shares(ranks, witnesses)
    shares = posterior.shares(ranks)
    if len(rows) <= most_proven:
        possible = possible_of(question, names := question.table.names_of(rows), budget=budget)
        shares = (shares + 1e-9) * [np.isin(question.table.categories, possible[name]) for name in names]
    return np.asarray(shares / shares.sum(axis=1, keepdims=True))


def _witnesses(posterior: Posterior, claims: np.ndarray) -> list[Chains]:
    """The samples that keep all of `claims`."""
    demands, table, found = posterior.demands, posterior.demands.table, []
    constraints = demands.constraints_among(claims[claims >= demands.ratings].tolist())

    def keeps(chains: Chains, row: int) -> bool:
        posterior.budget.check()
        model = chains.model(row, demands.ranking).in_units(table.categories)
        return all(each.holds(model, table) for each in constraints)

    for chains in posterior.samples:
        rows = np.flatnonzero(posterior.space.energies(posterior.data, chains) < 1e-9).tolist()
        if constraints:  # the sampler judges a large quota on only some of its projects
            rows = [row for row in rows[:: 1 + len(rows) * (1000 + len(table)) // _ROWS_TO_CHECK] if keeps(chains, row)]
        found += [chains.take(rows)] if rows else []
    return found
