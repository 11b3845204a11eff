"""Edits to the projects: cells changed, and rows added, removed or sorted."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ncs_core.errors import InputError
from ncs_core.problem import Criterion, Direction, Reviews, Table, stars
from ncs_core.problem.frames import member_header
from ncs_core.tables.build import assemble
from ncs_core.tables.cells import column_numbers, criterion_called, number_columns, readings_of
from ncs_core.tables.numbers import ON_SCREEN, is_multiplier
from ncs_core.tables.sheet import Column, Sheet, check_size, series_cells
from ncs_core.text import listed


def empty_table() -> Table:
    return Table.of([Criterion(f"Criterion {number}") for number in (1, 2, 3)], np.empty((0, 3)), stars(3))


def replace_cells(table: Table, cells: pd.DataFrame, rows: slice | None = None) -> Table:
    """The table with `rows` (by default, all) replaced by an edited frame of `table_cells`."""
    start, stop, _ = (rows or slice(None)).indices(len(table))
    stop = max(start, stop)
    needed = readings_of(table)
    readings = [each for each in readings_of(table, details=True) if each in needed or each.header in cells]
    if sorted(map(str, cells.columns)) != sorted(headers := [each.header for each in readings]):
        raise InputError(f"The edited rows must have the table's columns: {listed(headers)}.")
    columns = tuple(Column(header, series_cells(cells[header])) for header in headers)
    sheet = Sheet(columns, range(start + 1, start + 1 + len(cells))).without_blank_rows()
    check_size(len(table) - (stop - start) + len(sheet), 0)
    before, after = table.take(range(start)), table.take(range(stop, len(table)))
    others = before.names + after.names
    part = assemble(sheet, readings, ON_SCREEN, others)
    for old, new in zip(table.criteria, part.criteria, strict=True):
        if others and new.unit != old.unit and is_multiplier(new.unit) and f"({new.unit})" not in old.name:
            raise InputError(f"The other scores of {old.name} have no {new.unit}. Write a plain number.")
    part = replace(part, reviews=_carried_reviews(table.take(range(start, stop)), part)) if table.reviews else part
    criteria = tuple(replace(old, unit=new.unit) for old, new in zip(table.criteria, part.criteria, strict=True))
    return replace(before.followed_by(part).followed_by(after), criteria=criteria)


def renamed_in_place(old: Sequence[str], new: Sequence[str]) -> dict[str, str]:
    """New names by old ones, where a name gave its place to a new one."""
    if old == new:
        return {}
    before, after = set(old), set(new)
    return {was: now for was, now in zip(old, new, strict=False) if was not in after and now not in before}


def _carried_reviews(old: Table, new: Table) -> dict[str, tuple[Reviews, ...]]:
    """The editor does not show the single scores, so they follow their project's name."""
    renamed = renamed_in_place(old.names, new.names)
    rows = {renamed.get(name, name): row for row, name in enumerate(old.names)}
    return {key: tuple(cells[rows[n]] if n in rows else () for n in new.names) for key, cells in old.reviews.items()}


def sorted_by(table: Table, header: str) -> Table:
    """Best first by a criterion or the rating, and alphabetically by any other column. Blanks come last."""
    if header == table.rating_header:
        return table.take(np.argsort(-(table.lowest + table.highest), kind="stable"))
    if header in (members := list(map(member_header, table.members))):
        return table.take(np.argsort(-table.votes[:, members.index(header)], kind="stable"))
    if header != table.name_header and (criterion := criterion_called(table, header)):
        sign = 1 if criterion.direction is Direction.MIN else -1
        return table.take(np.argsort(sign * table.scores[:, table.column(header)], kind="stable"))
    if header in number_columns(table):
        return table.take(np.argsort(column_numbers(table, header), kind="stable"))
    cells = table.extras.get(header, table.names)
    return table.take(sorted(range(len(table)), key=lambda row: (not cells[row], _natural(cells[row]))))


def _natural(text: str) -> list[str]:
    """So that p2 comes before p10."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split("([0-9]+)", text.casefold())]
