"""The contract of `learn`: planted models, the talk's example, repeatability, limits."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pysat.formula import CNF
from pysat.solvers import Minisat22

import ncs_core as ncs
from ncs_core.examples import intro_model
from ncs_core.experiments.generator import draw, plant
from ncs_core.family import Family
from ncs_core.learning import COMPLETIONS, METHODS, VARIANTS, forced_upsets
from ncs_core.learning.descent import descended
from ncs_core.problem import Criterion, Table, stars
from ncs_core.sat.demands import Demands
from ncs_core.sat.guess import simple_majority
from ncs_core.sat.ranking import roundest
from ncs_core.upsets import Votes
from tests.enumeration import random_table


@pytest.mark.parametrize(("variant", "hidden"), list(product(VARIANTS, ["weights", "rules"])))
def test_planted_models_are_restored_and_predict(variant, hidden):
    truth = plant(6, 3, hidden=hidden, variant=variant, seed=1)
    result, fresh = ncs.learn(draw(truth, 300), variant=variant), draw(truth, 1000, seed=1)
    assert result.status == "exact"
    assert result.model.overrules(fresh).mean() < 0.07


@pytest.mark.parametrize(
    ("criteria", "categories", "ratings"), [(30, 3, 200), (60, 2, 100), (5, 12, 200), (6, 3, 5000)]
)
@pytest.mark.parametrize("completion", ["recommended", "min", "random", "max"])
def test_large_shapes(criteria, categories, ratings, completion):
    result = ncs.learn(draw(plant(criteria, categories), ratings), completion=completion)
    assert result.status == "exact"
    assert result.model.checked().describe()


def test_the_talks_example():
    table, model = ncs.example("intro"), intro_model()
    slide_4 = [[2, 2, 3, 2], [1, 1, 2, 3], [3, 1, 1, 2], [1, 3, 2, 2], [1, 3, 2, 3], [3, 2, 1, 1]]
    assert (model.criterion_levels(table.scores) + 1).tolist() == slide_4
    assert model.assign(table).tolist() == ["★★", "★", "★★", "★★", "★★★", "★"]
    least, most = forced_upsets(model, table)[0]
    assert [mask for mask in range(16) if mask in most and mask not in least] == [0b0101, 0b0110, 0b0111]
    assert ncs.as_votes(model).upsets[0] == Votes(4, (1, 1, 0, 2), 3)
    assert ncs.as_votes(replace(model, upsets=(most, most))) is None


@pytest.mark.parametrize("completion", ["recommended", "min", "random", "max"])
@pytest.mark.parametrize("noise", [0, 0.08])
def test_the_model_ignores_row_order(completion, noise):
    table = draw(plant(5, 3, seed=2), 50, noise=noise)
    shuffled = table.take(np.random.default_rng(0).permutation(50))
    assert ncs.learn(table, completion=completion).model == ncs.learn(shuffled, completion=completion).model


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("ratings", [[], [-1, -1], [1], [2, 2, 2], [0, 0, -1]])
def test_degenerate_tables(method, ratings):
    scores = np.column_stack([np.arange(len(ratings)), np.ones(len(ratings)), np.full(len(ratings), np.nan)])
    table = Table.of([Criterion(name) for name in "abc"], scores, stars(3), ratings)
    result = ncs.learn(table, method=method, additivity=METHODS[method].additivity[0])
    assert result.status == "exact"
    assert result.model.checked().describe()


@pytest.mark.parametrize("method", METHODS)
def test_a_stopped_run_returns_its_best_model_unless_strict(method):
    table, budget = draw(plant(5, 3), 80, noise=0.2), ncs.Budget()
    budget.stop()
    keywords = {"method": method, "additivity": METHODS[method].additivity[0], "time_limit": budget}
    result = ncs.learn(table, **keywords)
    assert (result.status, result.finished) == ("best-found", False)
    assert result.overruled == table.names_of(np.flatnonzero(result.model.sort(table.scores) != table.lowest))
    assert ncs.learn(table, strict=True, **keywords).status == "unknown"


def test_the_bounds_close_in_and_stop_keeps_them():
    seen = []

    def watch(progress):
        if progress.upper is not None:
            seen.append((progress.lower, progress.upper))
            if progress.lower >= 12:
                budget.stop()

    budget = ncs.Budget(on_progress=watch)
    result = ncs.learn(draw(plant(7, 3), 600, noise=0.1), prefer="closest", time_limit=budget)
    lower, upper = map(list, zip(*seen, strict=True))
    assert (lower, upper) == (sorted(lower), sorted(upper, reverse=True))
    assert (result.status, result.lower_bound) == ("best-found", 12)
    assert len(result.overruled) <= min(60, upper[-1])


@pytest.mark.parametrize(
    ("method", "variant", "veto"), list(product(["coalitions", "separation"], VARIANTS, [False, True]))
)
def test_dimacs_has_the_same_verdict_in_another_solver(method, variant, veto):
    for seed in range(6):
        table, keywords = random_table(seed, projects=9), {"method": method, "variant": variant, "veto": veto}
        with Minisat22(CNF(from_string=ncs.dimacs(table, **keywords)).clauses) as solver:
            assert solver.solve() == (ncs.learn(table, completion="min", **keywords).status == "exact")


def test_formula_sizes_follow_the_slides():
    table = ncs.example("intro")  # 23 distinct values, 4 pass and 5 fail demands
    coalitions, separation = (
        ncs.learn(table, method=m, completion="min").formula for m in ("coalitions", "separation")
    )
    assert coalitions.variables["value reaches profile"] == 2 * 23
    assert coalitions.variables["coalition is sufficient"] == 16
    assert list(coalitions.clauses.values()) == [2 * 19, 23, 32, 5 * 16, 4 * 16]
    assert separation.clauses["pairwise separation"] == 4 * 5 * (2 * 4 + 1)


@pytest.mark.parametrize(("method", "criteria", "ratings"), [("coalitions", 30, 50), ("separation", 9, 5000)])
def test_a_huge_formula_is_refused(method, criteria, ratings):
    with pytest.raises(ncs.InputError, match="method='auto'"):
        ncs.learn(draw(plant(criteria, 3), ratings), method=method, completion="min")


def test_every_combination_works_or_names_one_that_does():
    table, worked = random_table(1, criteria=2, projects=4), 0
    for method, variant, additivity, veto, completion in product(
        METHODS, VARIANTS, [None, 1, 2], [False, True], COMPLETIONS
    ):
        try:
            ncs.learn(table, method=method, variant=variant, additivity=additivity, veto=veto, completion=completion)
            worked += 1
        except ncs.InputError as error:
            assert (
                "method='auto'" in str(error)
                or "completion='recommended'" in str(error)
                or "needs method=" in str(error)
            )
    assert worked == 3 * 3 * 2 * 6 + 3 * 2 + 1 + 2 + 3 * 2


def test_near_keeps_a_model_that_fits_and_moves_little_otherwise():
    table, model = ncs.example("intro"), intro_model()
    assert ncs.learn(table.with_score("p1", "c", 2.0), near=model).model == model
    moved = ncs.learn(table.with_score("p3", "a", 3.9), near=model)
    comparison = ncs.compare_models(model, moved.model, table)
    assert (moved.status, len(comparison.thresholds), len(comparison.coalitions)) == ("exact", 1, 0)


@pytest.mark.parametrize(
    ("above", "up_to", "expected"),
    [(6.4, 7.2, 7), (330, 420, 400), (0.412, 0.433, 0.42), (-3, 2, 0), (2, 3, 3), (-540, -480, -500), (4.1, 4.9, 4.5)],
)
def test_roundest(above, up_to, expected):
    assert roundest(above, up_to) == expected


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=2, max_size=2, unique=True))
def test_roundest_stays_in_its_gap(ends):
    above, up_to = sorted(ends)
    assert above < roundest(above, up_to) <= up_to


@pytest.mark.parametrize("variant", VARIANTS)
def test_descent_recovers_a_planted_model_from_a_poor_one(variant):
    truth = plant(4, 3, hidden="rules", variant=variant, seed=3)
    demands = Demands(table := draw(truth, 2000, noise=0.05))
    family = Family.of(variant)
    model = (
        descended(demands, family, simple_majority(demands, family), ncs.Budget()).in_units(table.categories).checked()
    )
    assert model.overrules(table).sum() <= 100
