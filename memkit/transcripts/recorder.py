"""What is worth keeping of a conversation, whichever host it was held in.

A reader reports what happened; the recorder makes items of it. All that it carries from one record to the next is in
`state`, already redacted, so reading can stop after any line and go on later with the same result.
"""

from __future__ import annotations

from typing import Any

from memkit.text import clock
from memkit.text.clip import clip, line
from memkit.text.digests import digest
from memkit.text.redact import clean, printable
from memkit.transcripts.items import Details, Item, ItemKind

SAID_CHARS = 10_000
SCRIPT_CHARS = 1000
REPLY_CHARS = 600
PLAN_CHARS = 2400
COMMAND_CHARS = 300
ERROR_CHARS = 240
FIX_WINDOW = 20  # tool calls after which a success no longer counts as a failure's fix
RUN_MARK = "[memkit run]"  # opens the prompt of memkit's own headless sessions

_NARRATION = ("Let me", "Let's", "Now ", "I'll ", "I will ", "Next", "First", "Good", "Great", "Perfect")
_ERROR_SIGNS = ("error", "fail", "fatal", "not found", "no such", "denied", "cannot", "unknown", "invalid", "panic")


def error_gist(output: str) -> str:
    lines = [text.strip() for text in clean(output, 6000).split("\n") if text.strip()]
    lines = [text for text in lines if not text.lower().startswith("exit code")]
    telling = [text for text in lines if any(sign in text.lower() for sign in _ERROR_SIGNS)]
    return line(" | ".join(telling[:3] or lines[-3:]), ERROR_CHARS)


class Recorder:
    def __init__(self, state: dict[str, Any]) -> None:
        self.state = state
        self.items: list[Item] = []
        self.calls: dict[str, list[str]] = state.setdefault("calls", {})  # id: kind, text and key of an open call
        self._failures: list[dict[str, Any]] = state.setdefault("failures", [])
        self._held: list[str] = []
        self._edited: list[str] = state.setdefault("edited", [])

    def add(self, kind: ItemKind, key: str, text: str, **extra: str) -> str:
        """`key` tells this item from every other, in every session, and is shared by forks."""
        ref = digest(key)
        if not self.state.get("ignored"):
            details = Details(**extra)
            self.items.append(Item(kind, ref, clock.from_iso(self.state.get("time", "")), text, details))
        return ref

    def at(self, time: object) -> None:
        if time and isinstance(time, str):
            self.state["time"] = time[:40]

    def place(self, session: str, cwd: object, branch: object = "") -> None:
        """Where the work now happens."""
        state = self.state
        if cwd and isinstance(cwd, str) and (cwd != state.get("cwd") or branch != state.get("branch")):
            state["cwd"], state["branch"] = cwd, branch if isinstance(branch, str) else None
            state.setdefault("first_cwd", printable(cwd[:4096]))
            state["places"] = state.get("places", 0) + 1
            named = clean(branch, 200) if isinstance(branch, str) and branch != "HEAD" else ""
            self.add("place", f"{session} place {state['places']} {cwd}", clean(cwd, 1000), branch=named)

    def said(self, key: str, text: str, via: str = "", *, headless: bool = False, context: str = "") -> str:
        """A person's words, or with `headless` a script's. Returns the item's ref, if it is kept."""
        if headless and text.startswith(RUN_MARK):
            self.state["ignored"] = True
        text = clean(text, SCRIPT_CHARS if headless else SAID_CHARS)
        if not text or text == "[private]":
            return ""
        self.turn_ended()
        after = self.state.pop("after", "")
        kind: ItemKind = "script" if headless else "said"
        return self.add(kind, key, text, via=via, after=after, context=line(clean(context, 400)))

    def reply(self, key: str, text: str, final: bool | None) -> None:
        """The agent's words. Kept if they conclude a turn, or if the person speaks next.

        `final` is None where the host does not say whether the turn goes on.
        """
        text = text.strip()
        if not text:
            return
        self._held = [key, text]  # most narration is replaced by the next, so it is cleaned only if it lasts
        if final or (
            final is None and not text.endswith(":") and not (len(text) < 200 and text.startswith(_NARRATION))
        ):
            self.turn_ended()

    def settle(self) -> None:
        """Make `state` whole and fit to store."""
        if self._held:
            self.state["held"], self._held = [self._held[0], clean(self._held[1], REPLY_CHARS)], []

    def turn_ended(self) -> None:
        self.settle()
        held = self.state.pop("held", None)
        if held:
            self.add("reply", held[0], held[1])
        self._edited.clear()

    def interrupted(self) -> None:
        self.state.setdefault("after", "interrupt")

    def plan(self, text: str) -> None:
        text = clean(text, PLAN_CHARS)
        if text:
            self.add("plan", f"plan {text}", text)

    def call(self, call: str, kind: str, text: str, key: str) -> None:
        """A tool call whose result is still to come. `kind` is command, edit, or a name of the reader's own."""
        if call in self.calls and self.calls[call][2] == key:
            return
        if kind == "command" and text.startswith("memkit "):
            text = " ".join(text.split(None, 2)[:2])  # its arguments are in the journal, where `forget` finds them
        text = clean(text, COMMAND_CHARS if kind == "command" else PLAN_CHARS)
        if kind == "edit" and self.state.get("first_cwd"):
            text = text.removeprefix(self.state["first_cwd"] + "/")
        if len(self.calls) > 100:
            del self.calls[next(iter(self.calls))]
        self.calls[call] = [kind, text, key]
        if kind == "command" and text:
            self.add("command", key, text)

    def _close(self, call: str) -> list[str]:
        self.state["tools"] = self.state.get("tools", 0) + 1
        return self.calls.pop(call, ["", "", ""])

    def succeeded(self, call: str) -> None:
        kind, text, key = self._close(call)
        if kind == "edit" and text not in self._edited[-1:]:
            self._edited[:] = [text]
            self.add("edit", key, text)
        if kind in ("command", "edit") and self._failures:
            self._follow_failures(kind, text, key)

    def failed(self, call: str, output: str) -> None:
        kind, text, key = self._close(call)
        if kind != "command":
            return
        from memkit.text import shell

        error = error_gist(output)
        self.add("failed", f"{key} failed", f"{line(text, 100)}\n{error}".strip())
        steps = shell.steps(text)
        if steps and error and not any(failure["steps"] == steps for failure in self._failures):
            self._failures.append({"command": text, "steps": steps, "error": error, "between": [], "age": 0})
            del self._failures[:-5]

    def refused(self, call: str, *, by_person: bool) -> str:
        """A call that never ran. Returns what it would have done."""
        kind, text, key = self.calls.pop(call, ("", "", ""))
        if by_person:
            self.state["after"] = "rejection"
        if kind == "command":
            self.add("refused", f"{key} refused", line(text, 100))
        return f"{kind}: {clip(text, 300)}" if text else ""

    def _follow_failures(self, kind: str, text: str, key: str) -> None:
        from memkit.text import shell

        steps = shell.steps(text) if kind == "command" else []
        for failure in list(self._failures):
            failure["age"] += 1
            # The same step again, or the same verb from another program: `npm install`, then `pnpm install`.
            verbs = {step.split()[-1] for step in failure["steps"] if " " in step}
            swapped = failure["age"] <= 2 and any(step.split()[-1] in verbs for step in steps)
            if swapped or set(steps) & set(failure["steps"]):
                self._failures.remove(failure)
                if failure["between"] or text != failure["command"]:
                    self._fixed(failure, text, key)
            elif failure["age"] > FIX_WINDOW:
                self._failures.remove(failure)
            elif kind == "edit" or steps:
                change = f"edited {clip(text, 80)}" if kind == "edit" else f"ran {line(text, 80)}"
                if change not in failure["between"]:
                    failure["between"] = [*failure["between"][-3:], change]

    def _fixed(self, failure: dict[str, Any], command: str, key: str) -> None:
        same = command == failure["command"]
        lines = [f"failed: {line(failure['command'], 160)}", f"error: {failure['error']}"]
        lines += [f"then: {'; '.join(failure['between'])}"] if failure["between"] else []
        lines += [f"worked: {'the same command' if same else line(command, 160)}"]
        self.add("fixed", f"{key} fixed {failure['command']}", "\n".join(lines))
