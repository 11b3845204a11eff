"""How each column is read, where the scale row does not say."""

import re
from dataclasses import replace
from itertools import islice
from math import sqrt

import numpy as np
import pandas as pd

from ncs_core.errors import InputError
from ncs_core.problem import MAX_CATEGORIES, Direction, stars
from ncs_core.tables.ratings import LOCKS, Levels, rating_words
from ncs_core.tables.roles import MOST_SPELLINGS, has_stars, name_position, rating_position
from ncs_core.tables.scales import IGNORE, Reading, Role, declared, ordered, parse_levels
from ncs_core.tables.sheet import Column, Sheet
from ncs_core.tables.spelling import plain_words
from ncs_core.tables.vocabulary import (
    familiar_order,
    says_cost,
    says_key,
    says_note,
    says_rating,
    star_count,
    star_order,
    whole_number,
)
from ncs_core.text import listed

_DATE = re.compile(
    r"[0-9]{1,4}([-/.])[0-9]{1,2}\1[0-9]{2,4}(?![0-9]).*"
    r"|(?:[0-9]{1,2}[ -])?[^\W\d]{3,9}\.?[ -](?:[0-9]{1,2},? )?(?:19|20)[0-9]{2}"
)
_LONGEST_LEVEL = 40
# Ratings run clearly against a column when the rank correlation is this strong and this many standard errors from 0.
_CLEAR_CORRELATION, _CLEAR_ERRORS = 0.2, 2.8
_EVIDENCE_ROWS = 5000


def read_columns(sheet: Sheet) -> tuple[Reading, ...]:
    """One reading a column, in the sheet's order."""
    readings = column_roles(sheet)
    for position, column in enumerate(sheet.columns):
        if position not in readings:
            readings[position] = _criterion(column)
    rated = [(sheet.columns[at], each) for at, each in readings.items() if each.role is Role.RATING]
    if rated and not rated[0][1].question:
        ratings = _ranks(*rated[0])
        for position, column in enumerate(sheet.columns):
            if not column.scale and readings[position].role is Role.CRITERION and not readings[position].question:
                readings[position] = _questioned(column, readings[position], ratings)
    return tuple(readings[position] for position in range(len(sheet.columns)))


def column_roles(sheet: Sheet, known: dict[int, Reading] | None = None) -> dict[int, Reading]:
    """By position, the readings of all but the undeclared criteria. `known` has those that a model settles."""
    columns = {at: column for at, column in enumerate(sheet.columns) if at not in (known or {})}
    readings = {at: reading for at, each in columns.items() if (reading := declared(each.header, each.scale))}

    def unplaced() -> dict[int, Column]:
        return {at: column for at, column in columns.items() if at not in readings and not column.scale}

    def lacks(role: Role) -> bool:
        return all(reading.role is not role for reading in readings.values())

    if lacks(Role.NAME) and (name := name_position(unplaced())) is not None:
        readings[name] = Reading(columns[name].header, Role.NAME, why="the projects' names")
    for at, column in unplaced().items():
        before = at - 2 if at - 1 in readings and readings[at - 1].role is Role.LOCK else at - 1
        after_rating = before in columns and (says_rating(columns[before].header) or has_stars(columns[before]))
        if reading := _aside(column, after_rating=after_rating):
            readings[at] = reading
    if lacks(Role.RATING):
        candidates = {at: c for at, c in columns.items() if at not in readings or readings[at].role is Role.CRITERION}
        if (rating := rating_position(candidates, or_last=known is None)) is not None:
            readings[rating] = Reading(columns[rating].header, Role.RATING, columns[rating].scale)
    for at, reading in readings.items():
        if reading.role is Role.RATING:
            readings[at] = rating_reading(columns[at], reading.scale)
    return readings | (known or {})


def _aside(column: Column, *, after_rating: bool) -> Reading | None:
    """The reading of a column that is neither a criterion nor the rating."""
    header, words = column.header, plain_words(column.header)
    if words in (["lock"], ["locked"]) and all(cell.casefold() in LOCKS for cell in column.words):
        return Reading(header, Role.LOCK, Role.LOCK.value, "marks the ratings that are never overruled")
    if "confidence" in words and set(words) <= {"confidence", "rating", "weight"} and (len(words) > 1 or after_rating):
        return Reading(header, Role.CONFIDENCE, Role.CONFIDENCE.value, "what overruling each rating costs")
    if says_key(header) and column.cells and len(column.words) == len(column.cells):
        return Reading(header, Role.EXTRA, IGNORE, "identifiers, not scores")
    if column.is_numeric or has_stars(column):
        return None
    if column.words and all(map(_DATE.fullmatch, column.words)):
        return Reading(header, Role.EXTRA, IGNORE, "dates, not scores")
    if says_note(header) and not (column.words and familiar_order(column.words)):
        return Reading(header, Role.EXTRA, IGNORE, "notes, not scores")
    return None


def rating_reading(column: Column, scale: str) -> Reading:
    """The rating with the categories that `scale` lists, or else with those that its cells imply."""
    reading = Reading(column.header, Role.RATING, scale, "the rating, with the categories of the scale row")
    if scale.casefold() not in ("", IGNORE, Direction.MAX, Direction.MIN):
        return reading
    words = rating_words(islice(column.words, MOST_SPELLINGS))
    if not words:
        return replace(reading, scale=ordered(stars(3)), why="the rating; no project is rated yet")
    # A slip among stars is a bad cell, not a new category.
    counted = [word for word in words if star_count(word) or whole_number(word) is not None]
    mostly_counted = has_stars(column) or (column.is_numeric and not column.numbers.unit)
    if scale.casefold() == Direction.MIN and len(counted) == len(words):
        levels = tuple(sorted(words, key=lambda word: whole_number(word) or -len(word), reverse=True))
    else:
        levels = star_order(counted if mostly_counted else words) or familiar_order(words)
    if levels:
        return replace(reading, scale=ordered(levels), why=f"the rating, from {levels[0]} (worst) to {levels[-1]}")
    return _unordered(replace(reading, why="the rating, in an unknown order"), words, "")


def _criterion(column: Column) -> Reading:
    header, cost = column.header, says_cost(column.header)
    if column.scale:
        question = (
            f"{column.scale!r} is not a scale for {header}: write max, min, peak, ignore, or low < medium < high."
        )
        return Reading(header, Role.CRITERION, Direction.MAX.value, "its scale cannot be read", question)
    if has_stars(column) and (levels := star_order([word for word in column.words if star_count(word)])):
        return Reading(header, Role.CRITERION, ordered(levels), "stars: more is better")
    if column.is_numeric or not column.cells:
        if cost:
            return Reading(header, Role.CRITERION, Direction.MIN.value, "the header names a cost: less is better")
        return Reading(header, Role.CRITERION, Direction.MAX.value, "numbers: more is better")
    if not column.words:
        return Reading(header, Role.EXTRA, IGNORE, "it is empty")
    if len(column.words) <= MOST_SPELLINGS and (levels := familiar_order(column.words, less_is_better=cost)):
        return Reading(header, Role.CRITERION, ordered(levels), f"familiar words: {levels[-1]} is best")
    words = list({word.casefold(): word for word in column.words}.values())
    if len(words) == 1:
        return Reading(header, Role.EXTRA, IGNORE, "every project has the same word")
    if not any(map(str.isdigit, "".join(words))) and (
        len(words) > MAX_CATEGORIES or max(map(len, words)) > _LONGEST_LEVEL
    ):
        return Reading(header, Role.EXTRA, IGNORE, "free text, not scores")
    return _unordered(Reading(header, Role.CRITERION, why="words in an unknown order"), words, f", or {IGNORE}")


def _unordered(reading: Reading, words: list[str], otherwise: str) -> Reading:
    words = sorted({word.casefold(): word for word in words}.values(), key=lambda word: word.casefold())
    shown = [repr(word) for word in words[:8]] + (["others"] if len(words) > 8 else [])
    question = f"{reading.header} holds {listed(shown)}. What is their order, from worst to best{otherwise}?"
    if len(words) > MAX_CATEGORIES and reading.role is Role.CRITERION:
        return replace(reading, role=Role.EXTRA, scale=IGNORE, question=question)
    return replace(reading, scale=ordered(words), question=question)


def _ranks(column: Column, reading: Reading) -> np.ndarray:
    """Each project's merit on this column, NaN where it is unknown."""
    if reading.scale in tuple(Direction):
        return column.numbers.values * (-1 if reading.scale == Direction.MIN else 1)
    try:
        levels = Levels(parse_levels(reading.header, reading.scale))
    except InputError:  # Building the table reports it.
        return np.full(len(column.cells), np.nan)
    ranks = {word: levels.find(word) for word in islice(column.words, MOST_SPELLINGS)}
    return np.array([ranks.get(cell) for cell in column.cells], dtype=float)


def _questioned(column: Column, reading: Reading, ratings: np.ndarray) -> Reading:
    """With a question, if the ratings clearly run against the column."""
    pairs = pd.DataFrame({"merit": _ranks(column, reading), "rating": ratings}).dropna()
    pairs = pairs.iloc[:: len(pairs) // _EVIDENCE_ROWS + 1]
    if pairs.nunique().min() < 2:
        return reading
    against = -np.corrcoef(pairs.rank().to_numpy().T)[0, 1]
    if against < _CLEAR_CORRELATION or against * sqrt(len(pairs) - 1) < _CLEAR_ERRORS:
        return reading
    if reading.scale in tuple(Direction):
        ways = ("less", "min", "max") if reading.scale == Direction.MAX else ("more", "max", "min")
        question = "Projects with {0} of it are rated higher. Is {0} better ({1}) or not ({2})?".format(*ways)
    else:
        question = f"The ratings run against the order {reading.scale}. Is it the reverse?"
    return replace(reading, question=f"{column.header}: {question}")
