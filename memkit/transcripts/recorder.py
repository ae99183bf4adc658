"""What is worth keeping of a conversation, whichever host it was held in.

A reader reports what happened, and the recorder makes items of it. Each report has a `key`, which tells it from every
other in every session and is shared by forks. An item's ref is the digest of its key.
"""

import re
from typing import Literal

from memkit.text import clock, parts
from memkit.text.clip import clip, line
from memkit.text.digests import digest
from memkit.text.redact import clean, printable, without_private
from memkit.transcripts.action import MAX_PATH_CHARS, Action
from memkit.transcripts.items import NO_DETAILS, Details, Item, ItemKind, Sender
from memkit.transcripts.progress import HeldReply, OpenCall, Progress

SAID_CHARS = 10_000
SCRIPT_CHARS = 1000
REPLY_CHARS = 600
PLAN_CHARS = 2400
COMMAND_CHARS = 300
RUN_MARK = "[memkit run]"  # opens the prompt of memkit's own headless sessions

_ATTACHED_CHARS = 1000  # of each paste or block in a message that is too long
_EDITED_PATH_CHARS = 2400
_WHOLE_PLAN_CHARS = 20_000
_FOLDER_CHARS = 1000
_CONTEXT_CHARS = 600
_BRANCH_CHARS = 200
_MENTION_CHARS = 100  # of a command that failed or was refused
_WRITTEN_CHARS = 400  # of an edit that was refused
_TIME_CHARS = 40
_MAX_OPEN_CALLS = 100
_NARRATION_CHARS = 200
_NARRATION = ("Let me", "Let's", "Now ", "I'll ", "I will ", "Next", "First", "Good", "Great", "Perfect")
# A memkit command up to the next one on its line, with its pipes and redirections. The group is all that is kept.
_MEMKIT_COMMAND = (
    r"(?s)((?:^|&&|\|\||[;\n])[ \t]*memkit +[\w-]*)"
    r"""(?:'[^']*'?|"(?:\\.|[^"\\])*"?|\\.|(?! ?&&| ?\|\|)[^;\n])*"""
)

Via = Literal["", "answer", "rejection", "mid-turn", "command"]
Turn = Literal["ends", "goes on", "unknown"]


class Recorder:
    def __init__(self, progress: Progress, *, reply_chars: int = REPLY_CHARS) -> None:
        self._reply_chars = reply_chars
        self._raw_writes: dict[str, str] = {}  # by call. Most edits go through, and then their text is not kept.
        self.progress = progress
        self.items: list[Item] = []
        self._raw_reply: HeldReply | None = None  # most narration is replaced, so it is cleaned only if it lasts

    def _add(self, kind: ItemKind, key: str, text: str, details: Details = NO_DETAILS) -> str:
        ref = digest(key)
        if not self.progress.ignored:
            self.items.append(Item(kind, ref, clock.from_iso(self.progress.time), text, details))
        return ref

    def settle(self) -> None:
        """Redact the text that is still held raw, and move it into the progress so that this can be stored."""
        if self._raw_reply:
            key, text = self._raw_reply
            self.progress.held_reply = HeldReply(key, clean(text, self._reply_chars))
            self._raw_reply = None
        for call_id in list(self._raw_writes):
            self._settle_write(call_id)

    def _settle_write(self, call_id: str) -> None:
        """Add the start and end of what an open edit would write to its description."""
        written = self._raw_writes.pop(call_id, "")
        call = self.progress.calls.get(call_id)
        if written and call:
            text = f"{', '.join(call.paths)}, to write: {line(clean(written, _WRITTEN_CHARS))}"
            self.progress.calls[call_id] = call._replace(text=text)

    # Where and when

    def at(self, time: object) -> None:
        if time and isinstance(time, str):
            self.progress.time = time[:_TIME_CHARS]

    def place(self, session: str, cwd: object, branch: object = "") -> None:
        """Where the work now happens."""
        progress = self.progress
        if cwd == progress.cwd and branch == progress.branch:
            return
        if not cwd or not isinstance(cwd, str):
            return
        if progress.first_cwd is None:
            progress.first_cwd = printable(cwd[:MAX_PATH_CHARS])
        progress.places += 1
        progress.cwd = cwd
        progress.branch = None
        details = NO_DETAILS
        if isinstance(branch, str):
            progress.branch = branch
            if branch != "HEAD":
                details = Details(branch=clean(branch, _BRANCH_CHARS))
        self._add("place", f"{session} place {progress.places} {cwd}", clean(cwd, _FOLDER_CHARS), details)

    # Words

    def said(self, key: str, text: str, via: Via = "", *, sender: Sender = "person", context: str = "") -> str:
        """A message to the agent. Returns the item's ref, if it is kept."""
        if sender == "script":
            if text.startswith(RUN_MARK):
                self.progress.ignored = True
            text = clean(text, SCRIPT_CHARS)
        else:
            text = clean_message(text)
        if text:
            self.heard()
        if not text or text == "[private]":
            return ""
        self.turn_ended()
        details = Details(via=via, after=self.progress.after, context=line(clean(context, _CONTEXT_CHARS)))
        self.progress.after = ""
        if sender == "person":
            return self._add("said", key, text, details)
        if sender == "app":
            details = details._replace(sender=sender)
        return self._add("script", key, text, details)

    def withdrawn(self, key: str) -> str:
        """The person took a message back before the agent saw it. Returns its ref."""
        return self._add("withdrawn", key, "")

    def heard(self) -> None:
        """A message was recognised, even if it leaves no item."""
        self.progress.has_messages = True

    def delivered(self, key: str, *, of: str, twin: str = "") -> None:
        """Another appearance of the item whose ref is `of`."""
        self._add("delivered", key, "", Details(of=of, twin=twin))

    def reply(self, key: str, text: str, turn: Turn) -> None:
        """The agent's words. They are kept if they end a turn, or if the person speaks next."""
        text = text.strip()
        if not text:
            return
        self._raw_reply = HeldReply(key, text)
        if turn == "ends" or (turn == "unknown" and not _is_narration(text)):
            self.turn_ended()

    def turn_ended(self) -> None:
        self.settle()
        held = self.progress.held_reply
        if held:
            self._add("reply", held.key, held.text)
        self.progress.held_reply = None
        self.progress.last_edited = None

    def interrupted(self) -> None:
        if not self.progress.after:
            self.progress.after = "interrupt"

    def plan_approved(self, plan: str) -> None:
        """A long plan loses its middle, so the choices that it makes are kept beside it."""
        text = clean(plan, PLAN_CHARS)
        if not text:
            return
        details = NO_DETAILS
        if len(plan) > PLAN_CHARS:
            from memkit.transcripts import plans

            details = Details(context=plans.choices(clean(plan, _WHOLE_PLAN_CHARS)))
        self._add("plan", f"plan {text}", text, details)

    # Tool calls. Each stays open until `succeeded`, `failed` or `refused` is given its id.

    def called(self, call_id: str, action: Action, key: str) -> None:
        """A command, writes to files, or a plan. An empty action is not followed."""
        if action.command:
            command = clean(_without_memkit_arguments(action.command), COMMAND_CHARS)
            is_repeat = self._is_open(call_id, key)
            self._open(call_id, OpenCall("command", key, command, []))
            if command and not is_repeat:
                self._add("command", key, command)
        elif action.writes:
            paths = [self._display_path(write.path) for write in action.writes]
            self._open(call_id, OpenCall("edit", key, ", ".join(paths), paths))
            self._raw_writes[call_id] = "\n".join(write.text for write in action.writes).strip()
        elif action.plan:
            self.plan_proposed(call_id, action.plan, key)

    def plan_proposed(self, call_id: str, plan: str, key: str) -> None:
        """The plan may be empty, where only the result will hold it."""
        self._open(call_id, OpenCall("plan", key, clean(plan, PLAN_CHARS), []))

    def question_asked(self, call_id: str, key: str, question: str = "") -> None:
        self._open(call_id, OpenCall("question", key, clean(question, _CONTEXT_CHARS), []))

    def succeeded(self, call_id: str) -> None:
        call = self._close(call_id)
        if not call:
            return
        if call.kind == "edit":
            self._add_edits(call)
        if self.progress.failures and call.kind in ("command", "edit"):
            self._add_fixes(call)

    def failed(self, call_id: str, output: str) -> None:
        call = self._close(call_id)
        if not call or call.kind != "command":
            return
        from memkit.transcripts import failures  # it loads the shell parser, which most turns do not need

        error = failures.error_gist(output)
        self._add("failed", f"{call.key} failed", f"{line(call.text, _MENTION_CHARS)}\n{error}".strip())
        self.progress.failures = failures.with_failure(self.progress.failures, call.text, error)

    def refused(self, call_id: str, *, by_person: bool) -> str:
        """A call that never ran. Returns what it would have done."""
        self._settle_write(call_id)
        call = self.progress.calls.pop(call_id, None)
        if by_person:
            self.progress.after = "rejection"
        if not call:
            return ""
        if call.kind == "command":
            self._add("refused", f"{call.key} refused", line(call.text, _MENTION_CHARS))
        if call.kind == "edit":
            return f"edit: {call.text}"
        if call.text:
            return f"{call.kind}: {clip(call.text, COMMAND_CHARS)}"
        return ""

    def _is_open(self, call_id: str, key: str) -> bool:
        call = self.progress.calls.get(call_id)
        return call is not None and call.key == key

    def _open(self, call_id: str, call: OpenCall) -> None:
        if self._is_open(call_id, call.key):
            return
        calls = self.progress.calls
        if len(calls) > _MAX_OPEN_CALLS:
            oldest = next(iter(calls))
            del calls[oldest]
        calls[call_id] = call

    def _close(self, call_id: str) -> OpenCall | None:
        self.progress.tool_calls += 1
        self._raw_writes.pop(call_id, None)
        return self.progress.calls.pop(call_id, None)

    def _display_path(self, path: str) -> str:
        path = clean(path, _EDITED_PATH_CHARS)
        if self.progress.first_cwd:
            return path.removeprefix(self.progress.first_cwd + "/")
        return path

    def _add_edits(self, call: OpenCall) -> None:
        for number, path in enumerate(call.paths):
            if path == self.progress.last_edited:
                continue
            self.progress.last_edited = path
            key = call.key
            if number > 0:
                key += f" write {number}"
            self._add("edit", key, path)

    def _add_fixes(self, call: OpenCall) -> None:
        from memkit.transcripts import failures

        self.progress.failures, fixed = failures.after_success(self.progress.failures, call)
        for failure in fixed:
            self._add("fixed", f"{call.key} fixed {failure.command}", failures.describe_fix(failure, call.text))


def _shortened(part: parts.Part) -> str:
    if part.kind == "typed" or len(part.inner) <= _ATTACHED_CHARS:
        return part.text
    inner = clean(part.inner, _ATTACHED_CHARS)
    if not part.opening:  # a quotation is marked on each line, so a cut must not begin an unmarked one
        return line(inner)
    return f"{part.opening}\n{inner}\n{part.closing}"


def clean_message(text: str) -> str:
    """A message that is fit to store. In a long one, pastes and code are cut first, and keep their markers."""
    if len(text) > SAID_CHARS:
        text = "".join(map(_shortened, parts.split(without_private(text))))
    return clean(text, SAID_CHARS)


def _is_narration(text: str) -> bool:
    """Whether the agent seems to be announcing its next step."""
    return text.endswith(":") or (len(text) < _NARRATION_CHARS and text.startswith(_NARRATION))


def _without_memkit_arguments(command: str) -> str:
    """The arguments of a memkit command are left out. The journal has them, where `forget` can find them."""
    if not command.startswith("memkit "):
        return command
    if "<<" in command or "$(" in command:  # quotes no longer tell where the arguments end
        return " ".join(command.split()[:2])
    return re.sub(_MEMKIT_COMMAND, r"\1", command)
