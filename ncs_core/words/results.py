"""The outcome of learning."""

from typing import TYPE_CHECKING

from ncs_core.text import counted, listed

if TYPE_CHECKING:
    from ncs_core.learning.result import Result

NO_RULE_FITS = "No rule of this kind restores every rating"


def headline(result: "Result", *, fixed: bool = False) -> str:
    """No search lies behind a `fixed` rule, so nothing is said of better ones."""
    changed, ratings, bound = len(result.overruled), result.ratings, result.lower_bound
    weighted = result.cost != changed
    restored = f"This rule restores {ratings - changed:,} of {counted(ratings, 'rating')}"
    match result.status:
        case "exact" if ratings < 2:
            return "This rule restores the one rating" if ratings else "There are no ratings to restore yet"
        case "exact":
            return f"This rule restores all {ratings:,} ratings"
        case "impossible":
            return f"{NO_RULE_FITS}: {listed(result.conflict)} cannot all hold"
        case "unknown":
            return "The search ended before it found a rule or proved that there is none"
        case "optimal" if weighted:
            return f"{NO_RULE_FITS}: changing {counted(changed, 'rating')} costs the least confidence"
        case "optimal":
            return f"{NO_RULE_FITS}: {changed:,} must change"
    if not bound:
        return restored if fixed else f"{restored}; a better one may exist"
    if weighted:
        return f"{restored}; a confidence of at least {bound:g} must give way"
    return f"{restored}; at least {bound:,.0f} must change"
