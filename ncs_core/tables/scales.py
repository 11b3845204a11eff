"""The cells of the scale row, and what each makes of its column."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from ncs_core.errors import InputError
from ncs_core.methods import MERGES
from ncs_core.problem import Criterion, Direction
from ncs_core.tables.spelling import one_line
from ncs_core.tables.vocabulary import says_rating, star_count, star_label

SCALE = "scale"
IGNORE = "ignore"
# A column that an export derives from the others. Reading leaves it out, so it can never go stale.
COMPUTED = "ignore (computed)"
RATING_PREFIX, MEMBER_PREFIX, CRITERION_PREFIX = "rating:", "member:", "criterion:"
_REVIEWS = re.compile(rf"reviews(?: \(({'|'.join(MERGES)})\))?")
_MEMBER_HEADER = re.compile(r"rating ?: ?(.+)", re.IGNORECASE)
_DIRECTION = re.compile(r"(max|min|peak)(?:imi[sz]e)?(?: ?\(((?!.* < ).*)\))?", re.IGNORECASE)
_SPELLED_OUT = {
    Direction.MAX: re.compile(r"(?:more|higher|high|larger|bigger)(?: is | = | )(?:better|best|good)|maximum|[↑▲]"),
    Direction.MIN: re.compile(r"(?:less|lower|low|smaller|fewer)(?: is | = | )(?:better|best|good)|minimum|[↓▼]"),
}


class Role(StrEnum):
    NAME = "name"
    CRITERION = "criterion"
    RATING = "rating"
    EXTRA = "extra"
    LOCK = "lock"
    CONFIDENCE = "confidence"
    MEMBER = "member"
    REVIEWER = "reviewer"
    REVIEWS = "reviews"  # one criterion's single scores, as an export keeps them


@dataclass(frozen=True)
class Reading:
    """How one column is read. Where only the user can tell, there is a `question`, and no `scale`.

    Its answer is one of the `answers`, each a label and a scale, or else an order of the `words`.
    """

    header: str
    role: Role
    scale: str = ""
    why: str = ""
    question: str = ""
    unit: str = ""
    answers: tuple[tuple[str, str], ...] = ()
    words: tuple[str, ...] = ()
    group: str = ""


def member_name(header: str) -> str:
    return found[1] if (found := _MEMBER_HEADER.fullmatch(header)) else header


def _heads_member(header: str) -> bool:
    """'Rating: Ann' does, and 'Rating: final' does not."""
    name = member_name(header)
    return name != header and (len(name) == 1 or not says_rating(header))


def declared(header: str, cell: str) -> Reading | None:
    """What a cell of the scale row says; None if it is not a scale. Ordered words may yet turn out to be the rating."""
    word, why = cell.casefold(), "as the scale row says"
    if word in (IGNORE, COMPUTED):
        return Reading(header, Role.EXTRA, IGNORE, why)
    if word == SCALE:
        return Reading(header, Role.NAME, why="the projects' names")
    if word in (Role.LOCK, Role.CONFIDENCE, Role.REVIEWER, Role.RATING, Role.MEMBER):
        return Reading(header, Role(word), "" if word in (Role.RATING, Role.MEMBER) else word, why)
    if found := _REVIEWS.fullmatch(word):
        return Reading(header, Role.REVIEWS, found[1] or MERGES[0], why)
    if word.startswith((RATING_PREFIX, MEMBER_PREFIX, CRITERION_PREFIX)):
        role, _, scale = cell.partition(":")
        return Reading(header, Role(role.casefold()), scale.strip(), why)
    if found := _DIRECTION.fullmatch(cell):
        return Reading(header, Role.CRITERION, found[1].lower(), why, unit=found[2] or "")
    for direction, spelling in _SPELLED_OUT.items():
        if spelling.fullmatch(word):
            return Reading(header, Role.CRITERION, direction.value, why)
    if _heads_member(header) and (not cell or len(_split(cell)) > 1):
        return Reading(header, Role.MEMBER, cell, "one member's rating")
    return Reading(header, Role.CRITERION, cell, why) if len(_split(cell)) > 1 else None


def _split(scale: str) -> list[str]:
    # Spaced signs come first, so that a level may be called "<5 years".
    for sign in (" < ", " > ", "<", ">"):
        if sign in scale:
            return [word.strip() for word in scale.split(sign)][:: 1 if "<" in sign else -1]
    return [scale]


def ordered(levels: Sequence[str]) -> str:
    return " < ".join(levels)


def checked_levels(header: str, words: Sequence[str]) -> tuple[str, ...]:
    """Levels or categories as the table holds them, if the scale row can carry them."""
    levels = tuple(star_label(count[0]) if (count := star_count(word)) else word for word in map(one_line, words))
    if len(levels) < 2:
        raise InputError(f"{header} needs two levels or more, from worst to best, such as low < medium < high.")
    if len({level.casefold() for level in levels}) < len(levels):
        raise InputError(f"{header} has the same level twice in {ordered(levels)!r}.")
    if {"", "?"} & set(levels) or tuple(_split(ordered(levels))) != levels:
        raise InputError(f"A level of {header} is blank, is '?' or has a lone '<' in {ordered(levels)!r}.")
    for prefix in (RATING_PREFIX, MEMBER_PREFIX, CRITERION_PREFIX):
        if levels[0].casefold().startswith(prefix):
            raise InputError(f"The first level of {header} cannot start with {prefix!r}, which marks a {prefix[:-1]}.")
    return levels


def parse_levels(header: str, scale: str) -> tuple[str, ...]:
    return checked_levels(header, _split(one_line(scale)))


def parse_criterion(header: str, scale: str, unit: str = "", group: str = "") -> Criterion:
    reading = declared("", one_line(scale))
    if reading is None or reading.role is not Role.CRITERION:
        raise InputError(
            f"{scale!r} is not a scale for {header}. Write max, min, peak, ignore, or the words from worst to best,"
            " such as low < medium < high."
        )
    if reading.scale in tuple(Direction):
        return Criterion(header, Direction(reading.scale), unit=reading.unit or unit, group=group)
    return Criterion(header, levels=parse_levels(header, reading.scale), group=group)


def scale_text(criterion: Criterion) -> str:
    return ordered(criterion.levels) or str(criterion.direction)
