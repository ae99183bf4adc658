"""One memory folder: where its parts are, and the lock under which they are written."""

import os
import sqlite3
from collections.abc import Callable
from typing import Any, Literal, TypeVar, cast

from memkit.errors import BusyError, MemkitError
from memkit.folder import files
from memkit.store import cache
from memkit.text import jsontext

T = TypeVar("T")
# What the cache remembers about how far it has been built.
Mark = Literal[
    "journal",
    "journal merged",
    "layout",
    "indexed",
    "teams indexed",
    "former homes",
    "weighed",
    "mirrored",
    "capture rules",
    "ranked",
    "quotes checked",
    "pruned",
    "walls",
    "orphans joined",
]

FORMAT = 1
DEFAULT_ROOT = "~/.memkit"
# While this file is in `cache/`, the launcher does not start Python after a tool call.
NO_REQUIRES_GUARDS = "no-requires-guards"
KEEP_FILE = "keep.txt"  # in `knowledge/`: the person's instructions on what to keep
_PRIVATE_FOLDER = 0o700
_FORMAT_CHARS = 20  # of the file `format`, in an error


class Transaction:
    """Joins the transaction that is already open, if there is one."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._outermost = not db.in_transaction

    def __enter__(self) -> None:
        if not self._outermost:
            return
        try:
            self._db.execute("BEGIN IMMEDIATE")
        except cache.Error as error:
            if cache.is_busy(error):
                raise BusyError("Another memkit process is writing. Try again in a moment.") from error
            raise

    def __exit__(self, error_type: object, error: object, traceback: object) -> None:
        if self._outermost and self._db.in_transaction:
            self._db.execute("ROLLBACK" if error_type else "COMMIT")


def _default_root() -> str:
    root = files.absolute(os.environ.get("MEMKIT_HOME") or DEFAULT_ROOT)
    if files.inside(root, files.home()):
        return root
    from memkit.folder import moved_home

    return moved_home.memory_folder(root)


class Memory:
    def __init__(self, root: str | None = None, patience: float = 30.0) -> None:
        """`patience` is how many seconds to wait for another writer."""
        self.root = files.absolute(root or _default_root())
        self.unwritable = ""  # why, when the cache had to be built in memory
        self._patience = patience
        self._loaded: dict[str, object] = {}
        self._db: sqlite3.Connection | None = None

    def path(self, *parts: str) -> str:
        return os.path.join(self.root, *parts)

    def name_in_knowledge(self, path: str) -> str:
        """A file's path from `knowledge/`, with forward slashes, as the journal and a sync have it."""
        return path.removeprefix(self.path("knowledge") + os.sep).replace(os.sep, "/")

    def keep_file_signature(self) -> str:
        return files.signature(self.path("knowledge", KEEP_FILE))

    def in_drafts(self, path: str) -> bool:
        """Whether a path really leads into `drafts/`, once links are followed."""
        return files.inside(os.path.realpath(path), os.path.realpath(self.path("drafts")))

    @property
    def db(self) -> sqlite3.Connection:
        """For the modules of `store/` alone."""
        if self._db is None:
            try:
                self._prepare_folder()
            except (OSError, MemkitError) as error:
                self._db = self._read_only_cache(error)
            else:
                self._db = cache.connect(self.path("cache"), self._patience)
        return self._db

    def _prepare_folder(self) -> None:
        stated = files.read(self.path("format"))
        if stated is None:
            os.makedirs(self.root, exist_ok=True)
            os.chmod(self.root, _PRIVATE_FOLDER)
            for name in ("drafts", "knowledge"):
                os.makedirs(self.path(name), exist_ok=True)
            files.write(self.path("format"), b"%d\n" % FORMAT, durable=False)
        else:
            version = files.decode(stated, "format").strip() or "1"
            if not version.isdecimal() or int(version) > FORMAT:
                found = version[:_FORMAT_CHARS]
                raise MemkitError(f"it has format {found}, and this memkit knows {FORMAT}. Upgrade memkit")
        if not os.path.isdir(self.path("cache")):
            os.makedirs(self.path("cache"), exist_ok=True)

    def _read_only_cache(self, error: Exception) -> sqlite3.Connection:
        self.unwritable = str(error)
        if not isinstance(error, MemkitError):
            self.unwritable += ". Check its free space and permissions, and that a sandbox may write there"
        return cache.in_memory()

    def open_or_do_without_cache(self) -> None:
        """For a hook, which must answer even while another process that is creating the cache holds it."""
        try:
            self._db = self.db
        except cache.Error as error:
            if not cache.is_busy(error):
                raise
            self._db = self._read_only_cache(BusyError("another memkit process is creating the cache"))

    def with_private_cache(self) -> "Memory":
        """The same folder with an empty cache in memory. Its lock keeps nobody out, so it is not for changing notes."""
        private = Memory(self.root)
        private.unwritable = self.unwritable
        private._db = cache.in_memory()
        return private

    def close(self) -> None:
        if self._db is not None:
            self._db.close()
        self._db = None
        self._loaded.clear()

    def retry_on_fresh_cache(self, work: Callable[[], T]) -> T:
        """Do some work. If the cache is damaged or cannot be written, do it again on a new one."""
        try:
            return work()
        except cache.Error as error:
            self.close()
            if cache.is_unwritable(error):
                self._db = self._read_only_cache(error)
            elif cache.is_damaged(error):
                for name in (NO_REQUIRES_GUARDS, f"{cache.FILE}-wal", f"{cache.FILE}-shm", cache.FILE):
                    files.remove(self.path("cache", name))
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

    def stop_waiting(self) -> None:
        """From now on, give up at once when another process holds the lock."""
        self.db.execute("PRAGMA busy_timeout = 0")

    def require_writable(self) -> None:
        opened = self.db  # opening it is what finds out
        if opened and self.unwritable:
            raise MemkitError(f"Cannot write to {files.display_path(self.root)}: {self.unwritable}.")

    def _get(self, key: str) -> Any:
        row = self.db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
        return jsontext.loads(row[0]) if row else None

    def _put(self, key: str, value: object) -> None:
        with self.cache_lock():
            self.db.execute("REPLACE INTO meta VALUES (?, ?)", (key, jsontext.dumps(value)))

    def mark(self, key: Mark) -> Any:
        return self._get(key)

    def set_mark(self, key: Mark, value: object) -> None:
        self._put(key, value)

    def compiled(self, key: str, signature: str, build: Callable[[], T]) -> T:
        """What `build` makes of some files, kept as JSON in the cache until their signature changes."""
        kept_signature, kept = self._get(key) or (None, None)
        if kept_signature == signature:
            return cast(T, kept)
        value = build()
        try:
            self._put(key, [signature, value])
        except BusyError:
            return value  # the next process will keep it
        return value

    def last_compiled(self, key: str) -> Any:
        """What `compiled` last kept under this key, however the files have changed since."""
        _, kept = self._get(key) or (None, None)
        return kept

    def once(self, key: str, load: Callable[[], T]) -> T:
        """What `load` returns, worked out once in this process."""
        if key not in self._loaded:
            self._loaded[key] = load()
        return cast(T, self._loaded[key])

    def unload(self, key: str) -> None:
        self._loaded.pop(key, None)
