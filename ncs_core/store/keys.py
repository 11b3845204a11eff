"""Keys: the secrets in cookies and links, and the owners that they stand for."""

import hashlib
import secrets
from sqlite3 import Connection, Row

from ncs_core.errors import InputError
from ncs_core.store.database import Database
from ncs_core.study.study import INTRODUCTION

# The condition on `studies` for an owner's own.
THEIRS = "? IN (owner, heir)"
GUEST, PASSING_GUEST = "guest:", "guest:tab:"


def is_guest(owner: str) -> bool:
    return owner.startswith(GUEST)


class Denied(InputError):
    """The study or the room is gone, or belongs to someone else. Which of the two is never told."""


def new_key() -> str:
    return secrets.token_urlsafe(18)


def digest(key: str) -> str:
    """What the store keeps in place of a browser's key."""
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


def owned(db: Connection, owner: str, study: int) -> Row:
    """The study's row. Every read and write of an owner passes through here."""
    row = db.execute(f"SELECT * FROM studies WHERE id = ? AND {THEIRS}", (study, owner)).fetchone()
    if row is None:
        raise Denied("This study is no longer among yours. It may have been deleted in another tab.")
    return row


class Facilitator:
    """The one key that opens a shared server, and brings back one's own studies. It outlives a restart."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def holds(self, key: str) -> bool:
        with self._database.reading() as db:
            known = _key(db)
        return known is not None and secrets.compare_digest(digest(key), digest(known))

    def key(self, *, renew: bool = False) -> str:
        """A renewed key takes over the studies, and the old one opens nothing."""
        with self._database.writing() as db:
            old = _key(db)
            if old and not renew:
                return old
            key = new_key()
            db.execute("DELETE FROM facilitator")
            db.execute("INSERT INTO facilitator VALUES (?)", (key,))
            if old:
                _hand_over(db, old, key)
            return key

    def take_over(self, browser_key: str) -> None:
        """Bring along the studies that a browser had before it used the facilitator's link."""
        with self._database.writing() as db:
            if key := _key(db):
                _hand_over(db, browser_key, key)

    def inherit(self) -> None:
        """Open to the facilitator's key what any browser on this computer has worked on. Those browsers keep it too."""
        untouched = "revision = 0 AND name = ?"
        with self._database.writing() as db:
            if key := _key(db):
                query = f"UPDATE studies SET heir = ? WHERE owner NOT LIKE '{GUEST}%' AND NOT ({untouched})"
                db.execute(query, (digest(key), INTRODUCTION))


def _key(db: Connection) -> str | None:
    row = db.execute("SELECT key FROM facilitator").fetchone()
    return row and row["key"]


def _hand_over(db: Connection, old: str, new: str) -> None:
    for table, column in (("studies", "owner"), ("studies", "heir"), ("classes", "owner")):
        db.execute(f"UPDATE {table} SET {column} = ? WHERE {column} = ?", (digest(new), digest(old)))
    db.execute("UPDATE OR IGNORE progress SET owner = ? WHERE owner = ?", (digest(new), digest(old)))
