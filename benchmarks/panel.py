"""A funding round on simulated panels: what its statistics find, and how long each step takes."""

import io
import subprocess
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import Page

import ncs_core as ncs
from benchmarks.browser import STOPWATCH, repaint
from benchmarks.measure import FIRST_SEED, Rows, duration, seeds, timed
from ncs_core.learning import warm_up
from ncs_core.letters import letter_files
from ncs_core.problem import Table
from ncs_core.room.votes import Ballots, Vote
from ncs_core.server.visitors import personal_link
from ncs_core.store.keys import digest
from ncs_core.store.store import Store
from ncs_core.study import Study
from ncs_core.study.dossier import Dossier
from ncs_core.study.record import Entry
from tests.browser import driver
from tests.browser.server import NCS, Server
from tests.panel.simulated import POLICY, impact_only, policy, rated, with_members

_STEPS = ("Reviews", "Agenda", "Members", "Approve", "Letters", "Record", "Next year", "Ballots")
_OPEN_PROJECTS = 5


def members() -> Rows:
    yield (
        "The first member's pass marks",
        "Lowest leniency of the six",
        "Called harsh",
        "Another is called harsh or lenient",
    )
    for harshness in (0, 0.2, 0.35, 0.5):
        found = [ncs.compare_members(with_members(seed, harshness=harshness)) for seed in seeds(100)]
        counts = [
            sum(each["leniency"].argmin() == 0 for each in found),
            sum(each["tendency"].iloc[0] == "harsh" for each in found),
            sum(each["tendency"].iloc[1:].any() for each in found),
        ]
        yield f"{harshness} higher" if harshness else "As the others'", *(f"{count}%" for count in counts)


def years() -> Rows:
    sizes = (25, 60, 250)
    changes = {
        "The same policy": {},
        "The same, with better proposals": {"mean": 3.7},
        "Pass marks 0.2 higher": {"rule": partial(policy, stricter=0.2)},
        "Pass marks 0.4 higher": {"rule": partial(policy, stricter=0.4)},
        "Only Impact counts": {"rule": impact_only},
    }
    yield "Reported as changed, of 20", *(f"{size} ratings a round" for size in sizes)
    for name, change in changes.items():
        pairs = ([(rated(s, size), rated(s + 10**6, size, **change)) for s in seeds(20)] for size in sizes)
        yield name, *(sum(ncs.compare_rounds(*pair).changed for pair in each) for each in pairs)


def _panel_file(count: int, folder: Path) -> Path:
    """Three reviewers' rows a proposal, and 15 members who have each rated all but the last few."""
    table, rng = with_members(FIRST_SEED, count, 15, share=1), np.random.default_rng(FIRST_SEED)
    labels = np.array(table.categories)[table.votes]
    labels[-_OPEN_PROJECTS:] = ""
    lines = [
        ["", "", *(each.group for each in table.criteria), *[""] * 15],
        ["Proposal", "Reviewer", *(each.name for each in table.criteria), *(f"Rating: {m}" for m in table.members)],
    ]
    for name, scores, votes in zip(table.names, table.scores, labels, strict=True):
        for reviewer in rng.choice(40, 3, replace=False):
            own = (scores + rng.normal(0, 0.5, 8)).round().clip(1, 5).astype(int)
            lines.append([name, f"R{reviewer}", *map(str, own), *votes])
    (path := folder / f"panel-{count}.csv").write_text("\n".join(map(",".join, lines)), encoding="utf-8")
    return path


def _library(path: Path) -> Iterator[tuple[str, float]]:
    seconds, table = timed(ncs.read_table, io.BytesIO(path.read_bytes()))
    yield "Library: read the table", seconds
    yield "Library: learn", timed(ncs.learn, table)[0]
    seconds, result = timed(ncs.learn, table, constraints=POLICY)
    yield "Library: learn under the policy's four beliefs", seconds
    asked = {"constraints": POLICY, "model": result.model}
    yield "Library: disagreements", timed(ncs.disagreements, result.model, table)[0]
    yield "Library: members", timed(ncs.compare_members, table, **asked)[0]
    yield "Library: agenda", timed(ncs.agenda, table, **asked)[0]
    yield "Library: all letters", timed(lambda: letter_files(ncs.compose_letters(table, result.model)))[0]
    yield "Library: compare two rounds", timed(ncs.compare_rounds, table, rated(FIRST_SEED + 1, len(table)))[0]
    for verb in (["agenda"], ["letters", "-o", path.with_suffix("")]):
        yield f"Command: {verb[0]}", timed(subprocess.run, [*NCS, *verb, path], check=True, capture_output=True)[0]


def _as_if_by_ballots(table: Table) -> Dossier:
    """With each vote among the ballots and on the record, and the policy's rule."""
    study = Study("Panel", table, constraints=tuple(POLICY))
    voting = study.voting()
    cast = [Vote(name, p, 1, label, comment="A view.") for p in table.names for name, label in voting.labels(p).items()]
    record = tuple(Entry(each.member, f"Voted on {each.project}.", "vote") for each in cast)
    return replace(
        Dossier(study.with_result(study.solve())), ballots=Ballots(table.members, tuple(cast)), record=record
    )


def _pages(page: Page) -> Iterator[tuple[str, float]]:
    def step(name: str) -> float:
        return repaint(page, page.get_by_role("radio", name=name, exact=True).click)

    for title in ("Conflicts", "Projects", "Room", "Portfolio", "Workbench", "Round"):
        yield f"Page: {title}", repaint(page, driver.link_to(page, title).click)
    for name in _STEPS:
        yield f"Page: Round, {name}", step(name)
    yield "Reveal, and learn", repaint(page, driver.button(page, "Reveal the hidden votes").click)
    step("Agenda")
    yield "Adopt the agreed, and learn", repaint(page, driver.button(page, "Adopt them together").click)
    step("Letters")
    yield "Download all letters", timed(driver.download, page, "Word letters")[0]


def _browser(path: Path) -> Iterator[tuple[str, float | str]]:
    table = ncs.read_table(path)
    with driver.chromium() as browser, Server(path.with_suffix(".server"), share=True) as server:
        store = Store(server.data / "studies.sqlite")
        owner = digest(store.facilitator.key())
        number = store.create(owner, _as_if_by_ballots(table)).id
        store.panels.invite(owner, number, table.members)
        phones = []
        for link in store.panels.links(owner, number).values():
            phones.append(phone := browser.new_context(**driver.PHONE).new_page())
            phone.add_init_script(STOPWATCH)
            driver.visit(phone, personal_link(server.url, link))
        yield (
            "Ballot: a tap",
            median(repaint(phones[0], driver.button(phones[0], x).click) for x in ("reject", "reserve", "Next")),
        )
        driver.click(phones[0], "Previous")
        for _ in range(_OPEN_PROJECTS - 1):
            for label in ("fund", "Next"):
                moment = time.time() + 2  # every phone taps at the same instant
                for phone in phones:
                    tap = "(button, at) => { setTimeout(() => button.click(), at - Date.now()) }"
                    driver.button(phone, label).evaluate(tap, moment * 1000)
                time.sleep(max(0, moment - time.time()) + 0.2)
                for phone in phones:
                    driver.wait_idle(phone, 50)
        hidden = store.load(owner, number).study.voting(store.rooms.ballots(owner, number)).hidden
        yield (
            "Ballot: votes kept when all 15 tap at once",
            f"{sum(each.label == 'fund' for each in hidden)} of {15 * (_OPEN_PROJECTS - 1)}",
        )
        for phone in phones:
            phone.close()
        host = browser.new_context(**driver.PROJECTOR).new_page()
        host.add_init_script(STOPWATCH)
        driver.wait_idle(driver.visit(host, server.facilitator_link), 3000)
        yield from _pages(host)
        store.database.close()


def times() -> Rows:
    warm_up()
    with TemporaryDirectory() as name:
        paths = [_panel_file(count, Path(name)) for count in (60, 500)]
        columns = [dict(_library(path)) | dict(_browser(path)) for path in paths]
    yield "15 members, 8 criteria", "60 proposals", "500 proposals"
    for step in columns[0]:
        yield step, *(each[step] if isinstance(each[step], str) else duration(each[step]) for each in columns)
