"""Population annealing: a sample of the models that fit the ratings, in the form that they support."""

from dataclasses import dataclass, field

import numpy as np

from ncs_core.budget import Budget
from ncs_core.family import Family
from ncs_core.learning.sampling.loading import warm_up
from ncs_core.learning.sampling.state import Chains, Evidence, Space
from ncs_core.sat.demands import Demands
from ncs_core.sat.rank_model import RankModel

COLD = 8.0
_BINDING = 4.0
_CHAINS = 16
_STAGES = 24
# Sweeps a stage: few ratings make a smooth landscape, which needs few.
_SWEEPS, _SWEEPS_ON_FEW, _FEW_DEMANDS = 8, 3, 34
_DRAWS = 8
# The population sees this many ratings; the best chains then meet eight times as many at each further step.
_FIRST_RATINGS = 640
_HOPELESS = 12.0


@dataclass
class Population:
    """Chains of one form. `support` is the log of the ratings' likelihood under that form."""

    chains: Chains
    support: float = 0.0
    log_weights: np.ndarray = field(default_factory=lambda: np.zeros(_CHAINS))
    fittest: Chains | None = None
    least: float = np.inf

    def note(self, energies: np.ndarray) -> None:
        best = int(energies.argmin())
        if energies[best] < self.least:
            self.least, self.fittest = float(energies[best]), self.chains.take([best])


class Posterior:
    """`samples` holds the drawn models of each form with the form's probability, the likeliest form first.

    `fittest` has, for each form, the model that broke the fewest demands. Work is counted in sweeps, so a run that
    finishes repeats exactly; one that runs out of time keeps what it has.
    """

    def __init__(
        self,
        demands: Demands,
        family: Family,
        budget: Budget,
        *,
        claims: np.ndarray | None = None,
        seed: int = 0,
    ) -> None:
        self.kernels = warm_up(budget)
        self.demands, self.budget, self.space = demands, budget, Space(demands, family)
        self.rng = np.random.default_rng(seed)
        claims = demands.stated if claims is None else claims
        ratings = self.rng.permutation(claims[claims < demands.ratings])
        beliefs = claims[claims >= demands.ratings]
        forms = (False,) if family.additivity else (False, True)
        populations = [Population(self.space.start(_CHAINS, as_rules, self.rng)) for as_rules in forms]
        data = self.evidence(np.concatenate([ratings[:_FIRST_RATINGS], beliefs]))
        self._anneal(populations, data)
        seen = _FIRST_RATINGS
        while seen < len(ratings) and not budget.spent:
            seen *= 8
            data = self.evidence(np.concatenate([ratings[:seen], beliefs]))
            self._widen(populations, data)
        self.data = data
        self.beta = self._temperature(populations, data)
        odds = np.exp([each.support - max(other.support for other in populations) for each in populations])
        drawn = [
            (self._draws(each, data), float(share)) for each, share in zip(populations, odds / odds.sum(), strict=True)
        ]
        self.samples = sorted(drawn, key=lambda entry: -entry[1])
        self.exact = min(each.least for each in populations) < 1e-9
        self.fittest = [each.fittest or each.chains.take([0]) for each in populations]

    def evidence(self, claims: np.ndarray, scale: float = 1.0) -> Evidence:
        return self.space.evidence(*self.weighted(claims, scale))

    def weighted(self, claims: np.ndarray, scale: float = 1.0) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The ranks, boundaries and pulls of these claims' demands. Quotas are left to the oracle."""
        demands = self.demands
        chosen = demands.of_claims(claims) & (demands.switch == 0)
        confidence = demands.table.confidence[demands.table.rated]
        weights = demands.confidence(1) * demands.weights / (np.median(confidence) if len(confidence) else 1)
        weights = np.where(demands.binding, _BINDING * weights.clip(min=1), weights)[demands.claim[chosen]]
        return (
            demands.ranks[chosen],
            demands.boundary[chosen],
            np.where(demands.passes[chosen], scale, -scale) * weights,
        )

    def sweep(self, data: Evidence, chains: Chains, betas: np.ndarray) -> np.ndarray:
        energies: np.ndarray = self.kernels.sweep(data, self.space.prior, chains, betas, self.rng.integers(2**31))
        return energies

    def energies(self, data: Evidence, chains: Chains) -> np.ndarray:
        energies: np.ndarray = self.kernels.sweep(data, self.space.prior, chains, np.zeros(0), 0)[:, 0]
        return energies

    def quenched(self) -> list[RankModel]:
        """For each form, the model with the fewest broken demands that cooling the samples finds."""
        found = []
        for fittest in self.fittest:
            samples = next(chains for chains, _ in self.samples if chains.as_rules == fittest.as_rules)
            cooling = Population(Chains.joined([fittest, samples.take(range(min(_CHAINS, samples.number) // 2))]))
            cooling.note(self.energies(self.data, cooling.chains))
            sweeps = min(8, 20_000 // (1 + len(self.data.pull)) + 1)
            for betas in np.geomspace(self.beta, COLD, 5 * sweeps).reshape(5, -1):
                if cooling.least > 1e-9 and not self.budget.spent:
                    cooling.note(self.sweep(self.data, cooling.chains, betas)[:, -1])
            found.append((cooling.fittest or fittest).first(self.space.ranking))
        return found

    def reach_shares(self, ranks: np.ndarray) -> np.ndarray:
        """(projects, boundaries) the share of the samples in which each project passes each boundary."""
        boundaries = self.demands.boundaries
        levels = np.tile(np.arange(boundaries), len(ranks))
        data = self.space.evidence(ranks.repeat(boundaries, axis=0), levels, np.zeros(len(levels)), to_fit=False)
        shares = np.zeros(len(levels))
        for chains, odds in self.samples:
            if odds > 1e-3:
                shares[data.source] += odds * self.kernels.passes(data, chains) / chains.number
        return (shares / sum(odds for _, odds in self.samples if odds > 1e-3)).reshape(len(ranks), boundaries)

    def category_shares(self, rows: np.ndarray) -> np.ndarray:
        """(rows, categories) the share of the samples that give each category."""
        reach = self.reach_shares(self.space.ranking.worst[rows])
        return np.abs(np.diff(reach, axis=1, prepend=1, append=0))

    def _temperature(self, populations: list[Population], data: Evidence) -> float:
        """The log odds that a demand is right, judged by the best fit so far."""
        least, total = min(each.least for each in populations), float(np.abs(data.pull).sum())
        return COLD if least < 1e-9 else float(np.clip(np.log(max(total - least, 1) / least), 1.0, COLD))

    def _anneal(self, populations: list[Population], data: Evidence) -> None:
        for each in populations:
            each.note(self.sweep(data, each.chains, np.zeros(4))[:, -1])
        beta, first = 0.0, min(0.3, 8 / (1 + np.abs(data.pull).sum()))
        sweeps = _SWEEPS if len(data.pull) > _FEW_DEMANDS else _SWEEPS_ON_FEW
        for stage in range(_STAGES):
            if self.budget.spent:
                return
            self.budget.report("Sampling plausible rules", done=stage, total=_STAGES)
            planned = first * (COLD / first) ** (((stage + 1) / _STAGES) ** 0.75)
            target = max(beta, min(planned, self._temperature(populations, data)))
            leader = max(each.support for each in populations)
            alive = [each for each in populations if beta < 1 or each.support > leader - _HOPELESS]
            for each in populations:
                if not any(each is other for other in alive):
                    each.support = -np.inf
                    continue
                betas = np.linspace(beta, target, sweeps * len(populations) // len(alive) + 1)
                energies = self.sweep(data, each.chains, betas[1:])
                each.note(energies[:, -1])
                self._reweigh(each, -energies[:, :-1] @ np.diff(betas), last=stage == _STAGES - 1)
            beta = target

    def _reweigh(self, population: Population, gains: np.ndarray, *, last: bool) -> None:
        """Replace the chains that fell behind, once a few carry most of the weight."""
        before, after = population.log_weights, population.log_weights + gains
        population.support += np.logaddexp.reduce(after) - np.logaddexp.reduce(before)
        odds = np.exp(after - np.logaddexp.reduce(after))
        population.log_weights = after
        if last or (odds**2).sum() * len(odds) > 2:
            points = (self.rng.random() + np.arange(len(odds))) / len(odds)
            population.chains = population.chains.take(np.searchsorted(odds.cumsum(), points).clip(max=len(odds) - 1))
            population.log_weights = np.zeros(len(odds))

    def _widen(self, populations: list[Population], data: Evidence) -> None:
        for each in populations:
            energies = self.energies(data, each.chains)
            each.chains, each.least = each.chains.take(energies.argsort(kind="stable")[:3]), np.inf
            each.note(np.sort(energies)[:3])
        target = self._temperature(populations, data)
        for betas in np.geomspace(target / 16, target, 12 * max(2, min(12, 80_000 // len(data.pull)))).reshape(12, -1):
            leader = min(each.least for each in populations)
            for each in populations:
                if not self.budget.spent and each.least <= 1.25 * leader + 10:
                    each.note(self.sweep(data, each.chains, betas)[:, -1])
        for each in populations:
            each.support = -target * each.least

    def _draws(self, population: Population, data: Evidence) -> Chains:
        batches = [population.chains.take(range(population.chains.number))]
        while len(batches) < _DRAWS and np.isfinite(population.support) and not self.budget.spent:
            population.note(self.sweep(data, population.chains, np.full(3, self.beta))[:, -1])
            batches.append(population.chains.take(range(population.chains.number)))
        return Chains.joined(batches)
