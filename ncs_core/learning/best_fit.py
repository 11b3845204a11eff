"""Overrule as few ratings as possible: MaxSAT raises the lower bound while a search lowers the best fit."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain

import numpy as np

from ncs_core.errors import InputError
from ncs_core.learning.descent import descended
from ncs_core.learning.sampling.state import Sketch
from ncs_core.sat.demands import Demands
from ncs_core.sat.fit import Fit
from ncs_core.sat.maxsat import MaxSat
from ncs_core.sat.oracle import Oracle, OutOfEffort
from ncs_core.upsets import Upset

_HEAD_START = 150
_ROUNDS_A_TRY = 25


def restored_by(oracle: Oracle, thresholds: np.ndarray, upsets: tuple[Upset, ...]) -> Fit:
    """The ratings that a given model restores, as a fit. It claims nothing about the constraints."""
    demands = oracle.demands
    chosen = np.flatnonzero(demands.claim < demands.ratings)
    broken = demands.sufficient(chosen, demands.coalitions(chosen, thresholds), upsets) != demands.passes[chosen]
    kept = np.ones(demands.ratings, dtype=bool)
    kept[demands.claim[chosen[broken]]] = False
    chosen = chosen[kept[demands.claim[chosen]]]
    return Fit.of(demands, oracle.variant, np.flatnonzero(kept), chosen, thresholds, upsets=upsets)


def require_compatible(oracle: Oracle, binding: np.ndarray) -> Fit:
    """A fit of the claims that may not be overruled."""
    if fit := oracle.solve(binding):
        return fit
    raise incompatible(oracle.demands, oracle.shrink(oracle.core)[0])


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
        self.restarts: Iterator[Sketch] = iter(())  # drawn on only if the proof does not come quickly
        self._starts: list[tuple[float, Sketch]] = []

    def cost(self, fit: Fit | None) -> float:
        weights = self.demands.weights
        return np.inf if fit is None else int(weights.sum() - weights[fit.claims].sum())

    def offer(self, fit: Fit) -> None:
        """An earlier offer wins a tie."""
        if self.cost(fit) < self.cost(self.fit) and np.isin(self.binding, fit.claims).all():
            self.fit = fit
            self._report()

    def start_from(self, sketch: Sketch) -> None:
        fit = restored_by(self.oracle, *sketch)
        self._starts.append((self.cost(fit), sketch))
        self._offer_with_binding(fit)

    def _offer_with_binding(self, start: Fit) -> None:
        """Offer what can be kept of `start` once the binding claims are added."""
        oracle, claims = self.oracle, np.union1d(start.claims, self.binding)
        if len(claims) == len(start.claims):
            return self.offer(start)
        oracle.set_target(start.thresholds)
        while not (fit := oracle.solve(claims)):
            if not (movable := np.setdiff1d(oracle.core, self.binding)).size:
                return None
            claims = claims[claims != movable[self.demands.weights[movable].argmin()]]
        return self.offer(fit)

    def prove(self, given: Sequence[int] = ()) -> None:
        """Search until the bound meets the best fit. Under literals `given`, the bound is not the problem's own."""
        oracle, free = self.oracle, np.flatnonzero(~self.demands.binding)
        search = MaxSat(oracle, self.binding, free, self.demands.weights[free], given=given)
        tries, spent_trying, start = self._tries(given), 0, oracle.rounds
        while not search.impossible and max(search.bound, self.bound) < self.cost(self.fit):
            before = oracle.rounds
            if 2 * spent_trying + _HEAD_START < before - start and next(tries, False):
                spent_trying += max(1, oracle.rounds - before)
                continue
            with suppress(OutOfEffort):
                if fit := search.step(_ROUNDS_A_TRY):
                    self.offer(fit)
            if not given and search.bound > self.bound:
                self.bound = search.bound
                self._report()

    def _tries(self, given: Sequence[int]) -> Iterator[bool]:
        """Descend from each start. Then try to restore each overruled rating, outright or in exchange for another."""
        oracle, rng = self.oracle, np.random.default_rng(0)
        starts, self._starts = sorted(self._starts, key=lambda start: start[0]), []
        for sketch in chain((sketch for _, sketch in starts), self.restarts):
            better = sketch if oracle.additivity else descended(self.demands, oracle.variant, sketch, oracle.budget)
            self._offer_with_binding(restored_by(oracle, *better))
        if self.fit is None:
            return
        current = self.fit
        while True:
            for claim in rng.permutation(np.setdiff1d(self.demands.stated, current.claims)).tolist():
                oracle.set_target(current.thresholds)
                claims = np.union1d(current.claims, [claim])
                with suppress(OutOfEffort):
                    fit = oracle.solve(claims, given=given, effort=_ROUNDS_A_TRY)
                    if not fit and len(rivals := np.setdiff1d(oracle.core, [*self.binding, claim])):
                        fit = oracle.solve(claims[claims != rng.choice(rivals)], given=given, effort=_ROUNDS_A_TRY)
                    if fit and self.cost(fit) <= self.cost(current):
                        current = fit
                        self.offer(fit)
                yield True

    def _report(self) -> None:
        upper = None if self.fit is None else self.demands.confidence(int(self.cost(self.fit)))
        self.oracle.budget.report("Closing in on the best fit", lower=self.demands.confidence(self.bound), upper=upper)
