"""The learners that do without the oracle: sampling, the integer program and the heuristic."""

from dataclasses import replace

import numpy as np

from ncs_core.budget import Budget
from ncs_core.errors import InputError, Undecided
from ncs_core.family import Family
from ncs_core.learning.best_fit import incompatible
from ncs_core.learning.finishing import SECONDS_TO_FINISH
from ncs_core.learning.heuristic import population_search
from ncs_core.learning.mip import integer_program
from ncs_core.learning.result import Result, Status
from ncs_core.learning.sampling.centre import Centre
from ncs_core.learning.sampling.posterior import Posterior
from ncs_core.learning.settings import Settings
from ncs_core.learning.votes import plainest
from ncs_core.problem import Table
from ncs_core.sat.capacity import CapacityProgram
from ncs_core.sat.demands import Demands
from ncs_core.sat.fit import Fit
from ncs_core.sat.guess import simple_majority
from ncs_core.sat.oracle import Oracle
from ncs_core.sat.rank_model import RankModel


def learn_baseline(table: Table, settings: Settings, budget: Budget) -> Result:
    demands, bound = Demands(table), 0
    try:
        if settings.method == "sampling":
            found = _by_sampling(demands, settings, budget)
        elif settings.method == "heuristic":
            found = population_search(demands, settings.additivity or 1, budget, settings.seed)
        else:
            budget.report("Solving the integer program")
            thresholds, kept, bound = integer_program(demands, budget, strict=settings.strict)
            if bound < 0:
                return _impossible(demands, settings, budget)
            found = _weighed(demands, settings.rule_family, thresholds, kept, budget)
    except Undecided:
        found = simple_majority(demands, settings.rule_family)
    finished = not budget.spent
    upsets = plainest(found.upsets, settings.additivity, budget.afterwards(SECONDS_TO_FINISH))
    model = replace(found, upsets=upsets).in_units(table.categories)
    result = replace(Result.of(model, table, demands.confidence(bound)), finished=finished)
    if settings.strict and result.overruled:
        return Result(status=Status.UNKNOWN, finished=finished)
    if broken := [name for name in result.overruled if table.locked[table.row(name)]]:
        raise InputError(
            f"method={settings.method!r} found no rule that keeps these locked ratings. Use method='auto'.", broken
        )
    return result


def _by_sampling(demands: Demands, settings: Settings, budget: Budget) -> RankModel:
    posterior = Posterior(demands, settings.rule_family, budget, seed=settings.seed)
    kept = demands.stated if settings.strict or posterior.exact else np.flatnonzero(demands.binding)
    return Centre(posterior).model(kept)


def _weighed(
    demands: Demands, family: Family, thresholds: np.ndarray | None, kept: np.ndarray, budget: Budget
) -> RankModel:
    """The program's weights are floats, so exact votes are fitted to its profiles."""
    if thresholds is not None:
        fit = Fit.of(demands, family, kept, np.flatnonzero(demands.of_claims(kept)), thresholds)
        if votes := CapacityProgram.of(fit, 1).smallest_votes(budget.afterwards(SECONDS_TO_FINISH), insist=True):
            return fit.completed(fit.spread(votes))
    raise Undecided


def _impossible(demands: Demands, settings: Settings, budget: Budget) -> Result:
    """The program gives no reason, so the oracle finds one."""
    claims = demands.stated if settings.strict else np.flatnonzero(demands.locked)
    with Oracle(demands, settings.rule_family, budget) as oracle:
        core, minimal = oracle.shrink(claims.tolist())
    if settings.strict:
        return Result(status=Status.IMPOSSIBLE, conflict=demands.names(core), conflict_minimal=minimal)
    raise incompatible(demands, core)
