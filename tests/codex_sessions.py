"""Writing Codex's session files, and running its hooks as it would."""

import json
import re

from memkit.installer.hosts.codex_settings import fingerprint


def event(kind, **fields):
    return ("event_msg", {"type": kind, **fields})


def item(kind, id="i1", **fields):
    return event("item_completed", item={"type": kind, "id": id, **fields})


def message(text, typed=True):
    client = {"client_id": "c1"} if typed else {}
    return item("UserMessage", content=[{"type": "text", "text": text}], **client)


def reply(text):
    return item("AgentMessage", content=[{"type": "Text", "text": text}])


def turn(text, *more, trigger="user"):
    started = event("task_started", turn_id="t1", turn_attribution={"turn_trigger": trigger})
    return [started, message(text, typed=trigger != "exec"), *more, event("task_complete")]


def meta(home, session, **about):
    return ("session_meta", {"id": session, "cwd": str(home.project), "source": "cli", **about})


def path_of(home, name):
    return home.path / f".codex/sessions/2026/11/20/rollout-2026-11-20T10-00-00-{name}.jsonl"


def write(home, session, records, *, name=None, first_ordinal=0, **about):
    """With `first_ordinal` None, the lines are not numbered, as in older versions."""
    lines = []
    for number, (kind, payload) in enumerate([meta(home, session, **about), *records]):
        ordinal = {} if first_ordinal is None else {"ordinal": first_ordinal + number}
        row = {"timestamp": "2026-11-20T10:00:00.000Z", **ordinal, "type": kind, "payload": payload}
        lines.append(json.dumps(row, separators=(",", ":")) + "\n")
    return home.write(path_of(home, name or session), "".join(lines))


def _groups(home):
    return json.loads((home.path / ".codex/hooks.json").read_text())["hooks"]


def trust_hooks(home):
    """What Codex records when the person trusts them all."""
    with open(home.path / ".codex/config.toml", "a") as config:
        for trigger, groups in _groups(home).items():
            name = re.sub(r"\B(?=[A-Z])", "_", trigger).lower()
            for position, group in enumerate(groups):
                config.write(f'\n[hooks.state."{home.path}/.codex/hooks.json:{name}:{position}:0"]\n')
                config.write(f'trusted_hash = "{fingerprint(name, group, group["hooks"][0])}"\n')


def hook(home, trigger, **fields):
    payload = {"session_id": "live", "cwd": str(home.project), "hook_event_name": trigger, **fields}
    done = home.shell(_groups(home)[trigger][-1]["hooks"][0]["command"], payload)
    assert (done.returncode, done.stderr) == (0, b"")
    return json.loads(done.stdout or "{}")


def context(home, trigger, **fields):
    return hook(home, trigger, **fields).get("hookSpecificOutput", {}).get("additionalContext", "")


def refusal(home, tool, command, **fields):
    """Why a call may not run. None if it may."""
    output = hook(home, "PreToolUse", tool_name=tool, tool_input={"command": command}, **fields)
    decision = output.get("hookSpecificOutput", {})
    assert decision.get("permissionDecision") in (None, "deny")  # any other lets the call run
    return decision.get("permissionDecisionReason")
