"""Which ratings and constraints cannot all hold, and why."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import numpy as np
from pysat.solvers import Glucose4

from ncs_core.analysis.inquiry import Inquiry
from ncs_core.analysis.question import Question
from ncs_core.budget import Budget
from ncs_core.constraints import Constraint
from ncs_core.errors import Undecided
from ncs_core.family import Family
from ncs_core.sat.clashes import room_to_separate
from ncs_core.sat.fit import Fit
from ncs_core.words.conflicts import conflict_reasons, conflict_sentence

_MOST_COMPARISONS = 4_000_000
_MOST_STEPS = 6


class Step(NamedTuple):
    """`higher` is rated above `lower`, and is better only on these criteria."""

    higher: str
    lower: str
    criteria: list[str]


class Corner(NamedTuple):
    """The categories that the rest of a conflict leaves open to one of its projects."""

    project: str
    rating: str
    left: list[str]


@dataclass(frozen=True)
class Conflict:
    """Ratings and constraints that no model satisfies together, though one does without any single one of them.

    steps: the tightest pairs of its projects. `sentence` sums it up and `reasons` walk through it.
    """

    projects: tuple[str, ...]
    constraints: tuple[Constraint, ...]
    steps: tuple[Step, ...]
    corner: Corner | None
    in_stars: bool

    @property
    def dominated(self) -> bool:
        """Whether it is just a project that is rated above one that is at least as good on every criterion."""
        return len(self.projects) == 2 and not self.constraints and any(not step.criteria for step in self.steps)

    @property
    def sentence(self) -> str:
        return conflict_sentence(self)

    @property
    def reasons(self) -> tuple[str, ...]:
        return conflict_reasons(self)


@dataclass(frozen=True)
class Conflicts:
    """Minimal conflicts, the smallest first. `complete` says that it is proven there are no others."""

    found: tuple[Conflict, ...]
    complete: bool

    def __iter__(self) -> Iterator[Conflict]:
        return iter(self.found)

    def __len__(self) -> int:
        return len(self.found)


def conflicts_of(question: Question, limit: int | None, *, budget: Budget) -> Conflicts:
    """Up to `limit` minimal conflicts: there can be thousands. Projects with equal scores and ratings count as one."""
    with Inquiry(question.about_ratings, budget) as inquiry:
        found: list[Conflict] = []

        def answer(complete: bool) -> Conflicts:
            return Conflicts(tuple(sorted(found, key=lambda each: len(each.projects + each.constraints))), complete)

        try:
            cores = _minimal_cores(inquiry)
            for core in islice(cores, limit):
                found.append(_account(inquiry, core))
                inquiry.budget.report("Listing conflicts", done=len(found), total=limit or 0)
            return answer(next(cores, None) is None)
        except Undecided as error:
            raise Undecided(str(error), answer(False)) from None


def _minimal_cores(inquiry: Inquiry) -> Iterator[list[int]]:
    """Dominated pairs first, then MARCO (Liffiton and others, 2016): a second solver maps the sets still unexplored."""
    demands, oracle = inquiry.demands, inquiry.oracle
    with Glucose4() as unexplored:
        seeds = _dominated_pairs(inquiry)
        seen: list[set[int]] = []
        while True:
            if (seed := next(seeds, None)) is None:
                unexplored.set_phases((demands.stated + 1).tolist())
                if not unexplored.solve():
                    return
                left_out = [-literal - 1 for literal in unexplored.get_model() if literal < 0]
                seed = np.setdiff1d(demands.stated, left_out).tolist()
            elif any(core <= set(seed) for core in seen):
                continue
            if isinstance(answer := oracle.solve(seed), Fit):
                unexplored.add_clause((np.setdiff1d(demands.stated, seed) + 1).tolist())
                continue
            core, minimal = oracle.shrink(answer.claims)
            if not minimal:
                inquiry.budget.check()
            seen.append(set(core))
            unexplored.add_clause([-claim - 1 for claim in core])
            yield core


def _dominated_pairs(inquiry: Inquiry) -> Iterator[list[int]]:
    demands = inquiry.demands
    rated = demands.claim < demands.ratings
    good, bad = np.flatnonzero(rated & demands.passes), np.flatnonzero(rated & ~demands.passes)
    for passing in good[: _MOST_COMPARISONS // max(1, len(bad))].tolist():
        dominating = (demands.ranks[bad] >= demands.ranks[passing]).all(axis=1)
        for failing in bad[dominating & (demands.boundary[bad] <= demands.boundary[passing])].tolist():
            yield [int(demands.claim[passing]), int(demands.claim[failing])]


def _account(inquiry: Inquiry, core: list[int]) -> Conflict:
    demands, table = inquiry.demands, inquiry.table
    projects, constraints = tuple(demands.projects(core)), tuple(demands.constraints_among(core))
    steps = tuple(step for step in _steps(inquiry, core)[:_MOST_STEPS] if len(step.criteria) < len(table.criteria))
    conflict = Conflict(projects, constraints, steps, None, in_stars=table.categories[0] == "★")
    return conflict if conflict.dominated or not projects else replace(conflict, corner=_corner(inquiry, core))


def _steps(inquiry: Inquiry, core: list[int]) -> list[Step]:
    """The tightest first."""
    demands = inquiry.demands
    mine = demands.of_claims([claim for claim in core if claim < demands.ratings])
    good, bad = (
        side.ravel() for side in np.meshgrid(*(np.flatnonzero(mine & (demands.passes == p)) for p in (True, False)))
    )
    above = demands.boundary[good] >= demands.boundary[bad]
    good, bad = good[above], bad[above]
    steps = []
    for passing, failing, room in zip(good, bad, room_to_separate(demands, Family.of("ncs"), good, bad), strict=True):
        criteria = [inquiry.table.criteria[i].name for i in np.unique(demands.ranking.owner[room > 0])]
        (higher,), (lower,) = (demands.projects([demands.claim[number]]) for number in (passing, failing))
        steps.append(Step(higher, lower, criteria))
    return sorted(steps, key=lambda step: len(step.criteria))


def _corner(inquiry: Inquiry, core: list[int]) -> Corner:
    demands, table = inquiry.demands, inquiry.table
    (name,), rest = demands.projects(core[:1]), core[1:]
    row = table.row(name)
    left = [
        label for c, label in enumerate(table.categories) if inquiry.oracle.fits([*rest, demands.suppose(row, c, c)])
    ]
    return Corner(name, table.rating_label(row), left)
