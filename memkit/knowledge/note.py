"""A note, as the rest of memkit sees it."""

from __future__ import annotations

from typing import Any

STATUSES = ("active", "proposed", "superseded", "archived")
MATURITIES = ("tentative", "established", "confirmed")
GUARD_KEYS = ("command", "path", "content", "branch", "requires", "mode")
MAX_PRINCIPLES = 30
PRINCIPLE_REVIEW_DAYS = 180
GUARD_MODES = ("remind", "ask", "block")


class Note:
    def __init__(self, id: str, path: str, meta: dict[str, Any], body: str) -> None:
        self.id = id
        self.path = path
        self.meta = meta  # the frontmatter, with defaults filled in
        self.body = body
        self.type: str = meta["type"]
        self.title: str = meta["title"]
        self.scope: str = meta["scope"]
        self.status: str = meta["status"]
        self.maturity: str = meta["maturity"]
        self.evidence: list[dict[str, Any]] = meta.get("evidence", [])
        self.guard: dict[str, Any] = meta.get("guard", {})

    def listed(self, key: str) -> list[str]:
        values: list[str] = self.meta.get(key, [])
        return values

    @property
    def repeats(self) -> int:
        """How often the person has said it again."""
        said = [entry for entry in self.evidence if entry.get("verified")]
        return len(said) - (bool(said) and not all(entry.get("repeat") for entry in said))

    @property
    def first_stated(self) -> str:
        """A note may be saved long after the words that it quotes."""
        return min(
            filter(None, [self.meta.get("created"), *(entry.get("date") for entry in self.evidence)]), default=""
        )

    @property
    def last_supported(self) -> str:
        dates = [
            *map(self.meta.get, ("created", "confirmed", "imported")),
            *(entry.get("date") for entry in self.evidence),
        ]
        return max((str(date) for date in dates if date), default="")


def guard_values(guard: dict[str, Any], key: str) -> list[str]:
    """A guard's key may hold one value or a list."""
    value = guard.get(key, [])
    return value if isinstance(value, list) else [value]


def without_wish(guard: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in guard.items() if key != "proposed_mode"}


def quoted(evidence: list[dict[str, Any]]) -> bool:
    """Whether the person's own words are among it."""
    return any(entry.get("verified") for entry in evidence)


def sessions_behind(evidence: list[dict[str, Any]]) -> set[str]:
    """The sessions in which code found this evidence."""
    return {
        str(entry["session"])
        for entry in evidence
        if entry.get("session") and (entry.get("verified") or entry.get("ref"))
    }


def earned_maturity(note_type: str, evidence: list[dict[str, Any]]) -> str:
    """Only a person's words establish a rule. A pattern or a fact can also be seen in two sessions."""
    recurring = note_type in ("pattern", "workflow", "domain") and len(sessions_behind(evidence)) >= 2
    return "established" if quoted(evidence) or recurring else "tentative"
