"""Getting a table in: pasting, typing, sorting, and the review of a file."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from ncs_core.examples import example, intro_model
from ncs_core.study import Study
from ncs_core.tables import empty_table
from tests.browser import driver
from tests.browser.driver import button, click, select_cell, shows, wait_idle


def paste(page, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("Control+v")
    page.wait_for_timeout(400)
    wait_idle(page)


def test_a_block_lands_whole_in_one_paste(slow):
    page, rows = slow.page, [(f"Plan {i}", "★" * (1 + i // 30), i, 2 * i, i % 7, 4) for i in range(80)]
    slow.open(Study("New", empty_table()))
    select_cell(page, 0, 0)
    paste(page, "\r\n".join("\t".join(map(str, row)) for row in rows))
    shows(page, "Pasted 80 new projects")
    assert slow.study.table.scores.tolist() == [list(row[2:]) for row in rows]
    select_cell(page, 1, 1)
    paste(page, "**\t1,5\t2,5\n")
    assert (slow.rating("Plan 1"), slow.study.table.scores[1].tolist()) == ("★★", [1.5, 2.5, 1, 4])
    select_cell(page, 2, 3)
    paste(page, "1\toops")
    shows(page, "Nothing was pasted")
    assert slow.saved.revision == 2


def test_typing_starts_at_the_first_key_and_a_header_sorts_by_value(slow):
    page = slow.page
    slow.open(Study("New", empty_table()))
    select_cell(page, 0, 0)
    page.keyboard.type("New pier\nTram\nBus\n", delay=25)
    select_cell(page, 0, 3)
    page.keyboard.type("9\n58\n7\n", delay=25)
    page.wait_for_timeout(1000)
    wait_idle(page, 700)
    assert slow.study.table.to_frame()["Criterion 1"].to_dict() == {"New pier": 9, "Tram": 58, "Bus": 7}
    page.locator(".st-key-grid .dvn-scroller").click(position={"x": 60, "y": 15})
    click(page, "Criterion 1")
    assert slow.study.table.names == ("Tram", "New pier", "Bus")
    expect(driver.cell(page, 0, 3)).to_have_text("58")


def test_rows_are_typed_as_in_a_spreadsheet(slow):
    slow.open(Study("New", empty_table()))
    select_cell(slow.page, 0, 0)
    for key in "Gym\t3\t8\t7\t25\nPool\t\t1\t2\t3\n":
        slow.page.keyboard.press({"\t": "Tab", "\n": "Enter"}.get(key, key), delay=40)
    slow.page.wait_for_timeout(1500)
    wait_idle(slow.page, 700)
    table = slow.study.table
    assert (table.names, table.scores.tolist(), slow.rating("Gym")) == (("Gym", "Pool"), [[8, 7, 25], [1, 2, 3]], "★★★")


def test_a_file_opens_only_once_its_questions_are_answered(slow, tmp_path):
    page, path = slow.page, tmp_path / "words.csv"
    path.write_bytes("Project;Town;x;Decision\nŻłobek;Lille;3;oak\nb;Nice;1;ash\nc;Metz;2;elm\n".encode("cp1250"))
    driver.offer(page, path)
    driver.choose(page, "choose its encoding", "Central European (cp1250)")
    town, decision = page.locator("[class*=st-key-question-]").all()
    for word in ("ash", "elm", "oak"):
        expect(button(page, "Open it")).to_be_disabled()
        decision.get_by_role("combobox").fill(word)
        page.get_by_role("option", name=word).click()
        wait_idle(page)
    town.get_by_text("Set it aside").click()
    shows(page, "3 projects")
    click(page, "Open it")
    table = slow.study.table
    assert (table.names[0], table.categories, [*table.extras]) == ("Żłobek", ("ash", "elm", "oak"), ["Town"])


def test_columns_are_matched_to_a_saved_rule(slow, tmp_path):
    page = slow.page
    intro_model().save(tmp_path / "rule.json")
    (tmp_path / "new.csv").write_text("Project,Category,a,b,c,Depth\nx,Sport,9,9,9,9\ny,Health,1,1,1,1\n")
    click(page, "Open…")
    page.locator("input[type=file]").set_input_files([tmp_path / "rule.json", tmp_path / "new.csv"])
    shows(page, "Choose the column for d first")
    page.get_by_role("combobox", name="d", exact=True).click()
    page.get_by_role("option", name="Depth").click()
    shows(page, "2 projects")
    click(page, "Open it")
    assert slow.study.model.assign(slow.study.table).to_dict() == {"x": "★★★", "y": "★"}


def test_words_typed_under_criteria_become_the_scale(slow):
    page = slow.page
    slow.open(Study("Committee", example("committee")))
    click(page, "Criteria")
    driver.edit_dialog_cell(page, 4, 2, "poor < so-so < good < excellent")
    click(page, "Apply")
    assert slow.study.table.criteria[3].levels[1] == "so-so"
    assert (slow.study.table.scores == example("committee").scores).all()


def test_typing_straight_after_a_paste_goes_on_from_its_cell(slow):
    page = slow.page
    slow.open(Study("Panel", example("panel")))
    select_cell(page, 36, 3)
    top = page.locator(".st-key-grid").bounding_box()["y"]
    page.evaluate("navigator.clipboard.writeText('1,25\\t4,75')")
    page.keyboard.press("Control+v")
    for key in ("ArrowDown", *"2,6", "Tab", *"4,1", "Tab", *"3,9", "Enter"):
        page.keyboard.press(key, delay=110)
    expect(driver.change_line(page)).to_contain_text("to 3.9")
    driver.wait_idle(page, 800)
    scores = slow.study.table.scores
    assert (scores[36, :2].tolist(), scores[37, :3].tolist()) == ([1.25, 4.75], [2.6, 4.1, 3.9])
    driver.edit_cell(page, 0, 1, "fund with priority")
    assert abs(page.locator(".st-key-grid").bounding_box()["y"] - top) < 2


@pytest.mark.parametrize("undone", ["an edit", "a sort"])
def test_typing_straight_after_undo_reaches_the_clicked_project_or_none(slow, undone):
    page, table = slow.page, example("committee")
    slow.open(Study("Committee", table))
    if undone == "an edit":
        driver.edit_cell(page, 5, 3, "333")
    else:
        driver.click(page, "Sort")
        driver.click(page, table.criteria[0].name)
        page.keyboard.press("Escape")
    grid = page.locator(".st-key-grid [data-testid=stDataFrame]")
    grid.scroll_into_view_if_needed()
    driver.button(page, "Undo").dispatch_event("click")
    grid.hover(position={"x": 40, "y": 75})
    grid.click(position={"x": 40, "y": 75})
    for key in (*"one", "Enter", *"two", "Enter", *"three", "Enter"):
        page.keyboard.press(key, delay=120)
    driver.wait_idle(page, 2500)
    names = (table.names[0], "one", "two", "three", *table.names[4:]) if undone == "an edit" else table.names
    assert slow.study.table == replace(table, names=names)


def test_a_paste_takes_no_keys_from_the_card_and_its_refusal_outlasts_typing(slow):
    page = slow.page
    for block, text in (("7,5\\n7,25", "4,25"), ("5\\txyz", "")):
        select_cell(page, 0, 3)
        page.wait_for_timeout(300)  # a paste reads the cursor this late, and no hand reaches the card sooner
        page.evaluate(f"navigator.clipboard.writeText('{block}')")
        page.keyboard.press("Control+v")
        if text:
            driver.type_on_card(page, "a for ★★", text)
            expect(driver.field(page, "a for ★★")).to_have_attribute("data-typed", "4.25")
    for key in ("ArrowDown", "3", "Enter"):
        page.keyboard.press(key, delay=60)
    expect(driver.change_line(page)).to_contain_text("p2: a from 7.25 to 3")
    driver.wait_idle(page)
    shows(page, "Nothing was pasted.")
