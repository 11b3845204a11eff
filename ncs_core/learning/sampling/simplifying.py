"""Take out of a fitted model what costs next to nothing to lose."""

from dataclasses import replace
from functools import reduce
from operator import or_

import numpy as np

from ncs_core.constraints import Quota, Threshold, named_columns
from ncs_core.learning.sampling.space import Space
from ncs_core.learning.sampling.state import Chains, Evidence
from ncs_core.sat.rank_model import RankModel
from ncs_core.upsets import coalition

# A simpler upset may have this much more energy.
_WORTH = 0.5


def simplified(space: Space, data: Evidence, chain: Chains, price: float) -> Chains:
    """With fewer rules, or smaller votes. Rounding keeps the order of the votes, and so the beliefs about it."""
    limit = space.energies(data, chain, price)[0] + _WORTH
    while chain.votes.any():
        simpler = _fewer_rules(chain) if chain.as_rules else _smaller_votes(chain)
        energies = space.energies(data, simpler, price)
        if not (energies <= limit).any():
            break
        if not chain.as_rules:
            return simpler.take([np.lexsort([energies, simpler.votes.max(axis=1), energies > limit])[0]])
        chain = simpler.take([int(energies.argmin())])
    return chain


def without_idle_vetoes(space: Space, ratings: Evidence, chain: Chains) -> Chains:
    """A veto stays only if it restores a rating or keeps a quota."""
    for scale in np.flatnonzero(chain.vetoes[0].any(axis=0)).tolist():
        both = chain.take([0, 0])
        both.vetoes[1, :, scale] = 0
        kept, dropped = space.energies(ratings, both)
        chain = both.take([int(dropped <= kept + 1e-9)])
    return chain


def without_idle_criteria(space: Space, model: RankModel) -> RankModel:
    """A criterion that plays no part leaves the upsets, and its thresholds become "never". Beliefs keep theirs."""
    demands, ranking = space.demands, space.ranking
    beliefs = [each for each in demands.constraints if not isinstance(each, Quota)]
    if not all(isinstance(each, Threshold) for each in beliefs):
        return model
    named = {name for each in beliefs for name in named_columns(each)}
    used = reduce(or_, model.criteria_in_play)
    idle = [i for i, each in enumerate(ranking.criteria) if not used >> i & 1 and each.name not in named]
    ends = [model.ends(boundary) for boundary in range(len(model.upsets))]
    # One that is "always" at some boundaries only may still tell the boundaries apart.
    always = coalition(i for i in idle if ends[-1][0] >> i & 1)
    never = coalition(i for i in idle if not ends[0][0] >> i & 1)
    thresholds = np.where((always | never) >> ranking.owner & 1, ranking.sizes, model.thresholds)
    return replace(model, thresholds=thresholds, upsets=tuple(upset.given(always, never) for upset in model.upsets))


def _fewer_rules(chain: Chains) -> Chains:
    live = np.flatnonzero(chain.votes[0])
    simpler = chain.take(np.zeros(len(live), dtype=int))
    simpler.votes[np.arange(len(live)), live] = 0
    return simpler


def _smaller_votes(chain: Chains) -> Chains:
    """The votes rounded to several small scales, each with the levels nearest to the old ones."""
    votes, needed = chain.votes[0], chain.needed[0]
    tops = np.repeat([1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 14], 2)
    simpler = chain.take(np.zeros(len(tops), dtype=int))
    factors = tops[:, None] / max(1, votes.max())
    simpler.votes[:] = np.rint(votes * factors)
    drift = (simpler.votes - votes * factors).sum(axis=1, keepdims=True) * needed / max(1, votes.sum())
    simpler.needed[:] = (np.floor((needed - 0.5) * factors + drift + 0.5) + np.arange(len(tops))[:, None] % 2).clip(0)
    return simpler
