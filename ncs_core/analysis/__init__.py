"""The committee's questions."""

from ncs_core.analysis.conflicts import Conflict, Conflicts, find_conflicts
from ncs_core.analysis.explanations import Explanation, Improvement, confirmed, explain, improvements, slack
from ncs_core.analysis.families import FamilyFit, compare_families, richer_families
from ncs_core.analysis.likely import category_shares, most_disputed, next_questions
from ncs_core.analysis.portfolio import (
    Portfolio,
    budget_curve,
    select_portfolio,
    spending_limit,
    standing,
    why_left_out,
)
from ncs_core.analysis.possible import forcing_ratings, possible_categories, threshold_ranges
from ncs_core.analysis.repairs import WITHDRAW, apply_repair, find_repairs, in_every_repair
from ncs_core.analysis.scenarios import Comparison, compare_models

__all__ = [
    "WITHDRAW",
    "Comparison",
    "Conflict",
    "Conflicts",
    "Explanation",
    "FamilyFit",
    "Improvement",
    "Portfolio",
    "apply_repair",
    "budget_curve",
    "category_shares",
    "compare_families",
    "compare_models",
    "confirmed",
    "explain",
    "find_conflicts",
    "find_repairs",
    "forcing_ratings",
    "improvements",
    "in_every_repair",
    "most_disputed",
    "next_questions",
    "possible_categories",
    "richer_families",
    "select_portfolio",
    "slack",
    "spending_limit",
    "standing",
    "threshold_ranges",
    "why_left_out",
]
