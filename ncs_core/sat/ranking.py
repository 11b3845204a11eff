"""Scores as ranks, and rank thresholds back as round numbers."""

import math
import sys
from collections.abc import Iterable
from functools import cached_property
from math import inf

import numpy as np

from ncs_core.model.sorter import Profile
from ncs_core.problem import ALWAYS, NEVER, Direction, Span, Table

_FEW = 64  # up to here, Python's sort beats the overhead of np.unique
_SIGNS = {Direction.MAX: (1,), Direction.MIN: (-1,), Direction.PEAK: (1, -1)}


class Ranking:
    """The scales of a table. A scale lists one criterion's distinct scores, signed so that more is better.

    A single-peaked criterion has two scales, one for each end of its interval, and is reached when both are.
    A threshold t accepts the ranks from t up: 0 is "always" and the scale's size is "never".
    `best` and `worst` are the (m, scales) ranks with missing scores at either end.
    `hidden_peaks` are the single-peaked criteria with a missing score.
    """

    def __init__(self, table: Table, marks: Iterable[tuple[int, float]] = (), ties: Iterable[list[int]] = ()) -> None:
        """`marks` are further (criterion, score) pairs to rank. The criteria of a tie get the same ranks."""
        self.criteria = table.criteria
        self.scales = [(i, sign) for i, each in enumerate(self.criteria) for sign in _SIGNS[each.direction]]
        self.scales_of: list[list[int]] = [[] for _ in self.criteria]
        for scale, (i, _) in enumerate(self.scales):
            self.scales_of[i].append(scale)
        self.owner, signs = np.array(self.scales).T.copy()
        scores = table.scores.T[self.owner] * signs[:, None]
        missing, self._marks = np.isnan(scores), list(marks)
        gaps = missing.any(axis=1).tolist()
        self.hidden_peaks = [i for i, scales in enumerate(self.scales_of) if len(scales) > 1 and gaps[scales[0]]]
        self.values: list[np.ndarray] = []
        self.best = np.empty((len(table), len(self.scales)), dtype=np.int32)
        for scale, ((i, sign), row) in enumerate(zip(self.scales, scores, strict=True)):
            levels = len(self.criteria[i].levels)
            extra = [*range(levels), *(sign * score for criterion, score in self._marks if criterion == i)]
            if gaps[scale]:
                row[missing[scale]] = levels - 1 if levels else inf
                extra += [] if levels else [-inf]
            values, ranks = _ranked(np.concatenate([row, extra]) if extra else row)
            self.values.append(values)
            self.best[:, scale] = ranks[: len(row)]
        for tie in ties:
            tied = [self.scales_of[i][0] for i in tie]
            values = np.unique(np.concatenate([self.values[scale] for scale in tied]))
            for scale in tied:
                self.best[:, scale] = values.searchsorted(self.values[scale])[self.best[:, scale]]
                self.values[scale] = values
        self.worst = np.where(missing.T, 0, self.best) if any(gaps) else self.best
        self.sizes = np.array([len(values) for values in self.values], dtype=np.int32)
        self._bits = 1 << np.arange(len(self.criteria))

    @cached_property
    def _first_scales(self) -> list[int]:
        return [scales[0] for scales in self.scales_of]

    def coalitions(self, ranks: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
        """The mask of the criteria on which each row of `ranks` reaches `thresholds`."""
        reached = ranks >= thresholds
        if len(self.scales) > len(self.criteria):
            reached = np.logical_and.reduceat(reached, self._first_scales, axis=-1)
        return reached @ self._bits

    def constant(self, mask: int) -> np.ndarray:
        """Ranks whose coalition is `mask` under all thresholds, even "always" and "never"."""
        return np.where(mask >> self.owner & 1, self.sizes, -1).astype(np.int32)

    def rank(self, scale: int, score: float) -> int:
        """The threshold that accepts `score` and what is better."""
        return int(np.searchsorted(self.values[scale], self.scales[scale][1] * score))

    def thresholds(self, profiles: tuple[Profile, ...]) -> np.ndarray:
        """(boundaries, scales) the thresholds that accept the same scores of this table as `profiles`."""

        def threshold(scale: int, span: Span) -> int:
            return int(self.sizes[scale]) if span == NEVER else self.rank(scale, span[self.scales[scale][1] < 0])

        return np.array([[threshold(s, row[i]) for s, (i, _) in enumerate(self.scales)] for row in profiles])

    def profiles(self, thresholds: np.ndarray) -> tuple[Profile, ...]:
        """Each threshold at the roundest number in its gap between scores."""
        rows = thresholds.tolist()
        columns = [self._spans(i, rows) for i in range(len(self.criteria))]
        return tuple(zip(*columns, strict=True))

    def span_from(self, scale: int, threshold: int) -> Span:
        """A max or min criterion's threshold, set on the worst score that it accepts."""
        values, (criterion, sign) = self.values[scale], self.scales[scale]
        if threshold == 0:
            return ALWAYS
        if threshold == len(values) or values[threshold] == inf:
            return NEVER
        value = float(values[threshold])
        if (criterion, sign * value) in self._marks and len(repr(bound := math.nextafter(value, inf))) < len(
            repr(value)
        ):
            value = bound  # the mark just short of a belief's bound stands for the bound
        return self.criteria[criterion].span(sign * value + 0.0)

    def _spans(self, criterion: int, rows: list[list[int]]) -> list[Span]:
        first, last = self.scales_of[criterion][0], self.scales_of[criterion][-1]
        spans: list[Span] = []
        for row in rows:
            low = self._end(first, row[first]) if self.scales[first][1] > 0 else -inf
            high = 0.0 - self._end(last, row[last]) if self.scales[last][1] < 0 else inf
            if low == inf or high == -inf or (low > high and criterion not in self.hidden_peaks):
                spans.append(NEVER)
            elif low > high:
                # Crossed ends accept no score, but a missing one may still be at the peak: keep one point open.
                point = min(low, spans[-1].high) if spans else low
                spans.append(Span(point, point))
            else:
                spans.append(Span(low, high))
        return spans

    def _end(self, scale: int, threshold: int) -> float:
        values, (criterion, sign) = self.values[scale], self.scales[scale]
        if threshold == 0 or threshold == len(values):
            return inf if threshold else -inf
        above, up_to = values.item(threshold - 1), values.item(threshold)
        if criterion not in self.hidden_peaks:
            return roundest(above, up_to)
        # Both ends cut a gap at the same point, and never on a score, so that every interval has such a point.
        low, high = sorted((sign * above, sign * up_to))
        if low == -inf and high < inf:
            low = high - 2 - abs(high)
        return sign * roundest(low, high if high == inf else math.nextafter(high, -inf))


def _ranked(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct scores, and each score's place among them."""
    if len(scores) <= _FEW:
        values = np.array(sorted(set(scores.tolist())))
        return values, values.searchsorted(scores)
    return np.unique(scores, return_inverse=True)


def roundest(above: float, up_to: float) -> float:
    """The number with the fewest digits that is more than `above` and at most `up_to`; of several, the most central."""
    if above == -inf:
        return 0.0 if up_to == inf else up_to + 0.0
    if up_to == inf:
        up_to = above + max(1.0, abs(above))
    if above < 0 <= up_to:
        return 0.0
    if not (above > -1e300 and up_to < 1e300 and up_to - above > 1e-280):
        return min(up_to, sys.float_info.max)
    middle = (above + up_to) / 2
    # A gap holds at most one multiple of a step wider than itself, so no coarser step needs trying.
    widest = math.floor(math.log10(up_to - above)) + 1
    for digits in (-widest, 1 - widest):
        steps, scale = 10 ** max(0, digits), 10 ** max(0, -digits)
        for parts in (steps, 2 * steps):
            # Whole numbers divide exactly, so the result is the float that the decimal reads as.
            nearest = round(middle / scale * parts)
            for multiple in (nearest, nearest + 1):
                if above < (candidate := multiple * scale / parts) <= up_to:
                    return candidate
    return up_to
