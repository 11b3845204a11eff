"""From a table to a model."""

import time
from collections.abc import Sequence
from dataclasses import replace

from ncs_core.budget import Budget
from ncs_core.constraints import Constraint
from ncs_core.learning.baselines import learn_baseline
from ncs_core.learning.exact import learn_exactly
from ncs_core.learning.missing import fitted_to, mostly_blank, without_criteria
from ncs_core.learning.result import Result
from ncs_core.learning.settings import Settings
from ncs_core.model import Model
from ncs_core.problem import Table


def learn(
    table: Table,
    *,
    variant: str = "uc",
    additivity: int | None = None,
    veto: bool = False,
    method: str = "auto",
    completion: str = "recommended",
    strict: bool = False,
    constraints: Sequence[Constraint] | None = (),
    time_limit: float | Budget = 30,
    seed: int = 0,
    near: Model | None = None,
) -> Result:
    """Learn the NCS rule behind a table's ratings.

    variant: "uc" (one upset), "uv" (one profile) or "ncs".
    additivity: None for any upset, 1 for weights (MR-Sort), k for a k-additive capacity.
    method: "auto", "coalitions", "separation", "mip", "heuristic" or "sampling".
    completion: "recommended", "min", "random", "max", or under method="coalitions", "solver".
    strict: restore every rating or return no model, instead of overruling as few as possible.
    time_limit: seconds, or a Budget to watch and stop.
    near: keep this model if it still fits. Otherwise the exact methods move as few of its verdicts as they can.

    Raises InputError for unsupported settings, and where locked ratings or constraints contradict each other.
    """
    settings = Settings(
        variant=variant,
        additivity=additivity,
        veto=veto,
        method=method,
        completion=completion,
        strict=strict,
        seed=seed,
    )
    return learn_with(table, settings, tuple(constraints or ()), Budget.of(time_limit), near)


def learn_with(
    table: Table, settings: Settings, constraints: Sequence[Constraint], budget: Budget, near: Model | None = None
) -> Result:
    """`learn`, with its keywords as values."""
    began = time.perf_counter()
    settings.check(table, constraints)
    whole, table = table, without_criteria(table, mostly_blank(table, constraints))
    near = fitted_to(near, table) if near and near.matches_columns(whole) else None
    fits = near and not near.overrules(table).any() and all(each.holds(near, table) for each in constraints)
    if near and fits and settings.rule_family.contains(near):
        result = Result.of(near, table)
    elif settings.method in ("sampling", "mip", "heuristic"):
        result = learn_baseline(table, settings, budget)
    else:
        result = learn_exactly(table, settings, constraints, budget, near)
    if result.model and not all(each.holds(result.model, table) for each in constraints):
        raise RuntimeError("The learned model breaks a constraint. Please report this table.")
    result = replace(result, model=result.model and fitted_to(result.model, whole)).explained(whole, constraints)
    return replace(result, seconds=time.perf_counter() - began)
