"""Use a veto only where it restores a rating."""

from dataclasses import replace

import numpy as np

from ncs_core.sat.fit import Fit
from ncs_core.sat.oracle import Oracle
from ncs_core.sat.rank_model import RankModel
from ncs_core.upsets import Upset


def no_veto_literals(oracle: Oracle) -> list[int]:
    """For each scale, "even its worst value is not vetoed at the top boundary"."""
    if not oracle.family.veto:
        return []
    top, sizes = oracle.demands.boundaries - 1, oracle.demands.ranking.sizes
    return [oracle.encoding.x.tolerates(scale, top, 0) for scale in np.flatnonzero(sizes).tolist()]


def mildest_vetoes(fit: Fit, upsets: tuple[Upset, ...]) -> RankModel:
    """The fit's model, with each veto lowered until it only strikes the fail demands that nothing else would stop."""
    model = RankModel(fit.demands.ranking, fit.thresholds, upsets)
    if fit.vetoes is None:
        return model
    demands, vetoes = fit.demands, fit.vetoes.copy()
    needy = fit.vetoed[model.passing(demands, fit.vetoed)]
    for scale in range(vetoes.shape[1]):
        vetoes[:, scale] = 0
        escaped = needy[~demands.vetoed(needy, vetoes)]
        np.maximum.at(vetoes[:, scale], demands.boundary[escaped], demands.ranks[escaped, scale] + 1)
        vetoes[:, scale] = np.maximum.accumulate(vetoes[:, scale])
    return replace(model, vetoes=vetoes) if vetoes.any() else model
