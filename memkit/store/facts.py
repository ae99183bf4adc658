"""What is true of a note on this machine alone, and so is kept in the journal and not in its file."""

from collections.abc import Sequence
from typing import NamedTuple

from memkit.folder import files
from memkit.folder.guard import Guard
from memkit.folder.kinds import GuardMode
from memkit.store import journal
from memkit.store.memory import Memory
from memkit.text import jsontext
from memkit.text.digests import digest, digest_bytes


def missing_paths(memory: Memory) -> dict[str, list[str]]:
    """By note id, the paths that upkeep last found gone."""
    return {event.key: event.details["missing"] for event in journal.events(memory, "drift")}


def record_missing_paths(memory: Memory, note: str, paths: list[str]) -> None:
    journal.record(memory, "drift", [note], missing=paths)


def _team_guard_key(checkout: str, note: str, guard: Guard) -> str:
    return digest(f"{checkout} {note} {jsontext.dumps(sorted(guard.to_json().items()))}")


def team_guard_mode(memory: Memory, checkout: str, note: str, guard: Guard) -> GuardMode | None:
    """The mode that the person confirmed for this very guard of a team's note."""
    event = journal.last(memory, "team guard", _team_guard_key(checkout, note, guard))
    return event.details["mode"] if event else None


def record_team_guard(memory: Memory, checkout: str, note: str, guard: Guard, mode: GuardMode) -> None:
    journal.record(memory, "team guard", [_team_guard_key(checkout, note, guard)], mode=mode)


class Sharing(NamedTuple):
    digest: str  # of the file that `share` wrote
    version: str  # of the note at the time; the first release did not record it


def sharings(memory: Memory, paths: Sequence[str]) -> list[Sharing]:
    """Each time that `share` wrote to a file that goes by these paths."""
    events = [event for path in dict.fromkeys(paths) for event in journal.events(memory, "shared", digest(path))]
    return [Sharing(event.details["digest"], event.details.get("version", "")) for event in events]


def shared_digests(memory: Memory) -> set[str]:
    """The digest of every file that `share` has written, in any checkout."""
    return {event.details["digest"] for event in journal.events(memory, "shared")}


def digest_of_copy(path: str) -> str:
    """To compare with the digests of what `share` wrote. Git may have checked the file out with CRLF."""
    content = files.read(path) or b""
    return digest_bytes(content.replace(b"\r\n", b"\n"))


def record_shared(memory: Memory, path: str, content: bytes, version: str) -> None:
    journal.record(memory, "shared", [digest(path)], digest=digest_bytes(content), version=version)
