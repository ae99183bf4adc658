"""One memory folder: where its parts are, and the lock under which they are written."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Callable
from typing import Any, TypeVar

from memkit.errors import BusyError, MemkitError
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.store import cache
from memkit.text import jsontext

T = TypeVar("T")

FORMAT = 1


class Memory:
    def __init__(self, root: str | None = None, patience: float = 30.0) -> None:
        """`patience` is how many seconds to wait for another writer."""
        self.root = os.path.abspath(os.path.expanduser(root or os.environ.get("MEMKIT_HOME") or "~/.memkit"))
        self.patience = patience
        self.unwritable = ""  # why, when the cache had to be built in memory
        self.loaded: dict[str, Any] = {}  # what this process has already read or worked out
        self._db: sqlite3.Connection | None = None

    def path(self, *parts: str) -> str:
        return os.path.join(self.root, *parts)

    @property
    def db(self) -> sqlite3.Connection:
        if self._db is None:
            try:
                self._prepare()
            except (OSError, MemkitError) as error:
                self._read_only(error)
            else:
                self._db = cache.connect(self.path("cache"), self.patience)
        assert self._db is not None
        return self._db

    def _prepare(self) -> None:
        stated = files.read(self.path("format"))
        if stated is None:
            os.makedirs(self.root, exist_ok=True)
            os.chmod(self.root, 0o700)
            for name in ("drafts", "knowledge"):
                os.makedirs(self.path(name), exist_ok=True)
            files.write(self.path("format"), b"%d\n" % FORMAT, durable=False)
        else:
            version = files.decode(stated, "format").strip() or "1"
            if not version.isdecimal() or int(version) > FORMAT:
                raise MemkitError(f"it has format {version[:20]}, and this memkit knows {FORMAT}. Upgrade memkit")
        if not os.path.isdir(self.path("cache")):
            os.makedirs(self.path("cache"), exist_ok=True)

    def _read_only(self, error: Exception) -> None:
        self.close()
        self._db = cache.in_memory()
        advice = ". Check its free space and permissions, and that a sandbox may write there"
        self.unwritable = str(error) + ("" if isinstance(error, MemkitError) else advice)

    def close(self) -> None:
        if self._db is not None:
            self._db.close()
        self._db = None
        self.loaded.clear()

    def discard_cache(self) -> None:
        self.close()
        for ending in ("-wal", "-shm", ""):
            files.remove(self.path("cache", cache.FILE + ending))

    def in_drafts(self, path: str) -> bool:
        """Whether a path really leads into `drafts/`, once links are followed."""
        return files.inside(os.path.realpath(path), os.path.realpath(self.path("drafts")))

    def empty_cache(self) -> None:
        """Leave no trace in the cache's file, while other processes may have it open."""
        query = (
            "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'passages%' AND name NOT "
            "LIKE 'sqlite%'"
        )
        with self.cache_lock():
            self.db.execute("INSERT INTO passages (passages) VALUES ('delete-all')")
            for (table,) in self.db.execute(query).fetchall():
                self.db.execute(f"DELETE FROM {table}")
        self.db.execute("VACUUM")
        self.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        self.loaded.clear()

    def retry_on_fresh_cache(self, work: Callable[[], T]) -> T:
        """Do some work; if the cache is corrupt or cannot be written, do it again on a new one."""
        try:
            return work()
        except cache.Error as error:
            if cache.is_unwritable(error):
                self._read_only(error)
            elif cache.is_corrupt(error):
                self.discard_cache()
            else:
                raise
        return work()

    def cache_lock(self) -> Transaction:
        """The lock, for changing the cache alone."""
        return Transaction(self.db)

    def folder_lock(self) -> Transaction:
        """The lock, for changing the folder. SQLite's own lock serves, as it works on every system."""
        self.require_writable()
        return Transaction(self.db)

    def require_writable(self) -> None:
        if self.db and self.unwritable:
            raise MemkitError(f"Cannot write to {display_path(self.root)}: {self.unwritable}.")

    def get(self, key: str, default: Any = None) -> Any:
        row = self.db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
        return jsontext.loads(row[0]) if row else default

    def put(self, key: str, value: object) -> None:
        with self.cache_lock():
            self.db.execute("REPLACE INTO meta VALUES (?, ?)", (key, jsontext.dumps(value)))

    def compiled(self, key: str, signature: str, build: Callable[[], Any]) -> Any:
        """What `build` makes of some files, kept in the cache until their signature changes."""
        kept = self.get(key)
        if kept and kept[0] == signature:
            return kept[1]
        value = build()
        try:
            self.put(key, [signature, value])
        except BusyError:
            return value
        return value


class Transaction:
    """Joins the transaction that is already open, if there is one."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self.outermost = not db.in_transaction

    def __enter__(self) -> None:
        if self.outermost:
            try:
                self.db.execute("BEGIN IMMEDIATE")
            except cache.Error as error:
                if cache.is_busy(error):
                    raise BusyError("Another memkit process is writing. Try again in a moment.") from error
                raise

    def __exit__(self, kind: object, error: object, trace: object) -> None:
        if self.outermost and self.db.in_transaction:
            self.db.execute("ROLLBACK" if kind else "COMMIT")
