"""Make a sheet of a file's rows or of a DataFrame."""

import re
from dataclasses import replace
from itertools import zip_longest

import pandas as pd

from ncs_core.errors import InputError
from ncs_core.problem.frames import SCALES
from ncs_core.tables.clutter import without_clutter, without_figures
from ncs_core.tables.files import BLANKS, Rows
from ncs_core.tables.head import group_row, header_row, is_value, scaled, scales_in, with_scale_row
from ncs_core.tables.scales import IGNORE, SCALE, checked_levels, ordered
from ncs_core.tables.sheet import (
    MAX_COLUMNS,
    SPARE_ROWS,
    UNCALCULATED,
    Column,
    Sheet,
    cell_text,
    check_size,
    series_cells,
)
from ncs_core.tables.spelling import cleaned, is_missing, one_line, plain_words
from ncs_core.tables.vocabulary import says_cost, says_key, says_name, says_note, says_rating, star_count
from ncs_core.text import free_name, some_of

_TOP = 50
_DETAILS = ("locked", "confidence")
_CRITERIA_LABEL = re.compile(r"(?:criteri(?:on|a)|criteres?|kriteri(?:um|en)|indicators?|attributes?)(?: projects?)?")
_MOST_CELLS = 30_000_000


def sheet_of_rows(rows: Rows, separator: str = "") -> Sheet:
    width = max(map(len, rows), default=0)
    if width * len(rows) > _MOST_CELLS:
        check_size(0, width)
    filled = [cells for cells in map(cleaned, zip_longest(*rows, fillvalue="")) if any(cells)]
    if len(filled) < 2:
        found = "has only one column" if filled else "is empty"
        raise InputError(f"This table {found}. It needs a header row, then a row a project, in columns.")
    grid = Sheet(tuple(Column("", cells) for cells in filled), range(1, len(rows) + 1), separator).without_blank_rows()
    start = header_row([tuple(grid.cells(row)) for row in range(min(_TOP, len(grid)))])
    above = grid.cells(start - 1) if start else None
    groups = above and group_row(above, grid.cells(start))
    grid = grid.set_aside(range(start - bool(groups)), "titles")
    grid = grid.without_rows({0}) if groups else _upright(grid)
    check_size(len(grid), len(grid.columns), slack=SPARE_ROWS)
    columns = tuple(Column(one_line(column.cells[0]), column.cells[1:]) for column in grid.columns)
    if above and groups:
        # A header that is merged over both rows stands in the upper one.
        columns = tuple(
            replace(column, group=group) if column.header else replace(column, header=one_line(upper))
            for column, group, upper in zip(columns, groups, above, strict=True)
        )
    sheet = with_scale_row(replace(grid, columns=columns, rows=grid.rows[1:]))
    if not any(column.scale for column in sheet.columns):
        _refuse_missing_header(sheet, grid.rows[0])
    _refuse_uncalculated(sheet)
    sheet = _with_headers(without_clutter(sheet))
    return _without_slips(sheet, rows, grid.rows[0]) if separator and not sheet.transposed else sheet


def sheet_of_frame(frame: pd.DataFrame) -> Sheet:
    """An index of names is the first column. An ordered Categorical brings its scale, and `to_frame` them all."""
    check_size(len(frame), frame.shape[1], slack=1)
    columns, scales = [], frame.attrs.get(SCALES, {})
    if frame.index.name is not None or (not pd.api.types.is_integer_dtype(frame.index) and len(frame)):
        columns.append(Column(one_line(cell_text(frame.index.name)), series_cells(frame.index), SCALE))
    for label, series in frame.items():
        header, scale = one_line(cell_text(label)), ""
        if isinstance(series.dtype, pd.CategoricalDtype) and series.dtype.ordered:
            scale = ordered(checked_levels(header, series_cells(series.dtype.categories)))
        columns.append(scaled(Column(header, series_cells(series), scale), scales.get(label, "")))
    sheet = Sheet(tuple(columns), range(1, len(frame) + 1)).without_blank_rows()
    return _with_headers(sheet if scales else without_figures(with_scale_row(sheet)))


def _upright(grid: Sheet) -> Sheet:
    """With a row a project, where the file has a column for each."""
    if not 2 < len(grid) <= MAX_COLUMNS:
        return grid
    (corner, *headers), labels = grid.cells(0), grid.columns[0].cells[1:]
    if any(map(says_rating, headers)) or scales_in(grid.cells(1)):
        return grid
    starred = [[bool(star_count(cell)) for cell in grid.cells(row)[1:] if cell] for row in range(1, len(grid))]
    by_stars = any(len(row) > 1 and all(row) for row in starred) and 2 * sum(map(any, starred)) <= len(starred)
    by_label = says_rating(labels[-1]) and plain_words(labels[-1]) != ["star"]
    named = _CRITERIA_LABEL.fullmatch(" ".join(plain_words(corner))) and not all(map(any, starred))
    if not (by_stars or by_label or named):
        return grid
    columns = [Column("", tuple(grid.cells(row))) for row in range(len(grid))]
    columns[0] = Column("", (corner if says_name(corner) else "Project", *headers))
    turned = replace(grid, columns=tuple(columns), rows=range(1, len(headers) + 2), transposed=True)
    return turned.noting("Each column was read as a project, and each row as a criterion.")


def _refuse_uncalculated(sheet: Sheet) -> None:
    for column in sheet.columns:
        if not sheet.separator and column.scale != IGNORE and UNCALCULATED in column.cells:
            raise InputError(
                f"Row {sheet.rows[column.cells.index(UNCALCULATED)]}, {column.header}: the formula has no result."
                " Open the file in a spreadsheet program and save it again."
            )


def _refuse_missing_header(sheet: Sheet, row: int) -> None:
    """Years or numbers may head the criteria, but then another header is a telling word."""
    headers = [column.header for column in sheet.columns]
    if all(column.header in column.cells for column in sheet.columns):
        return
    telling = any(says(header) for header in headers for says in (says_name, says_key, says_rating, says_cost))
    like_cells = [is_value(each.header) or each.header in each.cells for each in sheet.columns[1:] if each.header]
    numeric = [each.header for each in sheet.columns[1:] if each.is_numeric and not is_missing(each.header)]
    valued = bool(numeric) and all(map(is_value, numeric))
    if (not telling and (valued or any(set(header) <= set("★*") for header in headers if header))) or all(like_cells):
        raise InputError(
            f"The header is missing: row {row} holds a project, not headers. Add a first row that names each column."
        )


def _without_slips(sheet: Sheet, rows: Rows, header: int) -> Sheet:
    """In text, a row with too few cells may lack any of them, and not just the last."""
    headers = rows[header - 1]
    width = max(at for at, header in enumerate(headers, 1) if header.strip())
    needed = width
    while needed > 1 and (says_rating(last := headers[needed - 1]) or says_note(last) or last.casefold() in _DETAILS):
        needed -= 1
    short = [row for row, number in enumerate(sheet.rows) if 1 < len(rows[number - 1]) < needed]
    if short and (len(short) == len(sheet) or sheet.separator == BLANKS):
        count = len(rows[sheet.rows[short[0]] - 1])
        raise InputError(
            f"{width} headers stand over {count} cells in {sheet.place(short[0]).lower()}. Give each row a cell for"
            " each header, with ? for a missing score, and quote a header that has a blank in it."
        )
    if short:
        places = some_of([sheet.place(row).lower() for row in short], 6)
        return sheet.noting(f"Too few cells stand in {places}. The last ones were taken to be blank.")
    return sheet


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
