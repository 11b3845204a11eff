"""Questions that the ratings raise about the way in which a column is read."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from math import sqrt

import numpy as np
import pandas as pd

from ncs_core.errors import InputError
from ncs_core.problem import Direction
from ncs_core.tables.ratings import Levels
from ncs_core.tables.roles import MOST_SPELLINGS
from ncs_core.tables.scales import Reading, Role, ordered, parse_levels
from ncs_core.tables.sheet import Column, Sheet
from ncs_core.tables.vocabulary import says_priority, star_count

DIRECTIONS = (("Less is better", Direction.MIN.value), ("More is better", Direction.MAX.value))
# Ratings run clearly against a column when the rank correlation is this strong and this many standard errors from 0.
_CLEAR_CORRELATION, _CLEAR_ERRORS = 0.2, 2.8
# Less is needed where every criterion points the same way.
_ERRORS_TOGETHER = 1.5
_EVIDENCE_ROWS = 5000


def with_doubts(sheet: Sheet, readings: Sequence[Reading]) -> tuple[Reading, ...]:
    """The readings, with a question on the rating if it may be upside down, or else on each reversed criterion."""
    rated = [at for role in (Role.RATING, Role.MEMBER) for at, each in enumerate(readings) if each.role is role]
    rating = rated[0] if rated and not readings[rated[0]].question else None
    criteria = [at for at, each in enumerate(readings) if each.role is Role.CRITERION and not each.question]
    if rating is None or all(sheet.columns[at].scale for at in (rating, *criteria)):
        return tuple(readings)
    merits = pd.DataFrame({at: _merits(sheet.columns[at], readings[at]) for at in (rating, *criteria)})
    merits = merits[merits[rating].notna()]
    merits = merits.iloc[:: len(merits) // _EVIDENCE_ROWS + 1].rank(pct=True)
    trends = {at: trend for at in criteria if (trend := _trend(merits[at], merits[rating]))}
    doubted, column = list(readings), sheet.columns[rating]
    _, together = _trend(merits[list(trends)].mean(axis=1), merits[rating]) or (0, 0)
    against = len(trends) > 1 and max(trends.values())[0] < 0 and together < -_ERRORS_TOGETHER
    # A priority in numbers is taken at face value only where the scores bear that out.
    priority = says_priority(column.header) and column.is_numeric and together < _ERRORS_TOGETHER
    if not column.scale and (against or priority):
        doubted[rating] = _which_end(column, readings[rating], against)
        return tuple(doubted)
    for at, (correlation, errors) in trends.items():
        if not sheet.columns[at].scale and _clearly_against(correlation, errors):
            doubted[at] = _which_way(readings[at])
    return tuple(doubted)


def runs_against(merits: np.ndarray, ratings: np.ndarray) -> bool:
    """Whether projects with more merit are clearly rated lower."""
    trend = _trend(pd.Series(merits).rank(pct=True), pd.Series(ratings).rank(pct=True))
    return trend is not None and _clearly_against(*trend)


def _clearly_against(correlation: float, errors: float) -> bool:
    return correlation < -_CLEAR_CORRELATION and errors < -_CLEAR_ERRORS


def _merits(column: Column, reading: Reading) -> np.ndarray:
    """More is better, and NaN is unknown."""
    if reading.scale in tuple(Direction):
        return column.numbers.values * {"min": -1, "max": 1, "peak": np.nan}[reading.scale]
    try:
        levels = Levels(parse_levels(reading.header, reading.scale))
    except InputError:  # Building the table reports it.
        return np.full(len(column.cells), np.nan)
    ranks = {word: levels.find(word) for word in islice(dict.fromkeys(column.cells), MOST_SPELLINGS)}
    return np.array([ranks.get(cell) for cell in column.cells], dtype=float)


def _trend(merits: pd.Series, ratings: pd.Series) -> tuple[float, float] | None:
    """The correlation, and its distance from 0 in standard errors. None if either side is constant."""
    pairs = pd.DataFrame({"merit": merits.round(9), "rating": ratings}).dropna()
    if pairs.nunique().min() < 2:
        return None
    correlation = float(np.corrcoef(pairs.to_numpy().T)[0, 1])
    return correlation, correlation * sqrt(len(pairs) - 1)


def _which_end(column: Column, reading: Reading, against: bool) -> Reading:
    levels = parse_levels(reading.header, reading.scale)
    shown = [str(stars[0]) if column.is_numeric and (stars := star_count(each)) else each for each in levels]
    answers = (
        (f"{shown[0]} is the best", f"{reading.role}: {ordered(shown[::-1])}"),
        (f"{shown[-1]} is the best", f"{reading.role}: {ordered(levels)}"),
    )
    reason = " Every criterion runs against the ratings, so the categories may be upside down." if against else ""
    return replace(reading, scale="", question=f"{column.header}: Is {shown[0]} the best?{reason}", answers=answers)


def _which_way(reading: Reading) -> Reading:
    if reading.scale in tuple(Direction):
        way = "less" if reading.scale == Direction.MAX else "more"
        question, answers = f"Projects with {way} of it are rated higher. Is {way} better?", DIRECTIONS
    else:
        levels = parse_levels(reading.header, reading.scale)
        question = f"The ratings run against the order {reading.scale}. Is it the reverse?"
        answers = ((f"{levels[0]} is the best", ordered(levels[::-1])), (f"{levels[-1]} is the best", reading.scale))
    return replace(reading, scale="", question=f"{reading.header}: {question}", answers=answers)
