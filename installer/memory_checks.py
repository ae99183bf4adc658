"""The checks of `memkit doctor` that concern the memory folder and its notes."""

import os
import stat
from collections.abc import Iterator

from memkit.access.view import View
from memkit.capture import catch_up
from memkit.errors import MemkitError
from memkit.folder.files import display_path
from memkit.guards import backtest
from memkit.knowledge import index, notefile
from memkit.recall import standing
from memkit.store import journal, problems
from memkit.store.memory import Memory
from memkit.text import clock
from memkit.text.clip import count

from .check import Check, failed, passed

_CAPTURE_SECONDS = 20
_OTHER_USERS = stat.S_IRWXG | stat.S_IRWXO


def run(memory: Memory) -> Iterator[Check]:
    """Bring the memory up to date, then report on it."""
    try:
        memory.require_writable()
        journal.refresh(memory)
        view = View(memory, os.getcwd(), unrestricted=True)
        index.refresh(memory)
        catch_up.everything(view, clock.Deadline(_CAPTURE_SECONDS))
    except MemkitError as error:
        yield failed("memory folder", str(error))
        return
    folder = display_path(memory.root)
    yield passed("memory folder", f"{folder}: {_contents(memory)}")
    if os.name == "posix" and os.stat(memory.root).st_mode & _OTHER_USERS:
        yield failed("privacy", "other users can read the memory folder", f"Run `chmod 700 {folder}`.")
    yield from _troubles(view)
    yield from _misspelt_keys(memory)
    for trouble in backtest.broken(view):
        yield failed("guards", trouble, "Mend the pattern in the note's file, which `memkit show` names.")


def _contents(memory: Memory) -> str:
    (notes,) = memory.db.execute("SELECT count(*) FROM contents").fetchone()
    (sessions,) = memory.db.execute("SELECT count(*) FROM sessions").fetchone()
    return f"{count(notes, 'note')}, {count(sessions, 'session')}"


def _troubles(view: View) -> Iterator[Check]:
    further_broken_notes = index.problems(view)[1:]  # the first is among the troubles
    capture_failure = problems.capture_failure(view.memory)
    for trouble in [*standing.troubles(view), *further_broken_notes]:
        fix = ""
        if capture_failure and trouble.endswith(capture_failure):
            fix = f"The log is {display_path(problems.log_path(view.memory))}."
        yield failed("memory", trouble, fix)


def _misspelt_keys(memory: Memory) -> Iterator[Check]:
    for note in index.notes(memory, "origin = ''"):
        for key, meant in notefile.misspelt(note.meta).items():
            detail = f"{display_path(note.path)} has the key `{key}`, which does nothing"
            yield failed("memory", detail, f"Did you mean `{meant}`?")
