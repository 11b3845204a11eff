"""What the sampled models say: shares of each category, and the next question. These are estimates, not proofs."""

from collections.abc import Mapping, Sequence
from typing import Unpack

import numpy as np
import pandas as pd

from ncs_core.analysis.inquiry import Inquiry, Question
from ncs_core.problem import Table

_ROWS_AT_ONCE = 5000


def category_shares(
    table: Table,
    *,
    projects: Sequence[str] | None = None,
    possible: Mapping[str, Sequence[str]] | None = None,
    **question: Unpack[Question],
) -> pd.DataFrame:
    """For each unrated project (or each of `projects`), the share of sampled models that give each category.

    The samples have no vetoes and ignore quotas. Pass `possible_categories` as `possible` to leave out the samples
    that give a category which no fitting model does.
    """
    with Inquiry(table, **question) as inquiry:
        rows = inquiry.rows(projects)
        shares = np.zeros((len(rows), len(table.categories)))
        if len(rows):
            posterior = inquiry.posterior(inquiry.kept())
            for start in range(0, len(rows), _ROWS_AT_ONCE):
                inquiry.budget.check()
                shares[start : start + _ROWS_AT_ONCE] = posterior.category_shares(rows[start : start + _ROWS_AT_ONCE])
    names = table.names_of(rows)
    for row, name in zip(shares, names, strict=True):
        if possible and name in possible:
            row[:] = (row + 1e-9) * np.isin(table.categories, possible[name])
            row /= row.sum()
    return pd.DataFrame(shares, index=pd.Index(names, name=table.name_header), columns=list(table.categories))


def most_disputed(shares: pd.DataFrame) -> list[str]:
    """The projects by the entropy of their shares: what a rating of each is expected to teach."""
    odds = shares.to_numpy()
    entropy = -(odds * np.log2(odds.clip(1e-12))).sum(axis=1)
    return [name for _, name in sorted(zip(-entropy.round(9), shares.index, strict=True))]


def next_questions(table: Table, **question: Unpack[Question]) -> list[str]:
    """The unrated projects, those on which the sampled models disagree most first."""
    return most_disputed(category_shares(table, **question))
