"""Criteria, categories and ratings."""

from ncs_core.problem.criteria import ALWAYS, NEVER, Criterion, Direction, Span
from ncs_core.problem.table import MAX_CATEGORIES, MAX_CRITERIA, MAX_PROJECTS, UNRATED, Table, stars

__all__ = [
    "ALWAYS",
    "MAX_CATEGORIES",
    "MAX_CRITERIA",
    "MAX_PROJECTS",
    "NEVER",
    "UNRATED",
    "Criterion",
    "Direction",
    "Span",
    "Table",
    "stars",
]
