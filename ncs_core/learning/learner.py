"""From a table to a model."""

import time
from collections.abc import Sequence
from dataclasses import replace

from ncs_core.budget import Budget
from ncs_core.constraints import Constraint
from ncs_core.errors import InputError
from ncs_core.learning.baselines import learn_baseline
from ncs_core.learning.columns import as_learned, fitted_to, mostly_blank
from ncs_core.learning.exact import learn_exactly
from ncs_core.learning.request import Earlier, Patience
from ncs_core.learning.result import Result
from ncs_core.learning.settings import Settings
from ncs_core.methods import METHODS
from ncs_core.model import Model
from ncs_core.problem import Table
from ncs_core.tables.read import takes_frames

_PINNING_RATINGS, _RATINGS_A_THRESHOLD = 500, 50


@takes_frames
def learn(
    table: Table,
    *,
    variant: str = "uc",
    additivity: int | None = None,
    veto: bool = False,
    method: str = "auto",
    completion: str = "recommended",
    prefer: str = "balanced",
    strict: bool = False,
    constraints: Sequence[Constraint] | None = (),
    time_limit: float | Budget = 30,
    seed: int = 0,
    near: Model | None = None,
    follow: Model | None = None,
) -> Result:
    """Learn the NCS rule behind a table's ratings.

    table: a table, or a DataFrame. For a frame, `scales=` is that of `read_table`.
    variant: "uc" (one upset), "uv" (one profile) or "ncs".
    additivity: None for any upset, 1 for weights (MR-Sort), k for a k-additive capacity.
    method: "auto", "coalitions", "separation", "mip", "heuristic" or "sampling".
    completion: "recommended", "min", "random", "max", or under method="coalitions", "solver".
    prefer: "balanced" (short and central), "closest" (the fewest ratings overruled) or "shortest" (of the closest).
    strict: restore every rating or return no model.
    time_limit: seconds, or a Budget to watch and stop.
    near: keep this model if it still fits. Otherwise the exact methods move as few of its verdicts as they can.
    follow: keep this model while it predicts about as well as a new one, and else change it no more than that takes.

    Raises InputError for unsupported settings, and where locked ratings or constraints contradict each other.
    """
    settings = Settings(
        variant=variant,
        additivity=additivity,
        veto=veto,
        method=method,
        completion=completion,
        prefer=prefer,
        strict=strict,
        seed=seed,
    )
    if near and follow:
        raise InputError("Give near= or follow=, not both.")
    model = near or follow
    earlier = Earlier(model, nearest=bool(near)) if model else None
    return learn_with(table, settings, tuple(constraints or ()), Budget.of(time_limit), earlier)


def learn_with(
    table: Table,
    settings: Settings,
    constraints: Sequence[Constraint],
    budget: Budget,
    earlier: Earlier | None = None,
    patience: Patience | None = None,
) -> Result:
    """`learn`, with its keywords as values. By default, only a balanced rule puts a long proof off."""
    began = time.perf_counter()
    settings.check(table, constraints)
    whole, central = table, settings.completion == "recommended"
    table = as_learned(table, mostly_blank(table, constraints), ordered=central)
    seen = earlier.model if earlier and earlier.model.matches_columns(whole) else None
    model = seen and fitted_to(seen, table)
    exact = METHODS[settings.method].oracle
    # Following takes a centre to compare with.
    earlier = Earlier(model, earlier.nearest or not (central and exact)) if earlier and model else None
    if (
        model
        and earlier
        and (earlier.nearest or _pinned(model, table))
        and _still_fits(model, table, settings, constraints)
    ):
        result = Result.of(model, table)
    elif exact:
        balanced = settings.balanced and not (earlier and earlier.nearest)
        patience = patience or (Patience.BALANCED if balanced else Patience.PROOF)
        result = learn_exactly(table, settings, constraints, budget, earlier, patience)
    else:
        result = learn_baseline(table, settings, budget)
    if result.model and not all(each.holds(result.model, table) for each in constraints):
        raise RuntimeError("The learned model breaks a constraint. Please report this table.")
    if result.model:
        kept = earlier and result.model is earlier.model
        result = replace(result, model=seen if kept else fitted_to(result.model, whole))
    return replace(result.explained(whole, constraints), seconds=time.perf_counter() - began)


def _pinned(model: Model, table: Table) -> bool:
    """With this many ratings, the rules that fit them all differ too little to choose between."""
    return bool(table.rated.sum() > max(_PINNING_RATINGS, _RATINGS_A_THRESHOLD * model.size))


def _still_fits(model: Model, table: Table, settings: Settings, constraints: Sequence[Constraint]) -> bool:
    fits = not model.overrules(table).any() and all(each.holds(model, table) for each in constraints)
    return fits and settings.rule_family.contains(model) and settings.prefer != "shortest"
