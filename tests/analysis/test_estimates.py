"""Chances, accuracy, plausible ranges and suspects, against hidden models and real ratings."""

from dataclasses import replace

import numpy as np
import pytest

import ncs_core as ncs
from benchmarks.measure import first_rated
from ncs_core.analysis import Certainty, Question, fit_in_use, outlook_of, recommended
from ncs_core.experiments.generator import draw, plant
from ncs_core.family import Family
from ncs_core.model.edits import with_veto, with_votes
from ncs_core.words.answers import certainty_sentences, verdict_headline
from ncs_core.words.families import recommendation
from ncs_core.words.outlook import outlook_sentence
from tests.enumeration import random_table


def outlook(table):
    return outlook_of(Question(table), budget=ncs.Budget())


@pytest.mark.parametrize(
    "keywords",
    [
        {},
        {"veto": True},
        {"constraints": [ncs.Quota("★★★", at_most=4)]},
        {"constraints": [ncs.Quota("★★", at_least=9, at_most=9)], "variant": "ncs"},
        {"constraints": [ncs.Heavier("c0", "c1"), ncs.Required("c2")], "additivity": 1},
    ],
    ids=str,
)
def test_no_share_contradicts_a_proof(keywords):
    ruled_out = 0
    for seed in range(8):
        table = random_table(seed, projects=9, unrated=5, values=4)
        shares = ncs.category_shares(table, **keywords)
        assert shares.sum(axis=1).tolist() == pytest.approx([1] * 5)
        likeliest = ncs.category_chances(table, **keywords).idxmax(axis=1)
        few_aside = len(ncs.learn(table, **keywords).overruled) < 2
        for name, possible in ncs.possible_categories(table, **keywords).items():
            assert likeliest[name] in possible or not few_aside
            assert not shares.loc[name].drop(possible).any()
            ruled_out += 3 - len(possible)
    assert ruled_out


def test_a_full_quota_leaves_little_chance_of_its_category():
    table = ncs.example("committee")
    quota = ncs.Quota("★★★", at_most=int((table.lowest == 2).sum()))
    assert ncs.category_chances(table)["★★★"].max() > 0.6
    assert ncs.category_chances(table, constraints=[quota])["★★★"].max() < 0.2


def test_chances_and_accuracy_come_true_on_real_ratings(shared):
    gaps, held = [], []
    for name in ("bcc", "car", "mmg"):
        whole = ncs.read_table(shared / "data" / f"{name}.csv")
        for seed in range(8):
            table = whole.take(np.random.default_rng(seed).permutation(len(whole))[:270])
            chances = ncs.category_chances(first_rated(table, 50)).to_numpy()
            gaps.append(chances.max(axis=1).mean() - (chances.argmax(axis=1) == table.lowest[50:]).mean())
            model = ncs.learn(known := table.take(range(50))).model
            low, high = ncs.estimate_accuracy(known, model=model).interval
            held.append(low <= 1 - model.overrules(table.take(range(50, 270))).mean() <= high)
    assert abs(np.mean(gaps)) < 0.04
    assert 0.6 < np.mean(held) < 1


def test_plausible_ranges_hold_the_rules_thresholds_and_most_hidden_ones():
    inside = []
    for seed in range(12):
        table = draw(hidden := plant(4, 3, seed=seed), 60, seed=seed)
        model = ncs.learn(table).model
        ranges = [
            (h, i, pair) for h, row in enumerate(ncs.plausible_thresholds(table)) for i, pair in enumerate(row) if pair
        ]
        assert len(ranges) == model.size
        for h, i, (easiest, hardest) in ranges:
            assert easiest.low <= model.profiles[h][i].low <= hardest.low
            inside.append(easiest.low <= hidden.profiles[h][i].low <= hardest.low)
    assert 0.65 < np.mean(inside) < 0.97


def test_the_sentence_counts_the_settled_projects_or_points_to_the_next_question():
    table = first_rated(draw(plant(3, 3, seed=1), 70), 50)
    settled = sum(len(each) == 1 for each in ncs.possible_categories(table).values())
    commonest = np.bincount(table.lowest[:50])
    assert 1 < settled < 20
    assert outlook_sentence(outlook(table)).endswith(
        f"against {commonest.max() / 50:.0%} for always giving {table.categories[commonest.argmax()]}; "
        f"{settled} of the 20 unrated projects are settled."
    )
    few = first_rated(table, 5)
    assert outlook_sentence(outlook(few)).startswith("Too few ratings")
    assert outlook_sentence(outlook(few)).endswith(f"rate {ncs.next_questions(few)[0]} next.")
    with pytest.raises(ncs.InputError, match="has none"):
        ncs.estimate_accuracy(first_rated(table, 0))


def test_a_close_call_is_called_one():
    close = Certainty(["reject", "reserve"], {"reject": 0.62, "reserve": 0.37, "fund": 0.01}, "reserve")
    assert (
        verdict_headline("Tram", "reserve", close)
        == "Tram is a close call: “reserve” by this rule, but likelier “reject”"
    )
    assert certainty_sentences(close).endswith("reject 62%, reserve 37%.")
    assert verdict_headline("Tram", "reject", replace(close, verdict="reject")) == "Tram gets “reject”"


def test_the_suspects_are_the_planted_slips():
    table = draw(hidden := plant(5, 3, seed=3), 400, noise=0.05, seed=3)
    truth, suspects = hidden.assign(table), ncs.suspect_ratings(table)
    assert all(each.rating != truth[each.project] == each.suggested for each in suspects[:12])
    assert [each.doubt for each in suspects] == pytest.approx(
        sorted((each.doubt for each in suspects), reverse=True), abs=0.01
    )
    first = suspects[0]
    for other in map(table.row, first.witnesses):
        way = 1 if first.too_low else -1
        assert (way * (table.scores[table.row(first.project)] - table.scores[other]) >= 0).all()
    assert first.witnesses[0] in first.reason
    assert first.project not in [each.project for each in ncs.suspect_ratings(table.with_lock(first.project))]


def test_a_kind_of_rule_is_recommended_only_for_a_clear_gain():
    plain = with_votes(plant(5, 2), [1] * 5, [2])
    plain = replace(plain, profiles=(tuple(each.span(0.6) for each in plain.criteria),))
    vetoing = plain
    for i, criterion in enumerate(plain.criteria):
        vetoing = with_veto(vetoing, 0, i, criterion.span(0.15))
    lines = []
    for hidden in (plain, vetoing):
        fits = ncs.compare_families(draw(hidden, 250))
        current = fit_in_use(fits, Family())
        lines.append(
            (recommendation(fits, current, better := recommended(fits, current)), better and better.settings.veto)
        )
        assert any(fit.repeats for fit in fits)
    assert lines[0] == ("No kind of rule predicts these ratings clearly better than Uc-NCS", None)
    assert "would be right more often" in lines[1][0]
    assert lines[1][1]
    hurried = [replace(fit, finished=False) for fit in fits]
    current = fit_in_use(hurried, Family())
    assert recommended(hurried, current) is None
    assert recommendation(hurried, current, None).startswith("Time ran out")


def test_a_comparison_says_which_kinds_were_cut_short(monkeypatch):
    def learn_with(table, settings, *rest):
        held_out = not table.rated.all()
        return replace(
            ncs.learning.learn_with(table, settings, *rest), finished=settings.variant != "uv" or not held_out
        )

    monkeypatch.setattr("ncs_core.analysis.families.learn_with", learn_with)
    fits = ncs.compare_families(ncs.example("intro"), folds=2)
    assert {fit.settings.variant for fit in fits if not fit.finished} == {"uv"}
