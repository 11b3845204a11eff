import csv
import io
import zipfile

import docx
from playwright.sync_api import expect

from ncs_core.study.file import study_from_json
from tests.browser import driver
from tests.browser.driver import PHONE, click, go_to_step, shows, text_of
from tests.panel.simulated import FILES


def submit(page, label):
    driver.button(page.get_by_test_id("stFormSubmitButton"), label).click()
    driver.wait_idle(page)


def test_from_the_panels_files_to_the_letters_and_next_year(shared_server, visitor):
    host = driver.visit(visitor(), shared_server.facilitator_link)
    driver.upload(host, FILES / "panel-reviews.csv")
    click(host, "Beliefs")
    host.get_by_text("One pass mark").click()
    driver.wait_idle(host)
    click(host, "Add the belief")
    shows(host, "share one pass mark”.")

    driver.go_to(host, "Round")
    host.locator("input[type=file]").set_input_files(FILES / "panel-members.csv")
    shows(host, "KB")
    driver.wait_idle(host, 600)
    click(host, "Read the files")
    click(host, "Make 7 personal links")
    links = dict(csv.reader(io.StringIO(driver.download(host, "Personal links").decode("utf-8-sig"))))

    phone = driver.visit(driver.slow_down(visitor(**PHONE)), links["Member A"])
    shows(phone, "25 of 60 done")
    click(phone, "fund with priority")
    phone.get_by_label("Comment").press_sequentially("A *rare* ")
    phone.wait_for_timeout(1000)  # a pause sends it, and the typing goes on through the repaint
    phone.get_by_label("Comment").press_sequentially("ide", delay=200)
    driver.wait_idle(phone, 1500)
    driver.visit(phone, links["Member A"])
    click(phone, "Previous")
    expect(phone.get_by_label("Comment")).to_have_value("A *rare* ide")
    phone.get_by_label("Comment").click()
    phone.keyboard.type("a")
    click(phone, "Next")
    shows(phone, "P26-27")
    click(phone, "I have an interest: stand aside")
    laptop = driver.visit(visitor(), links["Member A"])
    shows(laptop, "27 of 60 done")
    assert laptop.get_by_role("heading").inner_text().strip() == "P26-28"
    laptop.get_by_label("Comment").press_sequentially("Later")
    laptop.get_by_label("Comment").blur()  # as a phone's Done key does
    driver.wait_idle(laptop, 1500)
    click(laptop, "Next")
    driver.wait_idle(laptop, 1000)
    assert laptop.get_by_role("heading").inner_text().strip() == "P26-29"  # not held for a text that was long sent
    driver.visit(laptop, f"{shared_server.url}/round")
    assert "Reveal" not in text_of(laptop)
    shows(host, "Hidden: 2.")
    assert b"rare" not in driver.download(host, "Excel ballots")
    click(host, "Reveal the hidden votes")

    go_to_step(host, "Reviews")
    shows(host, "Reviewers disagree across a threshold")
    go_to_step(host, "Members")
    assert "harsh" not in host.locator(".st-key-round-3").text_content()
    go_to_step(host, "Agenda")
    shows(host, "35 projects to discuss")
    driver.go_to(host, "Room")
    click(host, "Open the room")
    driver.choose(host, "Project under discussion", "P26-26")
    shows(host, "Member A: A *rare* idea")
    click(host, "Vote again")
    phone.get_by_text("The meeting is voting").click()
    shows(host, "0 of 1 participant voted")
    driver.vote(phone, "P26-26", "reserve")
    shows(host, "1 of 1 participant voted")
    click(host, "Reveal the votes")
    click(host, "My own call")
    click(host, "fund with priority")
    host.keyboard.press("Escape")
    click(host, "Reason")
    host.get_by_label("Why was this done?").fill("The region has nothing like it.")
    click(host, "Add the reason")

    driver.go_to(host, "Round")
    go_to_step(host, "Approve")
    submit(host, "Approve")
    shows(host, "This is the approved version “Final”")
    report = driver.download(host, "Report (HTML)").decode()
    assert all(text in report for text in ("Version “Final”", "A *rare* idea", "The region has nothing like it."))
    go_to_step(host, "Letters")
    driver.choose(host, "The letter on", "P26-26: fund with priority (lacks a reason)")
    click(host, "Use that reason")
    expect(box := host.get_by_label("The applicant reads this")).to_have_value("The region has nothing like it.")
    host.get_by_text("The template", exact=True).click()
    (template := host.get_by_role("textbox", name="Template")).fill("{decision} {reason} {Who}")
    template.blur()
    shows(host, "which nothing fills")
    expect(template).to_have_value("{decision} {reason} {Who}")
    box.click()
    box.press_sequentially(" Truly.")
    letters = zipfile.ZipFile(io.BytesIO(driver.download(host, "Word letters")))
    text = " ".join(each.text for each in docx.Document(letters.open("letters/P26-26.docx")).paragraphs)
    assert len(letters.namelist()) == 61 and "nothing like it. Truly." in text and "threshold" not in text
    go_to_step(host, "Record")
    shows(host, "actions on the record")

    go_to_step(host, "Next year")
    click(host, "Choose the new table…")
    host.get_by_role("dialog").locator("input[type=file]").set_input_files(FILES / "panel-next-year.csv")
    host.locator(".st-key-open-it button").click()
    shows(host, "Fixed rule")
    driver.go_to(host, "Round")
    host.get_by_role("combobox", name="Study").click()
    host.get_by_role("option", name="panel-reviews").click()
    shows(host, "One rule fits both rounds about as well as two")
    click(host, "Pool their ratings")
    click(host, "Download")
    assert study_from_json(driver.download(host, "Study file")).study.table.rated.sum() == 51
