"""Criteria, categories and ratings."""

from ncs_core.problem.criteria import ALWAYS, NEVER, Criterion, Direction, Span
from ncs_core.problem.table import (
    ASIDE,
    MAX_CATEGORIES,
    MAX_CRITERIA,
    MAX_MEMBERS,
    MAX_PROJECTS,
    ROW_ARRAYS,
    UNRATED,
    Reviews,
    Table,
    stars,
)

__all__ = [
    "ALWAYS",
    "ASIDE",
    "MAX_CATEGORIES",
    "MAX_CRITERIA",
    "MAX_MEMBERS",
    "MAX_PROJECTS",
    "NEVER",
    "ROW_ARRAYS",
    "UNRATED",
    "Criterion",
    "Direction",
    "Reviews",
    "Span",
    "Table",
    "stars",
]
