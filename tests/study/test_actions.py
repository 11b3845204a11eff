"""An action changes what it names and nothing else, and says so."""

from dataclasses import replace

import pytest

from ncs_core.analysis import Repair, improvements
from ncs_core.constraints import Coalition, Limit, Quota, Required
from ncs_core.errors import InputError, StaleRevision
from ncs_core.examples import example
from ncs_core.family import Family
from ncs_core.model.edits import with_threshold
from ncs_core.problem import Span
from ncs_core.study import Study, actions
from ncs_core.study.changes import SetCoalition, SetRating, SetScore, SetThreshold
from ncs_core.study.columns import ColumnChoice, column_choices
from ncs_core.study.grid import Grid
from ncs_core.study.outcome import outcome_of
from ncs_core.words.changes import outcome_sentences

STRICTER = (SetThreshold("d", "★★★", "8.6"),)


def after(study, action, *arguments):
    """With its solve done."""
    study = action(study, *arguments).study
    return study.with_result(study.solve()) if study.due else study


def said(study, action, *arguments):
    outcome = outcome_of(study, after(study, action, *arguments))
    return f"{action(study, *arguments).line} {outcome_sentences(outcome)}"


def columns(study, without=(), added=(), **changes):
    """The arguments of `edit_columns`."""
    seen = column_choices(study.table)
    kept = [replace(each, **changes.get(each.was, {})) for each in seen if each.was not in without]
    return seen, [*kept, *(ColumnChoice(name, "More is better") for name in added)]


@pytest.fixture
def fixed(intro):
    return intro.with_model(intro.model)


@pytest.mark.parametrize(
    "call",
    [
        (actions.rate, "p1", "★"),
        (actions.add_constraint, Required("c")),
        (actions.set_setting, "variant", "uv"),
        (actions.set_setting, "additivity", 1),
        (actions.set_setting, "strict", True),
        (actions.lock, "p1", True),
        (actions.apply_repair, Repair((("p5", "★"),))),
        (actions.remove_projects, [f"p{n}" for n in range(1, 7)]),
        (actions.adopt, (SetScore("p5", "d", "0"),)),
    ],
    ids=lambda call: call[0].__name__,
)
def test_a_fixed_rule_outlasts_whatever_disagrees(fixed, call):
    study = after(fixed, *call)
    assert study != fixed and (study.fixed, study.model) == (True, fixed.model)


def test_what_disagrees_with_a_fixed_rule_is_marked(fixed):
    assert said(fixed, actions.rate, "p1", "★") == "p1 rated ★. The fixed rule stays. It goes against p1."
    assert said(fixed, actions.add_constraint, Required("c")).endswith("It goes against “c is required”.")
    study = after(after(fixed, actions.rate, "p1", "★★★"), actions.add_constraint, Required("c"))
    assert (study.headline, study.question.broken) == ("This rule restores 5 of 6 ratings", [Required("c")])
    assert after(study, actions.learn_again).question.broken == []


def test_with_no_ratings_nothing_can_be_learned_over_a_fixed_rule(fixed):
    unrated = fixed.with_table(fixed.table.with_ratings(dict.fromkeys(fixed.table.names)))
    with pytest.raises(InputError, match="nothing to learn from"):
        actions.learn_again(unrated)
    assert unrated.model == fixed.model


def test_a_fixed_rule_is_carried_over_changes_of_columns_that_it_does_not_use(fixed):
    edit = actions.edit_columns(fixed, *columns(fixed, without=["c"], added=["e"], a={"header": "Impact"}))
    assert (edit.objections, edit.study.fixed) == ((), True)
    assert edit.study.model.describe() == fixed.model.describe().replace("- a at", "- Impact at")
    assert edit.study.model.assign(edit.study.table).equals(fixed.model.assign(fixed.table))


@pytest.mark.parametrize("change", [{"without": ["d"]}, {"d": {"kind": "Less is better"}}])
def test_a_change_of_columns_that_a_fixed_rule_cannot_outlast_is_asked_about(intro, fixed, change):
    assert "fixed rule" in actions.edit_columns(fixed, *columns(fixed, **change)).objections[0]
    assert actions.edit_columns(intro, *columns(intro, **change)).objections == ()


def test_columns_are_not_edited_from_an_outdated_list(intro):
    with pytest.raises(StaleRevision):
        actions.edit_columns(after(intro, actions.edit_columns, *columns(intro, added=["e"])), *columns(intro))


def test_breaking_a_lock_or_a_belief_is_asked_about(intro, fixed):
    bound = after(after(intro, actions.lock, "p5", True), actions.add_constraint, Coalition(("b", "d")))
    assert actions.adopt(bound, (SetThreshold("c", "★★★", "9"),)).objections == ()
    for edit, reason in (
        (actions.adopt(bound, STRICTER), "overrule the locked rating of p5"),
        (actions.adopt(bound, (SetCoalition(("b", "d"), None, False),)), "break “b and d together are enough”"),
        (actions.adopt(bound, (SetRating("p5", None),)), "p5 is locked at ★★★"),
        (actions.adopt(bound, (SetRating("p1", None),)), "p1 would no longer be rated"),
        (actions.rate(bound, "p5", ("★", "★★")), "p5 is locked at ★★★, and would be ★★ or worse"),
        (actions.choose_family(fixed, Family(veto=True)), "fixed rule"),
    ):
        assert reason in " ".join(edit.objections)


def test_adopting_a_scenario_changes_only_what_it_lists(intro):
    study = after(intro, actions.keep_scenario, "Stricter", STRICTER)
    for project, label in (("p1", ("★★", "★★★")), ("p2", ("★", "★★")), ("p3", ("★", "★★"))):
        study = after(study, actions.rate, project, label)
    adopted = after(study, actions.adopt, study.scenarios[0].changes)
    assert (adopted.table, adopted.scenarios, adopted.fixed) == (study.table, study.scenarios, True)
    assert adopted.model == with_threshold(study.model, 1, 3, Span(8.6, float("inf")))


def test_a_scenario_follows_renames_and_says_what_no_longer_applies(intro):
    changes = (*STRICTER, SetScore("p1", "c", "0"), SetRating("p2", ("★★", "★★")), SetScore("p6", "a", "1"))
    study = after(intro, actions.keep_scenario, "", changes)
    study = after(study, actions.edit_columns, *columns(study, d={"header": "Jobs"}, Category={"order": "C < B < A"}))
    study = after(study, actions.edit_cells, Grid(study.table).take({1: {"c0": "Tram"}, 6: {"c0": "New"}}))
    study = after(study, actions.remove_projects, ["p6"])
    edit = actions.adopt(study, study.scenarios[0].changes)
    assert edit.study.table == study.table.with_score("p1", "c", 0).with_ratings({"Tram": "B"})
    assert "Jobs at least 8.6" in edit.study.model.describe()
    assert edit.objections == ("This no longer applies, and is left out: p6 scores 1 on a.",)


def test_a_draft_holds_one_change_of_each_thing(intro):
    twice = intro.trial.amended(STRICTER, SetThreshold("d", "★★★", "1"))
    assert twice == (SetThreshold("d", "★★★", "1"),)
    assert intro.trial.amended(twice, SetThreshold("d", "★★★", "8")) == ()


def test_adopting_only_scores_leaves_the_rule_following(intro):
    assert not after(intro, actions.adopt, (SetScore("p1", "a", "9"),)).fixed


def test_an_action_that_is_repeated_changes_nothing_more(intro):
    belief, other = Required("d"), Quota("★★★", at_most=3)
    study = after(after(intro, actions.add_constraint, belief), actions.add_constraint, other)
    study = after(after(study, actions.lock, belief, True), actions.add_limit, Limit(at_most=2))
    assert after(study, actions.add_constraint, belief) == study
    for call in ((actions.withdraw, belief), (actions.remove_limit, Limit(at_most=2))):
        once = after(study, *call)
        assert study != once == after(once, *call) and other in once.constraints


def test_the_line_says_who_else_moved():
    study = Study("Committee", example("committee-conflicts"))
    study, others = study.with_result(study.solve()), 0
    for project in study.table.names_of((~study.table.rated).nonzero()[0]):
        for label in study.table.categories:
            rated = after(study, actions.rate, project, label)
            was, now = (each.model.assign(study.table).drop(project) for each in (study, rated))
            assert dict(outcome_of(study, rated).moved) == now[was != now].to_dict()
            assert outcome_of(study, rated).rule_changed == (rated.model != study.model)
            others += (was != now).sum()
    assert others
    study = after(Study("Committee", example("committee")), actions.learn_again)
    line = "Night buses rated ★. The rule changed, and no other project moved."
    assert said(study, actions.rate, "Night buses", "★") == line


@pytest.mark.parametrize(
    "change", [{"added": ["e"], "a": {"header": "Impact"}}, {"a": {"header": "d"}, "d": {"header": "a"}}]
)
def test_new_names_are_no_change_of_the_rule(intro, change):
    assert said(intro, actions.edit_columns, *columns(intro, **change)).endswith(". The rule stays.")


def test_the_line_of_a_typed_cell(fixed):
    line = said(fixed, actions.edit_cells, Grid(fixed.table).take({2: {"c4": "8,5"}}))
    assert line.startswith("p3: d from 3 to 8.5. The fixed rule stays, and 1 project moved: p3 to ★★★.")


def test_a_rating_that_holds_down_the_advised_scores_is_named_and_can_be_lifted(intro):
    ((criterion, score),) = improvements(intro.model, intro.table, "p3")[0].scores.items()
    study = intro.with_table(intro.table.with_score("p3", criterion, score))
    study = study.with_result(study.solve())
    outcome = outcome_of(intro, study)
    assert (outcome.held, outcome.rule_changed) == ([("p3", "★★★")], True)
    lifted = after(study, actions.lift, "p3", "★★★", outcome.earlier)
    assert (lifted.model, lifted.result.overruled, lifted.fixed) == (intro.model, [], False)


def test_changes_are_listed_with_the_values_that_the_rule_has(intro):
    changes = ()
    typed = [("★★★", "7,50", False), ("★★", "8", False), ("★★", "9", True)]
    for category, text, veto in typed:
        changes = intro.trial.amended(changes, SetThreshold("a", category, text, veto))
    assert [each.to for each in changes] == ["8", "8", "8"]
    assert intro.trial.amended((), SetScore("p1", "a", " 3,50"))[0].to == "3.5"


def test_a_project_that_the_rule_lifts_is_not_said_to_be_held_down(fixed):
    scores = tuple(SetScore("p1", name, "10") for name in "abcd")
    outcome = outcome_of(fixed, after(fixed, actions.adopt, scores))
    assert (outcome.moved, outcome.overruled, outcome.held) == ([("p1", "★★★")], ["p1"], [])
