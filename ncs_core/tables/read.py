"""Read a table from a file, pasted text or a DataFrame."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import wraps
from typing import Any, cast

import pandas as pd

from ncs_core.errors import InputError
from ncs_core.model import Model
from ncs_core.problem import Direction, Table
from ncs_core.tables.build import build_table
from ncs_core.tables.files import Source, contents, decoded, is_unicode, text_rows
from ncs_core.tables.guess import column_roles, read_columns
from ncs_core.tables.joining import joined
from ncs_core.tables.layout import sheet_of_frame, sheet_of_rows
from ncs_core.tables.matching import matched_columns, table_like
from ncs_core.tables.numbers import CLOCK
from ncs_core.tables.pymcda import is_pymcda, pymcda_sheet
from ncs_core.tables.reviews import merged_again
from ncs_core.tables.scales import IGNORE, MEMBER_PREFIX, RATING_PREFIX, Reading, Role, declared, ordered
from ncs_core.tables.sheet import Sheet
from ncs_core.tables.spelling import one_line
from ncs_core.tables.spreadsheets import is_workbook, workbook_rows
from ncs_core.tables.vocabulary import says_priority, says_rating
from ncs_core.text import counted, listed

_log = logging.getLogger(__name__)


def read_sheet(source: Source, *, sheet: str | None = None, encoding: str | None = None) -> Sheet:
    """The cells as text. `sheet` chooses among a workbook's sheets."""
    if isinstance(source, pd.DataFrame):
        return sheet_of_frame(source)
    data = contents(source)
    if isinstance(data, bytes) and is_workbook(data):
        rows, separator = workbook_rows(data, sheet), ""
    else:
        rows, separator = text_rows(decoded(data, encoding))
    cells = pymcda_sheet(rows, separator) if is_pymcda(rows) else sheet_of_rows(rows, separator)
    if separator and not encoding and not is_unicode(data):
        note = "The file is not in Unicode, and was read as cp1252 (Western). If letters look wrong, name its encoding."
        return cells.noting(note)
    return cells


def read_table(
    source: Source,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    scales: Mapping[str, str] | None = None,
    like: Model | None = None,
    merge: str | None = None,
) -> Table:
    """Read a path, a file object or a DataFrame, or raise InputError. What is set aside or assumed is logged.

    sheet: the sheet of a workbook.
    encoding: that of a text file, where it is neither Unicode nor Windows-1252.
    scales: by header, what the scale row would say, such as {"Cost": "min"}. They override the file's own.
    like: a model whose criteria and categories the table gets. Its other columns become extras, and it needs no rating.
    merge: how reviewers' scores become a project's: "mean" (the default), "median", "lowest" or "highest".
    """
    cells = with_scales(read_sheet(source, sheet=sheet, encoding=encoding), scales or {})
    if like is None:
        readings = read_columns(cells)
        _refuse_questions(readings, in_frame=isinstance(source, pd.DataFrame))
        table = build_table(cells, readings)
        notes = [*reading_notes(cells, readings), *panel_notes(cells, readings, table)]
    else:
        table, notes = table_like(cells, like, matched_columns(cells, like)), list(cells.notes)
    for note in notes:
        _log.warning("Note: %s", note)
    return merged_again(table, merge) if merge else table


def join_table(table: Table, source: Source, *, sheet: str | None = None, encoding: str | None = None) -> Table:
    """`table` with what a file or a DataFrame says of the same projects, such as a member's ballot.

    Members' ratings and reviewers' rows replace the table's. Other cells only fill its blanks.
    """
    return joined(table, read_sheet(source, sheet=sheet, encoding=encoding))


def with_scales(sheet: Sheet, scales: Mapping[str, str]) -> Sheet:
    """With these cells in its scale row."""
    columns, headers = list(sheet.columns), [column.header.casefold() for column in sheet.columns]
    for header, scale in scales.items():
        if (key := one_line(str(header)).casefold()) not in headers:
            known = listed(column.header for column in columns)
            raise InputError(f"There is no column called {header!r} to give a scale. The table has {known}.")
        at, cell = headers.index(key), one_line(scale if isinstance(scale, str) else ordered(scale))
        # Under "Priority", min says which end of the rating is best. It does not make a criterion of it.
        ranked = cell in (Direction.MIN, Direction.MAX) and says_priority(header)
        if ranked and (reading := column_roles(sheet).get(at)) and reading.role is Role.RATING:
            cell = f"{RATING_PREFIX} {cell}"
        was, now = (declared(columns[at].header, each) for each in (columns[at].scale, cell))
        if was and was.role is Role.MEMBER and now and now.role is Role.CRITERION and now.scale not in tuple(Direction):
            cell = f"{MEMBER_PREFIX} {cell}"
        columns[at] = replace(columns[at], scale=cell)
    return replace(sheet, columns=tuple(columns))


def reading_notes(sheet: Sheet, readings: Sequence[Reading]) -> list[str]:
    """What was set aside or assumed, in the rows and in the columns that have no scale."""
    notes = list(sheet.notes)
    for column, reading in zip(sheet.columns, readings, strict=True):
        if reading.role is Role.CRITERION and reading.scale in tuple(Direction) and column.numbers.unit == CLOCK:
            notes.append(f"{column.header} is read as a number: 1:30 is 90.")
        elif not column.scale and reading.role is Role.EXTRA:
            notes.append(f"{column.header} is kept as text: {reading.why}.")
        elif not column.scale and reading.role is Role.RATING and not (says_rating(column.header) or reading.question):
            notes.append(f"{column.header} is taken for {reading.why}.")
    return notes


def panel_notes(sheet: Sheet, readings: Sequence[Reading], table: Table) -> list[str]:
    """What was made of reviewers' rows, and of a row above the header."""
    notes = []
    if len(table) < len(sheet):
        notes.append(f"{len(sheet):,} reviewers' rows are merged into {counted(len(table), 'project')}.")
    if len(table.members) > sum(each.role is Role.MEMBER for each in readings):
        notes.append(f"{table.rating_header} differs between a project's rows, so it is each reviewer's own rating.")
    if table.groups and not any(column.scale for column in sheet.columns):
        notes.append(f"The row above the header groups the criteria as {listed(table.groups)}.")
    return notes


def _refuse_questions(readings: Sequence[Reading], *, in_frame: bool) -> None:
    def line(reading: Reading) -> str:
        ways = [f"{scale!r} if {label[0].lower()}{label[1:]}" for label, scale in reading.answers]
        ways = ways or ["its words from worst to best, such as 'C < B < A'"]
        return f"{reading.question} Give {listed([*ways, f'{IGNORE!r} to set it aside'], 'or')}."

    if asked := [each for each in readings if each.question]:
        in_file = (
            "in a row under the header that starts with 'scale', with scales= in the library, or with --scale COLUMN"
            " SCALE in the command"
        )
        how = f"with scales=, as in scales={{{asked[0].header!r}: ...}}" if in_frame else in_file
        raise InputError(f"Some columns need a scale. Give it {how}.", map(line, asked))


def takes_frames[**Arguments, Answer](function: Callable[Arguments, Answer]) -> Callable[Arguments, Answer]:
    """Let a DataFrame stand for any table among a function's arguments, and `scales=` say how to read it.

    Where the function is given a model, the frame is read as that model's table.
    """

    @wraps(function)
    def reading(*arguments: Any, scales: Mapping[str, str] | None = None, **keywords: Any) -> Answer:
        given = [*arguments, *keywords.values()]
        like = next((each for each in (*arguments, keywords.get("model")) if isinstance(each, Model)), None)
        if scales and not any(isinstance(each, pd.DataFrame) for each in given):
            raise InputError("scales= says how to read a DataFrame. This table has its scales already.")
        read: list[Any] = [read_table(x, scales=scales, like=like) if isinstance(x, pd.DataFrame) else x for x in given]
        return function(*read[: len(arguments)], **dict(zip(keywords, read[len(arguments) :], strict=True)))

    return cast(Callable[Arguments, Answer], reading)
