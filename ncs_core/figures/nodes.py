"""What is known of each coalition at one boundary: its standing, and the projects that sit on it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from ncs_core.figures.labels import clipped, escaped, wrapped
from ncs_core.figures.lattice import are_minimal
from ncs_core.model import Model
from ncs_core.problem import Table
from ncs_core.upsets import Upset
from ncs_core.words.rule import coalition_name

ForcedUpsets = Sequence[tuple[Upset, Upset]]

OPEN, AGAINST = "?", "!"
_LISTED_PROJECTS = 8


@dataclass(frozen=True)
class Node:
    """`reach` is the best category for which the coalition suffices. `doubt` is OPEN, AGAINST or ''.

    `projects` counts those that sit on it, and `names` has the first few.
    """

    mask: int
    sufficient: bool
    minimal: bool
    reach: int
    doubt: str
    projects: int
    names: list[str]
    overruled: bool
    hover: str


def projects_on(model: Model, table: Table, boundary: int, mask: int) -> list[str]:
    """The projects that reach the boundary's profile on exactly these criteria. A missing score does not reach it."""
    return table.names_of(np.flatnonzero(model.coalitions(model.scores_of(table), boundary) == mask))


def describe(
    model: Model,
    table: Table,
    boundary: int,
    masks: np.ndarray,
    seats: np.ndarray,
    forced: ForcedUpsets | None,
    overruled: Collection[int],
) -> list[Node]:
    """`seats` has each project's coalition, and `overruled` holds rows."""
    reach = np.sum([upset.sufficient(masks) for upset in model.upsets], axis=0).tolist()
    minimal = are_minimal(model.upsets[boundary], masks).tolist()
    bounds = [upset.sufficient(masks).tolist() for upset in forced[boundary]] if forced else None
    scores, label = model.scores_of(table), model.categories[boundary + 1]
    struck = np.zeros(len(table), dtype=bool)
    struck[list(overruled)] = True
    nodes = []
    for position, mask in enumerate(masks.tolist()):
        sufficient = reach[position] > boundary
        standing = "Minimal sufficient" if minimal[position] else "Sufficient" if sufficient else "Insufficient"
        lines = [f"<b>{line}</b>" for line in wrapped(coalition_name(model.criteria, mask), 50, 8)]
        lines.append(escaped(f"{standing} for {label}"))
        if reach[position] not in (0, boundary + 1) and not model.family.shares_upset:
            lines.append(escaped(f"Sufficient up to {model.categories[reach[position]]}"))
        doubt, reason = _doubt(sufficient, bounds[0][position], bounds[1][position]) if bounds else ("", "")
        rows = np.flatnonzero(seats == mask)
        listed = np.concatenate([rows[struck[rows]], rows[~struck[rows]]])[:_LISTED_PROJECTS]
        vetoed = map(any, model.vetoed(scores[listed], boundary))
        if reason:
            lines.append(reason)
        lines += [_project_line(table, row, struck[row], veto) for row, veto in zip(listed, vetoed, strict=True)]
        if len(rows) > len(listed):
            lines.append(f"and {len(rows) - len(listed):,} more")
        crossed, hover = bool(struck[rows].any()), "<br>".join(lines)
        nodes.append(
            Node(
                mask,
                sufficient,
                minimal[position],
                reach[position],
                doubt,
                len(rows),
                table.names_of(listed),
                crossed,
                hover,
            )
        )
    return nodes


def _doubt(sufficient: bool, in_least: bool, in_most: bool) -> tuple[str, str]:
    if in_most and not in_least:
        return OPEN, "The ratings leave this open, given these profiles"
    if in_least and not in_most:
        return AGAINST, "The ratings need it both ways, given these profiles"
    if sufficient == in_least:
        return "", "The ratings force this, given these profiles"
    return AGAINST, "The ratings force the opposite, given these profiles"


def _project_line(table: Table, row: int, overruled: bool, vetoed: bool) -> str:
    notes = [table.rating_label(row) or "not rated", *compress(["overruled", "vetoed"], [overruled, vetoed])]
    return escaped(f"• {clipped(table.names[row], 40)} ({', '.join(notes)})")
