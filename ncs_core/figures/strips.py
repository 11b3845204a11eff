"""The layout of the profiles: a strip for each criterion. x counts pixels from the left, and y from the bottom."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_

import numpy as np

from ncs_core.figures.axis import Axis, Mark
from ncs_core.figures.labels import clipped, escaped, spread, text_width, wrapped
from ncs_core.model import Model

BAR = 12
# Beside each end of a strip, for the handle of a threshold that is "always" or "never".
PARKING = 14
_LINE = 14
_UNDER = 7
_NAME_SHARE = 0.21
_LETTER = 6.6


@dataclass(frozen=True)
class Label:
    mark: Mark
    text: str
    x: float
    y: float


@dataclass(frozen=True)
class Strip:
    """`y` is the middle of the bar."""

    column: int
    axis: Axis
    idle: bool
    name: str
    labels: list[Label]
    left: float
    right: float
    y: float

    def x(self, place: float) -> float:
        return round(self.left + (self.right - self.left) * float(place), 1)


def strips_of(
    model: Model, scores: np.ndarray, columns: Sequence[int], width: int, counted: tuple[int, ...]
) -> tuple[list[Strip], float]:
    """The strips from the top down, and their whole height. `counted` is as `Model.playing`."""
    axes = [Axis.of(model, scores, i) for i in columns]
    playing, length = reduce(or_, counted, model.in_play), int(max(width * _NAME_SHARE, 90) / _LETTER)
    names = [
        wrapped(name, length, 2) if playing >> i & 1 else [escaped(clipped(name, length)), "<i>plays no part</i>"]
        for i, name in ((i, model.criteria[i].name) for i in columns)
    ]
    gutter = 6 + max((text_width(line, 13) for name in names for line in name), default=0)
    before, after = (max((text_width(axis.ends[end], 11) for axis in axes), default=0) + PARKING + 4 for end in (0, 1))
    left, right = gutter + before, width - after
    strips, height = [], 0.0
    for column, axis, name in reversed(list(zip(columns, axes, names, strict=True))):
        y, lines = height + _UNDER + BAR / 2, _lines(axis.marks(model, column, counted), width - gutter)
        labels = []
        for number, line in enumerate(lines):
            wanted = [left + (right - left) * mark.place for mark, _ in line]
            centres = spread(wanted, [_room(text) for _, text in line], gutter, width)
            above = y + BAR / 2 + 9 + _LINE * number
            labels += [Label(mark, text, x, above) for (mark, text), x in zip(line, centres, strict=True)]
        idle = not playing >> column & 1
        strips.append(Strip(column, axis, idle, "<br>".join(name), labels, left, right, y))
        height += _UNDER + BAR + 2 + _LINE * max(1, len(lines))
    return strips[::-1], height


def _room(text: str) -> float:
    return text_width(text) + 8


def _lines(marks: list[Mark], room: float) -> list[list[tuple[Mark, str]]]:
    """With their categories on one or two lines, or else as bare values on as many as it takes."""
    named = [(mark, f"{mark.tag}: <b>{mark.value}</b>") for mark in marks]
    bare = [(mark, f"<b>{mark.value}</b>") for mark in marks]
    for labels, count in [(named, 1), (named, 2), *((bare, count) for count in range(1, len(marks) + 1))]:
        lines = [labels[first::count] for first in range(min(count, len(labels)))]
        if all(sum(_room(text) for _, text in line) <= room for line in lines):
            break
    return lines
