"""What hooks have added to sessions, and what guards have done."""

from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from memkit.folder.kinds import GuardMode
from memkit.store import journal
from memkit.store.memory import Memory
from memkit.text import jsontext
from memkit.text.digests import digest

if TYPE_CHECKING:
    from memkit.folder.guard import Guard


class Firing(NamedTuple):
    note: str
    mode: GuardMode


def record_context(memory: Memory, session: str, text: str, recalled: list[str]) -> None:
    """Record what a hook added, for `status` and for the order of the brief."""
    if text:
        journal.append_quietly(memory, "injected", [session], chars=len(text))
    journal.append_quietly(memory, "recalled", recalled)


def characters_by_session(memory: Memory, since: str) -> Counter[str]:
    added: Counter[str] = Counter()
    for event in journal.events(memory, "injected", since=since):
        added[event.key] += event.details["chars"]
    return added


def recalls_by_note(memory: Memory) -> dict[str, int]:
    return dict(memory.db.execute("SELECT key, count(*) FROM events WHERE kind = 'recalled' GROUP BY key"))


def record_firing(memory: Memory, notes: list[str], mode: GuardMode) -> None:
    journal.append_quietly(memory, "fired", notes, mode=mode)


def firings(memory: Memory) -> list[Firing]:
    return [Firing(event.key, event.details["mode"]) for event in journal.events(memory, "fired")]


def _content_digest(guard: "Guard") -> str:
    return digest(jsontext.dumps(guard.to_json().get("content")))


def record_broken_pattern(memory: Memory, note: str, guard: "Guard", problem: str) -> None:
    journal.append_quietly(memory, "guard broken", [note], guard=_content_digest(guard), problem=problem)


def pattern_problems(memory: Memory, note: str, guard: "Guard") -> list[str]:
    """What hooks have found wrong with the guard's content, as it is now written."""
    events = journal.events(memory, "guard broken", note)
    return [event.details["problem"] for event in events if event.details["guard"] == _content_digest(guard)]
