"""The outcome of learning."""

from typing import TYPE_CHECKING

from ncs_core.text import counted, listed, some_of

if TYPE_CHECKING:
    from ncs_core.learning.result import Result

NO_RULE_FITS = "No rule of this kind restores every rating"


def headline(result: Result, *, fixed: bool = False) -> str:
    """No search lies behind a `fixed` rule, so nothing is said of better ones."""
    changed, ratings, bound, open_ = len(result.overruled), result.ratings, result.lower_bound, len(result.uncertain)
    weighted = result.cost != changed
    restored = f"This rule restores {ratings - changed - open_:,} of {counted(ratings, 'rating')}"
    apart = f"; {open_:,} more {'depends' if open_ == 1 else 'depend'} on missing scores" if open_ else ""
    quota = "the quota" if len(result.quotas) == 1 else "the quotas"
    cause = f"No rule of this kind keeps {quota} and restores every rating" if result.quotas else NO_RULE_FITS
    match result.status:
        case "exact" if open_:
            return restored + apart
        case "exact" if ratings < 2:
            return "This rule restores the one rating" if ratings else "There are no ratings to restore yet"
        case "exact":
            return f"This rule restores all {ratings:,} ratings"
        case "impossible":
            return f"{NO_RULE_FITS}: {listed(result.conflict)} cannot all hold"
        case "unknown":
            return "The search ended before it found a rule or proved that there is none"
        case "optimal" if weighted:
            return f"{cause}: changing {counted(changed, 'rating')} costs the least confidence{apart}"
        case "optimal":
            return f"{cause}: {changed:,} must change{apart}"
    if result.closest_cost is not None:
        return f"{_both_counts(result)}{apart}"
    restored += f" and keeps {quota}{apart}" if result.quotas else apart
    if not bound:
        return restored if fixed else f"{restored}; a better one may exist"
    if weighted:
        return f"{restored}; a confidence of at least {bound:g} must give way"
    return f"{restored}; at least {bound:,.0f} must change"


def _both_counts(result: Result) -> str:
    """What a short rule gives up, and what the closest one must."""
    least, closest = result.lower_bound, result.closest_cost
    lead = f"This rule overrules {len(result.overruled):,} of {result.ratings:,} ratings"
    if result.cost != len(result.overruled):
        lead += f", with a confidence of {result.cost:g}"
    if least == closest:
        return f"{lead}; the fewest possible is {least:,g}"
    return f"{lead}; the fewest possible is between {least:,g} and {closest:,g}"


def size_label(result: Result) -> str:
    """'4 thresholds, 2 overruled'."""
    size = result.model.size if result.model else 0
    return f"{counted(size, 'threshold')}, {f'{len(result.overruled):,}' if result.overruled else 'none'} overruled"


def caveats(result: Result) -> list[str]:
    """What the rule owes to quotas, to its length and to missing scores."""
    lines = [f"Ratings are overruled to keep the quota “{each}”." for each in result.quotas]
    if result.closest_cost is not None and result.closest_cost < result.cost:
        lines.append("It gives up some ratings to stay short and predict better.")
    if result.left_out:
        lines.append(f"Left out, since most rated projects have no score there: {listed(result.left_out)}.")
    if result.uncertain:
        lines.append(
            f"These ratings hold only for some values of their missing scores: {some_of(result.uncertain, 4)}."
        )
    return lines
