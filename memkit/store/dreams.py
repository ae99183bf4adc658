"""The journal's record of dreams: who holds one, what it reported, and what the person has been told."""

from typing import NamedTuple

from memkit.store import journal
from memkit.store.memory import Memory
from memkit.text import clock


class Dream(NamedTuple):
    id: str
    session: str
    began: str
    until: str  # when its hold lapses


class Report(NamedTuple):
    dream: str
    time: str
    summary: str
    project: str  # with `cwd`, where it was made, which decides who may see it
    cwd: str


def last_begun(memory: Memory) -> Dream | None:
    event = journal.last(memory, "dream begun")
    if not event:
        return None
    return Dream(event.key, event.details["session"], event.time, event.details["until"])


def record_begun(memory: Memory, dream: str, session: str, until: str) -> None:
    journal.record(memory, "dream begun", [dream], session=session, until=until)


def has_ended(memory: Memory, dream: str) -> bool:
    return journal.has(memory, "dream ended", dream)


def record_ended(memory: Memory, dream: str) -> None:
    journal.record(memory, "dream ended", [dream])


def last_report(memory: Memory) -> Report | None:
    event = journal.last(memory, "dream reported")
    if not event:
        return None
    return Report(event.key, event.time, event.details["summary"], event.details["project"], event.details["cwd"])


def record_report(memory: Memory, dream: str, summary: str, project: str, cwd: str) -> None:
    journal.record(memory, "dream reported", [dream], summary=summary, project=project, cwd=cwd)


def was_mentioned(memory: Memory, dream: str) -> bool:
    return journal.has(memory, "dream mentioned", dream)


def record_mentioned(memory: Memory, dream: str) -> None:
    journal.record(memory, "dream mentioned", [dream])


def was_offered_today(memory: Memory) -> bool:
    return journal.has(memory, "dream offered", clock.today())


def record_offered(memory: Memory) -> None:
    journal.record(memory, "dream offered", [clock.today()])
