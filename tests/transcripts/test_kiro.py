import json

import pytest
from kiro_stores import classic, user, v2, v3

from memkit.hosts.kiro.classic import query


def situations(home):
    return {item["text"]: item.get("via") or item.get("after") for item in home.json("pending", "--all")["items"]}


def test_v3(home):
    call = {"type": "tool_call", "toolName": "execute_bash"}
    v3(
        home,
        "a",
        [
            {"type": "session_start", "content": "INJECTED"},
            user([{"type": "text", "text": "first <HOOK_INSTRUCTION>INJECTED</HOOK_INSTRUCTION>"}]),
            {"type": "assistant", "content": "REASONING", "operationType": "Reasoning"},
            {**call, "toolCallId": "1", "args": {"command": "make"}, "status": "pending"},
            {**call, "toolCallId": "1", "args": {"command": "make"}, "status": "completed"},
            {"type": "tool_result", "toolCallId": "1", "content": "error: no rule\nExit Code: 2", "success": True},
            {
                **call,
                "toolCallId": "2",
                "args": {"command": "sudo x"},
                "status": "denied",
                "_meta": {"kiro": {"policyDenial": {}}},
            },
            user("after a policy"),
            {"type": "interaction_resolved", "toolCallId": "3", "selectedOption": "reject"},
            user("INJECTED wrapper", _meta={"kiro": {"displayText": "after a refusal"}}),
            user("steered", source="steer"),
            user("INJECTED", _meta={"kiro": {"syntheticUserMessageReason": "steering-injection"}}),
            user("INJECTED", source="hook"),
            {"type": "assistant", "content": "Done.", "operationType": "Say"},
            {"type": "assistant", "content": "INJECTED", "operationType": "Summary"},
        ],
    )
    v3(home, "child", [user("INJECTED task")], rootConversationId="sess_a")
    kinds = [kind for kind, _ in home.story("sess_a")]
    assert kinds == ["said", "command", "failed", "command", "refused", "said", "said", "said", "reply"]
    assert situations(home) == {
        "first": None,
        "after a policy": None,
        "after a refusal": "rejection",
        "steered": "mid-turn",
    }
    assert b"INJECTED" not in home.stored()
    assert b"REASONING" not in home.stored()


def test_v2(home):
    def uses(id):
        return ("toolUse", {"toolUseId": id, "name": "shell", "input": {"command": "make"}})

    def result(id, data, status="success"):
        return ("toolResult", {"toolUseId": id, "status": status, "content": [{"kind": "json", "data": data}]})

    steering = '[LIVE STEERING - New message from user]\nINJECTED\n<user_message id="s">\nsteered\n</user_message>'
    v2(
        home,
        "a",
        [
            ("Prompt", "first"),
            ("AssistantMessage", ("thinking", {"text": "REASONING"}), uses("1")),
            ("ToolResults", result("1", {"exit_status": "exit status: 2", "stderr": "error: no rule"}), steering),
            ("AssistantMessage", uses("2")),
            ("ToolResults", result("2", "Tool use was denied by the user.", "error")),
            ("Prompt", "after a refusal"),
            ("AssistantMessage", "Response was interrupted by the user"),
            ("Prompt", "after stopping"),
        ],
    )
    v2(home, "child", [("Prompt", "INJECTED task")], parent_session_id="a")
    assert ("failed", "make\nerror: no rule") in home.story("a")
    assert situations(home) == {
        "first": None,
        "steered": "mid-turn",
        "after a refusal": "rejection",
        "after stopping": "interrupt",
    }
    assert b"INJECTED" not in home.stored()


def test_forks_and_copies_count_once(home):
    said = [("Prompt", "one"), ("AssistantMessage", "Reply."), ("Prompt", "two")]
    v2(home, "a", said)
    v2(home, "rewound", [*said[:2], ("Prompt", "three")], parent_session_id="a", session_created_reason="rewind")
    copied = [user("one"), {"type": "assistant", "content": "Reply."}, user("two"), user("four")]
    v3(home, "copy", copied)
    v3(
        home,
        "fork",
        [*copied, user("five")],
        parentSessionId="sess_copy",
        rootConversationId="sess_copy",
        createdReason="rewind",
    )
    items = home.json("pending", "--all")["items"]
    assert {item["text"]: item["sessions"] for item in items} == dict.fromkeys(
        ["one", "two", "three", "four", "five"], 1
    )
    assert len(home.json("search", "reply", "--sessions")["results"]) == 1


def test_classic_is_read_without_touching_its_tokens(home):
    def entry(id, content, **answer):
        return {
            "user": {"content": content, "additional_context": "INJECTED"},
            "assistant": {"ToolUse": {"message_id": id, **answer}},
        }

    def cancelled(prompt):
        return {"CancelledToolUses": {"prompt": prompt, "tool_use_results": [{"tool_use_id": "t"}]}}

    history = [
        entry(
            "1",
            {"Prompt": {"prompt": "first"}},
            tool_uses=[{"id": "t", "name": "execute_bash", "args": {"command": "rm x"}}],
        ),
        entry("2", cancelled("keep that file")),
        entry("3", cancelled("I deny this tool request. Ask why.")),
    ]
    path = classic(home, {"broken": '{"history": [', "a": json.dumps({"conversation_id": "a", "history": history[:1]})})
    assert home.said() == ["first"]
    classic(home, {"compacted": json.dumps({"conversation_id": "compacted", "history": history})}, updated=2)
    before = path.read_bytes()
    assert situations(home) == {"first": None, "keep that file": "rejection"}
    assert home.json("capture") == {"sessions": 0, "bytes": 0}
    assert path.read_bytes() == before
    assert b"LOGIN-VALUE" not in home.stored()
    for statement in ("SELECT * FROM auth_kv", "DELETE FROM conversations"):
        with pytest.raises(OSError, match="cannot be read"):
            query(str(path), statement)


def test_a_damaged_database_is_reported_and_hides_nothing_else(home):
    home.write(".local/share/kiro-cli/data.sqlite3", "not a database" * 100)
    v3(home, "a", [user("still read")])
    assert "data.sqlite3: cannot be read" in home.run("capture", fails=True)
    assert home.said() == ["still read"]


def test_kiro_home_and_the_usual_folder_are_both_read(home):
    v3(home, "a", [user("usual")])
    v3(home, "b", [user("moved")], root="moved")
    assert home.json("capture", env={"KIRO_HOME": "moved"})["sessions"] == 1
    assert home.json("capture", env={"KIRO_HOME": home.path / "moved"})["sessions"] == 1


def test_every_recorded_sample(home, shared):
    samples, expected = shared / "hosts/kiro/samples", {}
    for number, path in enumerate(sorted(samples.glob("v2-cli/**/*.jsonl"))):
        home.write(f".kiro/sessions/cli/{number}.jsonl", path.read_bytes())
        if path.with_suffix(".json").exists():
            home.write(f".kiro/sessions/cli/{number}.json", path.with_suffix(".json").read_bytes())
        prompts = [row["data"] for row in map(json.loads, path.read_text().splitlines()) if row["kind"] == "Prompt"]
        expected |= {data["message_id"]: data["content"][0]["data"].strip()[:500] for data in prompts}
    for path in samples.glob("v3-written/*/*"):
        home.write(f".kiro/sessions/bucket/{path.parent.name}/{path.name}", path.read_bytes())
    classic(home, {path.stem: path.read_text() for path in samples.glob("classic-sqlite/*/*")})
    others = [
        *("Add a helper that formats order dates", "We use pnpm in this repo, and Intl instead of date libraries"),
        *(
            "and always pass the time zone explicitly",
            "Current store should win",
            "Build the Kiro parser",
            "Read the source first",
        ),
    ]
    home.run("capture")
    said = [text[:500] for (text,) in home.view().memory.db.execute("SELECT text FROM items WHERE kind = 'said'")]
    assert sorted(said) == sorted([*expected.values(), *others])


def contexts(home):
    items = home.json("pending", "--all")["items"]
    return {item["text"]: (item["via"], item.get("context")) for item in items if item.get("via")}


def shell_call(id, command, **more):
    return {"type": "tool_call", "toolCallId": id, "toolName": "execute_bash", "args": {"command": command}, **more}


def shell_result(id, text, code):
    return {
        "type": "tool_result",
        "toolCallId": id,
        "success": False,
        "content": f"Output:\n{text}\n\nExit Code: {code}",
    }


def test_v3_keeps_the_reason_for_a_rejection_but_not_a_commands_output(home):
    rows = [
        user("tidy up"),
        {"type": "interaction_resolved", "toolCallId": "1", "selectedOption": "reject"},
        shell_call("1", "rm -r logs", status="denied"),
        shell_result("1", "The user rejected this tool call: logs stay: audits need them", -1),
        shell_call("2", "rm -r tmp", status="denied"),
        shell_result("2", "The user rejected this tool call.", -1),
        shell_call("3", "./check"),
        shell_result("3", "The user rejected this tool call: printed by a script", 1),
    ]
    v3(home, "a", rows)
    assert contexts(home) == {"logs stay: audits need them": ("rejection", "command: rm -r logs")}


def test_v3_keeps_answers_that_come_after_a_capture(home):
    def question(id, text, *options):
        row = {"type": "pending_interaction", "interactionType": "user_input"}
        return {**row, "toolCallId": id, "question": text, "options": options}

    def answer(id, text):
        return {"type": "interaction_resolved", "toolCallId": id, "selectedOption": text}

    rows = [user("plan it"), question("1", "Which cache?", "None", {"title": "Disk", "description": "One file a key"})]
    v3(home, "a", rows)
    home.run("capture")
    rows += [answer("1", "Disk"), question("2", "How long?"), answer("2", "a week at most")]
    rows += [question("3", "Anything else?"), answer("3", None), answer("4", "accept")]
    v3(home, "a", rows)
    assert contexts(home) == {
        "Disk": ("answer", "Which cache? Chosen option: Disk: One file a key"),
        "a week at most": ("answer", "How long?"),
    }


@pytest.mark.parametrize(
    ("error", "reasons"),
    [
        ("User denied tool execution", []),
        ("Tool use was denied by the user. Reason: User denied tool execution", []),
        ("Tool use was denied by the user. Reason: use the script", ["use the script"]),
    ],
)
def test_v2_rejections(home, error, reasons):
    use = ("toolUse", {"toolUseId": "1", "name": "shell", "input": {"command": "make"}})
    result = ("toolResult", {"toolUseId": "1", "status": "error", "content": [{"kind": "text", "data": error}]})
    v2(home, "a", [("Prompt", "build"), ("AssistantMessage", use), ("ToolResults", result)])
    assert ("refused", "make") in home.story("a")
    assert contexts(home) == dict.fromkeys(reasons, ("rejection", "command: make"))


def test_classic_shows_what_a_reason_turned_down(home):
    use = {"id": "t", "name": "execute_bash", "args": {"command": "make"}}
    cancelled = {"CancelledToolUses": {"prompt": "use the script", "tool_use_results": [{"tool_use_id": "t"}]}}
    history = [
        [{"content": {"Prompt": {"prompt": "build"}}}, {"ToolUse": {"tool_uses": [use]}}],
        [{"content": cancelled}, {"Response": {}}],
    ]
    classic(home, {"a": json.dumps({"conversation_id": "a", "history": history})})
    assert contexts(home) == {"use the script": ("rejection", "command: make")}


def test_older_child_sessions_are_left_out(home):
    v3(home, "agent", [user("a subagent's task")], createdReason="subagent")
    v3(home, "step", [user("a step's task")], _meta={"kiro": {"workflow": {"type": "step"}}})
    v3(home, "own", [user("mine")], _meta="odd")
    assert home.said() == ["mine"]


def test_answers_and_background_commands_leave_other_refs_alone(home):
    def refs():
        home.run("capture")
        return dict(home.view().memory.db.execute("SELECT ref, text FROM items WHERE kind = 'command'").fetchall())

    v3(home, "a", [user("serve it"), shell_call("1", "make")])
    before = refs()
    answer = {"type": "interaction_resolved", "toolCallId": "q", "outcome": "answered", "selectedOption": "locally"}
    start = shell_call("2", "", toolName="control_bash_process", args={"action": "start", "command": "./serve"})
    v3(home, "fork", [user("serve it"), answer, start, shell_call("1", "make")])
    assert [text for ref, text in refs().items() if ref not in before] == ["./serve"]
