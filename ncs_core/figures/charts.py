"""Small charts over categories: a budget's selection, a confusion matrix, and shares of plausible rules."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from ncs_core.colors import ON_LEVEL, level_color
from ncs_core.figures.labels import clipped, escaped, level_names
from ncs_core.figures.style import CLEAR, Theme, Trace, chart_axis, decoration, framed

_PATTERNS = ("", "/", ".", "\\", "x", "-")
_MOST_BARS = 40


def budget_figure(
    points: Sequence[tuple[float, Sequence[int]]],
    categories: Sequence[str],
    *,
    budget: float | None = None,
    title: str,
    dark: bool = False,
) -> go.Figure:
    """Each point is a budget and the projects that it selects per category, worst first. `title` names the budget."""
    theme, names = Theme.of(dark), level_names(categories)
    steps = sorted(points, key=lambda point: point[0])
    if steps:
        # The last selection holds from there on, so it needs some width to be seen.
        last = steps[-1][0]
        steps.append(((end := max(last, budget or last)) + ((end - steps[0][0]) * 0.05 or 1), steps[-1][1]))
    traces: list[Trace] = []
    for depth, level in enumerate(reversed(range(len(categories)))):
        if not any(counts[level] for _, counts in steps):
            continue
        color = level_color(level, len(categories))
        pattern = {"shape": _PATTERNS[depth % len(_PATTERNS)], "bgcolor": color, "fgcolor": ON_LEVEL, "solidity": 0.08}
        traces.append(
            {
                "type": "scatter",
                "mode": "lines",
                "name": names[level],
                "x": [float(spent) for spent, _ in steps],
                "y": [int(counts[level]) for _, counts in steps],
                "stackgroup": "selected",
                "line": {"shape": "hv", "width": 0, "color": color},
                "fillcolor": color,
                "fillpattern": pattern,
            }
        )
    most = max((int(sum(counts)) for _, counts in steps), default=0) or 1
    if budget is not None:
        line = {"color": theme.ink, "dash": "dash", "width": 2}
        traces.append(
            decoration("lines", [(budget, 0), (budget, most * 1.05)], line=line, name="budget", showlegend=True)
        )
    return framed(
        traces,
        theme,
        300,
        hovermode="x unified",
        xaxis=chart_axis(theme, escaped(clipped(f"Budget on {title}", 70)), showgrid=False, tickformat=",~r"),
        yaxis=chart_axis(theme, "Projects selected", range=[0, most * 1.05], dtick=1 if most < 8 else None),
    )


def confusion_figure(
    matrix: Sequence[Sequence[int]] | np.ndarray, categories: Sequence[str], dark: bool = False
) -> go.Figure:
    """`matrix[committee's category][model's category]` counts projects."""
    theme, counts, levels = Theme.of(dark), np.asarray(matrix).tolist(), list(range(len(categories)))
    cells = {
        "type": "heatmap",
        "z": counts,
        "zmin": 0,
        "colorscale": [[0, "#1a2230"], [1, "#2c62b0"]] if dark else [[0, "#f3f6fb"], [1, "#86b1ee"]],
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "texttemplate": "%{z:,}",
        "textfont": {"color": theme.ink},
        "hovertemplate": "Committee %{y}, rule %{x}: %{z:,}<extra></extra>",
    }
    ticks = {"tickvals": levels, "showgrid": False, "linecolor": CLEAR}
    return framed(
        [cells],
        theme,
        max(260, 70 + 24 * len(levels)),
        xaxis=chart_axis(theme, "The rule's rating", ticktext=level_names(categories, 12), **ticks),
        yaxis=chart_axis(theme, "The committee's rating", ticktext=level_names(categories), **ticks),
    )


def shares_figure(shares: Mapping[str, Sequence[float]], categories: Sequence[str], dark: bool = False) -> go.Figure:
    """A stacked bar a project, from its share of each category, worst first. Each project's shares add up to 1."""
    theme, projects, tags = Theme.of(dark), list(shares)[:_MOST_BARS], level_names(categories, 18)
    rows = list(range(len(projects)))
    traces = []
    for level, name in enumerate(level_names(categories)):
        parts = [float(shares[project][level]) for project in projects]
        traces.append(
            {
                "type": "bar",
                "orientation": "h",
                "name": name,
                "x": parts,
                "y": rows,
                "marker": {"color": level_color(level, len(categories)), "line": {"color": theme.paper, "width": 1}},
                "text": [f"{tags[level]} {part:.0%}" if part >= 0.2 else tags[level] for part in parts],
                "textposition": "inside",
                "insidetextanchor": "middle",
                "textangle": 0,
                "textfont": {"color": ON_LEVEL},
                "hovertext": [
                    f"{escaped(each)}: {name} {part:.0%}" for each, part in zip(projects, parts, strict=True)
                ],
                "hoverinfo": "text",
            }
        )
    rest = f"The first {len(projects)} of {len(shares):,} projects" if len(shares) > len(projects) else ""
    names = [escaped(clipped(project, 26)) + " " for project in projects]
    return framed(
        traces,
        theme,
        8 + 28 * len(projects),
        width=440,
        below=48,
        barmode="stack",
        uniformtext={"mode": "hide", "minsize": 11},
        xaxis=chart_axis(theme, rest, range=[0, 1], tickformat=".0%", showgrid=False),
        yaxis=chart_axis(theme, tickvals=rows, ticktext=names, range=[len(rows) - 0.5, -0.5], showgrid=False),
    )
