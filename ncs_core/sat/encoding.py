"""What the clause families share: the profile variables, and a selector for each claim."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ncs_core.family import Family
from ncs_core.sat.demands import Demands
from ncs_core.sat.formula import Clause, Formula, Sink
from ncs_core.sat.profiles import ProfileVariables


class Demand(NamedTuple):
    """One demand in plain integers. Its clauses start with `unless`: the literals that excuse it."""

    boundary: int
    ranks: list[int]
    unless: Clause


class Encoding:
    """A variant is a way of sharing variables: Uv shares the profile's, and Uc the coalitions'."""

    def __init__(self, demands: Demands, family: Family, sink: Sink) -> None:
        self.demands, self.family = demands, family
        self.formula = Formula(sink)
        if demands.switches:
            self.formula.fresh("project counts in a quota", demands.switches)
        self.x = ProfileVariables(
            self.formula, demands.ranking, demands.boundaries, shared=family.shares_profile, veto=family.veto
        )
        self.selectors: dict[int, int] = {}
        self.coalitions: dict[tuple[int, int], int] = {}
        self._known: dict[int, Demand] = {}

    def selector(self, claim: int) -> int:
        """The literal that activates a claim's demands."""
        if claim not in self.selectors:
            self.selectors[claim] = self.formula.fresh("rating or constraint is kept")
        return self.selectors[claim]

    def sufficient(self, boundary: int, mask: int) -> int:
        """y(h,B): the coalition is sufficient at the boundary."""
        key = (0 if self.family.shares_upset else boundary, mask)
        if key not in self.coalitions:
            self.coalitions[key] = self.formula.fresh("coalition is sufficient")
        return self.coalitions[key]

    def demand(self, number: int) -> Demand:
        """The first mention of a pass demand also says that none of its values is vetoed."""
        if number not in self._known:
            demands = self.demands
            switch = demands.switch.item(number)
            unless = [-self.selector(demands.claim.item(number)), *([-switch] if switch else [])]
            demand = Demand(demands.boundary.item(number), demands.ranks[number].tolist(), unless)
            if self.x.vetoes and demands.vetoable[number]:
                tolerated = [self.x.tolerates(scale, demand.boundary, rank) for scale, rank in enumerate(demand.ranks)]
                if demands.passes[number]:
                    self.formula.add("no veto on a passing project", no_veto(demand, tolerated))
                else:
                    unless += [-literal for literal in tolerated]
            self._known[number] = demand
        return self._known[number]

    def each(self, chosen: np.ndarray) -> list[Demand]:
        return [self.demand(number) for number in np.flatnonzero(chosen).tolist()]


def no_veto(demand: Demand, tolerated: list[int]) -> Iterator[Clause]:
    """No value of a passing project is vetoed."""
    for literal in tolerated:
        yield [*demand.unless, literal]
