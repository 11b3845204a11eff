"""The Hasse diagram of a boundary's upset."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import plotly.graph_objects as go

from ncs_core.figures.boxes import NARROWEST_DOTS, Box, boxes_of, dot_row_height, gutter
from ncs_core.figures.lattice import MOST_WHOLE, OPENS_WHOLE, Lattice, in_rows
from ncs_core.figures.marks import Drawing
from ncs_core.figures.nodes import ForcedUpsets, describe
from ncs_core.figures.style import NARROW, SYMBOLS, Theme, pixel_frame
from ncs_core.model import Model
from ncs_core.problem import Table
from ncs_core.text import quoted, some_of
from ncs_core.upsets import everyone, members

_FRONTIER_HEIGHT = 460
_NAMED = 4


@dataclass(frozen=True)
class Hasse:
    """`note` is plain text on what the figure shows and leaves out. It needs `width` pixels for its `boxes`."""

    figure: go.Figure
    note: str
    lattice: Lattice
    boxes: list[Box]
    width: int


def hasse(
    model: Model,
    table: Table,
    boundary: int,
    *,
    forced: ForcedUpsets | None = None,
    chosen: Sequence[str] = (),
    overruled: Collection[str] = (),
    whole: bool = False,
    also: int = 0,
    dark: bool = False,
    width: int = NARROW,
    legend: bool = True,
) -> Hasse:
    """The coalitions of the criteria that play a part, and of those in the mask `also`, smallest at the bottom.

    Past five criteria it shows the frontier, unless the `whole` lattice is asked for.
    `forced[boundary]` is (Tmin, Tmax) given these profiles. The figure may be shown wider than `width` pixels.
    """
    theme, lattice = Theme.of(dark), Lattice.of(model, boundary, whole=whole, also=also)
    names = {i: model.criteria[i].name for i in members(lattice.criteria)}
    scores, chosen = model.scores_of(table), chosen[: len(SYMBOLS)]
    seats, picked = model.coalitions(scores, boundary) & lattice.criteria, [table.row(name) for name in chosen]
    if lattice.size <= (MOST_WHOLE if whole else OPENS_WHOLE):
        masks, excerpt = lattice.subsets(), ""
    else:
        across, tall = int((width - gutter(names)) / NARROWEST_DOTS), dot_row_height(lattice.size)
        masks, minimal = lattice.frontier(seats[picked].tolist(), seats, across - 1, max(2, _FRONTIER_HEIGHT // tall))
    rows = in_rows(masks)
    ordered = np.array([mask for row in rows for mask in row], dtype=np.int64)
    nodes = {node.mask: node for node in describe(model, table, boundary, lattice, ordered, forced, overruled)}
    if len(nodes) < 1 << lattice.size:
        excerpt = _excerpt(sum(node.minimal for node in nodes.values()), minimal, whole)
    width = max(width, round(gutter(names) + NARROWEST_DOTS * max(map(len, rows))))
    boxes, height = boxes_of([[nodes[mask] for mask in row] for row in rows], names, width)
    drawing = Drawing(boxes, theme)
    trails = np.array([model.coalitions(scores[picked], h) & lattice.criteria for h in lattice.alike]).T.tolist()
    traces = [
        *drawing.edges(),
        *drawing.coalitions(model.categories, boundary, not model.family.shares_upset),
        *drawing.frames(chosen, seats[picked].tolist(), trails),
        *drawing.dots(names),
        *drawing.words(),
    ]
    if not legend:
        traces = [trace | {"showlegend": False} for trace in traces]
    note = " ".join(filter(None, [_about(model, boundary, lattice), excerpt]))
    return Hasse(pixel_frame(traces, theme, width, height, 2 if legend else 0), note, lattice, boxes, width)


def _about(model: Model, boundary: int, lattice: Lattice) -> str:
    label = quoted(model.categories[boundary + 1])
    sentences = [f"Each box is a set of criteria. Under it are the projects that meet just those {label} thresholds."]
    if left_out := [model.criteria[i].name for i in members(everyone(len(model.criteria)) & ~lattice.criteria)]:
        sentences.append(f"Left out, since no threshold there counts for {label}: {some_of(left_out, _NAMED)}.")
    if model.tolerated:
        sentences.append("A veto can still rule a project out.")
    return " ".join(sentences)


def _excerpt(drawn: int, minimal: int | None, whole: bool) -> str:
    share = "some" if minimal is None else "all" if drawn == minimal else f"{drawn} of {minimal:,}"
    refusal = f"The whole lattice is drawn for up to {MOST_WHOLE} criteria. " if whole else ""
    return f"{refusal}Drawn: the sets that are just enough ({share}), and some that fall one short."
