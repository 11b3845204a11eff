"""Who sits where. A name alone never gives a seat that exists, since its hidden votes come with it."""

from dataclasses import dataclass
from sqlite3 import Connection
from zlib import crc32

from ncs_core.errors import InputError

MOST_PARTICIPANTS = 200
LONGEST_NAME = 40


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
    row = db.execute("SELECT name FROM seats WHERE study = ? AND voter = ?", (study, voter)).fetchone()
    return row and row["name"]


def seated(db: Connection, study: int) -> dict[str, str]:
    """Name by voter, for the seats that a browser holds."""
    return dict(db.execute("SELECT voter, name FROM seats WHERE study = ? AND voter NOT NULL ORDER BY rowid", (study,)))


def requests(db: Connection, study: int) -> list[Request]:
    rows = db.execute("SELECT voter, name, refused FROM requests WHERE study = ? ORDER BY rowid", (study,))
    return [Request(voter, name, bool(refused)) for voter, name, refused in rows]


def take(db: Connection, study: int, voter: str, name: str) -> None:
    """A new seat, or a request for the one that has this name."""
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"Give a name of 1 to {LONGEST_NAME} characters.")
    if name_of(db, study, voter) is not None:
        return
    db.execute("DELETE FROM requests WHERE study = ? AND voter = ?", (study, voter))
    names = [each for (each,) in db.execute("SELECT name FROM seats WHERE study = ?", (study,))]
    namesake = next((each for each in names if each.casefold() == name.casefold()), None)
    waiting = sum(not each.refused for each in requests(db, study))
    if (waiting if namesake else len(names)) >= MOST_PARTICIPANTS:
        raise InputError(f"The room is full: it takes {MOST_PARTICIPANTS} participants.")
    if namesake:
        db.execute("INSERT INTO requests VALUES (?, ?, ?, 0)", (study, voter, namesake))
    else:
        db.execute("INSERT INTO seats VALUES (?, ?, ?)", (study, name, voter))


def answer(db: Connection, study: int, request: Request, granted: bool) -> None:
    """The browser that held the seat loses it."""
    at, where = (study, request.voter, request.name), "WHERE study = ? AND voter = ? AND name = ?"
    if not granted:
        db.execute(f"UPDATE requests SET refused = 1 {where}", at)
    elif db.execute(f"DELETE FROM requests {where}", at).rowcount:
        db.execute("UPDATE seats SET voter = ? WHERE study = ? AND name = ?", (request.voter, study, request.name))
    else:
        raise InputError(f"That phone no longer asks for the seat of {request.name}.")
