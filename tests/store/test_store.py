import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from ncs_core.errors import InputError, StaleRevision
from ncs_core.store import history
from ncs_core.store.database import StoreError
from ncs_core.store.keys import Denied, digest
from ncs_core.store.store import Store
from ncs_core.study.actions import Edit, learn_again
from ncs_core.study.file import study_from_json, table_to_json
from tests.votes import cast_on

SAMPLES = Path(__file__).parents[1] / "samples"

WRITER = """
import pathlib, sys
from ncs_core.study.actions import Edit
from ncs_core.store.store import Store
store = Store(pathlib.Path(sys.argv[1]))
invitation = store.rooms.room("ann", 1).invitation
while True:
    saved = store.load("ann", 1)
    count = saved.revision + 1
    store.apply("ann", 1, lambda study: Edit(study.with_table(study.table.with_score("p1", "a", count)), ""))
    store.rooms.join(invitation, str(count), str(count))
    store.rooms.vote(invitation, str(count), "p1", "★")
    print(count, flush=True)
"""


def with_a(study, score):
    return study.with_table(study.table.with_score("p1", "a", score))


def edit(store, saved, score):
    return store.apply("ann", saved.id, lambda study: Edit(with_a(study, score), f"a is {score}."))


def undone(store, saved):
    """The scores met on the way back."""
    scores = []
    while saved.can_undo:
        saved = store.travel("ann", saved.id, saved.revision, -1)
        scores.append(saved.study.table.scores[0, 0])
    return scores


def count_tables(store):
    with store.database.reading() as db:
        return db.execute("SELECT COUNT(*) FROM tables").fetchone()[0]


def test_undo_and_redo_outlive_the_process(store, intro):
    saved = edit(store, edit(store, store.create("ann", intro), 6), 7)
    store = Store(store.database.path)
    assert store.latest("ann") == saved
    back = store.travel("ann", saved.id, saved.revision, -1)
    assert (back.study, back.can_redo, back.line, back.before) == (with_a(intro, 6), True, "a is 7.", saved.study)
    assert store.travel("ann", back.id, back.revision, 1).study == saved.study


def test_an_edit_after_undo_replaces_what_could_be_redone(store, intro):
    saved = edit(store, store.create("ann", intro), 6)
    saved = edit(store, store.travel("ann", saved.id, saved.revision, -1), 7)
    assert store.travel("ann", saved.id, saved.revision, 1) == saved
    assert undone(store, saved) == [5]


@pytest.mark.parametrize(("steps", "tables", "kept"), [(3, 99, [8, 7, 6]), (99, 3, [8, 7]), (99, 0, [8])])
def test_the_history_is_bounded(store, intro, monkeypatch, steps, tables, kept):
    monkeypatch.setattr(history, "MOST_STEPS", steps)
    monkeypatch.setattr(history, "MOST_BYTES", tables * len(table_to_json(intro.table)))
    saved = store.create("ann", intro)
    for score in range(10):
        saved = edit(store, saved, score)
    assert undone(store, saved) == kept
    assert count_tables(store) == len(kept) + 1


def test_deleting_a_study_spares_the_tables_of_others(store, intro):
    mine, theirs = edit(store, store.create("ann", intro), 6), store.create("bo", intro)
    store.delete("ann", mine.id)
    assert count_tables(store) == 1
    assert Store(store.database.path).load("bo", theirs.id).study == intro


def test_an_action_that_changes_nothing_is_no_step(store, intro):
    saved = edit(store, store.create("ann", intro), 6)
    assert edit(store, saved, 6) == saved


def test_undo_leaves_the_name_alone(store, intro):
    saved = edit(store, store.create("ann", intro), 6)
    store.rename("ann", saved.id, "Renamed")
    assert store.travel("ann", saved.id, saved.revision, -1).study == intro.with_name("Renamed")


def test_undo_at_a_stale_revision_changes_nothing(store, intro):
    stale = store.create("ann", intro)
    fresh = edit(store, stale, 6)
    with pytest.raises(StaleRevision):
        store.travel("ann", stale.id, stale.revision, -1)
    assert store.latest("ann") == fresh


def test_a_result_lands_only_on_the_study_that_asked_for_it(store, intro):
    first = store.create("ann", intro.afresh())
    second = edit(store, first, 6)
    store.settle("ann", first.id, first.study, first.study.solve())
    assert store.latest("ann") == second
    store.settle("ann", first.id, second.study, second.study.solve())
    assert (store.latest("ann").study.due, store.latest("ann").revision) == (False, second.revision)


def test_no_call_reaches_the_study_of_another_owner(store, intro):
    saved, rooms = store.create("ann", intro), store.rooms
    calls = [
        (call,) for call in (store.load, store.open, store.dossier, store.delete, store.versions, store.record_length)
    ]
    calls += [(call,) for call in (rooms.room, rooms.ballots, rooms.invite, rooms.close, store.panels.links)]
    calls += [
        (call, "p1")
        for call in (rooms.discuss, rooms.dismiss, store.set_clerk, store.panels.invite, store.panels.receive)
    ]
    calls += [
        (store.apply, learn_again),
        (store.rename, "x"),
        (store.approve, intro, "x"),
        (store.give_reason, 1, "x"),
        (store.panels.assign, {}),
        (store.travel, 0, -1),
        (store.settle, intro, intro.result),
    ]
    for call, *arguments in calls:
        with pytest.raises(Denied):
            call("bo", saved.id, *arguments)
    assert (store.studies("bo"), store.latest("bo"), store.latest("ann")) == ([], None, saved)


def test_any_study_can_be_recovered_without_its_secrets(store, intro):
    key = store.facilitator.key()
    saved = store.create(digest(key), intro)
    store.create("bo", intro.with_name("Other"))
    store.rooms.invite(digest(key), saved.id)
    invitation = store.rooms.room(digest(key), saved.id).invitation
    store.rooms.join(invitation, "secret-voter", "Ann")
    store.panels.invite(digest(key), saved.id, ["Ann"])
    link = store.panels.links(digest(key), saved.id)["Ann"]
    assert [(each.name, each.projects) for each in store.all_studies()] == [("Other", 6), (intro.name, 6)]
    content = store.recover(saved.id)
    assert study_from_json(content).study == intro
    assert not any(secret.encode() in content for secret in (key, digest(key), invitation, link, "secret-voter"))
    with pytest.raises(InputError, match="no study number 9"):
        store.recover(9)


def test_fifty_writers_lose_nothing(store, intro):
    saved = store.create("ann", with_a(intro, 0))
    store.rooms.invite("ann", saved.id)
    store.rooms.discuss("ann", saved.id, "p2")
    invitation = store.rooms.room("ann", saved.id).invitation
    stores = [store, Store(store.database.path)]  # as two processes would

    def write(number):
        own = stores[number % 2]
        own.rooms.join(invitation, str(number), f"Voter {number}")
        own.rooms.vote(invitation, str(number), "p2", "★★")
        own.create(f"owner {number}", intro)
        own.apply("ann", saved.id, lambda study: Edit(with_a(study, study.table.scores[0, 0] + 1), ""))

    with ThreadPoolExecutor(50) as pool:
        list(pool.map(write, range(50)))
    assert store.latest("ann").study.table.scores[0, 0] == 50
    assert len(cast_on(store, "ann", saved.id, "p2")) == 50
    assert len(store.all_studies()) == 51


def test_a_kill_in_mid_write_loses_nothing_that_was_acknowledged(store, intro):
    store.create("ann", intro)
    store.rooms.invite("ann", 1)
    store.rooms.discuss("ann", 1, "p1")
    store.database.close()
    for writes in (5, 12):
        command = [sys.executable, "-c", WRITER, store.database.path]
        with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=Path(__file__).parents[2]) as writer:
            lines = [writer.stdout.readline() for _ in range(writes)]
            writer.kill()
            acknowledged = [int(line) for line in lines + writer.stdout.readlines()]
        after = Store(store.database.path)
        saved = after.latest("ann")
        assert saved.study.table.scores[0, 0] == saved.revision >= acknowledged[-1]
        assert set(map(str, acknowledged)) <= set(cast_on(after, "ann", 1, "p1"))
        after.database.close()


@pytest.mark.parametrize(
    ("version", "file"), [(1, "format-1"), (2, "format-2"), (3, "format-2-rounds"), (4, "format-3"), (5, "format-3")]
)
def test_every_store_format_still_opens(tmp_path, version, file):
    with closing(sqlite3.connect(tmp_path / "old.sqlite")) as db:
        db.executescript((SAMPLES / f"store-{version}.sql").read_text(encoding="utf-8"))
    store = Store(tmp_path / "old.sqlite")
    saved = store.latest("ann")
    dossier = study_from_json((SAMPLES / f"{file}.ncs.json").read_bytes())
    assert store.dossier("ann", saved.id) == dossier
    assert dossier.study.earlier or dossier.study.voting().labels("p1") == {"Ann": "★★"}
    assert undone(store, edit(store, saved, 6))[:2] == [5, 5]
    assert version >= 4 or store.latest("ann").study.table.members == dossier.study.table.members


def test_a_stored_class_opens_with_its_table_and_progress(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.sqlite")) as db:
        db.executescript((SAMPLES / "store-5.sql").read_text(encoding="utf-8"))
    classes = Store(tmp_path / "old.sqlite").classes
    assert [each.name for each in classes.of("ann")] == ["Monday"]
    assert classes.handout(1).table.names[0] == "p1"
    progress = classes.progress("student", 1)
    assert (progress.seed, progress.answers, progress.rule[1]) == (7, {1: {"Rating": ("★★",)}}, (3, 12))


@pytest.mark.parametrize("fault", ["newer", "damaged"])
def test_a_store_that_cannot_be_understood_is_left_alone(tmp_path, intro, fault):
    path = tmp_path / "studies.sqlite"
    if fault == "newer":
        with closing(sqlite3.connect(path)) as db:
            db.execute("PRAGMA user_version = 6")
    else:
        path.write_text("not a database" * 100)
    before = path.read_bytes()
    with pytest.raises(StoreError, match="Upgrade" if fault == "newer" else "cannot be used"):
        Store(path).create("ann", intro)
    assert path.read_bytes() == before


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no permission bits")
def test_the_store_is_private_and_follows_the_environment(tmp_path, monkeypatch, intro):
    monkeypatch.setenv("NCS_DATA_DIR", str(tmp_path / "data"))
    Store().create("ann", intro)
    assert {path.stat().st_mode & 0o077 for path in (tmp_path / "data", *(tmp_path / "data").iterdir())} == {0}
