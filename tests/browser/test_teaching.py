"""The lesson, the experiments, and the figures as Chromium lays them out."""

import re
from itertools import combinations

import pytest
from playwright.sync_api import expect
from plotly.offline import get_plotlyjs

from ncs_core.figures import hasse, profiles_figure
from tests.browser import driver
from tests.browser.server import ROOT
from tests.figures.samples import awkward

LABEL_BOXES = """async figure => {
    const plot = await Plotly.newPlot('plot', JSON.parse(figure));
    const lines = [...plot.querySelectorAll('.textpoint text, .legendtext')].flatMap(text => {
        const parts = [...text.querySelectorAll('tspan.line')];
        return parts.length ? parts : [text];
    });
    return lines.filter(line => line.textContent)
        .map(line => [line.textContent, line.getBoundingClientRect().toJSON()]);
}"""


def click_coalition(page, name):
    page.get_by_role("button", name=re.compile(f"^{name}:")).click()
    driver.wait_idle(page)


def row_of(page, project):
    return page.get_by_role("row").filter(has_text=project).first


def test_a_class_goes_through_the_lesson_and_the_study_stays(page, server):
    before = driver.text_of(driver.headline(page))
    driver.visit(page, f"{server.url}/lesson?step=nonsense")
    driver.click(page, "Next: Stars")
    assert page.url.endswith("/lesson?step=2")
    expect(row_of(page, "p2")).not_to_contain_text("★★ 3.5")
    page.get_by_role("slider").first.press("ArrowLeft")
    expect(row_of(page, "p2")).to_contain_text("★★ 3.5")

    driver.click(page, "Next: Coalitions")
    rating = row_of(page, "p6").get_by_role("cell").last
    for caption, stars in (("a", "★★★"), ("a and b", "★")):
        click_coalition(page, caption)
        expect(rating).to_have_text(stars)

    driver.click(page, "Next: Learning")
    driver.click(page, "Hint")
    driver.shows(page, "No click can mend that")
    driver.click(page, "Let the solver do it")
    driver.shows(page, "6 of 6 restored")

    driver.click(page, "Next: Formulas")
    driver.shows(page, "62 variables, 237 clauses")
    driver.click(page, "p5")
    driver.shows(page, "62 variables, 221 clauses")
    driver.click(page, "4 · Learning")
    driver.shows(page, "6 of 6 restored")

    driver.click(page, "6 · Many rules")
    driver.shows(page, "Tmax accepts all of them: the new project gets ★★")
    driver.click(page, "Next: Variants")
    driver.shows(page, "No: p1, p2 and p3 conflict")
    driver.click(page, "Next: Exercises")
    driver.shows(page, "0 of 5 solved")

    driver.go_to(page, "Workbench")
    expect(driver.headline(page)).to_have_text(before)


def test_a_class_has_its_own_numbers_keeps_its_answers_and_is_counted(shared_server, visitor, tmp_path):
    lecturer = driver.visit(visitor(), shared_server.facilitator_link)
    driver.upload(lecturer, ROOT / "ncs_core/examples/committee.csv")
    driver.go_to(lecturer, "Class")
    driver.click(lecturer, "Open the class")
    link = driver.participant_link(lecturer)
    ann = driver.visit(driver.slow_down(visitor()), f"{link}&step=8")
    ann.get_by_role("combobox", name="Rating", exact=True).click()
    driver.click(lecturer, "Hand out “committee”")
    ann.wait_for_timeout(6000)  # until her tab has heard of it, which must not close the list under her hand
    expect(ann.get_by_role("option")).to_have_count(3)
    ann.keyboard.press("Escape")
    bo = driver.visit(visitor(), f"{link}&step=8")
    assert driver.text_of(ann.locator(".st-key-case")) != driver.text_of(bo.locator(".st-key-case"))
    for label in ("★", "★★", "★★★"):
        if "1 of 5 solved" not in driver.text_of(ann):
            driver.choose(ann, "Rating", label)
    driver.choose(ann, "Criterion", "d")
    driver.click(ann, "6 · Many rules")
    driver.click(ann, "8 · Exercises")
    driver.visit(ann, link)
    driver.shows(ann, "1 of 5 solved")
    driver.shows(ann, "Right. It reaches")
    expect(ann.get_by_role("combobox", name="Criterion")).to_have_value("d")
    driver.shows(lecturer, "2 students have come")
    assert b"1,Sort a project,1,1,2\n2,Lift a project,0,1,2" in driver.download(lecturer, "Progress (CSV)")

    driver.go_to(bo, "Workbench")
    driver.shows(bo, "all 20 ratings")
    driver.edit_cell(bo, 0, 3, "421")
    driver.go_to(ann, "Workbench")
    expect(driver.cell(ann, 0, 3)).to_have_text("420")
    (large := tmp_path / "large.csv").write_text(
        "Project,a,Rating\n" + "".join(f"p{i},{i % 7},{1 + i % 2}\n" for i in range(1001))
    )
    driver.offer(bo, large)
    driver.shows(bo, "A guest's table may have 1,000 projects")
    for path in ("room", "round", "class"):
        assert "Open the" not in driver.text_of(driver.visit(bo, f"{shared_server.url}/{path}"))
    driver.click(lecturer, "Another class")
    driver.click(lecturer, "Open the class")
    driver.shows(lecturer, "Hand out a table to Class 2")
    expect(driver.button(lecturer, "Open the class")).to_be_hidden()
    driver.choose(lecturer, "Class", "Class 1")
    driver.go_to(lecturer, "Workbench")
    driver.edit_cell(lecturer, 0, 3, "422")
    driver.go_to(lecturer, "Class")
    driver.click(lecturer, "Hand out “committee”")
    driver.click(ann, "Open it on the Workbench")
    driver.shows(ann, "committee (2)")
    driver.click(lecturer, "Close the class")
    driver.shows(ann, "This class is closed")
    assert bo.reload().status == 403
    driver.click(lecturer, "Open it again")
    expect(driver.cell(ann, 0, 3)).to_have_text("422")


def test_an_experiment_fills_in_stops_and_opens_again(page, server, visitor, tmp_path):
    driver.visit(page, f"{server.url}/experiments")
    driver.free_design(page)
    iterations = page.get_by_role("spinbutton", name="Iterations")
    iterations.fill("1000")
    iterations.press("Enter")
    driver.button(page, "Start 9,000 runs").click()
    expect(page.get_by_text(re.compile(r"^[1-9][0-9,]* of 9,000 runs"))).to_be_visible()
    expect(page.locator(".js-plotly-plot")).to_have_count(2)
    assert all(driver.download(page, "All runs (CSV)").startswith(b"method,") for _ in range(8))
    other = driver.visit(visitor(), f"{server.url}/experiments")
    driver.click(other, "Run your own")
    driver.shows(other, "Someone else's experiment is running")
    assert "of 9,000 runs" not in driver.text_of(other)
    driver.click(page, "Stop")
    driver.shows(page, "Stopped after")
    page.get_by_text("For a class").click()
    driver.shows(page, "To run: From 32 ratings")
    driver.shows(page, "Your experiment: Every combination of 16, 32, 64 ratings")

    runs, other = tmp_path / "runs.csv", tmp_path / "other.csv"
    runs.write_bytes(driver.download(page, "All runs (CSV)"))
    other.write_text("Project,Rating\n")
    driver.click(page, "Open a file")
    for file, answer in ((other, "This is not a file of runs"), (runs, "From your file")):
        page.locator("input[type=file]").set_input_files(file)
        driver.shows(page, answer)


@pytest.fixture(scope="module")
def canvas(browser):
    page = browser.new_page(**driver.PROJECTOR)
    page.set_content("<body style='margin: 0'><div id='plot' style='width: 620px'></div>")
    page.add_script_tag(content=get_plotlyjs())
    yield page
    page.close()


@pytest.mark.parametrize(("size", "levels", "count"), [(4, 2, 0), (4, 5, 6), (6, 5, 900), (9, 3, 50), (20, 5, 300)])
def test_no_label_overlaps_another_or_leaves_the_figure(canvas, size, levels, count):
    model, table = awkward(size, levels, count, words=size == 9)
    marked = {"chosen": table.names[:3], "overruled": table.names[2:5]}
    for figure in (profiles_figure(model, table, **marked), hasse(model, table, 0, **marked).figure):
        labels = canvas.evaluate(LABEL_BOXES, figure.to_json())
        assert len(labels) > size
        assert [text for text, box in labels if box["left"] < 0 or box["right"] > 620 or box["top"] < 0] == []
        # A line's box is taller than its ink.
        overlaps = [
            (first, second)
            for (first, a), (second, b) in combinations(labels, 2)
            if min(a["right"], b["right"]) > max(a["left"], b["left"])
            and min(a["bottom"], b["bottom"]) > max(a["top"], b["top"]) + 3
        ]
        assert overlaps == []
