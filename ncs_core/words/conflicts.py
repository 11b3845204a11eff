"""Conflicts, and the ways out of them."""

from typing import TYPE_CHECKING

from ncs_core.problem import Table
from ncs_core.text import listed, some_of
from ncs_core.words.explanations import enough, why_not_more

if TYPE_CHECKING:
    from ncs_core.analysis.conflicts import Conflict
    from ncs_core.analysis.repairs import Repair
    from ncs_core.analysis.suspects import Suspect


def conflict_sentence(conflict: Conflict) -> str:
    if conflict.dominated:
        higher, lower, _ = conflict.steps[0]
        fewer = "has fewer stars" if conflict.in_stars else "is rated lower"
        return f"{lower} is at least as good as {higher} on every criterion, yet {fewer}."
    projects, members = conflict.projects, [f"“{each}”" for each in conflict.constraints]
    together = " together" if len(projects) + len(members) > 1 else ""
    if projects:
        members.insert(0, f"the {'ratings' if len(projects) > 1 else 'rating'} of {listed(projects)}")
    return f"No rule of this kind satisfies {listed(members)}{together}."


def conflict_reasons(conflict: Conflict) -> tuple[str, ...]:
    reasons = [
        f"{higher} is rated above {lower} but beats it only on {listed(criteria)}, so "
        f"{'that threshold' if len(criteria) == 1 else 'one of those thresholds'} must fall between the two."
        for higher, lower, criteria in conflict.steps
        if criteria
    ]
    if conflict.corner:
        name, rating, left = conflict.corner
        reasons.append(
            f"Every rule that satisfies the rest gives {name} {listed(left, 'or')}, but it is rated {rating}."
        )
    return tuple(reasons)


def repair_lines(table: Table, repair: Repair) -> list[str]:
    ratings = [f"{name}: from {table.rating_label(table.row(name))} to {label}" for name, label in repair.ratings]
    return ratings + [f"Withdraw “{each}”" for each in repair.withdrawn]


def suspect_reason(suspect: Suspect) -> str:
    if not (others := suspect.witnesses):
        found = suspect.explanation
        return f"The rule gives it {found.category}: {enough(found)}." if suspect.too_low else why_not_more(found)
    verb, many = "is" if len(others) == 1 else "are", some_of(others, 2)
    if suspect.too_low:
        return f"{many} {verb} better on no criterion, yet rated higher."
    return f"{many} {verb} at least as good on every criterion, yet rated lower."
