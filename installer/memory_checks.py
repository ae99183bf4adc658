"""The checks of `memkit doctor` that concern the memory folder and its notes."""

import os
import stat
from collections.abc import Iterator

from memkit.access.notes import OWN
from memkit.access.view import View
from memkit.capture import catch_up
from memkit.errors import MemkitError
from memkit.folder.files import display_path
from memkit.guards import backtest, verdict
from memkit.knowledge import index, notekeys
from memkit.recall import delivery, troubles
from memkit.store import journal, problems, retries
from memkit.store.memory import Memory
from memkit.text import clock
from memkit.text.clip import count

from . import stray_checks
from .check import Check, failed, passed

_CAPTURE_SECONDS = 20
_SKIPPED_DAYS = 7
_OTHER_USERS = stat.S_IRWXG | stat.S_IRWXO


def run(memory: Memory) -> Iterator[Check]:
    """Bring the memory up to date, then report on it."""
    try:
        memory.require_writable()
        journal.absorb_copies(memory)
        view = View(memory, os.getcwd(), unrestricted=True)
        index.refresh(memory)
        catch_up.everything(view, clock.Deadline(_CAPTURE_SECONDS))
    except MemkitError as error:
        yield failed("memory folder", str(error))
        return
    folder = display_path(memory.root)
    contents = f"{count(view.notes.total(), 'note')}, {count(view.sessions.count(), 'session')}"
    yield passed("memory folder", f"{folder}: {contents}")
    if os.name == "posix" and os.stat(memory.root).st_mode & _OTHER_USERS:
        yield failed("privacy", "other users can read the memory folder", f"Run `chmod 700 {folder}`.")
    yield from _troubles(view)
    yield from _misspelt_keys(view)
    yield from stray_checks.run(view)
    for trouble in backtest.broken(view):
        yield failed("guards", trouble, "Mend the pattern in the note's file, which `memkit show` names.")
    yield from _skipped_guards(view)


def _skipped_guards(view: View) -> Iterator[Check]:
    """These are reported as passed, since the cause is a limit of the host that the user cannot fix."""
    journal.refresh(view.memory)
    for event in retries.unchecked_since(view.memory, clock.ago(_SKIPPED_DAYS * clock.DAY)):
        yield passed("guards", f"{clock.to_the_minute(event.time)} UTC: {verdict.unchecked_notice([event.key])}")


def _troubles(view: View) -> Iterator[Check]:
    for trouble in troubles.find(view, delivery.brief_here(view)):
        fix = ""
        if trouble.kind == "capture":
            fix = f"The log is {display_path(problems.log_path(view.memory))}."
        yield failed("memory", trouble.text, fix)
    for file in view.notes.unreadable()[1:]:  # the first is among the troubles
        yield failed("memory", file.problem)


def _misspelt_keys(view: View) -> Iterator[Check]:
    for note in view.notes.find(OWN):
        for key, meant in notekeys.misspelt(list(note.other_keys)).items():
            detail = f"{display_path(note.path)} has the key `{key}`, which does nothing"
            yield failed("memory", detail, f"Did you mean `{meant}`?")
