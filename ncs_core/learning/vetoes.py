"""Use a veto only where it restores a rating."""

import numpy as np

from ncs_core.sat.fit import Fit
from ncs_core.sat.oracle import Oracle
from ncs_core.upsets import Upset


def no_veto_literals(oracle: Oracle) -> list[int]:
    """For each scale, "even its worst value is not vetoed at the top boundary"."""
    if not oracle.veto:
        return []
    top, sizes = oracle.demands.boundaries - 1, oracle.demands.ranking.sizes
    return [oracle.encoding.x.tolerates(scale, top, 0) for scale in np.flatnonzero(sizes).tolist()]


def mildest_vetoes(fit: Fit, upsets: tuple[Upset, ...]) -> np.ndarray | None:
    """Lower each veto until it only strikes the fail demands that nothing else would stop."""
    if fit.vetoes is None:
        return None
    demands, vetoes = fit.demands, fit.vetoes.copy()
    needy = fit.vetoed[demands.sufficient(fit.vetoed, demands.coalitions(fit.vetoed, fit.thresholds), upsets)]
    for scale in range(vetoes.shape[1]):
        vetoes[:, scale] = 0
        escaped = needy[~demands.vetoed(needy, vetoes)]
        np.maximum.at(vetoes[:, scale], demands.boundary[escaped], demands.ranks[escaped, scale] + 1)
        vetoes[:, scale] = np.maximum.accumulate(vetoes[:, scale])
    return vetoes if vetoes.any() else None
