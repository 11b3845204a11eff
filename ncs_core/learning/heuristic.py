"""The population heuristic for weights and capacities (Sobrie, Mousseau and Pirlot, 2015)."""

from dataclasses import dataclass

import numpy as np

from ncs_core.budget import Budget
from ncs_core.linear import Program
from ncs_core.sat.capacity import Capacity
from ncs_core.sat.demands import Demands
from ncs_core.sat.rank_model import RankModel
from ncs_core.upsets import Votes

_POPULATION = 10
_GENERATIONS = 30
_PROFILE_PASSES = 10
_UNIT = 10_000
_LOCKED = 1000


@dataclass
class _Member:
    thresholds: np.ndarray
    votes: Votes
    cost: float


def population_search(demands: Demands, additivity: int, budget: Budget, seed: int) -> RankModel:
    """Each generation refits every member's weights, moves its profiles, and restarts the worse half."""
    search = _Search(demands, additivity, budget, np.random.default_rng(seed))
    best = search.newcomer()
    population = [search.newcomer() for _ in range(_POPULATION)]
    for generation in range(_GENERATIONS):
        budget.report("Breeding models", done=generation, total=_GENERATIONS)
        for member in population:
            search.fit_weights(member)
            for _ in range(_PROFILE_PASSES):
                member.cost = search.cost(member)
                if member.cost < best.cost:
                    best = _Member(member.thresholds.copy(), member.votes, member.cost)
                if best.cost == 0 or budget.spent:
                    return search.model(best)
                search.move_profiles(member)
        population.sort(key=lambda member: member.cost)
        population[_POPULATION // 2 :] = [search.newcomer() for _ in range(_POPULATION // 2)]
    return search.model(best)


class _Search:
    def __init__(self, demands: Demands, additivity: int, budget: Budget, rng: np.random.Generator) -> None:
        self.demands, self.additivity, self.budget, self.rng = demands, additivity, budget, rng
        self.every = np.arange(len(demands.claim))
        self.sizes: list[int] = demands.ranking.sizes.tolist()
        self.weights = demands.weights * np.where(demands.locked, _LOCKED, 1) / demands.weights.sum().clip(1)

    def newcomer(self) -> _Member:
        """Each threshold is drawn by how well it alone tells the boundary's passes from its fails."""
        demands, size = self.demands, len(self.sizes)
        thresholds = np.zeros((demands.boundaries, size), dtype=np.int32)
        for (boundary, i), _ in np.ndenumerate(thresholds):
            here = demands.boundary == boundary
            passed, failed = (self._under(i, here & side) for side in (demands.passes, ~demands.passes))
            power = (passed[-1] - passed) / passed[-1].clip(1e-12) + failed / failed[-1].clip(1e-12) + 1e-9
            thresholds[boundary, i] = self.rng.choice(len(power), p=power / power.sum())
        member = _Member(np.sort(thresholds, axis=0), Votes(size, (1,) * size, size // 2 + 1), 0)
        member.cost = self.cost(member)
        return member

    def model(self, member: _Member) -> RankModel:
        return RankModel(self.demands.ranking, member.thresholds, (member.votes,) * self.demands.boundaries)

    def cost(self, member: _Member) -> float:
        broken = self.model(member).broken(self.demands, self.every)
        return float(self.weights[np.unique(self.demands.claim[broken])].sum())

    def fit_weights(self, member: _Member) -> None:
        """The linear program that minimises the total slack of the demands."""
        demands, size = self.demands, len(self.sizes)
        shown, number = np.unique(
            demands.coalitions(self.every, member.thresholds) * 2 + demands.passes, return_inverse=True
        )
        program = Program()
        capacity = Capacity(program, size, self.additivity)
        level = program.variables(1, high=_UNIT)
        slack = program.variables(len(shown), cost=np.bincount(number, self.weights[demands.claim], len(shown)))
        program.require(capacity.columns, capacity.signs, _UNIT, _UNIT)
        side = 2 * (shown[:, None] & 1) - 1
        columns = np.column_stack([np.tile(np.concatenate([capacity.columns, level]), (len(shown), 1)), slack])
        factors = np.column_stack([capacity.of(shown >> 1) * side, -side, np.ones(len(shown))])
        program.require(columns, factors, low=np.where(shown & 1, 0, _UNIT / 200))
        solution = program.solve(self.budget)
        if solution.proven and (values := solution.values) is not None:
            needed = int(values[level[0]])
            values[capacity.columns] = capacity.rounded_up(values)
            member.votes = capacity.votes(values, needed)

    def move_profiles(self, member: _Member) -> None:
        """Move each threshold, at random, to the value whose crossed projects gain most from the move."""
        demands, thresholds = self.demands, member.thresholds
        for boundary in range(demands.boundaries):
            here = np.flatnonzero(demands.boundary == boundary)
            passes, masks = demands.passes[here], demands.coalitions(here, thresholds)
            for i in self.rng.permutation(len(self.sizes)).tolist():
                old, bit = thresholds[boundary, i], 1 << i
                right = member.votes.sufficient(masks) == passes
                flips = (member.votes.sufficient(masks ^ bit) == passes) != right
                helps = passes != (masks & bit != 0)
                # The paper's sets: V is fixed by the move, W and T only helped, Q broken, and R wrong and harmed.
                gain = np.where(right, 0, np.where(flips, 2, helps))
                stake = np.where(right, 5 * flips, 1)
                gains, stakes = (
                    np.abs(each - each[old]) for each in (self._under(i, here, gain), self._under(i, here, stake))
                )
                low = thresholds[boundary - 1, i] if boundary else 0
                high = thresholds[boundary + 1, i] if boundary + 1 < len(thresholds) else self.sizes[i]
                options = self.rng.integers(low, high + 1, min(high - low + 1, 50))
                desirability = gains[options] / stakes[options].clip(1e-12)
                if self.rng.random() < desirability.max():
                    thresholds[boundary, i] = options[desirability.argmax()]
                    masks = np.where(demands.ranks[here, i] >= thresholds[boundary, i], masks | bit, masks & ~bit)

    def _under(self, criterion: int, chosen: np.ndarray, factor: np.ndarray | int = 1) -> np.ndarray:
        """For each threshold, the weight of the chosen demands that it rejects."""
        amounts = self.weights[self.demands.claim[chosen]] * factor
        return np.bincount(self.demands.ranks[chosen, criterion] + 1, amounts, self.sizes[criterion] + 1).cumsum()
