import json

import pytest
from kiro_stores import fire, output

from memkit.installer import hook_lines


def guarded(home, guard, extra=""):
    home.note("corrections/rule", f"---\ntitle: The rule\nguard: {guard}\n{extra}\n---\nThe reason.")
    home.run("list")


def decision(home, tool="Bash", cwd=None, **given):
    reply = home.hook("PreToolUse", cwd=cwd, tool_name=tool, tool_input=given).get("hookSpecificOutput", {})
    return reply.get("permissionDecision") or ("remind" if "The rule" in reply.get("additionalContext", "") else None)


@pytest.mark.parametrize(
    ("mode", "extra", "expected"),
    [
        ("block", "", "deny"),
        ("ask", "", "ask"),
        ("remind", "", "remind"),
        ("block", "maturity: established", "remind"),
        ("block", "status: archived", None),
        ("block", "status: proposed", None),
        ("block", "scope: project:example.com/other", None),
    ],
)
def test_modes_obey_scope_and_status(installed, mode, extra, expected):
    guarded(installed, f"{{command: [yarn, npm i], mode: {mode}}}", extra)
    assert decision(installed, command="cd x && npm i y") == expected
    assert decision(installed, command="pnpm i") is None


def test_a_stopped_call_says_why_and_is_counted(installed):
    guarded(installed, "{command: npm i, mode: block}")
    reason = json.dumps(installed.hook("PreToolUse", tool_name="Bash", tool_input={"command": "npm i"}))
    assert all(words in reason for words in ("The rule", "The reason.", "instead"))
    assert installed.json("status")["guards"] == {"active": 1, "fired": {"block": 1}}


def test_path_content_and_branch(installed):
    app = installed.repository("app")
    guarded(installed, r"{path: 'src/**', content: 'print\(', branch: 'ma*', mode: block}")

    def writes(path, text):
        return decision(installed, "MultiEdit", app / "src", file_path=str(app / path), edits=[{"new_string": text}])

    assert [writes("src/a.py", "print(1)"), writes("src/a.py", "log(1)"), writes("bin/a.py", "print(1)")] == [
        "deny",
        None,
        None,
    ]
    installed.git(app, "switch", "-c", "topic")
    assert writes("src/a.py", "print(1)") is None


def test_a_branch_guard_follows_the_line(installed):
    app = installed.repository("app")
    guarded(installed, "{command: git commit, branch: main, mode: block}")
    assert (
        decision(installed, command=f"git -C {app} commit")
        == decision(installed, cwd=app, command="git commit")
        == "deny"
    )
    assert decision(installed, cwd=app, command="git checkout -b topic main && git commit") is None
    assert decision(installed, cwd=app, command="git commit && git checkout -b topic; cd /") == "deny"
    installed.git(app, "switch", "-c", "topic")
    assert decision(installed, cwd=app, command="git checkout main && git commit") == "deny"


@pytest.mark.parametrize(("pattern", "finding"), [("(z+)+$", "runs away"), ("(", "not a regular expression")])
def test_a_bad_pattern_blocks_nothing_and_doctor_reports_it(installed, pattern, finding):
    guarded(installed, f"{{content: '{pattern}', mode: block}}")
    assert decision(installed, "Write", file_path="a", content="z" * 60 + "!") is None
    assert finding in installed.run("doctor", fails=True)


@pytest.mark.parametrize(
    "line", ["memkit confirm x", "/opt/bin/memkit forget x", "A=1 python3 -m memkit review", "uv run memkit uninstall"]
)
def test_the_host_is_made_to_ask_before_a_persons_command(installed, line):
    assert decision(installed, command=line) == "ask"
    assert decision(installed, command="memkit search confirm") is None


def test_requires_sends_the_agent_back_once_per_turn(installed):
    guarded(installed, "{path: 'src/**', requires: pytest, mode: block}")

    def turn(*calls, **fields):
        for call in calls:
            given = {"file_path": call} if "/" in call else {"command": call}
            installed.hook(
                "PostToolUse" if "/" in call else "PostToolUseFailure",
                tool_name="Edit" if "/" in call else "Bash",
                tool_input=given,
            )
        return installed.hook("Stop", **fields).get("reason", "")

    assert decision(installed, "Write", file_path="src/a.py") is None
    assert turn("docs/a.md") == turn("src/a.py", "uv run pytest -x") == turn("src/a.py", stop_hook_active=True) == ""
    assert "`pytest` has not run" in turn("pytest", "src/a.py")
    assert turn("src/a.py") == ""
    assert "The rule" in installed.context("UserPromptSubmit", prompt="go on")
    assert turn() == ""
    assert turn("src/a.py")


@pytest.mark.parametrize(
    ("before", "prompt", "session"),
    [("PreToolUse", "UserPromptSubmit", "sess_a"), ("preToolUse", "userPromptSubmit", None)],
)
def test_kiro_asks_in_the_chat_and_lets_the_call_pass_once(kiro, before, prompt, session):
    """V2 cannot ask, nor can the V3 command of the first release, which drops what a hook prints."""
    hooks = json.loads((kiro.path / ".kiro/hooks/memkit.json").read_text())
    (hook,) = [hook for hook in hooks["hooks"] if hook["trigger"] == "PreToolUse"]
    hook["action"]["command"] = hook_lines.sh_command(kiro.view().memory, "kiro pre-tool", blocks=True)
    kiro.write(".kiro/hooks/memkit.json", json.dumps(hooks))
    guarded(kiro, "{command: terraform apply, mode: ask}")

    def status(command="terraform apply"):
        done = fire(kiro, before, session, tool_name="execute_bash", tool_input={"command": command})
        assert (b"Ask them" in done.stderr) == bool(done.returncode)
        return done.returncode

    assert [status(), status(), status("ls")] == [2, 2, 0]
    output(kiro, prompt, session, prompt="")
    assert [status("terraform apply -destroy"), status(), status()] == [2, 0, 2]
    assert [status("memkit confirm x"), status("/bin/memkit confirm x")] == [0, 2]


def test_kiro_requires(kiro):
    guarded(kiro, "{path: src, requires: make test, mode: ask}")
    stops = []
    for _ in range(2):
        output(kiro, "PostToolUse", tool_name="str_replace", tool_input={"path": "src/a", "newStr": "x"})
        stops.append(output(kiro, "Stop"))
    assert (json.loads(stops[0])["decision"], stops[1]) == ("block", "")


def test_a_correction_climbs_from_note_to_block(installed):
    home = installed
    home.conversation("past").says("ship it").runs("git push --force").runs("git status").runs("echo git push --force")
    note = home.established(
        "correction", "Never force a push", "--guard", "command=git push --force", "--guard", "mode=block"
    )
    assert decision(home, command="git push --force") is None
    assert home.json("confirm", note["id"])["guard"]["mode"] == "remind"
    told = home.run("confirm", note["id"], "--guard", "block")
    assert "would have stopped 1 of 3 commands" in told
    assert decision(home, command="git push --force") == "deny"
    assert home.json("update", note["id"], "--guard", "command=git pull")["status"] == "proposed"
    assert decision(home, command="git push --force") == "deny"


def test_backtest_replays_writes_and_turns_and_says_what_it_cannot(home):
    home.conversation().says("one").edits("src/a").runs("make test").says("two").edits("src/b").says("three").edits(
        "docs/c"
    )
    for guard, counts in [
        ("{path: src}", (2, 3)),
        ("{path: src, requires: make test}", (1, 3)),
        ("{path: src, branch: dev}", (0, 3)),
    ]:
        guarded(home, guard)
        result = home.json("backtest", "rule")
        assert (result["matched"], result["total"]) == counts
    guarded(home, "{content: TODO}")
    assert "cannot be replayed" in home.run("backtest", "rule")


def test_a_guard_can_be_withdrawn_unless_it_is_confirmed(home):
    note = home.json("add", "correction", "No pulls", "--guard", "command=git pull")
    assert "guard" not in home.json("update", note["id"], "--no-guard")
    guarded(home, "{command: rm, mode: block}")
    assert home.json("update", "rule", "--no-guard")["status"] == "proposed"
    assert home.json("show", "rule")["guard"]["mode"] == "block"
    assert home.json("confirm", home.json("update", "rule", "--title", "Reworded")["id"])["guard"] == {
        "command": "rm",
        "mode": "block",
    }
