"""A model in ranks."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ncs_core.model import Model
from ncs_core.sat.demands import Demands
from ncs_core.sat.ranking import Ranking
from ncs_core.upsets import Upset, coalition, everyone


@dataclass(frozen=True)
class RankModel:
    """thresholds, vetoes: (boundaries, scales) ranks. A veto level of 0 vetoes nothing. upsets: one a boundary."""

    ranking: Ranking
    thresholds: np.ndarray
    upsets: tuple[Upset, ...]
    vetoes: np.ndarray | None = None

    @classmethod
    def of(cls, ranking: Ranking, model: Model) -> Self:
        vetoes = None if model.tolerated is None else ranking.thresholds(model.tolerated)
        return cls(ranking, ranking.thresholds(model.profiles), model.upsets, vetoes)

    def in_units(self, categories: tuple[str, ...]) -> Model:
        tolerated = None if self.vetoes is None else self.ranking.profiles(self.vetoes)
        return Model(self.ranking.criteria, categories, self.ranking.profiles(self.thresholds), self.upsets, tolerated)

    def with_thresholds(self, thresholds: np.ndarray) -> Self:
        """The vetoes give way as far as they must."""
        return replace(
            self, thresholds=thresholds, vetoes=None if self.vetoes is None else np.minimum(self.vetoes, thresholds)
        )

    def ends(self, boundary: int) -> tuple[int, int]:
        """The masks of the criteria whose threshold is "always", and of those where it is "never"."""
        owner, thresholds = self.ranking.owner, self.thresholds[boundary]
        always = everyone(len(self.ranking.criteria)) ^ coalition(owner[thresholds > 0])
        return always, coalition(owner[thresholds >= self.ranking.sizes]) & ~always

    @property
    def criteria_in_play(self) -> list[int]:
        """For each boundary, the mask of the criteria whose threshold plays a part."""
        return [upset.given(*self.ends(boundary)).in_play() for boundary, upset in enumerate(self.upsets)]

    @property
    def size(self) -> int:
        return self.in_units(("",) * (len(self.upsets) + 1)).size

    def sort(self, ranks: np.ndarray) -> np.ndarray:
        """The category of each row of `ranks`."""
        return np.sum([self._passes(ranks, boundary) for boundary in range(len(self.upsets))], axis=0)

    def passing(self, demands: Demands, chosen: np.ndarray) -> np.ndarray:
        """Whether each of the demands numbered `chosen` passes its boundary."""
        found = np.zeros(len(chosen), dtype=bool)
        for boundary in range(len(self.upsets)):
            here = demands.boundary[chosen] == boundary
            found[here] = self._passes(demands.ranks.take(chosen[here], 0), boundary, demands.vetoable[chosen[here]])
        return found

    def broken(self, demands: Demands, chosen: np.ndarray) -> np.ndarray:
        """Those of the demands numbered `chosen` that this model does not meet."""
        return chosen[self.passing(demands, chosen) != demands.passes[chosen]]

    def keeps_constraints(self, demands: Demands) -> bool:
        in_units = self.in_units(demands.table.categories)
        return all(each.holds(in_units, demands.table) for each in demands.constraints)

    def _passes(self, ranks: np.ndarray, boundary: int, vetoable: np.ndarray | bool = True) -> np.ndarray:
        passes = self.upsets[boundary].sufficient(self.ranking.coalitions(ranks, self.thresholds[boundary]))
        if self.vetoes is not None:
            passes &= ~(vetoable & (ranks < self.vetoes[boundary]).any(axis=1))
        return passes
