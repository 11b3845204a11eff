"""Colours, and the frame that every figure shares.

Figures are built from plain dicts and skip Plotly's validation, which costs more than all the rest. The tests validate.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np
import plotly.graph_objects as go

from ncs_core.figures.labels import text_width

Trace = dict[str, Any]

NARROW = 620
CLEAR = "rgba(0,0,0,0)"
# Level colours are pale enough to carry this text in both themes.
ON_LEVEL = "#1b2028"
BLANK_AXIS = {"visible": False, "fixedrange": True}
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "triangle-down", "pentagon", "hexagram", "cross")
_WORST_TO_BEST = np.array([(228, 139, 120), (238, 174, 112), (240, 212, 119), (156, 203, 143), (79, 179, 174)])
_LEGEND_LINE = 21


@dataclass(frozen=True)
class Theme:
    ink: str
    muted: str
    faint: str
    paper: str
    alert: str
    series: tuple[str, ...]

    @staticmethod
    def of(dark: bool) -> "Theme":
        return _DARK if dark else _LIGHT

    def color(self, position: int) -> str:
        """The colour of a project or a method, which is never a star level's."""
        return self.series[position % len(self.series)]


_LIGHT = Theme(
    "#1b2028",
    "#5d6672",
    "#d5d9df",
    "#ffffff",
    "#c22727",
    ("#1f5fc4", "#b02a8f", "#33383f", "#b85c00", "#0b7a55", "#6b46c1", "#0e7c99", "#7d6608"),
)
_DARK = Theme(
    "#f1f3f6",
    "#a5adba",
    "#3b424d",
    "#0e1117",
    "#ff7b72",
    ("#6cb0ff", "#f58ad8", "#e3e7ec", "#ffa657", "#56d3a0", "#b79cff", "#5fd4f0", "#d6c35c"),
)


def level_color(level: int, count: int) -> str:
    """The colour of category `level` (0 is the worst) out of `count`. Dark text reads well on it."""
    place = level / max(1, count - 1) * (len(_WORST_TO_BEST) - 1)
    channels = (np.interp(place, range(len(_WORST_TO_BEST)), channel) for channel in _WORST_TO_BEST.T)
    return "#" + "".join(f"{round(channel):02x}" for channel in channels)


def legend_entry(name: str, **marker: Any) -> Trace:
    """A trace that draws nothing, to explain a mark."""
    return {"type": "scatter", "mode": "markers", "x": [None], "y": [None], "name": name, "marker": marker}


def decoration(mode: str, x: Sequence[Any], y: Sequence[Any], **style: Any) -> Trace:
    """Marks that take no hover, no click and no place in the legend."""
    plain = {"type": "scatter", "hoverinfo": "skip", "showlegend": False, "cliponaxis": False}
    return {**plain, "mode": mode, "x": list(x), "y": list(y), **style}


def lettering(x: Sequence[float], y: Sequence[float], text: Sequence[str], theme: Theme, **style: Any) -> Trace:
    """Many labels in one trace. A halo keeps them legible where a line passes behind."""
    halo = ", ".join(f"{dx}px {dy}px 2px {theme.paper}" for dx in (-1, 1) for dy in (-1, 1))
    font = {"size": style.pop("size", 12), "color": style.pop("color", theme.ink), "shadow": halo}
    return decoration("text", x, y, text=list(text), textfont=font, **style)


def chart_axis(theme: Theme, title: str = "", **options: Any) -> dict[str, Any]:
    lines = {"gridcolor": theme.faint, "linecolor": theme.muted, "zeroline": False}
    return {**lines, "title": {"text": title, "standoff": 8}, "automargin": True, "fixedrange": True, **options}


def framed(traces: list[Trace], theme: Theme, height: float, width: int = NARROW, **layout: Any) -> go.Figure:
    """A figure whose plot is `height` pixels high, with room above for the lines that its legend takes at `width`."""
    names = [trace["name"] for trace in traces if "name" in trace and trace.get("showlegend", True)]
    widths = [text_width(name) + 48 for name in names]
    # Plotly sets a legend that overflows one line in columns of equal width.
    lines = ceil(len(names) / max(1, width // max(widths))) if sum(widths) > width else int(bool(names))
    top = 12 + _LEGEND_LINE * lines
    legend = {"orientation": "h", "x": 0, "xref": "container", "y": 1, "yref": "container", "yanchor": "top"}
    frame = {
        "template": {"layout": {"hovermode": "closest"}},
        "height": round(height + top),
        "margin": {"l": 4, "r": 4, "t": top, "b": 4},
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "font": {"color": theme.ink, "size": 13, "family": "Source Sans, Source Sans Pro, Arial, sans-serif"},
        "hoverlabel": {"align": "left", "bgcolor": theme.paper, "font": {"color": theme.ink}},
        "dragmode": False,
        "showlegend": bool(names),
        "legend": {
            **legend,
            "font": {"size": 12},
            "traceorder": "normal",
            "maxheight": max(top, 30),
            "itemclick": False,
            "itemdoubleclick": False,
        },
    }
    return go.Figure({"data": traces, "layout": frame | layout}, _validate=False)
