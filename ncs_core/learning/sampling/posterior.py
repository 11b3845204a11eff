"""Population annealing: a sample of the models that fit the ratings, in the form that they support."""

from dataclasses import dataclass

import numpy as np

from ncs_core.budget import Budget
from ncs_core.family import Family
from ncs_core.learning.sampling.evidence import BINDING, claim_weights
from ncs_core.learning.sampling.loading import warm_up
from ncs_core.learning.sampling.space import Space
from ncs_core.learning.sampling.state import Chains, Evidence
from ncs_core.sat.demands import Demands
from ncs_core.sat.rank_model import RankModel

COLD = 8.0
LIGHT = 1 / 3  # the effort where nothing turns on a near tie
# Few ratings and many thresholds leave many models open, and take the most chains to survey.
_MANY_THRESHOLDS = 26
_FEWEST_CHAINS, _MOST_CHAINS, _CHAINS_BY_DEMANDS = 16, 96, 8000
_STAGES, _COOLING_STAGES, _SWEEPS_TO_COOL = 18, 8, 8
# Sweeps a stage: few ratings make a smooth landscape, which needs few.
_SWEEPS, _SWEEPS_ON_FEW, _FEW_DEMANDS = 8, 3, 34
_DRAWS, _DRAWS_BY_DEMANDS = 16, 50_000
# The best fit's errors understate the noise by about this many.
_UNSEEN_ERRORS = 1.5
# The population sees this many ratings; the best chains then meet eight times as many at each further step.
_FIRST_RATINGS = 640
_HOPELESS = 12.0
_ROWS_AT_ONCE = 2000


@dataclass
class Population:
    """Chains of one form. `support` is the log of the ratings' likelihood under that form."""

    chains: Chains
    support: float = 0.0
    log_weights: np.ndarray | float = 0.0
    fittest: Chains | None = None
    least: float = np.inf

    def note(self, energies: np.ndarray) -> None:
        best = int(energies.argmin())
        if energies[best] < self.least:
            self.least, self.fittest = float(energies[best]), self.chains.take([best])


class Posterior:
    """`drawn` holds models of each form. `samples` has as many of each as the form is likely.

    Where a model restores every rating, `fitting` and `drawn` are of those that do; otherwise `fitting` is `samples`.

    `fittest` has, for each form, the model that broke the fewest demands. Work is counted in sweeps, so a run that
    finishes repeats exactly; one that runs out of time keeps what it has. `effort` scales the number of chains.

    With `claims`, the samples are of the models that keep those. Otherwise any rating may be a slip.
    """

    def __init__(
        self,
        demands: Demands,
        family: Family,
        budget: Budget,
        *,
        claims: np.ndarray | None = None,
        seed: int = 0,
        effort: float = 1.0,
        most_ratings: int | None = None,
    ) -> None:
        self._strict = claims is not None
        claims = demands.stated if claims is None else claims
        self.space = space = Space(warm_up(budget), demands, family, claims, seed)
        effort *= float(np.clip((2 + space.prior.lowest.size) / _MANY_THRESHOLDS, 1 / 3, 1))
        self.demands, self.budget, self.effort = demands, budget, effort
        ratings = space.rng.permutation(claims[claims < demands.ratings])[:most_ratings]

        def evidence(count: int) -> Evidence:
            return space.evidence(claim_weights(demands, np.append(ratings[:count], claims[claims >= demands.ratings])))

        data = evidence(seen := _FIRST_RATINGS)
        fewest = _FEWEST_CHAINS * np.clip(4 * effort, 0.5, 1)
        count = round(max(fewest, min(_CHAINS_BY_DEMANDS / (1 + len(data.pull)), effort * _MOST_CHAINS)))
        populations = [
            Population(space.start(count, form)) for form in ((False,) if family.additivity else (False, True))
        ]
        self._anneal(populations, data)
        while seen < len(ratings) and not budget.spent:
            self._widen(populations, data := evidence(seen := 8 * seen))
        self.data = data
        self.beta = self._temperature(populations, data)
        self.drawn, self.samples = self._drawn(populations, self.beta)
        self.exact = min(each.least for each in populations) < 1e-9
        self.fitting = self.samples
        if self.exact and self.beta < COLD and len(ratings) <= _FIRST_RATINGS:
            self._cool(populations)
            self.drawn, self.fitting = self._drawn(populations, COLD)
        self.fittest = [each.fittest or each.chains.take([0]) for each in populations]

    def quenched(self) -> list[RankModel]:
        """For each form, the model with the fewest broken demands that cooling the samples finds."""
        found, space = [], self.space
        for fittest, drawn in zip(self.fittest, self.drawn, strict=True):
            cooling = Population(Chains.joined([fittest, drawn.take(range(min(_FEWEST_CHAINS, drawn.number) // 2))]))
            cooling.note(space.energies(self.data, cooling.chains))
            sweeps = min(8, 20_000 // (1 + len(self.data.pull)) + 1)
            for betas in np.geomspace(self.beta, COLD, 5 * sweeps).reshape(5, -1):
                if cooling.least > 1e-9 and not self.budget.spent:
                    cooling.note(space.sweep(self.data, cooling.chains, betas)[:, -1])
            found.append((cooling.fittest or fittest).model(0, space.ranking))
        return found

    def shares(self, ranks: np.ndarray, samples: list[Chains] | None = None) -> np.ndarray:
        """(projects, categories) the share of the samples that give each row of `ranks` each category."""
        found = np.zeros((len(ranks), self.demands.boundaries + 1))
        for start in range(0, len(ranks), _ROWS_AT_ONCE):
            if start:
                self.budget.check()
            given = self.space.categories(samples or self.samples, ranks[start : start + _ROWS_AT_ONCE])
            for category, column in enumerate(found[start : start + _ROWS_AT_ONCE].T):
                column[:] = (given == category).view(np.uint8).sum(axis=0, dtype=np.uint16) / len(given)
        return found

    def _drawn(self, populations: list[Population], beta: float) -> tuple[list[Chains], list[Chains]]:
        """Models of each form; and as many of each as the form is likely."""
        drawn = [self._draws(each, self.data, beta) for each in populations]
        odds = np.exp([each.support - max(other.support for other in populations) for each in populations])
        counts = np.rint(odds / odds.sum() * max(each.number for each in drawn)).astype(int)
        return drawn, [each.take(np.arange(n) * each.number // n) for each, n in zip(drawn, counts, strict=True) if n]

    def _cool(self, populations: list[Population]) -> None:
        steps = np.geomspace(self.beta, COLD, _COOLING_STAGES * _SWEEPS_TO_COOL + 1)
        for start in range(0, len(steps) - 1, _SWEEPS_TO_COOL):
            betas = steps[start : start + _SWEEPS_TO_COOL + 1]
            for each in populations:
                if np.isfinite(each.support) and not self.budget.spent:
                    energies = self.space.sweep(self.data, each.chains, betas[1:])
                    self._reweigh(each, -energies[:, :-1] @ np.diff(betas), last=betas[-1] == steps[-1])

    def _temperature(self, populations: list[Population], data: Evidence) -> float:
        """The log odds that a demand is right, judged by the best fit so far."""
        least, total = min(each.least for each in populations), float(np.abs(data.pull).clip(max=BINDING).sum())
        if self._strict and least < 1e-9:
            return COLD
        return float(np.clip(np.log(max(total - least, 1) / (least + _UNSEEN_ERRORS)), 1.0, COLD))

    def _anneal(self, populations: list[Population], data: Evidence) -> None:
        for each in populations:
            each.note(self.space.sweep(data, each.chains, np.zeros(4))[:, -1])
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
                energies = self.space.sweep(data, each.chains, betas[1:])
                each.note(energies[:, -1])
                self._reweigh(each, -energies[:, :-1] @ np.diff(betas), last=stage == _STAGES - 1)
            beta = target

    def _reweigh(self, population: Population, gains: np.ndarray, *, last: bool) -> None:
        """Replace the chains that fell behind, once a few carry most of the weight."""
        before = population.log_weights + np.zeros(len(gains))
        after = before + gains
        population.support += np.logaddexp.reduce(after) - np.logaddexp.reduce(before)
        odds = np.exp(after - np.logaddexp.reduce(after))
        population.log_weights = after
        if last or (odds**2).sum() * len(odds) > 2:
            points = (self.space.rng.random() + np.arange(len(odds))) / len(odds)
            population.chains = population.chains.take(np.searchsorted(odds.cumsum(), points).clip(max=len(odds) - 1))
            population.log_weights = 0.0

    def _widen(self, populations: list[Population], data: Evidence) -> None:
        for each in populations:
            energies = self.space.energies(data, each.chains)
            each.chains, each.least = each.chains.take(energies.argsort(kind="stable")[:4]), np.inf
            each.note(np.sort(energies)[:4])
        target = self._temperature(populations, data)
        for betas in np.geomspace(target / 16, target, 12 * max(2, min(12, 80_000 // len(data.pull)))).reshape(12, -1):
            leader = min(each.least for each in populations)
            for each in populations:
                if not self.budget.spent and each.least <= 1.25 * leader + 10:
                    each.note(self.space.sweep(data, each.chains, betas)[:, -1])
        for each in populations:
            each.support = -target * each.least

    def _draws(self, population: Population, data: Evidence, beta: float) -> Chains:
        batches = [population.chains.take(range(population.chains.number))]
        draws = np.clip(_DRAWS_BY_DEMANDS // (1 + len(data.pull)), 2, _DRAWS)
        while len(batches) < draws and np.isfinite(population.support) and not self.budget.spent:
            population.note(self.space.sweep(data, population.chains, np.full(3, beta))[:, -1])
            batches.append(population.chains.take(range(population.chains.number)))
        return Chains.joined(batches)
