"""Drag, type and click the rule, over a slow network. The study stays as it is until the draft is adopted."""

import pytest
from playwright.sync_api import expect

import ncs_core as ncs
from ncs_core.examples import intro_model
from ncs_core.model.edits import with_threshold
from ncs_core.report import html_report
from ncs_core.study import Study
from ncs_core.upsets import Votes
from tests.browser import driver
from tests.browser.driver import cell, click, field, handle, headline, shows
from tests.browser.server import Server
from tests.browser.stored import Stored
from tests.figures.samples import awkward


def test_a_drag_tells_its_effect_before_it_is_released(slow):
    page = slow.page
    grip, dots = handle(page, "d for ★★★").bounding_box(), page.locator(".js-plotly-plot .scatterlayer .point")
    y = grip["y"] + grip["height"] / 2
    on_its_strip = [box for each in dots.all() if abs((box := each.bounding_box())["y"] + box["height"] / 2 - y) < 1.5]
    page.mouse.move(grip["x"] + 5, y)
    page.mouse.down()
    page.mouse.move(max(box["x"] for box in on_its_strip), y, steps=5)  # to p2, which scores 9
    expect(page.locator(".tip:visible")).to_have_text(
        "d for ★★★: ≥ 9 1 project moves: p5 to ★★. 1 rating would break: p5."
    )
    page.mouse.up()
    expect(headline(page)).to_have_text("Draft: 1 project moves, and 1 rating would break")
    expect(field(page, "d for ★★★")).to_have_value("≥ 9")
    expect(cell(page, 4, 2)).to_have_text("≠ ★★★ → ★★")
    assert slow.saved.revision == 0
    click(page, "Adopt")
    assert slow.study.model == with_threshold(intro_model(), 1, 3, intro_model().criteria[3].span(9))


def test_keys_outrun_the_network_and_undo_takes_back_the_draft_first(slow):
    page = slow.page
    driver.edit_cell(page, 0, 5, "5.5")
    handle(page, "a for ★★").focus()
    for _ in range(5):
        page.keyboard.press("ArrowRight")
        page.wait_for_timeout(250)
    driver.wait_idle(page)
    expect(field(page, "a for ★★")).to_have_value("≥ 6.5")
    expect(handle(page, "a for ★★")).to_be_focused()
    click(page, "Undo")
    expect(field(page, "a for ★★")).to_have_value("≥ 6")
    click(page, "Redo")
    expect(field(page, "a for ★★")).to_have_value("≥ 6.5")
    click(page, "Drop")
    expect(field(page, "a for ★★")).to_have_value("≥ 4")
    click(page, "Undo")
    expect(field(page, "a for ★★")).to_have_value("≥ 6.5")
    assert (slow.saved.revision, slow.study.table.scores[0, 2]) == (1, 5.5)


def test_coalitions_are_clicked_once_and_reached_by_keyboard(slow):
    page = slow.page
    click(page, "Hasse diagram")
    page.get_by_role("button", name="a and b: not enough").dblclick(delay=80)
    shows(page, "Would break (≠): p6.")
    driver.wait_idle(page)
    for key in ("ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("button", name="a and d: not enough")).to_be_focused()
    assert slow.saved.revision == 0
    click(page, "Adopt the nearest fit")
    expect(headline(page)).to_have_text("This rule restores all 6 ratings")


def test_a_refused_threshold_leaves_the_card_as_it_was(page):
    driver.type_on_card(page, "d for ★★★", "plenty")
    shows(page, "'plenty' is not a number")
    page.keyboard.press("Tab")
    expect(field(page, "d for ★★★")).to_have_value("≥ 8")
    driver.type_on_card(page, "d for ★★★", ">= 8,6")
    click(page, "Keep as a scenario")
    page.get_by_role("textbox", name="Name").fill("Stricter *d*")
    click(page, "Keep")
    driver.go_to(page, "Scenarios")
    shows(page, "Ratings that would break: p5")


def test_the_card_of_ten_criteria_is_whole_on_the_first_screen(server, page):
    model, table = awkward(10, 4, 30)
    Stored(server, page).open(Study("Ten", table).with_model(model))
    expect(page.locator(".ncs-card tbody tr")).to_have_count(10)
    expect(page.locator(".ncs-card")).to_be_in_viewport(ratio=1)


def test_a_table_given_to_the_command_opens_and_keeps_its_edits_over_a_restart(visitor, tmp_path):
    ncs.write_table(ncs.example("panel"), path := tmp_path / "round.csv")
    with Server(tmp_path, table=path) as server:
        page = driver.visit(visitor(), server.url)
        expect(headline(page)).to_have_text("This rule restores all 25 ratings")
        driver.edit_cell(page, 0, 3, "3,25")
        server.restart()
        stored = Stored(server, driver.visit(page, server.url))
        assert (stored.study.name, stored.study.table.scores[0, 0]) == ("round", 3.25)

        path.write_text("Project,Grade,Jobs,Rating\nx,blue,1,**\ny,green,2,*\nz,blue,3,**\n")
        server.restart()
        driver.visit(page, server.url)
        shows(page, "Answer for Grade first.")


@pytest.mark.parametrize("size", [8, 20])
def test_the_report_fits_a_phone_and_no_unbroken_part_takes_half_a_page(visitor, size):
    model, table = awkward(size, 4, 12)
    if size == 8:
        model = ncs.Model(model.criteria, model.categories, model.profiles, (Votes(8, (1,) * 8, 4),) * 3)
    report = html_report(Study("Report", table).with_model(model), time_limit=2)
    phone, paper = visitor(**driver.PHONE), visitor()
    phone.set_content(report)
    assert phone.evaluate("document.documentElement.scrollWidth") == 390
    expect(phone.locator(".narrow .main-svg").first).to_be_visible()
    paper.set_content(report)
    paper.emulate_media(media="print")
    heights = paper.locator("figure, tr").evaluate_all("parts => parts.map(each => each.offsetHeight)")
    assert 100 < max(heights) < 1017 / 2  # A4 within its margins
