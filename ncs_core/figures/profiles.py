"""The criterion-wise profiles: an axis a criterion, banded by star level, with projects drawn across."""

from collections.abc import Collection, Iterator, Sequence
from math import ceil

import numpy as np
import plotly.graph_objects as go

from ncs_core.figures.axis import Axis, PlacedAxis, criteria_in_play, vetoes
from ncs_core.figures.labels import escaped, level_names, spread, text_width, wrapped
from ncs_core.figures.projects import project_dots, project_lines
from ncs_core.figures.style import (
    BLANK_AXIS,
    BREAK,
    CLEAR,
    NARROW,
    Point,
    Theme,
    Trace,
    decoration,
    framed,
    lettering,
    level_color,
)
from ncs_core.model import Model
from ncs_core.problem import ALWAYS, NEVER, Direction, Span, Table

Ranges = Sequence[Sequence[tuple[Span, Span] | None]]

_NARROWEST_COLUMN = 100
_LAST_COLUMN = 1.05
_LINE = 15
_BAR = 16


def profiles_figure(
    model: Model,
    table: Table,
    *,
    chosen: Sequence[str] = (),
    overruled: Collection[str] = (),
    ranges: Ranges | None = None,
    plausible: bool = False,
    dark: bool = False,
    width: int = NARROW,
) -> go.Figure:
    """`ranges[boundary][criterion]` is a threshold's (easiest, hardest) span, or None. `plausible` ones are not proven.

    The axes wrap into as many rows as keep their labels apart at `width` pixels. The figure may be shown wider.
    """
    theme, scores, playing = Theme.of(dark), model.scores_of(table), criteria_in_play(model)
    axes = [Axis.over(each, _extent(model, scores, ranges, i)) for i, each in enumerate(model.criteria)]
    marks = [axis.marks(model, i) if i in playing or _has_threshold(model, i) else [] for i, axis in enumerate(axes)]

    rows = ceil(len(axes) / (width // _NARROWEST_COLUMN)) or 1
    across = ceil(len(axes) / rows) or 1
    pixel = (across - 0.5 + _LAST_COLUMN) / width
    headings = [_heading(axis, i not in playing, int(1 / pixel / 7.4)) for i, axis in enumerate(axes)]
    widest = max((text_width(f"{mark.tag} {mark.value}") for each in marks for mark in each), default=0)
    stacked = widest > 1 / pixel - 2 * _BAR
    gap = 2 * _LINE + 6 if stacked else _LINE + 2
    height = max(280 if rows == 1 else 150, gap * max(map(len, marks), default=0))
    pitch = height + _LINE * max(map(len, headings), default=0) + 62
    columns = [
        PlacedAxis(axis, marks[i], i not in playing, i % across, -(i // across) * pitch, height)
        for i, axis in enumerate(axes)
    ]

    traces = [
        *_bands(model, columns, pixel, theme),
        *_ranges(model, columns, ranges or (), plausible, pixel, theme),
        *project_dots(table, scores, columns, overruled, theme),
        *project_lines(model, table, scores, columns, chosen, overruled, theme),
        *_labels(columns, headings, gap, pixel, theme),
    ]
    return framed(
        traces,
        theme,
        rows * pitch,
        width,
        barmode="overlay",
        xaxis={**BLANK_AXIS, "range": [-0.5, across - 1 + _LAST_COLUMN]},
        yaxis={**BLANK_AXIS, "range": [-(rows - 1) * pitch - 36, pitch - 36]},
    )


def _extent(model: Model, scores: np.ndarray, ranges: Ranges | None, column: int) -> np.ndarray:
    """Every value that a criterion's axis must reach."""
    spans = [profile[column] for profile in (*model.profiles, *(model.tolerated or ()))]
    spans += [span for row in ranges or () for span in row[column] or ()]
    return np.concatenate([scores[:, column], np.ravel(spans)])


def _has_threshold(model: Model, column: int) -> bool:
    return any(profile[column] not in (ALWAYS, NEVER) for profile in model.profiles)


def _heading(axis: Axis, idle: bool, length: int) -> list[str]:
    notes = {Direction.MIN: ["less is better"], Direction.PEAK: ["peaked"]}.get(axis.criterion.direction, [])
    name = [f"<b>{line}</b>" for line in wrapped(axis.criterion.name, length, 3)]
    return name + [f"<i>{note}</i>" for note in (["plays no part"] if idle else notes)]


def _bars(pieces: list[tuple[PlacedAxis, float, float]], width: float, shift: float = 0, **style: object) -> Trace:
    return {
        "type": "bar",
        "x": [column.x + shift for column, _, _ in pieces],
        "base": [column.y(bottom) for column, bottom, _ in pieces],
        "y": [column.height * (top - bottom) for column, bottom, top in pieces],
        "width": width,
        "hoverinfo": "skip",
        **style,
    }


def _bands(model: Model, columns: list[PlacedAxis], pixel: float, theme: Theme) -> Iterator[Trace]:
    """Each level is painted over the one below, since the spans are nested."""
    profiles = [(ALWAYS,) * len(columns), *model.profiles]
    for level, (name, profile) in enumerate(zip(level_names(model.categories), profiles, strict=True)):
        pieces = [(each, *each.axis.stretch(span)) for each, span in zip(columns, profile, strict=True)]
        yield _bars(pieces, _BAR * pixel, name=name, marker={"color": level_color(level, len(profiles))})
    if idle := [(each, 0.0, 1.0) for each in columns if each.idle]:
        veil = {"color": theme.faint, "opacity": [0.6 if each.marks else 1 for each, _, _ in idle]}
        yield _bars(idle, _BAR * pixel, marker=veil, showlegend=False)
    barred = []
    for i, column in enumerate(columns):
        for _, span in vetoes(model, i)[-1:]:
            bottom, top = column.axis.stretch(span)
            barred += [(column, 0.0, bottom), (column, top, 1.0)]
    if barred:
        hatching = {"shape": "/", "fgcolor": theme.alert, "bgcolor": CLEAR, "size": 6, "solidity": 0.35}
        yield _bars(barred, _BAR * pixel, name="veto", marker={"color": CLEAR, "pattern": hatching})


def _ranges(
    model: Model, columns: list[PlacedAxis], ranges: Ranges, plausible: bool, pixel: float, theme: Theme
) -> Iterator[Trace]:
    """A whisker left of the axis, wherever an end of a threshold can move."""
    points: list[Point] = []
    for boundary, row in enumerate(ranges):
        shift = (_BAR / 2 + 5 + min(6, 18 / len(ranges)) * boundary) * pixel
        for column, pair in zip(columns, row, strict=True):
            if pair is None:
                continue
            easiest, hardest = map(column.axis.criterion.phrase, pair)
            goes = "plausibly lies anywhere" if plausible else "can go"
            hover = escaped(
                f"The threshold for {model.categories[boundary + 1]} {goes} from “{easiest}” to “{hardest}”"
            )
            bottoms, tops = zip(*map(column.axis.stretch, pair), strict=True)
            for ends in (bottoms, tops) if tops[0] != tops[1] and pair[1] != NEVER else (bottoms,):
                points += [*((column.x - shift, column.y(end), hover) for end in ends), BREAK]
    if points:
        caps = {"symbol": "line-ew", "size": 5, "line": {"color": theme.muted, "width": 2}}
        style = {"line": {"color": theme.muted, "width": 2}, "marker": caps, "showlegend": True}
        yield decoration("lines+markers", points, name="plausible range" if plausible else "threshold's range", **style)


def _labels(
    columns: list[PlacedAxis], headings: list[list[str]], gap: float, pixel: float, theme: Theme
) -> list[Trace]:
    leaders: list[Point] = []
    thresholds, ends, titles = [], [], []
    joint = "<br>" if gap > 2 * _LINE else " "
    for column, heading in zip(columns, headings, strict=True):
        edges, top = [column.y(mark.place) for mark in column.marks], column.y(1)
        places = spread(edges, gap, column.bottom + gap / 2, top - gap / 2)
        left, right, label = (column.x + offset * pixel for offset in (-_BAR / 2, _BAR / 2, _BAR / 2 + 6))
        for mark, edge, place in zip(column.marks, edges, places, strict=True):
            leaders += [(left, edge), (right, edge), (label, place), BREAK]
            thresholds.append((f"{mark.tag}{joint}<b>{mark.value}</b>", (label + 2 * pixel, place, mark.hover)))
        ends += list(zip(column.axis.ends, ((column.x, column.bottom - 10), (column.x, top + 9)), strict=True))
        middle = top + 22 + _LINE * len(heading) / 2
        titles.append(("<br>".join(heading), (column.x, middle, escaped(column.axis.criterion.name))))
    return [
        decoration("lines", leaders, line={"color": theme.ink, "width": 1.2}),
        lettering(ends, theme, size=11, color=theme.muted),
        lettering(thresholds, theme, "middle right"),
        lettering(titles, theme),
    ]
