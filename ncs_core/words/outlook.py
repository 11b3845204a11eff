"""How far a rule can be trusted."""

from typing import TYPE_CHECKING

from ncs_core.problem import ALWAYS, NEVER, Criterion, Direction, Span
from ncs_core.text import percent, quoted

if TYPE_CHECKING:
    from ncs_core.analysis import Outlook
    from ncs_core.model import Model


def outlook_sentence(outlook: Outlook) -> str:
    found = outlook.accuracy
    if found.too_few:
        step = f"rate {outlook.next_question} next" if outlook.next_question else "add and rate more projects"
        return f"Too few ratings, or too alike, to say how often this rule would be right on new projects: {step}."
    low, high = map(percent, found.interval)
    sentence = (
        f"On new projects it should be right about {percent(found.accuracy)} of the time ({low[:-1]}–{high}), "
        f"against {found.baseline:.0%} for always giving {quoted(found.commonest)}"
    )
    advice = " That is no better than guessing: more ratings may help." if found.accuracy <= found.baseline else ""
    return f"{sentence}{_settled(outlook)}.{advice}"


def _settled(outlook: Outlook) -> str:
    if not outlook.unrated or not (outlook.counted or outlook.settled):
        return ""
    if outlook.unrated == 1:
        return f"; the one unrated project is {'' if outlook.settled else 'not '}settled"
    settled = f"{'' if outlook.counted else 'at least '}{outlook.settled:,}" if outlook.settled else "none"
    return f"; {settled} of the {outlook.unrated:,} unrated projects {'is' if outlook.settled < 2 else 'are'} settled"


def range_lines(model: Model, outlook: Outlook) -> list[str]:
    """'Impact for ★★★: at least 7 (6.5 to 8)', from the best category down."""
    return [
        f"{criterion.name} for {quoted(model.categories[boundary + 1])}: "
        f"{criterion.phrase(own)} ({_range(criterion, *ends)})"
        for boundary in reversed(model.boundaries)
        for criterion, own, ends in zip(model.criteria, model.profiles[boundary], outlook.ranges[boundary], strict=True)
        if ends
    ]


def _range(criterion: Criterion, easiest: Span, hardest: Span) -> str:
    if easiest == hardest:
        return "firm"
    if criterion.direction is Direction.PEAK or {easiest, hardest} & {ALWAYS, NEVER}:
        return f"from “{criterion.phrase(easiest)}” to “{criterion.phrase(hardest)}”"
    ends = sorted(span.high if criterion.direction is Direction.MIN else span.low for span in (easiest, hardest))
    return " to ".join(map(criterion.show, ends))
