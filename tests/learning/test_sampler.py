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


def sampled(table, family=None, constraints=(), seed=0):
    return Posterior(Demands(table, constraints), family or Family(), ncs.Budget(), seed=seed)


def models_of(posterior):
    """Each sample with its weight."""
    categories, ranking = posterior.demands.table.categories, posterior.demands.ranking
    for chains, odds in posterior.samples:
        if odds > 1e-3:
            for row in range(chains.number):
                yield chains.take([row]).first(ranking).in_units(categories), odds / chains.number


@pytest.mark.parametrize(("variant", "additivity"), list(product(["uc", "uv", "ncs"], [None, 1])))
def test_samples_are_models_of_the_family_that_fit_and_give_the_shares(variant, additivity):
    table, family = draw(plant(4, 3, variant=variant, seed=2), 25), Family.of(variant, additivity)
    posterior, shares, fitting = sampled(table, family), np.zeros((25, 3)), 0
    for model, weight in models_of(posterior):
        assert family.contains(model.checked())
        shares[np.arange(25), model.sort(table.scores)] += weight
        fitting += weight * (not model.overrules(table).any())
    assert fitting > 0.8
    assert posterior.category_shares(np.arange(25)) == pytest.approx(shares / shares[0].sum())


def test_a_threshold_is_equally_likely_anywhere_in_its_gap():
    table = Table.of([Criterion("a")], np.arange(11.0), ("no", "yes"), [0, *[-1] * 9, 1])
    shares = np.mean([sampled(table, seed=seed).category_shares(np.arange(11))[:, 1] for seed in range(12)], axis=0)
    assert shares == pytest.approx(np.arange(11) / 10, abs=0.05)


def test_samples_keep_a_bound_on_a_threshold():
    table, belief = ncs.example("committee"), ncs.Threshold("Impact", "★★★", at_least=7, at_most=7.2)
    assert all(belief.holds(model, table) for model, _ in models_of(sampled(table, constraints=[belief])))
    assert not all(belief.holds(model, table) for model, _ in models_of(sampled(table)))


def test_a_seed_repeats_and_another_differs():
    table = ncs.example("committee")
    first, again, other = (sampled(table, seed=seed).category_shares(np.arange(25)).tolist() for seed in (0, 0, 1))
    assert first == again != other
