"""The committee's questions, asked in the browser as a facilitator would ask them."""

from importlib.resources import files

import pytest
from playwright.sync_api import expect

from tests.browser import driver

EXAMPLES = files("ncs_core.examples")


def fill(page, label, text):
    box = page.get_by_role("textbox", name=label).locator("visible=true")
    box.fill(text)
    box.press("Enter")
    driver.wait_idle(page)


def select_within(page, amount):
    driver.go_to(page, "Portfolio")
    fill(page, "Amount", amount)
    driver.shows(page, "The best selection has")


@pytest.mark.parametrize(("round_", "changes"), [(1, 2), (2, 3), (3, 1), (4, 3)])
def test_a_floss_round_from_conflict_to_selection(page, shared, round_, changes):
    driver.upload(page, shared / f"cases/floss-round{round_}.csv")
    driver.shows(page, f"{changes} must change")
    driver.go_to(page, "Conflicts")
    driver.shows(page, "Every rule that satisfies the rest gives")
    driver.button(page, "Apply").first.click()
    driver.shows(page, "No ratings conflict")
    driver.go_to(page, "Portfolio")
    driver.click(page, "Limit the selection")
    fill(page, "At most", "5")
    driver.shows(page, "The best selection has 5 projects")
    driver.go_to(page, "Workbench")
    driver.shows(page, "This rule restores all")


def test_a_richer_rule_keeps_every_rating(page, shared):
    driver.upload(page, shared / "cases/floss-round1.csv")
    driver.go_to(page, "Conflicts")
    driver.click(page, "Use Uc-NCS with veto")
    driver.shows(page, "No ratings conflict")
    driver.go_to(page, "Workbench")
    driver.shows(page, "veto ")
    driver.click(page, "In words")
    driver.shows(page, "A veto rules out")


def test_the_committee_locks_repairs_rates_and_selects(page):
    driver.upload(page, EXAMPLES / "committee-conflicts.csv")
    driver.go_to(page, "Conflicts")
    driver.shows(page, "2 smallest repairs")
    driver.click(page, "Open data portal")
    driver.shows(page, "1 smallest repair,")
    driver.click(page, "Apply")
    driver.shows(page, "No ratings conflict")

    driver.go_to(page, "Projects")
    driver.choose(page, "Project", "Skate park")
    driver.shows(page, "Rules that fit give ★ or ★★")
    page.get_by_text("Possible thresholds").click()
    driver.click(page, "Hasse diagram")
    driver.click(page, "What to discuss next")
    driver.shows(page, "Discuss next: Night buses")
    driver.click(page, "★★★")
    expect(page.get_by_role("heading", name="Night buses")).to_have_count(0)

    select_within(page, "800")
    driver.shows(page, "3 rated ★★★")
    driver.click(page, "Set a quota on the rule")
    fill(page, "At most", "8")
    driver.shows(page, "At most 8 projects reach ★★★")
    driver.go_to(page, "Conflicts")
    driver.shows(page, "“At most 8 projects reach ★★★” together")


def test_a_belief_binds_the_rule(page):
    driver.click(page, "Beliefs")
    page.get_by_text("Threshold", exact=True).click()
    driver.choose(page, "The threshold on", "d")
    page.get_by_role("textbox", name="Is at least").fill("2,75")
    fill(page, "Is at most", "2.75")
    driver.shows(page, "The ★★ threshold on d is exactly 2.75")
    expect(driver.field(page, "d for ★★")).to_have_value("≥ 2.75")
    driver.click(page, "Remove")
    driver.shows(page, "Removed “The ★★ threshold on d is exactly 2.75”.")
    expect(driver.button(page, "Remove")).to_have_count(0)


def test_a_rule_entered_by_hand_sorts_a_table_without_ratings(page, tmp_path):
    (path := tmp_path / "new.csv").write_text("Project,a,b,Rating\nscale,max,max,* < **\nx,1,5,\ny,4,2,\n")
    driver.upload(page, path)
    driver.shows(page, "enter a rule by hand")
    driver.type_on_card(page, "a for ★★", "3")
    driver.click(page, "Use points instead")
    driver.type_on_card(page, "Points needed for ★★", "1")
    driver.click(page, "Adopt")
    driver.go_to(page, "Projects")
    driver.choose(page, "Project", "y")
    driver.shows(page, "y gets ★★: it has a at least 3")


def test_a_kind_of_rule_is_adopted(page):
    driver.go_to(page, "Kinds of rule")
    driver.button(page, "Adopt").first.click()
    driver.wait_idle(page)
    driver.go_to(page, "Workbench")
    driver.shows(page, "MR-Sort")
    expect(driver.field(page, "Points of a")).to_be_visible()
