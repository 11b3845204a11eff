"""A rule that people chose stays, and whatever goes against it is shown or asked about."""

import pytest
from playwright.sync_api import expect

from ncs_core.constraints import Threshold
from ncs_core.examples import example, intro_model
from ncs_core.study import Study
from tests.browser import driver
from tests.browser.driver import button, change_line, click, go_to, shows, text_of
from tests.browser.stored import Stored


@pytest.fixture
def stored(server, page):
    return Stored(server, page)


def try_threshold(page, text):
    driver.type_on_card(page, "d for ★★★", text)


def test_a_kept_scenario_outlasts_adopt_and_later_ratings(page, stored):
    try_threshold(page, "8.2")
    click(page, "Keep as a scenario")
    click(page, "Keep")
    expect(driver.headline(page)).to_have_text("This rule restores all 6 ratings")
    go_to(page, "Scenarios")
    click(page, "Open as a draft")
    shows(page, "Draft: ")
    click(page, "Adopt")
    assert (stored.study.fixed, len(stored.study.scenarios)) == (True, 1)
    click(page, "Undo")
    for row in range(3):
        driver.edit_cell(page, row, 1, "** or worse")
    table = stored.study.table
    go_to(page, "Scenarios")
    shows(page, "The ★★★ threshold on d is 8.2")
    click(page, "Adopt")
    assert stored.study.table == table != example("intro")
    assert "d at least 8.2" in stored.study.model.describe()


def test_a_saved_rule_stays_for_new_projects(page, stored, tmp_path):
    intro_model().save(tmp_path / "rule.json")
    (tmp_path / "new.csv").write_text("Project,a,b,c,d\nx,9,9,9,9\ny,1,1,1,1\n")
    driver.upload(page, tmp_path / "rule.json", tmp_path / "new.csv")
    shows(page, "This rule is fixed.")
    expect(button(page, "Learn the rule")).to_be_disabled()
    driver.edit_cell(page, 0, 1, "*")
    expect(change_line(page)).to_have_text("x rated ★. The fixed rule stays. It goes against x.")
    click(page, "Settings")
    driver.choose(page, "Variant", "Uv-NCS")
    page.keyboard.press("Escape")
    assert stored.study.model == intro_model()

    page.get_by_role("link", name="See the ways out").click()
    shows(page, "The fixed rule goes against 1 rating")
    assert "No ratings conflict" not in text_of(page)
    click(page, "Learn the rule again")
    shows(page, "No ratings conflict")
    assert (stored.study.fixed, stored.study.result.overruled) == (False, [])


def test_a_rule_that_breaks_a_belief_is_asked_about_and_then_marks_it(page, stored):
    stored.open(Study.introductory().with_constraints([Threshold("d", "★★★", at_least=8)]))
    try_threshold(page, "7.5")
    for answer, revision in (("Cancel", 0), ("Go ahead", 1)):
        click(page, "Adopt")
        shows(page, "The rule would break “The ★★★ threshold on d is at least 8”.")
        click(page, answer)
        assert stored.saved.revision == revision
    click(page, "Beliefs")
    shows(page, "broken by the fixed rule")


def test_a_vote_on_a_locked_project_is_asked_about(page, stored):
    study = Study("Locked", example("intro").with_lock("p1").with_votes({"Ann": {"p1": 0}}))
    stored.open(study, "room")
    driver.choose(page, "Project under discussion", "p1")
    click(page, "Adopt the median: ★")
    shows(page, "p1 is locked at ★★, and would be ★.")
    assert stored.rating("p1") == "★★"
    click(page, "Go ahead")
    assert stored.rating("p1") == "★"


def test_a_room_without_ratings_has_no_rule(page, stored):
    table = example("intro")
    stored.open(Study("Unrated", table.with_ratings(dict.fromkeys(table.names))), "room")
    shows(page, "There is no rule until a project is rated.")
    page.get_by_role("tab", name="Report").click()
    expect(page.get_by_role("link", name="Study file")).to_be_visible()
    expect(button(page, "Report (HTML)")).to_have_count(0)


def test_advised_scores_lift_a_rated_project_or_say_what_holds_it_down(page, stored):
    go_to(page, "Projects")
    driver.choose(page, "Project", "p3")
    shows(page, "d from 3 to 8")
    shows(page, "Its rating of ★★ holds it down")
    click(page, "Try it")
    shows(page, "1 project moves, and no rating would break")
    click(page, "Drop")
    driver.edit_cell(page, 2, 6, "8")
    expect(change_line(page)).to_contain_text("These scores earned p3 ★★★, but its rating of ★★ holds it down.")
    click(page, "Try the way up: rate it ★★★")
    assert (stored.rating("p3"), stored.study.model) == ("★★★", intro_model())
