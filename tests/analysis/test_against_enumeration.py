"""Every answer about "all fitting models" equals that from listing them."""

from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest

import ncs_core as ncs
from ncs_core.analysis import Question, confirmed, in_every_repair, repairs_of
from ncs_core.family import Family
from ncs_core.problem import ALWAYS, NEVER
from tests.enumeration import all_models, random_table

FAMILIES = [
    {"variant": variant, "additivity": additivity, "veto": veto}
    for variant in ("uc", "uv", "ncs")
    for additivity, veto in ((None, False), (1, False), (None, True))
]
each_family = pytest.mark.parametrize("family", FAMILIES, ids=lambda family: "-".join(map(str, family.values())))


def tables(family, count, **shape):
    for seed in range(count):
        criteria = 2 if family["veto"] or seed % 3 else 3
        kinds = ("max", "min", "words") if family["veto"] or criteria == 3 else ("max", "min", "words", "peak")
        rich = seed % 2 == 1 and criteria == 2 and not family["veto"]
        table = random_table(seed, criteria=criteria, kinds=kinds, rich=rich, **shape)
        yield table, all_models(table, **family)


def gives(models, row, category):
    return (models.sure[..., row] <= category) & (category <= models.hoped[..., row])


def restoring(models, rows):
    return ~models.broken[..., list(rows)].any(axis=-1)


@each_family
def test_possible_categories_and_what_forces_them(family):
    forced = 0
    for table, models in tables(family, 10, projects=7, unrated=3):
        overruled = ncs.learn(table, **family).overruled
        fitting = restoring(models, [row for row in range(7) if table.names[row] not in overruled])
        possible = ncs.possible_categories(table, **family)
        assert list(possible) == list(table.names[7:])
        for row, name in enumerate(table.names[7:], 7):
            expected = [c for c in range(3) if (gives(models, row, c) & fitting).any()]
            assert possible[name] == [table.categories[c] for c in expected]
            reasons = ncs.forcing_ratings(table, name, **family)
            assert (reasons is None) == (len(expected) > 1)
            if reasons is not None:
                forced += 1
                escapes = np.any([gives(models, row, c) for c in range(3) if c not in expected], axis=0)
                rows = set(map(table.row, reasons))
                assert not (escapes & restoring(models, rows)).any()
                assert all((escapes & restoring(models, rows - {spare})).any() for spare in rows)
    assert forced


@each_family
def test_a_question_about_a_model_is_asked_in_a_family_that_holds_it(family):
    widened = 0
    for table, _ in tables(family, 20, projects=8, unrated=3):
        result = ncs.learn(table, **family)
        model, asked = result.model, Question(table, model=result.model).family
        models = all_models(table, asked.variant, asked.additivity, asked.veto)
        fitting = restoring(models, [row for row in range(8) if table.names[row] not in result.overruled])
        for name, possible in ncs.possible_categories(table, model=model).items():
            assert model.assign(table)[name] in possible
            row = table.row(name)
            assert possible == [table.categories[c] for c in range(3) if (gives(models, row, c) & fitting).any()]
        widened += asked != Family()
    assert bool(widened) == (family["variant"] != "uc" or family["veto"])


def test_a_belief_that_the_model_breaks_is_set_aside():
    table = ncs.example("committee")
    model = ncs.learn(table).model
    none_more = ncs.Quota("★★★", at_most=int((table.lowest == 2).sum()))
    assert not none_more.holds(model, table)
    possible = ncs.possible_categories(table, model=model, constraints=[none_more])
    assert possible == ncs.possible_categories(table) != ncs.possible_categories(table, constraints=[none_more])


@each_family
def test_every_minimal_conflict(family):
    total = 0
    for table, models in tables(family, 8, projects=8):
        rows = {
            (*np.nan_to_num(table.scores[r], nan=-1), table.lowest[r], table.highest[r]): r for r in range(7, -1, -1)
        }
        patterns = np.unique(models.broken.reshape(-1, 8) @ (1 << np.arange(8)))
        subsets = [set(each) for size in range(9) for each in combinations(rows.values(), size)]
        conflicting = [each for each in subsets if (patterns & sum(1 << row for row in each)).all()]
        expected = [each for each in conflicting if not any(other < each for other in conflicting)]
        found = ncs.find_conflicts(table, limit=None, **family)
        assert found.complete
        assert sorted(sorted(map(table.row, each.projects)) for each in found) == sorted(map(sorted, expected))
        total += len(found)
        if len(expected) > 1:
            assert not ncs.find_conflicts(table, limit=1, **family).complete
    assert total


@each_family
def test_every_smallest_repair(family):
    total = 0
    for table, models in tables(family, 10, projects=8):
        broken = np.unique(models.broken.reshape(-1, 8), axis=0)
        costs = broken @ table.confidence
        expected = [table.names_of(np.flatnonzero(rows)) for rows in broken[costs == costs.min()] if rows.any()]
        repairs = ncs.find_repairs(table, **family)
        assert sorted(map(list, repairs)) == sorted(expected)
        values = repairs_of(Question(table, Family.of(**family)), budget=ncs.Budget())
        assert set(in_every_repair(values)) == (set.intersection(*map(set, expected)) if expected else set())
        for repair in repairs:
            assert replace(models, table=table.with_ratings(repair)).fitting.any()
        total += len(repairs)
    assert total


@each_family
def test_threshold_ranges(family):
    narrowed = 0
    for seed in range(8):
        table = random_table(seed, criteria=2, projects=14, kinds=("max", "min"))
        table = table.with_ratings(dict.fromkeys(ncs.learn(table, **family).overruled))
        models = all_models(table, **family)
        fitting = [profile for profile, fits in zip(models.profiles, models.fitting.any(axis=1), strict=True) if fits]
        for boundary, row in enumerate(ncs.threshold_ranges(table, **family)):
            for i, ends in enumerate(row):

                def accepted(span, scores=table.scores[:, i]):
                    return ((span[0] <= scores) & (scores <= span[1])).sum()

                counts = [accepted(profile[i][boundary]) for profile in fitting]
                assert tuple(map(accepted, ends)) == (max(counts), min(counts))
                narrowed += ends != (ALWAYS, NEVER)
    assert narrowed


@each_family
def test_improvements_and_slack(family):
    seen = 0
    for seed in range(6):
        table = random_table(seed, projects=12, values=4, kinds=("max", "min", "words"))
        model = ncs.learn(table, **family).model
        levels = model.sort(table.scores)
        ideal = np.array(
            [-99.0 if each.direction == "min" else 3.0 if each.levels else 99.0 for each in table.criteria]
        )
        for row, name in enumerate(table.names):
            scores = table.scores[row]
            subsets = [set(each) for size in range(4) for each in combinations(range(3), size)]
            gaining = [
                s
                for s in subsets
                if model.sort(np.where(np.isin(range(3), list(s)), ideal, scores)[None]) > levels[row]
            ]
            found = ncs.improvements(model, table, name)
            smallest = [each for each in gaining if not any(other < each for other in gaining)]
            touched = [set(map(table.column, each.scores)) for each in found]
            assert all(each in touched for each in smallest) and all(each in gaining for each in touched)
            assert family["veto"] or len(touched) == len(smallest)
            for each in found:
                seen += 1
                better = scores.copy()
                better[list(map(table.column, each.scores))] = list(each.scores.values())
                assert model.sort(better[None]) > levels[row]
                for i in map(table.column, each.scores):
                    short = better.copy()
                    short[i] -= np.sign(ideal[i]) * (1 if table.criteria[i].levels else 1e-9)
                    assert model.sort(short[None]) == levels[row]
            limits = ncs.slack(model, table, name)
            for (i, criterion), value in product(enumerate(table.criteria), range(4)):
                low, high = limits.get(criterion.name, ALWAYS)
                keeps = model.sort(np.where(np.arange(3) == i, value, scores)[None]) >= levels[row]
                assert keeps == (low <= value <= high)
    assert seen


def test_an_improvement_holds_in_every_model_only_when_proven():
    verdicts = set()
    for seed in range(40):
        table = random_table(seed, criteria=2, projects=7, unrated=1)
        result = ncs.learn(table)
        for each in confirmed(table, "p7", ncs.improvements(result.model, table, "p7"), model=result.model):
            better = table
            for criterion, score in each.scores.items():
                better = better.with_score("p7", criterion, score)
            if (better.scores % 1 == 0).all():
                models = all_models(better)
                fitting = restoring(models, [row for row in range(7) if f"p{row}" not in result.overruled])
                assert each.in_every_model == (models.sure[fitting, 7] > result.model.sort(table.scores)[7]).all()
                verdicts.add(each.in_every_model)
    assert verdicts == {False, True}


def test_constraints_take_part_in_conflicts_and_repairs():
    table, quota = ncs.example("committee"), ncs.Quota("★★★", at_most=7)
    assert all(each.constraints == (quota,) for each in ncs.find_conflicts(table, constraints=[quota], limit=2))
    repairs = ncs.find_repairs(table, constraints=[quota])
    assert {str(quota): "withdraw"} in repairs
    locked = replace(quota, locked=True)
    for repair in ncs.find_repairs(table, constraints=[locked]):
        assert ncs.learn(table.with_ratings(repair), constraints=[locked], strict=True).status == "exact"
