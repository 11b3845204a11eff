"""A table's cells as text, before they are given a meaning."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta
from functools import cached_property
from itertools import compress

import numpy as np
import pandas as pd

from ncs_core.errors import InputError
from ncs_core.problem import MAX_PROJECTS
from ncs_core.tables.numbers import Numbers, beyond_doubt, number_text, parse_numbers
from ncs_core.tables.spelling import cleaned, is_missing
from ncs_core.text import some_of

MAX_COLUMNS = 250
# Room for titles, empty rows and notes, before it is known which rows are projects.
SPARE_ROWS = 1000
UNCALCULATED = "=uncalculated formula"


@dataclass(frozen=True)
class Column:
    """`scale` is its cell in the scale row, if there is one, and `group` the name that stands above its header."""

    header: str
    cells: tuple[str, ...]
    scale: str = ""
    group: str = ""

    @cached_property
    def numbers(self) -> Numbers:
        return parse_numbers(self.cells)

    @cached_property
    def words(self) -> dict[str, int]:
        """How often each cell stands, in order of appearance and without the blanks."""
        return {cell: count for cell, count in Counter(self.cells).items() if not is_missing(cell)}

    @property
    def is_numeric(self) -> bool:
        """Whether it is meant to hold numbers, a few slips aside."""
        return len(self.numbers.known) >= max(1, len(self.numbers.words))


@dataclass(frozen=True)
class Sheet:
    """`rows` has each project's row number in the file, or if it was `transposed`, its column's.

    `separator` is empty unless the file was text. `notes` say what was set aside or assumed on the way here.
    """

    columns: tuple[Column, ...]
    rows: Sequence[int]
    separator: str = ""
    notes: tuple[str, ...] = ()
    transposed: bool = False

    def __len__(self) -> int:
        return len(self.rows)

    def place(self, row: int) -> str:
        """Where a project stands in the file."""
        return f"{'Column' if self.transposed else 'Row'} {self.rows[row]}"

    def cells(self, row: int) -> list[str]:
        return [column.cells[row] for column in self.columns]

    def noting(self, note: str) -> Sheet:
        return replace(self, notes=(*self.notes, note))

    def set_aside(self, rows: Collection[int], what: str) -> Sheet:
        """Without these rows, and with a note that names them."""
        if not rows:
            return self
        named = [f"{self.place(row).lower()} (“{next(filter(None, self.cells(row)))[:40]}”)" for row in sorted(rows)]
        return self.without_rows(set(rows)).noting(f"Set aside as {what}: {some_of(named, 6)}.")

    def to_frame(self, rows: int | None = None) -> pd.DataFrame:
        """The first `rows` projects, for a preview."""
        return pd.DataFrame(
            {column.header: column.cells[:rows] for column in self.columns}, index=list(self.rows[:rows])
        )

    def without_rows(self, dropped: set[int]) -> Sheet:
        if not dropped:
            return self
        kept = [row not in dropped for row in range(len(self))]
        columns = tuple(replace(column, cells=tuple(compress(column.cells, kept))) for column in self.columns)
        return replace(self, columns=columns, rows=list(compress(self.rows, kept)))

    def without_blank_rows(self) -> Sheet:
        if any(all(column.cells) for column in self.columns):
            return self
        rows = zip(*(column.cells for column in self.columns), strict=True)
        return self.without_rows({row for row, cells in enumerate(rows) if not any(cells)})


def check_size(rows: int, columns: int, *, slack: int = 0) -> None:
    if rows > MAX_PROJECTS + slack:
        raise InputError(f"This table has too many rows: the limit is {MAX_PROJECTS:,} projects.")
    if columns > MAX_COLUMNS:
        raise InputError(f"This table has {columns:,} columns. The limit is {MAX_COLUMNS}.")


def cell_text(value: object) -> str:
    """A typed value of a workbook or a DataFrame."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, float | np.floating):
        # Through str, a float32 keeps its shortest decimal.
        return beyond_doubt(number_text(value if type(value) is float else float(str(value))))
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if value is None or value is pd.NA or value is pd.NaT:
        return ""
    return str(value.date() if isinstance(value, datetime) and value.time() == time() else value)


def series_cells(series: pd.Series | pd.Index) -> tuple[str, ...]:
    values = series.to_numpy() if series.dtype == np.float32 else series.tolist()
    return cleaned([cell_text(value) for value in values])
