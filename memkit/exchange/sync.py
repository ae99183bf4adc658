"""`sync`: a three-way merge of this machine's notes with the remote's. Local files change only after the push."""

import os
from collections import defaultdict
from typing import NamedTuple

from memkit.access.view import View
from memkit.errors import MemkitError
from memkit.exchange import marks, planning, withholding
from memkit.exchange.losses import Judge
from memkit.exchange.planning import Plan, Sides, Situation
from memkit.exchange.remote import Edits, Files, Head, Remote, is_note
from memkit.folder import files
from memkit.knowledge import index, topics
from memkit.knowledge.change import Change
from memkit.store import journal
from memkit.store.memory import KEEP_FILE, Memory
from memkit.upkeep.undo_choice import SYNC_ACTION

ATTEMPTS = 3
_BASE = "refs/memkit/base"  # the notes as last synced; its parent is the remote's commit at the time
_FORGET_ACTION = "forget"


class Outcome(NamedTuple):
    sent: list[str]
    received: list[str]
    conflicts: list[str]
    withheld: list[str]
    deleted_on_remote: list[str]  # among `sent`
    deleted_here: list[str]  # among `received`
    forgotten: list[str]  # among `deleted_on_remote` and `deleted_here`
    restored: list[str]  # after a mass deletion that was not passed on
    withheld_topics: list[str]
    problems: list[str]
    remarks: list[str]  # about keep.txt
    changes: list[str]  # the ids that `undo` takes


def _local_files(memory: Memory) -> Files:
    found = {}
    for path in index.on_disk(memory):
        name = memory.name_in_knowledge(path)
        content = files.read(path)
        if content and index.is_listing(content):  # it names every client's notes
            continue
        if is_note(name) and content is not None and len(content) <= files.MAX_TEXT_BYTES:
            found[name] = content
    for name in (topics.FILE, KEEP_FILE):
        path = memory.path("knowledge", name)
        if os.path.isfile(path):
            found[name] = files.read(path) or b""
    return found


def _situation(memory: Memory, remote: Remote, head: Head) -> Situation:
    sides = Sides(remote.read(remote.resolve(_BASE)), _local_files(memory), remote.read(head.commit))
    is_related = remote.descends(head.commit, remote.resolve(f"{_BASE}^"))
    remote_marks = marks.parse(remote.last_message_with(head.commit, marks.HEADING))
    return Situation(sides, is_related, remote_marks, marks.load(memory))


def _send(remote: Remote, head: Head, situation: Situation, plan: Plan) -> Head | None:
    """Returns the remote's head afterwards, or None if another machine pushed first."""
    new_marks = ""
    if plan.marks.known != situation.remote_marks:
        new_marks = marks.render(plan.marks.known)
    if not plan.outgoing and not new_marks:
        return head
    try:
        return remote.publish(head, plan.outgoing, new_marks)
    except MemkitError:
        if remote.fetch().commit == head.commit:
            raise
        return None


def _apply(memory: Memory, edits: Edits, action: str) -> str:
    change = Change(memory)
    for path, content in edits.items():
        change.put(memory.path("knowledge", *path.split("/")), content)
    return change.commit("person", action, "from another machine")


def _receive(view: View, local: Files, plan: Plan) -> list[str]:
    """Returns the ids of the changes that can be undone.

    A change is undone whole, and only where all of it may be seen. So what was forgotten, a file whose secret the
    journal cannot hold, and each client's notes are changes of their own.
    """
    forgotten: Edits = {}
    with_secrets: Edits = {}
    by_clients: dict[frozenset[str], Edits] = defaultdict(dict)
    for path, content in plan.incoming.items():
        if path in plan.forgotten:
            forgotten[path] = content
        elif planning.file_holds_secret(local.get(path, b"")):
            with_secrets[path] = content
        else:
            scopes = [withholding.scope_of(version) for version in (content, local.get(path)) if version]
            clients = frozenset(client for scope in scopes for client in view.walls.owners(scope))
            by_clients[clients][path] = content
    _apply(view.memory, forgotten, _FORGET_ACTION)
    _apply(view.memory, with_secrets, SYNC_ACTION)
    return [_apply(view.memory, edits, SYNC_ACTION) for edits in by_clients.values()]


def _outcome(plan: Plan, changes: list[str]) -> Outcome:
    return Outcome(
        sent=list(plan.outgoing),
        received=list(plan.incoming),
        conflicts=plan.conflicts,
        withheld=plan.withheld,
        deleted_on_remote=plan.deleted_on_remote,
        deleted_here=plan.deleted_here,
        forgotten=sorted(plan.forgotten & {*plan.outgoing, *plan.incoming}),
        restored=plan.restored,
        withheld_topics=plan.topics.withheld,
        problems=list(filter(None, [plan.topics.problem])),
        remarks=list(filter(None, [plan.keeping.remark])),
        changes=changes,
    )


def _attempt(view: View, remote: Remote, judge: Judge) -> Outcome | None:
    """Returns None if the remote moved, or a note here was edited, while this ran."""
    memory = view.memory
    fetched = remote.fetch()
    situation = _situation(memory, remote, fetched)
    plan = planning.plan(view, situation, judge)
    head = _send(remote, fetched, situation, plan)
    if head is None:
        return None
    local = situation.sides.local
    with memory.folder_lock():
        now = _local_files(memory)
        if any(now.get(path) != local.get(path) for path in plan.incoming):
            return None
        changes = _receive(view, local, plan)
        marks.save(memory, plan.marks)
        if head.commit:
            remote.commit(_BASE, head.commit, plan.next_base, from_nothing=True)
        journal.record(memory, "synced", [head.commit])
    return _outcome(plan, changes)


def sync(view: View, url: str | None, judge: Judge) -> Outcome:
    """`judge` is asked about each mass deletion before anything changes, and may raise to stop the sync."""
    view.memory.require_writable()
    remote = Remote(view.memory)
    remote.connect(url)
    for _ in range(ATTEMPTS):
        if outcome := _attempt(view, remote, judge):
            return outcome
    raise MemkitError("The notes kept changing during the sync. Nothing was lost; run `memkit sync` again.")
