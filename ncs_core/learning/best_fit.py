"""Overrule as few ratings as possible: MaxSAT raises the lower bound while a search lowers the best fit."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain

import numpy as np

from ncs_core.errors import InputError
from ncs_core.learning.completion import least_upsets
from ncs_core.learning.descent import descended
from ncs_core.learning.steering import within_quotas
from ncs_core.sat.cores import core_bounds
from ncs_core.sat.demands import Demands
from ncs_core.sat.fit import Fit
from ncs_core.sat.maxsat import MaxSat
from ncs_core.sat.oracle import Core, Oracle, OutOfEffort
from ncs_core.sat.rank_model import RankModel

_HEAD_START = 150
_ROUNDS_A_TRY = 25
_WORTH_CORES = 500


def restored_by(oracle: Oracle, model: RankModel) -> Fit:
    """The ratings that a model restores, as a fit. It claims the constraints too, if it keeps them all."""
    demands = oracle.demands
    chosen = np.flatnonzero(demands.claim < demands.ratings)
    kept = np.arange(demands.count) < demands.ratings
    kept[demands.claim[model.broken(demands, chosen)]] = False
    chosen = chosen[kept[demands.claim[chosen]]]
    if demands.constraints and model.keeps_constraints(demands):
        kept[demands.ratings : len(demands.stated)] = True
        theirs = np.flatnonzero(kept[demands.claim] & (demands.claim >= demands.ratings))
        chosen = np.concatenate([chosen, np.setdiff1d(theirs, model.broken(demands, theirs))])
    return Fit.of(demands, oracle.family, np.flatnonzero(kept), chosen, model.thresholds, model.vetoes, model.upsets)


def require_compatible(oracle: Oracle, binding: np.ndarray) -> Fit:
    """A fit of the claims that may not be overruled."""
    if isinstance(answer := oracle.solve(binding), Core):
        raise incompatible(oracle.demands, oracle.shrink(answer.claims)[0])
    return answer


def incompatible(demands: Demands, core: list[int]) -> InputError:
    summary = "No rule of this kind keeps all of these locked ratings and constraints. Release one."
    return InputError(summary, demands.names(core))


class BestFit:
    """`fit` is the best one so far that keeps every binding claim. No fit costs less than `bound`."""

    def __init__(self, oracle: Oracle) -> None:
        self.oracle, self.demands = oracle, oracle.demands
        self.binding = np.flatnonzero(self.demands.binding)
        self.fit: Fit | None = None
        self.bound = 0
        self.restarts: Iterator[RankModel] = iter(())  # drawn on only if the proof does not come quickly
        self._starts: list[tuple[float, RankModel]] = []

    def cost(self, fit: Fit | None) -> float:
        weights = self.demands.weights
        return np.inf if fit is None else int(weights.sum() - weights[fit.claims].sum())

    def offer(self, fit: Fit | None) -> None:
        """An earlier offer wins a tie."""
        if fit and self.cost(fit) < self.cost(self.fit) and np.isin(self.binding, fit.claims).all():
            self.fit = fit
            self._report()

    def aim_at(self, fit: Fit) -> None:
        if self.demands.switches:
            self.oracle.aim_at(fit.completed(fit.upsets or least_upsets(fit)))
        else:
            self.oracle.set_target(fit.thresholds)

    def start_from(self, model: RankModel) -> None:
        fit = restored_by(self.oracle, model := within_quotas(self.oracle, model))
        self._starts.append((self.cost(fit), model))
        self.offer(self.with_binding(fit))

    def with_binding(self, start: Fit) -> Fit | None:
        """What can be kept of `start` once the binding claims are added."""
        oracle, claims = self.oracle, np.union1d(start.claims, self.binding)
        if len(claims) == len(start.claims):
            return start
        self.aim_at(start)
        while isinstance(answer := oracle.solve(claims), Core):
            if not (movable := np.setdiff1d(answer.claims, self.binding)).size:
                return None
            claims = claims[claims != movable[self.demands.weights[movable].argmin()]]
        return answer

    def prove(self, rounds: float) -> MaxSat | None:
        """Search until the bound meets the best fit. None if that takes more than `rounds`."""
        oracle, free = self.oracle, np.flatnonzero(~self.demands.binding)
        search = MaxSat(oracle, self.binding).prefer(free, self.demands.weights[free])
        tries, spent_trying, start = self._tries(with_cores=rounds == np.inf), 0, oracle.work
        while not search.impossible and self.bound < self.cost(self.fit):
            if (before := oracle.work) - start >= rounds:
                return None
            if 2 * spent_trying + _HEAD_START < before - start and next(tries, False):
                spent_trying += max(1, oracle.work - before)
                continue
            with suppress(OutOfEffort):
                if fit := search.step(_ROUNDS_A_TRY):
                    self.offer(fit)
            self._raise_bound(search.bound)
        return search

    def _raise_bound(self, bound: int) -> None:
        if bound > self.bound:
            self.bound = bound
            self._report()

    def _tries(self, *, with_cores: bool) -> Iterator[bool]:
        """Descend from each start. Then try to restore each overruled rating, outright or in exchange for another."""
        oracle, rng = self.oracle, np.random.default_rng(0)
        starts, self._starts = sorted(self._starts, key=lambda start: start[0]), []
        for model in chain((model for _, model in starts), self.restarts):
            better = model if oracle.family.additivity else descended(self.demands, oracle.family, model, oracle.budget)
            self.offer(self.with_binding(restored_by(oracle, within_quotas(oracle, better))))
        if self.fit is None:
            return
        if with_cores and self.demands.ratings > _WORTH_CORES and not self.demands.switches:
            for bound in core_bounds(oracle, self.fit):
                self._raise_bound(bound)
        current, solve = self.fit, partial(oracle.solve, effort=_ROUNDS_A_TRY)
        while True:
            for claim in rng.permutation(np.setdiff1d(self.demands.stated, current.claims)).tolist():
                self.aim_at(current)
                claims = np.union1d(current.claims, [claim])
                with suppress(OutOfEffort):
                    answer = solve(claims)
                    if isinstance(answer, Core) and len(rivals := np.setdiff1d(answer.claims, [*self.binding, claim])):
                        answer = solve(claims[claims != rng.choice(rivals)])
                    if isinstance(answer, Fit) and self.cost(answer) <= self.cost(current):
                        current = answer
                        self.offer(answer)
                yield True

    def _report(self) -> None:
        upper = None if self.fit is None else self.demands.confidence(int(self.cost(self.fit)))
        self.oracle.budget.report("Closing in on the best fit", lower=self.demands.confidence(self.bound), upper=upper)
