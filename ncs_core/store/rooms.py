"""A study's room: its invitation, the project under discussion, the participants and their votes."""

from dataclasses import dataclass
from sqlite3 import Connection, Row

from ncs_core.errors import InputError
from ncs_core.room.votes import Ballots, Spread
from ncs_core.store.database import Database
from ncs_core.store.history import History
from ncs_core.store.keys import Denied, new_key, owned
from ncs_core.study.renaming import Renames
from ncs_core.study.study import Study

MOST_PARTICIPANTS = 200
LONGEST_NAME = 40


@dataclass(frozen=True)
class Room:
    """The facilitator's view. With no invitation the room is closed."""

    invitation: str | None
    project: str | None
    votes: Ballots


@dataclass(frozen=True)
class Seat:
    """A participant's view: their own vote, and the others' only once revealed. `name` is None until they join."""

    study: Study
    name: str | None
    project: str | None
    vote: str | None
    revealed: bool
    spread: Spread | None


class Rooms:
    """The facilitator's calls take an owner, and a participant's an invitation and a voter. Each call checks them."""

    def __init__(self, database: Database, history: History) -> None:
        self._database = database
        self._history = history

    def room(self, owner: str, study: int) -> Room:
        with self._database.reading() as db:
            row = owned(db, owner, study)
            return Room(row["invitation"], _discussed(row, self._study(db, row)), read_votes(db, study))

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

    def hide(self, owner: str, study: int, project: str) -> None:
        self._write(owner, study, "DELETE FROM reveals WHERE study = :study AND project = :value", project)

    def dismiss(self, owner: str, study: int, name: str) -> None:
        """Remove a participant, and their votes."""
        self._write(owner, study, "DELETE FROM seats WHERE study = :study AND name = :value", name)

    def admits(self, invitation: str) -> bool:
        with self._database.reading() as db:
            return db.execute("SELECT 1 FROM studies WHERE invitation = ?", (invitation,)).fetchone() is not None

    def seat(self, invitation: str, voter: str) -> Seat:
        with self._database.reading() as db:
            row = _invited(db, invitation)
            study, name, votes = self._study(db, row), _name(db, row["id"], voter), read_votes(db, row["id"])
        project = _discussed(row, study)
        if name is None or project is None:
            return Seat(study, name, project, vote=None, revealed=False, spread=None)
        vote = votes.on(project, study.table).get(name)
        return Seat(study, name, project, vote, project in votes.revealed, votes.spread(project, study.table))

    def join(self, invitation: str, voter: str, name: str) -> None:
        """Take a seat. A name that came with a study file, and that nobody holds yet, comes with its votes."""
        name = " ".join(name.split())
        if not 0 < len(name) <= LONGEST_NAME:
            raise InputError(f"Give a name of 1 to {LONGEST_NAME} characters.")
        with self._database.writing() as db:
            study = _invited(db, invitation)["id"]
            if _name(db, study, voter) is not None:
                return
            seats = db.execute("SELECT name, voter FROM seats WHERE study = ?", (study,)).fetchall()
            namesake = next((seat for seat in seats if seat["name"].casefold() == name.casefold()), None)
            if namesake and namesake["voter"]:
                raise InputError(f"Someone in the room is already called {name}. Add an initial.")
            if namesake:
                db.execute("UPDATE seats SET voter = ? WHERE study = ? AND name = ?", (voter, study, namesake["name"]))
            elif len(seats) >= MOST_PARTICIPANTS:
                raise InputError(f"The room is full: it takes {MOST_PARTICIPANTS} participants.")
            else:
                db.execute("INSERT INTO seats VALUES (?, ?, ?)", (study, name, voter))

    def vote(self, invitation: str, voter: str, project: str, label: str) -> None:
        """`project` is the one that the participant saw, so that a late tap never lands on the next one."""
        with self._database.writing() as db:
            row = _invited(db, invitation)
            if (name := _name(db, row["id"], voter)) is None:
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


def read_votes(db: Connection, study: int) -> Ballots:
    seats = db.execute("SELECT name FROM seats WHERE study = ? ORDER BY rowid", (study,)).fetchall()
    cast: dict[str, dict[str, str]] = {name: {} for (name,) in seats}
    for name, project, label in db.execute("SELECT name, project, label FROM votes WHERE study = ?", (study,)):
        cast[name][project] = label
    revealed = db.execute("SELECT project FROM reveals WHERE study = ?", (study,))
    return Ballots(cast, frozenset(project for (project,) in revealed))


def write_votes(db: Connection, study: int, votes: Ballots) -> None:
    """Give a new study the votes of a file or of the study that it copies."""
    db.executemany("INSERT INTO seats VALUES (?, ?, NULL)", [(study, name) for name in votes.cast])
    cast = [(study, name, *vote) for name, own in votes.cast.items() for vote in own.items()]
    db.executemany("INSERT INTO votes VALUES (?, ?, ?, ?)", cast)
    db.executemany("INSERT INTO reveals VALUES (?, ?)", [(study, project) for project in votes.revealed])


def follow_renames(db: Connection, study: int, renames: Renames) -> None:
    """Votes stay with a project or a category that is renamed."""
    projects = [(new, study, old) for old, new in renames.projects.items()]
    db.executemany("UPDATE OR IGNORE votes SET project = ? WHERE study = ? AND project = ?", projects)
    db.executemany("UPDATE OR IGNORE reveals SET project = ? WHERE study = ? AND project = ?", projects)
    db.executemany("UPDATE studies SET discussed = ? WHERE id = ? AND discussed = ?", projects)
    labels = [(new, study, old) for old, new in renames.categories.items()]
    db.executemany("UPDATE votes SET label = ? WHERE study = ? AND label = ?", labels)


def _invited(db: Connection, invitation: str) -> Row:
    if (row := db.execute("SELECT * FROM studies WHERE invitation = ?", (invitation,)).fetchone()) is None:
        raise Denied("This room is closed, or its link was replaced. Ask the facilitator for the new link.")
    return row


def _name(db: Connection, study: int, voter: str) -> str | None:
    row = db.execute("SELECT name FROM seats WHERE study = ? AND voter = ?", (study, voter)).fetchone()
    return row and row["name"]


def _discussed(row: Row, study: Study) -> str | None:
    return row["discussed"] if row["discussed"] in study.table else None
