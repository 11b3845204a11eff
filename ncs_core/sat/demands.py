"""Ratings and constraints as demands to pass or fail a boundary."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ncs_core.constraints import Coalition, Constraint, Need, Quota, Threshold, boundary_below, tied_columns
from ncs_core.model import Model
from ncs_core.problem import Table
from ncs_core.sat.ranking import Ranking

_CENTS = 100


class Demands:
    """Everything that a model may be asked to do, as parallel arrays with an entry a demand.

    Demands belong to claims, and every question is a choice of claims. The first claims are the ratings, with equal
    rows merged and in an order that ignores the table's; the constraints come next, then suppositions.

    passes, boundary, ranks: the demand itself.
    claim: its owner.
    vetoable: False where its coalition is a constant.
    switch: for a quota, the literal that activates it; otherwise 0. Switches are the formula's first variables.
    """

    def __init__(self, table: Table, constraints: Sequence[Constraint] = ()) -> None:
        self.table = table
        self.constraints = tuple(constraints)
        self.boundaries = len(table.categories) - 1
        self.ranking = Ranking(table, _marks(table, constraints), tied_columns(table, constraints))
        rated = table.rated.nonzero()[0]
        first, claim_of_rated = self._distinct(rated)
        self.claim_of_row = np.full(len(table), -1)
        self.claim_of_row[rated] = claim_of_rated
        self.ratings = len(first)
        self.count = self.ratings + len(constraints)
        self.stated = np.arange(self.count)
        self.switches = 0
        self.counted: dict[int, tuple[np.ndarray, int]] = {}
        self._suppositions: dict[tuple[int, int, int], int] = {}
        rows = rated[first]
        self.passes, self.boundary, self.ranks, self.claim = self._of_ratings(
            rows, table.lowest[rows], table.highest[rows]
        )
        self.vetoable = np.ones(len(self.claim), dtype=bool)
        self.switch = np.zeros(len(self.claim), dtype=np.int64)
        for claim, constraint in enumerate(constraints, self.ratings):
            self._add_constraint(claim, constraint)

    @cached_property
    def weights(self) -> np.ndarray:
        """What overruling each stated claim costs, in hundredths of a plain rating."""
        rated = self.table.rated
        cents = np.bincount(self.claim_of_row[rated], np.rint(self.table.weights[rated] * _CENTS), self.ratings)
        return np.concatenate([cents, np.full(len(self.constraints), _CENTS)]).astype(np.int64)

    @staticmethod
    def confidence(weight: int) -> float:
        return weight / _CENTS

    @cached_property
    def locked(self) -> np.ndarray:
        """For each stated claim, whether no repair may touch it."""
        locked = np.array([False] * self.ratings + [each.locked for each in self.constraints], dtype=bool)
        locked[self.claim_of_row[self.table.locked & self.table.rated]] = True
        return locked

    @property
    def binding(self) -> np.ndarray:
        """For each stated claim, whether a learned model must keep it."""
        return self.locked | (self.stated >= self.ratings)

    def rows(self, claim: int) -> np.ndarray:
        return np.flatnonzero(self.claim_of_row == claim)

    def projects(self, claims: Sequence[int]) -> list[str]:
        """In the table's order, a project for each rating among `claims`: a locked one if there is any."""
        groups = sorted((self.rows(claim).tolist() for claim in claims if claim < self.ratings), key=min)
        return [min((not self.table.locked[row], self.table.names[row]) for row in rows)[1] for rows in groups]

    def constraints_among(self, claims: Sequence[int]) -> list[Constraint]:
        return [self.constraints[claim - self.ratings] for claim in sorted(claims) if claim >= self.ratings]

    def names(self, claims: Sequence[int]) -> list[str]:
        """The projects, then the constraints' words."""
        return [*self.projects(claims), *map(str, self.constraints_among(claims))]

    def kept_by(self, model: Model) -> np.ndarray:
        """The ratings and constraints that the model satisfies."""
        kept = np.ones(len(self.stated), dtype=bool)
        kept[self.claim_of_row[model.overrules(self.table)]] = False
        kept[self.ratings :] = [each.holds(model, self.table) for each in self.constraints]
        return np.flatnonzero(kept)

    def of_claims(self, claims: Sequence[int] | np.ndarray) -> np.ndarray:
        """For each demand, whether one of `claims` owns it."""
        chosen = np.zeros(self.count, dtype=bool)
        chosen[np.asarray(claims, dtype=np.int64)] = True
        return chosen[self.claim]

    def coalitions(self, chosen: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
        """The coalitions of the demands numbered `chosen`, under (boundaries, scales) `thresholds`."""
        return self.ranking.coalitions(self.ranks.take(chosen, 0), thresholds.take(self.boundary[chosen], 0))

    def vetoed(self, chosen: np.ndarray, vetoes: np.ndarray) -> np.ndarray:
        return self.vetoable[chosen] & (self.ranks[chosen] < vetoes[self.boundary[chosen]]).any(axis=1)

    def suppose(self, row: int, lowest: int, highest: int) -> int:
        """The claim that the project in `row` has this rating."""
        key = (row, lowest, highest)
        if key not in self._suppositions:
            passes, boundary, ranks, _ = self._of_ratings(np.array([row]), np.array([lowest]), np.array([highest]))
            self._suppositions[key] = claim = self.new_claim()
            self._append(claim, passes, boundary, ranks)
        return self._suppositions[key]

    def suppose_sorted(self, rows: np.ndarray, categories: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Claims that `Model.assign` gives these rows these categories, and how many equal rows each stands for."""
        first, numbers = self._distinct(rows)
        passes, boundary, _, owners = self._of_ratings(rows[first], categories[first], categories[first])
        claims = self.count + np.arange(len(first))
        self.count += len(first)
        self._append(claims[owners], passes, boundary, self.ranking.worst[rows[first][owners]])
        return claims, np.bincount(numbers)

    def suppose_sure(self, kept: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For the ratings among `kept` that lack a score, claims that they hold whatever it is, and their weights."""
        rows = np.flatnonzero(np.isin(self.claim_of_row, kept) & np.isnan(self.table.scores).any(axis=1))
        first, numbers = self._distinct(rows)
        rows, claims = rows[first], self.count + np.arange(len(first))
        passes, boundary, _, owners = self._of_ratings(rows, self.table.lowest[rows], self.table.highest[rows])
        self.count += len(rows)
        ranks = np.where(passes[:, None], self.ranking.worst[rows[owners]], self.ranking.best[rows[owners]])
        self._append(claims[owners], passes, boundary, ranks)
        return claims, np.bincount(numbers)

    def new_claim(self) -> int:
        self.count += 1
        return self.count - 1

    def add_coalitions(self, claim: int, masks: Sequence[int], boundary: int, *, sufficient: bool) -> None:
        ranks = np.array([self.ranking.constant(mask) for mask in masks], dtype=np.int32)
        self._append(claim, sufficient, boundary, ranks.reshape(len(masks), len(self.ranking.scales)), vetoable=False)

    def _distinct(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Of `rows`: where each distinct one first stands, in an order set by contents alone, and each one's number."""
        keys = [self.ranking.best, self.table.lowest[:, None], self.table.highest[:, None]]
        if self.ranking.worst is not self.ranking.best:
            keys.append(self.ranking.worst)
        packed = np.ascontiguousarray(np.concatenate(keys, axis=1)[rows], dtype=">u4")
        texts = packed.view(f"S{4 * packed.shape[1]}").ravel()
        _, first, numbers = np.unique(texts, return_index=True, return_inverse=True)
        return first, numbers

    def _of_ratings(self, rows: np.ndarray, lowest: np.ndarray, highest: np.ndarray) -> tuple[np.ndarray, ...]:
        """A rating passes the boundary under its lowest category and fails the one over its highest."""
        passing, failing = (lowest > 0).nonzero()[0], (highest < self.boundaries).nonzero()[0]
        return (
            np.arange(len(passing) + len(failing)) < len(passing),
            np.concatenate([lowest[passing] - 1, highest[failing]]),
            np.concatenate([self.ranking.best[rows[passing]], self.ranking.worst[rows[failing]]]),
            np.concatenate([passing, failing]),
        )

    def _add_constraint(self, claim: int, constraint: Constraint) -> None:
        table = self.table
        if isinstance(constraint, Coalition):
            masks = [constraint.mask(table)]
            self.add_coalitions(claim, masks, constraint.boundary(table), sufficient=constraint.sufficient)
        elif isinstance(constraint, Need):
            self.add_coalitions(claim, constraint.short_coalitions(table), constraint.boundary(table), sufficient=False)
        elif isinstance(constraint, Quota):
            by_row = np.array(constraint.scaled_integers(table)[0], dtype=object)
            rows = np.flatnonzero(by_row)
            first, numbers = self._distinct(rows)
            amounts = np.zeros(len(first), dtype=object)
            np.add.at(amounts, numbers, by_row[rows])
            self.counted[claim] = (amounts, self.switches + 1)
            switches = self.switches + 1 + np.arange(len(first))
            self.switches += len(first)
            # A quota counts what `Model.assign` gives, which reads a missing score as the worst.
            ranks = self.ranking.worst[rows[first]]
            for passes, literals in ((True, switches), (False, -switches)):
                self._append(claim, passes, boundary_below(table, constraint.category), ranks, switch=literals)

    def _append(
        self,
        claim: int | np.ndarray,
        passes: bool | np.ndarray,
        boundary: int | np.ndarray,
        ranks: np.ndarray,
        *,
        vetoable: bool = True,
        switch: int | np.ndarray = 0,
    ) -> None:
        def longer(array: np.ndarray, values: int | np.ndarray) -> np.ndarray:
            return np.concatenate([array, np.full(len(ranks), values, dtype=array.dtype)])

        self.passes, self.boundary = longer(self.passes, passes), longer(self.boundary, boundary)
        self.claim, self.vetoable = longer(self.claim, claim), longer(self.vetoable, vetoable)
        self.switch = longer(self.switch, switch)
        self.ranks = np.concatenate([self.ranks, ranks])


def _marks(table: Table, constraints: Sequence[Constraint]) -> list[tuple[int, float]]:
    bounded = [each for each in constraints if isinstance(each, Threshold)]
    return [(table.column(each.criterion), score) for each in bounded for score, _ in each.witnesses(table)]
