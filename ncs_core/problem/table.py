"""The whole problem: projects, their scores and the committee's ratings."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ncs_core.errors import InputError
from ncs_core.problem.criteria import Criterion
from ncs_core.text import listed

MAX_PROJECTS = 200_000
MAX_CRITERIA = 60
MAX_CATEGORIES = 20
UNRATED = -1
# A table's arrays with an entry a project.
ROW_ARRAYS = ("scores", "lowest", "highest", "locked", "confidence")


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
    extras: the columns that are not criteria, as text. They serve as groups and weights.
    """

    names: tuple[str, ...]
    criteria: tuple[Criterion, ...]
    scores: np.ndarray
    categories: tuple[str, ...]
    lowest: np.ndarray
    highest: np.ndarray
    locked: np.ndarray
    confidence: np.ndarray
    extras: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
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
        numbers = np.column_stack(list(self.arrays.values())) + 0.0
        return hashlib.sha256(repr(words).encode() + np.nan_to_num(numbers, nan=np.inf).tobytes()).hexdigest()

    @property
    def arrays(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ROW_ARRAYS}

    @property
    def rated(self) -> np.ndarray:
        return self.lowest != UNRATED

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

    def take(self, rows: Sequence[int] | np.ndarray) -> Table:
        """These rows, in this order."""
        rows = np.asarray(rows, dtype=np.int64)
        return replace(
            self,
            names=tuple(self.names_of(rows)),
            **{name: array[rows] for name, array in self.arrays.items()},
            extras={header: tuple(cells[row] for row in rows) for header, cells in self.extras.items()},
        )

    def with_ratings(self, ratings: Mapping[str, str | tuple[str, str] | None]) -> Table:
        """Each project gets a label, a (lowest, highest) pair of labels, or None for no rating."""
        lowest, highest, locked = self.lowest.copy(), self.highest.copy(), self.locked.copy()
        for project, rating in ratings.items():
            row = self.row(project)
            if rating is None:
                lowest[row], highest[row], locked[row] = UNRATED, UNRATED, False
            else:
                ends = rating if isinstance(rating, tuple) else (rating, rating)
                lowest[row], highest[row] = sorted(map(self.category, ends))
        return replace(self, lowest=lowest, highest=highest, locked=locked)

    def with_lock(self, project: str, locked: bool = True) -> Table:
        locks = self.locked.copy()
        locks[self.row(project)] = locked
        return replace(self, locked=locks & self.rated)

    def with_score(self, project: str, criterion: str, score: float) -> Table:
        scores = self.scores.copy()
        scores[self.row(project), self.column(criterion)] = score
        return replace(self, scores=scores)

    def to_frame(self) -> pd.DataFrame:
        """Indexed by project name: the criteria, then the rating, which is missing for an unrated project."""
        columns: dict[str, object] = {}
        for criterion, scores in zip(self.criteria, self.scores.T, strict=True):
            if criterion.levels:
                codes = np.nan_to_num(scores, nan=-1).astype(int)
                columns[criterion.name] = pd.Categorical.from_codes(codes, pd.Index(criterion.levels), ordered=True)
            else:
                columns[criterion.name] = scores
        ends = list(zip(self.lowest.tolist(), self.highest.tolist(), strict=True))
        labels = {pair: self.range_label(*pair) or None for pair in set(ends)}
        columns[self.rating_header] = pd.array([labels[pair] for pair in ends], dtype="str")
        return pd.DataFrame(columns, index=pd.Index(self.names, name=self.name_header, dtype="str"))
