"""Read lincs' problem, model and alternatives."""

import re
from dataclasses import dataclass, replace
from functools import cache
from math import inf

import numpy as np

from ncs_core.errors import InputError
from ncs_core.formats.float32 import LARGEST, shortest, weights_upset
from ncs_core.formats.lincs_schema import (
    Intervals,
    ModelFile,
    NumberCriterion,
    ProblemFile,
    RootsEntry,
    Thresholds,
    WordCriterion,
    parsed,
)
from ncs_core.model import Model
from ncs_core.problem import NEVER, Criterion, Direction, Span, Table
from ncs_core.tables.build import assemble, check_shape
from ncs_core.tables.cells import headers_of, readings_of
from ncs_core.tables.files import text_rows
from ncs_core.tables.numbers import ON_SCREEN
from ncs_core.tables.ratings import Levels
from ncs_core.tables.scales import checked_levels
from ncs_core.tables.sheet import Column, Sheet, check_size
from ncs_core.tables.spelling import cleaned, one_line
from ncs_core.text import counted, free_name, listed
from ncs_core.upsets import Roots, coalition

_DIRECTIONS = {"decreasing": Direction.MIN, "antitone": Direction.MIN, "single-peaked": Direction.PEAK}


@dataclass(frozen=True)
class Problem:
    """`table` has the criteria and categories, and no projects."""

    table: Table
    entries: list[NumberCriterion | WordCriterion]


def read_problem(text: str) -> Problem:
    file = parsed(text, ProblemFile, "lincs problem")
    criteria = [
        Criterion(entry.name, levels=checked_levels(entry.name, entry.ordered_values))
        if isinstance(entry, WordCriterion)
        else Criterion(entry.name, _DIRECTIONS.get(entry.preference_direction, Direction.MAX))
        for entry in file.criteria
    ]
    names = [each.name for each in criteria]
    categories = checked_levels("The rating", [each.name for each in file.ordered_categories])
    table = replace(
        Table.of(criteria, np.empty((0, len(criteria))), categories),
        name_header=free_name("Project", names),
        rating_header=free_name("Rating", names),
    )
    check_shape(headers_of(table), len(criteria), len(categories))
    return Problem(table, file.criteria)


def read_alternatives(text: str, problem: Problem) -> Table:
    rows, _ = text_rows(re.sub(r"(?m)^#.*", "", text), ",")
    numbered = {number: row for number, row in enumerate(rows, start=1) if any(row)}
    expected = ["name", *(each.name for each in problem.table.criteria), "category"]
    headers = list(map(one_line, numbered.pop(min(numbered)))) if numbered else []
    if absent := [repr(header) for header in expected if header not in headers]:
        raise InputError(f"These alternatives do not match the problem: they need a column for {listed(absent)}.")
    check_size(len(numbered), 0)
    if ragged := [
        f"Row {at} has {counted(len(row), 'cell')}." for at, row in numbered.items() if len(row) != len(headers)
    ]:
        raise InputError(f"Each alternative needs {len(headers)} cells.", ragged)
    readings = readings_of(problem.table)
    positions = map(headers.index, expected)
    cells = (cleaned([row[position] for row in numbered.values()]) for position in positions)
    columns = map(Column, (reading.header for reading in readings), cells, strict=True)
    table = assemble(Sheet(tuple(columns), list(numbered)), readings, ON_SCREEN)
    scores = [_as_lincs(entry, column) for entry, column in zip(problem.entries, table.scores.T, strict=True)]
    return replace(table, scores=np.column_stack(scores))


def _as_lincs(entry: NumberCriterion | WordCriterion, values: np.ndarray) -> np.ndarray:
    if (abs(values) > LARGEST).any():
        raise InputError(f"{entry.name} has a number that is too large for lincs.")
    return shortest(values) if entry.value_type == "real" else values


def read_model(text: str, problem: Problem) -> Model:
    file, table = parsed(text, ModelFile, "lincs model"), problem.table
    size, boundaries = len(table.criteria), len(table.categories) - 1
    _require(
        len(file.accepted_values) == size, f"it needs accepted values for {counted(size, 'criterion', 'criteria')}"
    )
    _require(len(file.sufficient_coalitions) == boundaries, f"it needs {counted(boundaries, 'set')} of coalitions")
    spans = list(map(_spans, table.criteria, problem.entries, file.accepted_values, strict=True))
    _require(all(len(each) == boundaries for each in spans), f"each criterion needs {counted(boundaries, 'threshold')}")
    weighted, upsets = cache(weights_upset), []
    for entry in file.sufficient_coalitions:
        if isinstance(entry, RootsEntry):
            _require(all(i < size for root in entry.upset_roots for i in root), "a root names an unknown criterion")
        else:
            _require(len(entry.criterion_weights) == size, f"it needs {counted(size, 'weight')}")
        upsets.append(
            Roots.of(size, map(coalition, entry.upset_roots))
            if isinstance(entry, RootsEntry)
            else weighted(tuple(entry.criterion_weights))
        )
    return Model(table.criteria, table.categories, tuple(zip(*spans, strict=True)), tuple(upsets)).checked()


def _require(holds: bool, fault: str) -> None:
    if not holds:
        raise InputError(f"This lincs model does not match its problem: {fault}.")


def _spans(
    criterion: Criterion, entry: NumberCriterion | WordCriterion, accepted: Thresholds | Intervals
) -> list[Span]:
    peaked = criterion.direction is Direction.PEAK
    _require(
        isinstance(accepted, Intervals) == peaked, f"{criterion.name} needs {'intervals' if peaked else 'thresholds'}"
    )
    if isinstance(accepted, Intervals):
        spans = [NEVER if ends is None else Span(*ends) for ends in accepted.intervals]
    else:
        spans = [NEVER if word is None else criterion.span(_score(criterion, word)) for word in accepted.thresholds]
    return spans if isinstance(entry, WordCriterion) else [_opened(entry, span) for span in spans]


def _score(criterion: Criterion, word: str) -> float:
    position = Levels(criterion.levels).find(word)
    return criterion.score(word) if position is None else float(position)


def _opened(entry: NumberCriterion, span: Span) -> Span:
    """A span that runs to the end of the criterion's range has no limit on that side."""
    if span == NEVER:
        return span
    ends = np.clip([*span, entry.min_value, entry.max_value], -LARGEST, LARGEST)
    low, high, least, most = _as_lincs(entry, ends).tolist()
    _require(low <= high, f"an interval of {entry.name} ends before it starts")
    return Span(-inf if low <= least else low, inf if high >= most else high)
