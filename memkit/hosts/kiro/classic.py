"""The Classic store: one JSON document per conversation in `data.sqlite3`.

That file also holds login tokens. It is opened read-only, SQLite is told to refuse every table but the conversations
and the list of tables, and it is never copied.
"""

import os
import sqlite3
from contextlib import closing
from typing import Any, NamedTuple

from memkit.folder import files
from memkit.hosts.kiro import HOST
from memkit.hosts.kiro.prompts import INTERRUPTIONS
from memkit.hosts.kiro.turns import Turns, turn_after
from memkit.hosts.readers import Cache
from memkit.text import clock, jsontext
from memkit.text.jsontext import JsonObject
from memkit.transcripts.progress import Progress
from memkit.transcripts.recorder import Recorder, Via
from memkit.transcripts.source import MAX_RECORD_BYTES, ODD_RECORD, Batch, Source

_LISTINGS = {
    "conversations_v2": "SELECT rowid, conversation_id, length(value), updated_at FROM conversations_v2",
    "conversations": """SELECT rowid, CASE WHEN json_valid(value) THEN json_extract(value, '$.conversation_id') END,
        length(value), 0 FROM conversations""",
}
_READABLE_TABLES = ("sqlite_master", *_LISTINGS)
_LOCK_WAIT_SECONDS = 0.2
_MILLISECONDS_PER_SECOND = 1000


class Listed(NamedTuple):
    table: str
    row: int
    session: object
    size: int | None
    updated_ms: object


def _authorize(action: int, table: str | None, *_: object) -> int:
    if action in (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_FUNCTION):
        return sqlite3.SQLITE_OK
    if action == sqlite3.SQLITE_READ and table in _READABLE_TABLES:
        return sqlite3.SQLITE_OK
    return sqlite3.SQLITE_DENY


def query(path: str, statement: str, *values: object) -> list[Any]:
    """Raises OSError, so that trouble with Kiro's database is never taken for trouble with memkit's own."""
    quoted = path.replace("%", "%25").replace("?", "%3f").replace("#", "%23").replace(os.sep, "/")
    try:
        with closing(sqlite3.connect(f"file:{quoted}?mode=ro", uri=True, timeout=_LOCK_WAIT_SECONDS)) as db:
            db.text_factory = lambda data: data.decode("utf-8", "replace")
            db.set_authorizer(_authorize)
            return db.execute(statement, values).fetchall()
    except sqlite3.DatabaseError as error:
        raise OSError(0, f"cannot be read ({error})", path) from error


def _conversation_tables(path: str) -> list[str]:
    """Which of them a database has depends on Kiro's version."""
    present = {name for (name,) in query(path, "SELECT name FROM sqlite_master")}
    return [table for table in _LISTINGS if table in present]


def _list_conversations(path: str) -> list[Listed]:
    found = []
    for table in _conversation_tables(path):
        found += [Listed(table, *row) for row in query(path, _LISTINGS[table])]
    return [listed for listed in found if listed.session]


def discover(path: str, cache: Cache, session: str = "") -> list[Source]:
    status = os.stat(path)
    signature = f"{files.signature_of(status)} {files.signature(path + '-wal')}"
    try:
        rows = cache.compiled("kiro classic", signature, lambda: _list_conversations(path))
        listing = [Listed(*row) for row in rows]  # the cache gives back plain lists
    except OSError:
        # List a stand-in, so that reading it reports the error.
        listing = [Listed("conversations_v2", row=0, session=session or "unreadable", size=0, updated_ms=0)]
    return [Conversation(path, status, listed) for listed in listing if session in ("", listed.session)]


class Conversation(Source):
    host = HOST.name

    def __init__(self, path: str, status: os.stat_result, listed: Listed) -> None:
        super().__init__(path, str(listed.session), status)
        self._table = listed.table
        self._row = listed.row
        self.key = f"{path} ({listed.table} {listed.session})"
        self.size = listed.size or 0
        self.signature = f"{listed.size}:{listed.updated_ms}"
        if listed.updated_ms and isinstance(listed.updated_ms, int):
            self.modified = listed.updated_ms / _MILLISECONDS_PER_SECOND

    def continues(self, progress: Progress) -> bool:
        return False  # the document is replaced whole on each save

    def read(self, recorder: Recorder, deadline: clock.Deadline) -> Batch:
        if self.size > MAX_RECORD_BYTES:
            self.warn(f"skipped a conversation of over {MAX_RECORD_BYTES:,} bytes")
            return Batch(0, finished=True)
        if self._table in _conversation_tables(self.path):
            statement = f"SELECT key, CAST(value AS TEXT) FROM {self._table} WHERE rowid = ?"
            for cwd, text in query(self.path, statement, self._row):
                self._read_document(cwd, text, recorder)
        recorder.settle()
        return Batch(self.size, finished=True)

    def _read_document(self, cwd: object, text: str, recorder: Recorder) -> None:
        try:
            document = jsontext.loads(text)
            history = list(document["history"])
        except ODD_RECORD:
            self.warn("skipped a conversation that is not valid JSON")
            return
        if self._table == "conversations" and document.get("conversation_id", self.session) != self.session:
            return  # replaced since it was listed
        recorder.place(self.session, cwd)
        turns = Turns("classic", recorder)
        for number, entry in enumerate(history):
            try:
                _read_entry(entry, f"{self.session} {number}", turns, recorder)
            except ODD_RECORD:
                recorder.progress.count_record("unknown")
            else:
                recorder.progress.count_record("conversation")


def _read_entry(entry: JsonObject | list[JsonObject], default_id: str, turns: Turns, recorder: Recorder) -> None:
    """An entry is a message to the agent and its answer. Each is wrapped in an object whose one key is its kind."""
    if isinstance(entry, list):
        user, assistant = entry[:2]
    else:
        user, assistant = entry["user"], entry["assistant"]
    [(kind, content)] = user["content"].items()
    [answer] = assistant.values()
    message_id = str(answer.get("message_id") or default_id)
    recorder.at(user.get("timestamp"))

    prompt = content.get("prompt") or ""
    results = content.get("tool_use_results") or []
    via: Via = ""
    actions = []
    if kind == "CancelledToolUses":
        via = "rejection"
        for result in results:
            action = recorder.refused(result["tool_use_id"], by_person=not prompt.startswith(INTERRUPTIONS))
            actions.append(action)
    else:
        for result in results:
            _read_result(result, turns)
    if prompt.startswith(INTERRUPTIONS):
        recorder.interrupted()
    turns.said(message_id, prompt, via, context="; ".join(filter(None, actions)))

    tool_uses = answer.get("tool_uses") or []
    turns.reply(answer.get("content") or "", turn_after(tool_uses), message_id)
    for use in tool_uses:
        turns.called(use["id"], use["name"], use.get("args"), message_id)


def _read_result(result: JsonObject, turns: Turns) -> None:
    parts: list[object] = []
    for wrapped in result.get("content") or []:
        parts += wrapped.values()
    turns.result_in_parts(result["tool_use_id"], parts, failed=result.get("status") == "Error")
