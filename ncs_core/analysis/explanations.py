"""Why this rating, and what would it take: answers about one project in one model."""

from dataclasses import dataclass, replace
from math import inf, isnan
from typing import Unpack

import numpy as np

from ncs_core.analysis.inquiry import Question
from ncs_core.analysis.possible import possible_categories
from ncs_core.constraints import Quota
from ncs_core.errors import Undecided
from ncs_core.model import Model
from ncs_core.model.words import condition, effective_upset, veto_phrase
from ncs_core.problem import ALWAYS, NEVER, UNRATED, Span, Table
from ncs_core.text import counted, listed
from ncs_core.upsets import Roots, Votes, coalition, members


@dataclass(frozen=True)
class Explanation:
    """In this model. `reached` has the criteria on which the project clears the boundary below its category."""

    project: str
    category: str
    reached: tuple[str, ...]
    why: str
    why_not_more: str

    def __str__(self) -> str:
        return f"{self.why} {self.why_not_more}".strip()


@dataclass(frozen=True)
class Improvement:
    """New scores that gain a category in this model, with none to spare. `words` says them in the criteria's units.

    `in_every_model` is None until `confirmed` has checked it.
    """

    scores: dict[str, float]
    words: str
    in_every_model: bool | None = None


def explain(model: Model, table: Table, project: str) -> Explanation:
    scores = _scores(model, table, project)
    level = int(model.sort(scores)[0])
    label, reached = model.categories[level], 0
    if level:
        reached = int(model.coalitions(scores, level - 1)[0])
        why = f"{project} gets {label}: {_enough(model, level - 1, reached)}."
    else:
        why = f"{project} gets {label}, the lowest category."
    if (hoped := int(model.sort(scores, hopeful=True)[0])) > level:
        why += f" Its missing scores could lift it to {model.categories[hoped]}."
    lacks = _lacking(model, level, scores) if level in model.boundaries else ""
    return Explanation(project, label, tuple(model.criteria[i].name for i in members(reached)), why, lacks)


def improvements(model: Model, table: Table, project: str) -> list[Improvement]:
    """Every minimal set of improvements that gains a category in this model, the smallest first."""
    scores = _scores(model, table, project)
    boundary = int(model.sort(scores)[0])
    if boundary not in model.boundaries:
        return []
    if (gains := _gains(model, boundary, scores)) is None:
        raise Undecided("This rule leaves too many ways up to list.")
    found = []
    for gain in gains:
        spans = {i: model.profiles[boundary][i] for i in members(gain)}
        for i in np.flatnonzero(model.vetoed(scores, boundary)[0]).tolist():
            spans.setdefault(i, (model.tolerated or ())[boundary][i])
        targets = {i: _nearest(span, scores[0, i]) for i, span in sorted(spans.items())}
        moves = (
            f"{model.criteria[i].name} from {model.criteria[i].show(scores[0, i])} to {model.criteria[i].show(to)}"
            for i, to in targets.items()
        )
        if NEVER not in spans.values():
            found.append(Improvement({model.criteria[i].name: to for i, to in targets.items()}, listed(moves)))
    return sorted(found, key=lambda each: len(each.scores))


def confirmed(table: Table, project: str, found: list[Improvement], **question: Unpack[Question]) -> list[Improvement]:
    """Whether each improvement reaches the next category of `model` in every model that fits."""
    model, row = question.get("model"), table.row(project)
    if not found or model is None:
        return found
    level = int(model.sort(_scores(model, table, project))[0])
    # The improved projects join the table as unrated copies. A quota would count them, so it is set aside, which can
    # only widen the possible categories: a "no" is then unproven.
    beliefs = [each for each in question.get("constraints") or () if not isinstance(each, Quota)]
    unproven = None if len(beliefs) < len(question.get("constraints") or ()) else False
    question["constraints"] = beliefs
    wider = table.take([*range(len(table)), *[row] * len(found)])
    scores, lowest, highest = wider.scores.copy(), wider.lowest.copy(), wider.highest.copy()
    lowest[len(table) :] = highest[len(table) :] = UNRATED
    for copy, improvement in enumerate(found, len(table)):
        scores[copy, [table.column(name) for name in improvement.scores]] = list(improvement.scores.values())
    copies = [f"\0{number}" for number in range(len(found))]
    wider = replace(wider, names=(*table.names, *copies), scores=scores, lowest=lowest, highest=highest)
    possible = possible_categories(wider, projects=copies, **question)
    return [
        replace(each, in_every_model=table.category(possible[copy][0]) > level or unproven)
        for each, copy in zip(found, copies, strict=True)
    ]


def slack(model: Model, table: Table, project: str) -> dict[str, Span]:
    """For each criterion whose slipping alone could lose the project its category, the scores that keep it."""
    scores = _scores(model, table, project)
    boundary = int(model.sort(scores)[0]) - 1
    if boundary < 0:
        return {}
    reached, limits = int(model.coalitions(scores, boundary)[0]), {}
    for i, criterion in enumerate(model.criteria):
        span = model.tolerated[boundary][i] if model.tolerated else ALWAYS
        if reached & ~(1 << i) not in model.upsets[boundary]:
            span = model.profiles[boundary][i]
        if span != ALWAYS:
            limits[criterion.name] = span
    return limits


def _scores(model: Model, table: Table, project: str) -> np.ndarray:
    return model.scores_of(table.take([table.row(project)]))


def _nearest(span: Span, score: float) -> float:
    if isnan(score):
        return span.low if span.low > -inf else span.high
    return float(min(max(score, span.low), span.high))


def _gains(model: Model, boundary: int, scores: np.ndarray) -> tuple[int, ...] | None:
    """The minimal sets of criteria left to reach: the upset as it looks from what the project has."""
    reached = members(model.coalitions(scores, boundary)[0])
    profile = tuple(ALWAYS if i in reached else span for i, span in enumerate(model.profiles[boundary]))
    return effective_upset(replace(model, profiles=(profile,) * len(model.profiles)), boundary).minimal()


def _enough(model: Model, boundary: int, reached: int) -> str:
    upset = effective_upset(model, boundary)
    if 0 in upset:
        return "this rule asks nothing for it"
    if isinstance(upset, Votes):
        counting = reached & coalition(i for part, _ in upset.terms for i in members(part))
        votes = counted(int(upset.count(np.array([reached]))[0]), "vote")
        return f"it has {condition(model, boundary, counting)}, which makes {votes} (it needs {upset.needed})"
    part = (
        next((root for root in upset.roots if root & reached == root), reached) if isinstance(upset, Roots) else reached
    )
    for i in members(part):
        part ^= (1 << i) * (part ^ 1 << i in upset)
    return f"it has {condition(model, boundary, part)}, which {'together are' if part.bit_count() > 1 else 'is'} enough"


def _lacking(model: Model, boundary: int, scores: np.ndarray) -> str:
    label, gains, sentences = model.categories[boundary + 1], _gains(model, boundary, scores), []
    if gains == ():
        return f"This rule gives {label} to no project."
    if gains is None:
        sentences.append(f"It reaches too few of the thresholds for {label}.")
    elif gains != (0,):
        others = f" (or one of {counted(len(gains) - 1, 'other way')} up)" if len(gains) > 2 else ""
        others = f"; or else {condition(model, boundary, gains[1])}" if len(gains) == 2 else others
        sentences.append(f"For {label} it lacks {condition(model, boundary, gains[0])}{others}.")
    struck = np.flatnonzero(model.vetoed(scores, boundary)[0]).tolist()
    if struck and model.tolerated:
        vetoes = listed(veto_phrase(model.criteria[i], model.tolerated[boundary][i]) for i in struck)
        sentences.append(f"A veto rules out {label}: {vetoes}.")
    return " ".join(sentences)
