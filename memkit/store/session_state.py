"""What hooks remember about an open session, with a method for each fact."""

import time
from collections.abc import Iterable
from typing import NamedTuple

from memkit.store.memory import Memory
from memkit.store.session_log import SessionLog


class Length(NamedTuple):
    """How far a session has come."""

    tokens: int = 0
    tool_calls: int = 0


def _fingerprint(title: str) -> str:
    """The state keeps no title, only enough to see that one has changed."""
    import zlib  # most hooks bring no note

    return f"{zlib.crc32(title.encode(errors='replace')):x}"


class KnownNotes:
    """The notes whose titles a session has been given."""

    def __init__(self, fingerprints: dict[str, str]) -> None:
        self._fingerprints = fingerprints
        self.ids = set(fingerprints)

    def has(self, id: str, title: str) -> bool:
        return id in self.ids and self._fingerprints[id] == _fingerprint(title)


class SessionState:
    def __init__(self, memory: Memory, key: str) -> None:
        self._log = SessionLog(memory, key)

    # The brief, and what has changed since

    def claim_brief(self, occasion: str) -> bool:
        """True for one of the hooks that fire for the same session start."""
        return self._log.claim(f"brief {occasion}")

    def record_brief(self, titles: dict[str, str], rest: str, *, has_map: bool, is_partial: bool = False) -> None:
        """The session now has these titles, by note id, and no others, once it has been sent `rest`."""
        fingerprints = {id: _fingerprint(title) for id, title in titles.items()}
        parts = [rest] if rest else []
        self._log.write_attachment({"titles": fingerprints, "parts": parts})
        now = time.time()
        facts = {"briefed": now, "told": now, "parts": len(parts), "has map": has_map, "partial": is_partial}
        self._log.set({**facts, **self._known_cleared()})

    def _known_cleared(self) -> dict[str, None]:
        """The values that remove the record of the notes which the session was given after its brief."""
        return dict.fromkeys(f"known {id}" for id in self._log.under("known "))

    def brief_is_partial(self) -> bool:
        """Whether it was composed from a half-built index, and has not been completed since."""
        return bool(self._log.get("partial"))

    def record_brief_completed(self, titles: dict[str, str], parts: list[str], *, has_map: bool) -> None:
        """The session has these titles too, once it has been sent these further parts."""
        if not self._log.claim(f"completed {self._log.get('briefed')}"):
            return
        earlier = self._log.read_attachment()
        fingerprints = {**earlier.get("titles", {}), **{id: _fingerprint(title) for id, title in titles.items()}}
        parts = [*earlier.get("parts", []), *parts]
        self._log.write_attachment({"titles": fingerprints, "parts": parts})
        now = time.time()
        self._log.set({"briefed": now, "told": now, "parts": len(parts), "has map": has_map, "partial": False})

    def _parts_sent(self) -> int:
        return int(self._log.get(f"parts sent in {self._context_number()}") or 0)

    def lacks_rest_of_brief(self) -> bool:
        return self._parts_sent() < int(self._log.get("parts") or 0)

    def take_rest_of_brief(self) -> str:
        """The next part that the session start did not send. Each is given once in each context."""
        sent = self._parts_sent()
        if not self.lacks_rest_of_brief() or not self._log.claim(f"part {self._context_number()} {sent}"):
            return ""
        self._log.set({f"parts sent in {self._context_number()}": sent + 1})
        parts: list[str] = self._log.read_attachment().get("parts", [])
        return parts[sent] if sent < len(parts) else ""

    def brief_has_map(self) -> bool:
        return bool(self._log.get("has map"))

    def known_notes(self) -> KnownNotes:
        fingerprints = {**self._log.read_attachment().get("titles", {}), **self._log.under("known ")}
        return KnownNotes({id: fingerprint for id, fingerprint in fingerprints.items() if fingerprint})

    def record_known(self, titles: dict[str, str]) -> None:
        self._log.set({f"known {id}": _fingerprint(title) for id, title in titles.items()})

    def record_withdrawn(self, ids: Iterable[str]) -> None:
        self._log.set({f"known {id}": "" for id in ids})

    def told_until(self) -> float:
        """The time up to which the session has heard of changes to notes; 0 if it has had no brief."""
        return float(self._log.get("told") or 0)

    def record_told(self, until: float) -> None:
        self._log.set({"told": until})

    # Reminders

    def start_new_context(self) -> None:
        """The agent's context is new or compacted, so every note and all news since the brief may come again."""
        told = self._log.get("briefed") or self._log.get("told")
        self._log.set({"context": self._context_number() + 1, "told": told, **self._known_cleared()})
        self.record_keep_file_told(self._log.get("keep file briefed") or "")

    def _context_number(self) -> int:
        return int(self._log.get("context") or 0)

    def claim_reminder(self, id: str, title: str) -> bool:
        """True the first time that this note is to be brought in this context."""
        return self._log.claim(f"shown {self._context_number()} {id} {_fingerprint(title)}")

    def claim_topic(self, name: str) -> bool:
        """True the first time that this topic is to be brought in this context."""
        return self._log.claim(f"topic {self._context_number()} {name}")

    def defer_topics(self, names: list[str]) -> None:
        """Keep these for the next prompt, on a host that drops what a tool hook prints."""
        if names:
            earlier = [name for name in self._log.get("deferred topics") or [] if name not in names]
            self._log.set({"deferred topics": [*names, *earlier]})

    def take_deferred_topics(self) -> list[str]:
        names = list(self._log.get("deferred topics") or [])
        if names:
            self._log.set({"deferred topics": None})
        return names

    def deferred_notes(self) -> list[str]:
        return list(self._log.get("deferred") or [])

    def set_deferred_notes(self, ids: list[str]) -> None:
        if ids != self.deferred_notes():
            self._log.set({"deferred": ids or None})

    # Guards

    def owed_guards(self) -> set[str]:
        """The ids of the notes whose `requires` guard waits for its command."""
        return set(self._log.under("owed "))

    def record_owed(self, id: str) -> None:
        self._log.set({f"owed {id}": True})

    def clear_owed(self, ids: Iterable[str]) -> None:
        self._log.set(dict.fromkeys(f"owed {id}" for id in ids))

    def was_sent_back(self) -> bool:
        """Whether a guard has already sent the agent back in this turn."""
        return bool(self._log.get("sent back"))

    def record_sent_back(self) -> None:
        self._log.set({"sent back": True})

    def record_question(self, call: str) -> None:
        """The agent has been told to ask the person about the call with this digest."""
        self._log.set({f"asked {call}": "waiting"})

    def use_answer(self, call: str) -> bool:
        """True, once, if the person has spoken since they were to be asked about this call."""
        answered = bool(self._log.get(f"asked {call}") == "answered")
        if answered:
            self._log.set({f"asked {call}": None})
        return answered

    def record_prompt(self, *, can_answer: bool) -> None:
        """`requires` may send the agent back again. After a person's prompt, a call that was asked about may pass."""
        changes: dict[str, str | None] = {}
        for call, state in self._log.under("asked ").items():
            if state != "waiting":
                changes[f"asked {call}"] = None
            elif can_answer:
                changes[f"asked {call}"] = "answered"
        if self.was_sent_back():
            changes["sent back"] = None
        self._log.set(changes)

    # Learning

    def keep_file_told(self) -> str:
        """The signature that the instructions on what to keep had when this context was last given them."""
        return str(self._log.get("keep file told") or "")

    def record_keep_file_told(self, signature: str) -> None:
        if signature != self.keep_file_told():
            self._log.set({"keep file told": signature})

    def record_keep_file_briefed(self, signature: str) -> None:
        """The instructions on what to keep came with the brief, which some hosts keep through a compaction."""
        if signature != (self._log.get("keep file briefed") or ""):
            self._log.set({"keep file briefed": signature})
        self.record_keep_file_told(signature)

    def newest_item_offered(self) -> int:
        return int(self._log.get("offered") or 0)

    def record_learning_offered(self, newest_item: int) -> None:
        self._log.set({"offered": newest_item})

    def length_at_last_offer(self) -> Length:
        return Length(*(self._log.get("reminded at") or ()))

    def record_length_at_offer(self, length: Length) -> None:
        self._log.set({"reminded at": length})

    def record_ready_for_offer(self, length: Length) -> None:
        self._log.set({"ripe": length})

    def take_ready_for_offer(self) -> Length | None:
        """The session's length, once, if it has grown enough for learning to be offered again."""
        length = self._log.get("ripe")
        if not length:
            return None
        self._log.set({"ripe": None})
        return Length(*length)

    # A host adapter's own facts

    def host_number(self, name: str) -> int:
        return int(self._log.get(name) or 0)

    def set_host_number(self, name: str, value: int) -> None:
        self._log.set({name: value})
