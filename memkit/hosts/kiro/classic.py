"""The Classic store: one JSON document per conversation in `data.sqlite3`.

That file also holds login tokens. It is opened read-only, SQLite is told to refuse every other table, and it is never
copied.
"""

from __future__ import annotations

import os
import sqlite3
import sys
from typing import Any

from memkit.folder import files
from memkit.folder.files import display_path
from memkit.hosts.kiro import turns
from memkit.hosts.readers import Cache
from memkit.text import clock, jsontext
from memkit.transcripts.recorder import Recorder
from memkit.transcripts.source import MAX_LINE_BYTES, ODD_RECORD, Source, tally

_LISTINGS = {
    "conversations_v2": "SELECT rowid, conversation_id, length(value), updated_at FROM conversations_v2",
    "conversations": """SELECT rowid, CASE WHEN json_valid(value) THEN json_extract(value, '$.conversation_id') END,
        length(value), 0 FROM conversations""",
}


def database() -> str:
    if sys.platform == "win32":
        return os.path.join(os.environ.get("LOCALAPPDATA") or files.home(), "Kiro-Cli", "data.sqlite3")
    usual = "Library/Application Support" if sys.platform == "darwin" else ".local/share"
    return os.path.join(
        os.environ.get("XDG_DATA_HOME") or os.path.join(files.home(), usual), "kiro-cli", "data.sqlite3"
    )


def _conversations_only(action: int, table: str | None, *_: object) -> int:
    allowed = action in (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_FUNCTION) or (
        action == sqlite3.SQLITE_READ and table in _LISTINGS
    )
    return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY


def query(path: str, statement: str, *values: object) -> list[Any]:
    """Raises OSError, so that trouble with Kiro's database is never taken for trouble with memkit's own."""
    quoted = path.replace("%", "%25").replace("?", "%3f").replace("#", "%23").replace(os.sep, "/")
    try:
        db = sqlite3.connect(f"file:{quoted}?mode=ro", uri=True, timeout=0.2)
        try:
            db.text_factory = lambda data: data.decode("utf-8", "replace")
            db.set_authorizer(_conversations_only)
            return db.execute(statement, values).fetchall()
        finally:
            db.close()
    except sqlite3.DatabaseError as error:
        if "no such table" in str(error):
            return []
        raise OSError(0, f"cannot be read ({error})", path) from error


def discover(cache: Cache, session: str = "") -> list[Source]:
    path = database()
    if not os.path.isfile(path):
        return []
    status = os.stat(path)

    def listing() -> list[Any]:
        return [[table, *row] for table, statement in _LISTINGS.items() for row in query(path, statement) if row[1]]

    try:
        rows = cache.compiled("kiro classic", f"{files.signature_of(status)} {files.signature(path + '-wal')}", listing)
    except OSError:
        rows = [["conversations_v2", 0, session or "unreadable", 0, 0]]  # reading it reports the trouble
    return [Conversation(path, status, *row) for row in rows if session in ("", row[2])]


class Conversation(Source):
    host = "kiro"

    def __init__(
        self, path: str, status: os.stat_result, table: str, row: int, id: object, size: int, updated: Any
    ) -> None:
        super().__init__(path, str(id), status)
        self.table, self.row = table, row
        self.key, self.size, self.signature = f"{path} ({table} {id})", size or 0, f"{size}:{updated}"
        self.modified = updated / 1000 if updated and isinstance(updated, int) else self.modified

    def continues(self, state: dict[str, Any]) -> bool:
        return False  # the document is replaced whole on each save

    def read(self, recorder: Recorder, deadline: clock.Deadline) -> tuple[int, bool]:
        if self.size > MAX_LINE_BYTES:
            self.warnings.append(f"{display_path(self.key)}: skipped a conversation of over {MAX_LINE_BYTES:,} bytes")
            return 0, True
        for cwd, value in query(
            self.path, f"SELECT key, CAST(value AS TEXT) FROM {self.table} WHERE rowid = ?", self.row
        ):
            try:
                document = jsontext.loads(value)
                history = list(document["history"])
            except ODD_RECORD:
                self.warnings.append(f"{display_path(self.key)}: skipped a conversation that is not valid JSON")
                continue
            if document.get("conversation_id", self.session) != self.session and self.table == "conversations":
                continue  # replaced since it was listed
            recorder.place(self.session, cwd)
            for number, entry in enumerate(history):
                try:
                    self._entry(
                        number,
                        *(entry if isinstance(entry, list) else (entry["user"], entry["assistant"])),
                        recorder=recorder,
                    )
                    tally(recorder.state, True)
                except ODD_RECORD:
                    tally(recorder.state, False)
        recorder.settle()
        return self.size, True

    def _entry(self, number: int, user: Any, assistant: Any, *_: object, recorder: Recorder) -> None:
        ((kind, content),) = user["content"].items()
        (answer,) = assistant.values()
        id = str(answer.get("message_id") or f"{self.session} {number}")
        recorder.at(user.get("timestamp"))
        prompt = content.get("prompt") or ""
        for result in content.get("tool_use_results") or []:
            if kind == "CancelledToolUses":
                recorder.refused(result["tool_use_id"], by_person=not prompt.startswith(turns.INTERRUPTIONS))
            else:
                parts = [value for part in result.get("content") or [] for value in part.values()]
                turns.shell_result(recorder, result["tool_use_id"], parts, failed=result.get("status") == "Error")
        if prompt.startswith(turns.INTERRUPTIONS):
            recorder.interrupted()
        turns.said(recorder, "classic", id, prompt, "rejection" if kind == "CancelledToolUses" else "")
        turns.reply(recorder, answer.get("content") or "", not answer.get("tool_uses"), id)
        for use in answer.get("tool_uses") or []:
            turns.call(recorder, use["id"], use["name"], use.get("args"), id)
