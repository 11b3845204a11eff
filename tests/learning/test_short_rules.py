"""A rule's size, and what each preference gives for it."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

import ncs_core as ncs
from ncs_core.experiments.generator import draw, plant
from ncs_core.family import Family
from ncs_core.learning.best_fit import restored_by
from ncs_core.problem import Criterion, Table
from ncs_core.sat.cores import core_bounds
from ncs_core.sat.demands import Demands
from ncs_core.sat.guess import simple_majority
from ncs_core.sat.oracle import Oracle
from ncs_core.upsets import Ceilings, Roots, Votes, members
from tests.enumeration import NEVER, all_models, random_table

ALWAYS = (-np.inf, np.inf)


def sizes_of(models):
    """(profiles, upset chains) by the definition: some coalition that a project can have turns on the threshold."""
    lattice, found = np.arange(models.upsets.shape[-1]), []
    for profile in models.profiles:
        playing = []
        for h in range(models.upsets.shape[1]):
            always, never = (
                sum(1 << i for i, spans in enumerate(profile) if spans[h] == end) for end in (ALWAYS, NEVER)
            )
            truth = models.upsets[:, h][:, (lattice | always) & ~never]
            playing.append([(truth != truth[:, lattice ^ 1 << i]).any(axis=1) for i in range(len(profile))])
        found.append(np.sum(playing, axis=(0, 1)))
    return np.array(found)


def test_the_criteria_in_play_are_those_of_the_minimal_coalitions():
    rng = np.random.default_rng(0)
    for _ in range(200):
        masks = rng.integers(0, 32, rng.integers(0, 4))
        votes = Votes(5, tuple(rng.integers(0, 7, 5).tolist()), int(rng.integers(-1, 20)))
        for upset in (votes, replace(votes, interactions=((3, 2),)), Roots.of(5, masks), Ceilings.of(5, masks)):
            assert set(members(upset.in_play())) == {i for root in upset.minimal() for i in members(root)}


@pytest.mark.parametrize(("variant", "additivity"), list(product(["uc", "ncs"], [None, 1])))
def test_the_shortest_rule_and_the_trade_off_are_those_of_enumeration(variant, additivity):
    family, steps = {"variant": variant, "additivity": additivity}, set()
    for seed in range(8):
        table = random_table(seed, criteria=2 + seed % 2, projects=10, kinds=("max", "min", "words"))
        models = all_models(table, **family)
        costs, sizes = models.broken.sum(axis=-1), sizes_of(models)
        method = ("auto", "separation", "coalitions")[seed % 3]
        result = ncs.learn(table, prefer="shortest", method=method, **family)
        assert (result.cost, result.model.size) == (costs.min(), sizes[costs == costs.min()].min())
        least = [costs[sizes <= size].min() for size in range(result.model.size + 1)]
        front = [(size, least[size]) for size in range(1, len(least)) if least[size] < least[size - 1]]
        assert [(each.model.size, each.cost) for each in ncs.shorter_rules(table, **family)] == front
        steps.add(result.model.size)
    assert len(steps) > 1


def test_under_one_profile_the_shortest_rule_uses_the_fewest_criteria():
    for seed in range(8):
        table = random_table(seed, projects=10)
        models, model = all_models(table, "uv"), ncs.learn(table, variant="uv", prefer="shortest").model
        best = (models.broken.sum(axis=-1) == models.least_cost()).any(axis=1)
        used = [sum(spans[0] not in (ALWAYS, NEVER) for spans in profile) for profile in models.profiles]
        assert sum(span not in (ALWAYS, NEVER) for span in model.profiles[0]) == np.array(used)[best].min()


def test_the_committee_needs_four_thresholds():
    assert ncs.learn(ncs.example("committee"), prefer="shortest").model.size == 4


def test_shorter_rules_keep_locks_and_constraints():
    table, belief = ncs.example("committee-conflicts").with_lock("School kitchens"), ncs.Quota("★★★", at_most=6)
    found = ncs.shorter_rules(table, constraints=[belief])
    assert len(found) > 1
    assert all(belief.holds(each.model, table) and "School kitchens" not in each.overruled for each in found)


def one_odd_rating(count):
    """Rated on `a` alone, but for one project that only a threshold on `b` can explain."""
    rng = np.random.default_rng(0)
    scores = np.column_stack([np.linspace(0, 1, count), rng.random(count)])
    ratings = (scores[:, 0] > 0.5).astype(int)
    scores[3, 1], ratings[3] = 1.0001, 1
    scores[-2], ratings[-2] = (2, 0.99), 0  # no rule restores this one
    return Table.of([Criterion("a"), Criterion("b")], scores, ("no", "yes"), ratings)


def test_among_many_ratings_one_is_given_up_rather_than_add_a_threshold():
    table = one_odd_rating(200)
    balanced, closest = ncs.learn(table), ncs.learn(table, prefer="closest")
    assert [(each.model.size, each.cost) for each in (balanced, closest)] == [(1, 2), (2, 1)]
    assert (balanced.status, closest.status) == ("best-found", "optimal")
    assert balanced.headline == "This rule overrules 2 of 200 ratings; the fewest possible is 1"
    assert ncs.learn(table.with_lock("p4")).overruled == ["p199"]
    for keywords in ({"method": "separation"}, {"completion": "min"}, {"near": balanced.model}):
        assert ncs.learn(table, **keywords).cost == 1


def test_a_lock_that_clashes_with_many_ratings_costs_little_more_than_it_must():
    table = draw(plant(5, 3, seed=1), 300, noise=0.05, seed=1)
    table = table.with_lock(ncs.suspect_ratings(table)[0].project)
    assert ncs.learn(table).cost <= 1.15 * ncs.learn(table, prefer="closest").cost


def test_a_workshop_or_a_table_that_fits_gives_up_nothing_more():
    assert ncs.learn(one_odd_rating(60)).overruled == ["p59"]
    assert ncs.learn(one_odd_rating(200).with_ratings({"p199": "yes"})).status == "exact"


@pytest.mark.parametrize("keywords", [{}, {"veto": True}, {"additivity": 1}, {"prefer": "shortest"}], ids=str)
def test_the_order_of_the_columns_decides_nothing(keywords):
    hidden = plant(6, 3, seed=4)
    table, fresh = draw(hidden, 20, noise=0.1), draw(hidden, 500, seed=1)
    turned = replace(table, criteria=table.criteria[::-1], scores=table.scores[:, ::-1])
    first, second = (ncs.learn(each, **keywords).model.assign(fresh).tolist() for each in (table, turned))
    assert first == second


def test_following_keeps_a_good_rule_and_leaves_a_poor_one_that_fits():
    stayed, errors = [], []
    for seed in range(8):
        hidden = plant(6, 3, seed=seed)
        table, fresh = draw(hidden, 30, seed=seed), draw(hidden, 1000, seed=seed + 100)
        afresh, corner = ncs.learn(table).model, ncs.learn(table, completion="min").model
        stayed.append(ncs.learn(table, follow=afresh).model is afresh)
        followed = ncs.learn(table, follow=corner)
        assert followed.status == "exact"
        errors.append([model.overrules(fresh).mean() for model in (afresh, followed.model, corner)])
    afresh, followed, corner = np.mean(errors, axis=0)
    assert all(stayed)
    assert followed < afresh + 0.02 < corner


def test_real_ratings_get_a_shorter_rule_that_predicts_no_worse(shared):
    figures = []
    for name, seed in product(("cpu4", "mmg", "mpg"), range(3)):
        table = ncs.read_table(shared / "data" / f"{name}.csv")
        rows = np.random.default_rng(seed).permutation(len(table))
        models = [ncs.learn(table.take(rows[:100]), **each).model for each in ({}, {"completion": "min"})]
        figures.append([(model.size, model.overrules(table.take(rows[100:])).mean()) for model in models])
    (size, error), (closest_size, closest_error) = np.mean(figures, axis=0)
    assert size < 0.7 * closest_size
    assert error < closest_error


def test_the_bound_from_cores_never_passes_the_optimum():
    reached = 0
    for seed in range(20):
        table = random_table(seed, criteria=2, projects=12, rich=True)
        demands, least = Demands(table), all_models(table).least_cost()
        with Oracle(demands, Family(), ncs.Budget()) as oracle:
            fit = restored_by(oracle, simple_majority(demands, Family()))
            bound = demands.confidence(max(core_bounds(oracle, fit), default=0))
        assert bound <= least
        reached += 0 < bound == least
    assert reached


@pytest.mark.parametrize(
    ("keywords", "message"),
    [({"prefer": "short"}, "prefer must be"), ({"prefer": "shortest", "method": "sampling"}, "does not support")],
)
def test_refusals(keywords, message):
    with pytest.raises(ncs.InputError, match=message):
        ncs.learn(ncs.example("intro"), **keywords)
