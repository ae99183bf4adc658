"""Writing Copilot CLI's session files, and running its hooks as it would."""

import json

INTERACTIVE = "You are a terminal assistant. You are an interactive tool."
HEADLESS = "You are a terminal assistant. You are running in non-interactive mode."


def event(kind, agent=None, **data):
    return {"type": kind, "data": data, **({"agentId": agent} if agent else {})}


def start(cwd, kind="session.start", **context):
    return event(kind, context={"cwd": str(cwd), **context})


def user(content, **more):
    return event("user.message", content=content, **{"delivery": "idle", **more})


def system(content=INTERACTIVE, **more):
    return event("system.message", role="system", content=content, **more)


def reply(content="Done."):
    return event("assistant.message", content=content, toolRequests=[])


def call(tool, arguments, id="c", **more):
    return event("tool.execution_start", toolCallId=id, toolName=tool, arguments=arguments, **more)


def result(id="c", content="", **more):
    return event("tool.execution_complete", toolCallId=id, result={"content": content}, **{"success": True, **more})


def lines(events, ids="e"):
    rows = [{**one, "id": f"{ids}{n}", "timestamp": "2026-11-20T10:00:00.000Z"} for n, one in enumerate(events)]
    return [json.dumps(row, separators=(",", ":")) + "\n" for row in rows]


def write(home, session, events, ids="e"):
    return home.write(f".copilot/session-state/{session}/events.jsonl", "".join(lines(events, ids)))


def one_turn(home, session, words):
    return write(home, session, [start(home.project), user(words), system(), reply()], ids=session)


def hook_command(home, trigger):
    (hook,) = json.loads((home.path / ".copilot/hooks/memkit.json").read_text())["hooks"][trigger]
    return hook["bash"]


def printed(home, trigger, env=None, **fields):
    """Each object that the hook printed."""
    done = home.shell(hook_command(home, trigger), {"sessionId": "live", "cwd": str(home.project), **fields}, env)
    assert (done.returncode, done.stderr) == (0, b"")
    return [json.loads(line) for line in done.stdout.splitlines()]


def answer(home, trigger, **fields):
    answers = [one for one in printed(home, trigger, **fields) if one.get("type") != "progress"]
    assert len(answers) <= 1
    return answers[0] if answers else {}


def context(home, trigger, **fields):
    return answer(home, trigger, **fields).get("additionalContext", "")


def before_command(home, command, **fields):
    return answer(home, "preToolUse", toolName="bash", toolArgs={"command": command}, **fields)
