"""Verdicts and best fits equal those found by listing every model."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from ncs_core import AtLeast, Coalition, Heavier, InputError, Quota, Required, SameThreshold, Threshold, learn
from ncs_core.family import Family
from ncs_core.learning import METHODS
from tests.enumeration import accepts, all_models, random_table

VARIANTS = ["uc", "uv", "ncs"]
EXACT = ["auto", "coalitions", "separation"]
KINDS = ("max", "min", "words", "peak")


def assert_right(table, least, **keywords):
    """Both the strict verdict and the best fit, with the model's shape."""
    strict, best = learn(table, strict=True, **keywords), learn(table, **keywords)
    assert strict.status == ("exact" if least == 0 else "impossible")
    assert (best.status, best.cost, best.lower_bound) == ("exact" if least == 0 else "optimal", least, least)
    family = Family.of(**{key: keywords[key] for key in keywords.keys() & {"variant", "additivity", "veto"}})
    assert family.contains(best.model.checked())
    return strict


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_formulation_and_completion(variant):
    verdicts = set()
    for seed in range(30):
        table = random_table(seed, projects=9)
        models = all_models(table, variant)
        for turn, method in enumerate(EXACT):
            completions = METHODS[method].completions
            completion = completions[(seed + turn) % len(completions)]
            strict = assert_right(table, models.least_cost(), variant=variant, method=method, completion=completion)
            verdicts.add(strict.status)
            if strict.conflict:
                assert strict.conflict_minimal
                assert not models.can_restore(strict.conflict)
                assert all(models.can_restore(set(strict.conflict) - {spare}) for spare in strict.conflict)
    assert verdicts == {"exact", "impossible"}


@pytest.mark.parametrize(("variant", "veto", "additivity"), list(product(VARIANTS, [False, True], [None, 1, 2])))
def test_every_kind_of_criterion_with_gaps_ranges_and_confidence(variant, veto, additivity):
    costs = set()
    for seed in range(12):
        shape = {"categories": 2 + (seed % 4 > 0), "values": 2 if veto else 3}
        table = random_table(seed, criteria=2, projects=8, kinds=KINDS, rich=True, **shape)
        if veto and seed % 4 and any(each.direction == "peak" for each in table.criteria):
            table = random_table(seed, criteria=2, projects=8, kinds=KINDS[:3], rich=True, **shape)
        least = all_models(table, variant, additivity, veto).least_cost()
        assert_right(table, least, variant=variant, veto=veto, additivity=additivity, method=EXACT[seed % 3])
        costs.add(least > 0)
    assert costs == {False, True}


def test_four_categories():
    for seed, variant in product(range(8), VARIANTS):
        table = random_table(seed, criteria=2, categories=4, projects=8, values=4)
        assert_right(table, all_models(table, variant).least_cost(), variant=variant, completion="min")


def test_vetoes_restore_more_and_are_used_only_then():
    gains = 0
    for seed in range(40):
        table = random_table(seed, categories=2, projects=14, values=4)
        plain, vetoing = (all_models(table, veto=veto).least_cost() for veto in (False, True))
        result = learn(table, veto=True)
        assert result.cost == vetoing
        assert (result.model.tolerated is not None) == (vetoing < plain)
        gains += vetoing < plain
    assert gains


@pytest.mark.parametrize(("variant", "veto", "additivity"), list(product(VARIANTS, [False, True], [None, 1])))
def test_near_moves_the_fewest_projects_among_the_best_fits(variant, veto, additivity):
    fewest = set()
    for seed in range(16):
        shape = {"criteria": 2 if veto or seed % 2 else 3, "projects": 6, "unrated": 6, "rich": seed % 4 == 1}
        table, family = random_table(seed, **shape), {"variant": variant, "veto": veto, "additivity": additivity}
        # Every third time, the old model may lie outside the family.
        old = learn(table, **family | ({} if seed % 3 else {"variant": "ncs", "additivity": None})).model
        verdicts = old.sort(table.scores)
        table = table.with_ratings({"p6": table.categories[(verdicts[6] + 1 + seed % 2) % 3]})
        models = all_models(table, **family)
        best = models.broken @ table.confidence == models.least_cost()
        result = learn(table, near=old, **family)
        moved = (result.model.sort(table.scores) != verdicts).sum()
        assert (result.cost, moved) == (models.least_cost(), (models.sure != verdicts).sum(axis=-1)[best].min())
        fewest.add(moved)
    assert len(fewest) > 1


def coalition_table(seed, size, categories):
    """Yes-or-no scores rated by an arbitrary chain of upsets, where weights often fall short."""
    rng = np.random.default_rng(seed)
    table = random_table(seed, criteria=size, categories=categories, projects=1 << size, values=2)
    scores = np.arange(1 << size)[:, None] >> np.arange(size) & 1
    ratings = np.zeros(1 << size, int)
    for level in range(1, categories):
        for _ in range(2):
            ratings[scores[:, rng.choice(size, min(2, level + size - 3), replace=False)].all(axis=1)] = level
    return replace(table, scores=scores.astype(float), lowest=ratings, highest=ratings)


@pytest.mark.parametrize(("variant", "size", "categories"), [("uc", 4, 2), ("uc", 4, 3), ("uv", 3, 3), ("ncs", 3, 3)])
def test_additive_verdicts(variant, size, categories):
    needs_more_than_weights = 0
    for seed in range(25):
        table = coalition_table(seed, size, categories)
        least = all_models(table, variant, 1).least_cost()
        for method in ["auto", EXACT[1 + seed % 2]] + ["mip"] * (variant == "uc" and seed < 10):
            assert_right(table, least, variant=variant, additivity=1, method=method)
        needs_more_than_weights += least > all_models(table, variant).least_cost()
    assert needs_more_than_weights


@pytest.mark.parametrize("additivity", [2, 3])
def test_interactions_express_what_weights_cannot(additivity):
    for seed in range(15):
        table = coalition_table(seed, 4, 2)
        assert_right(table, all_models(table, "uc", 2).least_cost(), additivity=additivity)


def test_integer_program_with_gaps_ranges_and_confidence():
    for seed in range(12):
        table = random_table(seed, projects=8, kinds=KINDS[:3], rich=True)
        assert_right(table, all_models(table, "uc", 1).least_cost(), additivity=1, method="mip")


@pytest.mark.parametrize(
    ("method", "additivity"), [("sampling", None), ("sampling", 1), ("heuristic", 1), ("heuristic", 2)]
)
def test_inexact_methods_never_claim_a_proof(method, additivity):
    for seed in range(5):
        table = random_table(seed, criteria=2, projects=8, kinds=KINDS[:3], rich=True)
        result = learn(table, method=method, additivity=additivity)
        assert result.cost >= all_models(table, "uc", additivity).least_cost()
        assert result.status == ("best-found" if result.overruled else "exact")
        assert Family(additivity=additivity).contains(result.model.checked())


@pytest.mark.parametrize("variant", VARIANTS)
def test_locked_ratings_are_never_overruled(variant):
    outcomes = set()
    for seed in range(25):
        table = random_table(seed, criteria=2, projects=9)
        table = replace(table, locked=np.arange(9) % 2 == 0)
        least = all_models(table, variant).least_cost()
        outcomes.add(least == np.inf)
        if least == np.inf:
            with pytest.raises(InputError, match="locked"):
                learn(table, variant=variant)
        else:
            result = learn(table, variant=variant)
            assert result.cost == least
            assert not any(table.locked[table.row(name)] for name in result.overruled)
    assert outcomes == {False, True}


def beliefs(models):
    """Each constraint with the models that satisfy it, as a (profiles, upsets) mask."""
    table = models.table
    first = np.array([[accepts(profile[0][0], x, False) for x in (0, 1, 2)] for profile in models.profiles])
    rejects = ~first[:, table.scores[:, 0].astype(int)].all(axis=1)
    also_rejects = np.array([not all(accepts(p[1][0], x, False) for x in table.scores[:, 1]) for p in models.profiles])
    top, passing = models.sure == 2, models.sure >= 1
    return [
        (Threshold("c0", "★★", at_least=1, at_most=1), (~first[:, 0] & first[:, 1])[:, None]),
        (Threshold("c0", "★★", at_least=2), ~first[:, 1, None]),
        (Coalition(("c0",)), models.upsets[:, 1, 0b01]),
        (Coalition(("c1",), False, category="★★★"), ~models.upsets[:, 1, 0b10]),
        (Required("c0"), rejects[:, None] & ~models.upsets[:, 0, 0b10]),
        (AtLeast(1, ("c0", "c1")), (rejects & also_rejects)[:, None] & ~models.upsets[:, 0, 0]),
        (AtLeast(2, ("c0", "c1")), (rejects & also_rejects)[:, None] & ~models.upsets[:, 0, 1:3].any(axis=1)),
        (SameThreshold(("c0", "c1")), np.array([one == other for one, other in models.profiles])[:, None]),
        (Quota("★★★", at_most=2), top.sum(axis=-1) <= 2),
        (Quota("★★", at_least=7, at_most=8), np.isin(passing.sum(axis=-1), [7, 8])),
        (Quota("★★★", at_most=3.5, weight="Cost"), top @ (np.arange(10) / 2 - 1) <= 3.5),
        (Quota("★★★", at_least=2, group=("Area", "north")), top[..., ::2].sum(axis=-1) >= 2),
    ]


@pytest.mark.parametrize(("variant", "veto"), list(product(VARIANTS, [False, True])))
def test_beliefs_and_quotas(variant, veto):
    for seed in range(4):
        extras = {"Cost": tuple(str(row / 2 - 1) for row in range(10)), "Area": ("North", "South") * 5}
        table = replace(random_table(seed, criteria=2, projects=6, unrated=4), extras=extras)
        models = all_models(table, variant, veto=veto)
        pairs = beliefs(models)
        for turn, (constraint, allowed) in enumerate(pairs):
            other, also = pairs[(turn + 1 + seed) % len(pairs)]
            keywords = {"variant": variant, "veto": veto, "method": EXACT[turn % 3], "additivity": [None, 1][seed == 3]}
            for constraints, mask in (([constraint], allowed), ([constraint, other], allowed & also)):
                if (least := models.least_cost(mask)) == np.inf:
                    with pytest.raises(InputError, match="constraints"):
                        learn(table, constraints=constraints, **keywords)
                else:
                    assert_right(table, least, constraints=constraints, **keywords)


def test_one_criterion_outweighs_another():
    table = coalition_table(0, 3, 2)
    ratings = table.scores[:, 0].astype(int)
    table = replace(table, lowest=ratings, highest=ratings)
    beliefs = [Heavier("c1", "c0"), Threshold("c1", "★★", at_least=1, at_most=1)]
    assert learn(table, additivity=1, constraints=beliefs[1:]).status == "exact"
    assert learn(table, additivity=1, constraints=beliefs, strict=True).status == "impossible"
    weights = learn(table, additivity=1, constraints=beliefs).model.upsets[0].weights
    assert weights[1] >= weights[0]


@pytest.mark.parametrize("additivity", [1, 2])
def test_the_smallest_votes_keep_the_order_of_weights(additivity):
    for seed in range(12):
        table = random_table(seed, criteria=4, projects=10, values=4)
        beliefs = [Heavier("c3", "c1"), Heavier("c2", "c0")]
        votes = learn(table, additivity=additivity, constraints=beliefs).model.upsets[0]
        shapley = [sum(count / part.bit_count() for part, count in votes.terms if part >> i & 1) for i in range(4)]
        assert shapley[3] >= shapley[1] and shapley[2] >= shapley[0]
