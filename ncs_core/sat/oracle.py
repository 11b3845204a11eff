"""The oracle: can these claims all hold? Learning, conflicts and possible categories all ask it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import Self

import numpy as np
from pysat.solvers import Glucose4, Minisat22

from ncs_core.budget import Budget
from ncs_core.family import Family
from ncs_core.sat import coalitions, full, separation
from ncs_core.sat.beliefs import add_constraints
from ncs_core.sat.capacity import CapacityProgram
from ncs_core.sat.clashes import PAIRS_A_ROUND, Pair, unseparated
from ncs_core.sat.demands import Demands
from ncs_core.sat.encoding import Encoding
from ncs_core.sat.fit import Fit
from ncs_core.sat.formula import Clause
from ncs_core.sat.guess import first_guess
from ncs_core.sat.quotas import Quotas
from ncs_core.sat.rank_model import RankModel
from ncs_core.upsets import Roots

Claims = Sequence[int] | np.ndarray

# The solver works in slices, so that the clock and Stop are read often and a run still repeats exactly.
_PROPAGATIONS_A_SLICE = 500_000
# A search of this length takes about as long as the rest of a round.
_PROPAGATIONS_A_ROUND = 20_000


class OutOfEffort(Exception):
    """A call used up its rounds. What it learned is kept, so asking again goes on from there."""


@dataclass(frozen=True)
class Core:
    """Claims and given literals that cannot all hold."""

    claims: list[int]
    literals: list[int]


class Oracle:
    """Owns the solver. Each round solves, then adds the clauses that the solution breaks, until it breaks none.

    `method` may name a formula to write out first; the rounds then add only what that formula cannot say.
    `on_round` sees each round's candidate with the pairs that it fails to separate.
    """

    def __init__(
        self,
        demands: Demands,
        family: Family,
        budget: Budget,
        *,
        method: str = "auto",
        on_round: Callable[[Fit, list[Pair]], None] | None = None,
    ) -> None:
        self.demands, self.family, self.budget, self.method = demands, family, budget, method
        self.rounds = 0
        self._on_round = on_round
        # MiniSat keeps to its slice, where Glucose runs on until its next restart. But Glucose survives running out of
        # memory, which a whole formula may do.
        self._solver = solver = Glucose4() if method in full.FORMULATIONS else Minisat22()
        self.encoding = Encoding(demands, family, lambda _, clauses: solver.append_formula(clauses))
        self.formula = self.encoding.formula
        self._truth: list[int] = []
        self._target: list[list[int]] = []
        self._written = method not in full.FORMULATIONS
        add_constraints(self.encoding)
        self._quotas = Quotas(self.encoding) if demands.counted else None

    @property
    def work(self) -> int:
        """The rounds so far, with a long search counting as several. Every `effort` is in this unit."""
        propagations: int = self._solver.accum_stats()["propagations"]
        return self.rounds + propagations // _PROPAGATIONS_A_ROUND

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._solver.delete()

    def set_target(self, thresholds: np.ndarray, passing: np.ndarray | None = None) -> None:
        """Search near these thresholds. `passing` says which demands pass there, which places the quotas' switches."""
        self._target = thresholds.tolist()
        x = self.encoding.x
        self._set_phases(
            [(scale, rank, block) for scale, blocks in enumerate(x.blocks) for rank, block in blocks.items()]
        )
        if passing is not None:
            switches = self.demands.switch[: len(passing)]
            self._solver.set_phases(np.where(passing, switches, -switches)[switches > 0].tolist())

    def aim_at(self, model: RankModel) -> None:
        every = np.arange(len(self.demands.claim) if self.demands.switches else 0)
        self.set_target(model.thresholds, model.passing(self.demands, every))

    def solve(
        self,
        claims: Claims,
        *,
        optional: Claims = (),
        given: Sequence[int] = (),
        any_upsets: bool = False,
        effort: float = inf,
    ) -> Fit | Core:
        """Thresholds that satisfy `claims` and the literals `given`, or a core of those.

        An `optional` claim holds if the solver turns its selector on. With `any_upsets`, the fit may lack weights.
        Raises Undecided when the budget runs out.
        """
        budget = self.budget
        if not self._target:
            self.set_target(first_guess(self.demands, self.family))
        if not self._written:
            full.write_out(self.encoding, self.method, budget)
            self._written = True
            self.set_target(np.array(self._target))
        claims = np.asarray(claims, dtype=np.int64)
        asked = np.zeros(self.demands.count, dtype=bool)
        asked[claims] = True
        selectors, last = self.encoding.selectors, self.work + effort
        while effort == inf or self.work < last:
            budget.check()
            self.rounds += 1
            self._set_phases(self.encoding.x.flush())
            assumed = {selector: claim for claim, selector in selectors.items() if asked[claim]}
            verdict = self._search([*assumed, *given])
            if verdict is False:
                core = self._solver.get_core() or []
                culprits = sorted(assumed[literal] for literal in core if literal in assumed)
                return Core(culprits, [literal for literal in core if literal not in assumed])
            if verdict:
                kept = [claim for claim in optional if self.holds(self.encoding.selector(claim))]
                fit = self._candidate(np.append(claims, kept) if kept else claims)
                if not self._refine(fit, budget) and (any_upsets or not self._cut(fit, budget)):
                    return self._with_own_upsets(fit) if self.method == "coalitions" else fit
        raise OutOfEffort

    def fits(self, claims: Claims) -> bool:
        return isinstance(self.solve(claims), Fit)

    def holds(self, literal: int) -> bool:
        """In the last solution. The solver leaves out a variable that no clause mentions, which is then false."""
        return (abs(literal) <= len(self._truth) and self._truth[abs(literal) - 1] > 0) == (literal > 0)

    def shrink(self, core: Sequence[int], *, effort: float = inf) -> tuple[list[int], bool]:
        """Drop what a conflict can spare. Also says whether it is proven minimal."""
        needed: list[int] = []
        untested, last = list(core), self.work + effort
        while untested:
            try:
                answer = self.solve([*needed, *untested[:-1]], effort=last - self.work)
            except OutOfEffort, TimeoutError:
                return sorted(needed + untested), False
            if isinstance(answer, Fit):
                needed.append(untested.pop())
            else:
                untested = [claim for claim in untested[:-1] if claim in answer.claims]
        return sorted(needed), True

    def _search(self, assumptions: list[int]) -> bool | None:
        self._solver.prop_budget(_PROPAGATIONS_A_SLICE)
        verdict: bool | None = self._solver.solve_limited(assumptions, expect_interrupt=True)  # frees the GIL
        if verdict:
            self._truth = self._solver.get_model()
        return verdict

    def _set_phases(self, blocks: list[tuple[int, int, int]]) -> None:
        """Set the phases of these blocks to the target, with no veto."""
        x = self.encoding.x
        phases = [
            block + level if rank >= targets[scale] else -block - level
            for level, targets in enumerate(self._target[: x.profiles])
            for scale, rank, block in blocks
        ]
        phases += [block + x.profiles + boundary for boundary in range(x.vetoes) for _, _, block in blocks]
        if phases:
            self._solver.set_phases(phases)

    def _candidate(self, claims: np.ndarray) -> Fit:
        demands, x = self.demands, self.encoding.x
        chosen = demands.of_claims(claims)
        if demands.switches:
            switched = np.flatnonzero(demands.switch)
            chosen[switched] &= [self.holds(literal) for literal in demands.switch[switched].tolist()]
        vetoes = None
        if self.family.veto:
            lenient = [[0] * len(x.chains)] * x.vetoes
            vetoes = x.read(self._truth, lenient, [x.profiles + boundary for boundary in range(x.vetoes)])
        thresholds = x.read(self._truth, self._target, x.profile_of)
        return Fit.of(demands, self.family, claims, chosen.nonzero()[0], thresholds, vetoes)

    def _refine(self, fit: Fit, budget: Budget) -> bool:
        """Add clauses that the candidate breaks; False if there are none."""
        encoding = self.encoding
        wrongly_vetoed = fit.vetoed[self.demands.passes[fit.vetoed]][:PAIRS_A_ROUND].tolist()
        for number in wrongly_vetoed:
            encoding.demand(number)
        pairs = unseparated(self.demands, self.family, fit.active, fit.masks, self.rounds, budget)
        if self._on_round:
            self._on_round(fit, pairs)
        clauses: list[Clause] = []
        for good, bad, criteria in pairs:
            clauses += separation.pairwise_separation(encoding, encoding.demand(good), encoding.demand(bad), criteria)
        self.formula.add(separation.FAMILY, clauses)
        over = self._quotas is not None and self._quotas.refine(fit.claims, self.holds, budget)
        return bool(wrongly_vetoed or pairs or over)

    def _cut(self, fit: Fit, budget: Budget) -> bool:
        """Forbid a set of coalitions that no capacity tells apart, and tie them to the demands that show them."""
        additivity = self.family.additivity
        if not additivity or (core := CapacityProgram.of(fit, additivity).infeasible_core(budget)) is None:
            return False
        encoding, (culprits, beliefs) = self.encoding, core
        cut = [-encoding.selector(claim) for claim in beliefs]
        for level, mask, sufficient in culprits:
            number = int(fit.active[fit.shown(level, sufficient=sufficient) & (fit.masks == mask)][0])
            demand = encoding.demand(number)
            family, ties = (
                (coalitions.PASSING, coalitions.outranks)
                if sufficient
                else (coalitions.FAILING, coalitions.stays_below)
            )
            self.formula.add(family, ties(encoding, demand, [mask]))
            y = encoding.sufficient(demand.boundary, mask)
            cut.append(-y if sufficient else y)
        self.formula.add("no capacity separates these coalitions", [cut])
        return True

    def _with_own_upsets(self, fit: Fit) -> Fit:
        size = len(self.demands.ranking.criteria)
        chosen = [key for key, y in self.encoding.coalitions.items() if self.holds(y)]
        upsets = [Roots.of(size, (mask for at, mask in chosen if at == level)) for level in fit.levels]
        return replace(fit, upsets=fit.spread(upsets))
