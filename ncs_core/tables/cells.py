"""A table's columns as text and as numbers."""

import numpy as np
import pandas as pd

from ncs_core.errors import InputError
from ncs_core.problem import Criterion, Table
from ncs_core.problem.frames import member_header, vote_labels
from ncs_core.tables.cell_reader import CellReader
from ncs_core.tables.numbers import CONVENTIONS, ON_SCREEN, number_text, parse_number
from ncs_core.tables.scales import IGNORE, Reading, Role, member_name, ordered, scale_text
from ncs_core.tables.sheet import Column, Sheet
from ncs_core.text import free_name, listed


def headers_of(table: Table) -> list[str]:
    criteria, members = (each.name for each in table.criteria), map(member_header, table.members)
    return [table.name_header, *criteria, *table.extras, *members, table.rating_header]


def criterion_called(table: Table, header: str) -> Criterion | None:
    """None for an extra column."""
    if header in table.extras:
        return None
    for criterion in table.criteria:
        if criterion.name == header:
            return criterion
    known = listed([*(each.name for each in table.criteria), *table.extras])
    raise InputError(f"The table has no column of scores called {header!r}. It has {known}.")


def scale_of(table: Table, header: str) -> str:
    """A column's cell in the scale row."""
    if header == table.rating_header:
        return ordered(table.categories)
    criterion = criterion_called(table, header)
    return scale_text(criterion) if criterion else IGNORE


def readings_of(table: Table, *, details: bool = False) -> list[Reading]:
    """The columns that write a table out. Those for locks and confidences come with `details`, or when in use."""
    readings = [
        Reading(table.name_header, Role.NAME),
        *(
            Reading(each.name, Role.CRITERION, scale_text(each), unit=each.unit, group=each.group)
            for each in table.criteria
        ),
        *(Reading(header, Role.EXTRA, IGNORE) for header in table.extras),
        *(Reading(member_header(name), Role.MEMBER) for name in table.members),
        Reading(table.rating_header, Role.RATING, ordered(table.categories)),
    ]
    if details or table.locked.any() or (table.confidence != 1).any():
        for header, role in (("Locked", Role.LOCK), ("Confidence", Role.CONFIDENCE)):
            readings.append(Reading(free_name(header, headers_of(table)), role, role.value))
    return readings


def _score_cells(criterion: Criterion, scores: np.ndarray, unit: str) -> list[str]:
    if criterion.levels:
        return np.array([*criterion.levels, ""], dtype=object)[np.nan_to_num(scores, nan=-1).astype(int)].tolist()
    suffix = unit if unit in ("", "%") else f" {unit}"
    # A unit that only the scale row can carry stays out of the cells, which must read back.
    if (number := parse_number(f"1{suffix}")) is None or (number.value, number.unit) != (1, unit):
        suffix = ""
    values, positions = np.unique(scores, return_inverse=True)
    texts = [text and text + suffix for text in map(number_text, values.tolist())]
    return np.array(texts, dtype=object)[positions].tolist()


def cells_of(table: Table, reading: Reading, rows: slice = slice(None)) -> list[str]:
    match reading.role:
        case Role.NAME:
            return list(table.names[rows])
        case Role.CRITERION:
            column = table.column(reading.header)
            return _score_cells(table.criteria[column], table.scores[rows, column], reading.unit)
        case Role.EXTRA:
            return list(table.extras[reading.header][rows])
        case Role.RATING:
            return table.decision_labels(rows)
        case Role.MEMBER:
            votes = table.votes[rows, table.members.index(member_name(reading.header))]
            return np.array(vote_labels(table), dtype=object)[votes].tolist()
        case Role.LOCK:
            return np.where(table.locked[rows], "yes", "").tolist()
        case _:
            return _score_cells(Criterion(reading.header), table.confidence[rows], "")


def table_cells(table: Table, rows: slice | None = None, *, details: bool = False) -> pd.DataFrame:
    """The text that an editor shows, and that `replace_cells` takes back."""
    readings = readings_of(table, details=details)
    return pd.DataFrame({each.header: cells_of(table, each, rows or slice(None)) for each in readings}, dtype="str")


def column_cells(table: Table, header: str) -> list[str]:
    """The text of a criterion or an extra column."""
    if criterion := criterion_called(table, header):
        return _score_cells(criterion, table.scores[:, table.column(header)], criterion.unit)
    return list(table.extras[header])


def column_scores(table: Table, header: str, criterion: Criterion) -> tuple[np.ndarray, Criterion]:
    """A column's text, read on the scale of `criterion`."""
    column = Column(header, tuple(column_cells(table, header)))
    marks = column.numbers.marks
    convention = CONVENTIONS[next(iter(marks))] if len(marks) == 1 else ON_SCREEN
    reader = CellReader(Sheet((column,), range(1, len(table) + 1)), convention=convention)
    scores = reader.scores(column, criterion)
    reader.check()
    return scores


def column_numbers(table: Table, header: str) -> np.ndarray:
    """(m,) the numbers of a criterion or an extra column, NaN where it is blank."""
    if (criterion := criterion_called(table, header)) and not criterion.levels:
        return table.scores[:, table.column(header)]
    try:
        return column_scores(table, header, Criterion(header))[0]
    except InputError as error:
        raise InputError(f"{header} does not hold plain numbers.", error.details) from None


def number_columns(table: Table) -> list[str]:
    """The headers for which `column_numbers` has an answer."""

    def has_numbers(header: str) -> bool:
        try:
            return not np.isnan(column_numbers(table, header)).all()
        except InputError:
            return False

    return [each.name for each in table.criteria if not each.levels] + list(filter(has_numbers, table.extras))
