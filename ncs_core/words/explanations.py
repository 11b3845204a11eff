"""Why a project has its category, and what it would take."""

from collections.abc import Iterable, Mapping, Sized
from typing import TYPE_CHECKING

import numpy as np

from ncs_core.problem import Criterion, Span
from ncs_core.text import counted, listed, quoted
from ncs_core.upsets import Votes
from ncs_core.words.rule import condition, veto_phrase

if TYPE_CHECKING:
    from ncs_core.analysis.explanations import Explanation, Improvement


def why(found: Explanation) -> str:
    lead = f"{found.project} gets {quoted(found.category)}"
    sentence = f"{lead}: {enough(found)}." if found.level else f"{lead}, the lowest category."
    if found.hoped > found.level:
        return f"{sentence} Its missing scores could lift it to {quoted(found.model.categories[found.hoped])}."
    return sentence


def enough(found: Explanation) -> str:
    if not found.enough:
        return "this rule asks nothing for it"
    upset, has = found.model.effective_upset(found.level - 1), condition(found.model, found.level - 1, found.enough)
    if isinstance(upset, Votes):
        points = counted(int(upset.count(np.array([found.met]))[0]), "point")
        return f"it has {has}, which makes {points} (it needs {upset.needed})"
    return f"it has {has}, which {'together are' if found.enough.bit_count() > 1 else 'is'} enough"


def why_not_more(found: Explanation) -> str:
    model, boundary, gains = found.model, found.level, found.gains
    if boundary not in model.boundaries:
        return ""
    label, sentences = quoted(model.categories[boundary + 1]), []
    if gains == ():
        return f"This rule gives {label} to no project."
    if gains is None:
        sentences.append(f"It reaches too few of the thresholds for {label}.")
    elif gains != (0,):
        others = f" (or one of {counted(len(gains) - 1, 'other way')} up)" if len(gains) > 2 else ""
        others = f"; or else {condition(model, boundary, gains[1])}" if len(gains) == 2 else others
        sentences.append(f"For {label} it lacks {condition(model, boundary, gains[0])}{others}.")
    if found.vetoed and model.tolerated:
        vetoes = listed(veto_phrase(model.criteria[i], model.tolerated[boundary][i]) for i in found.vetoed)
        sentences.append(f"A veto rules out {label}: {vetoes}.")
    return " ".join(sentences)


def moves(changes: Iterable[tuple[Criterion, float, float]]) -> str:
    """'Impact from 6.9 to 7'."""
    return listed(f"{each.name} from {each.show(old)} to {each.show(new)}" for each, old, new in changes)


def improvement_line(improvement: Improvement) -> str:
    scope = {True: "in every rule that fits", False: "in this rule, not in all that fit", None: "in this rule"}
    return f"{improvement.words} ({scope[improvement.in_every_model]})"


def more_ways(found: Explanation, ways: Sized, shown: int) -> str:
    if found.gains is None:
        return "These are the easiest ways that were found. There are more, too many to list."
    rest = len(ways) - shown
    return f"There {'are' if rest > 1 else 'is'} {counted(rest, 'more way')}, none shorter." if rest > 0 else ""


def slack_sentence(criteria: Iterable[Criterion], limits: Mapping[str, Span]) -> str:
    if not limits:
        return "In this rule, no single score can fall far enough to cost it its rating."
    conditions = listed(
        f"{each.name} stays {each.phrase(limits[each.name])}" for each in criteria if each.name in limits
    )
    return f"In this rule, it keeps its rating while {conditions}. No other single score can cost it."
