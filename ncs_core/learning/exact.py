"""Learning through the oracle: an exact fit where there is one, else the best fit or a shorter one."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

import numpy as np

from ncs_core.budget import Budget
from ncs_core.constraints import AtLeast, Constraint
from ncs_core.errors import Undecided
from ncs_core.family import Family
from ncs_core.learning.best_fit import BestFit, require_compatible, restored_by
from ncs_core.learning.finishing import SECONDS_TO_FINISH, model_of
from ncs_core.learning.request import Earlier, Patience
from ncs_core.learning.result import FormulaSize, Result, Status
from ncs_core.learning.sampling.centre import Centre
from ncs_core.learning.sampling.posterior import Posterior
from ncs_core.learning.sampling.recent import MOST_RATINGS, light_sample
from ncs_core.learning.settings import Settings
from ncs_core.learning.steering import within_quotas
from ncs_core.learning.ties import Ties
from ncs_core.model import Model
from ncs_core.problem import Table
from ncs_core.sat.demands import Demands
from ncs_core.sat.fit import Fit
from ncs_core.sat.guess import simple_majority
from ncs_core.sat.maxsat import MaxSat
from ncs_core.sat.oracle import Oracle, OutOfEffort
from ncs_core.sat.quotas import ruled_out_by_ratings
from ncs_core.sat.rank_model import RankModel
from ncs_core.upsets import includes

_ROUNDS_TO_EXPLAIN = 200
_RESTARTS, _LARGE, _MANY_WRONG = 3, 2000, 50


def learn_exactly(
    table: Table,
    settings: Settings,
    constraints: Sequence[Constraint],
    budget: Budget,
    earlier: Earlier | None,
    patience: Patience,
) -> Result:
    demands = Demands(table, constraints)
    # Some time is kept back to complete and check the model.
    search = budget.share(budget.remaining - min(0.1 * budget.remaining, 1.0))
    with Oracle(demands, settings.rule_family, search, method=settings.method) as oracle:
        result = _Run(oracle, settings, earlier, patience).result()
        size = FormulaSize(dict(oracle.formula.variables), dict(oracle.formula.clauses))
        return replace(result, formula=size, finished=result.finished and not search.spent)


class _Run:
    """`start` is the earlier model if it is of the family. `target` is what the search aims at: the centre, or `start`.

    `closest` is the cost of the best fit found, where a shorter one is returned.
    """

    def __init__(self, oracle: Oracle, settings: Settings, earlier: Earlier | None, patience: Patience) -> None:
        self.oracle, self.demands, self.settings, self.patience = oracle, oracle.demands, settings, patience
        self.near = earlier.model if earlier and earlier.nearest else None
        self.followed = earlier.model if earlier and not earlier.nearest else None
        self.start = earlier.model if earlier and oracle.family.contains(earlier.model) else None
        self.may_trade = settings.may_trade(self.demands.table) and not self.near
        self.search: MaxSat | None = None
        self.centre: Centre | None = None
        self.target: RankModel | None = None
        self.conflict: tuple[list[int], bool] = ([], False)
        self.bound = 0
        self.closest: float | None = None
        self.cut_short = self.put_off = False

    def result(self) -> Result:
        fit, strict = None, self.settings.strict
        try:
            fit = self._exact_fit()
        except Undecided, OutOfEffort:
            if strict:
                return Result(status=Status.UNKNOWN, finished=False)
        if not (fit or strict):
            fit = self._short_fit() if self.may_trade else self._best_fit(self.patience.to_prove)
        if fit and not strict and self.settings.balanced and _all_in_groups(self.demands, self.oracle.family):
            fit = self._by_groups_alone(fit)
        conflict, minimal = self.demands.names(self.conflict[0]), self.conflict[1]
        if not fit:
            return Result(status=Status.IMPOSSIBLE, conflict=conflict, conflict_minimal=minimal)
        result = Result.of(self._chosen(fit), self.demands.table, self.demands.confidence(self.bound))
        return replace(
            result,
            conflict=conflict,
            conflict_minimal=minimal,
            finished=not self.cut_short,
            closest_cost=None if self.closest is None else min(self.closest, result.cost),
            proof_put_off=self.put_off and (result.status is Status.BEST_FOUND or self.settings.prefer == "shortest"),
        )

    def _chosen(self, fit: Fit) -> Model:
        """The earlier model, where nothing speaks against it."""
        start = self.start if self.start and self._as_good(self.demands.kept_by(self.start), fit) else None
        if start and self.settings.prefer == "shortest":
            return min(start, self._finished(fit), key=lambda model: model.size)
        if start is None:
            return self._finished(fit)
        # The centre is the most that a new rule can offer, so finishing it is often not needed.
        if not (self.centre and self.target and self.centre.worth_leaving(self.target)):
            return start
        new = self._finished(fit)
        return new if self.centre.worth_leaving(RankModel.of(self.demands.ranking, new)) else start

    def _as_good(self, kept: np.ndarray, fit: Fit) -> bool:
        """Where ratings are traded for size, their number is for the centre to weigh."""
        demands = self.demands
        restored = self.closest is not None or demands.weights[kept].sum() >= demands.weights[fit.claims].sum()
        return bool(restored and np.isin(np.flatnonzero(demands.binding), kept).all())

    def _finished(self, fit: Fit) -> Model:
        oracle, settings = self.oracle, self.settings
        ties = Ties(oracle, fit, self.search, self.target)
        if settings.prefer == "shortest":
            fit = self._shortest(ties)
        elif self.near:
            fit = ties.nearest(self.near)
        elif self.centre:
            fit = self._central(self.centre, ties)
        elif settings.veto:
            fit = ties.fewest_vetoes()
        budget = oracle.budget.afterwards(SECONDS_TO_FINISH)
        model = model_of(fit, settings, budget, self.target, self.start, bool(self.near))
        self.cut_short |= budget.spent
        if self.bound and not np.isin(fit.claims, self.demands.kept_by(model)).all():
            raise RuntimeError("The learned model breaks a rating that it should restore. Please report this table.")
        return model

    def _central(self, centre: Centre, ties: Ties) -> Fit:
        """The centre itself if it is as good as the fit, and else the fit that is most like it."""
        oracle, fit, traded = self.oracle, ties.fit, self.closest is not None
        assert self.target
        if oracle.family.veto and not traded:
            fit = ties.fewest_vetoes()
        vetoes = traded or (fit.vetoes is not None and bool(fit.vetoes.any()))

        def serves(own: Fit) -> bool:
            return self._as_good(own.claims, fit) and (vetoes or own.vetoes is None)

        own = restored_by(oracle, self.target)
        if not serves(own) and not oracle.budget.spent:
            self.target = within_quotas(oracle, centre.model(fit.claims, vetoes=vetoes))
            own = restored_by(oracle, self.target)
        if serves(own) and self.settings.method == "auto":
            table = self.demands.table
            if not self.target.in_units(table.categories).depends_on_missing(table).any():
                return own
            fit = own
        return Ties(oracle, fit, None, self.target).most_like_target()

    def _shortest(self, ties: Ties) -> Fit:
        """The centre wins a tie, since it predicts better."""
        fit, proven = ties.shortest(self.patience.to_prove)
        self.put_off |= not proven and self.patience is not Patience.PROOF
        if self.centre and self.target and self.settings.method == "auto":
            own, table = restored_by(self.oracle, self.target), self.demands.table
            found = model_of(fit, self.settings, self.oracle.budget.afterwards(SECONDS_TO_FINISH), None, None, False)
            central = self.target.in_units(table.categories)
            sure = central.depends_on_missing(table).sum() <= found.depends_on_missing(table).sum()
            if self._as_good(own.claims, fit) and central.size <= found.size and sure:
                return own
            self.target = None
        return fit

    @cached_property
    def posterior(self) -> Posterior:
        return self._sampled(self.settings.seed)

    def _sampled(self, seed: int) -> Posterior:
        budget = self.oracle.budget.share(0.7 * self.oracle.budget.remaining)
        demands, family = self.demands, self.oracle.family
        # The followed rule steadies the next one, which then needs fewer samples.
        if self.followed and demands.ratings <= MOST_RATINGS:
            sampled = light_sample(demands, family, budget, seed)
        else:
            sampled = Posterior(demands, family, budget, seed=seed, effort=self.patience.sampling)
        self.cut_short |= budget.spent
        return sampled

    def _restarts(self, best: BestFit) -> Iterator[RankModel]:
        """On a large table the population sees only some ratings, and may settle on a runner-up. Others get a turn."""
        for turn in range(1, _RESTARTS + 1):
            many_wrong = best.fit and self.demands.ratings - len(best.fit.claims) > _MANY_WRONG
            large = self.patience is Patience.PROOF and self.demands.ratings > _LARGE
            if large and many_wrong and not self.oracle.budget.spent:
                yield from self._sampled(self.settings.seed + turn).quenched()

    def _exact_fit(self) -> Fit | None:
        oracle, demands = self.oracle, self.demands
        if self.near and self.start:
            self.target = RankModel.of(demands.ranking, self.start)
        elif self.settings.completion == "recommended":
            self.centre = Centre(
                self.posterior, RankModel.of(demands.ranking, self.followed) if self.followed else None
            )
            trading = self.may_trade and not self.posterior.exact
            self.target = self.centre.model(np.flatnonzero(demands.binding) if trading else demands.stated)
        if demands.switches:
            self.target = within_quotas(oracle, self.target or simple_majority(demands, oracle.family))
        if self.target:
            oracle.aim_at(self.target)
            own = restored_by(oracle, self.target)
            if self.centre and self.settings.method == "auto" and len(own.claims) == len(demands.stated):
                return own
        oracle.budget.report("Looking for a rule that restores every rating")
        if self.may_trade and not self.settings.strict and ruled_out_by_ratings(demands):
            self.bound = int(demands.weights.min())
            return None
        effort = np.inf if self.settings.strict else self.patience.to_decide
        # Where no upsets fit, no weights do, and that is far quicker to prove.
        answer = oracle.solve(demands.stated, any_upsets=True, effort=effort)
        if isinstance(answer, Fit) and oracle.family.additivity:
            answer = oracle.solve(demands.stated, effort=effort)
        if isinstance(answer, Fit):
            return answer
        self.bound = int(demands.weights[answer.claims].min())
        effort = np.inf if self.settings.strict else min(_ROUNDS_TO_EXPLAIN, self.patience.to_bound)
        self.conflict = oracle.shrink(answer.claims, effort=effort)
        return None

    def _best_fit(self, rounds: float) -> Fit:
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
            self.search = best.prove(rounds)
            self.put_off = self.search is None
        if best.fit is None:
            raise Undecided("Time ran out before any rule kept all the locked ratings and constraints.")
        self.bound = best.bound
        return best.fit

    def _short_fit(self) -> Fit:
        """The centre, with whatever it takes to keep the locks and constraints. The best fit is only counted."""
        closest, short = self._best_fit(self.patience.to_bound), BestFit(self.oracle)
        self.closest, self.search = self.demands.confidence(int(short.cost(closest))), None
        with suppress(Undecided):
            return (self.target and short.with_binding(restored_by(self.oracle, self.target))) or closest
        return closest

    def _by_groups_alone(self, fit: Fit) -> Fit:
        """Groups that take in every criterion are a whole policy. A few ratings are no reason to add to it."""
        demands, costs = self.demands, BestFit(self.oracle)
        binding = np.flatnonzero(demands.binding)
        bare = self.centre and self.centre.by_groups_alone(binding if self.closest is not None else demands.stated)
        if not bare or not np.isin(binding, (own := restored_by(self.oracle, bare)).claims).all():
            return fit
        if self.closest is None and costs.cost(own) > costs.cost(fit):
            self.closest = demands.confidence(int(costs.cost(fit)))
        if self.start and not all(map(includes, self.start.upsets, bare.upsets, strict=True)):
            self.start = None
        self.target, self.search = bare, None
        return own

    def _starts(self) -> list[RankModel]:
        starts = [self.target] if self.target else []
        if self.patience is not Patience.TRIAL and not self.oracle.budget.spent:
            starts += self.posterior.quenched()
        return starts


def _all_in_groups(demands: Demands, family: Family) -> bool:
    grouped = {name for each in demands.constraints if isinstance(each, AtLeast) for name in each.criteria}
    return not family.additivity and len(grouped) == len(demands.table.criteria)
