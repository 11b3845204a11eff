"""Choose among the fits that overrule equally little."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from math import inf

import numpy as np

from ncs_core.errors import Undecided
from ncs_core.learning.nearest import wishes_to_stay
from ncs_core.learning.size import idle_literals, size_literals
from ncs_core.learning.vetoes import no_veto_literals
from ncs_core.model import Model
from ncs_core.sat.fit import Fit
from ncs_core.sat.maxsat import MaxSat
from ncs_core.sat.oracle import Oracle, OutOfEffort
from ncs_core.sat.rank_model import RankModel

_ROUNDS_A_GOAL = 400


class Ties:
    """Goals are met in order. One that takes too many rounds ends the search with the best `fit` so far.

    `best_fits` is the search that proved `fit` the best. Without it, only fits of the same ratings compete.
    """

    def __init__(self, oracle: Oracle, fit: Fit, best_fits: MaxSat | None, target: RankModel | None) -> None:
        self.oracle, self.demands, self.fit, self.target = oracle, oracle.demands, fit, target
        self._best_fits = best_fits
        self._everyone = False

    def fewest_vetoes(self) -> Fit:
        if self.fit.vetoes is not None and self.fit.vetoes.any():
            with self._searching() as search:
                search.prefer(wishes=dict.fromkeys(no_veto_literals(self.oracle), 1)).solve(_ROUNDS_A_GOAL)
        return self.fit

    def most_like_target(self) -> Fit:
        """With few vetoes, leaning on few missing scores, and with few thresholds that the target does without."""
        assert self.target
        with self._searching() as search:
            search.prefer(wishes=dict.fromkeys(no_veto_literals(self.oracle), 1)).solve(_ROUNDS_A_GOAL)
            self._lean_on_few_missing(search)
            used = self.target.criteria_in_play
            idle = [literal for (level, i), literal in idle_literals(self.oracle).items() if not used[level] >> i & 1]
            search.prefer(wishes=dict.fromkeys(idle, 1)).solve(_ROUNDS_A_GOAL // 4)
        return self.fit

    def shortest(self, rounds: float = inf) -> tuple[Fit, bool]:
        """Also says whether it is proven that no fit of them has fewer thresholds and veto levels."""
        proven = False
        with self._searching(rounds) as search:
            search.prefer(wishes=dict.fromkeys(size_literals(self.oracle), 1)).solve(rounds)
            proven = self._everyone
            self._lean_on_few_missing(search)
        return self.fit, proven

    def nearest(self, near: Model) -> Fit:
        """The one that moves the fewest projects, then changes `near` the least."""
        demands, table = self.demands, self.demands.table
        with self._searching() as search:
            # A rating that every such fit keeps has settled whether its project moves.
            exact = (table.lowest == table.highest) & ~np.isnan(table.scores).any(axis=1)
            rows = np.flatnonzero(~(exact & np.isin(demands.claim_of_row, search.certain)))
            search.prefer(*demands.suppose_sorted(rows, near.sort(table.scores[rows]))).solve(_ROUNDS_A_GOAL)
            self._lean_on_few_missing(search)
            search.prefer(*wishes_to_stay(self.oracle, near)).solve(_ROUNDS_A_GOAL)
        return self.fit

    def _lean_on_few_missing(self, search: MaxSat) -> None:
        if len((sure := self.demands.suppose_sure((search.latest or self.fit).claims))[0]):
            search.prefer(*sure).solve(_ROUNDS_A_GOAL)

    @contextmanager
    def _searching(self, rounds: float = _ROUNDS_A_GOAL) -> Iterator[MaxSat]:
        search, self._everyone = MaxSat(self.oracle, self.fit.claims), self._best_fits is None
        if self.target:
            self.oracle.aim_at(self.target)
        with suppress(Undecided, OutOfEffort):
            if self._best_fits and self._best_fits.solve(rounds):
                search, self._everyone = self._best_fits, True
        with suppress(Undecided, OutOfEffort):
            yield search
        self.fit = (search.latest or self.fit).as_stated()
