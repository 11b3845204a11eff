"""The rows among the projects that are not projects: units, repeated headers, totals and footnotes."""

import re

import numpy as np

from ncs_core.tables.sheet import Column, Sheet
from ncs_core.tables.spelling import is_missing, plain_words

_RULE = re.compile(r"|:?-{2,}:?|`{3}\w*")
_TOTALS = {"total", "totals", "grand total", "sum", "average", "mean", "totaux", "somme", "moyenne"}


def without_clutter(sheet: Sheet) -> Sheet:
    """A table whose scale row speaks of every column, as an export's does, is taken as it stands."""
    if not len(sheet) or all(column.scale for column in sheet.columns):
        return sheet
    sheet = sheet.without_rows(_repeated_headers(sheet) | _footnotes(sheet) | _rules(sheet))
    if len(sheet) > 1 and _holds_units(sheet):
        sheet = sheet.without_rows({0})
    last = len(sheet)
    while last > 2 and " ".join(plain_words(sheet.columns[0].cells[last - 1])) in _TOTALS:
        last -= 1
    return sheet.without_rows({row for row in range(last, len(sheet)) if _sums_up(sheet, row, last)})


def _repeated_headers(sheet: Sheet) -> set[int]:
    first = sheet.columns[0]
    rows = (row for row, cell in enumerate(first.cells) if cell == first.header)
    return {row for row in rows if all(column.cells[row] == column.header for column in sheet.columns)}


def _footnotes(sheet: Sheet) -> set[int]:
    """Lone cells at the end, below an empty row."""
    start = row = len(sheet)
    while row > 1 and not any(column.cells[row - 1] for column in sheet.columns[1:]):
        row -= 1
        if sheet.rows[row] > sheet.rows[row - 1] + 1:
            start = row
    return set(range(start, len(sheet)))


def _rules(sheet: Sheet) -> set[int]:
    """The dashes and the fence of a table pasted from Markdown."""
    return {row for row in (0, len(sheet) - 1) if all(_RULE.fullmatch(column.cells[row]) for column in sheet.columns)}


def _holds_units(sheet: Sheet) -> bool:
    """Whether the first row has no name, and nothing but words above numbers."""

    def is_unit(column: Column) -> bool:
        return is_missing(column.cells[0]) or (column.is_numeric and 0 in column.numbers.words[:1])

    name, *others = sheet.columns
    unnamed = is_missing(name.cells[0]) or name.cells[0].casefold() in ("unit", "units")
    return unnamed and all(is_unit(column) and not re.match("[0-9*★]", column.cells[0]) for column in others)


def _sums_up(sheet: Sheet, row: int, projects: int) -> bool:
    """Whether most numbers in `row` are the sum or the mean of their column. A project may well be called Total."""
    matches = []
    for column in sheet.columns[1:]:
        values, stated = column.numbers.values[:projects], column.numbers.values[row]
        if len(known := values[~np.isnan(values)]) and not np.isnan(stated):
            places = len(re.sub(r"^[^.,]*$|.*[.,]|[^0-9]", "", column.cells[row]))
            figures = np.array([known.sum(), known.mean()])
            matches.append(np.isclose(figures, stated, rtol=1e-9, atol=0.5 * 0.1**places).any())
    return 2 * sum(matches) > len(matches)
