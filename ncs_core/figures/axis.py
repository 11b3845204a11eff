"""One criterion's axis: where its scores, bands and threshold labels fall between 0 (bottom) and 1 (top)."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import isfinite

import numpy as np

from ncs_core.figures.labels import clipped, escaped, level_tags
from ncs_core.model import Model
from ncs_core.problem import ALWAYS, NEVER, Criterion, Direction, Span
from ncs_core.upsets import members
from ncs_core.words.rule import veto_phrase

_PADDING = 0.05
_LONGEST_VALUE = 11


@dataclass(frozen=True)
class Mark:
    """A label beside the axis. `tag` is the level that starts there, or 'veto'."""

    place: float
    tag: str
    value: str
    hover: str


@dataclass(frozen=True)
class Axis:
    criterion: Criterion
    least: float
    most: float

    @classmethod
    def over(cls, criterion: Criterion, values: np.ndarray) -> Axis:
        if criterion.levels:
            return cls(criterion, 0, len(criterion.levels) - 1)
        known = values[np.isfinite(values)]
        return cls(criterion, float(known.min()), float(known.max())) if len(known) else cls(criterion, 0, 0)

    def place(self, scores: np.ndarray | float) -> np.ndarray:
        length = self.most - self.least
        margin = 0.5 if self.criterion.levels else length * _PADDING or max(1, abs(self.most))
        share = np.clip((np.asarray(scores) - self.least + margin) / (length + 2 * margin), 0, 1)
        return 1 - share if self.criterion.direction is Direction.MIN else share

    def stretch(self, span: Span) -> tuple[float, float]:
        """The bottom and top of the scores that `span` accepts. A word's edge lies half a step out."""
        if span == NEVER:
            return 1.0, 1.0
        reach = 0.5 if self.criterion.levels else 0
        bottom, top = sorted(self.place(np.array([span.low - reach, span.high + reach])).tolist())
        return bottom, top

    def show(self, score: float) -> str:
        words = self.criterion.show(score)
        if len(words) > _LONGEST_VALUE and not self.criterion.levels:
            bare = Criterion("").show(score)
            # A shortened number says so, since a threshold is exact.
            words = bare if len(bare) <= _LONGEST_VALUE else f"~{score:.4g}"
        return escaped(clipped(words, _LONGEST_VALUE))

    @property
    def ends(self) -> tuple[str, str]:
        """What to write under and over the axis."""
        if self.least == self.most:
            return "", ""
        least, most = self.show(self.least), self.show(self.most)
        return (most, least) if self.criterion.direction is Direction.MIN else (least, most)

    def edges(self, span: Span, signs: str) -> Iterator[tuple[float, str]]:
        """The place and label of each finite end of `span`, with signs[0] before a low end and signs[1] a high one."""
        places = self.stretch(span)[:: -1 if self.criterion.direction is Direction.MIN else 1]
        for end, place, sign in zip(span, places, signs, strict=True):
            if isfinite(end):
                yield place, f"{sign} {self.show(end)}"

    def marks(self, model: Model, column: int) -> list[Mark]:
        """Bottom to top. Levels that share a threshold share a label."""
        tags, name = level_tags(model.categories), self.criterion.name
        spans = [profile[column] for profile in model.profiles]
        marks = []
        for boundary, span in enumerate(spans):
            if span in (spans[:boundary] if span == NEVER else spans[boundary + 1 :]):
                continue
            levels = ", ".join(label for label, each in zip(model.categories[1:], spans, strict=True) if each == span)
            hover = escaped(f"{levels} on {name}: {self.criterion.phrase(span)}")
            extreme = [(float(span == NEVER), self.criterion.phrase(span))]
            edges = list(self.edges(span, "≥≤")) or extreme
            marks += [Mark(place, tags[boundary + 1], value, hover) for place, value in edges]
        for boundary, span in vetoes(model, column):
            hover = escaped(f"A veto rules out {model.categories[boundary + 1]}: {veto_phrase(self.criterion, span)}")
            edges = list(self.edges(span, "<>")) or [(1.0, "always")]
            marks += [Mark(place, f"veto {tags[boundary + 1]}", escaped(v[0]) + v[1:], hover) for place, v in edges]
        return sorted(marks, key=lambda mark: (mark.place, not mark.tag.startswith("veto ")))


@dataclass(frozen=True)
class PlacedAxis:
    """An axis in its place in the figure, where x counts columns and y counts pixels."""

    axis: Axis
    marks: list[Mark]
    idle: bool
    x: float
    bottom: float
    height: float

    def y(self, place: float) -> float:
        return round(self.bottom + self.height * float(place), 1)

    def point(self, score: float) -> tuple[float, float]:
        return self.x, self.y(float(self.axis.place(score)))


def vetoes(model: Model, column: int) -> list[tuple[int, Span]]:
    """Each distinct veto on a criterion, with the lowest boundary that it bars."""
    spans = [tolerated[column] for tolerated in model.tolerated or ()]
    return [(boundary, span) for boundary, span in enumerate(spans) if span not in (ALWAYS, *spans[:boundary])]


def criteria_in_play(model: Model) -> set[int]:
    """Every criterion left out is proven unable to change a rating."""
    size = len(model.criteria)
    playing = {column for column in range(size) if vetoes(model, column)}
    for boundary in model.boundaries:
        playing |= set(members(model.effective_upset(boundary).in_play()))
    return playing
