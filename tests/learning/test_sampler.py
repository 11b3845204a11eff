"""The sampler, against the definition of a model and against a posterior that can be summed by hand."""

from itertools import product

import numpy as np
import pytest

import ncs_core as ncs
from ncs_core.experiments.generator import draw, plant
from ncs_core.family import Family
from ncs_core.learning.sampling.posterior import Posterior
from ncs_core.problem import Criterion, Table
from ncs_core.sat.demands import Demands
from tests.enumeration import random_table


def sampled(table, family=None, constraints=(), seed=0):
    demands = Demands(table, constraints)
    return Posterior(demands, family or Family(), ncs.Budget(), claims=demands.stated, seed=seed)


def shares_of(posterior):
    return posterior.shares(posterior.demands.ranking.worst)


def models_of(posterior):
    categories, ranking = posterior.demands.table.categories, posterior.demands.ranking
    return [each.model(row, ranking).in_units(categories) for each in posterior.samples for row in range(each.number)]


@pytest.mark.parametrize(
    ("variant", "additivity", "veto"), list(product(["uc", "uv", "ncs"], [None, 1], [False, True]))
)
def test_samples_are_models_of_the_family_that_fit_and_give_the_shares(variant, additivity, veto):
    table, family = draw(plant(4, 3, variant=variant, seed=2), 25), Family.of(variant, additivity, veto)
    models = models_of(posterior := sampled(table, family))
    assert all(family.contains(model.checked()) for model in models)
    assert any(model.tolerated for model in models) == veto
    assert np.mean([not model.overrules(table).any() for model in models]) > 0.8
    given = np.array([model.sort(table.scores) for model in models])
    assert shares_of(posterior) == pytest.approx((given[..., None] == np.arange(3)).mean(axis=0))


@pytest.mark.parametrize("variant", ["uc", "uv", "ncs"])
def test_the_energy_kept_up_move_by_move_is_that_of_the_model(variant):
    table = random_table(3, projects=30, values=5, kinds=("max", "min", "peak"))
    quota = ncs.Quota("★★", at_most=8)
    posterior = sampled(table, Family.of(variant, veto=True), [quota])
    space, data = posterior.space, posterior.data
    for chains in posterior.drawn:
        running = space.sweep(data, chains, np.full(5, 0.3))[:, -1]
        assert running == pytest.approx(space.energies(data, chains))
        for row in range(0, chains.number, 20):
            given = chains.model(row, space.ranking).in_units(table.categories).sort(table.scores)
            over = max(0, (given > 0).sum() - 8) * 4 * posterior.demands.switches / 30
            assert running[row] == pytest.approx((given != table.lowest).sum() + over)


def test_a_threshold_is_equally_likely_anywhere_in_its_gap():
    table = Table.of([Criterion("a")], np.arange(11.0), ("no", "yes"), [0, *[-1] * 9, 1])
    shares = np.mean([shares_of(sampled(table, seed=seed))[:, 1] for seed in range(12)], axis=0)
    assert shares == pytest.approx(np.arange(11) / 10, abs=0.05)


@pytest.mark.parametrize(
    "belief",
    [
        ncs.Threshold("Impact", "★★★", at_least=7, at_most=7.2),
        ncs.Required("Jobs", category="★★★"),
        ncs.Heavier("Jobs", "Impact"),
        ncs.Quota("★★★", at_most=8),
        ncs.Quota("★★", at_least=20),
    ],
    ids=str,
)
def test_samples_keep_a_belief_or_a_quota(belief):
    table, family = ncs.example("committee"), Family(additivity=1)
    kept, by_chance = (
        np.mean([belief.holds(model, table) for model in models_of(sampled(table, family, each))])
        for each in ([belief], [])
    )
    assert kept > 0.95
    assert by_chance < 0.6


def test_a_seed_repeats_and_another_differs():
    table = ncs.example("committee")
    first, again, other = (shares_of(sampled(table, seed=seed)).tolist() for seed in (0, 0, 1))
    assert first == again != other


def test_a_kept_sample_answers_as_a_new_one_does():
    table = draw(plant(5, 3, seed=9), 23, noise=0.1)
    old = ncs.learn(table, completion="max").model
    first, again = ((ncs.learn(table, follow=old).model, ncs.estimate_accuracy(table)) for _ in range(2))
    assert first == again


@pytest.mark.parametrize(("variant", "veto"), list(product(["uc", "uv", "ncs"], [False, True])))
def test_samples_keep_groups_and_ties_and_their_energy(variant, veto):
    table = random_table(5, criteria=6, projects=30, values=5)
    beliefs = [
        ncs.AtLeast(2, ("c0", "c1", "c2")),
        ncs.AtLeast(1, ("c2", "c3"), category="★★★"),
        ncs.SameThreshold(("c0", "c3")),
        ncs.SameThreshold(("c3", "c4")),
    ]
    posterior = sampled(table, Family.of(variant, veto=veto), beliefs)
    for chains in posterior.drawn:
        running = posterior.space.sweep(posterior.data, chains, np.full(5, 0.3))[:, -1]
        for row in range(0, chains.number, 40):
            model = chains.model(row, posterior.space.ranking).in_units(table.categories).checked()
            assert all(each.holds(model, table) for each in beliefs)
            assert running[row] == pytest.approx(model.overrules(table).sum())


def test_a_shared_pass_mark_is_equally_likely_anywhere_in_its_gap():
    scores = np.column_stack([np.arange(11.0)] * 2)
    table = Table.of([Criterion("a"), Criterion("b")], scores, ("no", "yes"), [0, *[-1] * 9, 1])
    tie = [ncs.SameThreshold(("a", "b"))]
    shares = np.mean([shares_of(sampled(table, constraints=tie, seed=seed))[:, 1] for seed in range(12)], axis=0)
    assert shares == pytest.approx(np.arange(11) / 10, abs=0.05)
