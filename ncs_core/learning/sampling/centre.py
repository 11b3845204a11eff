"""The one model that agrees most with all the samples."""

import numpy as np

from ncs_core.learning.sampling.posterior import Posterior
from ncs_core.learning.sampling.state import Chains, Evidence
from ncs_core.sat.rank_model import RankModel

_PROBES = 1500
_SWEEPS = 36
_BINDING = 1000.0
# A simpler upset may disagree with the samples on this many more of every thousand probes.
_WORTH = 3.0


class Centre:
    """The samples vote on probes: projects resampled from the table's columns. The centre is fitted to that vote."""

    def __init__(self, posterior: Posterior) -> None:
        self.posterior = posterior
        ranking, rng = posterior.space.ranking, posterior.rng
        # Sorted columns and canonical rows make the probes independent of the table's row order.
        columns = np.sort(ranking.worst, axis=0)
        picks = rng.integers(0, max(1, len(columns)), (_PROBES, len(ranking.criteria)))[:, ranking.owner]
        mirrored = np.array([sign < 0 and len(ranking.scales_of[i]) > 1 for i, sign in ranking.scales])
        picks = np.where(mirrored, len(columns) - 1 - picks, picks)
        probes = np.take_along_axis(columns, picks, axis=0) if len(columns) else columns
        net = 2 * posterior.reach_shares(probes) - 1
        probe, boundary = np.nonzero(np.abs(net) > 0.02)
        self._vote = (probes[probe], boundary, net[probe, boundary])

    def model(self, kept: np.ndarray) -> RankModel:
        """The central model. It restores the claims `kept` as far as it can."""
        posterior = self.posterior
        parts = [self._vote, posterior.weighted(kept, _BINDING)]
        data = posterior.space.evidence(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))
        samples = posterior.samples[0][0]
        starts = Chains.joined([samples, *(each for each in posterior.fittest if each.as_rules == samples.as_rules)])
        starts = starts.take(np.arange(starts.number)[:: -1 - starts.number * len(data.pull) // 200_000])
        energies = posterior.energies(data, starts)
        best = starts.take([int(energies.argmin())])
        sweeps = 0 if posterior.budget.spent else min(_SWEEPS, 300_000 // (1 + len(data.pull)))
        moved = best.take([0])
        if posterior.sweep(data, moved, np.geomspace(0.5, 20, sweeps))[0, -1] < energies.min():
            best = moved
        return self._simplified(best, data).first(posterior.space.ranking)

    def _simplified(self, chain: Chains, data: Evidence) -> Chains:
        """Fewer rules, or smaller votes, at next to no loss."""
        limit = self.posterior.energies(data, chain)[0] + _WORTH * _PROBES / 1000
        while True:
            simpler = _fewer_rules(chain) if chain.as_rules else _smaller_votes(chain)
            energies = self.posterior.energies(data, simpler)
            if not (energies <= limit).any():
                return chain
            if not chain.as_rules:
                return simpler.take([np.lexsort([energies, simpler.votes.max(axis=1), energies > limit])[0]])
            chain = simpler.take([int(energies.argmin())])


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
