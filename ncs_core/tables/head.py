"""Find the header, the row of groups above it and the scale row below it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from ncs_core.problem.frames import GROUP_SUFFIX
from ncs_core.tables.numbers import parse_number
from ncs_core.tables.scales import COMPUTED, SCALE, declared
from ncs_core.tables.sheet import (
    Column,
    Sheet,
)
from ncs_core.tables.spelling import is_missing, one_line, plain_words
from ncs_core.tables.vocabulary import star_count

_NEAR_TOP = 4
_GROUP_LABELS = ("group", "groups")
_DIRECTION_LABEL = re.compile(
    r"(?:preference )?directions?|preferences?|sense?|goal|type|min max|max min|better|objective"
)
_DIRECTION_SIGNS = dict.fromkeys(("+", "1", "+1", "benefit", "gain", "up", "higher", "more", "high"), "max")
_DIRECTION_SIGNS |= dict.fromkeys(("-", "−", "-1", "cost", "down", "lower", "less", "low"), "min")


def is_value(cell: str) -> bool:
    return bool(parse_number(cell) or star_count(cell))


def scales_in(cells: Sequence[str]) -> list[str] | None:
    """The scales of a row that is labelled "scale", or holds nothing but directions and orders. Else None."""
    label, *rest = cells = [one_line(cell) for cell in cells]
    if SCALE in map(str.casefold, cells):
        scales = any(cell.casefold() != SCALE and declared("", cell) for cell in cells)
        return cells if scales or not any(map(is_value, cells)) else None
    if _DIRECTION_LABEL.fullmatch(" ".join(plain_words(label))):
        dash_is_blank = not set(rest) <= {"+", "-", ""}
        cells = [
            "",
            *("" if cell == "-" and dash_is_blank else _DIRECTION_SIGNS.get(cell.casefold(), cell) for cell in rest),
        ]
    elif label and not declared("", label):  # under any other label, only plain directions count
        cells = ["", *rest]
        if sum(found.scale in ("min", "max") for cell in rest if (found := declared("", cell))) < 2:
            return None
    filled = [cell for cell in cells if not is_missing(cell)]
    worded = any(" < " in cell or cell[0].isalpha() or cell in "↑↓▲▼" for cell in filled)
    if not worded or not all(declared("", cell) for cell in filled):
        return None
    return ["" if is_missing(cell) else cell for cell in cells]


def header_row(top: list[tuple[str, ...]]) -> int:
    """The first row that is about as wide as the table. The rows above it are titles."""
    widths = [sum(map(bool, cells[1:])) for cells in top]
    wide = [row for row, width in enumerate(widths) if 2 * width >= max(widths)]
    for row in range(1, min(len(top), wide[0] + 3)):
        if widths[row - 1] and scales_in(top[row]) and (row <= wide[0] + 1 or not any(map(is_value, top[row - 1]))):
            return row - 1
    first = wide[0]
    if first + 1 < len(top) and _completes(top[first], top[first + 1]):
        return first + 1
    for row in wide[1:3]:
        grouped = row == first + 1 and _repeats(top[first]) and not _repeats(top[row])
        if (widths[row] > widths[first] or (grouped and widths[row] == widths[first])) and not any(
            map(is_value, top[row][1:])
        ):
            first = row
    return first


def _completes(upper: Sequence[str], lower: Sequence[str]) -> bool:
    """Whether these are one header in two rows, with cells merged down and across."""
    beside = sum(bool(cell) and not above for above, cell in zip(upper, lower, strict=True))
    return bool(upper[0] and not lower[0] and beside) and not any(map(is_value, lower)) and not scales_in(lower)


def _repeats(cells: Sequence[str]) -> bool:
    return any(left and left == right for left, right in pairwise(cells))


def group_row(above: Sequence[str], headers: Sequence[str]) -> list[str] | None:
    """Each column's group, if the row above the header names groups and is no title.

    A merged cell leaves blanks to the right of its name. A dash stands for no group.
    """
    label, *cells = map(one_line, above)
    names = [cell for cell, header in zip(cells, headers[1:], strict=True) if cell and header]
    titled = len(names) < 2 or (label and headers[0]) or any(is_value(each) or each.endswith(":") for each in names)
    if (titled or scales_in(above)) and label.casefold() not in _GROUP_LABELS:
        return None
    if not _repeats(cells):
        for at in range(1, len(cells)):
            cells[at] = cells[at] or cells[at - 1]
    return ["", *("" if is_missing(cell) else cell for cell in cells)]


def scaled(column: Column, cell: str) -> Column:
    scale, _, group = cell.partition(GROUP_SUFFIX)
    return replace(column, scale=scale or column.scale, group=group or column.group)


def with_scale_row(sheet: Sheet) -> Sheet:
    """Sorting a spreadsheet moves the scale row, so a labelled one counts wherever it stands."""
    if not sheet.columns or not len(sheet):
        return sheet
    names = sheet.columns[0].cells
    for row in [*range(min(_NEAR_TOP, len(sheet))), *(names.index(each) for each in (SCALE, "Scale") if each in names)]:
        if cells := scales_in(sheet.cells(row)):
            columns = map(scaled, sheet.columns, cells, strict=True)
            kept = tuple(column for column in columns if column.scale != COMPUTED)
            return replace(sheet, columns=kept).without_rows({row}).without_blank_rows()
    return sheet
