"""Why this rating, and what would it take: answers about one project in one model."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from math import inf, isnan

import numpy as np

from ncs_core.analysis.possible import possible_of
from ncs_core.analysis.question import Question
from ncs_core.budget import Budget
from ncs_core.constraints import Quota
from ncs_core.errors import Undecided
from ncs_core.model import Model
from ncs_core.problem import ALWAYS, NEVER, UNRATED, Span, Table
from ncs_core.tables.read import takes_frames
from ncs_core.upsets import Roots, Upset, Votes, coalition, everyone, members
from ncs_core.words.explanations import moves, why, why_not_more

WAYS_SHOWN = 5
_TRIES, _EASIEST = 1000, 20


@dataclass(frozen=True)
class Explanation:
    """A project in one model. Sets of criteria are masks.

    level, hoped: the category that it is sure of, and the one that its missing scores could lift it to.
    met: the thresholds of its category that it reaches. enough: those of them that do the work.
    gains: the minimal sets of thresholds that it lacks for the next category; None if they are too many to list.
    vetoed: the criteria whose score rules that category out.
    """

    model: Model = field(repr=False)
    project: str
    level: int
    hoped: int
    met: int
    enough: int
    gains: tuple[int, ...] | None
    vetoed: tuple[int, ...]

    @property
    def category(self) -> str:
        return self.model.categories[self.level]

    @property
    def reached(self) -> tuple[str, ...]:
        return tuple(self.model.criteria[i].name for i in members(self.met))

    def __str__(self) -> str:
        return f"{why(self)} {why_not_more(self)}".strip()


@dataclass(frozen=True)
class Improvement:
    """New scores that gain a category in this model, with none to spare. `words` says them in the criteria's units.

    `in_every_model` is None until it has been checked.
    """

    scores: dict[str, float]
    words: str
    in_every_model: bool | None = None


@takes_frames
def explain(model: Model, table: Table, project: str) -> Explanation:
    """Why the model gives the project its category and no more. Print it for the sentences."""
    scores = _scores(model, table, project)
    level, hoped = (int(model.sort(scores, hopeful=hopeful)[0]) for hopeful in (False, True))
    met = int(model.coalitions(scores, level - 1)[0]) if level else 0
    enough = _enough(model, level - 1, met) if level else 0
    if level not in model.boundaries:
        return Explanation(model, project, level, hoped, met, enough, (), ())
    vetoed = tuple(np.flatnonzero(model.vetoed(scores, level)[0]).tolist())
    gains = _left_to_reach(model, level, scores).minimal()
    return Explanation(model, project, level, hoped, met, enough, gains, vetoed)


@takes_frames
def improvements(model: Model, table: Table, project: str) -> list[Improvement]:
    """Every minimal set of improvements that gains a category in this model, the easiest first.

    Where they are too many to list, and the explanation's `gains` is None, these are the easiest that a search finds.
    """
    scores, lacks = _scores(model, table, project)[0], explain(model, table, project)
    if lacks.level not in model.boundaries:
        return []
    steps = _steps(model.profiles[lacks.level], model.scores_of(table), scores)
    gains = _easy_gains(_left_to_reach(model, lacks.level, scores[None]), steps) if lacks.gains is None else lacks.gains
    found = []
    for gain in sorted(gains, key=lambda gain: (len({*members(gain), *lacks.vetoed}), steps[members(gain)].sum())):
        spans = {i: (model.tolerated or ())[lacks.level][i] for i in lacks.vetoed}
        spans |= {i: model.profiles[lacks.level][i] for i in members(gain)}
        if NEVER not in spans.values():
            changes = [(model.criteria[i], scores[i], _nearest(span, scores[i])) for i, span in sorted(spans.items())]
            found.append(Improvement({criterion.name: to for criterion, _, to in changes}, moves(changes)))
    return found


def checked(question: Question, project: str, found: list[Improvement], *, budget: Budget) -> list[Improvement]:
    """Whether each improvement reaches the next category of the question's model in every model that fits."""
    table, model = question.table, question.model
    if not found or model is None:
        return found
    level = int(model.sort(_scores(model, table, project))[0])
    # The improved projects join the table as unrated copies. A quota would count them, so it is set aside, which can
    # only widen the possible categories: a "no" is then unproven.
    beliefs = tuple(each for each in question.constraints if not isinstance(each, Quota))
    unproven = None if len(beliefs) < len(question.constraints) else False
    wider = table.take([*range(len(table)), *[table.row(project)] * len(found)])
    scores, lowest, highest = wider.scores.copy(), wider.lowest.copy(), wider.highest.copy()
    lowest[len(table) :] = highest[len(table) :] = UNRATED
    for copy, improvement in enumerate(found, len(table)):
        scores[copy, [table.column(name) for name in improvement.scores]] = list(improvement.scores.values())
    copies = [f"\0{number}" for number in range(len(found))]
    wider = replace(wider, names=(*table.names, *copies), scores=scores, lowest=lowest, highest=highest)
    possible = possible_of(replace(question, table=wider, constraints=beliefs), copies, budget=budget)
    return [
        replace(each, in_every_model=table.category(possible[copy][0]) > level or unproven)
        for each, copy in zip(found, copies, strict=True)
    ]


def ways_up(question: Question, project: str, *, budget: Budget) -> list[Improvement]:
    """The improvements in the question's model. The first few are checked against every model, if there is time."""
    found = improvements(question.model, question.table, project) if question.model else []
    with suppress(Undecided):
        found[:WAYS_SHOWN] = checked(question, project, found[:WAYS_SHOWN], budget=budget)
    return found


@takes_frames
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


def _left_to_reach(model: Model, boundary: int, scores: np.ndarray) -> Upset:
    """The upset as it looks from what the project has."""
    reached = members(model.coalitions(scores, boundary)[0])
    profile = tuple(ALWAYS if i in reached else span for i, span in enumerate(model.profiles[boundary]))
    return replace(model, profiles=(profile,) * len(model.profiles)).effective_upset(boundary)


def _steps(profile: tuple[Span, ...], all_scores: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """How far each threshold is, as a share of the table's range of scores. A missing score is a whole range away."""
    widths = np.fmax.reduce(all_scores) - np.fmin.reduce(all_scores)
    gaps = np.array([abs(_nearest(span, score) - score) for span, score in zip(profile, scores, strict=True)])
    return np.nan_to_num(gaps / np.where(widths > 0, widths, 1), nan=1, posinf=1)


def _easy_gains(upset: Upset, steps: np.ndarray) -> list[int]:
    """Some minimal coalitions: from all criteria, each try drops those that it can spare, in an order of its own."""
    rng = np.random.default_rng(0)
    masks = rng.integers(0, 1 << upset.size, _TRIES)
    worth = np.array([_worth(upset, masks, 1 << i) for i in range(upset.size)]) + 1e-6
    noise = np.linspace(0, 1, _TRIES)[:, None] * rng.normal(size=(_TRIES, upset.size))
    orders = (np.log(worth) - rng.random((_TRIES, 1)) * np.log(steps + 0.02) + noise).argsort(axis=1)
    gains = np.full(_TRIES, everyone(upset.size))
    for criteria in orders.T:
        fewer = gains & ~(1 << criteria)
        gains = np.where(upset.sufficient(fewer), fewer, gains)
    found = set(gains[upset.sufficient(gains)].tolist())
    return sorted(found, key=lambda gain: (gain.bit_count(), steps[members(gain)].sum(), gain))[:_EASIEST]


def _worth(upset: Upset, masks: np.ndarray, bit: int) -> float:
    """What a criterion adds to these coalitions, on average."""
    measure = upset.count if isinstance(upset, Votes) else upset.sufficient
    return float(measure(masks | bit).mean() - measure(masks & ~bit).mean())


def _enough(model: Model, boundary: int, met: int) -> int:
    """Under votes, the criteria met that have any. Otherwise a minimal sufficient part of them."""
    upset = model.effective_upset(boundary)
    if isinstance(upset, Votes):
        return 0 if 0 in upset else met & coalition(i for part, _ in upset.terms for i in members(part))
    part = next((root for root in upset.roots if root & met == root), met) if isinstance(upset, Roots) else met
    for i in members(part):
        if part ^ 1 << i in upset:
            part ^= 1 << i
    return part
