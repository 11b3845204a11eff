"""Learning through the oracle: an exact fit where there is one, else the best fit."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ncs_core.budget import Budget
from ncs_core.constraints import Constraint
from ncs_core.errors import Undecided
from ncs_core.learning.best_fit import BestFit, keeps_constraints, require_compatible, restored_by
from ncs_core.learning.finishing import SECONDS_TO_FINISH, model_of
from ncs_core.learning.nearest import nearest_fit
from ncs_core.learning.result import FormulaSize, Result, Status
from ncs_core.learning.sampling.centre import Centre
from ncs_core.learning.sampling.posterior import Posterior
from ncs_core.learning.settings import Settings
from ncs_core.learning.steering import within_quotas
from ncs_core.learning.vetoes import no_veto_literals
from ncs_core.model import Model
from ncs_core.problem import Table
from ncs_core.sat.demands import Demands
from ncs_core.sat.fit import Fit
from ncs_core.sat.guess import simple_majority
from ncs_core.sat.maxsat import MaxSat
from ncs_core.sat.oracle import Oracle, OutOfEffort
from ncs_core.sat.rank_model import RankModel

_ROUNDS_TO_EXPLAIN = 200
_ROUNDS_TO_POLISH = 400
_RESTARTS, _LARGE, _MANY_WRONG = 3, 2000, 50


def learn_exactly(
    table: Table, settings: Settings, constraints: Sequence[Constraint], budget: Budget, near: Model | None
) -> Result:
    demands = Demands(table, constraints)
    # Some time is kept back to complete and check the model.
    search = budget.share(budget.remaining - min(0.1 * budget.remaining, 1.0))
    with Oracle(demands, settings.rule_family, search, method=settings.method) as oracle:
        result = _Run(oracle, settings, near).result()
        size = FormulaSize(dict(oracle.formula.variables), dict(oracle.formula.clauses))
        return replace(result, formula=size, finished=result.finished and not search.spent)


class _Run:
    """`start` is `near` if that is of the family. `target` is what the search aims at: `start`, or the centre."""

    def __init__(self, oracle: Oracle, settings: Settings, near: Model | None) -> None:
        self.oracle, self.demands, self.settings, self.near = oracle, oracle.demands, settings, near
        self.start = near if near and oracle.family.contains(near) else None
        self.search: MaxSat | None = None
        self.centre: Centre | None = None
        self._posterior: Posterior | None = None
        self.target: RankModel | None = None
        self.conflict: tuple[list[int], bool] = ([], False)
        self.bound = 0
        self.cut_short = False

    def result(self) -> Result:
        fit, strict = None, self.settings.strict
        try:
            fit = self._exact_fit()
        except Undecided:
            if strict:
                return Result(status=Status.UNKNOWN, finished=False)
        if not (fit or strict):
            fit = self._best_fit()
        conflict, minimal = self.demands.names(self.conflict[0]), self.conflict[1]
        if not fit:
            return Result(status=Status.IMPOSSIBLE, conflict=conflict, conflict_minimal=minimal)
        model = self.start if self.start and self._as_good(self.start, fit) else self._finished(fit)
        result = Result.of(model, self.demands.table, self.demands.confidence(self.bound))
        return replace(result, conflict=conflict, conflict_minimal=minimal, finished=not self.cut_short)

    def _as_good(self, model: Model, fit: Fit) -> bool:
        demands, kept = self.demands, self.demands.kept_by(model)
        restored = demands.weights[kept].sum() >= demands.weights[fit.claims].sum()
        return bool(restored and np.isin(np.flatnonzero(demands.binding), kept).all())

    def _finished(self, fit: Fit) -> Model:
        if self.near or self.bound or self.settings.veto or self._has_wild_cards:
            fit = self._polished(fit)
        budget = self.oracle.budget.afterwards(SECONDS_TO_FINISH)
        model = model_of(fit, self.settings, budget, self.target.upsets if self.target else None, self.start)
        self.cut_short |= budget.spent
        if self.bound and not np.isin(fit.claims, self.demands.kept_by(model)).all():
            raise RuntimeError("The learned model breaks a rating that it should restore. Please report this table.")
        return model

    @property
    def posterior(self) -> Posterior:
        # Not a cached_property: in Python 3.11 its lock would make concurrent solves wait for each other.
        if self._posterior is None:
            self._posterior = self._sampled(self.settings.seed)
        return self._posterior

    def _sampled(self, seed: int) -> Posterior:
        budget = self.oracle.budget.share(0.7 * self.oracle.budget.remaining)
        sampled = Posterior(self.demands, self.oracle.family, budget, seed=seed)
        self.cut_short |= budget.spent
        return sampled

    def _restarts(self, best: BestFit) -> Iterator[RankModel]:
        """On a large table the population sees only some ratings, and may settle on a runner-up. Others get a turn."""
        for turn in range(1, _RESTARTS + 1):
            many_wrong = best.fit and self.demands.ratings - len(best.fit.claims) > _MANY_WRONG
            if self.demands.ratings > _LARGE and many_wrong and not self.oracle.budget.spent:
                yield from self._sampled(self.settings.seed + turn).quenched()

    def _set_target(self, target: RankModel) -> None:
        self.target = target
        every = np.arange(len(self.demands.claim) if self.demands.switches else 0)
        self.oracle.set_target(target.thresholds, target.passing(self.demands, every))

    def _exact_fit(self) -> Fit | None:
        oracle, demands = self.oracle, self.demands
        if self.start:
            self._set_target(RankModel.of(demands.ranking, self.start))
        elif self.settings.completion == "recommended":
            self.centre = Centre(self.posterior)
            self._set_target(self.centre.model(demands.stated))
        if demands.switches:
            start = self.target or simple_majority(demands, oracle.family)
            kept = keeps_constraints(demands, start)
            self._set_target(start if kept else within_quotas(demands, oracle.family, start, oracle.budget))
        oracle.budget.report("Looking for a rule that restores every rating")
        # Where no upsets fit, no weights do, and that is far quicker to prove.
        answer = oracle.solve(demands.stated, any_upsets=True)
        if isinstance(answer, Fit) and oracle.family.additivity:
            answer = oracle.solve(demands.stated)
        if isinstance(answer, Fit):
            return answer
        self.bound = int(demands.weights[answer.claims].min())
        self.conflict = oracle.shrink(answer.claims, effort=np.inf if self.settings.strict else _ROUNDS_TO_EXPLAIN)
        return None

    def _best_fit(self) -> Fit:
        oracle, demands = self.oracle, self.demands
        best = BestFit(oracle)
        best.bound, best.restarts = self.bound, self._restarts(best)
        best.offer(restored_by(oracle, self.target or simple_majority(demands, oracle.family)))
        with suppress(Undecided):
            if len(best.binding) and best.fit is None:
                best.offer(require_compatible(oracle, best.binding))
            for start in self._starts():
                best.start_from(start)
            if best.fit:
                best.aim_at(best.fit)
            if oracle.family.veto:
                # The best fit without vetoes goes first, so that it wins a tie.
                share = oracle.budget.share(oracle.budget.remaining / 3)
                with suppress(Undecided):
                    best.prove(share, no_veto_literals(oracle))
                self.cut_short |= share.spent
            self.search = best.prove(oracle.budget)
        if best.fit is None:
            raise Undecided("Time ran out before any rule kept all the locked ratings and constraints.")
        self.bound = best.bound
        if self.centre and not oracle.budget.spent:
            self._set_target(self.centre.model(best.fit.claims))
        return best.fit

    def _starts(self) -> list[RankModel]:
        starts = [self.target] if self.target else []
        if not self.oracle.budget.spent:
            starts += self.posterior.quenched()
        return starts

    def _polished(self, fit: Fit) -> Fit:
        """An equally good fit: the nearest to `near`, or else with few vetoes, and leaning on few missing scores."""
        oracle = self.oracle
        if self.target:
            self._set_target(self.target)
        if self.near:
            return nearest_fit(oracle, fit, self.near, self.search)
        search = MaxSat(oracle, fit.claims)
        with suppress(Undecided, OutOfEffort):
            search.prefer(wishes=dict.fromkeys(no_veto_literals(oracle), 1)).solve(_ROUNDS_TO_POLISH)
            if self._has_wild_cards:
                search.prefer(*self.demands.suppose_sure(fit.claims)).solve(_ROUNDS_TO_POLISH)
        return (search.latest or fit).as_stated()

    @property
    def _has_wild_cards(self) -> bool:
        """The talk's completions take any fitting profiles."""
        table = self.demands.table
        return self.settings.completion == "recommended" and bool(np.isnan(table.scores[table.rated]).any())
