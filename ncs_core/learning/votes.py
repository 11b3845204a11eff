"""Upsets as the smallest whole votes."""

from contextlib import suppress
from dataclasses import replace

from ncs_core.budget import Budget
from ncs_core.errors import Undecided
from ncs_core.model import Model
from ncs_core.sat.capacity import CapacityProgram
from ncs_core.upsets import FRONTIER_LIMIT, Roots, Upset, Votes

_FEW_RULES = 3
_QUICK_FRONTIER = 500


def same_rule_in_votes(
    upsets: tuple[Upset, ...], additivity: int, budget: Budget, limit: int = FRONTIER_LIMIT
) -> tuple[Upset, ...] | None:
    """The smallest votes with exactly these upsets, or None where it is proven that there are none."""
    distinct = list(dict.fromkeys(upsets))
    shown = []
    for level, upset in enumerate(distinct):
        roots = upset.minimal(limit)
        ceilings = None if roots is None else upset.maximal_insufficient(limit)
        if roots is None or ceilings is None:
            raise Undecided("This rule has too many minimal coalitions to test for weights.")
        shown += [(level, mask, True) for mask in roots] + [(level, mask, False) for mask in ceilings]
    votes = CapacityProgram(upsets[0].size, additivity, len(distinct), shown).smallest_votes(budget)
    return None if votes is None else tuple(votes[distinct.index(upset)] for upset in upsets)


def as_votes(model: Model, *, additivity: int = 1, time_limit: float | Budget = 30) -> Model | None:
    """The same rule as the smallest whole votes, or None if no weights can express its upsets."""
    try:
        upsets = same_rule_in_votes(model.upsets, additivity, Budget.of(time_limit))
    except Undecided:
        if model.family.additivity and model.family.additivity <= additivity:
            return model  # it is in votes already, if perhaps not in the smallest
        raise
    return None if upsets is None else replace(model, upsets=upsets)


def plainest(upsets: tuple[Upset, ...], additivity: int | None, budget: Budget) -> tuple[Upset, ...]:
    """The same upsets as a few rules, unless weights were asked for, or else as the smallest votes.

    Votes stay as they are where their coalitions are too many to list quickly.
    """
    if isinstance(first := upsets[0], Votes):
        rules = [roots for upset in upsets if (roots := upset.minimal(_FEW_RULES)) is not None]
        if not additivity and len(rules) == len(upsets):
            return tuple(Roots(first.size, roots) for roots in rules)
        additivity = max((part.bit_count() for part, _ in first.interactions), default=1)
        with suppress(Undecided):
            budget.check()
            smaller = same_rule_in_votes(upsets, additivity, budget, _QUICK_FRONTIER)
            if smaller and _total(smaller) < _total(upsets):
                return smaller
    return upsets


def _total(upsets: tuple[Upset, ...]) -> int:
    first = upsets[0]
    assert isinstance(first, Votes)
    return sum(abs(votes) * part.bit_count() ** 2 for part, votes in first.terms)
