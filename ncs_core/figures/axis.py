"""One criterion's axis: where its scores, bands and threshold labels fall between 0 (left) and 1 (right)."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import isfinite

import numpy as np

from ncs_core.figures.labels import clipped, escaped, level_names
from ncs_core.model import Model
from ncs_core.problem import ALWAYS, NEVER, Criterion, Direction, Span
from ncs_core.words.rule import veto_phrase

_PADDING = 0.04
_LONGEST_VALUE = 11
# Words may be ranks, where 1 is better than 4 and "≥" would mislead.
_IN_WORDS = {"≥": "{} or better", "<": "worse than {}"}
_LONGEST_CATEGORY = 20


@dataclass(frozen=True)
class Mark:
    """A label over the axis. `tag` is the category that starts there. It is `idle` if it cannot change a rating."""

    place: float
    tag: str
    value: str
    hover: str
    idle: bool = False


@dataclass(frozen=True)
class Axis:
    """Better scores lie to the right."""

    criterion: Criterion
    least: float
    most: float

    @classmethod
    def of(cls, model: Model, scores: np.ndarray, column: int) -> Axis:
        criterion = model.criteria[column]
        if criterion.levels:
            return cls(criterion, 0, len(criterion.levels) - 1)
        known = model.extent(scores, column)
        return cls(criterion, float(known.min()), float(known.max())) if len(known) else cls(criterion, 0, 0)

    def place(self, scores: np.ndarray | float) -> np.ndarray:
        length = self.most - self.least
        margin = 0.5 if self.criterion.levels else length * _PADDING or max(1, abs(self.most))
        share = np.clip((np.asarray(scores) - self.least + margin) / (length + 2 * margin), 0, 1)
        return 1 - share if self.criterion.direction is Direction.MIN else share

    def stretches(self, spans: list[Span]) -> np.ndarray:
        """(spans, 2) the left and right of the scores that each accepts. A word's edge lies half a step out."""
        ends, reach = np.array(spans).reshape(-1, 2), 0.5 if self.criterion.levels else 0
        return np.where(ends[:, :1] > ends[:, 1:], 1.0, np.sort(self.place(ends + np.array([-reach, reach]))))

    def stretch(self, span: Span) -> tuple[float, float]:
        left, right = self.stretches([span])[0].tolist()
        return left, right

    def show(self, score: float) -> str:
        words = self.criterion.show(score)
        if len(words) > _LONGEST_VALUE and not self.criterion.levels:
            bare = Criterion("").show(score)
            # A shortened number says so, since a threshold is exact.
            words = bare if len(bare) <= _LONGEST_VALUE else f"~{score:.4g}"
        return escaped(clipped(words, _LONGEST_VALUE))

    @property
    def ends(self) -> tuple[str, str]:
        """What to write left and right of the axis."""
        if self.least == self.most:
            return "", ""
        least, most = self.show(self.least), self.show(self.most)
        return (most, least) if self.criterion.direction is Direction.MIN else (least, most)

    def edges(self, span: Span, signs: str) -> Iterator[tuple[float, str]]:
        """The place and label of each finite end of `span`, with signs[0] before a low end and signs[1] a high one."""
        places = self.stretch(span)[:: -1 if self.criterion.direction is Direction.MIN else 1]
        for end, place, sign in zip(span, places, signs, strict=True):
            if isfinite(end):
                yield (
                    place,
                    (_IN_WORDS[sign] if self.criterion.levels else f"{escaped(sign)} {{}}").format(self.show(end)),
                )

    def marks(self, model: Model, column: int, counted: tuple[int, ...]) -> list[Mark]:
        """Left to right. Categories that share a threshold share a label. `counted` is as `Model.playing`."""
        tags, name = level_names(model.categories, _LONGEST_CATEGORY), self.criterion.name
        spans = [profile[column] for profile in model.profiles]
        marks = []
        for span in dict.fromkeys(each for each in spans if each not in (ALWAYS, NEVER)):
            sharing = [boundary for boundary, each in enumerate(spans) if each == span]
            playing = [boundary for boundary in sharing if counted[boundary] >> column & 1]
            levels = ", ".join(model.categories[boundary + 1] for boundary in sharing)
            hover = escaped(f"{levels} on {name}: {self.criterion.phrase(span)}")
            named = [tags[boundary + 1] for boundary in playing or sharing]
            tag = ", ".join(named) if len(named) < 3 else f"{named[0]} to {named[-1]}"
            marks += [Mark(place, tag, value, hover, not playing) for place, value in self.edges(span, "≥≤")]
        for boundary, span in vetoes(model, column):
            hover = escaped(f"A veto rules out {model.categories[boundary + 1]}: {veto_phrase(self.criterion, span)}")
            edges = list(self.edges(span, "<>")) or [(1.0, "always")]
            marks += [Mark(place, f"no {tags[boundary + 1]}", f"veto {value}", hover) for place, value in edges]
        return sorted(marks, key=lambda mark: mark.place)


def vetoes(model: Model, column: int) -> list[tuple[int, Span]]:
    """Each distinct veto on a criterion, with the lowest boundary that it bars."""
    spans = [tolerated[column] for tolerated in model.tolerated or ()]
    return [(boundary, span) for boundary, span in enumerate(spans) if span not in (ALWAYS, *spans[:boundary])]
