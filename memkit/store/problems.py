"""What went wrong where nobody was watching: the log, and the mark that capture is failing."""

import os

from memkit.folder import files
from memkit.store.memory import Memory
from memkit.text import clock

MAX_LOG_BYTES = 500_000
_ENTRY_CHARS = 6000
_REASON_CHARS = 400


def _clean(text: str, limit: int) -> str:
    from memkit.text.redact import clean  # hooks ask whether capture is failing, and seldom have anything to write

    return clean(text, limit)


def log_path(memory: Memory) -> str:
    return memory.path("cache", "memkit.log")


def log(memory: Memory, text: str) -> None:
    """Never raises: the folder may be the very thing that is broken."""
    path = log_path(memory)
    try:
        if os.path.exists(path) and os.path.getsize(path) > MAX_LOG_BYTES:
            os.replace(path, f"{path}.1")
        if os.path.isdir(memory.root):
            files.append_line(path, f"{clock.stamp()} {_clean(text, _ENTRY_CHARS)}")
    except OSError:
        return


def remove_logs(memory: Memory) -> None:
    files.remove(log_path(memory))
    files.remove(f"{log_path(memory)}.1")


def capture_failed(memory: Memory, reason: str) -> None:
    log(memory, f"capture: {reason}")
    try:
        files.write(memory.path("cache", "failing"), _clean(reason, _REASON_CHARS).encode(), durable=False)
    except OSError:
        return


def capture_failure(memory: Memory) -> str:
    return files.read_utf8(memory.path("cache", "failing"))


def capture_worked(memory: Memory) -> None:
    files.remove(memory.path("cache", "failing"))
