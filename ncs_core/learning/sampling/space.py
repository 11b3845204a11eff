"""The models of one family over one table's ranks, and the kernels that move and judge them."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from types import ModuleType

import numpy as np

from ncs_core.family import Family
from ncs_core.learning.sampling.evidence import Pulls, evidence_of, laid_out
from ncs_core.learning.sampling.prior import MEAN_VOTES, gates_of, prior_of
from ncs_core.learning.sampling.state import MOST_RULES, Chains, Evidence
from ncs_core.sat.demands import Demands

# In passes over one demand. Less work than this is not worth a second thread.
_WORTH_A_THREAD = 40_000
_SWEEP_OVERHEAD = 200


class Space:
    """Its prior has the beliefs among `claims`."""

    def __init__(self, kernels: ModuleType, demands: Demands, family: Family, claims: np.ndarray, seed: int) -> None:
        self.kernels, self.demands, self.ranking, self.family = kernels, demands, demands.ranking, family
        self.rng = np.random.default_rng(seed)
        beliefs = demands.constraints_among(claims[claims >= demands.ratings].tolist())
        self.prior, self.gates = prior_of(demands, family, beliefs), gates_of(demands.table, family, beliefs)
        self.profiles = len(self.prior.lowest)

    def evidence(self, weights: np.ndarray, extra: Pulls | None = None) -> Evidence:
        return evidence_of(self.demands, self.profiles, weights, extra)

    def start(self, count: int, as_rules: bool) -> Chains:
        """Any valid chains: a few sweeps at beta 0 then draw them from the prior."""
        boundaries, sizes = self.demands.boundaries, self.ranking.sizes
        terms = MOST_RULES if as_rules else len(self.ranking.criteria)
        drawn = np.sort(self.rng.integers(0, sizes + 1, (count, self.profiles, len(sizes))), axis=1)
        for tie in set(self.prior.tied.tolist()) - {0}:
            drawn[..., self.prior.tied == tie] = drawn[..., [(self.prior.tied == tie).argmax()]]
        return Chains(
            thresholds=np.maximum(np.minimum(drawn, self.prior.highest), self.prior.lowest),
            vetoes=np.zeros((count, boundaries if self.family.veto else 0, len(sizes)), dtype=np.int64),
            parts=np.tile(np.zeros(terms, dtype=np.int64) if as_rules else 1 << np.arange(terms), (count, 1)),
            votes=np.full((count, terms), 0 if as_rules else MEAN_VOTES),
            reach=np.full((count, terms), boundaries),
            needed=np.full((count, boundaries), 1 if as_rules else MEAN_VOTES * terms // 2),
            as_rules=as_rules,
            gates=self.gates,
        )

    def sweep(
        self, data: Evidence, chains: Chains, betas: np.ndarray, price: float = 0.0, *, thresholds_only: bool = False
    ) -> np.ndarray:
        """Move the chains. Returns their (chains, 1 + betas) energies before and after each sweep."""
        prior = self.prior._replace(price=float(price), thresholds_only=thresholds_only)
        seeds = self.rng.integers(2**31, size=2)
        work = (len(data.pull) + _SWEEP_OVERHEAD) * (len(betas) + 0.2)
        return _in_halves(
            lambda part, half: self.kernels.sweep(data, prior, part, part.take([0]), betas, seeds[half]), chains, work
        )

    def energies(self, data: Evidence, chains: Chains, price: float = 0.0) -> np.ndarray:
        return self.sweep(data, chains, np.zeros(0), price)[:, 0]

    def categories(self, samples: list[Chains], ranks: np.ndarray) -> np.ndarray:
        """(samples, projects) the category that each model gives each row of `ranks`."""
        boundaries = self.demands.boundaries
        levels = np.arange(boundaries).repeat(len(ranks))
        pulls = Pulls(np.tile(ranks, (boundaries, 1)), levels, np.zeros(len(levels)), np.ones(len(levels), dtype=bool))
        data = laid_out(self.ranking, self.profiles, pulls, to_fit=False)

        def sort(part: Chains, _: int) -> np.ndarray:
            passes = self.kernels.passes(data, part).reshape(part.number, boundaries, len(ranks))
            return np.asarray(passes.view(np.int8).sum(axis=1, dtype=np.int8))

        return np.concatenate([_in_halves(sort, each, len(levels) / 5) for each in samples])


def _in_halves(run: Callable[[Chains, int], np.ndarray], chains: Chains, work: float) -> np.ndarray:
    """`work` is that of one chain. The split depends on nothing else, so every machine gets the same answer."""
    if chains.number < 2 or work * chains.number < _WORTH_A_THREAD:
        return run(chains, 0)
    middle = chains.number // 2
    # A pool that outlived the call would be dead in a forked process.
    with ThreadPoolExecutor(1) as pool:
        second = pool.submit(run, chains.take(slice(middle, None)), 1)
        return np.concatenate([run(chains.take(slice(middle)), 0), second.result()])
