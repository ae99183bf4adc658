"""Writing Kiro's three stores, and running its hooks as it would."""

import json
import sqlite3


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def v3(home, name, payloads, root=".kiro", ids="m", **about):
    folder = f"{root}/sessions/0123456789abcdef/sess_{name}"
    home.write(
        f"{folder}/session.json", json.dumps({"id": f"sess_{name}", "workspacePaths": [str(home.project)], **about})
    )
    rows = [{"id": f"{ids}{n}", "timestamp": "2026-11-20T10:00:00.000Z", "payload": p} for n, p in enumerate(payloads)]
    return home.write(f"{folder}/messages.jsonl", lines(rows))


def user(content, **more):
    return {"type": "user", "content": content, **more}


def v2(home, name, messages, **about):
    """Each message is a kind and its blocks; a plain string is a text block."""
    about = {"cwd": str(home.project), "session_created_reason": "subagent", **about}
    home.write(f".kiro/sessions/cli/{name}.json", json.dumps(about))
    rows = [
        {"version": "v1", "kind": kind, "data": {"message_id": f"v2-{n}", "content": list(map(_block, blocks))}}
        for n, (kind, *blocks) in enumerate(messages)
    ]
    return home.write(f".kiro/sessions/cli/{name}.jsonl", lines(rows))


def _block(block):
    return {"kind": "text", "data": block} if isinstance(block, str) else {"kind": block[0], "data": block[1]}


def classic(home, documents, updated=1):
    path = home.path / ".local/share/kiro-cli/data.sqlite3"
    path.parent.mkdir(parents=True, exist_ok=True)
    db = sqlite3.connect(path)
    db.executescript(
        """CREATE TABLE IF NOT EXISTS auth_kv (key, value); INSERT INTO auth_kv VALUES ('t', 'LOGIN-VALUE');
        CREATE TABLE IF NOT EXISTS conversations (key PRIMARY KEY, value);
        CREATE TABLE IF NOT EXISTS conversations_v2 (key, conversation_id PRIMARY KEY, value, created, updated_at);"""
    )
    for id, value in documents.items():
        db.execute("REPLACE INTO conversations_v2 VALUES (?, ?, ?, 0, ?)", (str(home.project), id, value, updated))
        db.execute("REPLACE INTO conversations VALUES (?, ?)", (str(home.project), value))
    db.commit()
    db.close()
    return path


def command(home, trigger):
    """A capital trigger is V3's; the others are in the V2 agent."""
    if trigger[0].isupper():
        hooks = json.loads((home.path / ".kiro/hooks/memkit.json").read_text())["hooks"]
        return next(hook["action"]["command"] for hook in hooks if hook["trigger"] == trigger)
    return json.loads((home.path / ".kiro/agents/memkit.json").read_text())["hooks"][trigger][0]["command"]


def fire(home, trigger, session="sess_live", env=None, **fields):
    payload = {"hook_event_name": trigger, "cwd": str(home.project), **({"session_id": session} if session else {})}
    return home.shell(command(home, trigger), {**payload, **fields}, env)


def output(home, trigger, *arguments, **fields):
    done = fire(home, trigger, *arguments, **fields)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.decode()
