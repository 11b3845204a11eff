from dataclasses import replace

import numpy as np
import pytest

import ncs_core as ncs
from ncs_core.card.html import card_html
from ncs_core.groups import grouped
from ncs_core.problem import Criterion, Table
from ncs_core.upsets import Roots
from tests.enumeration import upset_tables
from tests.panel.simulated import FILES, NAMES, PANEL, POLICY, impact_only, policy, proposals, rated, with_members

FRESH = proposals(np.random.default_rng(99), 2000)


def test_the_panels_policy_is_stated_learned_and_read_on_the_card():
    model = ncs.learn(PANEL, constraints=POLICY).model
    assert (model.sort(PANEL.scores) == policy(PANEL.scores)).mean() > 0.9
    card = card_html(model, sentences=False)
    for text in ("Science</small> 2 of 3", "Impact</small> 1 of 2", "Feasibility</small> 2 of 3"):
        assert card.count(text) == 1
    assert (card.count("≥\u00a02.5"), card.count("≥\u00a03.2"), "○" in card) == (8, 8, False)
    assert "Impact: 1 or more of Regional benefit at least 3.2 and Dissemination at least 3.2" in model.describe()


def test_stated_groups_outlast_noise_but_not_a_real_further_demand():
    noisy = rated(1, 60)
    assert (ncs.learn(noisy, constraints=POLICY).model.sort(FRESH) == policy(FRESH)).mean() > 0.97

    def original_too(scores):
        return np.minimum(policy(scores), sum(scores[:, 0] >= mark for mark in (2.5, 3.2, 3.9)))

    assert (
        ncs.learn(rated(2, 300, original_too), constraints=POLICY).model.sort(FRESH) == original_too(FRESH)
    ).mean() > 0.97


def test_a_shared_pass_mark_outlasts_an_edit_and_missing_scores():
    table = rated(3, 30).with_score("P3-1", "Method", np.nan)
    first = ncs.learn(table, constraints=POLICY[:3]).model
    for keywords in ({"follow": first}, {"near": first}, {"additivity": 1}, {"variant": "ncs", "veto": True}):
        assert all(len(set(each)) == 1 for each in ncs.learn(table, constraints=POLICY, **keywords).model.profiles)


@pytest.mark.parametrize(
    ("belief", "message"),
    [
        (ncs.SameThreshold(["Impact", "Cost (k€)"]), "need one scale"),
        (ncs.SameThreshold("Impact"), "two criteria"),
        (ncs.AtLeast(3, ["Impact", "Jobs"]), "cannot be needed"),
        (ncs.AtLeast(1, []), "Name the criteria"),
    ],
)
def test_a_belief_that_makes_no_sense_is_refused(belief, message):
    with pytest.raises(ncs.InputError, match=message):
        ncs.learn(ncs.example("committee"), constraints=[belief])


@pytest.mark.parametrize("groups", ["aabb", "aaab", "    ", "ab a"])
def test_groups_on_a_card_say_exactly_what_the_upset_does(groups):
    criteria, shown = tuple(Criterion(str(i), group=each.strip()) for i, each in enumerate(groups)), 0
    for truth in upset_tables(4):
        if found := grouped(criteria, Roots.of(4, np.flatnonzero(truth))):
            shown += 1
            for mask, enough in enumerate(truth):
                shares = all((mask & each.group).bit_count() >= each.count for each in found.shares)
                assert enough == (shares and all(mask & gap for gap in found.besides))
    assert shown


def test_only_wide_disagreements_across_a_threshold_are_flagged():
    model = ncs.learn(PANEL, constraints=POLICY).model
    marks = [profile[0].low for profile in model.profiles]
    expected = {
        (project, name)
        for name in NAMES
        for project, reviews in zip(PANEL.names, PANEL.reviews[name], strict=True)
        for own in [[float(score) for _, score in reviews]]
        if max(own) - min(own) >= 2 and any(min(own) < mark <= max(own) for mark in marks)
    }
    found = ncs.disagreements(model, PANEL)
    assert set(zip(found["project"], found["criterion"], strict=True)) == expected
    assert found.iloc[0].tolist() == ["P26-02", "Method", "R8: 3 | R2: 2 | R9: 1", "2", "reserve", "reserve"]


def test_the_panels_harsh_member_is_found():
    found = ncs.compare_members(ncs.read_table(FILES / "panel-members.csv"))
    assert found["tendency"].to_dict() == {f"Member {each}": "harsh" if each == "D" else "" for each in "ABCDEFG"}
    assert found["leniency"].idxmin() == found["agreement"].idxmin() == "Member D"


def test_a_harsh_one_of_six_who_each_rate_half_is_found_nine_times_in_ten():
    assert sum(ncs.compare_members(with_members(seed))["leniency"].idxmin() == "Member 1" for seed in range(20)) >= 18


def test_a_member_who_drew_the_weak_projects_is_not_harsh():
    table = with_members(0, share=1, harshness=0)
    strong = table.names_of(np.flatnonzero(policy(table.scores) > 0))
    assert not ncs.compare_members(table.with_votes({"Member 1": dict.fromkeys(strong, -1)}))["tendency"].any()


def test_the_agenda_adopts_only_what_is_agreed_and_puts_a_split_first():
    split = {f"Member {each}": {"P26-01": 3 * (each in "ABC")} for each in "ABCDEFG"}
    table = PANEL.with_votes(split).with_ratings({"P26-02": "reject"})
    model = ncs.learn(table, constraints=POLICY).model
    found, verdicts = ncs.agenda(table, constraints=POLICY, model=model), model.assign(table)
    assert sorted([*found.agreed, *found.to_discuss.index, "P26-02"]) == sorted(table.names)
    assert (found.to_discuss.index[0], found.to_discuss["apart"].iloc[0]) == ("P26-01", pytest.approx(3 * 12 / 21))
    assert len(found.agreed) > 15
    for project, label in found.agreed.items():
        assert verdicts[project] == label and (table.votes[table.row(project)] == table.category(label)).sum() >= 4


def test_noise_is_no_change_of_policy():
    found = ncs.compare_rounds(ncs.example("panel"), ncs.read_table(FILES / "panel-next-year.csv"))
    assert (found.changed, found.ratings, found.projects) == (False, 50, 120)
    assert len(found.verdicts) > 10
    assert not ncs.compare_rounds(rated(4, 60), rated(5, 60, mean=3.7)).changed


def test_a_changed_policy_is_found():
    later = ncs.read_table(FILES / "panel-next-year.csv")
    stricter = np.where(later.rated, policy(later.scores, 0.6), -1)
    found = ncs.compare_rounds(ncs.example("panel"), replace(later, lowest=stricter, highest=stricter))
    assert found.changed and found.shift < -0.3
    assert ncs.compare_rounds(rated(6, 120), rated(7, 120, impact_only)).changed
    assert ncs.compare_rounds(rated(6, 120), rated(7, 9, impact_only)).chance is None


def test_pooling_keeps_both_rounds_whole_and_a_project_once():
    later = replace(rated(8, 3), names=("P26-01", "P26-02", "New"))
    later = replace(later, criteria=later.criteria[::-1], scores=later.scores[:, ::-1])
    both = ncs.pool_tables(PANEL, later, names=("2026", "2027"))
    assert (both.names[60:], both.extras["Round"][59:61]) == (
        ("P26-01 (2027)", "P26-02 (2027)", "New"),
        ("2026", "2027"),
    )
    assert np.array_equal(both.scores[60:], rated(8, 3).scores) and np.array_equal(both.votes[:60], PANEL.votes)
    assert len(ncs.pool_tables(PANEL, PANEL)) == 60
    with pytest.raises(ncs.InputError, match="same criteria"):
        ncs.pool_tables(PANEL, ncs.example("committee"))


def test_the_committees_own_rating_outweighs_a_few_members_medians():
    table = Table.of([Criterion("a")], np.arange(5.0), ("no", "yes"), [0, 1, -1, -1, -1])
    table = table.with_votes({"Ann": dict.fromkeys(("p3", "p4", "p5"), 0)})
    assert ncs.learn(table).overruled == ["p3", "p4", "p5"]
    assert ncs.learn(table.with_ratings({"p3": "no", "p4": "no"})).overruled == ["p2"]
