"""Beliefs, quotas and limits."""

from typing import Any

from ncs_core.text import decimal, listed


def constraint_words(each: Any) -> str:
    """A constraint, or a limit, which has no kind."""
    scope = f" for {each.category}" if getattr(each, "category", None) else ""
    match getattr(each, "kind", None):
        case "threshold":
            return f"The {each.category} threshold on {each.criterion} is {_bounds(each.at_least, each.at_most)}"
        case "coalition":
            return f"{coalition_verdict(each.criteria, each.sufficient)}{scope}"
        case "required":
            return f"{each.criterion} is required{scope}"
        case "at-least":
            return (
                f"At least {each.count} of {listed(each.criteria)} {'is' if each.count == 1 else 'are'} needed{scope}"
            )
        case "same-threshold":
            return f"{listed(each.criteria)} share one pass mark"
        case "heavier":
            return f"{each.criterion} weighs at least as much as {each.than}"
    projects = f"projects with {each.group[0]} = {each.group[1]}" if each.group else "projects"
    predicate, bounds = f"reach {each.category}" if scope else "are selected", _bounds(each.at_least, each.at_most)
    if each.weight:
        return f"The {projects} that {predicate} total {bounds} on {each.weight}"
    if {each.at_least, each.at_most} <= {1, None}:
        projects = projects.replace("projects", "project", 1)
        predicate = f"reaches {each.category}" if scope else "is selected"
    return f"{bounds.capitalize()} {projects} {predicate}"


def coalition_verdict(criteria: tuple[str, ...], sufficient: bool) -> str:
    subject = f"{listed(criteria)} {'together are' if len(criteria) > 1 else 'alone is'}"
    return f"{subject if criteria else 'Meeting no threshold is'} {'enough' if sufficient else 'not enough'}"


def _bounds(at_least: float | str | None, at_most: float | str | None) -> str:
    low, high = (decimal(end) if isinstance(end, int | float) else end for end in (at_least, at_most))
    if low is not None and high is not None:
        return f"exactly {low}" if low == high else f"between {low} and {high}"
    return f"at least {low}" if high is None else f"at most {high}"
