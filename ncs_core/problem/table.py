"""The whole problem: projects, their scores and the committee's ratings."""

import hashlib
import html
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ncs_core.errors import InputError
from ncs_core.problem.criteria import Criterion
from ncs_core.problem.frames import frame_of
from ncs_core.text import listed

MAX_PROJECTS = 200_000
MAX_CRITERIA = 60
MAX_CATEGORIES = 20
MAX_MEMBERS = 200
MEDIAN_WEIGHT = 0.25
UNRATED = -1
ASIDE = -2  # a member stood aside
# A table's arrays with an entry a project, and its mappings from a header to a cell a project.
ROW_ARRAYS = ("scores", "lowest", "highest", "locked", "confidence", "provisional", "votes")
_ROWS_SHOWN = 20
_ROW_MAPPINGS = ("extras", "reviews")

# One project's single scores on one criterion: each reviewer with their score, as it is typed.
Reviews = tuple[tuple[str, str], ...]


def stars(count: int) -> tuple[str, ...]:
    """The labels of `count` categories, worst first."""
    return tuple("★" * level for level in range(1, count + 1))


@dataclass(frozen=True, eq=False)
class Table:
    """An immutable table of m projects on n criteria. Categories are numbered from 0, the worst.

    scores: (m, n) floats, NaN where missing.
    lowest, highest: (m,) the ends of each rating, equal unless it is a range, and both UNRATED where there is none.
    locked: (m,) the ratings that are never overruled.
    confidence: (m,) what overruling each rating costs: a positive number with at most two decimals.
    provisional: (m,) the ratings that are the members' median, because the committee has given none.
    votes: (m, k) each of the `members`' category, UNRATED or ASIDE. A hidden vote is never in a table.
    extras: the columns that are not criteria, as text. They serve as groups and weights.
    reviews: by criterion, the single scores behind each project's score. `merge` says how they made it.
    """

    names: tuple[str, ...]
    criteria: tuple[Criterion, ...]
    scores: np.ndarray
    categories: tuple[str, ...]
    lowest: np.ndarray
    highest: np.ndarray
    locked: np.ndarray
    confidence: np.ndarray
    provisional: np.ndarray
    votes: np.ndarray
    members: tuple[str, ...] = ()
    extras: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    reviews: Mapping[str, tuple[Reviews, ...]] = field(default_factory=dict)
    merge: str = "mean"
    name_header: str = "Project"
    rating_header: str = "Rating"

    def __post_init__(self) -> None:
        for array in self.arrays.values():
            array.setflags(write=False)

    @classmethod
    def of(
        cls,
        criteria: Sequence[Criterion],
        scores: np.ndarray,
        categories: Sequence[str],
        ratings: Sequence[int] | np.ndarray | None = None,
        names: Sequence[str] | None = None,
    ) -> Table:
        """A table with plain ratings, from arrays that need no checking."""
        count = len(scores)
        rated = np.full(count, UNRATED) if ratings is None else np.array(ratings, dtype=np.int64)
        return cls(
            names=tuple(f"p{row + 1}" for row in range(count)) if names is None else tuple(names),
            criteria=tuple(criteria),
            scores=np.array(scores, dtype=float).reshape(count, len(criteria)),
            categories=tuple(categories),
            lowest=rated,
            highest=rated,
            locked=np.zeros(count, dtype=bool),
            confidence=np.ones(count),
            provisional=np.zeros(count, dtype=bool),
            votes=np.zeros((count, 0), dtype=np.int64),
        )

    def __len__(self) -> int:
        return len(self.names)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Table) and self.fingerprint == other.fingerprint

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def __repr__(self) -> str:
        return f"<Table: {len(self)} projects, {self.rated.sum()} rated, {len(self.criteria)} criteria>"

    @cached_property
    def fingerprint(self) -> str:
        """Equal for tables with equal contents."""
        criteria = [(each.name, str(each.direction), each.levels, each.unit) for each in self.criteria]
        words = (self.names, criteria, self.categories, dict(self.extras), self.name_header, self.rating_header)
        panel = (self.members, dict(self.reviews), self.merge, [each.group for each in self.criteria])
        numbers = np.nan_to_num(np.column_stack(list(self.arrays.values())) + 0.0, nan=np.inf)
        return hashlib.sha256(repr((words, panel)).encode() + numbers.tobytes()).hexdigest()

    @property
    def arrays(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ROW_ARRAYS}

    @property
    def rated(self) -> np.ndarray:
        return self.lowest != UNRATED

    @property
    def decided(self) -> np.ndarray:
        """Whether each project has the committee's own rating."""
        return self.rated & ~self.provisional

    @property
    def weights(self) -> np.ndarray:
        """What overruling each rating costs. Beside the committee's own ratings, a members' median counts for less."""
        if not (self.provisional.any() and self.decided.any()):
            return self.confidence
        return np.where(self.provisional, (MEDIAN_WEIGHT * self.confidence).round(2).clip(0.01), self.confidence)

    @property
    def groups(self) -> dict[str, tuple[str, ...]]:
        """The criteria's names, by group."""
        named = dict.fromkeys(each.group for each in self.criteria if each.group)
        return {group: tuple(each.name for each in self.criteria if each.group == group) for group in named}

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.names)}

    def __contains__(self, project: str) -> bool:
        return project in self._rows

    def row(self, project: str) -> int:
        if project not in self._rows:
            raise InputError(f"The table has no project called {project!r}.")
        return self._rows[project]

    def column(self, criterion: str) -> int:
        names = [each.name for each in self.criteria]
        if criterion not in names:
            raise InputError(f"The table has no criterion called {criterion!r}. It has {listed(names)}.")
        return names.index(criterion)

    def category(self, label: str) -> int:
        """The number of a category. Asterisks stand for stars, which few keyboards have."""
        for spelling in (str(label), str(label).replace("*", "★")):
            if spelling in self.categories:
                return self.categories.index(spelling)
        raise InputError(f"The table has no category called {label!r}. It has {listed(self.categories)}.")

    def names_of(self, rows: Sequence[int] | np.ndarray) -> list[str]:
        return [self.names[row] for row in rows]

    def range_label(self, lowest: int, highest: int) -> str:
        """A rating as the table format writes it: '★★', '★★ or better', '★★ or worse', '★★ to ★★★', or ''."""
        if lowest == UNRATED:
            return ""
        if lowest == highest:
            return self.categories[lowest]
        if highest == len(self.categories) - 1:
            return f"{self.categories[lowest]} or better"
        if lowest == 0:
            return f"{self.categories[highest]} or worse"
        return f"{self.categories[lowest]} to {self.categories[highest]}"

    def rating_label(self, row: int) -> str:
        return self.range_label(self.lowest[row], self.highest[row])

    def decision_label(self, row: int) -> str:
        """The committee's own rating, or ''."""
        return "" if self.provisional[row] else self.rating_label(row)

    def range_labels(self, lowest: np.ndarray, highest: np.ndarray) -> list[str]:
        ends = list(zip(lowest.tolist(), highest.tolist(), strict=True))
        labels = {pair: self.range_label(*pair) for pair in set(ends)}
        return [labels[pair] for pair in ends]

    def decision_labels(self, rows: slice = slice(None)) -> list[str]:
        return self.range_labels(np.where(self.decided, self.lowest, UNRATED)[rows], self.highest[rows])

    def member(self, name: str) -> str | None:
        """The member of this name, in any case."""
        return next((each for each in self.members if each.casefold() == name.casefold()), None)

    def take(self, rows: Sequence[int] | np.ndarray) -> Table:
        """These rows, in this order."""
        rows = np.asarray(rows, dtype=np.int64)
        places = rows.tolist()
        taken = {name: array[rows] for name, array in self.arrays.items()}
        for name in _ROW_MAPPINGS:
            taken[name] = {key: tuple(cells[row] for row in places) for key, cells in getattr(self, name).items()}
        return replace(self, names=tuple(self.names_of(places)), **taken)

    def followed_by(self, other: Table) -> Table:
        """With the projects of a table on the same criteria and categories. A column that one lacks is blank there."""
        members = tuple(dict.fromkeys(self.members + other.members))
        parts = self.with_members(members), other.with_members(members)
        joined: dict[str, Any] = {name: np.concatenate([each.arrays[name] for each in parts]) for name in ROW_ARRAYS}
        for name, blank in zip(_ROW_MAPPINGS, ("", ()), strict=True):
            first, second = getattr(self, name), getattr(other, name)
            joined[name] = {
                key: first.get(key, (blank,) * len(self)) + second.get(key, (blank,) * len(other))
                for key in {**first, **second}
            }
        return replace(self, names=self.names + other.names, members=members, **joined)

    def with_members(self, members: Sequence[str]) -> Table:
        """With these members alone. A new one has rated nothing."""
        if tuple(members) == self.members:
            return self
        if len(members) > MAX_MEMBERS:
            raise InputError(f"A table takes the ratings of {MAX_MEMBERS} members, not {len(members)}.")
        padded = np.column_stack([self.votes, np.full(len(self), UNRATED)])
        columns = [self.members.index(name) if name in self.members else -1 for name in members]
        return replace(self, members=tuple(members), votes=padded[:, columns]).with_medians()

    def with_votes(self, votes: Mapping[str, Mapping[str, int]]) -> Table:
        """`votes` has, by member and project, a category's number, UNRATED or ASIDE."""
        table = self.with_members((*self.members, *(name for name in votes if not self.member(name))))
        cast = table.votes.copy()
        for name, own in votes.items():
            cast[list(map(self.row, own)), table.members.index(table.member(name) or name)] = list(own.values())
        return replace(table, votes=cast).with_medians()

    def with_medians(self) -> Table:
        """Each project that the committee has not rated gets its members' median.

        An even split gives a range. One from the worst category to the best would say nothing, and is no rating.
        """
        if not (self.members or self.provisional.any()):
            return self
        top, counts = len(self.categories) - 1, (self.votes >= 0).sum(axis=1)
        ordered = np.column_stack([np.where(self.votes < 0, top, self.votes), np.full(len(self), top)])
        low, high = np.take_along_axis(np.sort(ordered), np.column_stack([counts - 1, counts]).clip(0) // 2, 1).T
        provisional = ~self.decided & (counts > 0) & (high - low < top)
        ends = np.where(self.decided, [self.lowest, self.highest], np.where(provisional, [low, high], UNRATED))
        return replace(self, lowest=ends[0], highest=ends[1], provisional=provisional)

    def with_ratings(self, ratings: Mapping[str, str | tuple[str, str] | None]) -> Table:
        """Each project gets a label, a (lowest, highest) pair of labels, or None for no rating by the committee."""
        lowest, highest = self.lowest.copy(), self.highest.copy()
        locked, provisional = self.locked.copy(), self.provisional.copy()
        for project, rating in ratings.items():
            row = self.row(project)
            provisional[row] = False
            if rating is None:
                lowest[row], highest[row], locked[row] = UNRATED, UNRATED, False
            else:
                ends = rating if isinstance(rating, tuple) else (rating, rating)
                lowest[row], highest[row] = sorted(map(self.category, ends))
        return replace(self, lowest=lowest, highest=highest, locked=locked, provisional=provisional).with_medians()

    def with_lock(self, project: str, locked: bool = True) -> Table:
        """To lock the members' median is to adopt it."""
        locks = self.locked.copy()
        locks[self.row(project)] = locked
        return replace(self, locked=locks & self.rated, provisional=self.provisional & ~locks)

    def with_score(self, project: str, criterion: str, score: float) -> Table:
        scores = self.scores.copy()
        scores[self.row(project), self.column(criterion)] = score
        return replace(self, scores=scores)

    def to_frame(self) -> pd.DataFrame:
        """Indexed by project: the criteria, any other columns, and the committee's rating, missing where it gave none.

        Its `attrs` hold the scales, so that `read_table` gives this table back.
        """
        return frame_of(self)

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        rows = self.take(range(min(len(self), _ROWS_SHOWN))).to_frame()
        shown = rows.astype(object).where(rows.notna(), "").to_html()
        return f"{shown}<p>{html.escape(repr(self).strip('<>'))}</p>"
