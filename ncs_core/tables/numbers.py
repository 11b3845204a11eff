"""Numbers as people write them: decimal commas, grouped thousands, units and percent signs."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import isfinite, nan
from typing import NamedTuple

import numpy as np

from ncs_core.tables.spelling import MISSING, is_missing

_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₩₽₺]|k[$€£]|EUR|USD|GBP|CHF|CAD|AUD|JPY|%)"
_NUMBER = re.compile(
    rf"(?P<sign>[+-]?) ?(?P<before>{_CURRENCY}?) ?(?P<late_sign>[+-]?) ?"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?[.,]?)(?P<power>(?:[eE][+-]?[0-9]+)?)"
    r"(?P<last_sign>(?:-(?! ?[^\W\d]))?) ?(?P<after>(?![OoIl]*[Oo][OoIl]*$)"  # 9OO is a slip, and no unit
    r"(?:/ ?[0-9]+|(?:[^\W\d_]|[%‰°$€£¥₹₩₽₺])[^0-9()<>]{0,15}(?:(?<=[mO])[23]e?)?)?|)"
)
_CLOCK = re.compile(r"([0-9]{1,4}):([0-5][0-9])(?::([0-5][0-9]))?")
# Stands for the unit of 1:30, which is read as 90: of minutes or of seconds, the cell does not say.
CLOCK = "h:mm"
# Thin spaces and full-width forms. Superscripts stay as they are: 10² is not 102.
_WIDE = re.compile("[\u2000-\u200a\u202f\u3000\uff01-\uffe6]")
_BLANKS = MISSING | {word.upper() for word in MISSING}
_SAME_SIGNS = str.maketrans("−–’٫", "--'.")
_WHOLE_PART = re.compile(r"[0-9]*|[1-9][0-9]{0,2}(?:(?P<group>[.,' ])(?:[0-9]{2,3}(?P=group))*[0-9]{3})")
_DOUBTFUL = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_PLAIN_COLUMN = re.compile(r"[0-9eE+.-]*|[0-9eE+,-]*")
_MULTIPLIER = re.compile(r"[%‰]|[$€£]? ?(?:[kKmMB]|[mb]n|Mio\.?|Md|thousands?|[mb]illions?) ?(?:[$€£]|[A-Z]{3})?")


# Whether each mark of a doubtful number is the decimal one. A mark that is left out stays in doubt.
Convention = Mapping[str, bool]
CONVENTIONS: dict[str, Convention] = {".": {".": True, ",": False}, ",": {".": False, ",": True}}
# The app shows decimal points, whatever its user's own habit is.
ON_SCREEN: Convention = {".": True}


class Number(NamedTuple):
    """One cell. `mark` is the decimal mark that it proves; `doubt` is a mark that may as well group thousands."""

    value: float
    unit: str = ""
    mark: str = ""
    doubt: str = ""


def parse_number(cell: str) -> Number | None:
    """None for anything but a finite number. A doubtful one, such as 1,234, gets its value as a decimal."""
    text = _WIDE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), cell)
    text = text.translate(_SAME_SIGNS).removeprefix("'").removesuffix(".-").removesuffix(",-")  # 900.- has no cents
    if clock := _CLOCK.fullmatch(text):
        return Number(60 * int(clock[1]) + int(clock[2]) + int(clock[3] or 0) / 60, CLOCK)
    if text.startswith("(") and text.endswith(")"):
        text = f"-{text[1:-1].strip()}"
    found = _NUMBER.fullmatch(text) if len(text) < 400 else None
    if not found or len(sign := found["sign"] + found["late_sign"] + found["last_sign"]) > 1:
        return None
    digits = found["digits"]
    last = max(".,", key=digits.rfind)
    mark = last if digits.count(last) == 1 else ""
    whole, _, fraction = digits.partition(mark) if mark else (digits, "", "")
    if not (grouping := _WHOLE_PART.fullmatch(whole)):
        return None
    value = float(f"{sign}{re.sub('[^0-9]', '', whole)}.{re.sub('[^0-9]', '', fraction)}{found['power']}")
    if not isfinite(value):
        return None
    unit = f"{found['before']} {found['after']}".strip()
    if _DOUBTFUL.fullmatch(digits) and not found["power"]:
        return Number(value, unit, doubt=mark)
    return Number(value, unit, mark or {".": ",", ",": "."}.get(grouping["group"], ""))


@dataclass(frozen=True)
class Numbers:
    """A column read as numbers. `values` is NaN for blanks and for the rows in `words`.

    `unusual` has the rows with a unit or a doubt, unless every number has the same `shared_unit` and no doubt.
    """

    values: np.ndarray
    marks: frozenset[str] = frozenset()
    words: tuple[int, ...] = ()
    unusual: dict[int, Number] = field(default_factory=dict)
    shared_unit: str = ""

    @property
    def known(self) -> np.ndarray:
        return self.values[~np.isnan(self.values)]

    @property
    def units(self) -> Counter[str]:
        return Counter(number.unit for number in self.unusual.values() if number.unit)

    @property
    def unit(self) -> str:
        """The commonest one, if most numbers have a unit. One that stands in a few cells only may be a slip."""
        units = self.units
        commonest = max(units, key=units.__getitem__, default=self.shared_unit)
        lead = 2 * units.total() - np.count_nonzero(self.known)
        return commonest if not units or lead > 0 or (lead == 0 and is_multiplier(commonest)) else ""

    def settled(self, convention: Convention, unit: str, *, bare: bool) -> tuple[np.ndarray, dict[int, str]]:
        """The values, and what is wrong in each bad row. With `bare`, a number may leave out the unit."""
        values, faults = self.values.copy(), dict.fromkeys(self.words, "is not a number")
        unusual = self.unusual
        if self.shared_unit:
            if same_unit(self.shared_unit, unit):
                return values, faults
            unusual = dict.fromkeys(np.flatnonzero(~np.isnan(values)).tolist(), Number(nan, self.shared_unit))
        for row, number in unusual.items():
            if number.unit and not same_unit(number.unit, unit):
                rest = f"the column is in {unit}" if unit else "the other cells are plain numbers"
                faults[row] = f"is in {number.unit}, but {rest}"
            elif number.doubt and not convention.get(number.doubt):
                thousands = round(number.value * 1000)
                if number.doubt in convention:
                    values[row] = thousands
                else:
                    faults[row] = f"can be read in two ways: write {thousands} or {number.value:.4f}"
        if unit and not bare:
            for row in np.flatnonzero(np.abs(values) > 0).tolist():
                if row not in unusual or not unusual[row].unit:
                    faults[row] = f"lacks the {unit} that other cells have: write it in all of them or in none"
        return values, faults


def parse_numbers(cells: Sequence[str]) -> Numbers:
    if plain := _plain_numbers(cells):
        return plain
    parsed = {cell: Number(nan) if is_missing(cell) else parse_number(cell) for cell in set(cells)}
    numbers = [parsed[cell] for cell in cells]
    return Numbers(
        np.array([number.value if number else nan for number in numbers], dtype=float),
        frozenset(number.mark for number in parsed.values() if number and number.mark),
        tuple(row for row, number in enumerate(numbers) if number is None),
        {row: number for row, number in enumerate(numbers) if number and (number.unit or number.doubt)},
    )


def _plain_numbers(cells: Sequence[str]) -> Numbers | None:
    """The quick way through a column that has only digits, one decimal mark, and one unit after each number."""
    cells = ["" if cell in _BLANKS else cell for cell in cells]
    first = next(filter(None, cells), "")
    suffix, unit = first.lstrip("0123456789+-.,"), number.unit if (number := parse_number(first)) else ""
    if unit and suffix.strip() == unit:
        if not all(cell.endswith(suffix) and cell != suffix for cell in cells if cell):
            return None
        cells = [cell.removesuffix(suffix) for cell in cells]
    text = "".join(cells)
    if not _PLAIN_COLUMN.fullmatch(text):
        return None
    marks = frozenset(mark for mark in ".," if mark in text)
    if any(all(_DOUBTFUL.fullmatch(cell) for cell in cells if mark in cell) for mark in marks):
        return None
    try:
        values = np.array([float(cell.replace(",", ".") or "nan") for cell in cells])
    except ValueError:
        return None
    return None if np.isinf(values).any() else Numbers(values, marks, shared_unit=unit)


def same_unit(first: str, second: str) -> bool:
    """'1 month' stands among '2 Months', but m is not M."""
    if min(len(first), len(second)) > 2:
        first, second = (unit.casefold().removesuffix("s") for unit in (first, second))
    return first == second


def names_unit(header: str, unit: str) -> bool:
    """'Cost (k€)' and 'Duration in months' name theirs."""
    parts = [*re.findall(r"[(\[]([^()\[\]]+)", header), *re.split(r"[\s,()\[\]]+", header)]
    return bool(unit) and any(same_unit(part, unit) for part in parts)


def is_multiplier(unit: str) -> bool:
    """Whether 5 with this unit may be another amount than a bare 5."""
    return unit == CLOCK or bool(_MULTIPLIER.fullmatch(unit))


def number_text(value: float) -> str:
    """The shortest text that reads back as `value`; blank for NaN."""
    return "" if value != value else repr(float(value) + 0.0).removesuffix(".0")


def beyond_doubt(text: str) -> str:
    """A decimal such as 1.234 gets a fourth place, so that nobody reads it as thousands."""
    return f"{text}0" if text[-4:-3] == "." and _DOUBTFUL.fullmatch(text) else text
