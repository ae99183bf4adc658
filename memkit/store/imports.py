"""The journal's record of what each import brought in. It outlives `forget`, so a forgotten note stays forgotten."""

from collections.abc import Sequence

from memkit.store import changes, journal
from memkit.store.memory import Memory

ACTION = "import"
HOST = "import"  # of the summaries that hold queued passages


def record_notes(memory: Memory, change_id: str, keys: Sequence[str]) -> None:
    if keys:
        journal.record(memory, "imported", keys, change=change_id)


def record_passages(memory: Memory, change_id: str, session: str, refs: Sequence[str]) -> None:
    journal.record(memory, "imported", refs, change=change_id, summary=session)


def settle_passages(memory: Memory, change_id: str, refs: Sequence[str]) -> None:
    """Mark as reviewed the passages whose rules have now come in as notes."""
    reviewed = journal.keys(memory, "reviewed")
    if waiting := [ref for ref in refs if ref not in reviewed]:
        journal.record(memory, "reviewed", waiting, change=change_id)


def settled_by(memory: Memory, change_id: str) -> set[str]:
    return {event.key for event in journal.events(memory, "reviewed") if event.details.get("change") == change_id}


def in_force_by_key(memory: Memory) -> dict[str, bool]:
    """For each key that was ever imported: True unless its last import has been undone."""
    imports = [change for change in changes.newest_first(memory) if change.action == ACTION]
    undone = {change.id for change in imports if change.undone}
    found = {}
    for event in journal.events(memory, "imported"):
        # The first release did not name the change. It recorded the keys just after it.
        just_before = next((change.id for change in imports if change.time <= event.time), "")
        found[event.key] = event.details.get("change", just_before) not in undone
    return found


def passages_of(memory: Memory, change_id: str) -> dict[str, set[str]]:
    """The refs that an import queued, by the summary that holds them."""
    found: dict[str, set[str]] = {}
    for event in journal.events(memory, "imported"):
        if event.details.get("change") == change_id and "summary" in event.details:
            found.setdefault(event.details["summary"], set()).add(event.key)
    return found
