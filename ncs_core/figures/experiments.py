"""The plots of a computational study: a measure against one factor, a line a method."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ncs_core.experiments.design import CONTENDERS, method_label
from ncs_core.experiments.summary import Sweep
from ncs_core.figures.labels import clipped, escaped
from ncs_core.figures.style import NARROW, SYMBOLS, Theme, Trace, chart_axis, decoration, framed, legend_entry
from ncs_core.text import decimal

# Each measure's axis title, and how its values are written.
MEASURES = {
    "seconds": ("Median time (s), log scale", "{:.3g} s"),
    "restoration": ("Mean restoration rate on fresh projects", "{:.1%}"),
    "clauses": ("Median clauses, log scale", "{:,.0f} clauses"),
}
_MOST_TICKS = 12


def sweep_figure(sweep: Sweep, measure: str, *, dark: bool = False, width: int = NARROW) -> go.Figure:
    """One of `MEASURES`, with a band between its quartiles and, on a log scale, the fitted growth as a dotted line.

    A cross in the strip above the plot marks each size at which some of a method's runs did not finish.
    """
    theme, order = Theme.of(dark), list(dict.fromkeys([*CONTENDERS, *sweep.methods]))
    traces: list[Trace] = []
    crosses: list[Trace] = []
    fitted = False
    for method in sweep.methods:
        cells, position = sweep.of(method), order.index(method)
        label, color = escaped(clipped(method_label(method), 24)), theme.color(position)
        if cells[measure].notna().any() or measure == "seconds":
            traces += _curve(cells, measure, label, color, SYMBOLS[position % len(SYMBOLS)])
        if measure != "restoration" and (growths := sweep.growths(method, measure)):
            values = cells[measure].dropna().index.to_numpy(float)
            points = list(zip(values.tolist(), growths[0].at(values).tolist(), strict=True))
            traces.append(decoration("lines", points, line={"color": color, "width": 1, "dash": "dot"}))
            fitted = True
        if unfinished := _unfinished(cells, label, len(crosses)):
            crosses.append(decoration("markers", unfinished, yaxis="y2", marker=theme.cross | {"color": color}))
    if fitted:
        line = {"color": theme.muted, "width": 1, "dash": "dot"}
        traces.append(decoration("lines", [(None, None)], line=line, name="fitted growth", showlegend=True))
    if crosses:
        traces += [*crosses, legend_entry("unfinished runs", **theme.cross | {"color": theme.muted})]

    sizes = sorted(sweep.cells[sweep.factor].unique().tolist())
    ticks = {"tickvals": sizes, "tickformat": ",d"} if len(sizes) <= _MOST_TICKS else {}
    strip = min(0.3, 0.04 * len(crosses))
    scale = {"tickformat": ".0%"} if measure == "restoration" else _log_scale(sweep.cells[measure])
    return framed(
        traces,
        theme,
        310,
        width - 60,
        xaxis=chart_axis(
            theme, f"Number of {sweep.factor}", type="log" if sweep.factor == "ratings" else "linear", **ticks
        ),
        yaxis=chart_axis(theme, MEASURES[measure][0], domain=[0, 1 - strip], **scale),
        yaxis2={
            "visible": False,
            "fixedrange": True,
            "domain": [1 - (strip or 0.01), 1],
            "range": [-0.7, len(crosses)],
        },
    )


def _log_scale(medians: pd.Series) -> dict[str, object]:
    """Ticks at 1, 2 and 5 while the values span little, else at powers of ten."""
    steps = (1,) if medians.max() > 100 * medians.min() else (1, 2, 5)
    ticks = [float(f"{step}e{power}") for power in range(-6, 10) for step in steps]
    return {
        "type": "log",
        "tickvals": ticks,
        "ticktext": [f"{tick:,.0f}" if tick >= 1 else decimal(tick) for tick in ticks],
    }


def _curve(cells: pd.DataFrame, measure: str, label: str, color: str, symbol: str) -> Iterator[Trace]:
    low, high, form = cells[f"{measure}_low"], cells[f"{measure}_high"], MEASURES[measure][1]
    both = low.notna() & high.notna()
    outline = [*low[both].items(), *high[both][::-1].items()]
    yield decoration("lines", outline, fill="toself", fillcolor=color, opacity=0.14, line={"width": 0})
    points = []
    for (size, value), *quartiles, count in zip(cells[measure].items(), low, high, cells["runs"], strict=True):
        middle_half = " to ".join("unknown" if np.isnan(each) else form.format(each) for each in quartiles)
        points.append((size, value, f"{label}: {form.format(value)}<br>Middle half: {middle_half}<br>Runs: {count}"))
    style = {"line": {"color": color, "width": 2}, "marker": {"symbol": symbol, "size": 8}}
    yield decoration("lines+markers", points, name=label, showlegend=True, **style)


def _unfinished(cells: pd.DataFrame, label: str, line: int) -> list[tuple[object, int, str]]:
    return [
        (size, line, f"{label}: of {runs} runs, {late} hit the time limit and {large} were too large")
        for size, runs, late, large in cells[["runs", "timeouts", "too_large"]].itertuples()
        if late or large
    ]
