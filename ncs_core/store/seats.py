"""Who sits where. A name alone never gives a seat that exists, since its hidden votes come with it."""

from dataclasses import dataclass
from sqlite3 import Connection
from zlib import crc32

from ncs_core.errors import InputError
from ncs_core.problem import MAX_MEMBERS, Table
from ncs_core.room.ballots import checked_name
from ncs_core.store.keys import digest, new_key


@dataclass(frozen=True)
class Request:
    """A browser's wish for the seat `name`."""

    voter: str
    name: str
    refused: bool

    @property
    def code(self) -> str:
        """Shown on that phone and to the facilitator, to tell two requests apart."""
        return f"{crc32(self.voter.encode()) % 10_000:04}"


def name_of(db: Connection, study: int, voter: str) -> str | None:
    """`voter` is a browser's, or a member's personal link."""
    row = db.execute("SELECT name FROM seats WHERE study = ? AND ? IN (voter, link)", (study, voter)).fetchone()
    return row and row["name"]


def seated(db: Connection, study: int) -> dict[str, str]:
    """Name by voter, for the seats that a browser holds."""
    return dict(db.execute("SELECT voter, name FROM seats WHERE study = ? AND voter NOT NULL ORDER BY rowid", (study,)))


def requests(db: Connection, study: int) -> list[Request]:
    rows = db.execute("SELECT voter, name, refused FROM requests WHERE study = ? ORDER BY rowid", (study,))
    return [Request(voter, name, bool(refused)) for voter, name, refused in rows]


def spelled(db: Connection, study: int, name: str) -> str | None:
    """The seat that has this name, in any case."""
    names = db.execute("SELECT name FROM seats WHERE study = ?", (study,))
    return next((each for (each,) in names if each.casefold() == name.casefold()), None)


def ensure(db: Connection, study: int, table: Table, name: str) -> str:
    """The seat's name. A new one is spelled as the table's member is."""
    if known := spelled(db, study, name):
        return known
    if db.execute("SELECT COUNT(*) FROM seats WHERE study = ?", (study,)).fetchone()[0] >= MAX_MEMBERS:
        raise InputError(f"The room is full: it takes {MAX_MEMBERS} participants.")
    db.execute("INSERT INTO seats (study, name) VALUES (?, ?)", (study, name := table.member(name) or name))
    return name


def give_link(db: Connection, study: int, name: str, *, renew: bool = False) -> None:
    """A renewed link also unseats the browser that came by the old one."""
    where = "WHERE study = ? AND name = ?" + ("" if renew else " AND link IS NULL")
    db.execute(f"UPDATE seats SET link = ?{', voter = NULL' if renew else ''} {where}", (new_key(), study, name))


def take(db: Connection, study: int, table: Table, voter: str, name: str) -> None:
    """A new seat, or a request for the one that has this name. Who comes by a personal link has their seat."""
    if name_of(db, study, voter) is not None:
        db.execute("UPDATE seats SET voter = ? WHERE link = ? AND voter IS NULL", (digest(voter), voter))
        return
    name = checked_name(name)
    db.execute("DELETE FROM requests WHERE study = ? AND voter = ?", (study, voter))
    if (namesake := spelled(db, study, name)) is None:
        name = ensure(db, study, table, name)
        db.execute("UPDATE seats SET voter = ? WHERE study = ? AND name = ?", (voter, study, name))
    elif sum(not each.refused for each in requests(db, study)) >= MAX_MEMBERS:
        raise InputError(f"The room is full: it takes {MAX_MEMBERS} participants.")
    else:
        db.execute("INSERT INTO requests VALUES (?, ?, ?, 0)", (study, voter, namesake))


def answer(db: Connection, study: int, request: Request, granted: bool) -> None:
    """The browser that held the seat loses it."""
    at, where = (study, request.voter, request.name), "WHERE study = ? AND voter = ? AND name = ?"
    if not granted:
        db.execute(f"UPDATE requests SET refused = 1 {where}", at)
    elif db.execute(f"DELETE FROM requests {where}", at).rowcount:
        db.execute("UPDATE seats SET voter = ? WHERE study = ? AND name = ?", (request.voter, study, request.name))
    else:
        raise InputError(f"That phone no longer asks for the seat of {request.name}.")
