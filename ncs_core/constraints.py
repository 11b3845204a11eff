"""Beliefs and quotas: what a learned model must satisfy besides the ratings.

Constraints name criteria and categories as the table does. `learn` keeps every one. A repair may withdraw one, as it
may change a rating, unless it is `locked`.
"""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from math import comb, inf, isfinite, lcm
from typing import Literal

import numpy as np

from ncs_core.errors import InputError
from ncs_core.model import Model
from ncs_core.model.sorter import accepted
from ncs_core.problem import Direction, Table
from ncs_core.tables import column_cells, column_numbers
from ncs_core.text import counted, decimal
from ncs_core.upsets import Votes, coalition, short_of
from ncs_core.words.constraints import constraint_words

_MOST_WAYS_TO_FALL_SHORT = 500


def boundary_below(table: Table, category: str) -> int:
    """The boundary that a project passes to get `category`."""
    if (number := table.category(category)) == 0:
        raise InputError(f"Every project gets {category} or better. Name a higher category.")
    return number - 1


class _InWords:
    def __str__(self) -> str:
        return constraint_words(self)


def _names(criteria: str | Iterable[str]) -> tuple[str, ...]:
    return (criteria,) if isinstance(criteria, str) else tuple(dict.fromkeys(criteria))


@dataclass(frozen=True)
class Threshold(_InWords):
    """The threshold of `criterion` for `category` lies within these bounds, in its own units. Equal bounds fix it."""

    criterion: str
    category: str
    _: KW_ONLY
    at_least: float | str | None = None
    at_most: float | str | None = None
    locked: bool = False
    kind: Literal["threshold"] = "threshold"

    def witnesses(self, table: Table) -> list[tuple[float, bool]]:
        """The bounds as scores that the threshold must accept (True) or reject (False)."""
        criterion = table.criteria[table.column(self.criterion)]
        if criterion.direction is Direction.PEAK:
            raise InputError(
                f"{self.criterion} is single-peaked. Only a max or min criterion's threshold can be bounded."
            )
        low, high = (None if end is None else criterion.score(end) for end in (self.at_least, self.at_most))
        if (low is None and high is None) or (low is not None and high is not None and low > high):
            raise InputError(f"Give the threshold on {self.criterion} a lower bound, an upper bound, or both in order.")
        easiest, hardest, worse = (high, low, inf) if criterion.direction is Direction.MIN else (low, high, -inf)
        found = [] if hardest is None else [(hardest, True)]
        if easiest is not None and not (criterion.levels and easiest == 0):
            found.append((easiest - 1 if criterion.levels else float(np.nextafter(easiest, worse)), False))
        return found

    def holds(self, model: Model, table: Table) -> bool:
        span = model.profiles[boundary_below(table, self.category)][table.column(self.criterion)]
        return all((span.low <= score <= span.high) == inside for score, inside in self.witnesses(table))


@dataclass(frozen=True)
class Coalition(_InWords):
    """These criteria together are, or are not, sufficient: for one category, or by default for every one."""

    criteria: tuple[str, ...]
    sufficient: bool = True
    _: KW_ONLY
    category: str | None = None
    locked: bool = False
    kind: Literal["coalition"] = "coalition"

    def __post_init__(self) -> None:
        object.__setattr__(self, "criteria", _names(self.criteria))

    def mask(self, table: Table) -> int:
        return coalition(map(table.column, self.criteria))

    def boundary(self, table: Table) -> int:
        """Upsets shrink going up, so one end of the boundaries settles them all."""
        if self.category is not None:
            return boundary_below(table, self.category)
        return len(table.categories) - 2 if self.sufficient else 0

    def holds(self, model: Model, table: Table) -> bool:
        return (self.mask(table) in model.upsets[self.boundary(table)]) == self.sufficient


@dataclass(frozen=True)
class SameThreshold(_InWords):
    """These criteria share one pass mark for each category."""

    criteria: tuple[str, ...]
    _: KW_ONLY
    locked: bool = False
    kind: Literal["same-threshold"] = "same-threshold"

    def __post_init__(self) -> None:
        object.__setattr__(self, "criteria", _names(self.criteria))

    def columns(self, table: Table) -> list[int]:
        columns = list(map(table.column, self.criteria))
        scales = {(each.direction, each.levels, each.unit) for each in map(table.criteria.__getitem__, columns)}
        if len(columns) < 2:
            raise InputError("Name two criteria or more to share a pass mark.")
        if len(scales) > 1 or table.criteria[columns[0]].direction is Direction.PEAK:
            raise InputError(
                "Criteria that share a pass mark need one scale: the same words or unit, and more or less is better"
                " on all of them."
            )
        return columns

    def holds(self, model: Model, table: Table) -> bool:
        columns = self.columns(table)
        return all(len({profile[i] for i in columns}) == 1 for profile in model.profiles)


class Need(_InWords):
    """No project gets `category` (by default, any but the worst) unless it reaches `count` of the `criteria`.

    Their thresholds must each reject some score: "always" would satisfy the belief emptily.
    """

    category: str | None

    @property
    def wanted(self) -> tuple[int, tuple[str, ...]]:
        """The count and the criteria."""
        raise NotImplementedError

    def columns(self, table: Table) -> list[int]:
        count, criteria = self.wanted
        if not criteria:
            raise InputError("Name the criteria of the group.")
        if not (isinstance(count, int) and 1 <= count <= len(criteria)):
            raise InputError(f"Of {counted(len(criteria), 'criterion', 'criteria')}, {count!r} cannot be needed.")
        if comb(len(criteria), count - 1) > _MOST_WAYS_TO_FALL_SHORT:
            raise InputError(f"There are too many ways to choose {count} of {len(criteria)}. Split the group.")
        return list(map(table.column, criteria))

    def boundary(self, table: Table) -> int:
        return 0 if self.category is None else boundary_below(table, self.category)

    def short_coalitions(self, table: Table) -> list[int]:
        """The largest that fall short."""
        return short_of(coalition(self.columns(table)), self.wanted[0], len(table.criteria))

    def extremes(self, table: Table) -> dict[int, list[float]]:
        """By column, the ends of the scale, as far as the table shows it. The threshold must reject one."""
        ends = {}
        for column in self.columns(table):
            criterion, scores = table.criteria[column], table.scores[:, column]
            if criterion.levels:
                ends[column] = [0.0, len(criterion.levels) - 1.0]
            elif np.isnan(scores).all():
                raise InputError(f"{criterion.name} has no scores yet, so it cannot be required.")
            else:
                ends[column] = [float(np.nanmin(scores)), float(np.nanmax(scores))]
        return ends

    def holds(self, model: Model, table: Table) -> bool:
        profile, upset = model.profiles[boundary := self.boundary(table)], model.upsets[boundary]
        lenient = (accepted(((profile[i],),), np.array(x)[:, None]).all() for i, x in self.extremes(table).items())
        return not (any(lenient) or upset.sufficient(np.array(self.short_coalitions(table))).any())


@dataclass(frozen=True)
class Required(Need):
    """No project gets `category` (by default, any but the worst) without reaching this criterion's threshold."""

    criterion: str
    _: KW_ONLY
    category: str | None = None
    locked: bool = False
    kind: Literal["required"] = "required"

    @property
    def wanted(self) -> tuple[int, tuple[str, ...]]:
        return 1, (self.criterion,)


@dataclass(frozen=True)
class AtLeast(Need):
    """No project gets `category` (by default, any but the worst) without reaching `count` of these thresholds."""

    count: int
    criteria: tuple[str, ...]
    _: KW_ONLY
    category: str | None = None
    locked: bool = False
    kind: Literal["at-least"] = "at-least"

    def __post_init__(self) -> None:
        object.__setattr__(self, "criteria", _names(self.criteria))

    @property
    def wanted(self) -> tuple[int, tuple[str, ...]]:
        return self.count, self.criteria


@dataclass(frozen=True)
class Heavier(_InWords):
    """Under weights, `criterion` weighs at least as much as `than`. An interaction is shared among its criteria."""

    criterion: str
    than: str
    _: KW_ONLY
    locked: bool = False
    kind: Literal["heavier"] = "heavier"

    def lead(self, table: Table, part: int) -> Fraction:
        """How much a vote for the coalition `part` puts the first criterion ahead, in Shapley value."""
        first, second = table.column(self.criterion), table.column(self.than)
        return Fraction((part >> first & 1) - (part >> second & 1), part.bit_count())

    def holds(self, model: Model, table: Table) -> bool:
        return all(
            isinstance(upset, Votes) and sum(votes * self.lead(table, part) for part, votes in upset.terms) >= 0
            for upset in model.upsets
        )


def _as_meant(number: float) -> Fraction:
    """Fifteen digits drop the noise of spreadsheet arithmetic, such as 0.30000000000000004. Thirds stay thirds."""
    rounded = Fraction(f"{number:.15g}")
    if float(rounded) != number and float(share := Fraction(number).limit_denominator(12)) == number:
        return share
    return rounded


@dataclass(frozen=True)
class Limit(_InWords):
    """Bounds on a set of projects: on their number, or on the total of their `weight` column.

    With `group=(column, value)`, only the projects with that value count.
    """

    _: KW_ONLY
    at_least: float | None = None
    at_most: float | None = None
    weight: str | None = None
    group: tuple[str, str] | None = None

    def scaled_integers(self, table: Table) -> tuple[list[int], int | None, int | None]:
        """Each project's amount and the two bounds, scaled to whole numbers so that sums are exact."""
        amounts, scaled = self._scaled(table)
        low, high = (None if end is None else scaled[end] for end in (self.at_least, self.at_most))
        return [scaled[amount] for amount in amounts], low, high

    def scale(self, table: Table) -> int:
        """What `scaled_integers` multiplies by."""
        return self._scaled(table)[1][1.0]

    def _scaled(self, table: Table) -> tuple[list[float], dict[float, int]]:
        ends = [end for end in (self.at_least, self.at_most) if end is not None]
        if not ends or not all(map(isfinite, ends)):
            raise InputError("A quota or a limit needs a number for at_least or at_most.")
        if ends != sorted(ends):
            raise InputError(f"Nothing is at least {decimal(ends[0])} and at most {decimal(ends[1])}.")
        if not self.weight and min(ends) < 0:
            raise InputError("A number of projects cannot be negative.")
        counts = np.ones(len(table), dtype=bool)
        if self.group:
            header, value = self.group
            counts = np.array(
                [cell.casefold() == value.strip().casefold() for cell in column_cells(table, header)], bool
            )
            if not counts.any():
                raise InputError(f"No project has {value!r} under {header}.")
        amounts = np.where(counts, column_numbers(table, self.weight) if self.weight else 1.0, 0.0)
        if len(blank := np.flatnonzero(np.isnan(amounts))):
            raise InputError(f"{self.weight} is needed for every project that counts.", table.names_of(blank))
        exact = {number: _as_meant(number) for number in {*amounts.tolist(), *ends, 1.0}}
        scale = lcm(*(fraction.denominator for fraction in exact.values()))
        return amounts.tolist(), {number: int(fraction * scale) for number, fraction in exact.items()}

    def allows(self, table: Table, chosen: np.ndarray) -> bool:
        amounts, low, high = self.scaled_integers(table)
        total = sum(amounts[row] for row in np.flatnonzero(chosen))
        return (low is None or total >= low) and (high is None or total <= high)


@dataclass(frozen=True)
class Quota(Limit):
    """A limit on the projects, rated or not, to which the model gives `category` or better."""

    category: str
    _: KW_ONLY
    locked: bool = False
    kind: Literal["quota"] = "quota"

    def holds(self, model: Model, table: Table) -> bool:
        return self.allows(table, model.sort(model.scores_of(table)) > boundary_below(table, self.category))

    def overrules(self, model: Model, table: Table) -> bool:
        """Whether the model keeps it, but would not if the rated projects had the committee's ratings."""
        levels = model.sort(model.scores_of(table))
        as_rated = np.where(model.overrules(table), levels.clip(table.lowest, table.highest), levels)
        return self.holds(model, table) and not self.allows(table, as_rated > boundary_below(table, self.category))


Constraint = Threshold | SameThreshold | Coalition | Required | AtLeast | Heavier | Quota


def named_columns(each: Constraint | Limit) -> set[str]:
    """The headers that a constraint or a limit speaks of."""
    named = vars(each)
    single = (*map(named.get, ("criterion", "than", "weight")), (named.get("group") or (None,))[0])
    return {*named.get("criteria", ()), *filter(None, single)}


def tied_columns(table: Table, constraints: Iterable[Constraint]) -> list[list[int]]:
    """The sets of criteria that share a pass mark. Beliefs that overlap make one set."""
    ties: list[set[int]] = []
    for own in (set(each.columns(table)) for each in constraints if isinstance(each, SameThreshold)):
        ties = [*(tie for tie in ties if not tie & own), own.union(*(tie for tie in ties if tie & own))]
    return list(map(sorted, ties))
