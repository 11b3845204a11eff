"""What the sampled models say: shares of each category, and the next question. These are estimates, not proofs."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ncs_core.analysis.inquiry import Inquiry
from ncs_core.analysis.possible import possible_of
from ncs_core.analysis.question import Question
from ncs_core.analysis.survey import Survey
from ncs_core.budget import Budget
from ncs_core.constraints import Constraint
from ncs_core.learning.sampling.posterior import Posterior
from ncs_core.learning.sampling.state import Chains
from ncs_core.model import Model
from ncs_core.problem import Table

_ROWS_TO_CHECK = 400_000


def sampled_shares(question: Question, projects: Sequence[str] | None = None, *, budget: Budget) -> pd.DataFrame:
    """A row a project and a column a category: the share of the sampled models that fit, and give it."""
    table, rows = question.table, question.rows(projects)
    if not len(rows):
        return _frame(table, rows, np.zeros((0, len(table.categories))))
    with Inquiry(question, budget, ordered=True) as inquiry:
        claims = inquiry.basis().claims
        posterior = inquiry.posterior(claims)
        fitting = _fitting(posterior, claims)
        shares = posterior.shares(inquiry.demands.ranking.worst[rows], fitting)
    if not fitting:
        # Near misses stand in, held to what is proven.
        possible = possible_of(question, table.names_of(rows), budget=budget)
        shares = (shares + 1e-9) * [np.isin(table.categories, possible[name]) for name in table.names_of(rows)]
    return _frame(table, rows, shares / shares.sum(axis=1, keepdims=True))


def chances_of(question: Question, projects: Sequence[str] | None = None, *, budget: Budget) -> pd.DataFrame:
    """The same layout: the chance that the committee gives it."""
    table, rows = question.table, question.rows(projects)
    chances = Survey(question, budget).chances(rows) if len(rows) else np.zeros((0, len(table.categories)))
    return _frame(table, rows, chances)


def most_disputed(question: Question, *, budget: Budget) -> list[str]:
    """The unrated projects, those first whose rating is expected to teach the most."""
    return Survey(question, budget).most_disputed() if len(question.rows(None)) else []


def _fitting(posterior: Posterior, claims: np.ndarray) -> list[Chains]:
    """The samples that keep all of `claims`. Each is a witness, so none gives a category that is proven impossible."""
    demands, found = posterior.demands, []
    constraints = demands.constraints_among(claims[claims >= demands.ratings].tolist())
    for chains in posterior.samples:
        rows = np.flatnonzero(posterior.space.energies(posterior.data, chains) < 1e-9).tolist()
        if constraints:  # the sampler judges a large quota on only some of its projects
            rows = rows[:: 1 + len(rows) * (1000 + len(demands.table)) // _ROWS_TO_CHECK]
            models = [chains.model(row, demands.ranking).in_units(demands.table.categories) for row in rows]
            rows = [row for row, model in zip(rows, models, strict=True) if _keeps(model, constraints, posterior)]
        found += [chains.take(rows)] if rows else []
    return found


def _keeps(model: Model, constraints: list[Constraint], posterior: Posterior) -> bool:
    posterior.budget.check()
    return all(each.holds(model, posterior.demands.table) for each in constraints)


def _frame(table: Table, rows: np.ndarray, values: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(values, pd.Index(table.names_of(rows), name=table.name_header), list(table.categories))
