"""The criterion-wise profiles: an axis a criterion, banded by star level, with projects drawn across."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np
import plotly.graph_objects as go

from ncs_core.figures.axis import Axis, Mark, criteria_in_play, vetoes
from ncs_core.figures.labels import clipped, escaped, level_names, spread, text_width, wrapped
from ncs_core.figures.style import (
    BLANK_AXIS,
    CLEAR,
    NARROW,
    SYMBOLS,
    Theme,
    Trace,
    decoration,
    framed,
    legend_entry,
    lettering,
    level_color,
)
from ncs_core.model import Model
from ncs_core.problem import ALWAYS, NEVER, Direction, Span, Table

Ranges = Sequence[Sequence[tuple[Span, Span] | None]]

_NARROWEST_COLUMN = 100
_LAST_COLUMN = 0.85
_LINE = 15
_BAR = 16
_MOST_DOTS = 60


@dataclass(frozen=True)
class _Column:
    """An axis in its place. x counts columns, and y counts pixels."""

    axis: Axis
    marks: list[Mark]
    idle: bool
    x: float
    bottom: float
    height: float

    def y(self, place: float) -> float:
        return self.bottom + self.height * float(place)


def profiles_figure(
    model: Model,
    table: Table,
    *,
    chosen: Sequence[str] = (),
    overruled: Collection[str] = (),
    ranges: Ranges | None = None,
    dark: bool = False,
    width: int = NARROW,
) -> go.Figure:
    """`ranges[boundary][criterion]` is a threshold's (easiest, hardest) span, or None.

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
    gap = _LINE * (1 + stacked) + 2
    height = max(280 if rows == 1 else 150, gap * max(map(len, marks), default=0))
    pitch = height + _LINE * max(map(len, headings), default=0) + 62
    columns = [
        _Column(axis, marks[i], i not in playing, i % across, -(i // across) * pitch, height)
        for i, axis in enumerate(axes)
    ]

    traces = [
        *_bands(model, columns, pixel, theme),
        *_ranges(model, columns, ranges or (), pixel, theme),
        *_dots(table, scores, columns, overruled, theme),
        *_projects(model, table, scores, columns, chosen, overruled, theme),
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


def _bars(pieces: list[tuple[_Column, float, float]], width: float, shift: float = 0, **style: object) -> Trace:
    return {
        "type": "bar",
        "x": [column.x + shift for column, _, _ in pieces],
        "base": [column.y(bottom) for column, bottom, _ in pieces],
        "y": [column.height * (top - bottom) for column, bottom, top in pieces],
        "width": width,
        "hoverinfo": "skip",
        **style,
    }


def _bands(model: Model, columns: list[_Column], pixel: float, theme: Theme) -> Iterator[Trace]:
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


def _ranges(model: Model, columns: list[_Column], ranges: Ranges, pixel: float, theme: Theme) -> Iterator[Trace]:
    """A whisker left of the axis, wherever an end of a threshold can move."""
    points: list[tuple[float | None, float | None, str]] = []
    for boundary, row in enumerate(ranges):
        shift = (_BAR / 2 + 5 + min(6, 18 / len(ranges)) * boundary) * pixel
        for column, pair in zip(columns, row, strict=True):
            if pair is None:
                continue
            easiest, hardest = map(column.axis.criterion.phrase, pair)
            hover = escaped(
                f"The threshold for {model.categories[boundary + 1]} can go from “{easiest}” to “{hardest}”"
            )
            bottoms, tops = zip(*map(column.axis.stretch, pair), strict=True)
            for ends in (bottoms, tops) if tops[0] != tops[1] and pair[1] != NEVER else (bottoms,):
                points += [*((column.x - shift, column.y(end), hover) for end in ends), (None, None, "")]
    if points:
        x, y, hovers = zip(*points, strict=True)
        caps = {"symbol": "line-ew", "size": 5, "line": {"color": theme.muted, "width": 2}}
        style = {"line": {"color": theme.muted, "width": 2}, "marker": caps, "showlegend": True}
        yield decoration("lines+markers", x, y, name="threshold's range", hovertext=hovers, hoverinfo="text", **style)


def _dots(
    table: Table, scores: np.ndarray, columns: list[_Column], overruled: Collection[str], theme: Theme
) -> Iterator[Trace]:
    """Where the projects lie on each axis: an even sample of a long table."""
    crossed = sorted(map(table.row, overruled))
    dot = {"size": 4, "color": "rgba(27,32,40,0.45)"}
    cross = {"size": 9, "symbol": "x", "color": theme.alert, "line": {"color": theme.paper, "width": 1}}
    for rows, name, marker in ((range(len(table)), "project", dot), (crossed, "overruled project", cross)):
        shown = list(rows[:: ceil(len(rows) / _MOST_DOTS) or 1])
        if not shown or not columns:
            continue
        y = [column.bottom + column.height * column.axis.place(scores[shown, i]) for i, column in enumerate(columns)]
        yield decoration(
            "markers",
            [column.x for column in columns for _ in shown],
            np.concatenate(y).round(1).tolist(),
            name=name if len(shown) == len(rows) else f"{len(shown)} of {len(rows):,} {name}s",
            marker=marker,
            hovertext=[escaped(clipped(table.names[row], 60)) for row in shown] * len(columns),
            hoverinfo="text",
            showlegend=marker is cross or len(shown) < len(rows),
        )


def _projects(
    model: Model,
    table: Table,
    scores: np.ndarray,
    columns: list[_Column],
    chosen: Sequence[str],
    overruled: Collection[str],
    theme: Theme,
) -> Iterator[Trace]:
    lacking = []
    for position, name in enumerate(chosen[: len(SYMBOLS)]):
        row = scores[table.row(name)]
        levels = model.criterion_levels(row[None])[0]
        points: list[tuple[float | None, float | None, str]] = []
        for i, column in enumerate(columns):
            criterion = column.axis.criterion
            if i and column.bottom != columns[i - 1].bottom:
                points.append((None, None, ""))
            if np.isnan(row[i]):
                lacking.append(column)
            hover = f"{name}: {criterion.name} {criterion.show(row[i])}, {model.categories[levels[i]]}"
            points.append((column.x, column.y(column.axis.place(row[i])), escaped(hover)))
        x, y, hovers = zip(*points, strict=True)
        color, struck = theme.color(position), name in overruled
        yield decoration(
            "lines+markers",
            x,
            y,
            name=escaped(clipped(name, 22)) + " (overruled)" * struck,
            line={"color": color, "width": 2, "dash": "dash" if struck else "solid"},
            marker={
                "symbol": SYMBOLS[position],
                "size": 10,
                "color": color,
                "line": {"color": theme.paper, "width": 1},
            },
            hovertext=hovers,
            hoverinfo="text",
            showlegend=True,
        )
    if len(chosen) > len(SYMBOLS):
        yield legend_entry(f"{len(chosen) - len(SYMBOLS):,} more not drawn", color=CLEAR)
    if lacking := list({(each.x, each.bottom - 27) for each in lacking}):  # type: ignore
        x, y = zip(*lacking, strict=True)
        yield lettering(x, y, ["<i>? no score</i>"] * len(x), theme, size=11)


def _labels(columns: list[_Column], headings: list[list[str]], gap: float, pixel: float, theme: Theme) -> list[Trace]:
    leaders: list[tuple[float | None, float | None]] = []
    labels, ends, titles = [], [], []
    joint = "<br>" if gap > 2 * _LINE else " "
    for column, heading in zip(columns, headings, strict=True):
        edges = [column.y(mark.place) for mark in column.marks]
        places = spread(edges, gap, column.bottom + gap / 2, column.y(1) - gap / 2)
        left, right, label = (column.x + offset * pixel for offset in (-_BAR / 2, _BAR / 2, _BAR / 2 + 5))
        for mark, edge, place in zip(column.marks, edges, places, strict=True):
            leaders += [(left, edge), (right, edge), (label, place), (None, None)]
            labels.append((label + pixel, place, f"{mark.tag}{joint}<b>{mark.value}</b>", mark.hover))
        ends += zip((column.x, column.x), (column.bottom - 10, column.y(1) + 9), column.axis.ends, strict=True)
        middle = column.y(1) + 22 + _LINE * len(heading) / 2
        titles.append((column.x, middle, "<br>".join(heading), escaped(column.axis.criterion.name)))

    def hoverable(points: list[tuple[float, float, str, str]], position: str) -> Trace:
        x, y, text, hover = ([point[part] for point in points] for part in range(4))
        return lettering(x, y, text, theme, textposition=position, hovertext=hover, hoverinfo="text")  # type: ignore

    return [
        decoration("lines", [x for x, _ in leaders], [y for _, y in leaders], line={"color": theme.ink, "width": 1.5}),
        lettering(*([end[part] for end in ends] for part in range(3)), theme, size=11, color=theme.muted),  # type: ignore
        hoverable(labels, "middle right"),
        hoverable(titles, "middle center"),
    ]
