"""The launcher does not start Python after a tool call while there is no `requires` guard."""

import json
import shlex
import sys

import pytest
from real_claude import tool

from memkit.installer import launcher

FLAG = ".memkit/cache/no-requires-guards"


@pytest.fixture
def starts(installed):
    """Puts a script in Python's place. Returns a function that lists the events for which it was started."""
    log = installed.write("starts", "")
    stand_in = installed.write("python", f'#!/bin/sh\nfor last; do :; done\necho "$last" >> "{log}"\n')
    stand_in.chmod(0o755)
    script = installed.memory / "bin/memkit-hook"
    script.write_text(script.read_text().replace(shlex.quote(sys.executable), str(stand_in)))
    return lambda: log.read_text().split()


def test_only_post_tool_is_skipped_and_only_with_the_file(installed, starts):
    installed.write(FLAG, "")
    for trigger in ("PreToolUse", "PostToolUse", "PostToolUseFailure", "Stop"):
        installed.hook(trigger)
    assert starts() == ["pre-tool", "stop"]
    (installed.path / FLAG).unlink()
    installed.hook("PostToolUse")
    assert starts() == ["pre-tool", "stop", "post-tool"]


def test_the_file_is_looked_for_in_memkit_home(installed, starts):
    installed.write(FLAG, "")
    elsewhere = {"MEMKIT_HOME": str(installed.path / "my memory")}
    installed.hook("PostToolUse", env=elsewhere)
    assert starts() == ["post-tool"]
    installed.write("my memory/cache/no-requires-guards", "")
    installed.hook("PostToolUse", env=elsewhere)
    assert starts() == ["post-tool"]


def test_the_batch_file_looks_before_it_starts_python(home):
    batch = launcher.batch_file(home.view().memory, "hook.cmd.j2", "python.exe", "bin").decode()
    check = 'if "%2"=="post-tool" if exist "%MEMKIT_HOME%\\cache\\no-requires-guards" exit /b 0\r\n'
    assert batch.index('set "MEMKIT_HOME=') < batch.index(check) < batch.index("python.exe")


def test_claude_code_does_not_mind_that_a_large_payload_goes_unread(home, claude):
    home.write(FLAG, "")
    write = tool("Write", file_path=str(home.project / "large.txt"), content="a line of text\n" * 60_000)
    flags = ("--permission-mode", "acceptEdits", "--output-format", "stream-json", "--verbose", "--include-hook-events")
    stream = claude.headless("Go", [write, "Done."], *flags)
    assert (home.path / FLAG).exists()
    responses = [row for row in map(json.loads, stream.splitlines()) if row.get("subtype") == "hook_response"]
    after = [(row["outcome"], row["stderr"]) for row in responses if row["hook_event"] == "PostToolUse"]
    assert after == [("success", "")]


SLOW_AT_FIRST = """#!/bin/sh
seconds=60
[ -d "$MEMKIT_HOME/cache" ] || seconds=0
exec {python} -P -c "from memkit.hooks import main, payload; payload.CAPTURE_SECONDS = $seconds; main.main()" "$@"
"""


def test_doctor_does_not_fail_a_hook_that_ran_out_of_time_on_a_new_cache(installed):
    installed.write(".memkit/bin/memkit-hook", SLOW_AT_FIRST.format(python=sys.executable))
    checks = json.loads(installed.spawn("doctor", "--json").stdout)["checks"]
    assert {check["detail"] for check in checks if check["name"].endswith(" hook")} == {"ran"}


@pytest.mark.parametrize("program", ["/gone/bin/python", "/bin/false"])
def test_a_session_start_says_when_memkit_cannot_start(installed, program):
    launcher = installed.memory / "bin/memkit-hook"
    assert "Memory is off" not in installed.hook("SessionStart")["systemMessage"]
    launcher.write_text(launcher.read_text().replace('exec "$python"', f"exec {program}"))
    assert "Memory is off" in installed.hook("SessionStart")["systemMessage"]
    assert installed.hook("UserPromptSubmit", prompt="hello") == {}
