"""The criterion-wise profiles: a strip for each criterion, banded by category, with projects drawn across."""

from collections.abc import Collection, Iterator, Sequence

import plotly.graph_objects as go

from ncs_core.card.card import criteria_shown
from ncs_core.colors import level_color
from ncs_core.figures.axis import vetoes
from ncs_core.figures.labels import escaped, level_names
from ncs_core.figures.projects import project_dots, project_lines
from ncs_core.figures.strips import BAR, PARKING, Strip, strips_of
from ncs_core.figures.style import BREAK, CLEAR, NARROW, Point, Theme, Trace, decoration, lettering, pixel_frame
from ncs_core.model import Model
from ncs_core.problem import NEVER, Span, Table
from ncs_core.upsets import everyone

Ranges = Sequence[Sequence[tuple[Span, Span] | None]]


def profiles_figure(
    model: Model,
    table: Table,
    *,
    chosen: Sequence[str] = (),
    overruled: Collection[str] = (),
    ranges: Ranges | None = None,
    plausible: bool = False,
    columns: Sequence[int] | None = None,
    as_stars: bool = False,
    dark: bool = False,
    width: int = NARROW,
) -> go.Figure:
    """`ranges[boundary][criterion]` is a threshold's (easiest, hardest) span, or None. `plausible` ones are not proven.

    `columns` are the criteria to draw, by default those of the card.
    Only the thresholds that count are coloured, unless the figure is to show what each score earns `as_stars`.
    It may be shown wider than `width` pixels.
    """
    theme, scores = Theme.of(dark), model.scores_of(table)
    counted = (everyone(len(model.criteria)),) * len(model.boundaries) if as_stars else model.playing
    strips, height = strips_of(model, scores, criteria_shown(model) if columns is None else columns, width, counted)
    traces = [
        *_bands(model, strips, counted, as_stars, theme),
        *_ranges(model, strips, ranges or (), plausible, theme),
        *project_dots(table, scores, strips, overruled, theme),
        *project_lines(model, table, scores, strips, chosen, overruled, theme),
        *_labels(strips, theme),
    ]
    return pixel_frame(traces, theme, width, height)


def _bars(pieces: list[tuple[Strip, float, float]], **style: object) -> Trace:
    return {
        "type": "bar",
        "orientation": "h",
        "y": [strip.y for strip, _, _ in pieces],
        "base": [strip.x(left) for strip, left, _ in pieces],
        "x": [strip.x(right) - strip.x(left) for strip, left, right in pieces],
        "width": BAR,
        "hoverinfo": "skip",
        **style,
    }


def _bands(
    model: Model, strips: list[Strip], counted: tuple[int, ...], as_stars: bool, theme: Theme
) -> Iterator[Trace]:
    """Each level is painted over the one below, since the spans are nested."""
    names, whole = level_names(model.categories), [(each, 0.0, 1.0) for each in strips]
    if as_stars:
        yield _bars(whole, name=names[0], marker={"color": level_color(0, len(names))})
    else:
        grey = {"color": theme.faint, "opacity": [0.45 if each.idle else 1 for each in strips]}
        yield _bars(whole, showlegend=False, marker=grey)
    for level, (profile, mask) in enumerate(zip(model.profiles, counted, strict=True), 1):
        spans = [profile[each.column] if mask >> each.column & 1 else NEVER for each in strips]
        pieces = [(each, *each.axis.stretch(span)) for each, span in zip(strips, spans, strict=True)]
        name = names[level] if as_stars else f"counts for {names[level]}" if level == 1 else f"for {names[level]}"
        yield _bars(pieces, name=name, marker={"color": level_color(level, len(names))})
    barred = []
    for strip in strips:
        for _, span in vetoes(model, strip.column)[-1:]:
            left, right = strip.axis.stretch(span)
            barred += [(strip, 0.0, left), (strip, right, 1.0)]
    if barred:
        hatching = {"shape": "/", "fgcolor": theme.alert, "bgcolor": CLEAR, "size": 6, "solidity": 0.35}
        yield _bars(barred, name="veto", marker={"color": CLEAR, "pattern": hatching})


def _ranges(model: Model, strips: list[Strip], ranges: Ranges, plausible: bool, theme: Theme) -> Iterator[Trace]:
    """A whisker under the strip, wherever an end of a threshold can move."""
    points: list[Point] = []
    for strip in strips:
        pairs = [(boundary, pair) for boundary, row in enumerate(ranges) if (pair := row[strip.column])]
        for number, (boundary, pair) in enumerate(pairs):
            easiest, hardest = map(strip.axis.criterion.phrase, pair)
            goes = "plausibly lies anywhere" if plausible else "can go"
            hover = escaped(
                f"The threshold for {model.categories[boundary + 1]} {goes} from “{easiest}” to “{hardest}”"
            )
            y, (lefts, rights) = strip.y - BAR / 2 - 2.5 - 3 * (number % 2), strip.axis.stretches(list(pair)).T
            for ends in (lefts, rights) if rights[0] != rights[1] and pair[1] != NEVER else (lefts,):
                points += [*((strip.x(end), y, hover) for end in ends), BREAK]
    if points:
        caps = {"symbol": "line-ns", "size": 3, "line": {"color": theme.muted, "width": 1.2}}
        style = {"line": {"color": theme.muted, "width": 1.2}, "marker": caps, "showlegend": True}
        yield decoration("lines+markers", points, name="plausible range" if plausible else "threshold's range", **style)


def _labels(strips: list[Strip], theme: Theme) -> Iterator[Trace]:
    leaders: list[Point] = []
    for strip in strips:
        for label in strip.labels:
            edge = strip.x(label.mark.place)
            leaders += [(edge, strip.y - BAR / 2), (edge, strip.y + BAR / 2), (label.x, label.y - 6), BREAK]
    yield decoration("lines", leaders, line={"color": theme.ink, "width": 1})
    for end, position in enumerate(("middle left", "middle right")):
        ends = [(each.axis.ends[end], ((each.left - PARKING, each.right + PARKING)[end], each.y)) for each in strips]
        yield lettering(ends, theme, position, size=11, color=theme.muted)
    labels = [label for strip in strips for label in strip.labels]
    inks = [theme.muted if label.mark.idle else theme.ink for label in labels]
    yield lettering([(each.text, (each.x, each.y, each.mark.hover)) for each in labels], theme, color=inks)
    names = [(each.name, (0, each.y + 3, escaped(each.axis.criterion.name))) for each in strips]
    inks = [theme.muted if each.idle else theme.ink for each in strips]
    weights = ["normal" if each.idle else "bold" for each in strips]
    yield lettering(names, theme, "middle right", color=inks, weight=weights)
