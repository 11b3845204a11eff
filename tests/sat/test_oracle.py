"""The oracle, MaxSAT and models in ranks, against a list of all models."""

from itertools import product

import numpy as np
import pytest

import ncs_core as ncs
from ncs_core.family import Family
from ncs_core.sat.demands import Demands
from ncs_core.sat.fit import Fit
from ncs_core.sat.maxsat import MaxSat
from ncs_core.sat.oracle import Core, Oracle, OutOfEffort
from ncs_core.sat.rank_model import RankModel
from tests.enumeration import all_models, random_table

FAMILIES = [Family.of(*each) for each in product(("uc", "uv", "ncs"), (None, 1), (False, True))]
each_family = pytest.mark.parametrize("family", FAMILIES, ids=str)


def cases(family, count):
    """A table's demands, and for each model the claims that it keeps."""
    for seed in range(count):
        table = random_table(seed, criteria=2, projects=12, kinds=("max", "min", "words"))
        demands, models = Demands(table), all_models(table, family.variant, family.additivity, family.veto)
        rows = [demands.rows(claim)[0] for claim in demands.stated]
        yield demands, np.unique(~models.broken.reshape(-1, len(table))[:, rows], axis=0), np.random.default_rng(seed)


@each_family
def test_one_oracle_answers_any_run_of_questions(family):
    kinds = set()
    for demands, kept, rng in cases(family, 6):
        with Oracle(demands, family, ncs.Budget()) as oracle:
            for _ in range(12):
                claims = np.flatnonzero(rng.random(demands.ratings) < 0.7)
                answer = oracle.solve(claims)
                kinds.add(type(answer))
                assert isinstance(answer, Fit) == kept[:, claims].all(axis=1).any()
                if isinstance(answer, Fit):
                    assert answer.allows(answer.spread([answer.least(level) for level in answer.levels]))
                    continue
                core, minimal = oracle.shrink(answer.claims)
                assert minimal and set(core) <= set(answer.claims) <= set(claims)
                assert not kept[:, core].all(axis=1).any()
                assert all(kept[:, np.setdiff1d(core, spare)].all(axis=1).any() for spare in core)
    assert kinds == {Fit, Core}


def test_the_arguments_of_one_call_do_not_outlast_it():
    scores = np.array([[1, 1, 0, 0], [0, 0, 1, 1], [1, 0, 1, 0], [0, 1, 0, 1], [1, 0, 0, 1], [0, 1, 1, 0]])
    table = ncs.Table.of(random_table(0, criteria=4).criteria, scores, ("no", "yes"), [1, 1, 0, 0, 0, 0])
    demands = Demands(table)
    with Oracle(demands, Family(additivity=1), ncs.Budget()) as oracle:
        with pytest.raises(OutOfEffort):
            oracle.solve(demands.stated, effort=0)
        assert isinstance(oracle.solve(demands.stated, any_upsets=True), Fit)
        assert isinstance(oracle.solve(demands.stated), Core)


@each_family
def test_maxsat_meets_one_goal_after_another(family):
    traded = 0
    for demands, kept, rng in cases(family, 10):
        first, second = rng.integers(0, 3, (2, demands.ratings))
        losses = sorted(zip(~kept @ first, ~kept @ second, strict=True))
        with Oracle(demands, family, ncs.Budget()) as oracle:
            search, bounds = MaxSat(oracle, []), []
            for weights in (first, second):
                fit = search.prefer(demands.stated, weights).solve()
                bounds.append(search.bound)
        given_up = np.setdiff1d(demands.stated, fit.claims)
        assert tuple(bounds) == losses[0] == (first[given_up].sum(), second[given_up].sum())
        traded += losses[0][1] > (~kept @ second).min()
    assert traded


def test_maxsat_says_when_the_hard_claims_cannot_hold():
    demands = Demands(ncs.example("committee-conflicts"))
    with Oracle(demands, Family(), ncs.Budget()) as oracle:
        search = MaxSat(oracle, demands.stated).prefer()
        assert (search.solve(), search.impossible) == (None, True)


@each_family
def test_a_model_sorts_the_same_in_ranks(family):
    for seed in range(6):
        table = random_table(seed, projects=14, values=4, kinds=("max", "min", "words", "peak"))
        model = ncs.learn(table, variant=family.variant, additivity=family.additivity, veto=family.veto).model
        ranking = Demands(table).ranking
        ranked = RankModel.of(ranking, model)
        assert ranked.sort(ranking.worst).tolist() == model.sort(table.scores).tolist()
        assert ranked.in_units(table.categories).assign(table).equals(model.assign(table))
