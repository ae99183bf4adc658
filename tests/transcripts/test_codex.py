"""Codex's session files, in each of its formats."""

import json
import shutil

import pytest
from codex_sessions import event, item, message, meta, path_of, reply, turn, write

RULE = "Always pass the time zone explicitly"
FIRST = "0199aaaa-0000-7000-8000-000000000001"


def everything(home, kind="said"):
    home.run("capture")
    sessions = [one["session"] for one in home.json("sessions")["results"]]
    return sorted(text for session in sessions for found, text in home.story(session) if found == kind)


def command(line, id, **fields):
    return item("CommandExecution", id, command=["/bin/bash", "-lc", line], **fields)


def call(id, name, **arguments):
    return ("response_item", {"type": "function_call", "call_id": id, "name": name, "arguments": json.dumps(arguments)})


def output(id, text):
    return ("response_item", {"type": "function_call_output", "call_id": id, "output": text})


def old_turn(id, text, *more):
    typed = event("user_message", message=text)
    return [event("task_started", turn_id=id), typed, *more, event("task_complete")]


def test_a_session_is_told_once_whether_read_whole_or_line_by_line(home):
    changes = {f"{home.project}/a.py": {"type": "add", "content": "x"}, f"{home.project}/b.py": {"type": "delete"}}
    records = [
        *turn(
            "Fix the clock",
            call("c1", "exec_command", cmd="make test"),
            command("make test", "c1", status="failed", exit_code=2, aggregated_output="error: no zone\n"),
            output("c1", "Process exited with code 2\nOutput:\nerror: no zone"),
            item("FileChange", "c2", changes=changes, status="completed"),
            message(RULE),
            command("git push", "c3", status="declined"),
        ),
        *turn("No, never push for me", command("ls", "c4", source="user_shell"), reply("I will not.")),
    ]
    for length in range(len(records) + 1):
        write(home, "s1", records[:length])
        home.run("capture")
    story = [
        ("said", "Fix the clock"),
        ("command", "make test"),
        ("failed", "make test\nerror: no zone"),
        ("edit", "a.py"),
        ("edit", "b.py"),
        ("said", RULE),
        ("command", "git push"),
        ("refused", "git push"),
        ("said", "No, never push for me"),
        ("reply", "I will not."),
    ]
    assert home.story() == story
    home.drop_cache()
    assert home.story() == story


ANSWER = json.dumps([{"answer": "DuckDB for reports", "question": RULE}])
NOT_A_PERSONS = {
    "headless": (turn(RULE, trigger="exec"), {}),
    "queued": (turn(RULE, trigger="queue"), {}),
    "started by a goal": (turn(RULE, trigger="goal"), {}),
    "older headless": (old_turn("t", RULE), {"source": "exec"}),
    "another program": (turn(RULE), {"source": "vscode", "originator": "a_bot"}),
    "subagent": (turn(RULE), {"source": {"subagent": "review"}}),
    "stop reason": (turn("Go on", item("HookPrompt", fragments=[{"text": RULE}])), {}),
    "older stop reason": (old_turn("t", f'<hook_prompt hook_run_id="1">{RULE}</hook_prompt>'), {}),
    "init": (turn(f"Generate a file named AGENTS.md that serves as a guide. {RULE}"), {}),
    "plan": ([*turn("Plan it", item("Plan", text=RULE)), *turn("Implement the plan.")], {}),
    "plan in a new session": (turn(f"A previous agent produced the plan below to do it.\n\n{RULE}"), {}),
    "question": (turn(f"<send_user_message_question_reply>\n{ANSWER}\n</send_user_message_question_reply>"), {}),
    "editor's selection": (turn(f"# Context from my IDE setup:\n{RULE}\n## My request for Codex:\nExplain"), {}),
    "reviewer's prompt": ([item("EnteredReviewMode", target={}), *turn(RULE, trigger=None)], {}),
    "agent's goal": (turn("Go on", event("thread_goal_updated", goal={"objective": RULE})), {}),
}
A_PERSONS = {
    "typed": (turn(RULE), {}),
    "typed into a headless session": ([*turn("Run", trigger="exec"), *turn(RULE)], {"source": "exec"}),
    "in the editor": (turn(RULE), {"source": "vscode", "originator": "codex_vscode"}),
    "before triggers": ([event("task_started", turn_id="t"), message(RULE, typed=False)], {}),
    "older": (old_turn("t", RULE), {}),
    "recorded in two ways": (old_turn("t", RULE, message(RULE)), {}),
    "review": ([item("EnteredReviewMode", target={"instructions": RULE}), *turn(RULE, trigger=None)], {}),
    "goal": ([event("thread_goal_updated", goal={"objective": RULE})] * 2, {}),
}


@pytest.mark.parametrize("case", [*A_PERSONS, *NOT_A_PERSONS])
def test_only_a_persons_words_verify(home, case):
    records, about = {**A_PERSONS, **NOT_A_PERSONS}[case]
    write(home, "s1", records, **about)
    note = home.json("add", "preference", "Name the time zone", "--quote", RULE)
    assert note["evidence"][0]["verified"] == (case in A_PERSONS)
    assert everything(home).count(RULE) == (case in A_PERSONS)
    assert "Implement the plan." not in everything(home)


def test_answers_and_an_approved_plan_are_kept(home):
    asked = [{"question": "Which cache?", "answer": "Redis\nuser_note: only in production"}]
    answered = ("retained_context", {"type": "verified_answer", "call_id": "q", "questions": asked})
    records = turn("Plan it", answered, item("Plan", text="Use Redis"))
    records += turn(f"<send_user_message_question_reply>\n{ANSWER}\n</send_user_message_question_reply>")
    write(home, "s1", [*records, *turn("Implement the plan.")])
    said = ["Plan it", "Redis\nonly in production", "DuckDB for reports"]
    assert home.story() == [*(("said", words) for words in said), ("plan", "Use Redis")]


def test_a_rewind_and_the_archive_add_nothing_twice(home):
    first = turn("Start")
    original = write(home, FIRST, [*first, *turn(RULE)])
    base = {"end_ordinal_exclusive": 1 + len(first)}
    again = [*turn(RULE), *turn("And go on")]
    write(home, FIRST, again, name=f"{FIRST}_other", first_ordinal=1 + len(first), history_base=base)
    assert everything(home) == [RULE, "And go on", "Start"]
    (home.path / ".codex/archived_sessions").mkdir()
    shutil.move(original, home.path / ".codex/archived_sessions")
    write(home, "fork", turn("In the fork"), forked_from_id=FIRST, history_base=base)
    assert everything(home) == [RULE, "And go on", "In the fork", "Start"]
    assert len(home.json("sessions")["results"]) == 2


@pytest.mark.parametrize("is_fork", [False, True])
def test_a_prompt_that_is_rewound_again_and_again_counts_once(home, is_fork):
    """Each new file begins with some settings, so its first turn stands later than the one that it replaces."""
    settings = [event("thread_settings_applied")] * 2
    if is_fork:
        base = {"thread_id": "parent", "end_ordinal_exclusive": 1}
        write(home, FIRST, [*settings, *turn(RULE)], first_ordinal=1, history_base=base)
    else:
        write(home, FIRST, [*turn("Start"), *turn(RULE)])
    for earlier, thread, position in ((FIRST, "second", 4), ("second", "third", 7), ("third", "fourth", 10)):
        base = {"thread_id": earlier, "end_ordinal_exclusive": position}
        again = [*settings, *turn(RULE)]
        write(home, FIRST, again, name=f"{FIRST}_{thread}", first_ordinal=position, history_base=base)
    assert everything(home).count(RULE) == 1


def test_an_older_session_with_its_fork_which_copies_it(home):
    patch = "*** Begin Patch\n*** Add File: a.py\n+x\n*** Delete File: b.py\n*** End Patch"
    history = old_turn(
        "t1",
        RULE,
        call("c1", "exec_command", cmd="make test"),
        output("c1", "Wall time: 1\nProcess exited with code 2\nOutput:\nerror: no zone"),
        ("response_item", {"type": "custom_tool_call", "call_id": "c2", "name": "apply_patch", "input": patch}),
        output("c2", '{"output":"Success.","metadata":{"exit_code":0}}'),
        event("patch_apply_end", call_id="c4", status="completed", changes={"c.py": {"type": "delete"}}),
        call("c3", "request_user_input"),
        output("c3", '{"answers":{"zone":{"answers":["UTC"]}}}'),
        event("agent_message", message="It is fixed."),
    )
    write(home, "s1", history, first_ordinal=None)
    story = home.story()
    assert [kind for kind, _ in story] == ["said", "command", "failed", "edit", "edit", "edit", "said", "reply"]
    write(home, "s2", [meta(home, "s1"), *history, *old_turn("t2", "In the fork")], first_ordinal=None)
    assert home.story("s2") == [("said", "In the fork")]


def test_the_oldest_format(home):
    def bare(role, text):
        return {"type": "message", "role": role, "content": [{"type": "input_text", "text": text}]}

    rows = [
        {"id": "s1", "timestamp": "2025-08-20T10:00:00.000Z", "instructions": None},
        {"record_type": "state"},
        bare("user", "<user_instructions>\nBe brief\n</user_instructions>"),
        bare("user", f"<environment_context>\n<cwd>{home.project}</cwd>\n</environment_context>"),
        bare("user", RULE),
        call("c1", "shell", command=["bash", "-lc", "ls"])[1],
        output("c1", '{"output":"a.py","metadata":{"exit_code":0}}')[1],
        bare("assistant", "I will."),
    ]
    home.write(path_of(home, "s1"), "".join(json.dumps(row) + "\n" for row in rows))
    assert home.story() == [("said", RULE), ("command", "ls"), ("reply", "I will.")]
    assert home.json("sessions")["results"][0]["project"] == home.view().project.id


def test_a_format_that_is_not_known_is_reported(home):
    write(home, "s1", [("turn_v9", {"words": RULE})] * 5)
    home.run("capture")
    assert "does not understand" in home.run("doctor", fails=True)


def test_the_recorded_sessions(home, shared):
    shutil.copytree(shared / "hosts/codex/transcripts", home.path / ".codex/sessions")
    said = everything(home)
    assert len(said) == len(set(said)) == 21
    assert {"DuckDB, always", "check naming", "Redis\nonly in production", "second prompt edited"} <= set(said)
    assert {"Tidy the demo", "headless follow-up", "headless fork"} <= set(everything(home, "script"))
    assert everything(home, "plan") == ["# Plan\n- use redis"]
