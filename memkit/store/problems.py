"""What went wrong where nobody was watching: the log, and the mark that capture is failing."""

from __future__ import annotations

import os

from memkit.folder import files
from memkit.store.memory import Memory
from memkit.text import clock

MAX_LOG_BYTES = 500_000


def log_path(memory: Memory) -> str:
    return memory.path("cache", "memkit.log")


def log(memory: Memory, text: str) -> None:
    """Never raises: the folder may be the very thing that is broken."""
    from memkit.text.redact import clean

    path = log_path(memory)
    try:
        if os.path.exists(path) and os.path.getsize(path) > MAX_LOG_BYTES:
            os.replace(path, path + ".1")
        if os.path.isdir(memory.root):
            files.append_line(path, f"{clock.stamp()} {clean(text, 6000)}")
    except OSError:
        return


def capture_failed(memory: Memory, reason: str) -> None:
    from memkit.text.redact import clean

    log(memory, f"capture: {reason}")
    try:
        files.write(memory.path("cache", "failing"), clean(reason, 400).encode(), durable=False)
    except OSError:
        return


def capture_failure(memory: Memory) -> str:
    return (files.read(memory.path("cache", "failing")) or b"").decode("utf-8", "replace")


def capture_worked(memory: Memory) -> None:
    files.remove(memory.path("cache", "failing"))
