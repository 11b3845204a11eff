"""A study's room: its invitation, the project under discussion, the participants and their votes."""

from dataclasses import dataclass, replace
from sqlite3 import Connection, Row

from ncs_core.errors import InputError
from ncs_core.room.votes import Ballots, Spread
from ncs_core.store import seats
from ncs_core.store.database import Database
from ncs_core.store.history import History
from ncs_core.store.keys import Denied, new_key, owned
from ncs_core.store.seats import Request
from ncs_core.store.votes import read_votes, start_round
from ncs_core.study.study import Study


@dataclass(frozen=True)
class Room:
    """The facilitator's view. With no invitation the room is closed. `present` names those who have joined."""

    invitation: str | None
    project: str | None
    votes: Ballots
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
    vote: str | None = None
    revealed: bool = False
    spread: Spread | None = None
    round: int = 1


class Rooms:
    """The facilitator's calls take an owner, and a participant's an invitation and a voter. Each call checks them."""

    def __init__(self, database: Database, history: History) -> None:
        self._database = database
        self._history = history

    def room(self, owner: str, study: int) -> Room:
        with self._database.reading() as db:
            row = owned(db, owner, study)
            waiting = tuple(each for each in seats.requests(db, study) if not each.refused)
            project, present = _discussed(row, self._study(db, row)), tuple(seats.seated(db, study).values())
            return Room(row["invitation"], project, read_votes(db, study), present, waiting)

    def elsewhere(self, owner: str, study: int) -> Elsewhere | None:
        """Where the owner's participants are waiting, if this study has none."""
        query = (
            "SELECT id, studies.name, COUNT(voter) AS present FROM studies JOIN seats ON id = study"
            " WHERE owner = ? AND invitation NOT NULL GROUP BY id HAVING present ORDER BY id = ? DESC, opened DESC"
        )
        with self._database.reading() as db:
            row = db.execute(query, (owner, study)).fetchone()
        return Elsewhere(*row) if row and row["id"] != study else None

    def bring(self, owner: str, study: int, source: int) -> None:
        """Move another study's link and participants here. Their votes stay behind."""
        with self._database.writing() as db:
            owned(db, owner, study)
            if (invitation := owned(db, owner, source)["invitation"]) is None:
                raise InputError("That room has been closed meanwhile.")
            db.execute("UPDATE studies SET invitation = NULL WHERE id = ?", (source,))
            db.execute("UPDATE studies SET invitation = ? WHERE id = ?", (invitation, study))
            for voter, name in seats.seated(db, source).items():
                seats.take(db, study, voter, name)

    def keep_seats(self, owner: str, copy: int, source: int) -> None:
        """In the copy of a study, each seat is for the browser that holds it in the source."""
        with self._database.writing() as db:
            for study in (copy, source):
                owned(db, owner, study)
            held = [(voter, copy, name) for voter, name in seats.seated(db, source).items()]
            db.executemany("UPDATE seats SET voter = ? WHERE study = ? AND name = ?", held)

    def answer(self, owner: str, study: int, request: Request, granted: bool) -> None:
        with self._database.writing() as db:
            owned(db, owner, study)
            seats.answer(db, study, request, granted)

    def invite(self, owner: str, study: int) -> None:
        """Open the room with a new link. The old one stops working; seats and votes stay."""
        self._write(owner, study, "UPDATE studies SET invitation = :value WHERE id = :study", new_key())

    def close(self, owner: str, study: int) -> None:
        self._write(owner, study, "UPDATE studies SET invitation = NULL WHERE id = :study")

    def discuss(self, owner: str, study: int, project: str | None) -> None:
        self._write(owner, study, "UPDATE studies SET discussed = :value WHERE id = :study", project)

    def reveal(self, owner: str, study: int, project: str) -> None:
        """Show the votes on a project, which also ends the voting on it."""
        self._write(owner, study, "INSERT OR IGNORE INTO reveals VALUES (:study, :value)", project)

    def vote_again(self, owner: str, study: int, project: str) -> None:
        """Keep the revealed round, and start one with no votes."""
        with self._database.writing() as db:
            owned(db, owner, study)
            start_round(db, study, project)

    def dismiss(self, owner: str, study: int, name: str) -> None:
        """Remove a participant, and their votes."""
        self._write(owner, study, "DELETE FROM seats WHERE study = :study AND name = :value", name)

    def admits(self, invitation: str) -> bool:
        with self._database.reading() as db:
            return db.execute("SELECT 1 FROM studies WHERE invitation = ?", (invitation,)).fetchone() is not None

    def seat(self, invitation: str, voter: str) -> Seat:
        with self._database.reading() as db:
            row = _invited(db, invitation)
            study, name, votes = self._study(db, row), seats.name_of(db, row["id"], voter), read_votes(db, row["id"])
            request = next((each for each in seats.requests(db, row["id"]) if each.voter == voter), None)
            later = db.execute("SELECT 1 FROM studies WHERE owner = ? AND opened > ?", (row["owner"], row["opened"]))
            seat = Seat(study, name, project := _discussed(row, study), later.fetchone() is not None, request)
        if name is None or project is None:
            return seat
        return replace(
            seat,
            vote=votes.on(project, study.table).get(name),
            revealed=project in votes.revealed,
            spread=votes.spread(project, study.table),
            round=len(votes.rounds(project, study.table)) + 1,
        )

    def join(self, invitation: str, voter: str, name: str) -> None:
        """Take a seat, or ask the facilitator for the one that has this name."""
        with self._database.writing() as db:
            seats.take(db, _invited(db, invitation)["id"], voter, name)

    def vote(self, invitation: str, voter: str, project: str, label: str) -> None:
        """`project` is the one that the participant saw, so that a late tap never lands on the next one."""
        with self._database.writing() as db:
            row = _invited(db, invitation)
            if (name := seats.name_of(db, row["id"], voter)) is None:
                raise Denied("Give your name before you vote.")
            ended = db.execute("SELECT 1 FROM reveals WHERE study = ? AND project = ?", (row["id"], project)).fetchone()
            if ended or project != row["discussed"]:
                raise InputError(f"Your vote came too late: the voting on {project} had ended.")
            table = self._study(db, row).table
            label = table.categories[table.category(label)]
            db.execute("INSERT OR REPLACE INTO votes VALUES (?, ?, ?, ?)", (row["id"], name, project, label))

    def _study(self, db: Connection, row: Row) -> Study:
        return self._history.read(db, row["id"], row["step"])

    def _write(self, owner: str, study: int, statement: str, value: str | None = None) -> None:
        with self._database.writing() as db:
            owned(db, owner, study)
            db.execute(statement, {"study": study, "value": value})


def _invited(db: Connection, invitation: str) -> Row:
    if (row := db.execute("SELECT * FROM studies WHERE invitation = ?", (invitation,)).fetchone()) is None:
        raise Denied("This room is closed, or its link was replaced. Ask the facilitator for the new link.")
    return row


def _discussed(row: Row, study: Study) -> str | None:
    return row["discussed"] if row["discussed"] in study.table else None
