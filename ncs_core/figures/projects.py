"""Projects on the axes of the profiles figure."""

from collections.abc import Collection, Iterator, Sequence
from itertools import compress
from math import ceil

import numpy as np

from ncs_core.figures.axis import PlacedAxis
from ncs_core.figures.labels import clipped, escaped
from ncs_core.figures.style import BREAK, CLEAR, SYMBOLS, Point, Theme, Trace, decoration, legend_entry, lettering
from ncs_core.model import Model
from ncs_core.problem import Table

_MOST_CROSSES = 10
_MOST_DOTS = 60


def project_dots(
    table: Table, scores: np.ndarray, columns: list[PlacedAxis], overruled: Collection[str], theme: Theme
) -> Iterator[Trace]:
    """Where the projects lie on each axis, with a cross for the overruled. A long table gives an even sample."""
    dot = {"size": 4, "color": "rgba(27,32,40,0.45)"}
    kinds = ((range(len(table)), "project", dot), (sorted(map(table.row, overruled)), "overruled project", theme.cross))
    for rows, name, marker in kinds:
        shown = list(rows[:: ceil(len(rows) / (_MOST_DOTS if marker is dot else _MOST_CROSSES)) or 1])
        names = [escaped(clipped(table.names[row], 60)) for row in shown]
        points = [
            (column.x, column.y(place), project)
            for i, column in enumerate(columns)
            for place, project in zip(column.axis.place(scores[shown, i]), names, strict=True)
        ]
        if len(shown) < len(rows):
            yield decoration(
                "markers", points, marker=marker, name=f"{len(shown)} of {len(rows):,} {name}s", showlegend=True
            )
        elif shown:
            yield decoration("markers", points, marker=marker, name=name, showlegend=marker is not dot)


def project_lines(
    model: Model,
    table: Table,
    scores: np.ndarray,
    columns: list[PlacedAxis],
    chosen: Sequence[str],
    overruled: Collection[str],
    theme: Theme,
) -> Iterator[Trace]:
    """A line across the axes for each chosen project. It breaks at a missing score."""
    drawn = scores[[table.row(name) for name in chosen[: len(SYMBOLS)]]]
    for position, (name, row, levels) in enumerate(zip(chosen, drawn, model.criterion_levels(drawn), strict=False)):
        points: list[Point] = []
        for i, column in enumerate(columns):
            criterion = column.axis.criterion
            if i and column.bottom != columns[i - 1].bottom:
                points.append(BREAK)
            hover = f"{name}: {criterion.name} {criterion.show(row[i])}, {model.categories[levels[i]]}"
            points.append((*column.point(row[i]), escaped(hover)))
        color, struck = theme.color(position), name in overruled
        yield decoration(
            "lines+markers",
            points,
            name=escaped(clipped(name, 22)) + (" (overruled)" if struck else ""),
            line={"color": color, "width": 2, "dash": "dash" if struck else "solid"},
            marker={
                "symbol": SYMBOLS[position],
                "size": 10,
                "color": color,
                "line": {"color": theme.paper, "width": 1},
            },
            showlegend=True,
        )
    if len(chosen) > len(drawn):
        yield legend_entry(f"{len(chosen) - len(drawn):,} more not drawn", color=CLEAR)
    gaps = [
        (
            "<i>no score</i>",
            (column.x, column.bottom - 25, escaped(", ".join(compress(chosen, lacks)))),
        )
        for column, lacks in zip(columns, np.isnan(drawn).T, strict=True)
        if lacks.any()
    ]
    if gaps:
        yield lettering(gaps, theme, size=11)
