"""A model in ranks."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ncs_core.model import Model
from ncs_core.sat.demands import Demands
from ncs_core.sat.ranking import Ranking
from ncs_core.upsets import Upset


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

    def _passes(self, ranks: np.ndarray, boundary: int, vetoable: np.ndarray | bool = True) -> np.ndarray:
        passes = self.upsets[boundary].sufficient(self.ranking.coalitions(ranks, self.thresholds[boundary]))
        if self.vetoes is not None:
            passes &= ~(vetoable & (ranks < self.vetoes[boundary]).any(axis=1))
        return passes
