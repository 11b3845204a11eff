import threading
import time
from dataclasses import replace

import numpy as np
import pytest

from ncs_core.errors import InputError
from ncs_core.experiments.generator import draw, plant
from ncs_core.server import caps
from ncs_core.server.desk import Desk
from ncs_core.server.jobs import Jobs
from ncs_core.server.turns import Line
from ncs_core.store import guests
from ncs_core.store.keys import Denied
from ncs_core.study import Study, actions
from ncs_core.study.changes import SetScore
from tests.panel.simulated import PANEL


def desk_of(store, owner):
    return Desk(store, Jobs(), Jobs(), owner)


def test_a_guest_has_caps_on_studies_tables_and_formulas_and_the_facilitator_none(store, intro):
    guest, host = desk_of(store, "guest:a"), desk_of(store, "host")
    large = Study("Large", draw(plant(3, 3), caps.MOST_PROJECTS + 1))
    host.create(large)
    with pytest.raises(InputError, match="1,000 projects"):
        guest.create(large)
    guest.create(replace(large, table=large.table.take(range(caps.MOST_PROJECTS))))
    with pytest.raises(InputError, match="1,000 projects"):
        guest.act(guest.saved.id, actions.paste, "new\t1\t1\t1\t★", None, "Project")
    with pytest.raises(InputError, match="up to 128 projects"):
        guest.act(guest.saved.id, actions.set_setting, "method", "coalitions")
    for _ in range(caps.MOST_STUDIES - 2):
        guest.create(intro)
    with pytest.raises(InputError, match="may keep 10 studies"):
        guest.copy(guest.saved.id)


@pytest.mark.parametrize(("cap", "message"), [("MOST_BYTES_EACH", "A guest may keep"), ("MOST_BYTES", "no more room")])
def test_a_guest_who_fills_their_room_is_told_and_keeps_the_work_in_the_tab(store, monkeypatch, cap, message):
    monkeypatch.setattr(guests, cap, 30_000)
    guest = desk_of(store, "guest:a")
    for turn in range(40):
        guest.act(guest.saved.id, actions.keep_scenario, f"{turn}" * 100, (SetScore("p1", "a", "3"),))
    assert message in str(guest.fault) and len(guest.study.scenarios) == 40
    with store.database.reading() as db:
        assert db.execute("SELECT TOTAL(LENGTH(document)) FROM steps").fetchone()[0] <= 30_000
    assert desk_of(store, "host").fault is None


def test_what_guests_have_left_behind_goes_and_nothing_else(store, intro, monkeypatch):
    owners = ("host", "guest:a", "guest:tab:b")
    for owner in owners:
        store.create(owner, intro)
    start = time.time()
    for days, left in ((2, [1, 1, 0]), (guests.DAYS_KEPT + 1, [1, 0, 0])):
        monkeypatch.setattr(time, "time", lambda days=days: start + days * 24 * 3600)
        store.create("guest:new", intro)
        assert [len(store.studies(owner)) for owner in owners] == left


def test_guests_take_turns_and_each_job_is_cut_short():
    jobs, order, go = Jobs(workers=1, most_seconds=7), [], threading.Event()

    def work(name):
        def compute(budget):
            go.wait()
            order.append(name)
            return budget.remaining

        return jobs.submit(name, compute, seconds=900, owner=name[0])

    submitted = list(map(work, ["a1", "a2", "a3", "b1", "c1", "b2"]))
    go.set()
    assert all(0 < job.outcome() <= 7 for job in submitted)
    assert order == ["a1", "b1", "c1", "a2", "b2", "a3"]


def test_guests_pages_are_drawn_one_at_a_time_and_many_tabs_gain_nothing():
    line = Line(seconds=900)
    first, second_tab, other = map(line.join, "aab")
    waiting = [first, other, second_tab]
    while waiting:
        turn = waiting.pop(0)
        assert turn.begun.wait(60) and not any(each.begun.is_set() for each in waiting)
        turn.ended.set()
    line.close()


def test_a_page_that_never_ends_lets_the_next_guest_in():
    line = Line(seconds=0.01)
    line.join("a")
    assert line.join("b").begun.wait(60)
    line.close()


def test_a_class_counts_its_own_students_and_is_handed_no_votes(store):
    classes = store.classes
    for name in ("Monday", "Friday"):
        classes.start("host", name)
    for student, number, solved in (("guest:a", 1, {1, 2}), ("guest:b", 1, {2}), ("guest:c", 2, {1}), ("host", 0, {1})):
        classes.advance(student, number, lambda old, new=solved: replace(old, solved=frozenset(new), answers={3: {}}))
    tally = classes.tally("host", 1)
    assert (tally.students, tally.solved, tally.tried[3]) == (2, {1: 1, 2: 2}, 2)
    classes.hand_out("host", 1, Study("Panel", PANEL))
    table = classes.handout(1).table
    assert (table.members, table.reviews) == ((), {}) and np.array_equal(table.lowest, PANEL.lowest)
    for call, *arguments in ((classes.tally,), (classes.set_open, False), (classes.hand_out, None), (classes.delete,)):
        with pytest.raises(Denied):
            call("guest:a", 1, *arguments)
