"""How each column is read, where the scale row does not say."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, islice

from ncs_core.problem import MAX_CATEGORIES, Direction, stars
from ncs_core.tables.derived import derived_columns
from ncs_core.tables.doubts import DIRECTIONS, with_doubts
from ncs_core.tables.ratings import LOCKS, rating_words, without_asides
from ncs_core.tables.roles import (
    MOST_SPELLINGS,
    has_stars,
    name_position,
    rating_position,
    reviewed_name_position,
    reviewer_position,
)
from ncs_core.tables.scales import IGNORE, Reading, Role, declared, ordered
from ncs_core.tables.sheet import Column, Sheet
from ncs_core.tables.spelling import plain_words
from ncs_core.tables.vocabulary import (
    familiar_order,
    half_star_order,
    says_applicant,
    says_class,
    says_contact,
    says_cost,
    says_key,
    says_note,
    says_rating,
    sign_order,
    star_count,
    star_order,
    whole_number,
)
from ncs_core.text import some_of

_DATE = re.compile(
    r"[0-9]{1,4}([-/.])[0-9]{1,2}\1[0-9]{2,4}(?![0-9]).*"
    r"|(?:[0-9]{1,2}[ -])?[^\W\d]{3,9}\.?[ -](?:[0-9]{1,2},? )?(?:19|20)[0-9]{2}"
)
_LONGEST_LEVEL = 40


def read_columns(sheet: Sheet) -> tuple[Reading, ...]:
    """One reading a column, in the sheet's order."""
    readings = column_roles(sheet)
    for position, column in enumerate(sheet.columns):
        if position not in readings:
            readings[position] = _criterion(column)
        readings[position] = replace(readings[position], group=column.group)
    return with_doubts(sheet, [readings[position] for position in range(len(sheet.columns))])


def column_roles(sheet: Sheet, known: dict[int, Reading] | None = None) -> dict[int, Reading]:
    """By position, the readings of all but the undeclared criteria. `known` has those that a model settles."""
    columns = {at: column for at, column in enumerate(sheet.columns) if at not in (known or {})}
    readings = {at: reading for at, each in columns.items() if (reading := declared(each.header, each.scale))}

    def unplaced() -> dict[int, Column]:
        return {at: column for at, column in columns.items() if at not in readings and not column.scale}

    def lacks(role: Role) -> bool:
        return all(reading.role is not role for reading in readings.values())

    if lacks(Role.REVIEWER) and (at := reviewer_position(unplaced())) is not None:
        readings[at] = Reading(columns[at].header, Role.REVIEWER, Role.REVIEWER.value, "a project's rows are merged")
    find_name = name_position if lacks(Role.REVIEWER) else reviewed_name_position
    if lacks(Role.NAME) and (name := find_name(unplaced())) is not None:
        readings[name] = Reading(columns[name].header, Role.NAME, why="the projects' names")
    for at, column in unplaced().items():
        before = at - 2 if at - 1 in readings and readings[at - 1].role is Role.LOCK else at - 1
        after_rating = before in columns and (says_rating(columns[before].header) or has_stars(columns[before]))
        if reading := _aside(column, after_rating=after_rating):
            readings[at] = reading
    for at, why in derived_columns({at: c for at, c in columns.items() if at not in readings or c.scale}).items():
        readings[at] = Reading(columns[at].header, Role.EXTRA, IGNORE, why)
    if lacks(Role.RATING):
        candidates = {at: c for at, c in columns.items() if at not in readings or readings[at].role is Role.CRITERION}
        if (rating := rating_position(candidates, or_last=known is None and lacks(Role.MEMBER))) is not None:
            readings[rating] = Reading(columns[rating].header, Role.RATING, columns[rating].scale)
    rated = sorted(at for at, each in readings.items() if each.role in (Role.RATING, Role.MEMBER))
    if rated and known is None:
        lead = min(rated, key=lambda at: readings[at].role is not Role.RATING)
        found = categories_reading([(columns[at], readings[at]) for at in dict.fromkeys([lead, *rated])])
        why = found.why if readings[lead].role is Role.RATING else readings[lead].why
        readings[lead] = replace(found, role=readings[lead].role, why=why)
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


def categories_reading(rated: Sequence[tuple[Column, Reading]]) -> Reading:
    """That of the first of these columns. The committee and its members share their categories."""
    (first, _), *others = rated
    if others or rated[0][1].role is Role.MEMBER:
        first = replace(first, cells=without_asides(chain.from_iterable(column.cells for column, _ in rated)))
    return _rating_reading(first, next((reading.scale for _, reading in rated if reading.scale), ""))


def _rating_reading(column: Column, scale: str) -> Reading:
    """The rating with the categories that `scale` lists, or else with those that its cells imply."""
    reading = Reading(column.header, Role.RATING, scale, "the rating, with the categories of the scale row")
    if scale.casefold() not in ("", IGNORE, Direction.MAX, Direction.MIN):
        return reading
    words = rating_words(islice(column.words, MOST_SPELLINGS))
    if not words and not sign_order(set(column.cells)):
        return replace(reading, scale=ordered(stars(3)), why="the rating; no project is rated yet")
    # A slip among stars is a bad cell, not a new category.
    counted = [word for word in words if star_count(word) or whole_number(word) is not None]
    mostly_counted = has_stars(column) or (column.is_numeric and not column.numbers.unit)
    if scale.casefold() == Direction.MIN and len(counted) == len(words):
        levels = tuple(sorted(words, key=lambda word: whole_number(word) or -len(word), reverse=True))
    else:
        levels = sign_order(set(column.cells)) or half_star_order(words) or familiar_order(words)
        levels = star_order(words) or levels or star_order(counted if mostly_counted else words)
    if levels:
        return replace(reading, scale=ordered(levels), why=f"the rating, from {levels[0]} (worst) to {levels[-1]}")
    return _unordered(replace(reading, why="the rating, in an unknown order"), words)


def _criterion(column: Column) -> Reading:
    header, cost = column.header, says_cost(column.header)
    if column.scale:
        question = (
            f"{column.scale!r} is not a scale for {header}: write max, min, peak, ignore, or low < medium < high."
        )
        return Reading(header, Role.CRITERION, "", "its scale cannot be read", question, answers=DIRECTIONS)
    if levels := sign_order(set(column.cells)):
        return Reading(header, Role.CRITERION, ordered(levels), f"signs: {levels[-1]} is best")
    if has_stars(column) and (levels := star_order([word for word in column.words if star_count(word)])):
        return Reading(header, Role.CRITERION, ordered(levels), "stars: more is better")
    if column.is_numeric or not column.cells:
        if cost:
            return Reading(header, Role.CRITERION, Direction.MIN.value, "by its header, less is better")
        return Reading(header, Role.CRITERION, Direction.MAX.value, "numbers: more is better")
    if not column.words:
        return Reading(header, Role.EXTRA, IGNORE, "it is empty")
    if len(column.words) <= MOST_SPELLINGS and (levels := familiar_order(column.words, less_is_better=cost)):
        return Reading(header, Role.CRITERION, ordered(levels), f"familiar words: {levels[-1]} is best")
    words = list({word.casefold(): word for word in column.words}.values())
    if says_class(header):
        return Reading(header, Role.EXTRA, IGNORE, "themes, not scores")
    if says_applicant(header) or says_contact(header):
        return Reading(header, Role.EXTRA, IGNORE, "about the applicant, not scores")
    if len(words) == 1:
        return Reading(header, Role.EXTRA, IGNORE, "every project has the same word")
    if not any(map(str.isdigit, "".join(words))) and (
        len(words) > MAX_CATEGORIES or max(map(len, words)) > _LONGEST_LEVEL
    ):
        return Reading(header, Role.EXTRA, IGNORE, "free text, not scores")
    return _unordered(Reading(header, Role.CRITERION, why="words in an unknown order"), words)


def _unordered(reading: Reading, words: list[str]) -> Reading:
    words = sorted({word.casefold(): word for word in words}.values(), key=lambda word: word.casefold())
    shown = some_of([repr(word) for word in words], 8)
    question = f"{reading.header} holds {shown}. What is their order, from worst to best?"
    question += " If they are no scores, set the column aside." if reading.role is Role.CRITERION else ""
    return replace(reading, scale="", question=question, words=tuple(words))
