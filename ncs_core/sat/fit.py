"""Thresholds under which some claims can all hold, and the upsets that they leave to choose from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ncs_core.family import Family
from ncs_core.sat.demands import Demands
from ncs_core.sat.rank_model import RankModel
from ncs_core.sat.separation import must_separate
from ncs_core.upsets import Ceilings, Roots, Upset


@dataclass(frozen=True)
class Fit:
    """thresholds, vetoes: (boundaries, scales) ranks. A veto level of 0 vetoes nothing.

    active, vetoed: the demands of `claims` that bind the upsets, and those that a veto strikes instead.
    masks: the coalitions of the active ones.
    upsets: one choice that fits, where the search came with one.
    """

    demands: Demands
    family: Family
    claims: np.ndarray
    thresholds: np.ndarray
    vetoes: np.ndarray | None
    active: np.ndarray
    masks: np.ndarray
    vetoed: np.ndarray
    upsets: tuple[Upset, ...] | None = None

    @classmethod
    def of(
        cls,
        demands: Demands,
        family: Family,
        claims: np.ndarray,
        chosen: np.ndarray,
        thresholds: np.ndarray,
        vetoes: np.ndarray | None = None,
        upsets: tuple[Upset, ...] | None = None,
    ) -> Fit:
        """For the demands numbered `chosen`. Whether they do fit is for the caller to establish."""
        vetoed = chosen[:0]
        if vetoes is not None:
            struck = demands.vetoed(chosen, vetoes)
            chosen, vetoed = chosen[~struck], chosen[struck]
        masks = demands.coalitions(chosen, thresholds)
        return cls(demands, family, claims, thresholds, vetoes, chosen, masks, vetoed, upsets)

    @property
    def levels(self) -> range:
        """The boundaries with an upset of their own."""
        return range(1 if self.family.shares_upset else self.demands.boundaries)

    def as_stated(self) -> Fit:
        """Without the suppositions among its claims. Their demands still bind the upsets."""
        return replace(self, claims=self.claims[self.claims < len(self.demands.stated)])

    def spread(self, upsets: Sequence[Upset]) -> tuple[Upset, ...]:
        """An upset for each of `levels` as one for each boundary."""
        return tuple(upsets) * (self.demands.boundaries // len(upsets))

    def shown(self, boundary: int, *, sufficient: bool) -> np.ndarray:
        """Which active demands show a coalition to be sufficient, or insufficient, at the boundary."""
        theirs, here = self.demands.boundary[self.active], np.array(boundary)
        binds = must_separate(self.family, theirs, here) if sufficient else must_separate(self.family, here, theirs)
        return binds & (self.demands.passes[self.active] == sufficient)

    def least(self, boundary: int) -> Roots:
        """Tmin."""
        return Roots.of(len(self.demands.ranking.criteria), self.masks[self.shown(boundary, sufficient=True)])

    def most(self, boundary: int) -> Ceilings:
        """Tmax."""
        return Ceilings.of(len(self.demands.ranking.criteria), self.masks[self.shown(boundary, sufficient=False)])

    def completed(self, upsets: tuple[Upset, ...]) -> RankModel:
        return RankModel(self.demands.ranking, self.thresholds, upsets, self.vetoes)

    def allows(self, upsets: tuple[Upset, ...]) -> bool:
        return not len(self.completed(upsets).broken(self.demands, self.active))
