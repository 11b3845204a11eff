"""Which ratings and constraints cannot all hold, and why."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Unpack

import numpy as np
from pysat.solvers import Glucose4

from ncs_core.analysis.inquiry import Inquiry, Question
from ncs_core.errors import Undecided
from ncs_core.problem import Table
from ncs_core.sat.clashes import room_to_separate
from ncs_core.text import listed

_MOST_COMPARISONS = 4_000_000


@dataclass(frozen=True)
class Conflict:
    """Ratings and constraints that no model satisfies together, though one does without any single one of them.

    `sentence` sums it up and `reasons` walk through it.
    """

    projects: tuple[str, ...]
    constraints: tuple[str, ...]
    sentence: str
    reasons: tuple[str, ...] = ()


@dataclass(frozen=True)
class Conflicts:
    """Minimal conflicts, the smallest first. `complete` says that it is proven there are no others."""

    found: tuple[Conflict, ...]
    complete: bool

    def __iter__(self) -> Iterator[Conflict]:
        return iter(self.found)

    def __len__(self) -> int:
        return len(self.found)


def find_conflicts(table: Table, *, limit: int | None = 8, **question: Unpack[Question]) -> Conflicts:
    """Up to `limit` minimal conflicts: there can be thousands. Projects with equal scores and ratings count as one."""
    with Inquiry(table, **question) as inquiry:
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
            if oracle.solve(seed):
                unexplored.add_clause((np.setdiff1d(demands.stated, seed) + 1).tolist())
                continue
            core, minimal = oracle.shrink(oracle.core)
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
    projects = tuple(demands.names([claim for claim in core if claim < demands.ratings]))
    constraints = tuple(demands.names([claim for claim in core if claim >= demands.ratings]))
    steps = _steps(inquiry, core)
    if len(projects) == 2 and not constraints and steps and not steps[0][2]:
        higher, lower, _ = steps[0]
        fewer = "has fewer stars" if table.categories[0] == "★" else "is rated lower"
        return Conflict(projects, (), f"{lower} is at least as good as {higher} on every criterion, yet {fewer}.")
    members = [f"the rating{'s' * (len(projects) > 1)} of {listed(projects)}"] * bool(projects)
    members += [f"“{words}”" for words in constraints]
    sentence = f"No rule of this kind satisfies {listed(members)}{' together' * (len(core) > 1)}."
    reasons = [
        f"{higher} is rated above {lower} but beats it only on {listed(criteria)}, so "
        f"{'that threshold' if len(criteria) == 1 else 'one of those thresholds'} must fall between the two."
        for higher, lower, criteria in steps[:6]
        if 0 < len(criteria) < len(table.criteria)
    ]
    return Conflict(projects, constraints, sentence, (*reasons, *_cornered(inquiry, core)))


def _steps(inquiry: Inquiry, core: list[int]) -> list[tuple[str, str, list[str]]]:
    """(higher rated, lower rated, the criteria on which the first is better), the tightest pairs first."""
    demands = inquiry.demands
    mine = demands.of_claims([claim for claim in core if claim < demands.ratings])
    good, bad = (
        side.ravel() for side in np.meshgrid(*(np.flatnonzero(mine & (demands.passes == p)) for p in (True, False)))
    )
    above = demands.boundary[good] >= demands.boundary[bad]
    good, bad = good[above], bad[above]
    steps = []
    for passing, failing, room in zip(good, bad, room_to_separate(demands, "ncs", good, bad), strict=True):
        criteria = [inquiry.table.criteria[i].name for i in np.unique(demands.ranking.owner[room > 0])]
        steps.append((demands.name(demands.claim[passing]), demands.name(demands.claim[failing]), criteria))
    return sorted(steps, key=lambda step: len(step[2]))


def _cornered(inquiry: Inquiry, core: list[int]) -> list[str]:
    """The conflict seen from one project: what the other members leave open to it."""
    demands, table = inquiry.demands, inquiry.table
    ratings = [claim for claim in core if claim < demands.ratings]
    if not ratings:
        return []
    model = inquiry.model
    overruled = demands.claim_of_row[model.overrules(table)] if model else ()
    claim = next((each for each in ratings if each in overruled), ratings[0])
    name, rest = demands.name(claim), [each for each in core if each != claim]
    row = table.row(name)
    left = [
        label for c, label in enumerate(table.categories) if inquiry.oracle.solve([*rest, demands.suppose(row, c, c)])
    ]
    given, rating = listed(left, "or"), table.rating_label(row)
    return [f"Every rule that satisfies the rest gives {name} {given}, but it is rated {rating}."]
