"""What the ratings force on the upsets, given a model's profiles."""

from collections.abc import Sequence

import numpy as np

from ncs_core.constraints import Constraint, Quota
from ncs_core.model import Model
from ncs_core.problem import Table
from ncs_core.sat.demands import Demands
from ncs_core.sat.fit import Fit
from ncs_core.upsets import Upset


def kept_claims(demands: Demands, model: Model) -> np.ndarray:
    """The ratings and constraints that the model satisfies."""
    table = demands.table
    kept = np.array([True] * demands.ratings + [each.holds(model, table) for each in demands.constraints], dtype=bool)
    kept[demands.claim_of_row[model.overrules(table)]] = False
    return np.flatnonzero(kept)


def forced_upsets(
    model: Model, table: Table, constraints: Sequence[Constraint] = (), *, variant: str | None = None
) -> list[tuple[Upset, Upset]]:
    """For each boundary, Tmin and Tmax under the model's profiles, from the ratings and beliefs that it keeps.

    Without `variant`, a model with one upset is read as Uc.
    """
    demands = Demands(table, [each for each in constraints if not isinstance(each, Quota)])
    claims, ranking = kept_claims(demands, model), demands.ranking
    vetoes = None if model.tolerated is None else ranking.thresholds(model.tolerated)
    variant = variant or ("uc" if len(set(model.upsets)) == 1 else "ncs")
    chosen = np.flatnonzero(demands.of_claims(claims))
    fit = Fit.of(demands, variant, claims, chosen, ranking.thresholds(model.profiles), vetoes)
    return [(fit.least(boundary), fit.most(boundary)) for boundary in model.boundaries]
