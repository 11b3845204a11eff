"""Demands with weights, laid out for the sampler."""

from typing import NamedTuple

import numpy as np

from ncs_core.learning.sampling.state import Evidence
from ncs_core.sat.demands import Demands
from ncs_core.sat.quotas import quota_loads
from ncs_core.sat.ranking import Ranking

BINDING = 4.0
# Past this many projects, a quota is judged on a sample of them.
_MOST_COUNTED = 1000


class Pulls(NamedTuple):
    """An entry a demand. See `Evidence`."""

    ranks: np.ndarray
    boundary: np.ndarray
    pull: np.ndarray
    vetoable: np.ndarray

    @classmethod
    def of(cls, demands: Demands, chosen: np.ndarray, pull: np.ndarray) -> Pulls:
        return cls(demands.ranks[chosen], demands.boundary[chosen], pull, demands.vetoable[chosen])


def evidence_of(demands: Demands, profiles: int, weights: np.ndarray, extra: Pulls | None = None) -> Evidence:
    """`weights` says how much each stated claim counts."""
    owned = np.flatnonzero(demands.claim < len(weights))
    owned = owned[weights[demands.claim[owned]] > 0]
    plain, counted = owned[demands.switch[owned] == 0], owned[demands.switch[owned] > 0]
    step = 1 + len(counted) // _MOST_COUNTED
    sampled = counted[::step]
    loads, room, claims = quota_loads(demands, counted)
    asked = weights[claims] > 0
    whole, loads = np.abs(loads).sum(axis=1), loads[:, ::step]
    loads = loads * (whole / np.abs(loads).sum(axis=1).clip(1e-300))[:, None]
    # One average project too many costs as much as one broken demand of the quota's weight.
    scale = weights[claims] * np.count_nonzero(loads, axis=1).clip(1)
    parts = [
        Pulls.of(demands, sampled, np.zeros(len(sampled))),
        Pulls.of(demands, plain, np.where(demands.passes[plain], 1, -1) * weights[demands.claim[plain]]),
        *([extra] if extra else []),
    ]
    data = laid_out(demands.ranking, profiles, Pulls._make(map(np.concatenate, zip(*parts, strict=True))))
    loads = np.pad(loads * scale[:, None], ((0, 0), (0, len(data.pull) - len(sampled))))
    return data._replace(loads=np.ascontiguousarray(loads[asked][:, data.source]), room=(room * scale)[asked])


def claim_weights(demands: Demands, claims: np.ndarray) -> np.ndarray:
    """For each stated claim: 1 for a rating of the usual confidence, more if it binds, and 0 unless in `claims`."""
    confidence = demands.table.weights[demands.table.rated]
    weights = demands.confidence(1) * demands.weights / (np.median(confidence) if len(confidence) else 1)
    # A lock or a belief must outweigh all the ratings that it may clash with. A quota meets them one at a time.
    binding = np.full(len(weights), max(BINDING, demands.ratings / 4))
    binding[list(demands.counted)] = BINDING
    return np.where(demands.binding, binding * weights.clip(min=1), weights) * np.isin(demands.stated, claims)


def laid_out(ranking: Ranking, profiles: int, pulls: Pulls, *, to_fit: bool = True) -> Evidence:
    """With no quotas. Evidence that is only evaluated needs no order by rank."""
    profile = pulls.boundary * (profiles > 1)
    source = profile.argsort(kind="stable")
    by_scale = np.ascontiguousarray(pulls.ranks[source].T, dtype=np.int32)
    width = int(ranking.sizes.max()) + 2
    keys = by_scale + profile[source] * width if to_fit else by_scale[:, :0]
    order = keys.argsort(axis=1)
    edges = np.arange(profiles)[:, None] * width + np.arange(width - 1 if to_fit else 0)
    under = np.stack([np.searchsorted(row[places], edges) for row, places in zip(keys, order, strict=True)], axis=1)
    return Evidence(
        ranks=by_scale,
        boundary=pulls.boundary[source].astype(np.int32),
        pull=pulls.pull[source].astype(float),
        exposed=np.where(pulls.vetoable, pulls.boundary, -1)[source].astype(np.int32),
        loads=np.zeros((0, len(source))),
        room=np.zeros(0),
        starts=np.searchsorted(profile[source], np.arange(profiles + 1)),
        order=np.ascontiguousarray(order, dtype=np.uint32),
        ordered=np.ascontiguousarray(np.take_along_axis(by_scale, order, axis=1)),
        under=np.ascontiguousarray(under, dtype=np.uint32),
        owner=ranking.owner,
        peaked=np.bincount(ranking.owner)[ranking.owner] > 1,
        source=source,
    )
