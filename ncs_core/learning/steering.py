"""Move a model's thresholds until it keeps the quotas. On a large table the oracle may find no such model in time."""

import numpy as np

from ncs_core.family import Family
from ncs_core.sat.demands import Demands
from ncs_core.sat.oracle import Oracle
from ncs_core.sat.quotas import quota_loads
from ncs_core.sat.rank_model import RankModel

_MOST_MOVES = 200
_SHARE_A_MOVE = 0.34
_POLISHING_MOVES = 6


def within_quotas(oracle: Oracle, model: RankModel) -> RankModel:
    """Each move shifts the one threshold that closes part of the gap for the fewest ratings. It may fall short."""
    demands, budget = oracle.demands, oracle.budget
    if not demands.switches or model.keeps_constraints(demands):
        return model
    search, polished = _Steering(demands, oracle.family), 0
    for _ in range(_MOST_MOVES):
        gap = search.gap(search.loads @ model.passing(demands, search.chosen))
        polished += gap == 0
        if budget.spent or polished > _POLISHING_MOVES or not (moved := search.move(model, gap)):
            break
        model = moved
    return model


class _Steering:
    """`chosen` are the demands of ratings and beliefs, and a demand for each project that a quota counts.

    pull: what passing each of them gains. loads: (totals, chosen) what it adds to each total, in shares of the whole.
    """

    def __init__(self, demands: Demands, family: Family) -> None:
        self.demands, self.family = demands, family
        self.chosen = np.flatnonzero((demands.switch >= 0) & (demands.claim < len(demands.stated)))
        claim, switch = demands.claim[self.chosen], demands.switch[self.chosen]
        weights = np.where(demands.binding, 1000, 1) * demands.weights
        self.pull = np.where(demands.passes[self.chosen], 1.0, -1.0) * weights[claim] * (switch == 0)
        self.loads, self.room, _ = quota_loads(demands, self.chosen)

    def gap(self, sums: np.ndarray) -> np.ndarray:
        """By how much the totals, on the first axis, exceed their bounds."""
        return (sums.T - self.room).clip(0).sum(axis=-1)

    def move(self, model: RankModel, gap: np.ndarray) -> RankModel | None:
        demands, passing = self.demands, model.passing(self.demands, self.chosen)
        boundary, sums = demands.boundary[self.chosen], self.loads @ passing
        options = []
        for level in [0] if self.family.shares_profile else np.unique(boundary[self.loads.any(axis=0)]).tolist():
            here = np.flatnonzero((boundary == level) | self.family.shares_profile)
            for scale, size in enumerate(demands.ranking.sizes.tolist()):
                low, high = (
                    self._with(model, level, scale, end).passing(demands, self.chosen[here]) for end in (0, size)
                )
                rows, now = here[low & ~high], model.thresholds[level, scale]
                places = demands.ranks[self.chosen[rows], scale] + 1
                lost = np.array(
                    [np.bincount(places, each[rows], size + 1).cumsum() for each in (self.pull, *self.loads)]
                )
                lost -= lost[:, [now]]
                cost, closed = lost[0], gap - self.gap(sums[:, None] - lost[1:])
                if gap:
                    enough = closed >= min(_SHARE_A_MOVE * gap, closed.max())
                    price = np.where(enough & (closed > 1e-12), (cost + 1) / closed.clip(1e-12), np.inf)
                else:
                    price = np.where((closed == 0) & (cost < 0), cost, np.inf)
                options.append((price.min(), level, scale, int(price.argmin())))
        if options and (best := min(options))[0] < np.inf:
            return self._with(model, *best[1:])
        return self._shifted(model, sums) if gap else None

    def _with(self, model: RankModel, level: int, scale: int, rank: int) -> RankModel:
        """The other boundaries give way."""
        thresholds = model.thresholds.copy()
        column = thresholds[:, scale]
        column[:level], column[level:] = column[:level].clip(max=rank), column[level:].clip(min=rank)
        column[slice(None) if self.family.shares_profile else level] = rank
        return model.with_thresholds(thresholds)

    def _shifted(self, model: RankModel, sums: np.ndarray) -> RankModel | None:
        """Where no single threshold helps, they all take a step."""
        sizes, way = self.demands.ranking.sizes, int(np.sign(self.loads[(sums - self.room).argmax()].sum()))
        thresholds = (model.thresholds + way * (1 + sizes // 20)).clip(0, sizes)
        return None if np.array_equal(thresholds, model.thresholds) else model.with_thresholds(thresholds)
