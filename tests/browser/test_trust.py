"""How short the rule is and how far to trust it, in the browser."""

from playwright.sync_api import expect

import ncs_core as ncs
from ncs_core.experiments.generator import draw, plant
from ncs_core.study import Study
from tests.browser import driver


def test_walk_to_a_shorter_rule_and_back(slow):
    page, table = slow.page, ncs.example("committee")
    slow.open(Study("Committee", table))
    driver.shows(page, f"should be right about {ncs.estimate_accuracy(table).accuracy:.0%} of the time")
    learned = slow.study.model
    driver.click(page, "Length")
    page.get_by_role("slider", name="Shorter").press("ArrowLeft")
    expect(driver.change_line(page)).to_contain_text("Chose the rule with")
    assert slow.study.fixed
    assert slow.study.model.size < learned.size
    driver.wait_idle(page, 800)
    page.keyboard.press("ArrowRight")
    expect(driver.headline(page)).to_have_text("This rule restores all 20 ratings")
    assert (slow.study.model, slow.study.fixed) == (learned, False)


def test_many_conflicts_give_suspects_to_change_or_lock(slow):
    page, table = slow.page, draw(hidden := plant(4, 3, seed=3), 150, noise=0.1, seed=3)
    slow.open(Study("Noisy", table), "conflicts")
    driver.shows(page, "Suspect ratings")
    first = ncs.suspect_ratings(table)[0].project
    driver.button(page, "Change it").first.click()
    expect(driver.change_line(page)).to_contain_text(f"{first} rated {hidden.assign(table)[first]}.")
    driver.wait_idle(page, 800)
    driver.button(page, "Lock").first.click()
    expect(driver.change_line(page)).to_contain_text("Locked the rating of")
    driver.wait_idle(page, 800)
    study = slow.study
    assert study.table.locked.sum() == 1
    assert not study.model.overrules(study.table)[study.table.locked].any()
