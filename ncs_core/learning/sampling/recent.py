"""The last few light samples. After an edit, the rule and each answer about it would all draw the same one."""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from copy import copy, deepcopy

from ncs_core.budget import Budget
from ncs_core.family import Family
from ncs_core.learning.sampling.posterior import LIGHT, Posterior
from ncs_core.sat.demands import Demands

MOST_RATINGS = 5000
_KEPT = 8

_recent: OrderedDict[Hashable, Posterior] = OrderedDict()
_lock = threading.Lock()


def light_sample(demands: Demands, family: Family, budget: Budget, seed: int = 0) -> Posterior:
    """Of up to MOST_RATINGS ratings. One that was kept is exactly what sampling again would give."""
    key = (demands.table.fingerprint, demands.constraints, family, seed) if len(demands.table) <= MOST_RATINGS else None
    with _lock:
        found = _recent.get(key)
    if found is None:
        found = Posterior(demands, family, budget, seed=seed, effort=LIGHT, most_ratings=MOST_RATINGS)
        if key and not budget.spent:
            with _lock:
                _recent[key] = found
                if len(_recent) > _KEPT:
                    _recent.popitem(last=False)
    # Each caller goes on with its own demands, budget and random numbers.
    twin = copy(found)
    twin.space = copy(found.space)
    twin.demands = twin.space.demands = demands
    twin.space.ranking, twin.space.rng, twin.budget = demands.ranking, deepcopy(found.space.rng), budget
    return twin


def forget_samples() -> None:
    with _lock:
        _recent.clear()
