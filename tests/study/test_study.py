from dataclasses import replace

import pytest

from ncs_core.constraints import Coalition, Heavier, Limit, Quota, Threshold
from ncs_core.errors import InputError
from ncs_core.examples import example, intro_model
from ncs_core.learning import COMPLETIONS, METHODS, VARIANTS, Settings
from ncs_core.study import Standing, Study
from ncs_core.study.choices import fitted
from ncs_core.study.columns import WORDS, ColumnChoice, column_choices, with_columns
from ncs_core.tables import empty_table, set_categories

COST = "Cost (k€)"


def near(study):
    return (earlier := study.task[-1]) and earlier.model


def edited(study, was, **changes):
    """One column changed in the dialog, or with no changes removed."""
    choices = [replace(each, **changes) if each.was == was else each for each in column_choices(study.table)]
    return with_columns(study, [each for each in choices if changes or each.was != was])


@pytest.fixture
def bound(committee):
    constraints = [
        Threshold("Strategic fit", "★★★", at_least="good"),
        Coalition(("Impact", "Jobs"), category="★★"),
        Heavier("Impact", COST),
        Quota("★★★", at_most=3000, weight=COST),
    ]
    return committee.with_constraints(constraints).with_limits([Limit(at_most=9, weight=COST, group=("Jobs", "2"))])


def test_an_edit_hides_the_model_until_it_is_solved_again(committee):
    study = committee.with_table(committee.table.with_score("Solar roofs", "Jobs", 99))
    assert (study.standing, study.model, near(study)) == (Standing.EDITED, None, committee.model)
    assert study.solve().model == committee.model


def test_an_edit_that_leaves_the_ratings_alone_leaves_the_rule():
    study = Study("Conflicts", example("committee-conflicts"))
    study, table = study.with_result(study.solve()), study.table
    for same in (
        table.with_score("Ring road", "Jobs", 9),
        table.take(range(24, -1, -1)),
        table.with_lock("Solar roofs"),
    ):
        edited = study.with_table(same)
        assert (edited.model, set(edited.current.overruled)) == (study.model, set(study.current.overruled))
    assert study.with_table(table.with_lock(study.current.overruled[0])).due


def test_an_edit_that_breaks_the_model_gets_one_that_fits(committee):
    given = committee.model.assign(committee.table)["Skate park"]
    study = committee.with_table(committee.table.with_ratings({"Skate park": "★" if given != "★" else "★★"}))
    assert study.solve().overruled == []


def test_new_settings_solve_afresh(committee):
    assert committee.with_settings(replace(committee.settings, time_limit=5)).model == committee.model
    study = committee.with_settings(Settings(variant="uv"))
    assert (study.model, near(study)) == (None, None)
    assert near(study.with_table(study.table.with_score("Ring road", "Jobs", 9))) is None


def test_the_introductory_example_follows_from_its_first_edit(intro):
    assert (intro.fixed, intro.due) == (False, False)
    assert intro.with_table(intro.table.with_score("p1", "c", 0)).solve().model == intro_model()
    assert intro.with_table(intro.table.with_ratings({"p1": "★★★"})).solve().overruled == []


def test_a_model_learned_from_nothing_is_not_kept(committee):
    blank = Study("Blank", committee.table.with_ratings(dict.fromkeys(committee.table.names)), committee.settings)
    blank = blank.with_result(blank.solve())
    assert (blank.model, blank.due) == (None, False)
    assert near(blank.with_table(committee.table)) is None


def test_a_model_of_another_table_is_refused(committee):
    with pytest.raises(InputError, match="other criteria"):
        committee.with_model(intro_model())


def test_constraints_limits_and_the_model_follow_a_renamed_column(bound):
    study = edited(bound, COST, header="Price")
    assert study.constraints[2:] == (Heavier("Impact", "Price"), Quota("★★★", at_most=3000, weight="Price"))
    assert study.limits[0].weight == "Price"
    assert near(study).profiles == near(bound).profiles


def test_two_columns_can_swap_names(bound):
    swap = {"Impact": "Jobs", "Jobs": "Impact"}
    study = with_columns(bound, [replace(c, header=swap.get(c.was, c.was)) for c in column_choices(bound.table)])
    assert study.table.to_frame()["Jobs"]["Solar roofs"] == 8.5
    assert study.constraints[2] == Heavier("Jobs", COST)


def test_constraints_go_with_their_column(bound):
    assert edited(bound, COST).constraints == bound.constraints[:2]
    assert edited(bound, COST).limits == ()


def test_a_new_column_does_not_inherit_from_a_removed_namesake(bound):
    choices = [each for each in column_choices(bound.table) if each.was != COST]
    study = with_columns(bound, [*choices, ColumnChoice(COST, "More is better")])
    assert study.constraints == bound.constraints[:2]
    assert study.table.to_frame()[COST].isna().all()


def test_an_ignored_criterion_still_serves_as_a_weight(bound):
    study = edited(bound, COST, kind="Not a criterion")
    assert [each.kind for each in study.constraints] == ["threshold", "coalition", "quota"]
    assert study.limits == bound.limits


def test_constraints_follow_renamed_categories_and_go_with_removed_ones(bound):
    study = edited(bound, "Rating", order="no < maybe < yes")
    assert [getattr(each, "category", None) for each in study.constraints] == ["yes", "maybe", None, "yes"]
    assert near(study).categories == ("no", "maybe", "yes")
    unrated = bound.with_table(bound.table.with_ratings(dict.fromkeys(bound.table.names)))
    assert unrated.with_table(set_categories(unrated.table, ["★", "★★"])).constraints == bound.constraints[1:3]


def test_a_threshold_goes_with_its_word():
    study = edited(Study("New", empty_table()), "Criterion 1", kind=WORDS, order="low < high")
    study = study.with_constraints([Threshold("Criterion 1", "★★", at_least="high")])
    assert [each.at_least for each in edited(study, "Criterion 1", order="small, large").constraints] == ["large"]
    assert edited(study, "Criterion 1", order="small < medium < large").constraints == ()


@pytest.mark.parametrize(
    ("was", "changes", "message"),
    [
        ("Rating", {}, "Rating must stay"),
        ("Jobs", {"kind": "The rating"}, "Rating must stay"),
        ("Jobs", {"header": "Impact"}, "Two columns"),
        ("Jobs", {"kind": WORDS}, "worst to best"),
    ],
)
def test_a_bad_change_of_columns_is_refused(committee, was, changes, message):
    with pytest.raises(InputError, match=message):
        edited(committee, was, **changes)


def test_every_choice_in_the_settings_is_honoured_and_leaves_them_workable(intro):
    options = {"variant": VARIANTS, "method": METHODS, "completion": COMPLETIONS}
    options |= {"additivity": (None, 1, 2, 3), "veto": (False, True)}
    reached, waiting = set(), [Settings()]
    while waiting:
        if (settings := waiting.pop()) in reached:
            continue
        reached.add(settings)
        settings.check(intro.table)
        for field, values in options.items():
            for value in values:
                waiting.append(fitted(replace(settings, **{field: value}), field))
                assert getattr(waiting[-1], field) == value
    assert {each.method for each in reached} == set(METHODS)


def test_words_typed_for_a_column_make_its_scale():
    typed = ColumnChoice("Risk", "More is better", "high, low").given(None)
    assert typed.scale == "high < low"
    assert replace(typed, kind="Less is better").given(typed).scale == "min"
