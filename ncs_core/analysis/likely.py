"""What the sampled models say: shares of each category, and the next question. These are estimates, not proofs."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ncs_core.analysis.inquiry import Inquiry
from ncs_core.analysis.question import Question
from ncs_core.budget import Budget

_ROWS_AT_ONCE = 5000


def sampled_shares(question: Question, projects: Sequence[str] | None = None, *, budget: Budget) -> pd.DataFrame:
    """A row a project and a column a category: the share of the samples that give it."""
    table, rows = question.table, question.rows(projects)
    shares = np.zeros((len(rows), len(table.categories)))
    with Inquiry(question, budget) as inquiry:
        if len(rows):
            posterior = inquiry.posterior()
            for start in range(0, len(rows), _ROWS_AT_ONCE):
                budget.check()
                shares[start : start + _ROWS_AT_ONCE] = posterior.category_shares(rows[start : start + _ROWS_AT_ONCE])
    return pd.DataFrame(shares, pd.Index(table.names_of(rows), name=table.name_header), list(table.categories))


def most_disputed(question: Question, *, budget: Budget) -> list[str]:
    """The unrated projects by the entropy of their shares: what a rating of each is expected to teach."""
    shares = sampled_shares(question, budget=budget)
    odds = shares.to_numpy()
    entropy = -(odds * np.log2(odds.clip(1e-12))).sum(axis=1)
    return [name for _, name in sorted(zip(-entropy.round(9), shares.index, strict=True))]
