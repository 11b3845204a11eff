"""Write a table and a model as lincs' files."""

import csv
import io
from itertools import compress
from math import inf, isfinite
from typing import Any

import numpy as np

from ncs_core.errors import InputError
from ncs_core.formats.float32 import LARGEST, shortest
from ncs_core.model import Model
from ncs_core.problem import ALWAYS, NEVER, Criterion, Direction, Span, Table
from ncs_core.tables.spelling import shielded
from ncs_core.text import decimal, listed, some_of
from ncs_core.upsets import members

FILES = ("problem.yml", "alternatives.csv", "unrated.csv", "model.yml")
_DIRECTIONS = {Direction.MAX: "increasing", Direction.MIN: "decreasing", Direction.PEAK: "single-peaked"}
_LARGEST_INTEGER = 2**31 - 2
_MOST_ROOTS = 50_000
Entry = dict[str, Any]


def lincs_files(table: Table, model: Model | None = None) -> dict[str, str]:
    """problem.yml and alternatives.csv; unrated.csv if a project is; model.yml with a model. Extras are left out."""
    if model is not None and not model.matches_columns(table):
        raise InputError("The model and the table must have the same criteria and categories to be written for lincs.")
    if faults := _inexpressible(table, model):
        raise InputError("lincs' files cannot express some of this.", faults)
    spans = list(zip(*model.profiles, strict=True)) if model else [()] * len(table.criteria)
    entries, accepted, cells = zip(*map(_criterion, table.criteria, table.scores.T, spans, strict=False), strict=True)
    categories = [{"name": shielded(label)} for label in table.categories]
    files = {
        "problem.yml": _yaml("classification-problem", criteria=list(entries), ordered_categories=categories),
        "alternatives.csv": _alternatives(table, cells, table.rated),
    }
    if not table.rated.all():  # among the others, lincs would learn them as the worst
        files["unrated.csv"] = _alternatives(table, cells, ~table.rated)
    if model is not None:
        coalitions = [_roots(model, boundary) for boundary in model.boundaries]
        files["model.yml"] = _yaml(
            "ncs-classification-model", accepted_values=list(accepted), sufficient_coalitions=coalitions
        )
    return files


def _inexpressible(table: Table, model: Model | None) -> list[str]:
    def some(names: list[str]) -> str:
        return some_of(names, 5)

    features = {
        "A missing score": np.isnan(table.scores).any(axis=1),
        "A score too large for float32": (abs(table.scores) > LARGEST).any(axis=1),
        "A range of ratings": table.lowest != table.highest,
        "A locked rating": table.locked,
        "A confidence other than 1": table.confidence != 1,
        "A line break in a name": np.array(["\n" in name for name in table.names], dtype=bool),
    }
    faults = [f"{what}: {some(table.names_of(np.flatnonzero(rows)))}." for what, rows in features.items() if rows.any()]
    tolerated = zip(table.criteria, zip(*(model and model.tolerated) or (), strict=True), strict=False)
    if vetoed := [criterion.name for criterion, spans in tolerated if set(spans) != {ALWAYS}]:
        faults.append(f"A veto: on {listed(vetoed)}.")
    reserved = [each.name for each in table.criteria if each.name in ("name", "category")]
    return faults + [f"A criterion called {name!r}, which is one of lincs' own columns." for name in reserved]


def _yaml(kind: str, **entries: Any) -> str:
    import yaml

    document = {"kind": kind, "format_version": 1, **entries}
    return yaml.safe_dump(document, allow_unicode=True, sort_keys=False, default_flow_style=None)


def _alternatives(table: Table, cells: tuple[list[Any], ...], rows: np.ndarray) -> str:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerow(["name", *(shielded(each.name) for each in table.criteria), "category"])
    ratings = table.range_labels(table.lowest, table.highest)
    # lincs skips a name such as "#1" as a comment, even in quotes.
    names = (f" {name}" if name.startswith("#") else shielded(name) for name in table.names)
    writer.writerows(compress(zip(names, *cells, map(shielded, ratings), strict=True), rows))
    return text.getvalue()


def _roots(model: Model, boundary: int) -> Entry:
    """Weights too go as roots: lincs adds them in float32, where twelve twelfths fall short of 1."""
    if (roots := model.upsets[boundary].minimal(_MOST_ROOTS)) is None:
        label = model.categories[boundary + 1]
        raise InputError(f"The rule for {label} has too many minimal sufficient coalitions to list them for lincs.")
    return {"kind": "roots", "upset_roots": [members(root) for root in roots]}


def _criterion(criterion: Criterion, scores: np.ndarray, spans: tuple[Span, ...]) -> tuple[Entry, Entry, list[Any]]:
    """Its entry in the problem, its entry in the model, and its cells."""
    entry: Entry = {"name": shielded(criterion.name)}
    if criterion.levels:
        words = list(map(shielded, criterion.levels))
        thresholds = [None if span == NEVER else words[int(max(span.low, 0))] for span in spans]
        entry |= {"value_type": "enumerated", "ordered_values": words}
        return entry, {"kind": "thresholds", "thresholds": thresholds}, [words[int(score)] for score in scores]
    numbers = np.concatenate([scores, [end for span in spans for end in span if isfinite(end)]])
    whole = bool(((numbers == numbers.round()) & (abs(numbers) <= _LARGEST_INTEGER)).all())
    if not whole:
        spans = tuple(_rounded(criterion, span, scores) for span in spans)
        scores = shortest(scores)
    # The range stops short of every threshold, since one on its end stands for "always".
    ends = [end for span in spans for end in span if isfinite(end)]
    margins = [end + step * max(1, int(abs(end) / 1e6) * (not whole)) for end in ends for step in (-1, 1)]
    covered = np.concatenate([scores, margins]) if len(scores) or margins else np.zeros(1)
    least, most = float(np.floor(covered.min())), float(np.ceil(covered.max()))
    kind = int if whole else float
    least, most = kind(least), kind(max(most, least + 1))
    entry |= {"value_type": "integer" if whole else "real", "preference_direction": _DIRECTIONS[criterion.direction]}
    entry |= {"min_value": least, "max_value": most}
    closed = [None if span == NEVER else [kind(max(span.low, least)), kind(min(span.high, most))] for span in spans]
    if criterion.direction is Direction.PEAK:
        accepted: Entry = {"kind": "intervals", "intervals": closed}
    else:
        side = 1 if criterion.direction is Direction.MIN else 0
        accepted = {"kind": "thresholds", "thresholds": [pair and pair[side] for pair in closed]}
    return entry, accepted, scores.astype(kind).tolist()


def _rounded(criterion: Criterion, span: Span, scores: np.ndarray) -> Span:
    """The span in float32, with each score of the table on the same side as before."""
    singles, ends = scores.astype(np.float32), []
    for end, inward in zip(span, (inf, -inf), strict=True):
        if isfinite(end):
            outside = scores < end if inward > 0 else scores > end
            single = np.float32(np.clip(end, -LARGEST, LARGEST))
            if (singles[outside] == single).any():
                if (singles[~outside] == single).any():
                    raise InputError(
                        f"lincs keeps about seven digits, too few to tell apart the scores of {criterion.name} on"
                        f" either side of the threshold {decimal(end)}."
                    )
                single = np.nextafter(single, np.float32(inward))
            end = float(shortest(float(single)))
        ends.append(end)
    return Span(*ends) if ends[0] <= ends[1] else NEVER
