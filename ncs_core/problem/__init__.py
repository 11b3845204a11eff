"""Criteria, categories and ratings."""

from ncs_core.problem.criteria import ALWAYS, NEVER, Criterion, Direction, Span
from ncs_core.problem.table import MAX_CATEGORIES, MAX_CRITERIA, MAX_PROJECTS, ROW_ARRAYS, UNRATED, Table, stars

__all__ = [
    "ALWAYS",
    "MAX_CATEGORIES",
    "MAX_CRITERIA",
    "MAX_PROJECTS",
    "NEVER",
    "ROW_ARRAYS",
    "UNRATED",
    "Criterion",
    "Direction",
    "Span",
    "Table",
    "stars",
]
