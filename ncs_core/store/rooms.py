"""A study's room: its invitation, the project under discussion, the participants and their votes."""

from dataclasses import dataclass, replace
from sqlite3 import Connection, Row

from ncs_core.errors import InputError
from ncs_core.room.votes import Ballots, Spread, Vote
from ncs_core.store import records, seats
from ncs_core.store.database import Database
from ncs_core.store.history import History
from ncs_core.store.keys import THEIRS, Denied, new_key, owned
from ncs_core.store.panels import enter
from ncs_core.store.seats import Request
from ncs_core.store.votes import read_ballots
from ncs_core.study.record import Entry
from ncs_core.study.study import Study


@dataclass(frozen=True)
class Room:
    """The facilitator's view. With no invitation the room is closed. `present` names those who have joined.

    `ballots` has the votes on the project under discussion alone.
    """

    invitation: str | None
    project: str | None
    ballots: Ballots
    present: tuple[str, ...]
    requests: tuple[Request, ...]


@dataclass(frozen=True)
class Elsewhere:
    """The open room of another study."""

    study: int
    name: str
    present: int


@dataclass(frozen=True)
class Seat:
    """A participant's view: their own vote, and the others' only once revealed. `name` is None until they join.

    away: the facilitator has since turned to another study.
    """

    study: Study
    name: str | None
    project: str | None
    away: bool
    request: Request | None = None
    present: bool = False
    vote: Vote | None = None
    spread: Spread | None = None


class Rooms:
    """The facilitator's calls take an owner, and a participant's an invitation and a voter. Each call checks them."""

    def __init__(self, database: Database, history: History) -> None:
        self._database = database
        self._history = history

    def room(self, owner: str, study: int) -> Room:
        with self._database.reading() as db:
            row = owned(db, owner, study)
            waiting = tuple(each for each in seats.requests(db, study) if not each.refused)
            project, present = _discussed(row, self._history.current(db, row)), tuple(seats.seated(db, study).values())
            return Room(row["invitation"], project, read_ballots(db, study, project=project or ""), present, waiting)

    def ballots(self, owner: str, study: int) -> Ballots:
        with self._database.reading() as db:
            owned(db, owner, study)
            return read_ballots(db, study)

    def elsewhere(self, owner: str, study: int) -> Elsewhere | None:
        """Where the owner's participants are waiting, if this study has none."""
        query = (
            "SELECT id, studies.name, COUNT(voter) AS present FROM studies JOIN seats ON id = study"
            f" WHERE {THEIRS} AND invitation NOT NULL GROUP BY id HAVING present ORDER BY id = ? DESC, opened DESC"
        )
        with self._database.reading() as db:
            row = db.execute(query, (owner, study)).fetchone()
        return Elsewhere(*row) if row and row["id"] != study else None

    def bring(self, owner: str, study: int, source: int) -> None:
        """Move another study's link and participants here. Their votes stay behind."""
        with self._database.writing() as db:
            table = self._history.current(db, row := owned(db, owner, study)).table
            if (invitation := owned(db, owner, source)["invitation"]) is None:
                raise InputError("That room has been closed meanwhile.")
            db.execute("UPDATE studies SET invitation = NULL WHERE id = ?", (source,))
            db.execute("UPDATE studies SET invitation = ? WHERE id = ?", (invitation, study))
            for voter, name in seats.seated(db, source).items():
                seats.take(db, study, table, voter, name)
            records.note(db, row, "Brought the room's participants from another study.")

    def keep_seats(self, owner: str, copy: int, source: int) -> None:
        """In the copy of a study, each seat is for the browser that holds it in the source."""
        with self._database.writing() as db:
            for study in (copy, source):
                owned(db, owner, study)
            held = [(voter, copy, name) for voter, name in seats.seated(db, source).items()]
            db.executemany("UPDATE seats SET voter = ? WHERE study = ? AND name = ?", held)

    def answer(self, owner: str, study: int, request: Request, granted: bool) -> None:
        with self._database.writing() as db:
            row = owned(db, owner, study)
            seats.answer(db, study, request, granted)
            records.note(db, row, f"{'Gave' if granted else 'Refused'} a phone the seat of {request.name}.")

    def invite(self, owner: str, study: int) -> None:
        """Open the room with a new link. The old one stops working; seats and votes stay."""
        self._set(owner, study, "invitation", new_key(), "Opened the room with a new link.")

    def close(self, owner: str, study: int) -> None:
        self._set(owner, study, "invitation", None, "Closed the room.")

    def discuss(self, owner: str, study: int, project: str | None) -> None:
        self._set(owner, study, "discussed", project, f"Took up {project}." if project else "Ended the discussion.")

    def dismiss(self, owner: str, study: int, name: str) -> None:
        """Remove a member's seat, with their link and their hidden votes."""
        with self._database.writing() as db:
            records.note(db, owned(db, owner, study), f"Removed {name} from the members.")
            db.execute("DELETE FROM seats WHERE study = ? AND name = ?", (study, seats.spelled(db, study, name)))

    def brought_to(self, voter: str) -> str | None:
        """The invitation of an open room in which this voter has a seat, or waits for one."""
        query = (
            "SELECT invitation FROM studies WHERE invitation NOT NULL AND id IN"
            " (SELECT study FROM seats WHERE voter = :voter UNION SELECT study FROM requests WHERE voter = :voter)"
            " ORDER BY opened DESC"
        )
        with self._database.reading() as db:
            row = db.execute(query, {"voter": voter}).fetchone()
        return row and row["invitation"]

    def admits(self, invitation: str) -> bool:
        with self._database.reading() as db:
            return db.execute("SELECT 1 FROM studies WHERE invitation = ?", (invitation,)).fetchone() is not None

    def seat(self, invitation: str, voter: str) -> Seat:
        with self._database.reading() as db:
            row = _invited(db, invitation)
            study, name = self._history.current(db, row), seats.name_of(db, row["id"], voter)
            request = next((each for each in seats.requests(db, row["id"]) if each.voter == voter), None)
            later = db.execute("SELECT 1 FROM studies WHERE owner = ? AND opened > ?", (row["owner"], row["opened"]))
            present = name in seats.seated(db, row["id"]).values()
            seat = Seat(study, name, project := _discussed(row, study), later.fetchone() is not None, request, present)
            if name is None or project is None:
                return seat
            voting = study.voting(read_ballots(db, row["id"], name, project))
        return replace(seat, vote=voting.entered(name, project), spread=voting.spread(project))

    def join(self, invitation: str, voter: str, name: str) -> None:
        """Take a seat, or ask the facilitator for the one that has this name."""
        with self._database.writing() as db:
            number, table = (row := _invited(db, invitation))["id"], self._history.current(db, row).table
            before = seats.seated(db, number)
            seats.take(db, number, table, voter, name)
            for joined in seats.seated(db, number).items() - before.items():
                records.append(db, number, Entry(joined[1], "Joined the room."))

    def vote(self, invitation: str, voter: str, project: str, label: str, aside: bool = False) -> None:
        """`project` is the one that the participant saw, so a late tap never lands on the next."""
        with self._database.writing() as db:
            study = self._history.current(db, row := _invited(db, invitation))
            if (name := seats.name_of(db, row["id"], voter)) is None:
                raise Denied("Give your name before you vote.")
            if project != _discussed(row, study) or study.voting().revealed(project):
                raise InputError(f"Your vote came too late: the voting on {project} had ended.")
            enter(db, row["id"], study, name, project, label=label, aside=aside)

    def _set(self, owner: str, study: int, column: str, value: str | None, line: str) -> None:
        with self._database.writing() as db:
            if (row := owned(db, owner, study))[column] != value:
                db.execute(f"UPDATE studies SET {column} = ? WHERE id = ?", (value, study))
                records.note(db, row, line)


def _invited(db: Connection, invitation: str) -> Row:
    if (row := db.execute("SELECT * FROM studies WHERE invitation = ?", (invitation,)).fetchone()) is None:
        raise Denied("This room is closed, or its link was replaced. Ask the facilitator for the new link.")
    return row


def _discussed(row: Row, study: Study) -> str | None:
    return row["discussed"] if row["discussed"] in study.table else None
