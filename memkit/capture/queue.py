"""The unreviewed items, best first, and the claims that keep two sessions from taking the same ones."""

from collections import defaultdict
from collections.abc import Container, Sequence
from typing import NamedTuple

from memkit.access.sessions import RankedItem
from memkit.access.view import View
from memkit.capture import ranking, retyping, routines, signals
from memkit.capture.routines import Routine
from memkit.capture.signals import Signals
from memkit.errors import MemkitError
from memkit.store import journal, ranks
from memkit.text import clock
from memkit.text.clip import line

_MOST_ROUTINE_SESSIONS = 10  # up to this many, each session adds a tenth to a routine's score
_REFS_CHARS = 200
_ITEMS_THAT_RANK_A_SESSION = 3


class Entry(NamedTuple):
    """One thing to judge, with every time that it came up."""

    ref: str
    kind: str  # an item's kind, or `routine`
    text: str
    score: float
    session: str
    project: str
    time: str
    sessions: int
    refs: Sequence[str]  # of the occurrences that are not yet reviewed
    other_wordings: Sequence[str] = ()
    item: int | None = None
    conversation_score: float = 0  # reviewed items count too, so that a conversation keeps its place until it is done

    @property
    def recurs(self) -> bool:
        """Whether it matters because it recurs across sessions, and not as part of one conversation."""
        return self.kind in ("routine", "fixed")

    @property
    def conversation(self) -> str:
        """A key that is shared by the entries that are judged together."""
        if self.recurs:
            return f"across {self.project}"
        return self.session


def _routine_entry(view: View, routine: Routine, rules: Signals) -> Entry:
    row = max(routine.sessions, key=lambda row: routine.sessions[row])
    frequency = min(len(routine.sessions), _MOST_ROUTINE_SESSIONS) / _MOST_ROUTINE_SESSIONS
    return Entry(
        ref=routine.ref,
        kind="routine",
        text=routines.as_procedure(view, routine),
        score=round(rules.structure["routine"] + frequency, 2),
        session=view.sessions.in_rows([row])[row].id,
        project=routine.project,
        time=routine.sessions[row],
        sessions=len(routine.sessions),
        refs=[routine.ref],
    )


def _item_entry(
    alike: list[RankedItem], unreviewed: list[RankedItem], retyped: Container[int], rules: Signals
) -> Entry:
    best = max(unreviewed, key=lambda item: (item.id not in retyped, item.score))
    sessions = len({item.session_row for item in alike})
    score = max(item.score for item in unreviewed)
    # "Commit it" is said every day and teaches nothing, so a repeat raises only a score that is high enough already.
    if sessions > 1 and score >= rules.queue_at:
        score += rules.structure["repeat"]
    return Entry(
        ref=best.ref,
        kind="said" if best.kind == "script" else best.kind,
        text=best.text,
        score=round(score, 2),
        session=best.session,
        project=best.project,
        time=best.time,
        sessions=sessions,
        refs=[item.ref for item in unreviewed],
        other_wordings=[text for text in dict.fromkeys(item.text for item in unreviewed) if text != best.text],
        item=best.id,
    )


def _may_be_a_persons(view: View, item: RankedItem) -> bool:
    if item.kind != "script" or view.settings.learn_from_headless:
        return True
    return item.from_app and view.settings.learn_from_apps is not False


def _session_scores(items: list[RankedItem]) -> dict[str, float]:
    """For each session, the sum of its few best scores."""
    scores = defaultdict(list)
    for item in items:
        scores[item.session].append(item.score)
    return {session: sum(sorted(all_scores)[-_ITEMS_THAT_RANK_A_SESSION:]) for session, all_scores in scores.items()}


def waiting(view: View, since: str = "") -> list[Entry]:
    """Every unreviewed item from this time on, best first, and then newest first."""
    ranking.refresh(view.memory)
    rules = signals.load(view.memory)
    reviewed = journal.keys(view.memory, "reviewed")
    procedures = [routine for routine in routines.find(view) if not routine.is_everyday]
    entries = [_routine_entry(view, routine, rules) for routine in procedures if routine.ref not in reviewed]
    entries = [entry for entry in entries if entry.time >= since]
    items = [item for item in view.sessions.ranked_items() if _may_be_a_persons(view, item)]
    session_scores = _session_scores(items)
    last_versions = retyping.last_versions(items)
    by_meaning = defaultdict(list)
    for item in items:
        by_meaning[last_versions.get(item.id, item).key].append(item)
    for alike in by_meaning.values():
        unreviewed = [item for item in alike if item.ref not in reviewed]
        if any(item.time >= since for item in unreviewed):
            entry = _item_entry(alike, unreviewed, last_versions, rules)
            entries.append(entry._replace(conversation_score=session_scores[entry.session]))
    return sorted(entries, key=lambda entry: (entry.score, entry.time, entry.ref), reverse=True)


def is_worth_judging(entry: Entry, rules: Signals) -> bool:
    """A failure that came up in only one session was part of that day's work."""
    return entry.score >= rules.queue_at and (entry.sessions > 1 or not entry.recurs)


def worth_judging(view: View, entries: list[Entry]) -> list[Entry]:
    rules = signals.load(view.memory)
    return [entry for entry in entries if is_worth_judging(entry, rules)]


def _conversation_rank(conversation: list[Entry]) -> tuple[float, str]:
    first = conversation[0]
    if first.recurs:
        return max(entry.score for entry in conversation), first.conversation
    return first.conversation_score, first.conversation


def conversations(entries: list[Entry]) -> list[list[Entry]]:
    """The most promising first, each in the order in which it happened."""
    grouped = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: (entry.time, entry.item or 0)):
        grouped[entry.conversation].append(entry)
    return sorted(grouped.values(), key=_conversation_rank, reverse=True)


def unclaimed(view: View, entries: list[Entry]) -> list[Entry]:
    since = clock.ago(view.settings.claim_minutes * clock.MINUTE)
    taken = ranks.claimed_by_others(view.memory, view.session, since)
    return [entry for entry in entries if taken.isdisjoint(entry.refs)]


def claim(view: View, entries: list[Entry]) -> None:
    """Only a session claims: a person who looks at the queue takes nothing from it."""
    if view.session:
        ranks.replace_claims(view.memory, view.session, [ref for entry in entries for ref in entry.refs])


def claimed(view: View) -> list[str]:
    """The refs of the batch that this session took last."""
    return ranks.claimed_by(view.memory, view.session)


def mark_reviewed(view: View, refs: list[str]) -> int:
    """Take these items, and their repeats, off the queue. Returns how many were still on it."""
    with view.memory.folder_lock():
        entries = waiting(view)
        known = journal.keys(view.memory, "reviewed").union(*(entry.refs for entry in entries))
        unknown = [ref for ref in refs if ref not in known]
        if unknown:
            raise MemkitError(
                f"No pending item has the ref {line(', '.join(unknown), _REFS_CHARS)}. Nothing was marked.\n"
                "Copy the refs from `memkit pending`."
            )
        wanted = set(refs)
        chosen = [entry for entry in entries if not wanted.isdisjoint(entry.refs)]
        if chosen:
            journal.record(view.memory, "reviewed", [ref for entry in chosen for ref in entry.refs])
    return len(chosen)


def unmark(view: View, refs: list[str]) -> int:
    """Put these items back on the queue. Without refs, put back those that were marked last."""
    with view.memory.folder_lock():
        marks = journal.events(view.memory, "reviewed")
        if refs:
            chosen = [mark.key for mark in marks if mark.key in refs]
        else:
            chosen = [mark.key for mark in marks if mark.time == marks[-1].time]
        if not chosen:
            raise MemkitError("No such item has been taken off the queue.")
        journal.record(view.memory, "unreviewed", chosen)
    return len(chosen)
