"""Core-guided MaxSAT over the oracle (the OLL algorithm of Morgado, Dodaro and Marques-Silva, 2014).

It runs on the oracle rather than on PySAT's RC2, so that clauses and selectors stay lazy between cores, and so that the
search can be paused with its lower bound.
"""

from collections.abc import Mapping, Sequence
from math import inf

import numpy as np
from pysat.card import ITotalizer

from ncs_core.sat.fit import Fit
from ncs_core.sat.oracle import Claims, Oracle


class MaxSat:
    """Keep the `hard` claims and the literals `given`, and give up the least weight of soft claims and literals."""

    def __init__(
        self,
        oracle: Oracle,
        hard: Claims,
        soft: Claims = (),
        weights: Claims = (),
        *,
        wishes: Mapping[int, int] | None = None,
        given: Sequence[int] = (),
    ) -> None:
        self.oracle, self.given = oracle, list(given)
        self.bound = 0
        self.impossible = False
        self._hard = np.asarray(hard, dtype=np.int64)
        self._left = np.zeros(oracle.demands.count, dtype=np.int64)
        self._left[np.asarray(soft, dtype=np.int64)] = weights
        self._relaxed: list[int] = []
        self._wishes = dict(wishes or {})
        self._sums: dict[int, tuple[ITotalizer, int]] = {}
        self._waiting: list[tuple[list[int], int]] = []

    def solve(self, effort: float = inf) -> Fit | None:
        """An optimum, or None if the hard part is impossible. Raises OutOfEffort after `effort` rounds."""
        last = self.oracle.rounds + effort
        while not self.impossible:
            if fit := self.step(last - self.oracle.rounds):
                return fit
        return None

    def step(self, effort: float = inf) -> Fit | None:
        """Raise the bound by one core, or return an optimum."""
        while fit := self._ask(np.flatnonzero(self._left), list(self._wishes), effort):
            # Disjoint cores are cheap to find, so their counters wait until no more are left.
            if not self._waiting:
                return fit
            for literals, weight in self._waiting:
                counter = ITotalizer([-each for each in literals], top_id=self.oracle.formula.top)
                self._allow_one_more(counter, 0, weight)
            self._waiting = []
        claims, wishes = self._soft_core()
        if not claims and not wishes:
            self.impossible = True
            return None
        weight = min([int(self._left[claim]) for claim in claims] + [self._wishes[wish] for wish in wishes])
        self.bound += weight
        self._left[claims] -= weight
        self._relaxed += [claim for claim in claims if not self._left[claim]]
        for wish in wishes:
            self._wishes[wish] -= weight
            if not self._wishes[wish]:
                del self._wishes[wish]
            if wish in self._sums:
                self._allow_one_more(*self._sums[wish], weight)
        literals = [*map(self.oracle.encoding.selector, claims), *wishes]
        if len(literals) > 1:
            self._waiting.append((literals, weight))
        return None

    def _ask(self, claims: Claims, wishes: list[int], effort: float) -> Fit | None:
        asked = np.concatenate([self._hard, np.asarray(claims, dtype=np.int64)])
        return self.oracle.solve(asked, optional=self._relaxed, given=self.given + wishes, effort=effort)

    def _soft_core(self) -> tuple[list[int], list[int]]:
        oracle = self.oracle
        return [c for c in oracle.core if self._left[c]], [w for w in oracle.core_literals if w in self._wishes]

    def _allow_one_more(self, counter: ITotalizer, allowed: int, weight: int) -> None:
        """Wish that at most `allowed` + 1 of the counter's inputs hold."""
        allowed += 1
        if allowed >= len(counter.lits):
            return
        formula = self.oracle.formula
        if allowed == 1:
            clauses = counter.cnf.clauses
        elif allowed > counter.ubound:
            counter.increase(ubound=allowed, top_id=formula.top)
            clauses = counter.cnf.clauses[len(counter.cnf.clauses) - counter.nof_new :]
        else:
            clauses = []
        formula.fresh("overruled ratings counter", max(0, counter.top_id - formula.top))
        formula.add("overruled ratings counter", clauses)
        wish = -counter.rhs[allowed]
        self._wishes[wish] = self._wishes.get(wish, 0) + weight
        self._sums[wish] = (counter, allowed)
