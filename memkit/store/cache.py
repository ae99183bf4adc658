"""The SQLite cache. Everything in it can be rebuilt from notes, summaries and the journal."""

import os
import sqlite3
import time

from memkit.folder import files

FILE = "index-8.db"  # another schema, or another way to derive its rows, takes another number
Error = sqlite3.DatabaseError
_RETRY_SECONDS = 0.01

_SCHEMA = """
PRAGMA journal_mode = WAL;
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS meta (key TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS events (kind TEXT, time TEXT, key TEXT, data TEXT);
CREATE INDEX IF NOT EXISTS events_kind ON events (kind, key);

CREATE TABLE IF NOT EXISTS cursors (source TEXT PRIMARY KEY, host TEXT, signature TEXT, modified REAL,
    understood INTEGER, progress TEXT);
CREATE TABLE IF NOT EXISTS sessions (id INTEGER PRIMARY KEY, path TEXT UNIQUE, signature TEXT, host TEXT, session TEXT,
    project TEXT, cwd TEXT, branch TEXT, started TEXT, ended TEXT, size INTEGER DEFAULT 0);
CREATE INDEX IF NOT EXISTS sessions_project ON sessions (project);
CREATE TABLE IF NOT EXISTS items (id INTEGER PRIMARY KEY AUTOINCREMENT, ref TEXT UNIQUE, session INTEGER, kind TEXT,
    time TEXT, text TEXT, details TEXT);
CREATE INDEX IF NOT EXISTS cursors_by_age ON cursors (host, modified);
CREATE INDEX IF NOT EXISTS items_session ON items (session);
CREATE TABLE IF NOT EXISTS places (id INTEGER PRIMARY KEY, project TEXT, folder TEXT, excluded INTEGER, clients TEXT,
    UNIQUE (project, folder));
CREATE INDEX IF NOT EXISTS places_unjudged ON places (id) WHERE excluded IS NULL;
CREATE INDEX IF NOT EXISTS places_clients ON places (project, clients);
CREATE TABLE IF NOT EXISTS visits (place INTEGER, session INTEGER, PRIMARY KEY (place, session)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS visits_session ON visits (session);
CREATE VIRTUAL TABLE IF NOT EXISTS passages USING fts5 (text, content='',
    tokenize='porter unicode61 remove_diacritics 2');
CREATE TABLE IF NOT EXISTS ranks (item INTEGER PRIMARY KEY, normal TEXT, key TEXT, score REAL);
CREATE INDEX IF NOT EXISTS ranks_score ON ranks (score);
CREATE TABLE IF NOT EXISTS steps (item INTEGER PRIMARY KEY, steps TEXT);
CREATE TABLE IF NOT EXISTS claims (ref TEXT PRIMARY KEY, session TEXT, time TEXT);

CREATE TABLE IF NOT EXISTS notes (row INTEGER PRIMARY KEY, path TEXT UNIQUE, signature TEXT, id TEXT, type TEXT,
    class TEXT, title TEXT, scope TEXT, status TEXT, maturity TEXT, origin TEXT, weight REAL, label TEXT, tier INTEGER,
    rank REAL, topics TEXT, dated TEXT, changed REAL, problem TEXT, unverified INTEGER, compared INTEGER);
CREATE INDEX IF NOT EXISTS notes_to_compare ON notes (status) WHERE compared IS NULL;
CREATE INDEX IF NOT EXISTS notes_unreadable ON notes (path) WHERE problem IS NOT NULL;
CREATE INDEX IF NOT EXISTS notes_id ON notes (id COLLATE NOCASE);
CREATE INDEX IF NOT EXISTS notes_changed ON notes (changed);
CREATE INDEX IF NOT EXISTS notes_scope ON notes (scope);
CREATE TABLE IF NOT EXISTS contents (row INTEGER PRIMARY KEY, frontmatter TEXT, body TEXT, phrases TEXT);
CREATE TABLE IF NOT EXISTS triggers (row INTEGER, kind TEXT, key TEXT, value TEXT);
CREATE INDEX IF NOT EXISTS triggers_key ON triggers (kind, key);
CREATE INDEX IF NOT EXISTS triggers_row ON triggers (row);
CREATE TABLE IF NOT EXISTS conflicts (row INTEGER, other INTEGER, PRIMARY KEY (row, other)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS terms (term TEXT, row INTEGER, weight REAL, PRIMARY KEY (term, row)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS vocabulary (term TEXT PRIMARY KEY, notes INTEGER) WITHOUT ROWID;
PRAGMA user_version = 1;
COMMIT;
"""
# A list of any length, bound as one JSON parameter: f"WHERE id IN {LIST}".
LIST = "(SELECT value FROM json_each(?))"


def _open(path: str, patience: float) -> sqlite3.Connection:
    db = sqlite3.connect(path, timeout=patience, isolation_level=None)
    try:
        db.execute("PRAGMA synchronous = OFF")  # a cache torn by a power cut is rebuilt
        if not db.execute("PRAGMA user_version").fetchone()[0]:
            db.executescript(_SCHEMA)
            remove_other_versions(os.path.dirname(path))
    except Error:
        db.close()
        raise
    return db


def remove_other_versions(folder: str) -> None:
    """Another release's cache holds the same words, and `forget` would not reach them there."""
    for entry in files.entries(folder):
        if entry.name.startswith("index-") and not entry.name.startswith(FILE):
            files.remove(entry.path)


def connect(folder: str, patience: float) -> sqlite3.Connection:
    end = time.monotonic() + patience
    while True:
        try:
            return _open(os.path.join(folder, FILE), patience)
        except Error as error:
            # SQLite does not wait while another process switches a new file to WAL.
            if not is_busy(error) or time.monotonic() > end:
                raise
            time.sleep(_RETRY_SECONDS)


def in_memory() -> sqlite3.Connection:
    db = sqlite3.connect(":memory:", isolation_level=None)
    db.executescript(_SCHEMA)
    return db


def _code(error: Exception) -> str:
    return str(getattr(error, "sqlite_errorname", ""))


def is_busy(error: Exception) -> bool:
    return _code(error).startswith(("SQLITE_BUSY", "SQLITE_LOCKED"))


def is_unwritable(error: Exception) -> bool:
    return _code(error).startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_FULL", "SQLITE_IOERR"))


def is_damaged(error: Exception) -> bool:
    """A table that has gone gives SQLite's general code, and a value that is not UTF-8 gives none."""
    if _code(error).startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")):
        return True
    return isinstance(error, sqlite3.OperationalError) and not _code(error)
