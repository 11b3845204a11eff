"""The Hasse diagram of a boundary's upset."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import plotly.graph_objects as go

from ncs_core.figures.labels import clipped, criterion_letters, escaped, level_names, level_tags, text_width
from ncs_core.figures.lattice import WHOLE_LATTICE, Frontier, covers, in_rows, pick
from ncs_core.figures.nodes import AGAINST, OPEN, Evidence, Node, describe
from ncs_core.figures.style import (
    BLANK_AXIS,
    CLEAR,
    NARROW,
    ON_LEVEL,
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
from ncs_core.problem import Table
from ncs_core.text import counted
from ncs_core.upsets import everyone, members

Places = dict[int, tuple[float, float]]

_GUTTER = 30
_LINE = 14
_LONGEST_NAME = 16


@dataclass(frozen=True)
class Hasse:
    """`note` is plain text: the key to the letters, and what the figure leaves out."""

    figure: go.Figure
    note: str


def hasse(
    model: Model,
    table: Table,
    boundary: int,
    *,
    evidence: Evidence | None = None,
    chosen: Sequence[str] = (),
    overruled: Collection[str] = (),
    dark: bool = False,
    width: int = NARROW,
) -> Hasse:
    """Coalitions by size, smallest at the bottom. A node's customdata[0] is its mask, as a decimal string.

    `evidence[boundary]` is (Tmin, Tmax) given these profiles. The figure may be shown wider than `width` pixels.
    """
    theme, size, letters = Theme.of(dark), len(model.criteria), criterion_letters(model.criteria)
    scores, chosen = model.scores_of(table), chosen[: len(SYMBOLS)]
    seats, struck = model.coalitions(scores, boundary), sorted(map(table.row, overruled))
    trails = np.array([model.coalitions(scores[[table.row(name) for name in chosen]], h) for h in model.boundaries])
    notes = [_key(model, letters)]
    if size <= WHOLE_LATTICE:
        rows = in_rows(range(1 << size))
    else:
        first = [*trails[boundary].tolist(), *trails.ravel().tolist()]
        drawn, left_out = _excerpt(model, boundary, seats, first, struck, letters, width)
        rows, notes = in_rows(drawn), [*notes, left_out]
    masks = np.array([mask for row in rows for mask in row], dtype=np.int64)
    nodes = describe(model, table, boundary, masks, seats, evidence, struck)

    nested = len(set(model.upsets)) > 1
    tags = level_tags(model.categories) if nested else []
    roomy = size <= 4
    marker, font = (22, 14) if roomy else (16, 11)
    lines = 1 + nested + (not roomy and len(table) > 0)
    pitch = max(marker + 12 + _LINE * lines, 70 if roomy else 0)
    places = {
        mask: ((slot + 0.5) / len(row), level * pitch)
        for level, row in enumerate(rows)
        for slot, mask in enumerate(row)
    }
    x, y = [x for x, _ in places.values()], [y for _, y in places.values()]
    captions = [_caption(node, letters, tags, " " if roomy else "<br>") for node in nodes]
    below = [
        level - marker / 2 - 4 - _LINE * (1 + text.count("<br>")) / 2 for level, text in zip(y, captions, strict=True)
    ]
    gutter, levels = -_GUTTER / width, [level * pitch for level in range(len(rows))]
    sizes = [str(row[0].bit_count()) for row in rows]
    traces = [
        *_edges(nodes, covers(masks), places, theme),
        lettering(x, below, captions, theme, size=font),
        lettering(
            [gutter / 2] * (len(rows) + 1), [*levels, levels[-1] + 18], [*sizes, "size"], theme, color=theme.muted
        ),
        *_rings(chosen, trails, boundary, places, marker, theme),
        *_nodes(model, boundary, nodes, places, marker, nested, theme),
    ]
    if any(node.projects for node in nodes):
        notes.append("A number in brackets counts the projects that sit on a coalition.")
    if nested:
        notes.append("The upsets nest: under each coalition stands the best category for which it suffices.")
    if evidence:
        notes.append(f"Given these profiles, the ratings force every coalition that has no {OPEN} or {AGAINST} in it.")
    extent = [-marker / 2 - 8 - _LINE * lines, levels[-1] + 28]
    axes = {"xaxis": {**BLANK_AXIS, "range": [gutter, 1]}, "yaxis": {**BLANK_AXIS, "range": extent}}
    return Hasse(framed(traces, theme, extent[1] - extent[0], width, **axes), " ".join(filter(None, notes)))


def _key(model: Model, letters: list[str]) -> str:
    pairs = [
        f"{letter} = {each.name}" for letter, each in zip(letters, model.criteria, strict=True) if letter != each.name
    ]
    return "; ".join(pairs) + "." if pairs else ""


def _name(mask: int, letters: list[str]) -> str:
    present, absent = ("".join(letters[i] for i in members(part)) for part in (mask, everyone(len(letters)) ^ mask))
    rest = f"all but {absent}" if absent else "all"
    short = rest if len(letters) > WHOLE_LATTICE and len(rest) < len(present) else present
    return clipped(short, _LONGEST_NAME) or "none"


def _caption(node: Node, letters: list[str], tags: list[str], joint: str) -> str:
    name = f"<b>{_name(node.mask, letters)}</b>" if node.minimal else _name(node.mask, letters)
    count = f"({node.projects})" if node.projects < 1000 else f"({node.projects // 1000}k)"
    return name + (joint + count) * bool(node.projects) + (f"<br>{tags[node.reach]}" if tags and node.reach else "")


def _excerpt(
    model: Model, boundary: int, seats: np.ndarray, first: list[int], struck: list[int], letters: list[str], width: int
) -> tuple[list[int], str]:
    """As much of the frontier and of the occupied coalitions as stays readable, and a sentence on the rest."""
    distinct, counts = np.unique(seats, return_counts=True)
    occupied = distinct[np.argsort(-counts, kind="stable")].tolist()
    frontier = Frontier.of(model.upsets[boundary], occupied)

    def fits(row: list[int]) -> bool:
        widest = max(text_width(_name(mask, letters), 11) for mask in row)
        return len(row) * max(widest + 10, 42) <= width - _GUTTER

    # A short list of minimal coalitions is the rule itself, so it goes before anything that could crowd it out.
    first = [*first, *frontier.minimal[:12], *seats[struck[:12]].tolist()]
    drawn = pick(first, [frontier.minimal, occupied, frontier.maximal], fits)

    def share(masks: Sequence[int], whole: bool, kind: str) -> str:
        shown = len(set(drawn).intersection(masks))
        return f"{shown} of {len(masks):,} {kind}" if whole else f"some of the {kind} (too many to list)"

    return drawn, (
        f"Drawn: {len(drawn)} of {counted(1 << len(letters), 'coalition') if len(letters) < 40 else f'2^{len(letters)} coalitions'}. They include "
        f"{share(frontier.minimal, frontier.all_minimal, 'minimal sufficient ones')}, "
        f"{share(frontier.maximal, frontier.all_maximal, 'maximal insufficient ones')}, and "
        f"{share(occupied, True, 'that hold a project')}. A dotted line skips coalitions that are left out."
    )


def _edges(nodes: list[Node], pairs: list[tuple[int, int]], places: Places, theme: Theme) -> Iterator[Trace]:
    groups: dict[tuple[bool, bool], list[tuple[float | None, float | None]]] = {}
    for low, high in ((nodes[low], nodes[high]) for low, high in pairs):
        skips = (high.mask ^ low.mask).bit_count() > 1
        groups.setdefault((low.sufficient, skips), []).extend([places[low.mask], places[high.mask], (None, None)])
    for (inside, skips), points in sorted(groups.items()):
        line = {"color": theme.muted if inside else theme.faint, "width": 1, "dash": "dot" if skips else "solid"}
        yield decoration("lines", [x for x, _ in points], [y for _, y in points], line=line, opacity=0.7)


def _rings(
    chosen: Sequence[str], trails: np.ndarray, boundary: int, places: Places, marker: int, theme: Theme
) -> Iterator[Trace]:
    """A thick ring where each chosen project sits, and thin ones where it sits at the other boundaries."""
    taken: list[int] = []
    for position, name in enumerate(chosen):
        masks = [mask for mask in dict.fromkeys([trails[boundary, position], *trails[:, position]]) if mask in places]
        ring = {
            "color": CLEAR,
            "size": [marker + 11 + 6 * min(2, taken.count(mask)) for mask in masks],
            "line": {
                "color": theme.color(position),
                "width": [3.5 if m == trails[boundary, position] else 1 for m in masks],
            },
        }
        taken += masks
        yield decoration("markers", [places[m][0] for m in masks], [places[m][1] for m in masks], marker=ring)
        yield legend_entry(
            escaped(clipped(name, 20)), color=CLEAR, size=13, line={"color": theme.color(position), "width": 3}
        )
    if len(taken) > len(chosen):
        yield legend_entry("at another boundary", color=CLEAR, size=13, line={"color": theme.color(0), "width": 1})


def _nodes(
    model: Model, boundary: int, nodes: list[Node], places: Places, marker: int, nested: bool, theme: Theme
) -> Iterator[Trace]:
    count, names = len(model.categories), level_names(model.categories)
    own = level_color(boundary + 1, count)
    colors = [level_color(level, count) if nested else own for level in range(count)]
    rims = [theme.ink if n.minimal else colors[n.reach] if n.reach else theme.muted for n in nodes]
    yield decoration(
        "markers+text",
        [places[node.mask][0] for node in nodes],
        [places[node.mask][1] for node in nodes],
        marker={
            "symbol": ["diamond" if node.minimal else "circle" for node in nodes],
            "size": marker,
            "color": [colors[node.reach] if node.sufficient else theme.paper for node in nodes],
            "line": {
                "color": rims,
                "width": [2.5 if n.minimal or (n.reach and not n.sufficient) else 1.2 for n in nodes],
            },
        },
        text=[f"<b>{node.doubt}</b>" for node in nodes],
        textfont={"color": [ON_LEVEL if node.sufficient else theme.ink for node in nodes], "size": marker * 0.7},
        customdata=[[str(node.mask)] for node in nodes],
        hovertext=[node.hover for node in nodes],
        hoverinfo="text",
        unselected={"marker": {"opacity": 1}},
    )
    yield legend_entry(f"sufficient for {names[boundary + 1]}", color=own, size=13)
    yield legend_entry(
        "minimal sufficient", color=own, size=11, symbol="diamond", line={"color": theme.ink, "width": 2}
    )
    yield legend_entry("insufficient", color=theme.paper, size=12, line={"color": theme.muted, "width": 1.2})
    for doubt, meaning in ((OPEN, "left open"), (AGAINST, "against the ratings")):
        if any(node.doubt == doubt for node in nodes):
            yield {"type": "scatter", "mode": "text", "x": [None], "y": [None], "name": meaning, "texttemplate": doubt}
    if crossed := [places[node.mask] for node in nodes if node.overruled]:
        x, y = [x for x, _ in crossed], [y + marker / 2 + 2 for _, y in crossed]
        cross = {"symbol": "x", "size": 10, "color": theme.alert, "line": {"color": theme.paper, "width": 1}}
        yield decoration("markers", x, y, marker=cross, name="overruled project", showlegend=True)
