"""`status`: is it working?"""

from __future__ import annotations

from collections import Counter
from typing import Any

from memkit.access.view import View
from memkit.capture import queue
from memkit.cli import console
from memkit.knowledge import advice, lookup, verdicts
from memkit.recall import brief, standing
from memkit.store import journal
from memkit.store.memory import Memory
from memkit.text import clock
from memkit.text.clip import count

RECENT_DAYS = 30


def _added(view: View) -> dict[str, int]:
    sessions: Counter[str] = Counter()
    for event in journal.events(view.memory, "injected", since=clock.ago(RECENT_DAYS * clock.DAY)):
        sessions[event["key"]] += event["chars"]
    average = round(sessions.total() / len(sessions)) if sessions else 0
    return {
        "brief": len(brief.compose(view, standing.last_session(view)).text),
        "per_session": average,
        "sessions": len(sessions),
    }


def _facts(view: View) -> dict[str, Any]:
    memory = view.memory
    notes = lookup.visible(view, "status = 'active'")
    waiting = queue.worth_judging(view, queue.waiting(view))
    captured = memory.db.execute("SELECT count(*) FROM sessions").fetchone()[0] - len(view.hidden_sessions())
    ids = {note.id for note in lookup.visible(view, "row IN (SELECT row FROM triggers)")}
    fired = [event for event in journal.events(memory, "fired") if event["key"] in ids]
    repeated = [
        {
            "id": note.id,
            "title": note.title,
            "repeats": note.repeats,
            "since_saved": sum(bool(entry.get("repeat")) for entry in note.evidence),
            "advice": advice.on_repeats(note) if note.repeats >= 2 else "",
        }
        for note in notes
        if note.repeats and note.type in ("correction", "preference")
    ]
    return {
        "notes": dict(Counter(note.type for note in notes).most_common()),
        "to_review": len(verdicts.waiting(view)),
        "sessions": {"captured": captured, "waiting": len({entry.session for entry in waiting}), "items": len(waiting)},
        "repeated": repeated,
        "guards": {
            "active": sum(bool(note.guard) for note in notes),
            "fired": dict(Counter(event["mode"] for event in fired)),
        },
        "characters": _added(view),
        "client": ", ".join(view.clients),
        "last_sync": next((event["time"] for event in journal.events(memory, "synced")[-1:]), None),
        "problems": standing.troubles(view),
    }


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{number:,} {name}" for name, number in counts.items()) or "none"


def status(memory: Memory, as_json: console.Json = False) -> None:
    """Show whether it is working: what is known, what waits, what had to be repeated, and what it costs.

    Example: memkit status
    """
    view = console.open_notes(memory)
    console.read_new(view, 2)
    facts = _facts(view)
    sessions, added = facts["sessions"], facts["characters"]
    again = sum(one["since_saved"] for one in facts["repeated"])
    lines = [
        f"Notes:     {_counts(facts['notes'])}; {facts['to_review']:,} for `memkit review`",
        f"Sessions:  {sessions['captured']:,} captured; {count(sessions['items'], 'item')} waiting, "
        f"from {sessions['waiting']:,} of them",
        f"Repeated:  {count(again, 'time')} after the note was saved",
        *(
            f"  {one['title']}: said {one['repeats'] + 1} times, {one['since_saved']} since saved. {one['advice']}"
            for one in facts["repeated"][:5]
        ),
        f"Guards:    {facts['guards']['active']:,} active; fired: {_counts(facts['guards']['fired'])}",
        f"Adds:      {added['brief']:,} characters in this folder's brief; hooks added "
        f"{added['per_session']:,} per session over {count(added['sessions'], 'session')} in {RECENT_DAYS} days",
        *([f"Client:    {facts['client']}"] if facts["client"] else []),
        *(
            [f"Synced:    {count(clock.days_since(facts['last_sync']), 'day')} ago ({facts['last_sync']})"]
            if facts["last_sync"]
            else []
        ),
        *(f"Problem:   {problem}" for problem in facts["problems"]),
    ]
    console.report(as_json, facts, lines)
