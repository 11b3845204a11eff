"""The trade-off between a rule's size and the ratings that it overrules."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
from pysat.card import ITotalizer

from ncs_core.budget import Budget
from ncs_core.constraints import Constraint
from ncs_core.errors import Undecided
from ncs_core.family import Family
from ncs_core.learning.best_fit import restored_by
from ncs_core.learning.columns import as_learned, fitted_to, mostly_blank
from ncs_core.learning.finishing import SECONDS_TO_FINISH, model_of
from ncs_core.learning.learner import learn_with
from ncs_core.learning.request import Patience
from ncs_core.learning.result import Result
from ncs_core.learning.sampling.posterior import COLD, LIGHT, Posterior
from ncs_core.learning.sampling.simplifying import simplified, without_idle_criteria
from ncs_core.learning.sampling.state import Chains
from ncs_core.learning.settings import Settings
from ncs_core.learning.size import size_literals
from ncs_core.model import Model
from ncs_core.problem import Table
from ncs_core.sat.demands import Demands
from ncs_core.sat.fit import Fit
from ncs_core.sat.maxsat import MaxSat
from ncs_core.sat.oracle import Oracle, OutOfEffort
from ncs_core.sat.rank_model import RankModel

_PRICES, _CHAINS, _SWEEPS = 14, 24, 24
_WORK_A_PRICE = 1_500_000  # in passes over one demand
_ROUNDS_A_SIZE = 600


def trade_off(
    table: Table, family: Family, constraints: Sequence[Constraint], budget: Budget, patience: Patience
) -> list[Result]:
    """From the shortest rule to the closest. Each is longer than the one before, and overrules less."""
    settings = Settings.of(family)
    default = learn_with(table, settings, constraints, budget)
    share = budget.share(budget.remaining * 0.7)
    closest = learn_with(table, replace(settings, prefer="shortest"), constraints, share, None, patience)
    assert default.model and closest.model, "a best fit always has a model"
    models = [default.model, closest.model]
    seen = as_learned(table, mostly_blank(table, constraints))
    with suppress(Undecided), Oracle(Demands(seen, constraints), family, budget) as oracle:
        for model in _shorter(oracle, settings, closest.model.size):
            models += filter(None, [fitted_to(model, table)])
    bound = max(default.lower_bound, closest.lower_bound)
    front: list[tuple[int, Result]] = []
    results = [(model.size, Result.of(model, table, bound).explained(table, constraints)) for model in models]
    for size, result in sorted(results, key=lambda entry: (entry[0], entry[1].cost)):
        if not front or result.cost < front[-1][1].cost:
            front.append((size, result))
    # A rule without thresholds gives every project one rating.
    return [result for size, result in front if size or len(front) == 1]


def _shorter(oracle: Oracle, settings: Settings, longest: int) -> Iterator[Model]:
    """Annealing gives a good rule of most sizes. On a small table, MaxSAT then seeks the best of each."""
    demands, binding = oracle.demands, np.flatnonzero(oracle.demands.binding)

    def finished(fit: Fit, target: RankModel | None) -> Model:
        return model_of(fit, settings, oracle.budget.afterwards(SECONDS_TO_FINISH), target, None, False)

    for model in _annealed(Posterior(demands, oracle.family, oracle.budget, effort=LIGHT)):
        if np.isin(binding, (fit := restored_by(oracle, model)).claims).all():
            yield finished(fit, model)
    if settings.may_trade(demands.table) or longest < 2:
        return
    idle = size_literals(oracle)
    longest = min(longest, len(idle))
    counter = ITotalizer([-each for each in idle], ubound=longest, top_id=oracle.formula.top)
    oracle.formula.fresh("thresholds in use", counter.top_id - oracle.formula.top)
    oracle.formula.add("thresholds in use", counter.cnf.clauses)
    free = np.flatnonzero(~demands.binding)
    for size in range(longest - 1, 0, -1):
        oracle.budget.report("Seeking the best rule of each size", done=longest - 1 - size, total=longest - 1)
        search = MaxSat(oracle, binding, [-counter.rhs[size]]).prefer(free, demands.weights[free])
        with suppress(OutOfEffort):
            if best := search.solve(_ROUNDS_A_SIZE):
                yield finished(best, None)


def _annealed(posterior: Posterior) -> Iterator[RankModel]:
    """For each size, the model that broke the least while the price of a threshold rose."""
    space, data = posterior.space, posterior.data
    count = int(np.clip(_WORK_A_PRICE / _SWEEPS / (1 + len(data.pull)), 2, _CHAINS))
    best: dict[int, tuple[float, Chains]] = {}
    for drawn in posterior.drawn:
        chains = drawn.take(np.arange(count) % drawn.number)
        for price in np.geomspace(0.2, 1 + np.abs(data.pull).sum() / 6, _PRICES):
            if posterior.budget.spent:
                break
            priced = space.sweep(data, chains, np.geomspace(min(1, 1.5 / price), COLD, _SWEEPS), price)[:, -1]
            broken = space.energies(data, chains)
            for row, size in enumerate(np.rint((priced - broken) / price).astype(int).tolist()):
                if size not in best or broken[row] < best[size][0] - 1e-9:
                    best[size] = broken[row], chains.take([row])
    for _, chain in best.values():
        yield without_idle_criteria(space, simplified(space, data, chain, 1).model(0, space.ranking))
