"""Which column holds the names, and which the rating."""

from collections.abc import Mapping
from itertools import islice

import numpy as np

from ncs_core.problem import MAX_CATEGORIES, Direction
from ncs_core.tables.ratings import rating_words
from ncs_core.tables.scales import declared
from ncs_core.tables.sheet import Column
from ncs_core.tables.vocabulary import (
    familiar_order,
    says_class,
    says_cost,
    says_key,
    says_name,
    says_raters,
    says_rating,
    says_reviewer,
    star_count,
)

# Each range is a spelling of its own, so a rating column can hold more words than it has categories.
MOST_SPELLINGS = 300
_USUAL_TOP_RATING = 5


def name_position(undeclared: Mapping[int, Column]) -> int | None:
    """The column of words whose header says so, else the first one unless it holds scores."""
    for position, column in undeclared.items():
        if says_name(column.header) and (position == 0 or not column.is_numeric) and _mostly_distinct(column):
            return position
    if (first := undeclared.get(0)) is None or says_rating(first.header):
        return None
    if says_key(first.header):
        return 0
    if first.is_numeric:
        counts_rows = len(first.cells) > 4 and np.array_equal(first.numbers.values, np.arange(len(first.cells)) + 1)
        padded = any(cell[0] == "0" and cell.isdigit() and len(cell) > 1 for cell in first.words)
        return 0 if counts_rows or (padded and _mostly_distinct(first)) else None
    scored = has_stars(first) or (len(first.words) <= MAX_CATEGORIES and familiar_order(first.words))
    return 0 if _mostly_distinct(first) and not scored else None


def reviewer_position(undeclared: Mapping[int, Column]) -> int | None:
    """A first column of reviewers who each stand once names what is rated."""
    found = (at for at, each in undeclared.items() if says_reviewer(each.header))
    return next((at for at in found if at or not _all_distinct(undeclared[at])), None)


def reviewed_name_position(undeclared: Mapping[int, Column]) -> int | None:
    """As `name_position`, where a project may take several rows."""
    named = [at for at, each in undeclared.items() if says_name(each.header) or says_key(each.header)]
    first = min(undeclared, default=None)
    if first is not None and (first in named or not undeclared[first].is_numeric or first == 0):
        named.append(first)
    # Beside the projects' names, a column that numbers the reviews has no cell twice.
    return min(named, key=lambda at: (_all_distinct(undeclared[at]), at), default=None)


def _all_distinct(column: Column) -> bool:
    return len(column.words) == len(column.cells)


def _mostly_distinct(column: Column) -> bool:
    return 2 * len(column.words) >= sum(column.words.values())


def has_stars(column: Column) -> bool:
    if " < " in column.scale:
        return all(map(star_count, column.scale.split(" < ")))
    if not any(map(star_count, rating_words(islice(filter(None, column.cells), MAX_CATEGORIES)))):
        return False
    words = rating_words(islice(column.words, MOST_SPELLINGS))
    return 2 * sum(1 for word in words if star_count(word)) >= len(words)


def rating_position(candidates: Mapping[int, Column], *, or_last: bool = True) -> int | None:
    """The last column whose header says so, else the last with stars, else the last if it could be a rating."""
    backwards = sorted(candidates, reverse=True)
    headed = [position for position in backwards if says_rating(candidates[position].header)]
    headed = [position for position in headed if not _is_theme(position, candidates)]
    if headed:
        headed.sort(key=lambda position: says_class(candidates[position].header) and not candidates[position].scale)
        return next((position for position in headed if could_be_rating(candidates[position])), headed[0])
    raters = (at for at in backwards if says_raters(candidates[at].header) and not candidates[at].scale)
    if or_last and (position := next((at for at in raters if could_be_rating(candidates[at])), None)) is not None:
        return position
    starred = (position for position in backwards if has_stars(candidates[position]))
    if (position := next(starred, None)) is not None:
        return position
    if or_last and len(backwards) > 1 and could_be_rating(candidates[backwards[0]]):
        return backwards[0]
    return None


def _is_theme(position: int, candidates: Mapping[int, Column]) -> bool:
    """Words in no known order under "Category", beside a column that looks more like the rating."""
    column = candidates[position]
    if not says_class(column.header) or column.scale or column.is_numeric or has_stars(column):
        return False
    rivals = (says_raters(each.header) or (at > position and has_stars(each)) for at, each in candidates.items())
    unordered = any(len(word) > 2 for word in column.words) and not familiar_order(column.words)
    return unordered and any(rivals)


def could_be_rating(column: Column) -> bool:
    if reading := declared(column.header, column.scale):
        return reading.scale not in tuple(Direction)
    if says_cost(column.header) or len(column.words) > MOST_SPELLINGS:
        return False
    if column.is_numeric and not has_stars(column):
        # Past five, only a run of numbers that several projects share looks like a rating.
        levels, known = np.unique(column.numbers.known), len(column.numbers.known)
        top = min(len(levels), MAX_CATEGORIES) if known >= 2 * len(levels) else 0
        return not column.numbers.unit and bool(np.isin(levels, np.arange(max(top, _USUAL_TOP_RATING) + 1)).all())
    return True
