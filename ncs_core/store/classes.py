"""Classes, the table that each is handed, and everyone's progress in the lesson."""

import secrets
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from sqlite3 import Connection, Row

import numpy as np
from pydantic import TypeAdapter

from ncs_core.errors import InputError
from ncs_core.problem import Table
from ncs_core.room.ballots import checked_name
from ncs_core.store.database import Database
from ncs_core.store.keys import GUEST, Denied, is_guest, new_key
from ncs_core.study.file import table_to_json
from ncs_core.study.schema import TableEntry
from ncs_core.study.study import Study

MOST_STUDENTS, _MOST_OTHER_GUESTS = 1000, 20_000


@dataclass(frozen=True)
class Classroom:
    """`handout` is the fingerprint of the table that it is handed, if any."""

    id: int
    name: str
    link: str
    open: bool
    handout: str | None
    handout_name: str | None

    def holds(self, study: Study) -> bool:
        """Whether it has been handed this study's table as it now is."""
        return self.handout == _impersonal(study.table).fingerprint


@dataclass(frozen=True)
class Progress:
    """One visitor's. The `seed` draws their exercises, and `solved` has each that was ever right.

    answers: by exercise and field.
    rule: that of step 4, as its thresholds and its minimal coalitions. handout: the last one that they opened.
    """

    seed: int = field(default_factory=partial(secrets.randbits, 32))
    step: str = "1"
    answers: dict[int, dict[str, tuple[str, ...]]] = field(default_factory=dict)
    solved: frozenset[int] = frozenset()
    rule: tuple[tuple[tuple[float, float], ...], tuple[int, ...]] | None = None
    handout: str | None = None


@dataclass(frozen=True)
class Tally:
    """How many have come, and by exercise, how many have tried it and solved it."""

    students: int
    tried: Counter[int]
    solved: Counter[int]


_PROGRESS = TypeAdapter(Progress)
_COLUMNS = "id, name, link, open, handout, handout_name"


class Classes:
    """The lecturer's calls take an owner, which each checks. Class 0 stands for none."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def start(self, owner: str, name: str) -> None:
        with self._database.writing() as db:
            db.execute(
                "INSERT INTO classes (owner, name, link, open) VALUES (?, ?, ?, 1)",
                (owner, checked_name(name), new_key()),
            )

    def of(self, owner: str) -> list[Classroom]:
        """The newest first."""
        with self._database.reading() as db:
            return list(
                map(
                    _classroom, db.execute(f"SELECT {_COLUMNS} FROM classes WHERE owner = ? ORDER BY id DESC", (owner,))
                )
            )

    def find(self, link: str) -> Classroom | None:
        with self._database.reading() as db:
            row = db.execute(f"SELECT {_COLUMNS} FROM classes WHERE link = ?", (link,)).fetchone()
        return _classroom(row) if row else None

    def set_open(self, owner: str, number: int, open_: bool) -> None:
        with self._database.writing() as db:
            db.execute("UPDATE classes SET open = ? WHERE id = ?", (open_, _taught(db, owner, number)))

    def delete(self, owner: str, number: int) -> None:
        """With its students' progress. Their studies are their own, and expire."""
        with self._database.writing() as db:
            db.execute("DELETE FROM progress WHERE class = ?", (_taught(db, owner, number),))
            db.execute("DELETE FROM classes WHERE id = ?", (number,))

    def hand_out(self, owner: str, number: int, study: Study | None) -> None:
        """The study's table, without its members' votes and its reviewers' scores. None takes it back."""
        values: tuple[object, ...] = (None,) * 3
        if study:
            values = ((table := _impersonal(study.table)).fingerprint, study.name, table_to_json(table))
        with self._database.writing() as db:
            query = "UPDATE classes SET handout = ?, handout_name = ?, handout_table = ? WHERE id = ?"
            db.execute(query, (*values, _taught(db, owner, number)))

    def handout(self, number: int) -> Study:
        with self._database.reading() as db:
            row = db.execute("SELECT * FROM classes WHERE id = ? AND handout NOT NULL", (number,)).fetchone()
        if row is None:
            raise InputError("That table has been taken back.")
        return Study(row["handout_name"], TableEntry.model_validate_json(row["handout_table"]).table())

    def tally(self, owner: str, number: int) -> Tally:
        with self._database.reading() as db:
            rows = db.execute("SELECT state FROM progress WHERE class = ?", (_taught(db, owner, number),)).fetchall()
        states = [_PROGRESS.validate_json(state) for (state,) in rows]
        tried = Counter(exercise for each in states for exercise in {*each.answers, *each.solved})
        return Tally(len(states), tried, Counter(exercise for each in states for exercise in each.solved))

    def progress(self, visitor: str, number: int) -> Progress | None:
        with self._database.reading() as db:
            return _progress(db, visitor, number)

    def attend(self, visitor: str, number: int, first: Progress | None = None) -> Progress:
        """Their progress. A newcomer is counted from now on, and starts with `first`."""
        return self.progress(visitor, number) or self.advance(visitor, number, lambda new: first or new)

    def advance(self, visitor: str, number: int, change: Callable[[Progress], Progress]) -> Progress:
        """Change the progress as it is stored, so that two tabs keep each other's answers."""
        with self._database.writing() as db:
            if (before := _progress(db, visitor, number)) is None and is_guest(visitor):
                _check_seats(db, number)
            after = change(before or Progress())
            values = (visitor, number, time.time(), _PROGRESS.dump_json(after).decode())
            db.execute("INSERT OR REPLACE INTO progress VALUES (?, ?, ?, ?)", values)
        return after


def _classroom(row: Row) -> Classroom:
    number, name, link, open_, *handout = row
    return Classroom(number, name, link, bool(open_), *handout)


def _taught(db: Connection, owner: str, number: int) -> int:
    if not db.execute("SELECT 1 FROM classes WHERE id = ? AND owner = ?", (number, owner)).fetchone():
        raise Denied("This class is no longer among yours.")
    return number


def _progress(db: Connection, visitor: str, number: int) -> Progress | None:
    row = db.execute("SELECT state FROM progress WHERE owner = ? AND class = ?", (visitor, number)).fetchone()
    return _PROGRESS.validate_json(row["state"]) if row else None


def _check_seats(db: Connection, number: int) -> None:
    query = "SELECT COUNT(*) FROM progress WHERE class = ? AND owner GLOB ?"
    if db.execute(query, (number, f"{GUEST}*")).fetchone()[0] >= (MOST_STUDENTS if number else _MOST_OTHER_GUESTS):
        raise InputError("There is no room to keep the progress of another student.")


def _impersonal(table: Table) -> Table:
    """The members' medians become plain ratings."""
    return replace(table, provisional=np.zeros(len(table), dtype=bool), reviews={}).with_members(())
