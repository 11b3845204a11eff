"""A study's ballots in the store's tables."""

import json
from collections.abc import Iterable, Mapping, Sequence
from sqlite3 import Connection

from ncs_core.room.votes import Ballots, Rounds, Vote
from ncs_core.study.renaming import Renames


def read_ballots(db: Connection, study: int, member: str | None = None, project: str | None = None) -> Ballots:
    """Everyone's, or only those of a `member` or on a `project`."""
    at = {"study": study, "name": member, "project": project}
    where = "WHERE study = :study" + (" AND name = :name" if member else "")
    seats = db.execute(f"SELECT name, assigned FROM seats {where} ORDER BY rowid", at).fetchall()
    where += " AND project = :project" if project is not None else ""
    rows = db.execute(f"SELECT name, project, round, label, aside, comment FROM ballots {where} ORDER BY rowid", at)
    cast = tuple(Vote(name, on, number, label, bool(aside), text) for name, on, number, label, aside, text in rows)
    assigned = {name: tuple(json.loads(projects)) for name, projects in seats if projects is not None}
    return Ballots(tuple(name for name, _ in seats), cast, assigned)


def write_ballots(db: Connection, study: int, ballots: Ballots) -> None:
    """Give a new study those of a file or of the study that it copies."""
    db.executemany("INSERT INTO seats (study, name) VALUES (?, ?)", [(study, name) for name in ballots.members])
    write_votes(db, study, ballots.cast)
    write_assigned(db, study, ballots.assigned)


def write_votes(db: Connection, study: int, votes: Iterable[Vote]) -> None:
    rows = [(study, *vars(each).values()) for each in votes]
    db.executemany("INSERT OR REPLACE INTO ballots VALUES (?, ?, ?, ?, ?, ?, ?)", rows)


def write_assigned(db: Connection, study: int, assigned: Mapping[str, Sequence[str] | None]) -> None:
    """None gives a member every project."""
    rows = [(None if own is None else json.dumps(own), study, name) for name, own in assigned.items()]
    db.executemany("UPDATE seats SET assigned = ? WHERE study = ? AND name = ?", rows)


def read_old_votes(db: Connection, study: int) -> tuple[list[Vote], Rounds]:
    """What was revealed before the store had version 4: the votes that stood, and the earlier rounds."""
    query = "SELECT name, project, round, label FROM old_votes WHERE study = ? ORDER BY round, rowid"
    votes = [Vote(*row) for row in db.execute(query, (study,))]
    rounds: dict[str, dict[int, dict[str, str]]] = {}
    for each in (each for each in votes if each.round):
        rounds.setdefault(each.project, {}).setdefault(each.round, {})[each.member] = each.label
    return [each for each in votes if not each.round], {name: tuple(each.values()) for name, each in rounds.items()}


def follow_renames(db: Connection, study: int, renames: Renames) -> None:
    """Votes and assignments stay with a project or a category that is renamed."""
    projects = [(new, study, old) for old, new in renames.projects.items()]
    labels = [(new, study, old) for old, new in renames.categories.items()]
    for table in ("ballots", "old_votes"):
        db.executemany(f"UPDATE OR IGNORE {table} SET project = ? WHERE study = ? AND project = ?", projects)
        db.executemany(f"UPDATE {table} SET label = ? WHERE study = ? AND label = ?", labels)
    db.executemany("UPDATE studies SET discussed = ? WHERE id = ? AND discussed = ?", projects)
    if projects:
        assigned = read_ballots(db, study).assigned.items()
        write_assigned(db, study, {name: [renames.projects.get(each, each) for each in own] for name, own in assigned})
