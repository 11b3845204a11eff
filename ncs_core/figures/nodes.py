"""What is known of each coalition at one boundary: its standing, and the projects that sit on it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from ncs_core.figures.labels import clipped
from ncs_core.figures.lattice import Lattice, are_minimal
from ncs_core.model import Model
from ncs_core.problem import Table
from ncs_core.text import quoted
from ncs_core.upsets import Upset
from ncs_core.words.rule import coalition_name

ForcedUpsets = Sequence[tuple[Upset, Upset]]

OPEN, AGAINST = "?", "!"
_LISTED_PROJECTS = 8


@dataclass(frozen=True)
class Node:
    """`reach` is the best category for which the coalition suffices, or 0. `doubt` is OPEN, AGAINST or ''.

    `projects` counts those that sit on it, and `names` has the first few. `about` is plain text, its name first.
    """

    mask: int
    sufficient: bool
    minimal: bool
    reach: int
    doubt: str
    projects: int
    names: list[str]
    overruled: bool
    about: list[str]


def describe(
    model: Model,
    table: Table,
    boundary: int,
    lattice: Lattice,
    masks: np.ndarray,
    forced: ForcedUpsets | None,
    overruled: Collection[str],
) -> list[Node]:
    reach = np.max([model.effective_upset(h).sufficient(masks) * (h + 1) for h in lattice.alike], axis=0).tolist()
    minimal = are_minimal(lattice.upset, masks).tolist()
    if forced:
        least, most = forced[boundary]
        needed = least.sufficient(masks | lattice.always | lattice.idle)
        allowed = most.sufficient(masks | lattice.always)
    scores, label = model.scores_of(table), quoted(model.categories[boundary + 1])
    seats, vetoed = model.coalitions(scores, boundary) & lattice.criteria, model.vetoed(scores, boundary).any(axis=1)
    struck = np.zeros(len(table), dtype=bool)
    struck[list(map(table.row, overruled))] = True
    nodes = []
    for position, mask in enumerate(masks.tolist()):
        sufficient = reach[position] > boundary
        standing = "just enough" if minimal[position] else "enough" if sufficient else "not enough"
        name = coalition_name(model.criteria, mask)
        lines = [f"{name if mask else name.capitalize()}: {standing} for {label}"]
        if reach[position] not in (0, boundary + 1) and not model.family.shares_upset:
            lines.append(f"Enough up to {quoted(model.categories[reach[position]])}")
        doubt, reason = _doubt(sufficient, needed[position], allowed[position]) if forced else ("", "")
        rows = np.flatnonzero(seats == mask)
        listed = np.concatenate([rows[struck[rows]], rows[~struck[rows]]])[:_LISTED_PROJECTS]
        lines += [*filter(None, [reason]), *(_project_line(table, row, struck[row], vetoed[row]) for row in listed)]
        if len(rows) > len(listed):
            lines.append(f"and {len(rows) - len(listed):,} more")
        guests = len(rows), table.names_of(listed), bool(struck[rows].any())
        nodes.append(Node(mask, sufficient, minimal[position], reach[position], doubt, *guests, lines))
    return nodes


def _doubt(sufficient: bool, in_least: bool, in_most: bool) -> tuple[str, str]:
    if in_most and not in_least:
        return OPEN, "The ratings leave this open, given these thresholds"
    if in_least and not in_most:
        return AGAINST, "The ratings need it both ways, given these thresholds"
    if sufficient == in_least:
        return "", "The ratings force this, given these thresholds"
    return AGAINST, "The ratings force the opposite, given these thresholds"


def _project_line(table: Table, row: int, overruled: bool, vetoed: bool) -> str:
    notes = [table.rating_label(row) or "not rated", *compress(["overruled", "vetoed"], [overruled, vetoed])]
    return f"• {clipped(table.names[row], 40)} ({', '.join(notes)})"
