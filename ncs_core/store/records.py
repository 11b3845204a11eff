"""A study's record in the store. Nothing here changes or removes an entry."""

from sqlite3 import Connection, Row

from pydantic import TypeAdapter, ValidationError

from ncs_core.store.database import StoreError
from ncs_core.study.record import Entry

_ONE, _MANY = TypeAdapter(Entry), TypeAdapter(tuple[Entry, ...])


def append(db: Connection, study: int, *entries: Entry) -> None:
    rows = [
        (study, number, each.kind, _ONE.dump_json(each).decode())
        for number, each in enumerate(entries, length(db, study) + 1)
    ]
    db.executemany("INSERT INTO record VALUES (?, ?, ?, ?)", rows)


def note(db: Connection, row: Row, line: str) -> None:
    """Something that the facilitator did, besides editing the study of this row."""
    append(db, row["id"], Entry(row["clerk"], line))


def length(db: Connection, study: int) -> int:
    return db.execute("SELECT COALESCE(MAX(number), 0) FROM record WHERE study = ?", (study,)).fetchone()[0]


def last_edit(db: Connection, study: int) -> int | None:
    query = "SELECT number FROM record WHERE study = ? AND kind = 'edit' ORDER BY number DESC"
    row = db.execute(query, (study,)).fetchone()
    return row and row["number"]


def read(db: Connection, study: int) -> tuple[Entry, ...]:
    rows = db.execute("SELECT entry FROM record WHERE study = ? ORDER BY number", (study,))
    try:
        return _MANY.validate_json(f"[{','.join(entry for (entry,) in rows)}]")
    except ValidationError as error:
        raise StoreError(f"The record of study {study} is damaged in the store.") from error
