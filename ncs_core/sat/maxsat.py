"""Core-guided MaxSAT over the oracle (the OLL algorithm of Morgado, Dodaro and Marques-Silva, 2014).

It runs on the oracle rather than on PySAT's RC2, so that clauses and selectors stay lazy between cores, and so that the
search can be paused with its lower bound.
"""

from collections.abc import Mapping, Sequence
from math import inf
from typing import Self

import numpy as np
from pysat.card import ITotalizer

from ncs_core.sat.fit import Fit
from ncs_core.sat.oracle import Claims, Core, Oracle


class MaxSat:
    """Keep the `hard` claims and the literals `given`, and give up the least weight of what is then preferred.

    `bound` is the weight that must be given up. `latest` is the last fit met on the way, optimal or not.
    """

    def __init__(self, oracle: Oracle, hard: Claims, given: Sequence[int] = ()) -> None:
        self.oracle, self.given = oracle, list(given)
        self.bound = 0
        self.impossible = False
        self.latest: Fit | None = None
        self._hard = np.asarray(hard, dtype=np.int64)
        self._left = np.zeros(0, dtype=np.int64)
        self._relaxed: list[int] = []
        self._wishes: dict[int, int] = {}
        self._sums: dict[int, tuple[ITotalizer, int]] = {}
        self._waiting: list[tuple[list[int], int]] = []

    def prefer(self, soft: Claims = (), weights: Claims = (), wishes: Mapping[int, int] | None = None) -> Self:
        """Set the goal: weighted claims, and weighted literals. An earlier goal must be solved, and stays optimal."""
        self._hard = self.certain
        self.given += self._wishes
        self._left = np.zeros(self.oracle.demands.count, dtype=np.int64)
        self._left[np.asarray(soft, dtype=np.int64)] = weights
        self._wishes, self.bound = dict(wishes or {}), 0
        return self

    @property
    def certain(self) -> np.ndarray:
        """Once the goal is solved, claims that every optimum keeps."""
        return np.concatenate([self._hard, np.flatnonzero(self._left)])

    def solve(self, effort: float = inf) -> Fit | None:
        """An optimum, or None if the hard part is impossible. Raises OutOfEffort after `effort` rounds."""
        last = self.oracle.work + effort
        while not self.impossible:
            if fit := self.step(last - self.oracle.work):
                return fit
        return None

    def step(self, effort: float = inf) -> Fit | None:
        """Raise the bound by one core, or return an optimum."""
        while isinstance(answer := self._ask(effort), Fit):
            self.latest = answer
            # Disjoint cores are cheap to find, so their counters wait until no more are left.
            if not self._waiting:
                return answer
            for literals, weight in self._waiting:
                counter = ITotalizer([-each for each in literals], top_id=self.oracle.formula.top)
                self._allow_one_more(counter, 0, weight)
            self._waiting = []
        claims = [claim for claim in answer.claims if self._left[claim]]
        wishes = [literal for literal in answer.literals if literal in self._wishes]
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

    def _ask(self, effort: float) -> Fit | Core:
        given = [*self.given, *self._wishes]
        return self.oracle.solve(self.certain, optional=self._relaxed, given=given, effort=effort)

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
