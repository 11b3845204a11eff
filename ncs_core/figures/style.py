"""Colours, and the frame that every figure shares.

Figures are built from plain dicts and skip Plotly's validation, which costs more than all the rest. The tests validate.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go

from ncs_core.figures.labels import text_width

Trace = dict[str, Any]
# x and y, and perhaps a hover text.
Point = tuple[Any, ...]

NARROW = 620
BREAK: Point = (None, None, "")
CLEAR = "rgba(0,0,0,0)"
# Level colours are pale enough to carry this text in both themes.
ON_LEVEL = "#1b2028"
BLANK_AXIS = {"visible": False, "fixedrange": True}
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "triangle-down", "pentagon", "hexagram", "cross", "hourglass")
_WORST_TO_BEST = np.array([(228, 139, 120), (238, 174, 112), (240, 212, 119), (156, 203, 143), (79, 179, 174)])
_LEGEND_LINE = 20


@dataclass(frozen=True)
class Theme:
    ink: str
    muted: str
    faint: str
    paper: str
    alert: str
    series: tuple[str, ...]

    @staticmethod
    def of(dark: bool) -> Theme:
        return _DARK if dark else _LIGHT

    @property
    def cross(self) -> dict[str, Any]:
        """The mark of an overruled project."""
        return {"symbol": "x", "size": 10, "color": self.alert, "line": {"color": self.paper, "width": 1}}

    def color(self, position: int) -> str:
        """The colour of a project or a method, which is never a star level's."""
        return self.series[position % len(self.series)]


_LIGHT = Theme(
    "#1b2028",
    "#5d6672",
    "#d5d9df",
    "#ffffff",
    "#c22727",
    ("#1f5fc4", "#b02a8f", "#33383f", "#b85c00", "#6b46c1", "#0b7a55", "#0e7c99", "#7d6608", "#a8324a"),
)
_DARK = Theme(
    "#f1f3f6",
    "#a5adba",
    "#3b424d",
    "#0e1117",
    "#ff7b72",
    ("#6cb0ff", "#f58ad8", "#e3e7ec", "#ffa657", "#b79cff", "#56d3a0", "#5fd4f0", "#d6c35c", "#ff9aa8"),
)


def level_color(level: int, count: int) -> str:
    """The colour of category `level` (0 is the worst) out of `count`. Dark text reads well on it."""
    place = level / max(1, count - 1) * (len(_WORST_TO_BEST) - 1)
    channels = (np.interp(place, range(len(_WORST_TO_BEST)), channel) for channel in _WORST_TO_BEST.T)
    return "#" + "".join(f"{round(channel):02x}" for channel in channels)


def legend_entry(name: str, **marker: Any) -> Trace:
    """A trace that draws nothing, to explain a mark."""
    return {"type": "scatter", "mode": "markers", "x": [None], "y": [None], "name": name, "marker": marker}


def decoration(mode: str, points: Sequence[Point], **style: Any) -> Trace:
    """Marks that stay out of the legend. They take no hover or click, unless each point ends with a hover text."""
    trace = {"type": "scatter", "mode": mode, "hoverinfo": "skip", "showlegend": False, "cliponaxis": False}
    if points and len(points[0]) > 2:
        trace |= {"hoverinfo": "text", "hovertext": [point[-1] for point in points]}
    return trace | {"x": [point[0] for point in points], "y": [point[1] for point in points]} | style


def lettering(labels: Sequence[tuple[str, Point]], theme: Theme, position: str = "middle center", **font: Any) -> Trace:
    """Many labels in one trace. A halo keeps them legible where a line passes behind."""
    halo = ", ".join(f"{dx}px {dy}px 1px {theme.paper}" for dx in (-1.5, 0, 1.5) for dy in (-1.5, 0, 1.5))
    return decoration(
        "text",
        [point for _, point in labels],
        text=[text for text, _ in labels],
        textposition=position,
        textfont={"size": 12, "color": theme.ink, "shadow": halo} | font,
    )


def chart_axis(theme: Theme, title: str = "", **options: Any) -> dict[str, Any]:
    lines = {"gridcolor": theme.faint, "linecolor": theme.muted, "zeroline": False}
    return {
        **lines,
        "title": {"text": title, "standoff": 8, "font": {"size": 13}},
        "automargin": True,
        "fixedrange": True,
        **options,
    }


def framed(
    traces: list[Trace], theme: Theme, height: float, width: int = NARROW, below: int = 4, **layout: Any
) -> go.Figure:
    """A figure whose plot is `height` pixels high, under a legend that fits `width` and over a margin of `below`."""
    lines = _legend_lines(traces, width)
    top = 10 + _LEGEND_LINE * len(lines)
    frame = {
        "template": {"layout": {"hovermode": "closest"}},
        "height": round(height + top + below - 4),
        "margin": {"l": 4, "r": 4, "t": top, "b": below},
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "font": {"color": theme.ink, "size": 13, "family": "Source Sans, Source Sans Pro, Arial, sans-serif"},
        "hoverlabel": {"align": "left", "bgcolor": theme.paper, "font": {"color": theme.ink}},
        "dragmode": False,
        "showlegend": bool(lines),
    }
    for number, line in enumerate(lines):
        key = f"legend{number + 1}" if number else "legend"
        for trace in line:
            trace["legend"] = key
        frame[key] = {
            "orientation": "h",
            "x": 0,
            "y": 1 + (6 + _LEGEND_LINE * (len(lines) - number - 1)) / height,
            "yanchor": "bottom",
            "bgcolor": CLEAR,
            "font": {"size": 12, "color": theme.ink},
            "traceorder": "normal",
            "itemclick": False,
            "itemdoubleclick": False,
        }
    return go.Figure({"data": traces, "layout": frame | layout}, _validate=False)


def _legend_lines(traces: list[Trace], width: int) -> list[list[Trace]]:
    """Each line is a legend of its own, since Plotly turns one that overflows into a sparse grid."""
    lines: list[list[Trace]] = []
    room = 0.0
    for trace in traces:
        if "name" in trace and trace.get("showlegend", True):
            needed = text_width(trace["name"]) + 44
            if needed > room:
                lines.append([])
                room = width * 0.88
            lines[-1].append(trace)
            room -= needed
    return lines
