"""Scoring captured items. It is left until a score is wanted, so that the hook after each turn stays quick."""

from __future__ import annotations

from typing import Any

from memkit.capture import signals
from memkit.store.memory import Memory
from memkit.text import jsontext, words
from memkit.text.clock import Deadline
from memkit.text.digests import digest

_POLITENESS = frozenset("please pls thanks ok okay".split())
_MEANINGFUL = words.NEGATIONS | {"always", "only", "before", "after", "instead", "over", "all"}


def sameness(normal: str, context: str = "") -> str:
    """A key shared by utterances that say the same thing: the same words that matter, in the same order."""
    spoken = [word for word in normal.split() if word not in _POLITENESS]
    gist = [words.stem(word) for word in spoken if word in _MEANINGFUL or word not in words.STOP_WORDS]
    return digest(" ".join(gist if len(gist) >= 4 else spoken) + context)


def _rank(kind: str, text: str, extra: dict[str, str], rules: dict[str, Any]) -> tuple[str, str, float]:
    if kind in ("said", "script"):
        normal = words.normal(text)
        question = extra.get("context", "") if extra.get("via") == "answer" else ""
        return normal, sameness(normal or text, question), signals.score(text, extra, rules)
    weight = rules["structure"][kind]
    if kind in ("plan", "document"):
        return "", digest(text), weight
    # A failure mended by editing code is ordinary work. One mended by another command is a fact about the machine.
    lesson = "then: edited" not in text and "; edited" not in text
    error = " ".join(word for word in words.words(text.partition("\nerror: ")[2].split("\n")[0]) if word.isalpha())
    return "", digest(f"fixed {error}"), weight if lesson else weight / 2


def refresh(memory: Memory, deadline: Deadline | None = None) -> dict[str, Any]:
    """Score what has no score yet. Returns the signals in force."""
    rules = signals.load(memory)
    db = memory.db
    while not (deadline and deadline.passed()):
        newest = db.execute("SELECT coalesce(max(id), 0) FROM items").fetchone()[0]
        signature, done = memory.get("ranked", ["", 0])
        if signature == rules["signature"] and done >= newest:
            break
        with memory.cache_lock():
            rows = db.execute(
                """SELECT id, kind, text, extra FROM items
                WHERE id > ? AND kind IN ('said', 'script', 'plan', 'fixed', 'document') ORDER BY id LIMIT 500""",
                (done if signature == rules["signature"] else 0,),
            ).fetchall()
            ranks = [(id, *_rank(kind, text, jsontext.loads(extra or "{}"), rules)) for id, kind, text, extra in rows]
            db.executemany("REPLACE INTO ranks VALUES (?, ?, ?, ?)", ranks)
            memory.put("ranked", [rules["signature"], rows[-1]["id"] if len(rows) == 500 else newest])
    return rules
