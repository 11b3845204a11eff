"""How far a rule can be trusted: how often it should be right on new projects, and how firm its thresholds are."""

from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np

from ncs_core.analysis.possible import ThresholdRanges, settled_of
from ncs_core.analysis.question import Question
from ncs_core.analysis.survey import Survey
from ncs_core.budget import Budget
from ncs_core.errors import InputError, Undecided
from ncs_core.learning import Settings, learn_with
from ncs_core.learning.sampling.probes import probes_of
from ncs_core.problem import Direction, Span

_COVERED = 0.8
_TAIL = 0.05
_ENOUGH_RATINGS = 10
_PROBES, _LIKENESS = 1000, 0.7
# With this many ratings, the rated projects count as much as the probes; and the rule's own record as much as both.
_EVEN_WITH_PROBES, _EVEN_WITH_RECORD = 100, 600
# The estimate rests on a model, which makes it err as a further trial on this many projects would.
_MODEL_TRIALS = 35
# The most ratings that one threshold restores by chance.
_FLATTERY = 1.5
_SECONDS_TO_SETTLE = 1.0


@dataclass(frozen=True)
class Accuracy:
    """The share of new projects to which the rule should give the committee's rating, with an 80% `interval`.

    baseline: that of always giving the `commonest` rating. too_few: the ratings say too little to go by this.
    """

    accuracy: float
    interval: tuple[float, float]
    baseline: float
    commonest: str
    too_few: bool


@dataclass(frozen=True)
class Outlook:
    """ranges: where each threshold in play plausibly lies.

    settled: how many of the `unrated` projects get one category in every fitting model: or more, unless `counted`.
    """

    accuracy: Accuracy
    ranges: ThresholdRanges
    unrated: int
    settled: int
    counted: bool
    next_question: str | None


def outlook_of(question: Question, *, budget: Budget) -> Outlook:
    survey = Survey(with_rule(question, budget), budget)
    accuracy, unrated = _accuracy(survey), len(question.rows(None))
    try:
        settled, counted = settled_of(survey.question, budget=budget.share(_SECONDS_TO_SETTLE)), True
    except Undecided as error:
        settled, counted = error.partial or 0, False
    asked = survey.most_disputed()[0] if accuracy.too_few and unrated else None
    return Outlook(accuracy, _ranges(survey), unrated, settled, counted, asked)


def accuracy_of(question: Question, *, budget: Budget) -> Accuracy:
    if not question.table.rated.any():
        raise InputError("Accuracy is estimated from ratings, and this table has none.")
    return _accuracy(Survey(with_rule(question, budget), budget))


def plausible_of(question: Question, *, budget: Budget) -> ThresholdRanges:
    return _ranges(Survey(with_rule(question, budget), budget))


def with_rule(question: Question, budget: Budget) -> Question:
    """With the default rule, unless the question has one."""
    if question.model:
        return question
    learned = learn_with(question.table, Settings.of(question.family), question.constraints, budget)
    return replace(question, model=learned.model)


def _accuracy(survey: Survey) -> Accuracy:
    """The chance of the rule's verdict, on probes and on held-out ratings. With many ratings, its own record."""
    table, model, ratings = survey.table, survey.model, float(survey.weights.sum())
    stated = survey.question.model
    assert model and stated

    def right(ranks: np.ndarray, shares: np.ndarray) -> float:
        return float((shares @ survey.confusion)[np.arange(len(ranks)), model.sort(ranks)].sum() / max(1, len(ranks)))

    probes, trust = probes_of(survey.ranking, _PROBES, _LIKENESS), ratings / (ratings + _EVEN_WITH_PROBES)
    accuracy = (1 - trust) * right(probes, survey.posterior.shares(probes))
    accuracy += trust * right(survey.ranking.worst[survey.rated], survey.held_out)
    trust, restored = 1 / (1 + (_EVEN_WITH_RECORD / max(1, ratings)) ** 2), ~stated.overrules(survey.question.table)
    record = restored[survey.rated] @ survey.weights / max(1, ratings)
    record -= min(survey.overfit, _FLATTERY * stated.size / max(1, ratings))
    accuracy = float(np.clip((1 - trust) * accuracy + trust * record, 0, 1))
    levels = np.arange(len(table.categories))[:, None]
    counts = ((table.lowest <= levels) & (levels <= table.highest)).sum(axis=1)
    return Accuracy(
        accuracy=accuracy,
        interval=_wilson(accuracy, 1 / (1 / max(1, ratings) + 1 / (_MODEL_TRIALS + ratings / 6))),
        baseline=float(counts.max() / max(1, table.rated.sum())),
        commonest=table.categories[int(counts.argmax())],
        too_few=bool(ratings < _ENOUGH_RATINGS or counts.max() == table.rated.sum()),
    )


def _wilson(share: float, trials: float) -> tuple[float, float]:
    pull = NormalDist().inv_cdf((1 + _COVERED) / 2) ** 2 / trials
    middle, half = share + pull / 2, (pull * (share * (1 - share) + pull / 4)) ** 0.5
    return (middle - half) / (1 + pull), (middle + half) / (1 + pull)


def _ranges(survey: Survey) -> ThresholdRanges:
    """The middle 90% of the samples that use each threshold, widened to hold the rule's own."""
    ranking, model, stated = survey.ranking, survey.model, survey.question.model
    assert model and stated
    thresholds = np.concatenate([each.thresholds for each in survey.posterior.samples])
    terms = np.concatenate([np.bitwise_or.reduce(c.parts * (c.votes > 0), axis=1) for c in survey.posterior.samples])
    in_use = (terms[:, None, None] >> ranking.owner & 1 == 1) & (thresholds > 0) & (thresholds < ranking.sizes)
    low, high = model.thresholds.copy(), model.thresholds.copy()
    for boundary, scale in np.ndindex(low.shape):
        level = min(boundary, thresholds.shape[1] - 1)
        used = in_use[:, level, scale]
        drawn = thresholds[used if used.mean() > 0.05 else slice(None), level, scale]
        ends = np.quantile(drawn, [_TAIL, 1 - _TAIL], method="nearest")
        low[boundary, scale], high[boundary, scale] = ends
    widest, narrowest = ranking.profiles(low), ranking.profiles(high)

    def plausible(boundary: int, column: int) -> tuple[Span, Span] | None:
        if not stated.playing[boundary] >> column & 1:
            return None
        i, own = ranking.criteria.index(criterion := stated.criteria[column]), stated.profiles[boundary][column]
        easy, hard = widest[boundary][i], narrowest[boundary][i]
        if criterion.direction is not Direction.PEAK:
            scale = ranking.scales_of[i][0]
            hard = ranking.span_from(scale, high[boundary, scale])
        return easy.join(own), hard.meet(own)

    return [[plausible(boundary, column) for column in range(len(stated.criteria))] for boundary in stated.boundaries]
