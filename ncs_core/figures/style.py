"""Colours, and the frame that every figure shares.

Figures are built from plain dicts and skip Plotly's validation, which costs more than all the rest. The tests validate.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import plotly.graph_objects as go

from ncs_core.figures.labels import text_width

Trace = dict[str, Any]
# x and y, and perhaps a hover text.
Point = tuple[Any, ...]

NARROW, PHONE = 620, 350
MARGIN = 4
BREAK: Point = (None, None, "")
CLEAR = "rgba(0,0,0,0)"
BLANK_AXIS = {"visible": False, "fixedrange": True}
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "triangle-down", "pentagon", "hexagram", "cross", "hourglass")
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
        return {"symbol": "x", "size": 8, "color": self.alert, "line": {"color": self.paper, "width": 1}}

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
    halo = ", ".join(f"{dx}px {dy}px 0 {theme.paper}" for dx in (-1, 1) for dy in (-1, 1))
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
    traces: list[Trace],
    theme: Theme,
    height: float,
    width: int = NARROW,
    below: int = MARGIN,
    key_lines: int = 0,
    **layout: Any,
) -> go.Figure:
    """A figure whose plot is `height` pixels high, under a legend that fits `width` and over a margin of `below`."""
    lines = _legend_lines(traces, width)
    top = 10 + _LEGEND_LINE * max(len(lines), key_lines)
    frame = {
        "template": {"layout": {"hovermode": "closest"}},
        "height": round(height + top + below),
        "margin": {"l": MARGIN, "r": MARGIN, "t": top, "b": below},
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


def pixel_frame(traces: list[Trace], theme: Theme, width: int, height: float, key_lines: int = 0) -> go.Figure:
    """A figure without axes, whose x counts pixels from the left at this `width`, and y from the bottom.

    It keeps room for `key_lines` of legend, so that a line more or less does not move it under the pointer.
    """
    axes: dict[str, Any] = {
        "xaxis": {**BLANK_AXIS, "range": [0, width]},
        "yaxis": {**BLANK_AXIS, "range": [0, max(height, 10)]},
    }
    figure = framed(traces, theme, max(height, 10), width, key_lines=key_lines, barmode="overlay", **axes)
    figure.layout.margin.autoexpand = False  # or the legend would squeeze the plot
    return figure


def _legend_lines(traces: list[Trace], width: int) -> list[list[Trace]]:
    """Each line is a legend of its own, since Plotly turns one that overflows into a sparse grid."""
    lines: list[list[Trace]] = []
    room = 0.0
    for trace in traces:
        if "name" in trace and trace.get("showlegend", True):
            needed = text_width(trace["name"]) + 42
            if needed > room:
                lines.append([])
                room = width * 0.93
            lines[-1].append(trace)
            room -= needed
    return lines
