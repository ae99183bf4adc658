"""The hooks' entry point and error boundary: whatever happens, log it, exit 0 and let the user work."""

from __future__ import annotations

import os
import sys
import threading
from types import ModuleType
from typing import Any

from memkit import hosts
from memkit.access.view import View
from memkit.errors import BusyError
from memkit.store import config, journal
from memkit.store.memory import Memory
from memkit.text import jsontext

from .event import Event, Reply

EVENTS = ("session-start", "subagent-start", "prompt", "pre-tool", "post-tool", "compacted", "stop", "session-end")
MAX_INPUT_BYTES = 32_000_000
INPUT_SECONDS = 1.0
LOCK_SECONDS = 0.25


def _payload(memory: Memory) -> dict[str, Any]:
    """The JSON on standard input. Some hosts send none, or never close it, so another thread does the reading."""
    found: list[Any] = []
    data, done = bytearray(), threading.Lock()

    def read() -> None:
        try:
            while not found and len(data) < MAX_INPUT_BYTES and (piece := os.read(0, 1 << 20)):
                data.extend(piece)
                if data[-64:].rstrip().endswith(b"}"):
                    try:
                        found.append(jsontext.loads(data.decode("utf-8", "replace")))
                    except ValueError:
                        continue
        except OSError:
            return
        finally:
            done.release()

    done.acquire()
    threading.Thread(target=read, daemon=True).start()
    done.acquire(timeout=INPUT_SECONDS)
    if data and not found:
        from memkit.store import problems

        problems.log(memory, f"hook input was ignored: not a JSON object of under {MAX_INPUT_BYTES:,} bytes")
    return found[0] if found else {}


def _module(name: str) -> ModuleType:
    return __import__(f"{__package__}.{name.replace('-', '_')}", fromlist=["_"])


def _answer(memory: Memory, event: Event) -> Reply:
    if os.environ.get("MEMKIT_RUN"):
        from . import unattended

        return unattended.run(event, memory)
    config.load_or_last(memory)
    try:
        if not memory.get("layout"):  # the cache was deleted during the session
            from memkit.knowledge import index

            index.refresh(memory, event.deadline)
        elif event.name == "session-start":
            journal.refresh(memory)
    except BusyError:
        memory.db.execute("PRAGMA busy_timeout = 0")  # one wait is enough: go on with the cache as it stands
    reply: Reply = _module(event.name).run(event, View(memory, event.cwd, event.session))
    return reply


def _failed(memory: Memory, name: str, error: Exception) -> Reply:
    import traceback

    from memkit.store import problems
    from memkit.text.redact import clean

    problems.log(memory, f"{name} hook: {''.join(traceback.format_exception(error))}")
    if name in ("stop", "session-end"):
        problems.capture_failed(memory, str(error))
    return Reply(notice=f"Memory is not working: {clean(str(error), 400)}" if name == "session-start" else "")


def main() -> None:
    """Run as `HOST EVENT`. It ends the process at once, since tidying up an interpreter takes a tenth of a hook."""
    status = 0
    memory = Memory(patience=LOCK_SECONDS)
    try:
        host, name = sys.argv[1:3]
        if os.environ.get("MEMKIT_OFF", "0") not in ("0", "") or host not in hosts.NAMES or name not in EVENTS:
            return
        adapter = _module(host)
        try:
            event = adapter.read(name, _payload(memory))
            reply = memory.retry_on_fresh_cache(lambda: _answer(memory, event)) if event else Reply()
        except BusyError:
            return
        except Exception as error:  # noqa: BLE001
            reply = _failed(memory, name, error)
        output, status = adapter.write(name, reply)
        sys.stdout.buffer.write(output.encode("utf-8", "replace"))
        sys.stdout.flush()
        memory.close()
    finally:
        os._exit(status)
