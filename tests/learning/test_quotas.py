from dataclasses import replace

import numpy as np
import pytest

import ncs_core as ncs
from ncs_core.constraints import Quota
from ncs_core.experiments.generator import draw, plant
from ncs_core.sat.demands import Demands
from ncs_core.sat.quotas import ruled_out_by_ratings
from tests.enumeration import all_models, random_table


def test_a_quota_that_overrules_ratings_says_so():
    result = ncs.learn(ncs.example("committee"), constraints=[quota := ncs.Quota("★★★", at_most=3)])
    assert result.overruled and result.quotas == [str(quota)] and "keeps the quota" in result.headline
    assert not ncs.learn(ncs.example("committee-conflicts"), constraints=[ncs.Quota("★★★", at_most=24)]).quotas


@pytest.mark.parametrize(("bound", "share"), [("at_most", 0.5), ("at_least", 1.5)])
def test_a_quota_in_euros_over_many_projects_is_kept(bound, share):
    table = draw(plant(criteria=6, categories=3, seed=1), 1000, seed=1)
    costs = np.random.default_rng(0).integers(10**6, 10**8, 1000) / 100
    table = replace(table, extras={"Cost": tuple(map(str, costs))})
    amount = round(share * costs[table.lowest == 2].sum())
    model = ncs.learn(table, constraints=[ncs.Quota("★★★", weight="Cost", **{bound: amount})], time_limit=3).model
    spent = costs[model.assign(table) == "★★★"].sum()
    assert 0.8 * amount < spent <= amount if bound == "at_most" else amount <= spent < 1.2 * amount


def test_a_quota_is_ruled_out_by_the_ratings_only_where_no_model_keeps_both():
    verdicts = set()
    for seed in range(30):
        table = random_table(seed, criteria=2, projects=6, unrated=2, rich=seed % 2 == 1)
        low, high = (seed % 8, None) if seed % 3 else (None, seed % 5)
        models = all_models(table)
        reach = (models.sure > 0).sum(axis=-1)
        possible = (models.fitting & (reach >= (low or 0)) & (reach <= (8 if high is None else high))).any()
        ruled_out = ruled_out_by_ratings(Demands(table, [Quota("★★", at_least=low, at_most=high)]))
        assert not (ruled_out and possible)
        verdicts.add(ruled_out)
    assert verdicts == {False, True}
