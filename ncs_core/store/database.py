"""The SQLite file: where it lies, its tables, and its transactions."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from queue import Empty, SimpleQueue

from platformdirs import user_data_path

_WAIT_SECONDS = 5
_PRAGMAS = "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 8000000"

_VERSION_1 = """
CREATE TABLE facilitator (key TEXT NOT NULL);
CREATE TABLE studies (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    projects INTEGER NOT NULL,
    step INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    changed REAL NOT NULL,
    opened REAL NOT NULL,
    invitation TEXT UNIQUE,
    discussed TEXT
);
CREATE INDEX studies_by_owner ON studies (owner);
CREATE TABLE steps (
    study INTEGER REFERENCES studies ON DELETE CASCADE,
    step INTEGER,
    document TEXT NOT NULL,
    PRIMARY KEY (study, step)
);
CREATE TABLE tables (fingerprint TEXT PRIMARY KEY, size INTEGER NOT NULL, content BLOB NOT NULL);
CREATE TABLE uses (
    study INTEGER,
    step INTEGER,
    position INTEGER,
    fingerprint TEXT NOT NULL REFERENCES tables,
    PRIMARY KEY (study, step, position),
    FOREIGN KEY (study, step) REFERENCES steps ON DELETE CASCADE
);
CREATE INDEX uses_by_table ON uses (fingerprint);
CREATE TABLE seats (
    study INTEGER REFERENCES studies ON DELETE CASCADE,
    name TEXT,
    voter TEXT,
    PRIMARY KEY (study, name),
    UNIQUE (study, voter)
);
CREATE TABLE votes (
    study INTEGER,
    name TEXT,
    project TEXT,
    label TEXT NOT NULL,
    PRIMARY KEY (study, name, project),
    FOREIGN KEY (study, name) REFERENCES seats ON DELETE CASCADE
);
CREATE TABLE reveals (study INTEGER REFERENCES studies ON DELETE CASCADE, project TEXT, PRIMARY KEY (study, project))
"""
# `line` says what made a step, and `format` is its document's version. `travelled` is -1 after Undo and 1 after Redo.
_VERSION_2 = """
ALTER TABLE steps ADD line TEXT NOT NULL DEFAULT '';
ALTER TABLE steps ADD format INTEGER NOT NULL DEFAULT 1;
ALTER TABLE studies ADD travelled INTEGER NOT NULL DEFAULT 0
"""
# `rounds` has the votes from before each "Vote again". A request is a browser's wish for a seat that exists.
_VERSION_3 = """
CREATE TABLE rounds (
    study INTEGER,
    name TEXT,
    project TEXT,
    round INTEGER,
    label TEXT NOT NULL,
    PRIMARY KEY (study, name, project, round),
    FOREIGN KEY (study, name) REFERENCES seats ON DELETE CASCADE
);
CREATE TABLE requests (
    study INTEGER,
    voter TEXT,
    name TEXT NOT NULL,
    refused INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (study, voter),
    FOREIGN KEY (study, name) REFERENCES seats ON DELETE CASCADE
)
"""
# A revealed vote is now in the study's table. `old_votes` has those that steps of formats 1 and 2 lack, with round 0
# for the one that stood. `link` is a member's personal one, and `clerk` the name under which the facilitator acts.
_VERSION_4 = """
CREATE TABLE old_votes (
    study INTEGER REFERENCES studies ON DELETE CASCADE,
    name TEXT NOT NULL,
    project TEXT NOT NULL,
    round INTEGER NOT NULL,
    label TEXT NOT NULL
);
INSERT INTO old_votes SELECT study, name, project, 0, label FROM votes JOIN reveals USING (study, project);
INSERT INTO old_votes SELECT study, name, project, round, label FROM rounds ORDER BY rowid;
CREATE TABLE ballots (
    study INTEGER,
    name TEXT,
    project TEXT,
    round INTEGER,
    label TEXT NOT NULL,
    aside INTEGER NOT NULL,
    comment TEXT NOT NULL,
    PRIMARY KEY (study, name, project, round),
    FOREIGN KEY (study, name) REFERENCES seats ON DELETE CASCADE
);
INSERT INTO ballots SELECT study, name, project,
    (SELECT COALESCE(MAX(round), 0) + 1 FROM rounds WHERE study = votes.study AND project = votes.project),
    label, 0, '' FROM votes;
DROP TABLE votes;
DROP TABLE reveals;
DROP TABLE rounds;
ALTER TABLE seats ADD link TEXT;
ALTER TABLE seats ADD assigned TEXT;
CREATE UNIQUE INDEX seats_by_link ON seats (link);
ALTER TABLE studies ADD clerk TEXT NOT NULL DEFAULT 'Facilitator';
CREATE TABLE record (
    study INTEGER REFERENCES studies ON DELETE CASCADE,
    number INTEGER,
    kind TEXT NOT NULL,
    entry TEXT NOT NULL,
    PRIMARY KEY (study, number)
);
CREATE TABLE versions (
    study INTEGER REFERENCES studies ON DELETE CASCADE,
    name TEXT NOT NULL,
    who TEXT NOT NULL,
    approved TEXT NOT NULL,
    document TEXT NOT NULL,
    format INTEGER NOT NULL,
    fingerprint TEXT NOT NULL REFERENCES tables
)
"""
# `heir` may open a study besides its owner. `bytes` is counted for guests alone. `progress` is a visitor's in the
# lesson, where class 0 is none.
_VERSION_5 = """
ALTER TABLE studies ADD heir TEXT;
ALTER TABLE studies ADD bytes INTEGER NOT NULL DEFAULT 0;
CREATE INDEX studies_by_heir ON studies (heir);
CREATE TABLE classes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    link TEXT NOT NULL UNIQUE,
    open INTEGER NOT NULL,
    handout TEXT,
    handout_name TEXT,
    handout_table BLOB
);
CREATE TABLE progress (
    owner TEXT,
    class INTEGER,
    seen REAL NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (owner, class)
)
"""
_MIGRATIONS = (_VERSION_1, _VERSION_2, _VERSION_3, _VERSION_4, _VERSION_5)
VERSION = len(_MIGRATIONS)


class StoreError(OSError):
    """The store cannot be read or written."""


def default_path() -> Path:
    folder = os.environ.get("NCS_DATA_DIR") or user_data_path("ncs-workbench", appauthor=False)
    return Path(folder).expanduser() / "studies.sqlite"


class Database:
    """Safe to share between threads and processes. The file is opened, and made, on first use."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or default_path()
        self._idle: SimpleQueue[sqlite3.Connection] = SimpleQueue()
        # SQLite's own wait for a lock polls, and can starve one writer among many.
        self._writer = threading.RLock()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """One consistent view, which never waits for a writer."""
        with self._transaction("BEGIN") as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All or nothing, and on the disk when the block ends."""
        with self._writer, self._transaction("BEGIN IMMEDIATE") as connection:
            yield connection

    def close(self) -> None:
        while not self._idle.empty():
            self._idle.get().close()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        try:
            try:
                connection = self._idle.get_nowait()
            except Empty:
                connection = self._connect()
            try:
                with connection:
                    connection.execute(begin)
                    yield connection
            finally:
                self._idle.put(connection)
        except StoreError:
            raise
        except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
            raise StoreError(f"The store at {self.path} cannot be used: {error}.") from error

    def _connect(self) -> sqlite3.Connection:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self.path.exists():
            with self._writer:
                self.path.touch(mode=0o600)  # it holds the links
        connection = sqlite3.connect(self.path, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False)
        try:
            connection.row_factory = sqlite3.Row
            connection.executescript(_PRAGMAS)
            if (version := _version(connection)) > VERSION:
                raise StoreError(f"The store at {self.path} has format {version}. Upgrade NCS Workbench to use it.")
            if version < VERSION:
                with self._writer:
                    _migrate(connection, on_network=self.path.resolve().drive.startswith("\\\\"))
        except BaseException:
            connection.close()
            raise
        return connection


def _version(connection: sqlite3.Connection) -> int:
    return connection.execute("PRAGMA user_version").fetchone()[0]


def _migrate(connection: sqlite3.Connection, *, on_network: bool) -> None:
    if not on_network:  # a write-ahead log needs shared memory, which a Windows share lacks
        connection.execute("PRAGMA journal_mode = WAL")
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        for script in _MIGRATIONS[_version(connection) :]:  # read again, since another process may have been quicker
            for statement in script.split(";"):
                connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {VERSION}")
