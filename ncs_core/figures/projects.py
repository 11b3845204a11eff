"""Projects on the strips of the profiles figure."""

from collections.abc import Collection, Iterator, Sequence
from math import ceil, isnan

import numpy as np

from ncs_core.figures.labels import clipped, escaped
from ncs_core.figures.strips import Strip
from ncs_core.figures.style import CLEAR, SYMBOLS, Point, Theme, Trace, decoration, legend_entry
from ncs_core.model import Model
from ncs_core.problem import Table
from ncs_core.text import some_of

_MOST_CROSSES = 5
_MOST_DOTS = 60
_NAMED = 4


def project_dots(
    table: Table, scores: np.ndarray, strips: list[Strip], overruled: Collection[str], theme: Theme
) -> Iterator[Trace]:
    """Where the projects lie on each strip, with a cross for a few overruled. A long table gives an even sample."""
    dot = {"size": 4, "color": "rgba(84,92,104,0.8)"}
    crossed = sorted(map(table.row, overruled)) if len(overruled) <= _MOST_CROSSES else []
    kinds = ((range(len(table)), "project", dot), (crossed, "overruled project", theme.cross))
    for rows, name, marker in kinds:
        shown = list(rows[:: ceil(len(rows) / _MOST_DOTS) or 1])
        # Projects with one score share a mark, which also keeps the figure quick to draw.
        places: dict[tuple[float, float], list[str]] = {}
        for strip in (each for each in strips if marker is dot or not each.idle):
            for place, row in zip(strip.axis.place(scores[shown, strip.column]).tolist(), shown, strict=True):
                if not isnan(place):
                    places.setdefault((strip.x(place), strip.y), []).append(clipped(table.names[row], 40))
        points = [(*place, escaped(some_of(names, _NAMED))) for place, names in places.items()]
        if len(shown) < len(rows):
            name = f"{len(shown)} of {len(rows):,} {name}s"
        if shown:
            yield decoration("markers", points, marker=marker, name=name, showlegend=True)


def project_lines(
    model: Model,
    table: Table,
    scores: np.ndarray,
    strips: list[Strip],
    chosen: Sequence[str],
    overruled: Collection[str],
    theme: Theme,
) -> Iterator[Trace]:
    """A line across the strips for each chosen project. It breaks at a missing score."""
    drawn = scores[[table.row(name) for name in chosen[: len(SYMBOLS)]]]
    for position, (name, row, levels) in enumerate(zip(chosen, drawn, model.criterion_levels(drawn), strict=False)):
        points: list[Point] = []
        for strip in strips:
            criterion, i = strip.axis.criterion, strip.column
            hover = f"{name}: {criterion.name} {criterion.show(row[i])}, {model.categories[levels[i]]}"
            points.append((strip.x(float(strip.axis.place(row[i]))), strip.y, escaped(hover)))
        color, struck = theme.color(position), name in overruled
        notes = [*["overruled"] * struck, *["scores missing"] * bool(np.isnan(row).any())]
        yield decoration(
            "lines+markers",
            points,
            name=escaped(clipped(name, 22)) + (f" ({', '.join(notes)})" if notes else ""),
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
