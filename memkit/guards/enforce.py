"""What the guards make of a tool call, and of the end of a turn."""

from __future__ import annotations

import os
import sqlite3

from memkit.access.view import View
from memkit.commands import PERSONS
from memkit.folder import files, projects
from memkit.guards import matching
from memkit.knowledge import postings
from memkit.knowledge.note import guard_values
from memkit.store import journal
from memkit.store.session_state import SessionState
from memkit.text import globs, jsontext, shell
from memkit.text.clip import line
from memkit.text.clock import Deadline
from memkit.text.digests import digest
from memkit.transcripts.action import Action, Write

_NEXT_STEP = {
    "block": "Do what the rule says instead, without working around it. If it does not fit this case, tell the user.",
    "ask": "It needs the user's approval.",
}


class Verdict:
    def __init__(self, mode: str = "", reason: str = "", notes: list[sqlite3.Row] | None = None) -> None:
        self.mode = mode  # block, ask, or nothing
        self.reason = reason
        self.notes = notes or []  # those to remind the agent of


def _rule(view: View, row: sqlite3.Row) -> str:
    body = view.memory.db.execute("SELECT body FROM contents WHERE row = ?", (row["row"],)).fetchone()[0]
    return line(f'"{row["title"]}". {body}', 800)


def _branches(view: View, commands: list[list[str]]) -> list[str]:
    """The branch that each command would run on, following the line's changes of folder and of branch."""
    folder, switched, found = view.cwd, dict[str, str](), []
    for program, *arguments in commands[:200]:
        target = folder
        if arguments and (program == "cd" or (program == "git" and arguments[0] == "-C" and arguments[1:])):
            target = os.path.join(folder, os.path.expanduser(arguments[program == "git"].replace("\0", "")))
            folder, arguments = target if program == "cd" else folder, arguments[2:]
        place = projects.locate(target)
        found.append(switched.get(place.worktree, place.branch))
        names = [word for word in arguments[1:] if not word.startswith("-")]
        if program == "git" and arguments[:1] in (["checkout"], ["switch"]) and names and "--" not in arguments:
            switched[place.worktree] = (
                found[-1] if os.path.isfile(os.path.join(target, names[0])) or names[0] == "." else names[0]
            )
    return found + found[-1:] * (len(commands) - len(found))


def _matching(view: View, action: Action, commands: list[list[str]], deadline: Deadline) -> list[sqlite3.Row]:
    write = action.writes[0] if action.writes else Write("", "")
    path = view.relative(write.path) if write.path else ""
    if commands:
        rows = postings.triggered(
            view, "command", [name for command in commands for name in matching.names(command[0])]
        )
    else:
        ours = not path or files.inside(write.path, view.memory.path("drafts"))
        rows = [] if ours else postings.triggered(view, "write", globs.keys_of_path(path))
    found = []
    for row in rows:
        guard = jsontext.loads(row["value"])
        try:
            if commands:
                branches = _branches(view, commands) if "branch" in guard else [""] * len(commands)
                hit = matching.by_command(
                    guard,
                    [one for one, branch in zip(commands, branches, strict=True) if matching.on_branch(guard, branch)],
                )
            else:
                hit = (
                    not deadline.passed()
                    and matching.on_branch(guard, view.project.branch)
                    and matching.by_write(guard, path, write.text)
                )
            found += [row] if hit else []
        except matching.PatternError as error:
            journal.append_quietly(
                view.memory,
                "guard broken",
                [row["id"]],
                guard=digest(jsontext.dumps(guard.get("content"))),
                problem=str(error),
            )
    return found


def persons_command(commands: list[list[str]]) -> str:
    """The first of memkit's commands here that only the person may give."""
    for program, *arguments in shell.through_runners(commands):
        name = next((word for word in arguments if not word.startswith("-")), "")
        if program == "memkit" and name in PERSONS:
            return name
    return ""


def before(view: View, action: Action, deadline: Deadline, *, host_asks_if_plain: bool = False) -> Verdict:
    """The strictest verdict of the guards that match. None of them ever approves a call."""
    commands = shell.commands(action.command)
    if len(action.command) > shell.MAX_CHARS or any(
        len(write.text) > matching.MAX_CONTENT_CHARS for write in action.writes
    ):
        from memkit.store import problems

        problems.log(view.memory, "a tool call was too long for guards to check to its end")
    by_mode: dict[str, list[sqlite3.Row]] = {"block": [], "ask": [], "remind": []}
    for row in _matching(view, action, commands, deadline):
        by_mode[jsontext.loads(row["value"])["mode"]].append(row)
    for mode, rows in by_mode.items():
        journal.append_quietly(view.memory, "fired", [row["id"] for row in rows], mode=mode)
        if rows and mode != "remind":
            rules = " ".join(_rule(view, row) for row in rows[:3])
            return Verdict(mode, f"[memkit] The user's rule covers this call: {rules} {_NEXT_STEP[mode]}")
    # The host's own `ask` rules see only the plain form, not `/path/to/memkit confirm` or `python -m memkit confirm`.
    name = persons_command(commands)
    if name and not (host_asks_if_plain and action.command.lstrip().startswith(f"memkit {name}")):
        return Verdict("ask", f"[memkit] `memkit {name}` is the user's to decide. {_NEXT_STEP['ask']}")
    return Verdict(notes=by_mode["remind"])


def ask_in_chat(live: SessionState, action: Action, verdict: Verdict) -> Verdict:
    """For a host that cannot ask: block, and let the same call pass once after the person's next message."""
    if verdict.mode != "ask":
        return verdict
    key = "asked " + digest(jsontext.dumps(action))
    if live.get(key) == "answered":
        live.set({key: None})
        return Verdict()
    live.set({key: "waiting"})
    return Verdict(
        "block", f"{verdict.reason} Ask them, and end your turn. If they agree, the same call will pass once."
    )


def after(view: View, live: SessionState, action: Action) -> None:
    """Keep track of which `requires` guards are owed their command."""
    for row in postings.triggered(view, "requires", [""]):
        guard, key = jsontext.loads(row["value"]), f"owed {row['id']}"
        if action.command and live.get(key) and matching.satisfies(guard, action.command):
            live.set({key: None})
        elif action.writes and not live.get(key):
            path = view.relative(action.writes[0].path)
            if (
                not os.path.isabs(path)
                and matching.covers(guard, path)
                and matching.on_branch(guard, view.project.branch)
            ):
                live.set({key: True})


def turn_ends(view: View, live: SessionState, *, continuing: bool) -> Verdict:
    """Sends the agent back once at most. `continuing` is the host's word that a hook has already done so."""
    owed = live.under("owed ")
    if not owed:
        return Verdict()
    live.set(dict.fromkeys(f"owed {id}" for id in owed))
    guards = [
        (row, jsontext.loads(row["value"])) for row in postings.triggered(view, "requires", [""]) if row["id"] in owed
    ]
    firm = [(row, guard) for row, guard in guards if guard["mode"] != "remind"]
    if not firm or continuing or live.get("sent back"):
        journal.append_quietly(view.memory, "fired", [row["id"] for row, _ in guards], mode="remind")
        return Verdict(notes=[row for row, _ in guards])
    live.set({"sent back": True})
    journal.append_quietly(view.memory, "fired", [row["id"] for row, _ in firm], mode="block")
    lines = [
        f"{_rule(view, row)} `{'` or `'.join(guard_values(guard, 'requires'))}` has not run since the last change."
        for row, guard in firm[:3]
    ]
    return Verdict("block", f"[memkit] The user's rule is not yet met: {' '.join(lines)} Run it, or tell them why not.")
