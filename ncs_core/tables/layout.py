"""Find the header, the scale row and the projects among a file's rows."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

import pandas as pd

from ncs_core.errors import InputError
from ncs_core.tables.clutter import without_clutter
from ncs_core.tables.files import Rows
from ncs_core.tables.numbers import parse_number
from ncs_core.tables.scales import COMPUTED, IGNORE, SCALE, checked_levels, declared, ordered
from ncs_core.tables.sheet import SPARE_ROWS, UNCALCULATED, Column, Sheet, cell_text, check_size, series_cells
from ncs_core.tables.spelling import cleaned, free_name, one_line
from ncs_core.tables.vocabulary import star_count

_TOP = 50
_MOST_CELLS = 30_000_000


def sheet_of_rows(rows: Rows, separator: str = "") -> Sheet:
    width = max(map(len, rows), default=0)
    if width * len(rows) > _MOST_CELLS:
        check_size(0, width)
    filled = [cells for cells in map(cleaned, zip_longest(*rows, fillvalue="")) if any(cells)]
    check_size(len(rows), len(filled), slack=SPARE_ROWS)
    if len(filled) < 2:
        found = "has only one column" if filled else "is empty"
        raise InputError(f"This table {found}. It needs a header row, then a row a project, in columns.")
    grid = Sheet(tuple(Column("", cells) for cells in filled), range(1, len(rows) + 1)).without_blank_rows()
    start = _header_row(list(zip(*(column.cells[:_TOP] for column in grid.columns), strict=True)))
    columns = tuple(Column(one_line(column.cells[start]), column.cells[start + 1 :]) for column in grid.columns)
    sheet = _with_scale_row(Sheet(columns, grid.rows[start + 1 :], separator))
    if not any(column.scale for column in sheet.columns):
        _refuse_missing_header(sheet, grid.rows[start])
    _refuse_uncalculated(sheet)
    return _with_headers(without_clutter(sheet))


def sheet_of_frame(frame: pd.DataFrame) -> Sheet:
    """An index of names counts as the first column, and an ordered Categorical brings its scale."""
    check_size(len(frame), frame.shape[1], slack=1)
    columns = []
    if frame.index.name is not None or (not pd.api.types.is_integer_dtype(frame.index) and len(frame)):
        columns.append(Column(one_line(cell_text(frame.index.name)), series_cells(frame.index), SCALE))
    for label, series in frame.items():
        header, scale = one_line(cell_text(label)), ""
        if isinstance(series.dtype, pd.CategoricalDtype) and series.dtype.ordered:
            scale = ordered(checked_levels(header, series_cells(series.dtype.categories)))
        columns.append(Column(header, series_cells(series), scale))
    return _with_headers(_with_scale_row(Sheet(tuple(columns), range(1, len(frame) + 1)).without_blank_rows()))


def _is_value(cell: str) -> bool:
    return bool(parse_number(cell) or star_count(cell))


def _is_scale_row(cells: Sequence[str]) -> bool:
    """It is labelled "scale"; or it has no label, in a table without names, and holds nothing but scales."""
    filled = [one_line(cell) for cell in cells if cell]
    scales = [cell for cell in filled if cell.casefold() != SCALE and declared("", cell)]
    if SCALE in map(str.casefold, filled):
        return bool(scales) or not any(map(_is_value, filled))
    return len(scales) == len(filled) > 0 and any(" < " in cell or cell[0].isalpha() for cell in scales)


def _header_row(top: list[tuple[str, ...]]) -> int:
    """The first row that is about as wide as the table. The rows above it are titles."""
    widths = [sum(map(bool, cells[1:])) for cells in top]
    wide = [row for row, width in enumerate(widths) if 2 * width >= max(widths)]
    for row in range(1, min(len(top), wide[0] + 3)):
        if (
            widths[row - 1]
            and _is_scale_row(top[row])
            and (row <= wide[0] + 1 or not any(map(_is_value, top[row - 1])))
        ):
            return row - 1
    first = wide[0]
    for row in wide[1:3]:
        if widths[row] > widths[first] and not any(map(_is_value, top[row][1:])):
            first = row
    return first


def _with_scale_row(sheet: Sheet) -> Sheet:
    """Sorting a spreadsheet moves the scale row, so a labelled one counts wherever it stands."""
    if not sheet.columns or not len(sheet):
        return sheet
    names = sheet.columns[0].cells
    for row in [0, *(names.index(label) for label in (SCALE, SCALE.title()) if label in names)]:
        cells = [column.cells[row] for column in sheet.columns]
        if _is_scale_row(cells):
            scaled = [
                replace(column, scale=one_line(cell) or column.scale)
                for column, cell in zip(sheet.columns, cells, strict=True)
            ]
            kept = tuple(column for column in scaled if column.scale != COMPUTED)
            return replace(sheet, columns=kept).without_rows({row}).without_blank_rows()
    return sheet


def _refuse_uncalculated(sheet: Sheet) -> None:
    for column in sheet.columns:
        if not sheet.separator and column.scale != IGNORE and UNCALCULATED in column.cells:
            raise InputError(
                f"Row {sheet.rows[column.cells.index(UNCALCULATED)]}, {column.header}: the formula has no result."
                " Open the file in a spreadsheet program and save it again."
            )


def _refuse_missing_header(sheet: Sheet, row: int) -> None:
    headed = [column for column in sheet.columns[1:] if column.header]
    if all(_is_value(column.header) or column.header in column.cells for column in headed) and not all(
        column.header in column.cells for column in sheet.columns
    ):
        raise InputError(f"Row {row} holds a project, not headers. Add a first row that names each column.")


def _with_headers(sheet: Sheet) -> Sheet:
    """Every column gets a header of its own. In text, a cell past the last header means that its row has slipped."""
    columns = [column for column in sheet.columns if column.header or any(column.cells)]
    last = max((position for position, column in enumerate(columns) if column.header), default=0)
    if sheet.separator and (strays := columns[last + 1 :]):
        raise InputError(
            f"Some rows have more cells than the header. Quote any cell that holds a {sheet.separator!r},"
            " or give the column a header.",
            (
                f"Row {row}: {cell!r} has no header."
                for row, cell in zip(sheet.rows, strays[0].cells, strict=True)
                if cell
            ),
        )
    check_size(len(sheet), len(columns))
    taken = {column.header for column in columns}
    for position, column in enumerate(columns):
        if not column.header:
            header = free_name(f"Column {position + 1}" if position else "Project", taken)
            columns[position] = replace(column, header=header, scale=column.scale or (IGNORE if position else SCALE))
    return replace(sheet, columns=tuple(columns))
