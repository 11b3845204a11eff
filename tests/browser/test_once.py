"""Over a slow network, each thing that a person does counts once, and nothing else counts."""

import pytest
from playwright.sync_api import expect

from ncs_core.constraints import Required
from ncs_core.examples import example
from ncs_core.study import Study, actions
from ncs_core.study.file import study_from_json
from tests.browser import driver
from tests.browser.driver import button, change_line, click, click_twice, shows, text_of

COMMITTEE = Study("Committee", example("committee"))


def test_discuss_next_stays_on_that_project(slow):
    slow.open(COMMITTEE, "room")
    for _ in range(4):
        proposed = text_of(slow.page.locator(".st-key-discuss-next p").first).removeprefix("Discuss next: ")
        click(slow.page, f"Discuss next: {proposed}")
        slow.page.wait_for_timeout(1200)  # for the timers' reruns, which carry the old choice
        assert slow.room.project == proposed


def test_the_last_choice_of_a_setting_stays_and_each_is_one_step(slow):
    page = slow.page
    click(page, "Settings")
    for turn in range(6):
        label, option = [("Completion", "Tmax"), ("Weights", "Points (MR-Sort)")][turn % 2]
        driver.choose(page, label, option)
        settings = slow.study.settings
        assert (settings.completion, settings.additivity) == [("max", None), ("recommended", 1)][turn % 2]
    assert slow.saved.revision == 6


@pytest.mark.parametrize("slow", [0, 300], indirect=True)
def test_a_repeated_click_is_one_action(slow):
    beliefs = tuple(map(Required, "abd"))
    slow.open(Study.introductory().with_constraints(beliefs))
    click(slow.page, "Beliefs")
    click_twice(button(slow.page, "Remove").first, 200)
    assert slow.study.constraints == beliefs[1:]

    slow.open(COMMITTEE, "projects")
    click(slow.page, "What to discuss next")
    click_twice(button(slow.page, "★★"), 350)
    assert (slow.study.table.rated.sum(), slow.saved.revision) == (21, 1)
    expect(change_line(slow.page)).to_contain_text("Night buses rated ★★. The rule")


@pytest.mark.parametrize("slow", [0, 300], indirect=True)
def test_an_edit_and_the_click_straight_after_it_both_count(slow):
    page = slow.page
    for text, enter in (("0,5", True), ("0,25", False)):
        driver.select_cell(page, 0, 5)
        page.keyboard.press("Enter")
        page.locator("textarea.gdg-input").fill(text)
        spot = page.get_by_role("link", name="Conflicts").bounding_box()
        if enter:
            page.keyboard.press("Enter")
        page.mouse.click(spot["x"] + 20, spot["y"] + 10)
        shows(page, "No ratings conflict")
        driver.wait_idle(page)
        assert slow.study.table.scores[0, 2] == float(text.replace(",", "."))
        driver.go_to(page, "Workbench")

    driver.type_on_card(page, "a for ★★★", "7.1")
    driver.type_on_card(page, "a for ★★★", "plenty", enter=False)
    click(page, "Adopt")
    assert "'plenty' is not a number" in text_of(page)
    driver.type_on_card(page, "a for ★★★", "7.25", enter=False)
    button(page, "Adopt").click(delay=80)
    expect(change_line(page)).to_contain_text("Adopted “The ★★★ threshold on a is 7.25”.")
    assert "a at least 7.25" in slow.study.model.describe()


def test_a_typed_number_and_start_both_count(slow):
    page = driver.visit(slow.page, f"{slow.server.url}/experiments")
    driver.free_design(page)
    page.get_by_role("spinbutton", name="Iterations").fill("700")
    button(page, "Start 45 runs").click(delay=80)
    shows(page, "of 6,300 runs")
    button(page, "Stop").click()
    shows(page, "Stopped after")


def test_undo_takes_back_the_last_edit_that_is_seen(slow):
    page = slow.page
    driver.edit_cell(page, 0, 5, "1")
    driver.edit_cell(page, 1, 5, "oops")
    shows(page, "'oops' is not a number")
    click(page, "Undo")
    assert "oops" not in text_of(page) and slow.study.table.scores[0, 2] == 1

    driver.go_to(page, "Studies")
    click(page, "Rename")
    page.get_by_role("textbox", name="New name").fill("Renamed")
    click(page, "Save the name")
    driver.go_to(page, "Workbench")
    click(page, "Undo")
    expect(change_line(page)).to_contain_text("Undone: p1: c from 6 to 1.")
    assert (slow.study.name, slow.study.table) == ("Renamed", example("intro"))


def test_a_download_outlasts_any_number_of_redraws_and_is_its_owners_alone(slow, visitor):
    page, stranger = slow.page, driver.visit(visitor(), slow.server.url)
    click(page, "Download")
    link = page.get_by_role("link", name="Study file").evaluate("link => link.href")
    page.keyboard.press("Escape")
    for text in "123":
        driver.edit_cell(page, 0, 5, text)
    assert study_from_json(page.request.get(link).body()).study.table.scores[0, 2] == 3
    assert stranger.request.get(link).status == 404


def test_points_typed_with_tab_are_adopted_and_a_draft_outlasts_a_reload(slow):
    page = slow.page
    click(page, "Use points instead")
    driver.type_on_card(page, "Points of a", "13", enter=False)
    for text in ("4,5", "7.25", "12"):  # the answers arrive in the middle of the typing
        page.keyboard.press("Tab")
        page.keyboard.type(text, delay=170)
    page.keyboard.press("Enter")
    shows(page, "The points are a 13, b 12")
    driver.visit(page, page.url)
    click(page, "Adopt")
    model = slow.study.model
    assert (model.upsets[0].weights[:2], [profile[0].low for profile in model.profiles]) == ((13, 12), [4.5, 7.25])


def test_enter_straight_after_the_last_key_keeps_the_edit(slow):
    for row in range(3):
        driver.select_cell(slow.page, row, 3)
        slow.page.keyboard.press("Enter")
        expect(slow.page.locator("textarea.gdg-input")).to_be_focused()
        for key in ("Control+a", "9", "Enter"):
            slow.page.keyboard.press(key)
        expect(change_line(slow.page)).to_contain_text(f"p{row + 1}: a from")


def test_an_action_that_leads_to_another_page_arrives_whatever_timer_is_on_its_way(slow):
    page = slow.page
    for pause in (0, 250, 500, 750):  # the page's timer ticks each second
        driver.go_to(page, "Studies")
        page.wait_for_timeout(pause)
        driver.click(page, "Open")
        driver.wait_idle(page, 1000)
        assert page.locator(".ncs-card").is_visible()


def test_news_from_the_store_waits_until_a_dialog_is_closed(slow):
    page = slow.page
    driver.click(page, "Open…")
    page.get_by_role("tab", name="Paste").click()
    box = page.get_by_role("dialog").get_by_role("textbox")
    box.press_sequentially("Project")
    slow.store.apply(slow.owner, slow.saved.id, lambda study: actions.rate(study, "p1", "★★★"))
    page.wait_for_timeout(3000)
    page.keyboard.type(",a")
    expect(box).to_have_value("Project,a")
    assert driver.cell(page, 0, 1).text_content() == "★★"
    page.get_by_role("dialog").get_by_role("button", name="Close").click()
    expect(driver.cell(page, 0, 1)).to_have_text("★★★")
