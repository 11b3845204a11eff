"""A lower bound from disjoint cores. On a large table with few wrong ratings, it beats MaxSAT's own."""

from collections.abc import Iterator

import numpy as np

from ncs_core.sat.fit import Fit
from ncs_core.sat.oracle import Oracle, OutOfEffort

_ROUNDS_TO_FIND, _ROUNDS_TO_SHRINK = 40, 60


def core_bounds(main: Oracle, fit: Fit) -> Iterator[int]:
    """Rising lower bounds on the weight that any fit gives up.

    Each core sets one claim that `fit` overrules against those that it keeps. A fresh solver keeps the core small.
    """
    demands, bound = main.demands, 0
    left = np.where(demands.binding, np.inf, demands.weights)
    for claim in np.setdiff1d(demands.stated, fit.claims).tolist():
        while left[claim]:
            with Oracle(demands, main.family, main.budget) as oracle:
                oracle.set_target(fit.thresholds)
                try:
                    answer = oracle.solve([claim, *fit.claims[left[fit.claims] > 0]], effort=_ROUNDS_TO_FIND)
                except OutOfEffort:
                    break
                if isinstance(answer, Fit):
                    break
                core = oracle.shrink(answer.claims, effort=_ROUNDS_TO_SHRINK)[0]
            weight = int(left[core].min())
            left[core] -= weight
            yield (bound := bound + weight)
