"""Stay close to a model that people have already seen."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from ncs_core.learning.vetoes import no_veto_literals
from ncs_core.model import Model
from ncs_core.sat.fit import Fit
from ncs_core.sat.oracle import Oracle
from ncs_core.upsets import Upset, edited

_READABLE = 100


def wishes_to_stay(oracle: Oracle, model: Model) -> tuple[list[int], list[int], dict[int, int]]:
    """Claims, their weights, and weighted literals: few vetoes, and each threshold and the upsets where they are."""
    demands, formula, x = oracle.demands, oracle.formula, oracle.encoding.x
    wishes = dict.fromkeys(no_veto_literals(oracle), 1000)
    for (boundary, scale), rank in np.ndenumerate(demands.ranking.thresholds(model.profiles)[: x.profiles]):
        stays = formula.fresh("threshold stays")
        ends = [x.accepts(scale, boundary, int(rank)), -x.accepts(scale, boundary, int(rank) - 1)]
        formula.add("threshold stays", [[-stays, end] for end in ends])
        wishes[stays] = 2
    claim = demands.new_claim()
    for boundary, upset in enumerate(model.upsets[: 1 if oracle.family.shares_upset else None]):
        demands.add_coalitions(claim, upset.minimal(_READABLE) or (), boundary, sufficient=True)
        demands.add_coalitions(claim, upset.maximal_insufficient(_READABLE) or (), boundary, sufficient=False)
    return [claim], [3], wishes


def nearest_upsets(fit: Fit, old: tuple[Upset, ...]) -> tuple[Upset, ...] | None:
    """The old upsets with just the coalitions changed that the demands force."""
    upsets = [edited(old[level], fit.least(level).roots, fit.most(level).ceilings) for level in fit.levels]
    found = [upset for upset in upsets if upset is not None]
    return fit.spread(found) if len(found) == len(upsets) else None


def with_old_numbers(model: Model, old: Model, fit: Fit) -> Model:
    """A criterion whose thresholds split the scores as before keeps its old numbers."""
    ranking = fit.demands.ranking
    moved = ranking.thresholds(old.profiles) != fit.thresholds
    profiles = tuple(
        tuple(new[i] if moved[boundary, scales].any() else before[i] for i, scales in enumerate(ranking.scales_of))
        for boundary, (new, before) in enumerate(zip(model.profiles, old.profiles, strict=True))
    )
    with suppress(ValueError):  # an old and a new number in one gap may be out of order
        return replace(model, profiles=profiles).checked()
    return model
