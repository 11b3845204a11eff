import time

import pytest

from ncs_core.constraints import Coalition
from ncs_core.errors import InputError, StaleRevision, Undecided
from ncs_core.experiments.generator import draw, plant
from ncs_core.learning import Patience, Settings, learn
from ncs_core.server.desk import Desk, Objection
from ncs_core.server.jobs import Busy, Jobs
from ncs_core.store.keys import Denied
from ncs_core.store.store import Store
from ncs_core.study import Study, actions
from ncs_core.study.file import study_from_json
from ncs_core.study.study import INTRODUCTION

PATIENCE = 60


@pytest.fixture
def jobs():
    jobs = Jobs(workers=2, most_unfinished=3, most_kept=2)
    yield jobs
    jobs.close()


@pytest.fixture
def desk(store, jobs, intro):
    store.create("ann", intro)
    return Desk(store, jobs, Jobs(), "ann")


def until_stopped(budget):
    while not budget.spent:
        time.sleep(0.005)
    return "best so far"


def running(job):
    while job.queued:
        time.sleep(0.005)
    return job


def act(desk, action, *arguments):
    desk.act(desk.saved.id, action, *arguments)


def rerate(desk, label):
    act(desk, actions.rate, "p1", label)


def rating(study, project="p1"):
    return study.table.rating_label(study.table.row(project))


def solved(desk):
    job = desk.solving()
    assert job.wait(PATIENCE)
    desk.collect(job)
    return desk.study


def fill_disk(store, full=True):
    with store.database.writing() as db:
        refusal = "CREATE TRIGGER full BEFORE INSERT ON steps BEGIN SELECT RAISE(FAIL, 'disk is full'); END"
        db.execute(refusal if full else "DROP TRIGGER full")


def test_jobs_are_bounded_and_a_long_one_does_not_hold_up_a_short_one(jobs):
    first = running(jobs.submit(1, until_stopped))
    assert jobs.submit("short", lambda _: 7).wait(PATIENCE)
    running(jobs.submit(2, until_stopped))
    third = jobs.submit(3, until_stopped)
    with pytest.raises(Busy):
        jobs.submit(4, until_stopped)
    assert third.queued
    third.stop()
    with pytest.raises(Undecided):
        third.outcome()
    first.stop()
    assert first.outcome() == "best so far"


def test_the_time_limit_starts_when_a_worker_takes_the_job(jobs):
    blockers = [running(jobs.submit(key, until_stopped)) for key in (1, 2)]
    waiting = jobs.submit(3, lambda budget: budget.remaining, seconds=0.3)
    time.sleep(0.35)
    blockers[0].stop()
    assert 0 < waiting.outcome() <= 0.3


def test_the_latest_answers_are_kept_by_key(jobs, intro):
    def ask(number):
        return jobs.submit([intro.table.take(range(number)), intro.question], lambda _: object()).outcome()

    answer = ask(1)
    assert ask(1) is answer
    assert len({ask(number) for number in (2, 3, 4)}) == 3
    assert ask(1) is not answer


def test_a_job_that_lost_its_slot_hands_nothing_on(jobs):
    answers = []
    old = running(jobs.submit(1, until_stopped, slot="study", then=answers.append))
    assert jobs.submit(2, lambda _: "new", slot="study", then=answers.append).wait(PATIENCE)
    assert old.wait(PATIENCE)
    assert answers == ["new"]


def test_a_first_visit_gets_the_talks_model(store, jobs, intro):
    assert Desk(store, jobs, Jobs(), "new").study.model == intro.model


def test_a_result_is_stored_even_if_its_tab_has_gone(desk, store):
    rerate(desk, "★★★")
    assert desk.solving().wait(PATIENCE)
    assert store.latest("ann").study.model.assign(desk.study.table)["p1"] == "★★★"
    assert desk.behind()


def test_a_solve_that_a_restart_cut_short_starts_again(store, jobs, intro):
    store.create("ann", intro.afresh())
    assert solved(Desk(store, jobs, Jobs(), "ann")).result.status == "exact"


def test_contradicting_constraints_give_an_error_and_no_model(desk):
    act(desk, actions.add_constraint, Coalition(("a",)))
    solved(desk)
    act(desk, actions.add_constraint, Coalition(("a", "b"), False))
    with pytest.raises(InputError):
        solved(desk)
    assert desk.study.model is None
    desk.travel(-1, desk.epoch)
    assert desk.study.model


def test_an_action_keeps_what_another_tab_did_unseen(desk, store, jobs):
    act(Desk(store, jobs, Jobs(), "ann"), actions.rate, "p2", "★★")
    rerate(desk, "★★★")
    assert [rating(store.latest("ann").study, name) for name in ("p1", "p2")] == ["★★★", "★★"]


@pytest.mark.parametrize("refreshed", [False, True])
def test_undo_takes_back_nothing_that_the_person_has_not_seen(desk, store, jobs, refreshed):
    drawn = desk.epoch
    rerate(desk, "★★★")
    act(Desk(store, jobs, Jobs(), "ann"), actions.rate, "p2", "★★")
    if refreshed:
        desk.refresh()
    with pytest.raises(StaleRevision):
        desk.travel(-1, drawn)
    desk.refresh()
    desk.travel(-1, desk.epoch)
    assert [rating(desk.study, name) for name in ("p1", "p2")] == ["★★★", "★"]


def test_an_action_never_lands_on_another_study(desk):
    first = desk.saved.id
    desk.copy(first)
    with pytest.raises(Denied):
        desk.act(first, actions.rate, "p1", "★")


def test_an_objection_holds_an_action_back_until_it_is_accepted(desk, store):
    act(desk, actions.lock, "p1", True)
    with pytest.raises(Objection) as raised:
        rerate(desk, "★")
    assert rating(store.latest("ann").study) == "★★"
    raised.value.go_ahead()
    assert rating(store.latest("ann").study) == "★"


def test_copy_rename_and_delete(desk, store, intro):
    first = desk.saved.id
    desk.copy(first)
    store.rename("ann", first, "  The   first ")
    assert [each.name for each in store.studies("ann")] == ["The first", f"Copy of {intro.name}"]
    assert store.latest("ann").id == desk.saved.id != first
    desk.delete(desk.saved.id)
    assert desk.study.name == "The first"


def test_work_goes_on_while_the_store_fails_and_is_saved_afterwards(desk, store):
    fill_disk(store)
    rerate(desk, "★★★")
    study = solved(desk)
    desk.refresh()
    assert "disk is full" in str(desk.fault)
    assert study_from_json(desk.file()).study == study == desk.study
    fill_disk(store, False)
    desk.refresh()
    assert (desk.fault, store.latest("ann").study) == (None, study)


def test_unsaved_work_that_another_tab_overtook_becomes_its_own_study(desk, store, jobs):
    fill_disk(store)
    rerate(desk, "★")
    fill_disk(store, False)
    rerate(Desk(store, jobs, Jobs(), "ann"), "★★★")
    desk.refresh()
    kept = {
        each.name.removeprefix(INTRODUCTION): rating(store.load("ann", each.id).study) for each in store.studies("ann")
    }
    assert kept == {" (recovered)": "★", "": "★★★"}


def test_the_app_works_with_no_store_at_all(tmp_path, jobs):
    (tmp_path / "file").touch()
    desk = Desk(Store(tmp_path / "file" / "studies.sqlite"), jobs, Jobs(), "ann")
    rerate(desk, "★")
    desk.refresh()
    assert desk.fault
    with pytest.raises(Objection):
        desk.create(desk.study.with_name("Another"))
    assert rating(study_from_json(desk.file()).study) == "★"


def test_a_damaged_study_does_not_lock_its_owner_out(desk, store, jobs):
    with store.database.writing() as db:
        db.execute("UPDATE steps SET document = '{}'")
    desk = Desk(store, jobs, Jobs(), "ann")
    assert "damaged" in str(desk.fault)
    rerate(desk, "★")
    desk.refresh()
    assert (desk.fault, rating(store.latest("ann").study)) == (None, "★")


@pytest.mark.parametrize("prefer", ["balanced", "closest"])
def test_a_first_rule_comes_before_its_proof_which_an_edit_drops(store, jobs, prefer, monkeypatch):
    monkeypatch.setattr(Patience.FIRST_RULE, "to_prove", 0)
    monkeypatch.setattr(Patience.FIRST_RULE, "to_bound", 0)
    table = draw(plant(5, 3), 90, noise=0.1)
    store.create("ann", Study("Noisy", table, Settings(prefer=prefer)))
    desk, fewest = Desk(store, jobs, Jobs(), "ann"), learn(table, completion="min").cost
    first = solved(desk).result
    assert (first.proof_put_off, first.finished, first.lower_bound < fewest) == (True, True, True)
    assert desk.proving().wait(PATIENCE)
    assert desk.behind()
    desk.refresh()
    proven = desk.study.result
    assert (proven.lower_bound, desk.proving()) == (fewest, None)
    assert (
        (proven.model, proven.closest_cost) == (first.model, fewest) if prefer == "balanced" else proven.cost == fewest
    )
    assert study_from_json(desk.file()).study == desk.study

    rerate(desk, "★" if rating(desk.study) != "★" else "★★")
    solved(desk)
    proof = desk.proving()
    act(desk, actions.remove_projects, ["p2"])
    assert proof.dropped
