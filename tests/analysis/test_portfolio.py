"""Selections, against every subset in exact arithmetic."""

from dataclasses import replace
from fractions import Fraction
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import ncs_core as ncs
from ncs_core.analysis import budget_curve, spending_limit, why_left_out
from ncs_core.model.edits import blank_model
from ncs_core.problem import Criterion, Table, stars

FAULTS = Path(__file__).parents[1] / "faults"
SIZE = 9
NORTH = np.arange(SIZE) % 3 == 0
COSTS = {
    "small": lambda rng: Fraction(int(rng.integers(1, 60)), 10),
    "thirds": lambda rng: Fraction(int(rng.integers(1, 4000)) * 1000 ** int(rng.integers(2)), 3),
    "cents to billions": lambda rng: Fraction(int(rng.integers(1, 10 ** int(rng.integers(1, 13)))), 100),
    "nearly equal": lambda rng: 10**9 + Fraction(int(rng.integers(5)), 100),
    "some earn": lambda rng: Fraction(int(rng.integers(-(10**6), 10**7)), 100),
}


@pytest.mark.parametrize("northern", [0, 1])
@pytest.mark.parametrize("kind", COSTS)
def test_selection_and_curve_equal_brute_force(kind, northern):
    for seed in range(6):
        rng = np.random.default_rng(seed)
        costs, levels, floor = [COSTS[kind](rng) for _ in range(SIZE)], rng.integers(0, 3, SIZE), seed % 2
        extras = {"Cost": tuple(f"{float(each):.17e}" for each in costs), "Area": tuple(np.where(NORTH, "N", "S"))}
        table = replace(Table.of([Criterion("a")], np.zeros(SIZE), stars(3), levels), extras=extras)
        model, lowest = blank_model(table), None if floor else "★"
        # A budget on the very edge of some selection.
        amount = sum(each for each in costs if rng.random() < 0.5) - Fraction(seed % 3 == 0 and kind != "thirds", 100)
        limits = [ncs.Limit(at_most=float(amount), weight="Cost"), ncs.Limit(at_most=5)]
        limits += [ncs.Limit(at_least=1, group=("Area", "N"))] * northern
        subsets = [
            (tuple(np.bincount(levels[rows], minlength=3)[::-1].tolist()), -sum(costs[row] for row in rows), rows)
            for rows in map(np.flatnonzero, product((0, 1), repeat=SIZE))
            if len(rows) <= 5 and NORTH[rows].sum() >= northern and (levels[rows] >= floor).all()
        ]
        steps = []
        for counts, saved, _ in sorted(subsets, key=lambda each: (each[1], each[0]), reverse=True):
            if not steps or counts > steps[-1][1][::-1]:
                steps.append((float(-saved), counts[::-1]))
        assert budget_curve(model, table, limits, lowest) == steps

        if not (within := [each for each in subsets if -each[1] <= amount]):
            with pytest.raises(ncs.InputError, match="No selection"):
                ncs.select_portfolio(model, table, limits, lowest)
            continue
        found = ncs.select_portfolio(model, table, limits, lowest)
        best = max(each[:2] for each in within)
        assert (found.counts[::-1], -sum(costs[table.row(name)] for name in found.selected)) == best
        row = next(row for row, name in enumerate(table.names) if name not in found.selected)
        forced = max((counts for counts, _, rows in within if row in rows), default=None)
        phrase = "No selection" if forced is None else "equally good" if forced == best[0] else "instead of"
        phrase = "only projects rated" if levels[row] < floor else phrase
        assert phrase in why_left_out(model, table, limits, table.names[row], lowest)


@pytest.mark.parametrize(
    ("name", "amount", "counts"),
    [("wrong", 905130, (0, 4, 1)), ("refused", 1094330, (0, 1, 4)), ("endless", 4610733, (0, 0, 5))],
)
@pytest.mark.parametrize("least", [None, 1])
def test_a_cost_of_2500_thirds(name, amount, counts, least):
    table = ncs.read_table(FAULTS / f"portfolio-{name}.csv")
    limits = [ncs.Limit(at_most=amount, weight="cost"), ncs.Limit(at_least=least, at_most=6)]
    assert ncs.select_portfolio(blank_model(table), table, limits).counts == counts


def test_the_curve_has_the_true_steps():
    table = ncs.read_table(FAULTS / "portfolio-curve.csv")
    curve = dict(budget_curve(blank_model(table), table, [ncs.Limit(at_most=1500, weight="Cost")]))
    assert (curve[150], curve[820]) == ((0, 0, 1), (0, 0, 3))


def test_a_limit_with_two_bounds_is_no_budget():
    assert spending_limit([ncs.Limit(at_least=1, at_most=2, weight="Cost")]) is None


@pytest.mark.parametrize(
    "constraint", [ncs.Quota("★★", at_least=5, at_most=2), ncs.Coalition(()), ncs.Heavier("a", "a")]
)
def test_what_makes_no_sense_is_refused(constraint):
    with pytest.raises(ncs.InputError):
        ncs.learn(ncs.example("intro"), additivity=1, constraints=[constraint])
