"""Read a table from a file, pasted text or a DataFrame."""

from dataclasses import replace

import pandas as pd

from ncs_core.errors import InputError
from ncs_core.model import Model
from ncs_core.problem import Table
from ncs_core.tables.build import build_table
from ncs_core.tables.files import Source, contents, decoded, text_rows
from ncs_core.tables.guess import column_roles, read_columns
from ncs_core.tables.layout import sheet_of_frame, sheet_of_rows
from ncs_core.tables.numbers import same_unit
from ncs_core.tables.pymcda import is_pymcda, pymcda_sheet
from ncs_core.tables.scales import IGNORE, Reading, Role, declared, ordered, scale_text
from ncs_core.tables.sheet import Column, Sheet
from ncs_core.tables.spreadsheets import is_workbook, workbook_rows
from ncs_core.text import listed


def read_sheet(source: Source, *, sheet: str | None = None) -> Sheet:
    """The cells as text. `sheet` chooses among a workbook's sheets."""
    if isinstance(source, pd.DataFrame):
        return sheet_of_frame(source)
    data = contents(source)
    if isinstance(data, bytes) and is_workbook(data):
        rows, separator = workbook_rows(data, sheet), ""
    else:
        rows, separator = text_rows(decoded(data))
    return pymcda_sheet(rows, separator) if is_pymcda(rows) else sheet_of_rows(rows, separator)


def read_table(source: Source, *, sheet: str | None = None, like: Model | None = None) -> Table:
    """Read a path, a file object or a DataFrame, or raise InputError.

    With `like`, the table gets that model's criteria and categories, its other columns become extras, and it needs no
    rating column.
    """
    cells = read_sheet(source, sheet=sheet)
    if like is not None:
        return _table_like(cells, like)
    readings = read_columns(cells)
    if questions := [reading.question for reading in readings if reading.question]:
        raise InputError(
            "Some columns need a scale. Under the header, add a row that starts with 'scale' and says for each of them"
            " max, min, peak, ignore, or its words from worst to best, such as C < B < A.",
            questions,
        )
    return build_table(cells, readings)


def _table_like(sheet: Sheet, model: Model) -> Table:
    headers = [column.header for column in sheet.columns]
    positions = {header.casefold(): at for at, header in enumerate(headers)} | {h: at for at, h in enumerate(headers)}
    found = [positions.get(each.name, positions.get(each.name.casefold())) for each in model.criteria]
    if absent := [
        repr(each.name) for each, at in zip(model.criteria, found, strict=True) if at is None or found.count(at) > 1
    ]:
        raise InputError(f"The model needs a column for {listed(absent)}. The table has {listed(headers)}.")
    known = {
        at: Reading(each.name, Role.CRITERION, scale_text(each), unit=each.unit)
        for at, each in zip(found, model.criteria, strict=True)
        if at is not None
    }
    for at, reading in known.items():
        _check_unit(sheet.columns[at], reading.unit, typed=not sheet.separator)
    roles = column_roles(sheet, known)
    others = [at for at in range(len(headers)) if at not in known]
    order, readings = [*known, *others], list(known.values())
    for at in others:
        if at not in roles or roles[at].role is Role.CRITERION:
            readings.append(Reading(headers[at], Role.EXTRA, IGNORE))
        else:
            readings.append(
                replace(roles[at], scale=ordered(model.categories)) if roles[at].role is Role.RATING else roles[at]
            )
    table = build_table(replace(sheet, columns=tuple(sheet.columns[at] for at in order)), readings)
    return replace(table, criteria=model.criteria, categories=model.categories)


def _check_unit(column: Column, unit: str, *, typed: bool) -> None:
    """Scores in another unit than the model's would be sorted wrongly, without a sign of it."""
    stated = reading.unit if (reading := declared(column.header, column.scale)) else ""
    if stated and unit and not same_unit(stated, unit):
        raise InputError(f"{column.header} is in {stated}, but the model has it in {unit}.")
    if "%" not in (unit, found := stated or column.numbers.unit) or found == unit:
        return
    sizes = abs(column.numbers.known)
    if found == "%" and not unit:
        raise InputError(
            f"{column.header} is in %, but the model has plain numbers. Write it as the model's table did."
        )
    if typed and sizes.any() and sizes.max() <= 1:
        raise InputError(
            f"The model has {column.header} in %, but these scores look like fractions. Write 12.5 for 12.5%, or if"
            " they are percentages already, write 'max (%)' or 'min (%)' in the scale row."
        )
