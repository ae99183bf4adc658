import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from kiro_stores import command, fire, output, user, v2, v3

from memkit.errors import BLOCK_STATUS
from memkit.installer.hosts import kiro as installer


def triggers():
    return [trigger for pair in installer.EVENTS.values() for trigger in pair if trigger]


def test_one_memory_in_both_directions(kiro, installed):
    home = kiro
    v3(home, "a", [user("always pass the time zone explicitly")])
    home.conversation().says("never squash a merge commit")
    output(home, "SessionStart", "sess_a")
    assert len(home.json("sessions")["results"]) == 2
    home.run(
        "add", "preference", "Pass the zone", "--quote", "always pass the time zone", env={"KIRO_SESSION_ID": "sess_a"}
    )
    home.run("add", "preference", "Do not squash", "--quote", "never squash a merge commit")
    for brief in (home.context(), output(home, "SessionStart", "sess_b"), output(home, "agentSpawn", "c")):
        assert "In every project:\n- Do not squash\n- Pass the zone" in brief
    v2(home, "late", [("Prompt", "a later message")])
    home.context()
    assert len(home.json("sessions")["results"]) == 3


def test_when_both_kinds_of_hook_fire_the_brief_arrives_once(kiro):
    kiro.note("preferences/tabs", "# Tabs")
    with ThreadPoolExecutor() as pool:
        briefs = list(pool.map(lambda trigger: output(kiro, trigger), ["SessionStart", "agentSpawn"] * 2))
    assert "".join(briefs).count("- Tabs") == 1


@pytest.mark.parametrize(
    "identity", [{"session": "a"}, {"session": None}, {"session": None, "env": {"KIRO_SESSION_ID": "a"}}]
)
def test_stop_captures_in_silence_with_or_without_a_session_id(kiro, identity):
    v2(kiro, "a", [("Prompt", "some words")])
    assert output(kiro, "stop", **identity) == ""
    assert b"some words" in kiro.stored()


def test_the_brief_fits_kiros_limit_in_bytes(kiro):
    kiro.configure("brief_chars: 50000\nnonsense: 1")
    for number in range(200):
        kiro.note(f"preferences/{number}", f"# {number} {'规则' * 20}")
    kiro.index()
    assert 9000 < len(output(kiro, "agentSpawn", None).encode()) <= 10_240


@pytest.mark.parametrize(
    "launcher", [None, "exec /deleted/venv/bin/python", "if then (", "echo Traceback >&2; exit 1", "exit 2"]
)
def test_no_failure_reaches_kiro(kiro, launcher):
    script = kiro.memory / "bin/memkit-hook"
    script.write_text(launcher) if launcher else script.unlink()
    assert [output(kiro, trigger) for trigger in triggers()] == [""] * len(triggers())


def test_only_the_private_status_becomes_2(kiro):
    (kiro.memory / "bin/memkit-hook").write_text("echo the rule; exit $STATUS")
    line = installer.command(kiro.view().memory, "pre-tool", agent=False)
    results = [kiro.shell(line, {}, {"STATUS": str(status)}) for status in (BLOCK_STATUS, 2, 1, 0)]
    assert [(done.returncode, done.stderr) for done in results] == [(2, b"the rule"), (0, b""), (0, b""), (0, b"")]
    assert fire(kiro, "Stop", env={"STATUS": str(BLOCK_STATUS)}).returncode == 0


@pytest.mark.parametrize("sent", [b"", b'{"session_id": "sess_x"}'])
def test_stdin_that_never_closes(kiro, sent):
    kiro.note("preferences/tabs", "# Tabs")
    arguments = ["/bin/sh", "-c", command(kiro, "SessionStart")]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=kiro.env) as hook:
        hook.stdin.write(sent)
        hook.stdin.flush()
        assert hook.wait(60) == 0
        assert b"Tabs" in hook.stdout.read()


def test_the_recorded_payloads(kiro, shared):
    kiro.note("preferences/tabs", "# Tabs")
    for path in sorted(shared.glob("hosts/kiro/samples/hook-payloads/*/*.json")):
        trigger = json.loads(path.read_text())["hook_event_name"]
        if trigger in triggers():
            done = kiro.shell(command(kiro, trigger), path.read_bytes())
            assert (done.returncode, done.stderr, b"Tabs" in done.stdout) == (0, b"", trigger == "SessionStart")
    assert kiro.log == ""


def test_a_transcript_path_from_kiro_is_not_read_as_claude_codes(kiro):
    named = v3(kiro, "live", [user("words said to Kiro")])
    assert output(kiro, "Stop", transcript_path=str(named)) == ""
    assert b"words said to Kiro" in b"".join(kiro.snapshot(".memkit/sessions/kiro").values())

    foreign = kiro.conversation().says("words in another format")
    assert output(kiro, "Stop", transcript_path=str(foreign.path)) == ""
    assert b"words in another format" not in kiro.stored()
    assert kiro.log == ""
