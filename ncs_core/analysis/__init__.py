"""The committee's questions."""

from ncs_core.analysis.certainty import Certainty, how_sure
from ncs_core.analysis.comparison import Comparison, compare_models
from ncs_core.analysis.conflicts import Conflicts, conflicts_of
from ncs_core.analysis.explanations import explain, improvements, slack, ways_up
from ncs_core.analysis.families import compare_families, families_of, richer_families
from ncs_core.analysis.library import (
    category_shares,
    confirmed,
    find_conflicts,
    find_repairs,
    forcing_ratings,
    next_questions,
    possible_categories,
    threshold_ranges,
)
from ncs_core.analysis.likely import most_disputed
from ncs_core.analysis.portfolio import (
    Portfolio,
    budget_curve,
    select_portfolio,
    spending_limit,
    standing,
    why_left_out,
)
from ncs_core.analysis.possible import ranges_of
from ncs_core.analysis.question import Question
from ncs_core.analysis.repairs import Repair, in_every_repair, repairs_of

__all__ = [
    "Certainty",
    "Comparison",
    "Conflicts",
    "Portfolio",
    "Question",
    "Repair",
    "budget_curve",
    "category_shares",
    "compare_families",
    "compare_models",
    "confirmed",
    "conflicts_of",
    "explain",
    "families_of",
    "find_conflicts",
    "find_repairs",
    "forcing_ratings",
    "how_sure",
    "improvements",
    "in_every_repair",
    "most_disputed",
    "next_questions",
    "possible_categories",
    "ranges_of",
    "repairs_of",
    "richer_families",
    "select_portfolio",
    "slack",
    "spending_limit",
    "standing",
    "threshold_ranges",
    "ways_up",
    "why_left_out",
]
