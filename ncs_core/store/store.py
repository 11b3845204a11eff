"""Everyone's studies, each with its undo history. Every call that names an owner is checked against the study's."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from sqlite3 import Connection, Row

from ncs_core.errors import InputError, StaleRevision
from ncs_core.learning.result import Result
from ncs_core.problem import Table
from ncs_core.room.ballots import checked_name
from ncs_core.store import guests, records
from ncs_core.store.classes import Classes
from ncs_core.store.database import Database, StoreError
from ncs_core.store.history import History
from ncs_core.store.keys import THEIRS, Facilitator, is_guest, owned
from ncs_core.store.panels import Panels
from ncs_core.store.rooms import Rooms
from ncs_core.store.votes import follow_renames, read_ballots, write_ballots
from ncs_core.study.actions import Edit
from ncs_core.study.differences import differences
from ncs_core.study.dossier import Dossier, Version
from ncs_core.study.file import study_to_json
from ncs_core.study.record import FACILITATOR, Entry, edit_entry, outcome_entry, reason_entry
from ncs_core.study.renaming import Renames
from ncs_core.study.study import Study


@dataclass(frozen=True)
class Saved:
    """A study as stored. Each edit, undo and redo raises the revision; the arrival of a result does not.

    line: what was last done, or undone where `travelled` is -1. before: the study before that.
    entry: its number on the record, where the facilitator goes by the name `clerk`.
    """

    id: int
    revision: int
    study: Study
    line: str = ""
    before: Study | None = None
    travelled: int = 0
    can_undo: bool = False
    can_redo: bool = False
    clerk: str = FACILITATOR
    entry: int | None = None

    @property
    def done(self) -> str:
        return {-1: "Undone: ", 0: "", 1: "Redone: "}[self.travelled] + (self.line or "An earlier edit.")


@dataclass(frozen=True)
class Listing:
    id: int
    name: str
    projects: int
    changed: datetime


class Store:
    """With no path, the store in the user's data folder, or in NCS_DATA_DIR. Its faults are raised as StoreError."""

    def __init__(self, path: Path | None = None) -> None:
        self.database = Database(path)
        self._history = History()
        self.facilitator = Facilitator(self.database)
        self.rooms = Rooms(self.database, self._history)
        self.classes = Classes(self.database)
        self.panels = Panels(self.database, self._history)

    def create(self, owner: str, new: Study | Dossier, line: str = "Started this study.") -> Saved:
        """`line` goes on the record."""
        study = (dossier := Dossier.of(new)).study
        with self.database.writing() as db:
            (number,) = db.execute(
                "INSERT INTO studies (owner, name, projects, step, revision, changed, opened)"
                " VALUES (:owner, :name, :projects, 0, 0, :now, :now) RETURNING id",
                {"owner": owner, "name": study.name, "projects": len(study.table), "now": time.time()},
            ).fetchone()
            self._history.append(db, number, 0, study, "")
            write_ballots(db, number, dossier.ballots)
            records.append(db, number, *dossier.record, Entry(FACILITATOR, line))
            for version in dossier.versions:
                self._history.freeze(db, number, version)
            self._account(db, owner, number)
        return Saved(number, 0, study)

    def load(self, owner: str, number: int) -> Saved:
        with self.database.reading() as db:
            return self._saved(db, owned(db, owner, number))

    def latest(self, owner: str) -> Saved | None:
        """The study that the owner last opened or edited."""
        with self.database.reading() as db:
            row = db.execute(f"SELECT * FROM studies WHERE {THEIRS} ORDER BY opened DESC, id DESC", (owner,)).fetchone()
            return row and self._saved(db, row)

    def grown_from(self, owner: str, table: Table) -> int | None:
        """The owner's latest study that has this very table, or had it before its edits."""
        query = (
            f"SELECT id FROM studies JOIN uses ON id = study WHERE {THEIRS} AND fingerprint = ? ORDER BY opened DESC"
        )
        with self.database.reading() as db:
            row = db.execute(query, (owner, table.fingerprint)).fetchone()
        return row and row["id"]

    def open(self, owner: str, number: int) -> Saved:
        """Load a study, and make it the owner's latest."""
        with self.database.writing() as db:
            row = owned(db, owner, number)
            db.execute("UPDATE studies SET opened = ? WHERE id = ?", (time.time(), number))
            return self._saved(db, row)

    def apply(self, owner: str, number: int, action: Callable[[Study], Edit]) -> Saved:
        """Apply an action to the study as it is stored. One that changes nothing adds no step."""
        with self.database.writing() as db:
            row = owned(db, owner, number)
            before = self._history.read(db, number, row["step"])
            if (edit := action(before)).study == before:
                return self._saved(db, row)
            self._history.append(db, number, row["step"] + 1, edit.study, edit.line)
            return self._move(db, row, row["step"] + 1, 0, before)

    def travel(self, owner: str, number: int, revision: int, steps: int) -> Saved:
        """Undo (-1) or redo (+1), unless the study has moved on from `revision`. Past either end nothing changes."""
        with self.database.writing() as db:
            if (row := owned(db, owner, number))["revision"] != revision:
                raise StaleRevision
            if self._history.line(db, number, row["step"] + steps) is None:
                return self._saved(db, row)
            return self._move(db, row, row["step"] + steps, steps, self._history.read(db, number, row["step"]))

    def rename(self, owner: str, number: int, name: str) -> None:
        with self.database.writing() as db:
            name = self._history.current(db, row := owned(db, owner, number)).with_name(name).name
            records.note(db, row, f"Renamed the study from {row['name']} to {name}.")
            db.execute("UPDATE studies SET name = ?, changed = ? WHERE id = ?", (name, time.time(), number))
            self._account(db, owner, number)

    def settle(self, owner: str, number: int, solved: Study, result: Result) -> None:
        """Give the study its result, if it still waits for the solve or the proof that `solved` asked for."""
        with self.database.writing() as db:
            study = self._history.current(db, row := owned(db, owner, number))
            waiting = study.due if solved.due else study.proof_due
            if waiting and study.task == solved.task:
                before = self._saved(db, row).before if study.due else study
                self._history.amend(db, number, row["step"], settled := study.with_result(result))
                about = records.last_edit(db, number) or records.length(db, number)
                if before and (entry := outcome_entry(row["clerk"], about, before, settled)):
                    records.append(db, number, entry)

    def approve(self, owner: str, number: int, seen: Study, name: str) -> None:
        """Freeze the study under a name, unless it is no longer as it was `seen`."""
        with self.database.writing() as db:
            row = owned(db, owner, number)
            if (study := self._history.current(db, row)).due or differences(seen, study):
                raise StaleRevision
            version = Version.of(study, name, row["clerk"], self._history.versions(db, number))
            self._history.freeze(db, number, version)
            records.append(db, number, version.entry)

    def give_reason(self, owner: str, number: int, about: int, reason: str) -> None:
        """For the record's entry number `about`."""
        with self.database.writing() as db:
            row = owned(db, owner, number)
            records.append(db, number, reason_entry(row["clerk"], about, reason))
            self._account(db, owner, number)

    def set_clerk(self, owner: str, number: int, name: str) -> None:
        """The name under which the facilitator's actions go on the record from now on."""
        with self.database.writing() as db:
            row = owned(db, owner, number)
            if (name := checked_name(name.strip() or FACILITATOR)) != row["clerk"]:
                db.execute("UPDATE studies SET clerk = ? WHERE id = ?", (name, number))
                records.note(db, row, f"From here on, the facilitator is {name}.")

    def versions(self, owner: str, number: int) -> tuple[Version, ...]:
        with self.database.reading() as db:
            return self._history.versions(db, owned(db, owner, number)["id"])

    def record_length(self, owner: str, number: int) -> int:
        """It grows with all that anyone does, so a page that shows votes can watch it."""
        with self.database.reading() as db:
            return records.length(db, owned(db, owner, number)["id"])

    def delete(self, owner: str, number: int) -> None:
        with self.database.writing() as db:
            owned(db, owner, number)
            db.execute("DELETE FROM studies WHERE id = ?", (number,))
            self._history.sweep(db)

    def studies(self, owner: str) -> list[Listing]:
        """The most recently changed first."""
        return self._listed(f"WHERE {THEIRS}", owner)

    def dossier(self, owner: str, number: int) -> Dossier:
        with self.database.reading() as db:
            return self._dossier(db, owned(db, owner, number))

    def all_studies(self) -> list[Listing]:
        """Everyone's, for whoever sits at the server's machine."""
        return self._listed("")

    def recover(self, number: int) -> bytes:
        """Anyone's study as a study file, for whoever sits at the server's machine."""
        with self.database.reading() as db:
            if (row := db.execute("SELECT * FROM studies WHERE id = ?", (number,)).fetchone()) is None:
                raise InputError(f"The store has no study number {number}.")
            return study_to_json(self._dossier(db, row))

    def forget(self, owner: str) -> None:
        """All that a guest has."""
        with self.database.writing() as db:
            for table in ("studies", "progress"):
                db.execute(f"DELETE FROM {table} WHERE owner = ?", (owner,))
            self._history.sweep(db)

    def _account(self, db: Connection, owner: str, number: int) -> None:
        """After a write. It is taken back if a guest has no room for it."""
        if is_guest(owner):
            self._history.trim(db, number, owned(db, owner, number)["step"], guests.HISTORY_BYTES)
            if guests.expire(db):
                self._history.sweep(db)
            guests.check_room(db, owner, number)

    def _listed(self, where: str, *values: str) -> list[Listing]:
        with self.database.reading() as db:
            rows = db.execute(f"SELECT * FROM studies {where} ORDER BY changed DESC, id DESC", values).fetchall()
        try:
            return [
                Listing(r["id"], str(r["name"]), int(r["projects"]), datetime.fromtimestamp(r["changed"])) for r in rows
            ]
        except (TypeError, ValueError, OverflowError) as error:
            raise StoreError(f"The store at {self.database.path} is damaged.") from error

    def _dossier(self, db: Connection, row: Row) -> Dossier:
        number, study = row["id"], self._history.current(db, row)
        return Dossier(study, read_ballots(db, number), records.read(db, number), self._history.versions(db, number))

    def _saved(self, db: Connection, row: Row) -> Saved:
        number, step, travelled = row["id"], row["step"], row["travelled"]
        lines = {each: self._history.line(db, number, each) for each in (step - 1, step, step + 1)}
        came_from = step + 1 if travelled < 0 else step - 1
        before = None
        with suppress(StoreError):  # a damaged earlier step must not lock the present one
            before = None if lines[came_from] is None else self._history.read(db, number, came_from)
        study, line = self._history.read(db, number, step), lines[max(step, came_from)] or ""
        can_undo, can_redo = lines[step - 1] is not None, lines[step + 1] is not None
        last_edit = records.last_edit(db, number)
        return Saved(
            number, row["revision"], study, line, before, travelled, can_undo, can_redo, row["clerk"], last_edit
        )

    def _move(self, db: Connection, row: Row, step: int, travelled: int, before: Study) -> Saved:
        table = self._history.read(db, row["id"], step).table
        db.execute(
            "UPDATE studies SET step = :step, travelled = :travelled, revision = revision + 1, projects = :projects,"
            " changed = :now, opened = :now WHERE id = :id",
            {"step": step, "travelled": travelled, "projects": len(table), "now": time.time(), "id": row["id"]},
        )
        follow_renames(db, row["id"], Renames.between(before.table, table))
        saved = self._saved(db, owned(db, row["owner"], row["id"]))
        records.append(db, saved.id, edit_entry(saved.clerk, saved.done, before, saved.study))
        self._account(db, row["owner"], saved.id)
        return replace(saved, entry=records.length(db, saved.id))
