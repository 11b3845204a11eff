"""What guests may keep in the store, and for how long."""

import time
from sqlite3 import Connection

from ncs_core.store.database import StoreError
from ncs_core.store.keys import GUEST, PASSING_GUEST

HISTORY_BYTES, MOST_BYTES_EACH, MOST_BYTES = 1_000_000, 20_000_000, 500_000_000
DAYS_KEPT = 180
_DAY = 24 * 3600

_BYTES = """
SELECT (SELECT TOTAL(LENGTH(document)) FROM steps WHERE study = :study)
    + (SELECT TOTAL(size) FROM tables WHERE fingerprint IN (
        SELECT fingerprint FROM uses WHERE study = :study UNION SELECT fingerprint FROM versions WHERE study = :study))
    + (SELECT TOTAL(LENGTH(entry)) FROM record WHERE study = :study)
    + (SELECT TOTAL(LENGTH(document)) FROM versions WHERE study = :study)
    + (SELECT TOTAL(LENGTH(name || project || label || comment)) FROM ballots WHERE study = :study)
    + (SELECT TOTAL(LENGTH(name || COALESCE(assigned, ''))) FROM seats WHERE study = :study)
"""


def expire(db: Connection) -> bool:
    """Remove what guests have long left alone, or what a tab has left behind. Returns whether a study went."""
    gone = 0
    for prefix, days in ((GUEST, DAYS_KEPT), (PASSING_GUEST, 1)):
        at = (f"{prefix}*", time.time() - days * _DAY)
        gone += db.execute("DELETE FROM studies WHERE owner GLOB ? AND opened < ?", at).rowcount
        db.execute("DELETE FROM progress WHERE owner GLOB ? AND seen < ? AND class = 0", at)
    return bool(gone)


def check_room(db: Connection, owner: str, study: int) -> None:
    db.execute(f"UPDATE studies SET bytes = ({_BYTES}) WHERE id = :study", {"study": study})
    query = "SELECT TOTAL(bytes), TOTAL(bytes * (owner = ?)) FROM studies WHERE owner GLOB ?"
    everyones, own = db.execute(query, (owner, f"{GUEST}*")).fetchone()
    if own > MOST_BYTES_EACH:
        raise StoreError(f"A guest may keep {MOST_BYTES_EACH // 10**6} MB here. Delete a study, under More.")
    if everyones > MOST_BYTES:
        raise StoreError("This server has no more room for guests' studies.")
