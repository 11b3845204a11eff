"""Keys: the secrets in cookies and links, and the owners that they stand for."""

import hashlib
import secrets
from sqlite3 import Connection, Row

from ncs_core.errors import InputError
from ncs_core.store.database import Database


class Denied(InputError):
    """The study or the room is gone, or belongs to someone else. Which of the two is never told."""


def new_key() -> str:
    return secrets.token_urlsafe(18)


def digest(key: str) -> str:
    """What the store keeps in place of a browser's key."""
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


def owned(db: Connection, owner: str, study: int) -> Row:
    """The study's row. Every read and write of an owner passes through here."""
    row = db.execute("SELECT * FROM studies WHERE id = ? AND owner = ?", (study, owner)).fetchone()
    if row is None:
        raise Denied("This study is no longer among yours. It may have been deleted in another tab.")
    return row


class Facilitator:
    """The one key that opens a shared server. It outlives a restart, so the link and its cookies do too."""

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


def _key(db: Connection) -> str | None:
    row = db.execute("SELECT key FROM facilitator").fetchone()
    return row and row["key"]


def _hand_over(db: Connection, old: str, new: str) -> None:
    db.execute("UPDATE studies SET owner = ? WHERE owner = ?", (digest(new), digest(old)))
