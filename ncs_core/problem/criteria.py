"""A criterion, and the span of its scores that a threshold accepts."""

from dataclasses import dataclass, field
from enum import StrEnum
from math import inf, isnan
from typing import NamedTuple

from ncs_core.errors import InputError
from ncs_core.text import decimal, listed


class Direction(StrEnum):
    MAX = "max"
    MIN = "min"
    PEAK = "peak"


class Span(NamedTuple):
    """The accepted scores, both ends included. Only a single-peaked criterion has two finite ends."""

    low: float
    high: float

    def within(self, other: Span) -> bool:
        return self == NEVER or (other.low <= self.low and self.high <= other.high)

    def meet(self, other: Span) -> Span:
        """The scores that both spans accept."""
        low, high = max(self.low, other.low), min(self.high, other.high)
        return Span(low, high) if low <= high else NEVER

    def join(self, other: Span) -> Span:
        """The narrowest span that holds both."""
        return Span(min(self.low, other.low), max(self.high, other.high))


ALWAYS = Span(-inf, inf)
NEVER = Span(inf, -inf)


@dataclass(frozen=True)
class Criterion:
    """A criterion in words lists its `levels`, worst first, and its scores are positions in that list.

    `group` is only a heading, so a rule still fits a table that groups its criteria otherwise.
    """

    name: str
    direction: Direction = Direction.MAX
    levels: tuple[str, ...] = ()
    unit: str = ""
    group: str = field(default="", compare=False)

    def score(self, value: float | str) -> float:
        """The score that a number or a level's word stands for."""
        if self.levels:
            words = [level.casefold() for level in self.levels]
            word = (value if isinstance(value, str) else decimal(value)).strip().casefold()
            if word not in words:
                raise InputError(f"{self.name} takes {listed(self.levels, 'or')}, not {value!r}.")
            return float(words.index(word))
        try:
            number = float(value)
        except TypeError, ValueError:
            number = inf
        if not -inf < number < inf:
            raise InputError(f"{self.name} takes a number, not {value!r}.")
        return number

    def show(self, score: float) -> str:
        """A score in the criterion's own words or units; a missing one is '?'."""
        if isnan(score):
            return "?"
        if self.levels:
            return self.levels[int(score)]
        return f"{decimal(score)}{'' if self.unit == '%' else ' '}{self.unit}".strip()

    def span(self, threshold: float) -> Span:
        """The scores as good as `threshold` or better, where more or less is better."""
        if self.direction is Direction.MIN:
            return Span(-inf, threshold)
        return ALWAYS if self.levels and threshold <= 0 else Span(threshold, inf)

    def threshold(self, span: Span) -> float:
        """The worst score that `span` accepts, where more or less is better. It is infinite for always and never."""
        return span.high if self.direction is Direction.MIN else span.low

    def sign(self, span: Span) -> str:
        """The phrase at its shortest: '≥ 7', 'good or better', '2 to 5'."""
        if span in (ALWAYS, NEVER) or self.levels:
            return self.phrase(span)
        if span.high == inf:
            return f"≥ {self.show(span.low)}"
        return f"≤ {self.show(span.high)}" if span.low == -inf else f"{self.show(span.low)} to {self.show(span.high)}"

    def phrase(self, span: Span) -> str:
        """'at least 7', 'good or better', 'from 2 to 5'."""
        if span in (ALWAYS, NEVER):
            return "always" if span == ALWAYS else "never"
        if self.levels:
            return self.show(span.low) + ("" if span.low == len(self.levels) - 1 else " or better")
        if span.high == inf:
            return f"at least {self.show(span.low)}"
        if span.low == -inf:
            return f"at most {self.show(span.high)}"
        return f"from {self.show(span.low)} to {self.show(span.high)}"
