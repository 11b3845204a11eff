"""A study's steps and approved versions in the database. A table is stored once, however many share it."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from sqlite3 import Connection, Row

from ncs_core.problem import Table
from ncs_core.store.database import StoreError
from ncs_core.store.votes import read_old_votes
from ncs_core.study.dossier import Version
from ncs_core.study.file import study_entry, study_of, table_to_json
from ncs_core.study.schema import VERSION, TableEntry
from ncs_core.study.study import Study
from ncs_core.study.upgrades import with_old_votes

MOST_STEPS = 200
MOST_BYTES = 100_000_000
_TABLES_IN_MEMORY, _CELLS_IN_MEMORY = 200, 20_000_000


class History:
    """Reads and writes steps within the caller's transaction, and keeps the latest tables decoded."""

    def __init__(self) -> None:
        self._tables: dict[str, Table] = {}
        self._lock = threading.Lock()

    def read(self, db: Connection, study: int, step: int) -> Study:
        """A study's name is no part of its history, so Undo never changes it."""
        at, query = (study, step), "SELECT * FROM steps JOIN studies ON id = study WHERE study = ? AND steps.step = ?"
        row = db.execute(query, at).fetchone()
        uses = db.execute("SELECT fingerprint FROM uses WHERE study = ? AND step = ? ORDER BY position", at).fetchall()
        with _decoding(study):
            tables = [self._table(db, each) for (each,) in uses]
            value = replace(study_of(json.loads(row["document"]), tables, row["format"]), name=row["name"])
            return with_old_votes(value, *read_old_votes(db, study)) if row["format"] < 3 else value

    def current(self, db: Connection, row: Row) -> Study:
        """That of a row of `studies`."""
        return self.read(db, row["id"], row["step"])

    def append(self, db: Connection, study: int, step: int, value: Study, line: str) -> None:
        """Write `step`, in place of all that could have been redone, and forget the oldest steps."""
        db.execute("DELETE FROM steps WHERE study = ? AND (step >= ? OR step < ?)", (study, step, step - MOST_STEPS))
        db.execute("INSERT INTO steps VALUES (?, ?, ?, ?, ?)", (study, step, _document(value), line, VERSION))
        db.execute("INSERT INTO uses VALUES (?, ?, 0, ?)", (study, step, self._keep(db, value.table)))
        self.trim(db, study, step, MOST_BYTES)

    def amend(self, db: Connection, study: int, step: int, value: Study) -> None:
        """Replace a step with one that has the same table, but for the votes that an old format kept beside it."""
        at, where = (study, step), "WHERE study = ? AND step = ?"
        db.execute(f"UPDATE steps SET document = ?, format = ? {where}", (_document(value), VERSION, *at))
        db.execute(f"UPDATE uses SET fingerprint = ? {where} AND position = 0", (self._keep(db, value.table), *at))

    def versions(self, db: Connection, study: int) -> tuple[Version, ...]:
        """The approved ones, oldest first."""
        rows = db.execute("SELECT * FROM versions WHERE study = ? ORDER BY rowid", (study,)).fetchall()
        with _decoding(study):
            return tuple(
                Version(
                    row["name"],
                    study_of(json.loads(row["document"]), [self._table(db, row["fingerprint"])], row["format"]),
                    row["who"],
                    datetime.fromisoformat(row["approved"]),
                )
                for row in rows
            )

    def freeze(self, db: Connection, study: int, version: Version) -> None:
        about = (study, version.name, version.who, version.when.isoformat())
        content = (_document(version.study), VERSION, self._keep(db, version.study.table))
        db.execute("INSERT INTO versions VALUES (?, ?, ?, ?, ?, ?, ?)", about + content)

    def line(self, db: Connection, study: int, step: int) -> str | None:
        """None if there is no such step."""
        row = db.execute("SELECT line FROM steps WHERE study = ? AND step = ?", (study, step)).fetchone()
        return row and row["line"]

    def sweep(self, db: Connection) -> None:
        used = "SELECT fingerprint FROM uses UNION SELECT fingerprint FROM versions"
        db.execute(f"DELETE FROM tables WHERE fingerprint NOT IN ({used})")

    def _keep(self, db: Connection, table: Table) -> str:
        """Returns its fingerprint."""
        if not db.execute("SELECT 1 FROM tables WHERE fingerprint = ?", (table.fingerprint,)).fetchone():
            content = table_to_json(table)
            db.execute("INSERT INTO tables VALUES (?, ?, ?)", (table.fingerprint, len(content), content))
        self._remember(table.fingerprint, table)
        return table.fingerprint

    def trim(self, db: Connection, study: int, newest: int, most_bytes: int) -> None:
        """Forget the oldest steps, until the tables of the rest take no more."""
        sizes = db.execute(
            "SELECT MAX(step) AS last, size FROM uses JOIN tables USING (fingerprint) WHERE study = ?"
            " GROUP BY fingerprint ORDER BY last DESC",
            (study,),
        ).fetchall()
        total = 0
        for last, size in sizes:
            total += size
            if total > most_bytes and last < newest - 1:  # the last edit can always be undone
                db.execute("DELETE FROM steps WHERE study = ? AND step <= ?", (study, last))
                break
        self.sweep(db)

    def _table(self, db: Connection, fingerprint: str) -> Table:
        table = self._tables.get(fingerprint)
        if table is None:
            (content,) = db.execute("SELECT content FROM tables WHERE fingerprint = ?", (fingerprint,)).fetchone()
            table = TableEntry.model_validate_json(content).table()
        self._remember(fingerprint, table)
        return table

    def _remember(self, fingerprint: str, table: Table) -> None:
        with self._lock:
            self._tables.pop(fingerprint, None)
            self._tables[fingerprint] = table
            cells = sum(each.scores.size for each in self._tables.values())
            while len(self._tables) > _TABLES_IN_MEMORY or (cells > _CELLS_IN_MEMORY and len(self._tables) > 2):
                cells -= self._tables.pop(next(iter(self._tables))).scores.size


@contextmanager
def _decoding(study: int) -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, LookupError, AttributeError) as error:  # a part is garbled or gone
        raise StoreError(f"Study {study} is damaged in the store.") from error


def _document(study: Study) -> str:
    document = study_entry(study).model_dump_json()
    study_of(json.loads(document), [study.table])  # a step that cannot be read back would lock its study
    return document
