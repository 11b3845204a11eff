"""A random walk through the app, which compares the store with what was asked after every action.

For a long one: python -m tests.browser.walk SEED ACTIONS
"""

import random
import re
import sys
import time
from collections import Counter
from copy import deepcopy
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from playwright.sync_api import expect

from ncs_core.constraints import Limit, Threshold
from ncs_core.examples import example
from ncs_core.model.edits import with_threshold
from ncs_core.study import Study
from tests.browser import driver
from tests.browser.driver import button, text_of, wait_idle
from tests.browser.server import Server
from tests.browser.stored import Stored

COST, NUMBERS = "Cost (k€)", {"Impact": 4, "Feasibility": 5}  # by their column in the grid
PAGES = ["Workbench", "Projects", "Conflicts", "Portfolio", "Room"]
PATHS = {"Workbench": "/", "Scenarios": "/what-if", "Kinds of rule": "/kinds"}
SETTINGS = {
    "Variant": ("variant", {"Uc-NCS": "uc", "Uv-NCS": "uv", "General NCS": "ncs"}),
    "Weights": ("additivity", {"Any sets of criteria": None, "Points (MR-Sort)": 1}),
    "Completion": ("completion", {"Recommended": "recommended", "Tmax": "max"}),
}


def contents(study):
    """All that Undo covers, as plain values. A rule that follows the ratings is nobody's choice, so it is left out."""
    table = study.table
    return {
        "names": list(table.names),
        "scores": table.scores.tolist(),
        "ratings": [table.rating_label(row) for row in range(len(table))],
        "beliefs": list(study.constraints),
        "limits": list(study.limits),
        "settings": asdict(study.settings),
        "scenarios": [(each.name, *((c.criterion, float(c.to)) for c in each.changes)) for each in study.scenarios],
        "fixed": study.model if study.fixed else None,
    }


class Walk:
    """Each move returns False if the stored study gives it nothing to act on. Otherwise its control must be there."""

    def __init__(self, server, page, seed):
        self.random, self.url = random.Random(seed), server.url
        self.page = driver.visit(driver.slow_down(page), server.url)
        self.stored = Stored(server, page)
        self.stored.open(Study("Walk", example("committee")))
        self.other = driver.visit(driver.slow_down(page.context.new_page()), server.url)
        self.devtools = {each: page.context.new_cdp_session(each) for each in (self.page, self.other)}
        self.history, self.step = [contents(self.stored.study)], 0
        self.rest = {"name": "Walk", "discussed": None, "revision": 0}
        self.behind, self.log = False, []

    def run(self, count):
        moves = [self.score, self.rating, self.setting, self.undo] * 2
        moves += [self.rename_project, self.bad_cell, self.learn, self.redo, self.rate_next, self.repair, self.kind]
        moves += [self.adopt, self.keep, self.scenario, self.add_belief, self.remove_belief, self.budget]
        moves += [self.discuss, self.rename_study]
        while len(self.log) < count:
            self.random.shuffle(moves)
            for move in moves:
                self.wander()
                if len(self.log) < count and move() is not False:
                    self.log.append(move.__name__)
                    self.check()
        return Counter(self.log)

    def wander(self):
        luck = self.random.random()
        if luck < 0.06:
            driver.visit(self.page, self.page.url)
        elif luck < 0.2:
            self.page, self.other, self.behind = self.other, self.page, True
            self.page.bring_to_front()
        # Chromium slows a page by spinning, so slowing both tabs all the time would starve the server.
        rate = 4 if self.random.random() < 0.06 else 1
        for page, devtools in self.devtools.items():
            devtools.send("Emulation.setCPUThrottlingRate", {"rate": rate if page is self.page else 1})

    def check(self):
        def found():
            saved = self.stored.saved
            rest = {"name": saved.study.name, "discussed": self.stored.room.project, "revision": saved.revision}
            return contents(saved.study) | rest

        asked, deadline = self.now | self.rest, time.monotonic() + 30
        while (found() != asked or self.stored.study.due) and time.monotonic() < deadline:
            self.page.wait_for_timeout(50)
        wait_idle(self.page)  # whatever is still on its way must not change it again
        wrong = {key: (value, asked[key]) for key, value in found().items() if value != asked[key]}
        assert not wrong, f"stored and asked differ after {len(self.log)} actions, ending {self.log[-6:]}: {wrong}"
        expect(self.page.get_by_test_id("stException")).to_have_count(0)

    @property
    def now(self):
        return self.history[self.step]

    def edited(self):
        """The contents of a new step, to be changed as the action asks."""
        self.history[self.step + 1 :] = [deepcopy(self.now)]
        self.moved(1)
        return self.now

    def moved(self, steps):
        self.step += steps
        self.rest["revision"] += 1

    def go(self, title=None, view=None, *, current=True):
        """Unless it must be `current`, a tab acts on whatever it last drew."""
        self.page.keyboard.press("Escape")
        if self.behind and current:
            self.page.wait_for_timeout(1500)
            wait_idle(self.page, 700)
            self.behind = False
        if title and urlsplit(self.page.url).path != PATHS.get(title, f"/{title.lower()}"):
            driver.go_to(self.page, title)
        if view and button(self.page, view).get_attribute("aria-checked") != "true":
            driver.click(self.page, view)

    def press(self, target, gaps=(60, 200, 450)):
        if self.random.random() < 0.4:
            driver.click_twice(target, self.random.choice(gaps))
        else:
            target.click(delay=60)

    def differing(self, options, current):
        return self.random.choice([each for each in options if each != current])

    def type_cell(self, row, column, text):
        """Sometimes with another page opened at once."""
        self.go("Workbench")
        driver.select_cell(self.page, row, column)
        link = self.page.get_by_role("link", name=self.random.choice(PAGES[1:]), exact=True).first.bounding_box()
        driver.type_cell(self.page, text)
        if text != "oops" and self.random.random() < 0.4:
            self.page.mouse.click(link["x"] + 20, link["y"] + 10)
            expect(self.page.locator(".st-key-grid")).to_have_count(0)

    def score(self):
        row, column = self.random.randrange(6), self.random.choice(list(NUMBERS.values()))
        score = self.differing([1.5, 3, 4.5, 6, 7.5, 9], self.now["scores"][row][column - 3])
        self.type_cell(row, column, str(score).replace(".", self.random.choice(".,")))
        self.edited()["scores"][row][column - 3] = score

    def rating(self):
        row = self.random.randrange(6)
        label = self.differing(["★", "★★", "★★★", "★★ or better", ""], self.now["ratings"][row])
        self.type_cell(row, 1, label.replace("★", "*"))
        self.edited()["ratings"][row] = label

    def rename_project(self):
        row, name = self.random.randrange(6), f"Plan {len(self.log)}"
        self.type_cell(row, 0, name)
        self.edited()["names"][row] = name
        self.follow_rename(self.history[self.step - 1])

    def follow_rename(self, before):
        if self.rest["discussed"]:
            self.rest["discussed"] = self.now["names"][before["names"].index(self.rest["discussed"])]

    def bad_cell(self):
        self.type_cell(self.random.randrange(6), 4, "oops")
        driver.shows(self.page, "'oops' is not a number")
        wait_idle(self.page)
        self.press(button(self.page, "Undo"), gaps=(60, 150))
        expect(self.page.get_by_text("Not saved yet")).to_have_count(0)

    def setting(self):
        label = self.random.choice(list(SETTINGS))
        field, options = SETTINGS[label]
        option = self.random.choice([each for each in options if options[each] != self.now["settings"][field]])
        self.go("Workbench")
        driver.click(self.page, "Settings")
        driver.choose(self.page, label, option)
        settings = self.edited()["settings"]
        gives_way = {"Tmax": {"additivity": None}, "Points (MR-Sort)": {"completion": "recommended"}}
        settings.update({field: options[option]} | gives_way.get(option, {}))

    def learn(self):
        self.go("Workbench", current=False)
        self.press(button(self.page, "Learn the rule"))
        self.edited()["fixed"] = None

    def travel(self, label, steps):
        if not 0 <= self.step + steps < len(self.history):
            return False
        self.go()
        if label == "Undo" and "draft" in text_of(driver.change_line(self.page)):
            self.go("Conflicts")  # where Undo is the study's alone
        self.press(button(self.page, label), gaps=(60, 150))
        self.moved(steps)
        return self.follow_rename(self.history[self.step - steps])

    def undo(self):
        return self.travel("Undo", -1)

    def redo(self):
        return self.travel("Redo", 1)

    def rate_next(self):
        if all(self.now["ratings"]):
            return False
        self.go("Projects", "What to discuss next")
        project = text_of(self.page.get_by_role("heading", name="Discuss next")).removeprefix("Discuss next: ")
        label = self.random.choice(["★", "★★", "★★★"])
        self.press(button(self.page, label))
        self.edited()["ratings"][self.now["names"].index(project)] = label
        return True

    def repair(self):
        if self.stored.study.result.status != "optimal" or self.now["beliefs"]:
            return False
        self.go("Conflicts")
        first = button(self.page, "Apply").first
        lines = text_of(first.locator("xpath=ancestor::*[@data-testid='stHorizontalBlock'][1]"))
        self.press(first)
        ratings = self.edited()["ratings"]
        for project, label in re.findall(r"(.+): from .+ to (★+)", lines):
            ratings[self.now["names"].index(project.strip())] = label
        return True

    def kind(self):
        if self.now["settings"]["additivity"] or self.stored.study.result.overruled:
            return False
        self.go("Kinds of rule")
        self.press(button(self.page, "Adopt").first)
        if self.confirmed(asked=bool(self.now["fixed"])):
            self.edited()["settings"].update(variant="uc", additivity=1, completion="recommended")
            self.now["fixed"] = None
        return True

    def confirmed(self, asked):
        if not asked:
            return True
        answer = self.random.choice(["Go ahead", "Cancel"])
        expect(button(self.page, answer)).to_be_visible()
        wait_idle(self.page)
        self.press(button(self.page, answer))
        expect(self.page.get_by_role("dialog")).to_have_count(0)
        return answer == "Go ahead"

    def try_threshold(self):
        """Into a new draft. Its last value is typed, but not entered."""
        self.go("Workbench")
        if button(self.page, "Drop").count():  # a tab starts from the other's draft
            driver.click(self.page, "Drop")
        criterion, level = self.random.choice(list(NUMBERS)), round(2 + len(self.log) % 600 / 100 + 0.0003, 4)
        driver.type_on_card(self.page, f"{criterion} for ★★★", "5.4321")
        driver.type_on_card(self.page, f"{criterion} for ★★★", str(level), enter=False)
        return criterion, level

    def adopt_threshold(self, target, criterion, level):
        study = self.stored.study
        column = study.table.column(criterion)
        model = with_threshold(study.model, 1, column, study.table.criteria[column].span(level))
        kept = [each for each in study.constraints if each.holds(study.model, study.table)]
        self.press(target)
        adopted = self.confirmed(not all(each.holds(model, study.table) for each in kept))
        if adopted and model != self.now["fixed"]:
            self.edited()["fixed"] = model
        return adopted

    def adopt(self):
        if not self.adopt_threshold(button(self.page, "Adopt"), *self.try_threshold()):
            wait_idle(self.page, 700)
            driver.click(self.page, "Drop")

    def keep(self):
        change, name = self.try_threshold(), f"Idea {len(self.log)}"
        driver.click(self.page, "Keep as a scenario")
        self.page.get_by_role("textbox", name="Name").fill(name)
        self.press(button(self.page, "Keep"))
        self.edited()["scenarios"].append((name, change))

    def scenario(self):
        if not self.now["scenarios"]:
            return False
        self.go("Scenarios")
        name, change = self.random.choice(self.now["scenarios"])
        driver.choose(self.page, "After", f"“{name}”")
        if self.random.random() < 0.4:
            self.adopt_threshold(button(self.page, "Adopt").last, *change)
            return True
        self.press(button(self.page, "Delete").last)
        return self.edited()["scenarios"].remove((name, change))

    def add_belief(self):
        """Lower bounds never contradict each other, so there is always a rule."""
        belief = Threshold(self.random.choice(list(NUMBERS)), "★★★", at_least=float(self.random.randrange(2, 7)))
        self.go("Workbench", "Beliefs", current=False)
        self.page.get_by_text("Threshold", exact=True).click()
        wait_idle(self.page)
        driver.choose(self.page, "The threshold on", belief.criterion)
        driver.choose(self.page, "For", "★★★")
        self.page.get_by_role("textbox", name="Is at least").fill(f"{belief.at_least:g}")
        self.press(button(self.page, "Add the belief"))
        if belief not in self.now["beliefs"]:
            self.edited()["beliefs"].append(belief)

    def remove_belief(self):
        if not self.now["beliefs"]:
            return False
        self.go("Workbench", "Beliefs")
        place = self.random.randrange(len(self.now["beliefs"]))
        self.press(button(self.page, "Remove").nth(place))
        return self.edited()["beliefs"].pop(place)

    def budget(self):
        amount = 500.0 + len(self.log)
        self.go("Portfolio")
        self.page.get_by_role("textbox", name="Amount").fill(f"{amount:g}")
        self.press(button(self.page, "Set the budget"))
        self.edited()["limits"] = [Limit(at_most=amount, weight=COST)]

    def discuss(self):
        self.go("Room")
        if self.now["ratings"].count("") > 1 and self.random.random() < 0.6:
            proposal = self.page.locator(".st-key-discuss-next button:visible")
            project = text_of(proposal.locator("p")).removeprefix("Discuss next: ")
            self.press(proposal)
        else:
            project = self.differing(self.now["names"], self.rest["discussed"])
            driver.choose(self.page, "Project under discussion", project)
        self.rest["discussed"] = project

    def rename_study(self):
        self.go("Studies", current=False)
        button(self.page, "Rename").first.click()
        wait_idle(self.page)  # a popover that is still opening takes the selection from its field
        self.rest["name"] = f"Walk {len(self.log)}"
        self.page.get_by_role("textbox", name="New name").locator("visible=true").fill(self.rest["name"])
        self.press(button(self.page, "Save the name"))


def main(seed, count):
    with TemporaryDirectory() as folder, driver.chromium() as browser, Server(Path(folder)) as server:
        context = browser.new_context(**driver.PROJECTOR)
        context.on("weberror", lambda error: print("Error in the page:", error.error.stack))
        walk = Walk(server, context.new_page(), seed)
        try:
            walk.run(count)
        except BaseException:
            walk.page.screenshot(path=f"walk-{seed}.png")
            raise
        finally:
            print(f"{len(walk.log)} actions: {dict(Counter(walk.log))}, the last {walk.log[-6:]}", server.log)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
