"""Write a table so that it reads back as it was, and so that no text becomes a formula."""

import csv
import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from decimal import Decimal
from os import PathLike
from pathlib import Path
from typing import Any, Self

from ncs_core.errors import InputError
from ncs_core.model import Model
from ncs_core.problem import Direction, Table
from ncs_core.problem.frames import GROUP_SUFFIX, REVIEWS_PREFIX, reviews_text
from ncs_core.saving import save
from ncs_core.tables.cells import cells_of, readings_of
from ncs_core.tables.numbers import beyond_doubt, names_unit, number_text, parse_number
from ncs_core.tables.roles import rating_position
from ncs_core.tables.scales import COMPUTED, IGNORE, RATING_PREFIX, SCALE, Reading, Role, declared
from ncs_core.tables.sheet import Column, cell_text
from ncs_core.tables.spelling import shielded
from ncs_core.text import free_name

MODEL_HEADER = "Model rating"
HEADING = {"bold": True, "bg_color": "#E8ECF2", "text_wrap": True}
PERCENT = {"num_format": "0.0##%"}
FAINT = {"font_color": "#666666"}
_LONGEST_XLSX_CELL = 32_767


def holds_numbers(column: Column) -> bool:
    return column.scale == Role.CONFIDENCE or (
        column.scale.partition(" (")[0] in tuple(Direction) and " < " not in column.scale
    )


def in_percent(header: str, unit: str) -> bool:
    """A spreadsheet keeps 45% as 0.45, so a column into which people may type that must do the same."""
    return unit == "%" or (not unit and names_unit(header, "%"))


def _scale_cell(reading: Reading) -> str:
    if reading.role in (Role.NAME, Role.MEMBER):
        return SCALE if reading.role is Role.NAME else reading.role.value
    cell = f"{reading.scale} ({reading.unit})" if reading.unit else reading.scale
    taken_for = declared(reading.header, cell)
    return f"{reading.role}: {cell}" if taken_for and taken_for.role is Role.MEMBER else cell


def _whole_scale_cell(column: Column) -> str:
    return f"{column.scale}{GROUP_SUFFIX}{column.group}" if column.group else column.scale


def export_columns(table: Table, model: Model | None = None) -> list[Column]:
    """Units go in the scale row, so that scores stay plain numbers."""
    readings = readings_of(table)
    columns = [Column(r.header, tuple(cells_of(table, replace(r, unit=""))), _scale_cell(r), r.group) for r in readings]
    rating = next(at for at, reading in enumerate(readings) if reading.role is Role.RATING)
    rivals = {at: replace(columns[at], cells=()) for at in (*range(1, len(table.criteria) + 1), rating)}
    if rating_position(rivals, or_last=not table.members) != rating:
        columns[rating] = replace(columns[rating], scale=f"{RATING_PREFIX} {readings[rating].scale}")
    for name, reviews in table.reviews.items():
        columns.append(Column(REVIEWS_PREFIX + name, tuple(map(reviews_text, reviews)), f"reviews ({table.merge})"))
    if model is not None:
        scores = model.scores_of(table)
        labels = replace(table, categories=model.categories).range_labels(
            model.sort(scores), model.sort(scores, hopeful=True)
        )
        columns.append(Column(free_name(MODEL_HEADER, [each.header for each in columns]), tuple(labels), COMPUTED))
    return columns


def table_csv(table: Table, model: Model | None = None) -> bytes:
    """In UTF-8, with the byte-order mark that Excel needs to show stars."""
    columns = [
        [
            shielded(column.header),
            shielded(_whole_scale_cell(column)),
            *map(beyond_doubt if holds_numbers(column) else shielded, column.cells),
        ]
        for column in export_columns(table, model)
    ]
    text = io.StringIO()
    csv.writer(text).writerows(zip(*columns, strict=True))
    return text.getvalue().encode("utf-8-sig")


class StoredNumber(float):
    """A cell's number with all its digits: XlsxWriter formats 16, and some need 17."""

    def __new__(cls, value: float | str, percent: bool) -> Self:
        return super().__new__(cls, Decimal(str(value)).scaleb(-2 * percent))

    def __init__(self, value: float | str, percent: bool) -> None:
        self._text = str(Decimal(str(value)).scaleb(-2)) if percent else number_text(float(value))

    def __format__(self, _: str) -> str:
        return self._text


@contextmanager
def new_workbook(file: io.BytesIO) -> Iterator[Any]:
    import xlsxwriter

    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        yield book


def write_text(page: Any, row: int, column: int, text: str, style: Any = None) -> None:
    """Write a cell that is never a formula, a link or markup."""
    if len(text) > _LONGEST_XLSX_CELL:
        raise InputError(f"Excel cannot hold the long cell that starts {text[:40]!r}. Export as CSV.")
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would copy this into the file as XML.
        page.write_rich_string(row, column, text[0], text[1], text[2:], *([style] if style else []))
    elif text:
        page.write_string(row, column, text, style)
    else:
        page.write_blank(row, column, None, style)


def _is_plain_number(cell: str) -> bool:
    return bool((number := parse_number(cell)) and cell_text(number.value) == cell)


def write_columns(book: Any, page: Any, columns: list[Column]) -> None:
    """The header, the scale row and the projects, from the top left corner."""
    indented, percentage = book.add_format({"indent": 1}), book.add_format(PERCENT)
    for position, column in enumerate(columns):
        numeric = holds_numbers(column) or (
            column.scale == IGNORE and all(map(_is_plain_number, set(column.cells) - {""}))
        )
        scale = declared(column.header, column.scale)
        percent = holds_numbers(column) and in_percent(column.header, scale.unit if scale else "")
        top: dict[str, object] = {"text_wrap": True, "valign": "top"} | (
            {"align": "right"} if numeric else {"indent": 1}
        )
        write_text(page, 0, position, column.header, book.add_format(top | HEADING))
        write_text(
            page, 1, position, _whole_scale_cell(column), book.add_format(top | {"italic": True, "bottom": 1} | FAINT)
        )
        for row, cell in enumerate(column.cells, start=2):
            if not cell:
                continue
            if numeric:
                page.write_number(row, position, StoredNumber(cell, percent))
            else:
                write_text(page, row, position, cell)
        longest = max(map(len, (column.header, column.scale, *column.cells[:200])))
        page.set_column(
            position, position, min(max(longest + 7, 12), 44), percentage if percent else None if numeric else indented
        )
    page.freeze_panes(2, 1)


def table_xlsx(table: Table, model: Model | None = None) -> bytes:
    file = io.BytesIO()
    with new_workbook(file) as book:
        write_columns(book, book.add_worksheet("Projects"), export_columns(table, model))
    return file.getvalue()


def write_table(table: Table, path: str | PathLike[str], model: Model | None = None) -> None:
    """As CSV or xlsx, by the ending of `path`."""
    path = Path(path)
    writer = {".csv": table_csv, ".xlsx": table_xlsx}.get(path.suffix.lower())
    if writer is None:
        raise InputError(f"Cannot write {path.name}: its name must end in .csv or .xlsx.")
    save(path, writer(table, model))
