"""Read a column's cells as scores, ratings or names."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ncs_core.errors import InputError
from ncs_core.problem import UNRATED, Criterion, Reviews
from ncs_core.problem.frames import STANDS_ASIDE
from ncs_core.tables.numbers import CLOCK, CONVENTIONS, ON_SCREEN, Convention, is_multiplier, names_unit, number_text
from ncs_core.tables.ratings import LOCKS, Levels
from ncs_core.tables.reviews import parse_reviews
from ncs_core.tables.sheet import Column, Sheet
from ncs_core.tables.spelling import is_missing
from ncs_core.text import counted, free_name

MAX_CONFIDENCE = 1_000_000
_MOST_DETAILS = 1000


class CellReader:
    """Reads columns and collects their bad cells, so that one error lists them all.

    `marks` are the decimal marks that the file is seen to use. A `convention` overrides all such evidence.
    """

    def __init__(self, sheet: Sheet, marks: Collection[str] = (), convention: Convention | None = None) -> None:
        self._sheet, self._marks, self._convention = sheet, marks, convention
        self._faults: list[tuple[int, Column, str]] = []

    def _note(self, column: Column, faults: dict[int, str]) -> None:
        self._faults += [(row, column, complaint) for row, complaint in faults.items()]

    def check(self) -> None:
        if not self._faults:
            return
        faults = sorted(self._faults, key=lambda fault: fault[0])
        details = [
            f"{self._sheet.place(row)}, {column.header}: {column.cells[row][:200]!r} {complaint}."
            for row, column, complaint in faults[:_MOST_DETAILS]
        ]
        if len(faults) > _MOST_DETAILS:
            details.append(f"And {len(faults) - _MOST_DETAILS:,} more.")
        raise InputError(f"{counted(len(faults), 'cell')} cannot be read.", details)

    def _each(self, column: Column, parse: Callable[[str], Any], blank: Any, complaint: str) -> list[Any]:
        parsed = {cell: parse(cell) for cell in set(column.cells)}
        if bad := {cell for cell, value in parsed.items() if value is None}:
            self._note(column, {row: complaint for row, cell in enumerate(column.cells) if cell in bad})
            parsed |= dict.fromkeys(bad, blank)
        return [parsed[cell] for cell in column.cells]

    def _convention_of(self, column: Column) -> Convention:
        if self._convention is not None:
            return self._convention
        numbers = column.numbers
        if marks := numbers.marks or self._marks:
            return CONVENTIONS[next(iter(marks))] if len(marks) == 1 else {}
        # Commas between cells go with decimal points, unless 1.234 stands among the likes of 980.
        doubtful = [abs(number.value) for number in numbers.unusual.values() if number.doubt]
        return (
            ON_SCREEN if doubtful and self._sheet.separator == "," and max(doubtful) >= max(abs(numbers.known)) else {}
        )

    def numbers(self, column: Column, unit: str = "") -> tuple[np.ndarray, str]:
        """The values and their unit, which is the one that most cells have unless one is given."""
        numbers, header = column.numbers, column.header
        named = next((each for each in (numbers.unit, *numbers.units) if names_unit(header, each)), "")
        expected = CLOCK if numbers.unit == CLOCK else unit or named or numbers.unit
        # Under a header in other units, such as "(months)" over "2 years", a bare number could be in either.
        bare = expected != CLOCK and (bool(unit or named) or not (is_multiplier(expected) or "(" in header))
        values, faults = numbers.settled(self._convention_of(column), expected, bare=bare)
        self._note(column, faults)
        # A workbook shows the cells under "Share (%)" as percentages, whether or not the scale has that unit.
        own = numbers.unit == expected != CLOCK and not (column.scale and named == "%")
        return values, unit or (expected if own else "")

    def scores(self, column: Column, criterion: Criterion) -> tuple[np.ndarray, Criterion]:
        if not criterion.levels:
            values, unit = self.numbers(column, criterion.unit)
            return values, replace(criterion, unit=unit)
        levels = Levels(criterion.levels)

        def score(cell: str) -> float | None:
            position = levels.find(cell)
            return np.nan if position is None and is_missing(cell) else position

        return np.array(self._each(column, score, np.nan, levels.complaint), dtype=float), criterion

    def ratings(self, column: Column, categories: Sequence[str]) -> np.ndarray:
        """(2, m) the lowest and highest categories."""
        levels = Levels(categories)
        ends = self._each(column, levels.rating, (UNRATED, UNRATED), levels.complaint)
        return np.array(ends, dtype=np.int64).reshape(-1, 2).T.copy()

    def votes(self, column: Column, categories: Sequence[str]) -> list[int]:
        levels = Levels(categories)
        return self._each(column, levels.vote, UNRATED, f"{levels.complaint}, nor {STANDS_ASIDE!r}")

    def reviews(self, column: Column) -> tuple[Reviews, ...]:
        return tuple(self._each(column, parse_reviews, (), "is not a list of single scores, such as 'Ann: 3 | Ben: 4'"))

    def locks(self, column: Column) -> np.ndarray:
        return np.array(self._each(column, lambda cell: LOCKS.get(cell.casefold()), False, "is not yes or no"), bool)

    def confidences(self, column: Column) -> np.ndarray:
        values = np.nan_to_num(self.numbers(column)[0], nan=1.0)
        rounded = values.clip(0.01, MAX_CONFIDENCE).round(2)
        complaint = f"is not a confidence: write a number from 0.01 to {MAX_CONFIDENCE:,}, with at most two decimals"
        self._note(column, dict.fromkeys(np.flatnonzero(abs(values - rounded) > 1e-9).tolist(), complaint))
        return rounded

    def names(self, column: Column, taken: Collection[str] = ()) -> tuple[str, ...]:
        """A project with no name gets a free one."""
        used = {*taken, *column.cells}
        if "" not in used and len(used) == len(taken) + len(column.cells):
            return column.cells
        names, first_rows = list(column.cells), dict.fromkeys(taken, "another project")
        for row, name in enumerate(column.cells):
            if not name:
                names[row] = free_name(f"p{len(taken) + row + 1}", used)
            elif name in first_rows:
                self._note(column, {row: f"is also the name of {first_rows[name]}: give each project its own"})
            else:
                first_rows[name] = self._sheet.place(row).lower()
        return tuple(names)

    def extra(self, column: Column) -> tuple[str, ...]:
        """Text as it is, but 1.234 in a file of decimal commas is spelled 1234 while that is still known."""
        if set(self._marks) != {","} or column.numbers.words or "." in column.numbers.marks:
            return column.cells
        cells = list(column.cells)
        for row, number in column.numbers.unusual.items():
            if number.doubt == ".":
                cells[row] = f"{number_text(round(number.value * 1000))} {number.unit}".strip()
        return tuple(cells)
