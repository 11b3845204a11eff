"""Cells in words: levels, ratings and their ranges, and locks."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import filterfalse

from ncs_core.errors import InputError
from ncs_core.problem import ASIDE, UNRATED, Table
from ncs_core.tables.spelling import is_missing, one_line
from ncs_core.tables.vocabulary import half_count, numbered_word, star_count, star_label, whole_number
from ncs_core.text import listed

_FROM = re.compile(r"(?:at least|>=|≥) ?(.+)|(.+?) ?(?:(?:or|and) (?:better|more|above|higher|up)|\+)", re.IGNORECASE)
_UP_TO = re.compile(r"(?:at most|up to|<=|≤) ?(.+)|(.+?) (?:or|and) (?:worse|less|fewer|below|lower)", re.IGNORECASE)
_BETWEEN = re.compile(r"(?=( to | or | and |\.\.+|[-–—…]))", re.IGNORECASE)
_OPENING = re.compile(r"^(?:from|between) ", re.IGNORECASE)
_LONGEST_RANGE = 500
_NOT_YET = re.compile(
    r"pending|unrated|undecided|tbc|tba|n/?r|no rating|to (?:do|rate|decide)|en attente|non noté"
    r"|(?:not(?: yet)?|to be) (?:rated|decided|scored|reviewed)(?: yet)?",
    re.IGNORECASE,
)
_ASIDE = re.compile(
    r"(?:(?:stands?|stood|standing) )?aside|recus(?:ed?|al)|abst(?:ain(?:s|ed)?|ention)"
    r"|coi|conflict(?:ed| of interests?)?",
    re.IGNORECASE,
)
LOCKS = dict.fromkeys(("yes", "y", "true", "1", "x", "lock", "locked", "oui", "vrai", "✓", "✔", "🔒"), True)
LOCKS |= dict.fromkeys(("", "no", "n", "false", "0", "-", "unlocked", "non", "faux"), False)


class Levels:
    """Finds a level in any case, and stars in any spelling."""

    def __init__(self, levels: Sequence[str]) -> None:
        self.levels = levels
        self._positions = {level.casefold(): position for position, level in enumerate(levels)}
        numbered = {str(pair[0]): at for at, level in enumerate(levels) if (pair := numbered_word(level))}
        self._positions = numbered | self._positions

    def find(self, cell: str) -> int | None:
        spellings = [" ".join(cell.casefold().split())]
        count = stars[0] if (stars := star_count(cell)) else whole_number(cell)
        if count is not None:
            spellings += [str(count), star_label(min(count, 100))]
        elif (halves := half_count(cell)) is not None:
            spellings.append(f"{halves / 2:g}")
        return next((self._positions[each] for each in spellings if each in self._positions), None)

    def rating(self, cell: str) -> tuple[int, int] | None:
        """The lowest and highest category that a cell allows; None if it is no rating."""
        if (position := self.find(cell)) is not None:
            return position, position
        if is_missing(cell) or _NOT_YET.fullmatch(cell):
            return UNRATED, UNRATED
        for low, high in _ranges(cell):
            lowest = 0 if low is None else self.find(low)
            highest = len(self.levels) - 1 if high is None else self.find(high)
            if lowest is not None and highest is not None:
                return min(lowest, highest), max(lowest, highest)
        return None

    def vote(self, cell: str) -> int | None:
        """A member's category, UNRATED or ASIDE; None if the cell is none of these."""
        if (ends := self.rating(cell)) is not None:
            return ends[0] if ends[0] == ends[1] else None
        return ASIDE if _ASIDE.fullmatch(cell) else None

    @property
    def complaint(self) -> str:
        return f"is not {listed(self.levels, 'or')}"


def _ranges(cell: str) -> Iterator[tuple[str | None, str | None]]:
    """Each way to read a cell as a range. None is an open end."""
    text = " ".join(cell.split())
    if len(text) > _LONGEST_RANGE:
        return
    if found := _FROM.fullmatch(text):
        yield found[1] or found[2], None
    if found := _UP_TO.fullmatch(text):
        yield None, found[1] or found[2]
    for span in dict.fromkeys((text, _OPENING.sub("", text))):
        for link in _BETWEEN.finditer(span):
            yield span[: link.start()].strip(), span[link.end(1) :].strip()


def without_asides(cells: Iterable[str]) -> tuple[str, ...]:
    return tuple(filterfalse(_ASIDE.fullmatch, cells))


def rating_words(cells: Iterable[str]) -> list[str]:
    """The labels that ratings mention, with ranges taken apart. A hyphen inside a word is not a range."""
    words = []
    for cell in filterfalse(_NOT_YET.fullmatch, cells):
        ends = next(([end for end in pair if end is not None] for pair in _ranges(cell)), [cell])
        spelled_out = any(f" {link} " in f" {cell.casefold()} " for link in ("to", "or", "at"))
        counted = all(star_count(end) or whole_number(end) is not None for end in ends)
        words += ends if (spelled_out or counted) and all(ends) else [cell]
    return list(dict.fromkeys(words))


def parse_rating(table: Table, text: str) -> tuple[int, int]:
    """The lowest and highest category of a typed rating, both UNRATED for a blank."""
    categories = Levels(table.categories)
    if (rating := categories.rating(one_line(text))) is None:
        raise InputError(f"{text!r} {categories.complaint}, nor a range such as '{table.categories[1]} or better'.")
    return rating
