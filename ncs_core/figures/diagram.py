"""The Hasse diagram of a boundary's upset."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go

from ncs_core.figures.labels import clipped, criterion_letters, escaped, level_tags, text_width
from ncs_core.figures.lattice import WHOLE_LATTICE, Frontier, in_rows, pick
from ncs_core.figures.marks import Drawing
from ncs_core.figures.nodes import AGAINST, OPEN, ForcedUpsets, Node, describe
from ncs_core.figures.style import BLANK_AXIS, NARROW, SYMBOLS, Theme, framed, lettering
from ncs_core.model import Model
from ncs_core.problem import Table
from ncs_core.upsets import everyone, members

_GUTTER = 30
_LINE = 15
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
    forced: ForcedUpsets | None = None,
    chosen: Sequence[str] = (),
    overruled: Collection[str] = (),
    dark: bool = False,
    width: int = NARROW,
    legend: bool = True,
) -> Hasse:
    """Coalitions by size, smallest at the bottom. A node's customdata[0] is its mask, as a decimal string.

    `forced[boundary]` is (Tmin, Tmax) given these profiles. The figure may be shown wider than `width` pixels.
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
    nodes = describe(model, table, boundary, masks, seats, forced, struck)

    nested, roomy = not model.family.shares_upset, size <= 4
    tags = level_tags(model.categories) if nested else []
    room = {mask: (width - _GUTTER) / len(row) - 6 for row in rows for mask in row}
    named = roomy and all(n.projects == len(n.names) and text_width(_guests(n), 14) <= room[n.mask] for n in nodes)
    captions = [_caption(node, letters, tags, named, roomy) for node in nodes]
    marker, lines = 22 if roomy else 16, max(map(_lines, captions))
    pitch = max(marker + 18 + _LINE * lines, 70 if roomy else 50)
    levels = [float(level * pitch) for level in range(len(rows))]
    places = {
        mask: ((i + 0.5) / len(row), y) for y, row in zip(levels, rows, strict=True) for i, mask in enumerate(row)
    }
    drawing = Drawing(nodes, places, marker, theme)
    under = [
        (text, (x, y - marker / 2 - 8 - _LINE * _lines(text) / 2))
        for text, (x, y) in zip(captions, places.values(), strict=True)
    ]
    gutter = -_GUTTER / width
    sizes = [(str(row[0].bit_count()), (gutter / 2, y)) for y, row in zip(levels, rows, strict=True)]
    traces = [
        *drawing.edges(),
        *drawing.coalitions(model.categories, boundary, nested),
        *drawing.rings(chosen, trails, boundary),
        lettering(under, theme, size=14 if roomy else 11),
        lettering([*sizes, ("size", (gutter / 2, levels[-1] + 18))], theme, color=theme.muted),
    ]
    if size <= WHOLE_LATTICE and notes[0]:
        traces.append(lettering(_corner_key(model, letters, levels[-1]), theme, size=11))
    if any(node.projects for node in nodes):
        shown = "In italics are" if named else "A number in brackets counts"
        notes.append(f"{shown} the projects that reach the profile on exactly those criteria.")
    if nested:
        notes.append("The upsets nest: under each coalition stands the best category for which it suffices.")
    if forced:
        notes.append(f"Given these profiles, the ratings force every coalition that has no {OPEN} or {AGAINST} in it.")
    if not legend:
        traces = [trace | {"showlegend": False} for trace in traces]
    extent = [-marker / 2 - 12 - _LINE * max(map(_lines, captions[: len(rows[0])])), levels[-1] + 28]
    axes: dict[str, Any] = {"xaxis": {**BLANK_AXIS, "range": [gutter, 1]}, "yaxis": {**BLANK_AXIS, "range": extent}}
    return Hasse(framed(traces, theme, extent[1] - extent[0], width, **axes), " ".join(filter(None, notes)))


def _lines(caption: str) -> int:
    return 1 + caption.count("<br>")


def _key(model: Model, letters: list[str]) -> str:
    pairs = [
        f"{letter} = {each.name}" for letter, each in zip(letters, model.criteria, strict=True) if letter != each.name
    ]
    return "; ".join(pairs) + "." if pairs else ""


def _corner_key(model: Model, letters: list[str], top: float) -> list[tuple[str, tuple[float, float]]]:
    """The key again, on either side of the top coalition, where a projector shows it without scrolling."""
    lines = [
        f"<b>{escaped(letter)}</b> = {escaped(clipped(each.name, 22))}"
        for letter, each in zip(letters, model.criteria, strict=True)
    ]
    half = (len(lines) + 1) // 2
    return [("<br>".join(part), (x, top + 4)) for part, x in ((lines[:half], 0.16), (lines[half:], 0.86))]


def _name(mask: int, letters: list[str]) -> str:
    present, absent = ("".join(letters[i] for i in members(part)) for part in (mask, everyone(len(letters)) ^ mask))
    rest = f"all but {absent}" if absent else "all"
    short = rest if len(letters) > WHOLE_LATTICE and len(rest) < len(present) else present
    return clipped(short, _LONGEST_NAME) or "none"


def _guests(node: Node) -> str:
    return escaped(", ".join(node.names))


def _caption(node: Node, letters: list[str], tags: list[str], named: bool, roomy: bool) -> str:
    """The coalition, then its projects by name or by number, then how far it reaches."""
    caption = f"<b>{_name(node.mask, letters)}</b>" if node.minimal else _name(node.mask, letters)
    if node.projects and named:
        caption += f"<br><i>{_guests(node)}</i>"
    elif node.projects:
        count = node.projects if node.projects < 1000 else f"{node.projects // 1000}k"
        caption += f"{' ' if roomy else '<br>'}({count})"
    return caption + (f"<br>{tags[node.reach]}" if tags and node.reach else "")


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

    total = f"{1 << len(letters):,}" if len(letters) <= 30 else f"2^{len(letters)}"
    return drawn, (
        f"Drawn: {len(drawn)} of the {total} coalitions. They include "
        f"{share(frontier.minimal, frontier.all_minimal, 'minimal sufficient ones')}, "
        f"{share(frontier.maximal, frontier.all_maximal, 'maximal insufficient ones')}, and "
        f"{share(occupied, True, 'that hold a project')}. A dotted line skips coalitions that are left out."
    )
