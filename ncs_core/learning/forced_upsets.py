"""What the ratings force on the upsets, given a model's profiles."""

from collections.abc import Sequence

import numpy as np

from ncs_core.constraints import Constraint, Quota
from ncs_core.family import Family
from ncs_core.model import Model
from ncs_core.problem import Table
from ncs_core.sat.demands import Demands
from ncs_core.sat.fit import Fit
from ncs_core.sat.rank_model import RankModel
from ncs_core.upsets import Upset


def forced_upsets(
    model: Model, table: Table, constraints: Sequence[Constraint] = (), family: Family | None = None
) -> list[tuple[Upset, Upset]]:
    """For each boundary, Tmin and Tmax under the model's profiles, from the ratings and beliefs that it keeps.

    `family` must contain the model, and is by default the model's own.
    """
    demands = Demands(table, [each for each in constraints if not isinstance(each, Quota)])
    claims, ranked = demands.kept_by(model), RankModel.of(demands.ranking, model)
    chosen = np.flatnonzero(demands.of_claims(claims))
    fit = Fit.of(demands, family or model.family, claims, chosen, ranked.thresholds, ranked.vetoes)
    return [(fit.least(boundary), fit.most(boundary)) for boundary in model.boundaries]
