"""What the sampled models say: shares of each category, and the next question. These are estimates, not proofs."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ncs_core.analysis.fitting import fitting_shares
from ncs_core.analysis.question import Question
from ncs_core.analysis.survey import Survey
from ncs_core.budget import Budget
from ncs_core.problem import Table


def sampled_shares(question: Question, projects: Sequence[str] | None = None, *, budget: Budget) -> pd.DataFrame:
    """A row a project and a column a category: the share of the sampled models that fit, and give it."""
    table, rows = question.table, question.rows(projects)
    shares = fitting_shares(question, rows, budget) if len(rows) else np.zeros((0, len(table.categories)))
    return _frame(table, rows, shares)


def chances_of(question: Question, projects: Sequence[str] | None = None, *, budget: Budget) -> pd.DataFrame:
    """The same layout: the chance that the committee gives it."""
    table, rows = question.table, question.rows(projects)
    chances = Survey(question, budget).chances(rows) if len(rows) else np.zeros((0, len(table.categories)))
    return _frame(table, rows, chances)


def most_disputed(question: Question, *, budget: Budget) -> list[str]:
    """The unrated projects, those first whose rating is expected to teach the most."""
    return Survey(question, budget).most_disputed() if len(question.rows(None)) else []


def _frame(table: Table, rows: np.ndarray, values: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(values, pd.Index(table.names_of(rows), name=table.name_header), list(table.categories))
