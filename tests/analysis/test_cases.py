"""The recorded cases, and the committee's words."""

import json

import numpy as np
import pytest

import ncs_core as ncs
from ncs_core.analysis import Question, richer_families
from ncs_core.examples import intro_model
from ncs_core.experiments.generator import draw, plant
from ncs_core.model.edits import with_coalition, with_threshold
from ncs_core.problem import Span, Table

CASES = ["intro", "committee", "committee-conflicts", *(f"floss-round{number}" for number in range(1, 5))]


@pytest.mark.parametrize("case", CASES)
def test_expected_answers(shared, case):
    expected = json.loads((shared / "cases/expected.json").read_text(encoding="utf-8"))[f"{case}.csv"]
    table = ncs.read_table(shared / f"cases/{case}.csv")
    for family, fewest in expected["fewest_overruled"].items():
        for method in ("auto", "coalitions", "separation"):
            result = ncs.learn(table, variant=family.split()[0], veto="veto" in family, method=method)
            assert (len(result.overruled), result.status) == (fewest, "optimal" if fewest else "exact")
    assert sorted(map(list, ncs.find_repairs(table))) == sorted(expected.get("smallest_repairs_uc", []))
    if "possible_categories_uc" in expected:
        assert ncs.possible_categories(table) == expected["possible_categories_uc"]


def test_the_likeliest_repair_undoes_the_two_changed_ratings():
    table = ncs.example("committee-conflicts")
    assert table.with_ratings(ncs.find_repairs(table)[0]) == ncs.example("committee")
    sentences = [each.sentence for each in ncs.find_conflicts(table)]
    assert "School kitchens is at least as good as Market hall on every criterion, yet has fewer stars." in sentences


def test_a_conflict_without_dominance_has_an_account(shared):
    table = ncs.read_table(shared / "cases/floss-round1.csv")
    for conflict in ncs.find_conflicts(table, limit=3):
        assert len(conflict.projects) > 2
        assert "Every rule that satisfies the rest" in conflict.reasons[-1]
    assert str(richer_families(Question(table), budget=ncs.Budget())[0]) == "Uc-NCS with veto"


def test_explanation_in_the_talks_model():
    explanation = ncs.explain(intro_model(), ncs.example("intro"), "p3")
    assert explanation.reached == ("a", "d")
    assert str(explanation) == (
        "p3 gets ★★: it has a at least 4 and d at least 2, which together are enough. For ★★★ it lacks d at least 8."
    )


def test_comparison_lists_what_moved():
    table, before = ncs.example("intro"), intro_model()
    after = with_coalition(with_threshold(before, 1, 3, Span(9, np.inf)), None, 0b0011, True)
    comparison = ncs.compare_models(before, after, table)
    assert comparison.thresholds.values.tolist() == [["d", "★★★", "at least 8", "at least 9"]]
    assert comparison.coalitions.values.tolist() == [["a and b", "every category", "not enough", "enough"]]
    assert comparison.moved.values.tolist() == [["p5", "★★★", "★★"], ["p6", "★", "★★"]]
    assert (comparison.broken, comparison.mended) == (["p5", "p6"], [])


def half_rated(seed, rated, unrated):
    full = draw(plant(5, 3, hidden=("weights", "rules")[seed % 2], seed=seed), rated + unrated, seed=seed)
    ratings = np.where(np.arange(len(full)) < rated, full.lowest, -1)
    return Table.of(full.criteria, full.scores, full.categories, ratings), full.lowest[rated:]


def test_shares_are_calibrated_on_planted_models():
    shares, hits = [], []
    for seed in range(30):
        table, truth = half_rated(seed, 25, 60)
        shares.append(ncs.category_shares(table).to_numpy())
        hits.append(truth[:, None] == np.arange(3))
    shares, hits = np.ravel(shares), np.ravel(hits)
    for low in (0, 0.2, 0.4, 0.6, 0.8):
        band = (low <= shares) & (shares <= low + 0.2)
        assert hits[band].mean() == pytest.approx(shares[band].mean(), abs=0.08)


def test_the_next_question_is_never_a_settled_project():
    table, _ = half_rated(0, 40, 30)
    possible, ranking = ncs.possible_categories(table), ncs.next_questions(table)
    assert sorted(ranking) == sorted(possible)
    assert all(len(possible[name]) > 1 for name in ranking[:5])


def test_families_side_by_side():
    fits = {each.settings.family: each for each in ncs.compare_families(ncs.example("committee-conflicts"), folds=2)}
    assert len(fits) == 10
    assert all(each.confusion.sum() == 20 and each.size for each in fits.values())
    assert len(fits["Uc-NCS"].result.overruled) == 2


@pytest.mark.parametrize(
    "question", [ncs.possible_categories, ncs.find_repairs, ncs.next_questions, ncs.find_conflicts]
)
def test_a_stopped_question_says_so(question):
    budget = ncs.Budget()
    budget.stop()
    with pytest.raises(ncs.Undecided):
        question(ncs.example("committee-conflicts"), time_limit=budget)
