import io
import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from ncs_core.examples import example
from ncs_core.study.file import study_from_json
from ncs_core.tables import read_table
from tests.browser import driver
from tests.browser.driver import cell, click, edit_cell, headline, shows
from tests.browser.server import ROOT

EXAMPLES = ROOT / "ncs_core" / "examples"


def downloaded(page, name):
    click(page, "Download")
    content = driver.download(page, name)
    page.keyboard.press("Escape")
    return content


def on_screen(page):
    return study_from_json(downloaded(page, "Study file")).study


def test_from_the_first_visit_to_a_best_fit_and_its_pictures(page):
    expect(headline(page)).to_have_text("This rule restores all 6 ratings")
    assert page.locator("header").get_by_role("link").count() == 6  # and one menu
    for element in (headline(page), page.locator(".ncs-card"), page.locator(".js-plotly-plot")):
        expect(element).to_be_in_viewport(ratio=1)
    click(page, "In words")
    shows(page, "a at least 7 and d at least 8")
    click(page, "Hasse diagram")
    shows(page, "Points can express this rule")
    page.get_by_role("button", name="a, b and d: enough").hover()
    shows(page, "• p1 (★★)")

    driver.upload(page, EXAMPLES / "committee-conflicts.csv")
    expect(headline(page)).to_contain_text("2 must change")
    edit_cell(page, 5, 1, "*")
    expect(headline(page)).to_contain_text("1 must change")
    expect(cell(page, 8, 2)).to_have_text("≠ ★★★")
    edit_cell(page, 8, 1, "3")
    click(page, "Profiles")  # the table has lost its last red mark, and must not lose its edits with it
    expect(headline(page)).to_have_text("This rule restores all 20 ratings")
    assert read_table(io.BytesIO(downloaded(page, "Sorted table (CSV)"))) == example("committee")

    click(page, "Undo")
    expect(headline(page)).to_contain_text("1 must change")
    click(page, "Settings")
    page.get_by_text("Strict", exact=True).click()
    shows(page, "Turn off Strict")
    expect(page.locator(".ncs-card td.threshold:not(.idle)")).to_have_count(0)


def test_quick_edits_survive_a_bad_cell_a_reload_and_a_second_tab(page, server, visitor):
    driver.select_cell(page, 0, 5)
    for text in ("1,5", "oops", "3", "4", "5", "6", "7"):
        driver.type_cell(page, text)
    shows(page, "'oops' is not a number")
    driver.wait_idle(page, 400)
    driver.visit(page, server.url)
    assert on_screen(page).table.scores[:, 2].tolist() == [1.5, 3, 3, 4, 5, 6, 7]

    second = driver.visit(page.context.new_page(), server.url)
    edit_cell(second, 0, 1, "3")
    page.bring_to_front()
    shows(page, "p1 rated ★★★")
    driver.wait_idle(page)
    edit_cell(page, 0, 0, "**Tram** <b>:star: www.example.org")
    table = on_screen(page).table
    assert (table.names[0], table.rating_label(0)) == ("**Tram** <b>:star: www.example.org", "★★★")
    assert on_screen(driver.visit(visitor(), server.url)).table == example("intro")


def test_a_bad_file_changes_nothing_and_a_reading_can_be_corrected(page, tmp_path):
    (bad := tmp_path / "bad.csv").write_text("Project,a,b,Rating\nscale,max,max,\nx,1,2,*\ny,one,two,**\n")
    driver.offer(page, bad)
    shows(page, "2 cells cannot be read")
    driver.button(page, "Open it").wait_for(state="hidden")
    page.get_by_role("tab", name="Paste").click()
    page.get_by_role("dialog").get_by_role("textbox").fill("Project\tGrade\tJobs\tRating\nx\tA\t1\t**\ny\tB\t2\t*")
    click(page, "Read it")
    driver.edit_dialog_cell(page, 1, 2, "C < B < A")
    click(page, "Open it")
    click(page, "Criteria")
    driver.edit_dialog_cell(page, 2, 0, "Staff")
    click(page, "Apply")
    grade, staff = on_screen(page).table.criteria
    assert (grade.levels, staff.name) == (("C", "B", "A"), "Staff")

    driver.go_to(page, "Studies")
    intro = page.locator("[class*=st-key-study-]", has_text="The introductory example")
    driver.button(intro, "Open").click()
    shows(page, "This rule restores all 6 ratings")


def test_a_store_that_fails_says_so_and_the_download_still_works(page, server):
    with closing(sqlite3.connect(server.data / "studies.sqlite", isolation_level=None)) as db:
        db.execute("CREATE TRIGGER full BEFORE INSERT ON steps BEGIN SELECT RAISE(FAIL, 'disk is full'); END")
        try:
            edit_cell(page, 0, 5, "42")
            shows(page, "Your changes are not being saved")
            assert study_from_json(driver.download(page, "Study file")).study.table.scores[0, 2] == 42
        finally:
            db.execute("DROP TRIGGER full")
    expect(page.get_by_text("Your changes are not being saved")).to_have_count(0)
    assert on_screen(driver.visit(page, server.url)).table.scores[0, 2] == 42
