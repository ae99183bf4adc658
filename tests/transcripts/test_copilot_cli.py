import json
import shutil

import pytest
from copilot_sessions import HEADLESS, call, event, lines, one_turn, reply, result, start, system, user, write

REASON = "The linter has not run.\n\nAlways run it first."
STOP = event("hook.end", hookType="agentStop", output={"decision": "block", "reason": REASON})
REJECTED = {"message": "The user rejected this tool call. User feedback: never push there", "code": "denied"}


def words(home, session="s1"):
    return [(kind, text) for kind, text in home.story(session) if kind in ("said", "script")]


def denial(feedback, source="human_response", **more):
    outcome = {"kind": "denied-interactively-by-user", "feedback": feedback}
    return event("permission.completed", toolCallId="c", result=outcome, decisionSource=source, **more)


def response(actor="human_response", **fields):
    return event("human_response.recorded", toolCallId="c", actor=actor, response=fields)


def expanded(shown):
    return user(shown, transformedContent="A prompt that the host wrote.")


PUSH, ASK = call("bash", {"command": "git push"}), call("ask_user", {"message": "Which one?"})
PLAN = call("exit_plan_mode", {"summary": "Use one table."})
ANSWERED = result(content="User responded: duckdb")
# What follows a first turn, and the person's words in it.
LATER = {
    "mid-turn": ([user("keep names long", delivery="steering")], ["keep names long"]),
    "stop reason": ([STOP, user(REASON, delivery="queued")], []),
    "queued before a stop reason": ([STOP, user("and the docs"), user(REASON)], ["and the docs"]),
    "joined to a stop reason": ([STOP, user(f"and the docs\n\n{REASON}")], ["and the docs"]),
    "a stop reason typed later": ([STOP, user(REASON), user("Always run it first.")], ["Always run it first."]),
    "a tag that is only named": ([user("<skill-context> is our tag")], ["<skill-context> is our tag"]),
    "memkit's own reason": ([user("[memkit] The user's rule is not yet met")], []),
    "subagent": ([user("Always use tabs", agent="a", source="agent-s1"), system(HEADLESS, agent="a")], []),
    "after a subagent": ([system(HEADLESS, agent="a"), user("use tabs")], ["use tabs"]),
    "source": ([user("Always use tabs", source="skill-pdf")], []),
    "autopilot": ([user("Keep going", isAutopilotContinuation=True)], []),
    "injected": (
        [user("use tabs", transformedContent="use tabs <system_reminder>and x</system_reminder>")],
        ["use tabs"],
    ),
    "skill": ([event("skill.invoked", name="ship"), user("/ship never on Fridays")], ["never on Fridays"]),
    "path": ([event("skill.invoked", name="ship"), user("/tmp is never safe")], ["/tmp is never safe"]),
    "built-in command": ([expanded("/init"), expanded("/chronicle tips")], ["tips"]),
    "a command's label": ([expanded("Fleet deployed: use tabs"), expanded("Review: a: b")], ["use tabs", "a: b"]),
    "a label alone": ([expanded("Review: my code changes"), expanded("Fleet deployed")], []),
    "a label after a notice": ([expanded("Log in to search.\n\nResearching: tabs")], ["tabs"]),
    "typed like a label": ([user("Review: tabs", transformedContent="<now/>\n\nReview: tabs")], ["Review: tabs"]),
    "rewritten on the way": ([expanded("/etc/hosts is never to be edited")], ["/etc/hosts is never to be edited"]),
    "rejection": ([PUSH, denial("never push there"), result(success=False, error=REJECTED)], ["never push there"]),
    "older rejection": ([PUSH, result(success=False, error=REJECTED)], ["never push there"]),
    "a subagent's call rejected": ([denial("not that file", agent="a")], ["not that file"]),
    "a hook's denial": ([PUSH, denial("never push there", "host_policy"), result(success=False, error=REJECTED)], []),
    "answer": ([ASK, response(responseKind="ask_user", content={"db": "duckdb", "ok": True}), ANSWERED], ["duckdb"]),
    "older answer": ([ASK, ANSWERED], ["duckdb"]),
    "an automatic answer": ([ASK, response("host_automation", content={"db": "duckdb"}), ANSWERED], []),
    "output like an answer": ([PUSH, ANSWERED], []),
    "plan feedback": ([PLAN, response(responseKind="exit_plan_mode", feedback="use two"), result()], ["use two"]),
    "compaction": ([event("model.message", content="use tabs"), event("session.compaction_complete")], []),
}


@pytest.mark.parametrize("name", LATER)
def test_whose_words(home, name):
    later, expected = LATER[name]
    write(home, "s1", [start(home.project), user("Fix it"), system(), reply(), *later, reply()])
    assert [text for kind, text in words(home) if kind == "said"] == ["Fix it", *expected]
    assert home.log == ""


def mixed_runs(home):
    resume = start(home.project, "session.resume")
    return [
        *(start(home.project), user("typed one"), system(), reply()),
        *(resume, user("headless two"), system(HEADLESS), reply()),
        *(resume, user("headless three"), reply()),  # the same system message is not written again
        *(resume, user("typed four"), system(f"{'x' * 200} In non-interactive mode, be brief."), reply()),
        *(STOP, user(REASON), reply()),
    ]


MIXED = [("said", "typed one"), ("script", "headless two"), ("script", "headless three"), ("said", "typed four")]


def test_headless_and_typed_runs_in_one_file(home):
    write(home, "s1", mixed_runs(home))
    assert words(home) == MIXED


@pytest.mark.parametrize(("client", "verified"), [("github/cli", True), ("github/acp", False)])
def test_words_in_an_app_verify_only_once_the_person_says_that_they_type_there(home, client, verified):
    one_turn(home, "s1", "Never use tabs in this repo")
    home.write(".copilot/session-state/s1/workspace.yaml", f"id: s1\r\nclient_name: {client}\r\n")
    add = ("add", "preference", "Never use tabs", "--quote", "Never use tabs in this repo")
    assert home.json(*add)["evidence"][0]["verified"] == verified
    home.configure("learn_from_apps: true")
    assert home.said() == ["Never use tabs in this repo"] * (not verified)


def test_reading_may_stop_after_any_line(home):
    rows = lines(mixed_runs(home))
    path = write(home, "s1", [])
    for row in rows:
        with path.open("a") as file:
            file.write(row)
        home.run("capture")
    assert words(home) == MIXED


def test_a_prompt_that_waits_for_its_system_message_is_stored_without_its_secret(home):
    secret = "ghp_" + "aB3dE6gH9k" * 4
    write(home, "s1", [start(home.project), user(f"Log in with {secret} please")])
    home.run("capture")
    assert b"Log in with" in home.stored()
    assert secret.encode() not in home.stored()


def test_commands_edits_plans_and_folders(home):
    other = home.repository("blog")
    patch = "*** Begin Patch\n*** Add File: a.py\n+x\n*** Update File: b.py\n+y\n*** End Patch"
    events = [start(home.project, branch="main"), user("Fix it"), system()]
    events += [
        PUSH,
        result(content="error: rejected\n<shellId: 1 completed with exit code 1>", shellExecution={"exitCode": 1}),
    ]
    events += [call("bash", {"command": "npm ci"}, "d"), result("d", success=False, error={"code": "denied"})]
    events += [call("bash", {"command": "make"}, "f", agent="a"), result("f", agent="a")]
    events += [call("apply_patch", patch, "e"), result("e")]
    events += [PLAN, response(responseKind="exit_plan_mode", approved=True, summary="Use one table."), result()]
    events += [event("session.context_changed", cwd=str(other)), reply("Fixed.")]
    write(home, "s1", events)
    assert home.story() == [
        ("said", "Fix it"),
        ("command", "git push"),
        ("failed", "git push\nerror: rejected"),
        ("command", "npm ci"),
        ("refused", "npm ci"),
        ("edit", "a.py"),
        ("edit", "b.py"),
        ("plan", "Use one table."),
        ("reply", "Fixed."),
    ]
    places = [item["text"] for item in home.json("sessions", "s1")["items"] if item["kind"] == "place"]
    assert places == [str(home.project), str(other)]


def test_what_a_hook_adds_to_a_failed_command_is_not_its_error(home):
    added = 'Tool "bash" succeeded. Additional guidance from postToolUse hooks:\nMind the style guide.'
    failure = result(content=f"rejected\n<exited with exit code 1>\n\n{added}")
    write(home, "s1", [start(home.project), user("Push it"), system(), PUSH, failure])
    assert home.story()[-1] == ("failed", "git push\nrejected")


def test_a_rewind_and_a_fork_count_once(home):
    first = [start(home.project), user("Never use tabs in this repo"), system(), reply()]
    write(home, "s1", [*first, user("Always squash your commits"), reply()])
    home.run("capture")
    rewound = lines(first) + lines([user("Never squash a merge"), reply()], ids="r")
    home.write(".copilot/session-state/s1/events.jsonl", "".join(rewound))
    home.run("capture")
    home.write(".copilot/session-state/s2/events.jsonl", "".join(rewound + lines([user("Always sign tags")], ids="f")))
    home.run("capture")
    items = [item for item in home.json("pending", "--all")["items"] if item["kind"] == "said"]
    assert sorted((item["text"], item["sessions"]) for item in items) == [
        ("Always sign tags", 1),
        ("Always squash your commits", 1),
        ("Never squash a merge", 1),
        ("Never use tabs in this repo", 1),
    ]


def test_versions_that_write_the_system_message_first_and_arguments_as_text(home):
    command = [call("bash", json.dumps({"command": "make"})), result(content="no rule\n<exited with exit code 2>")]
    write(home, "s1", [start(home.project), system(HEADLESS), user("Build it"), *command])
    assert home.story() == [("script", "Build it"), ("command", "make"), ("failed", "make\nno rule")]


def test_a_file_for_each_session_without_a_folder(home):
    events = [event("session.start"), event("user.message", content="Never use tabs"), reply()]
    home.write(".copilot/session-state/s1.jsonl", "".join(lines(events)))
    assert home.story() == [("said", "Never use tabs"), ("reply", "Done.")]


def test_the_first_versions_documents(home):
    edit = json.dumps({"command": "create", "path": "a.py", "file_text": "x"})
    messages = [
        {
            "role": "user",
            "content": "<current_datetime>2025</current_datetime>\nNever use tabs\n<reminder>x</reminder>",
        },
        {
            "role": "assistant",
            "tool_calls": [{"id": "c", "function": {"name": "str_replace_editor", "arguments": edit}}],
        },
        {"role": "tool", "tool_call_id": "c", "content": "Created"},
        "nonsense",
        {"role": "assistant", "content": "Done."},
    ]
    for session in ("s1", "resumed"):
        document = {"sessionId": session, "startTime": "2025-10-01T09:00:00Z", "chatMessages": messages}
        home.write(f".copilot/history-session-state/session_{session}_1759309200000.json", json.dumps(document))
    one_turn(home, "resumed", "Never use tabs")
    home.write(".copilot/history-session-state/session_broken_1.json", "{")
    assert "not a session in valid JSON" in home.spawn("capture").stderr
    assert home.story() == [("said", "Never use tabs"), ("edit", "a.py"), ("reply", "Done.")]
    assert words(home, "resumed") == [("said", "Never use tabs")]


def test_odd_records_lose_no_words(home):
    odd = ["[]\n", "nonsense\n", '{"type": 3}\n', '{"type": "user.message", "data": []}\n', '{"type": "abort"}\n']
    rows = lines([start(home.project), user("Never use tabs"), system(), reply()])
    home.write(".copilot/session-state/s1/events.jsonl", "".join([*rows[:2], *odd, *rows[2:]]))
    assert words(home) == [("said", "Never use tabs")]


def test_the_recorded_sessions(home, shared):
    for sample in (shared / "hosts/copilot-cli/transcripts").glob("*.jsonl"):
        shutil.copyfile(sample, home.write(f".copilot/session-state/{sample.stem}/events.jsonl", ""))
    home.run("capture")
    sessions = [one["session"] for one in home.json("sessions")["results"]]
    said = {session: [text for kind, text in words(home, session) if kind == "said"] for session in sessions}
    assert [texts for session, texts in said.items() if session.startswith("headless") and texts] == []
    assert said["interactive_then_headless_then_interactive"] == ["typed one", "typed three"]
    assert said["interactive_reject_steer_ask_stop_compact"] == [
        *("first job", "No, never use touch here", "slow job", "also keep names long", "long job"),
        *("afterwards update the docs", "ask me", "duckdb, always", "hang job", "confirm it", "stop job"),
        *("some args", "after compact"),
    ]
    assert "SUBJOB" not in str(said)
    assert home.log == ""


def test_an_answer_is_shown_with_its_question_and_the_options_text(home):
    fields = {
        "db": {"title": "Database", "oneOf": [{"const": "pg", "title": "Postgres, shared"}]},
        "os": {"title": "Systems", "items": {"enum": ["mac", "win"], "enumNames": ["macOS", "Windows"]}},
    }
    form = response(message="Set-up?", content={"db": "pg", "os": ["win"]}, requestedSchema={"properties": fields})
    write(home, "s1", [start(home.project), user("go"), system(), ASK, form, ANSWERED, ASK, ANSWERED])
    contexts = {item["text"]: item.get("context") for item in home.json("pending", "--all")["items"]}
    assert contexts["pg"] == "Set-up? Database Chosen: Postgres, shared"
    assert contexts["win"] == "Set-up? Systems Chosen: Windows"
    assert contexts["duckdb"] == "Which one?"
