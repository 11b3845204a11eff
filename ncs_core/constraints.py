"""Beliefs and quotas: what a learned model must satisfy besides the ratings.

Constraints name criteria and categories as the table does. `learn` keeps every one. A repair may withdraw one, as it
may change a rating, unless it is `locked`.
"""

from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from math import inf, isfinite, lcm
from typing import Literal

import numpy as np

from ncs_core.errors import InputError
from ncs_core.model import Model
from ncs_core.model.sorter import accepted
from ncs_core.problem import Direction, Table
from ncs_core.tables import column_cells, column_numbers
from ncs_core.text import decimal
from ncs_core.upsets import Votes, coalition, everyone
from ncs_core.words.constraints import constraint_words


def boundary_below(table: Table, category: str) -> int:
    """The boundary that a project passes to get `category`."""
    if (number := table.category(category)) == 0:
        raise InputError(f"Every project gets {category} or better. Name a higher category.")
    return number - 1


class _InWords:
    def __str__(self) -> str:
        return constraint_words(self)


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
        names = (self.criteria,) if isinstance(self.criteria, str) else tuple(self.criteria)
        object.__setattr__(self, "criteria", names)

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
class Required(_InWords):
    """No project gets `category` (by default, any but the worst) without reaching this criterion's threshold.

    The threshold must also reject some score: "always" would satisfy the belief emptily.
    """

    criterion: str
    _: KW_ONLY
    category: str | None = None
    locked: bool = False
    kind: Literal["required"] = "required"

    def others(self, table: Table) -> int:
        return everyone(len(table.criteria)) ^ 1 << table.column(self.criterion)

    def boundary(self, table: Table) -> int:
        return 0 if self.category is None else boundary_below(table, self.category)

    def extremes(self, table: Table) -> list[float]:
        """The ends of the criterion's scale, as far as the table shows it. The threshold must reject one."""
        column = table.column(self.criterion)
        if levels := table.criteria[column].levels:
            return [0.0, len(levels) - 1.0]
        if np.isnan(scores := table.scores[:, column]).all():
            raise InputError(f"{self.criterion} has no scores yet, so it cannot be required.")
        return [float(np.nanmin(scores)), float(np.nanmax(scores))]

    def holds(self, model: Model, table: Table) -> bool:
        boundary = self.boundary(table)
        span = model.profiles[boundary][table.column(self.criterion)]
        rejects = not accepted(((span,),), np.array(self.extremes(table))[:, None]).all()
        return rejects and self.others(table) not in model.upsets[boundary]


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


Constraint = Threshold | Coalition | Required | Heavier | Quota


def named_columns(each: Constraint | Limit) -> set[str]:
    """The headers that a constraint or a limit speaks of."""
    named = vars(each)
    single = (*map(named.get, ("criterion", "than", "weight")), (named.get("group") or (None,))[0])
    return {*named.get("criteria", ()), *filter(None, single)}
