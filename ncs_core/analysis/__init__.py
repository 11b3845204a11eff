"""The committee's questions."""

from ncs_core.analysis.certainty import Certainty, how_sure
from ncs_core.analysis.comparison import Comparison, compare_models
from ncs_core.analysis.conflicts import Conflicts, conflicts_of
from ncs_core.analysis.explanations import explain, improvements, slack, ways_up
from ncs_core.analysis.families import compare_families, families_of, fit_in_use, recommended, richer_families
from ncs_core.analysis.library import (
    agenda,
    category_chances,
    category_shares,
    compare_members,
    compare_rounds,
    confirmed,
    estimate_accuracy,
    find_conflicts,
    find_repairs,
    forcing_ratings,
    next_questions,
    plausible_thresholds,
    possible_categories,
    shorter_rules,
    suspect_ratings,
    threshold_ranges,
)
from ncs_core.analysis.likely import most_disputed
from ncs_core.analysis.outlook import Accuracy, Outlook, outlook_of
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
from ncs_core.analysis.reviewers import disagreements
from ncs_core.analysis.suspects import Suspect, suspects_of
from ncs_core.analysis.years import pool_tables

__all__ = [
    "Accuracy",
    "Certainty",
    "Comparison",
    "Conflicts",
    "Outlook",
    "Portfolio",
    "Question",
    "Repair",
    "Suspect",
    "agenda",
    "budget_curve",
    "category_chances",
    "category_shares",
    "compare_families",
    "compare_members",
    "compare_models",
    "compare_rounds",
    "confirmed",
    "conflicts_of",
    "disagreements",
    "estimate_accuracy",
    "explain",
    "families_of",
    "find_conflicts",
    "find_repairs",
    "fit_in_use",
    "forcing_ratings",
    "how_sure",
    "improvements",
    "in_every_repair",
    "most_disputed",
    "next_questions",
    "outlook_of",
    "plausible_thresholds",
    "pool_tables",
    "possible_categories",
    "ranges_of",
    "recommended",
    "repairs_of",
    "richer_families",
    "select_portfolio",
    "shorter_rules",
    "slack",
    "spending_limit",
    "standing",
    "suspect_ratings",
    "suspects_of",
    "threshold_ranges",
    "ways_up",
    "why_left_out",
]
