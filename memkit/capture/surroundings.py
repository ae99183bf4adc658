"""What happened around a captured item. A summary cuts the agent's replies, so they are read again from the host."""

from memkit.access.view import View
from memkit.capture import discovery
from memkit.store import journal
from memkit.text.clock import Deadline
from memkit.transcripts.items import Item
from memkit.transcripts.progress import Progress
from memkit.transcripts.recorder import Recorder

REPLY_CHARS = 5000

_READING_SECONDS = 3
_SHOWN_KINDS = ("said", "script", "reply", "command", "edit", "failed", "refused")
_TURNS_BEFORE = 2
_ITEMS_BEFORE = 16
_ITEMS_AFTER = 8


def _read_again(view: View, session: str) -> list[Item]:
    recorder = Recorder(Progress(), reply_chars=REPLY_CHARS)
    recorder.progress.session = session
    deadline = Deadline(_READING_SECONDS)
    for source in discovery.in_every_host(view.memory, session)[:1]:
        finished = False
        while not (finished or deadline.passed()):
            finished = source.read(recorder, deadline).finished
    return recorder.items


def whole_replies(view: View, session: str) -> dict[str, str]:
    """The agent's replies, by ref.

    There are none if the transcript has gone, or if it holds something forgotten, which a reply may repeat.
    """
    try:
        items = _read_again(view, session)
    except OSError:
        return {}
    if not journal.keys(view.memory, "forgotten").isdisjoint(item.ref for item in items):
        return {}
    return {item.ref: item.text for item in items if item.kind == "reply"}


def _within_turns(items: list[Item], turns: int, most: int) -> list[Item]:
    """The first items, through `turns` messages to the agent. After `most`, only messages and replies are kept."""
    kept: list[Item] = []
    for item in items:
        if len(kept) < most or item.is_message or item.kind == "reply":
            kept.append(item)
        if item.is_message:
            turns -= 1
        if not turns:
            break
    return kept


def around(view: View, session_id: str, ref: str) -> tuple[list[Item], list[Item]]:
    """The turns before an item, and the turn after it."""
    session = view.sessions.with_id(session_id)
    if not session:
        return [], []
    replies = whole_replies(view, session_id)
    items = [item for item in view.sessions.items(session) if item.kind in _SHOWN_KINDS or item.ref == ref]
    items = [item._replace(text=replies.get(item.ref, item.text)) for item in items]
    refs = [item.ref for item in items]
    if ref not in refs:
        return [], []
    position = refs.index(ref)
    nearest_first = items[:position][::-1]
    before = _within_turns(nearest_first, _TURNS_BEFORE, _ITEMS_BEFORE)[::-1]
    return before, _within_turns(items[position + 1 :], 1, _ITEMS_AFTER)
