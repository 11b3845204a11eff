"""The sentences of a letter. They speak of one project and of the rule, and of nobody else."""

from collections.abc import Mapping
from functools import partial
from math import isnan
from typing import TYPE_CHECKING

import numpy as np

from ncs_core.groups import Share, grouped
from ncs_core.problem import Criterion, Direction, Span
from ncs_core.text import counted, listed, quoted
from ncs_core.upsets import Votes, members
from ncs_core.words.rule import coalition_name, vetoed_scores

if TYPE_CHECKING:
    from ncs_core.model.sorter import Sorter

NO_REASON_YET = "[The committee's reason is still to be given.]"
_FEW_WAYS = 4


def rule_sentence(model: Sorter, level: int) -> str:
    """What the next category takes, or the best one. Nothing where that is too long to say."""
    boundary = min(level, model.boundaries[-1])
    upset, name = model.effective_upset(boundary), partial(coalition_name, model.criteria)
    lead = f"For {quoted(model.categories[boundary + 1])}, this round's rule asks a proposal to"
    if not model.playing[boundary]:
        return ""
    if groups := grouped(model.criteria, upset):
        shares = [*groups.shares, *(Share(gap, 1) for gap in groups.besides)]
        parts = (
            f"at least {s.count} of {name(s.group)}" if s.count < s.group.bit_count() else name(s.group) for s in shares
        )
        return f"{lead} meet the thresholds on {'; and on '.join(parts)}."
    if isinstance(upset, Votes) and not upset.interactions:
        points = listed(f"{upset.weights[i]} for {name(1 << i)}" for i in members(model.playing[boundary]))
        return f"{lead} earn {counted(upset.needed, 'point')} from the thresholds that it meets: {points}."
    roots = upset.minimal(_FEW_WAYS)
    if roots is None or len(roots) > _FEW_WAYS:
        return ""
    plural = "s" if roots[0].bit_count() > 1 else ""
    return f"{lead} meet the threshold{plural} on {'; or else on '.join(map(name, roots))}."


def met_sentence(model: Sorter, scores: np.ndarray, level: int) -> str:
    """Of the project's own category, or in the worst one, of the next."""
    boundary = max(0, level - 1)
    label, met = quoted(model.categories[boundary + 1]), _thresholds(model, scores, boundary, met=True)
    if not met:
        return f"This round's rule sets no threshold that it had to meet for {label}." if level else ""
    sentence = f"For {label}, your proposal meets the {met}."
    return f"{sentence} Under this round's rule, that is {'enough' if level else 'not enough by itself'}."


def missed_sentence(model: Sorter, scores: np.ndarray, level: int) -> str:
    """Of the next category, or in the best one, of its own."""
    boundary = min(level, model.boundaries[-1])
    label, missed = quoted(model.categories[boundary + 1]), _thresholds(model, scores, boundary, met=False)
    if level > boundary:
        return missed and f"It misses the {missed}, which did not stand in its way."
    sentences = [f"For {label}, your proposal misses the {missed}."] if missed else []
    for i in np.flatnonzero(model.vetoed(scores[None], boundary)[0]).tolist():
        criterion, tolerated = model.criteria[i], (model.tolerated or ())[boundary][i]
        sentences.append(
            f"The rule excludes {label} where {criterion.name} is {vetoed_scores(criterion, tolerated)},"
            f" which holds for your proposal ({_score(criterion, scores[i])})."
        )
    return " ".join(sentences)


def improvement_sentence(model: Sorter, scores: np.ndarray, level: int, better: Mapping[str, float] | None) -> str:
    """`better` has the new scores of the easiest way up, if there is one."""
    if not better:
        return ""
    label = quoted(model.categories[level + 1])
    moves = [
        f"{each.show(better[each.name])} on {each.name}" + ("" if isnan(old) else f" instead of {each.show(old)}")
        for each, old in zip(model.criteria, scores, strict=True)
        if each.name in better
    ]
    return f"Under this rule, the smallest improvement that would have led to {label} is to reach {listed(moves)}."


def reason_sentence(reason: str, *, departs: bool) -> str:
    if not departs:
        return reason and f"The committee adds: {reason}"
    return f"The committee reached this decision on its own judgement. Its reason: {reason or NO_REASON_YET}"


def selection_sentence(selected: bool) -> str:
    if selected:
        return "It is among the projects selected in this round."
    return "Within this round's budget and limits, however, it could not be selected."


def _thresholds(model: Sorter, scores: np.ndarray, boundary: int, *, met: bool) -> str:
    reached = int(model.coalitions(scores[None], boundary)[0])
    chosen = members(model.playing[boundary] & (reached if met else ~reached))
    parts = [_against(model.criteria[i], scores[i], model.profiles[boundary][i]) for i in chosen]
    return f"threshold{'s' if len(parts) > 1 else ''} on {listed(parts)}" if parts else ""


def _score(criterion: Criterion, score: float) -> str:
    return "no score" if isnan(score) else f"{'assessed as' if criterion.levels else 'score'} {criterion.show(score)}"


def _against(criterion: Criterion, score: float, span: Span) -> str:
    mark = criterion.show(span.low) if criterion.direction is Direction.MAX else criterion.phrase(span)
    return f"{criterion.name} ({_score(criterion, score)}, threshold {mark})"
