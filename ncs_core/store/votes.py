"""A study's votes in the store's tables."""

from sqlite3 import Connection

from ncs_core.room.votes import Ballots
from ncs_core.study.renaming import Renames


def read_votes(db: Connection, study: int) -> Ballots:
    seats = db.execute("SELECT name FROM seats WHERE study = ? ORDER BY rowid", (study,)).fetchall()
    cast: dict[str, dict[str, str]] = {name: {} for (name,) in seats}
    for name, project, label in db.execute("SELECT name, project, label FROM votes WHERE study = ?", (study,)):
        cast[name][project] = label
    revealed = db.execute("SELECT project FROM reveals WHERE study = ?", (study,))
    shown = frozenset(project for (project,) in revealed)
    rounds: dict[str, dict[int, dict[str, str]]] = {}
    query = "SELECT project, round, name, label FROM rounds WHERE study = ? ORDER BY round, rowid"
    for project, number, name, label in db.execute(query, (study,)):
        rounds.setdefault(project, {}).setdefault(number, {})[name] = label
    return Ballots(cast, shown, {project: tuple(each.values()) for project, each in rounds.items()})


def write_votes(db: Connection, study: int, votes: Ballots) -> None:
    """Give a new study the votes of a file or of the study that it copies."""
    db.executemany("INSERT INTO seats VALUES (?, ?, NULL)", [(study, name) for name in votes.cast])
    cast = [(study, name, *vote) for name, own in votes.cast.items() for vote in own.items()]
    db.executemany("INSERT INTO votes VALUES (?, ?, ?, ?)", cast)
    db.executemany("INSERT INTO reveals VALUES (?, ?)", [(study, project) for project in votes.revealed])
    earlier = [
        (study, name, project, number, label)
        for project, rounds in votes.earlier.items()
        for number, each in enumerate(rounds, 1)
        for name, label in each.items()
    ]
    db.executemany("INSERT INTO rounds VALUES (?, ?, ?, ?, ?)", earlier)


def start_round(db: Connection, study: int, project: str) -> None:
    """Set the revealed votes on a project aside. Hidden ones stay as they are."""
    at, where = {"study": study, "project": project}, "WHERE study = :study AND project = :project"
    if db.execute(f"DELETE FROM reveals {where}", at).rowcount:
        at["round"] = db.execute(f"SELECT COALESCE(MAX(round), 0) + 1 FROM rounds {where}", at).fetchone()[0]
        db.execute(f"INSERT INTO rounds SELECT study, name, project, :round, label FROM votes {where}", at)
        db.execute(f"DELETE FROM votes {where}", at)


def follow_renames(db: Connection, study: int, renames: Renames) -> None:
    """Votes stay with a project or a category that is renamed."""
    projects = [(new, study, old) for old, new in renames.projects.items()]
    for table in ("votes", "reveals", "rounds"):
        db.executemany(f"UPDATE OR IGNORE {table} SET project = ? WHERE study = ? AND project = ?", projects)
    db.executemany("UPDATE studies SET discussed = ? WHERE id = ? AND discussed = ?", projects)
    labels = [(new, study, old) for old, new in renames.categories.items()]
    for table in ("votes", "rounds"):
        db.executemany(f"UPDATE {table} SET label = ? WHERE study = ? AND label = ?", labels)
