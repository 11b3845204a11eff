"""Scores and thresholds as a person types them."""

import re
from math import inf, isnan, nan

import numpy as np

from ncs_core.errors import InputError
from ncs_core.problem import ALWAYS, NEVER, Criterion, Direction, Span
from ncs_core.tables.numbers import beyond_doubt, number_text, parse_number


def parse_amount(text: str, parts: np.ndarray | None = None) -> float:
    """A number with either decimal mark. One that could be read in two ways is refused.

    For a total of `parts`, 13,000 is thirteen thousand if 13 is less than any of them.
    """
    if (number := parse_number(text.strip())) is None:
        raise InputError(f"{text!r} is not a number.")
    if number.doubt and parts is not None and (parts > 0).any() and 0 < number.value < parts[parts > 0].min():
        return float(round(number.value * 1000))
    if number.doubt:
        whole = text.replace(number.doubt, "")
        raise InputError(f"{text!r} could be {whole} or {number.value:g}. Type {whole} or {amount_text(number.value)}.")
    return number.value


def amount_text(amount: float) -> str:
    """What `parse_amount` reads back."""
    return beyond_doubt(number_text(amount))


def parse_score(criterion: Criterion, text: str) -> float:
    """A blank or '?' is a missing score."""
    if text.strip() in ("", "?"):
        return nan
    return criterion.score(text) if criterion.levels else parse_amount(text)


def score_text(criterion: Criterion, score: float) -> str:
    return criterion.show(score) if criterion.levels or isnan(score) else amount_text(score)


def parse_span(criterion: Criterion, text: str) -> Span:
    """'7', '≥ 7', 'good', 'always' or 'never'; on a single-peaked criterion, '2 to 5', 'from 2' or 'to 5'."""
    word = text.strip().casefold()
    if word in ("always", "never") and word not in map(str.casefold, criterion.levels):
        return ALWAYS if word == "always" else NEVER
    if word in ("", "?"):
        raise InputError(f"Type a threshold for {criterion.name}, or 'always' or 'never'.")
    if criterion.direction is not Direction.PEAK:
        sign = "≤|<=" if criterion.direction is Direction.MIN else "≥|>="
        bare = (
            text if word in map(str.casefold, criterion.levels) else re.sub(rf"^\s*({sign})| or better\s*$", "", text)
        )
        return criterion.span(parse_score(criterion, bare.strip() or text))
    ends = re.fullmatch(r"(?:from\s+)?(.*?)\s*(?:\bto\s+(.+))?", word)
    if ends and (ends[2] or word.startswith("from")):
        span = Span(parse_amount(ends[1]) if ends[1] else -inf, parse_amount(ends[2]) if ends[2] else inf)
        if span.low <= span.high:
            return span
    raise InputError(f"{criterion.name} is single-peaked: type an interval such as '2 to 5', not {text!r}.")


def span_text(criterion: Criterion, span: Span) -> str:
    """What `parse_span` reads back."""
    if span in (ALWAYS, NEVER):
        return criterion.phrase(span)
    if criterion.direction is not Direction.PEAK:
        return score_text(criterion, criterion.threshold(span))
    return " ".join(
        f"{word} {amount_text(end)}" for word, end in zip(("from", "to"), span, strict=True) if abs(end) < inf
    )


def parse_points(text: str) -> int:
    if not (found := re.fullmatch(r"\s*(\d{1,9})\s*(points?)?\s*", text, re.IGNORECASE)):
        raise InputError(f"Points are whole numbers from 0 up, and {text!r} is not one.")
    return int(found[1])
