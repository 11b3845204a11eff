"""Where each threshold can be dragged to, and what it would do there. The browser then never has to sort."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil, floor, inf, log10
from typing import Literal

import numpy as np

from ncs_core.budget import Budget
from ncs_core.model import Model
from ncs_core.model.edits import with_threshold
from ncs_core.model.sorter import accepted
from ncs_core.problem import ALWAYS, NEVER, Criterion, Direction, Span, Table
from ncs_core.study.changes import Change, SetThreshold, Trial, without

NAMED = 8
_MOST_STOPS = 50
_FINEST = 10**6


@dataclass(frozen=True)
class Effect:
    """Against the study's own rule: how many projects move, and how many ratings would break.

    moves: the first few, as (project, new category). breaks: the first few projects.
    """

    moved: int
    moves: tuple[tuple[str, str], ...]
    broken: int
    breaks: tuple[str, ...]


@dataclass(frozen=True)
class Handle:
    """An end of a threshold, which stands at `spans[at]`. Only a single-peaked criterion has an `upper` one.

    The spans go from the worst scores to the best, or on a peak from the lowest to the highest. Each has an effect,
    unless those were not to be foreseen.
    """

    column: int
    boundary: int
    upper: bool
    spans: list[Span]
    at: int
    effects: list[Effect]


def handles_of(
    start: Trial,
    changes: tuple[Change, ...],
    columns: tuple[int, ...],
    *,
    foresee: bool = True,
    budget: Budget | None = None,
) -> list[Handle]:
    """For the thresholds on these criteria, once `changes` are made. Several "always" or "never" share one."""
    trial = start.after(changes)
    model, table = trial.model, trial.table
    before = start.model.sort(start.table.scores), start.model.overrules(start.table)
    handles = []
    for column in columns:
        criterion, values = model.criteria[column], stop_values(model, table, column)
        spans = [profile[column] for profile in model.profiles]
        for boundary, span in enumerate(spans):
            if (span == NEVER and NEVER in spans[:boundary]) or (span == ALWAYS and ALWAYS in spans[boundary + 1 :]):
                continue
            if budget:
                budget.check()
            # A new value replaces the draft's last one, and whatever gave way to that.
            others = without(changes, SetThreshold(criterion.name, model.categories[boundary + 1], ""))
            base = model if others == changes else start.after(others).model
            for upper, stops in _stops(criterion, span, values):
                effects = _effects(base, table, boundary, column, stops, before) if foresee else []
                handles.append(Handle(column, boundary, upper, stops, stops.index(span), effects))
    return handles


def stop_values(model: Model, table: Table, column: int) -> list[float]:
    """Ascending: round steps no finer than the scale, the thresholds, and any score that no step sets apart."""
    if levels := model.criteria[column].levels:
        return list(map(float, range(1, len(levels))))
    thresholds, scores = model.extent(table.scores[:0], column), np.unique(table.scores[:, column])
    known = np.union1d(scores := scores[~np.isnan(scores)], thresholds)
    if len(scores) < 2:
        return known.tolist()
    rough = float(known[-1] - known[0]) / _MOST_STOPS
    digits = -floor(log10(rough))
    step = next(each for each in (m * 10.0**-digits for m in (1, 2, 5, 10)) if each >= rough * 0.999)
    if np.abs(scores).max() < _FINEST:
        step = max(step, float(np.gcd.reduce(np.rint(scores * _FINEST).astype(np.int64))) / _FINEST)
    steps = np.arange(ceil(known[0] / step - 1e-9), floor(known[-1] / step + 1e-9) + 1) * step
    steps = np.array([float(f"{each:.12g}") for each in steps])
    side: Literal["left", "right"] = "left" if model.criteria[column].direction is Direction.MIN else "right"
    gaps = np.diff(np.searchsorted(steps, scores, side))
    crowded = (scores[:-1] if side == "left" else scores[1:])[gaps == 0] if len(scores) <= 2 * _MOST_STOPS else []
    return np.unique(np.concatenate([steps, crowded, thresholds])).tolist()


def _stops(criterion: Criterion, span: Span, values: list[float]) -> Iterator[tuple[bool, list[Span]]]:
    if criterion.direction is not Direction.PEAK:
        ordered = values[::-1] if criterion.direction is Direction.MIN else values
        yield False, [ALWAYS, *map(criterion.span, ordered), NEVER]
        return
    high = inf if span == NEVER else span.high
    yield False, [*(Span(low, high) for low in (-inf, *values) if low <= high), NEVER]
    if span != NEVER:
        yield True, [Span(span.low, high) for high in (*values, inf) if high >= span.low]


def _effects(
    model: Model, table: Table, boundary: int, column: int, spans: list[Span], before: tuple[np.ndarray, np.ndarray]
) -> list[Effect]:
    def sorted_with(span: Span) -> np.ndarray:
        moved = with_threshold(model, boundary, column, span)
        return np.array([moved.sort(table.scores), moved.overrules(table)])

    def effect(rows: np.ndarray, levels: np.ndarray, overruled: np.ndarray) -> Effect:
        moved, broken = np.flatnonzero(levels != before[0][rows]), rows[overruled > before[1][rows]]
        moves = tuple((table.names[rows[at]], model.categories[levels[at]]) for at in moved[:NAMED].tolist())
        return Effect(len(moved), moves, len(broken), tuple(table.names[row] for row in broken[:NAMED].tolist()))

    if model.criteria[column].direction is Direction.PEAK:
        return [effect(np.arange(len(table)), *sorted_with(span)) for span in spans]
    # A project fares as under "always" if it reaches the threshold, and as under "never" if not. One without a score
    # there fares the same at every stop between.
    always, never, missing = sorted_with(ALWAYS), sorted_with(NEVER), np.isnan(table.scores[:, column])
    between = np.where(missing, sorted_with(spans[1]), never) if missing.any() else never
    rows = np.flatnonzero(np.any([each != np.array(before) for each in (always, never, between)], axis=(0, 1)))
    if not len(rows):
        return [effect(rows, rows, rows)] * len(spans)
    reached = accepted(tuple((span,) for span in spans), table.scores[rows, column : column + 1])[..., 0]
    # Fewer projects reach each stop than the last, so their number tells the effects apart.
    counts = reached.sum(axis=1).tolist()
    effects = {
        count: effect(rows, *np.where(each, always[:, rows], between[:, rows]))
        for count, each in dict(zip(counts, reached, strict=True)).items()
    }
    return [*(effects[count] for count in counts[:-1]), effect(rows, *never[:, rows])]
