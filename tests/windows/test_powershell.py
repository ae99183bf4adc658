"""The hosts' PowerShell tools and hooks, and the guards' reading of PowerShell, against the real pwsh."""

import json
import subprocess

import pytest
from real_claude import tool
from scratch_home import SYSTEM_PATH, require
from wine import PROGRAMS

from memkit.installer import hook_lines, launcher
from memkit.store.memory import Memory

PWSH = PROGRAMS / "pwsh/bin/pwsh"
PATH = f"{PWSH.parent}:{SYSTEM_PATH}"  # memkit is not on it
QUIET = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
RULE = "---\ntitle: Never touch the flag → ask\nguard: {command: touch flag, mode: block}\n---\n"


def powershell(command):
    return tool("PowerShell", command=command)


def leave_only_the_batch_file(home, host):
    """Now a hook works only if PowerShell runs it as on Windows. The file holds `sh` all the same."""
    script = home.path / ".memkit/bin" / launcher.HOOK_SCRIPT
    script.rename(script.with_name(launcher.WINDOWS_HOOK_SCRIPT))
    host.env["SystemRoot"] = "as on Windows"


@pytest.fixture
def pwsh(home):
    require(PWSH.exists(), "PowerShell in .windows/")

    def run(line, given="", **variables):
        command = [PWSH, "-NoProfile", "-NonInteractive", "-Command", line]
        environment = home.env | QUIET | {"PATH": PATH, **variables}
        return subprocess.run(command, input=given, env=environment, capture_output=True, text=True)

    return run


@pytest.fixture
def agent(home, pwsh, claude):
    home.run("install", "--target", "claude-code", env={"PATH": PATH})
    claude.env |= QUIET | {"PATH": PATH, "CLAUDE_CODE_USE_POWERSHELL_TOOL": "1"}
    return claude


def test_the_tool_finds_memkit_and_may_run_only_its_safe_commands(home, agent):
    body = 'Say "tabs" & mean it.\n# 100% → always'
    lines = [
        f"memkit add preference 'Use tabs' --body @'\n{body}\n'@",
        "memkit show nothing",
        "memkit confirm use-tabs",
    ]
    agent.headless("Go", [*map(powershell, lines), "Done."], "--permission-mode", "default")
    added, missing, confirmed = agent.results()
    assert (added[0], missing[0], confirmed[0]) == (False, True, True)
    assert missing[1].startswith("Exit code 1")
    note = home.json("show", "use-tabs")
    assert (note["body"], note["maturity"]) == (body, "tentative")


def test_the_rules_ask_for_what_is_the_persons_even_with_hooks_off(home, agent):
    home.run("add", "preference", "A guess")
    agent.env["MEMKIT_OFF"] = "1"
    calls = [powershell("touch flag"), powershell("memkit confirm a-guess"), "Done."]
    agent.headless("Go", calls, "--permission-mode", "dontAsk", "--allowedTools", "PowerShell")
    assert [failed for failed, _ in agent.results()] == [False, True]
    assert home.json("show", "a-guess")["maturity"] == "tentative"


def test_the_loop_with_hooks_that_run_in_powershell(home, agent):
    settings = json.loads(home.settings.read_text())
    for groups in settings["hooks"].values():
        groups[0]["hooks"][0].update(shell="powershell", timeout=60)  # the default on Windows without Git Bash
    home.settings.write_text(json.dumps(settings))
    leave_only_the_batch_file(home, agent)
    home.note("corrections/a", RULE)
    calls = [powershell("touch other"), powershell("if ($true) { & 'touch' flag }"), "Done."]
    flags = ("--allowedTools", "PowerShell", "--output-format", "stream-json", "--verbose", "--include-hook-events")
    stream = agent.headless("Always indent with tabs", calls, *flags)
    responses = [row for row in map(json.loads, stream.splitlines()) if row.get("subtype") == "hook_response"]
    assert {(row["outcome"], row["stderr"]) for row in responses} == {("success", "")}
    assert "Never touch the flag → ask" in agent.sent(0)
    assert [path.name for path in home.project.iterdir()] == ["other"]
    assert '"Never touch the flag → ask"' in agent.results()[1][1]
    assert b"Always indent with tabs" in b"".join(home.snapshot(".memkit/sessions").values())


def test_copilots_command_passes_on_all_output_and_never_fails(home, pwsh):
    """Copilot CLI denies a call whose hook fails. It runs this command only on Windows."""
    script = home.path / "O'Neil’s $money" / launcher.WINDOWS_HOOK_SCRIPT
    line = hook_lines.powershell_command(str(script), "copilot-cli pre-tool", blocks=False)
    line = hook_lines.with_own_notice_in_powershell(line, '{"message": "It\'s off"}')
    missing = pwsh(line, "payload")
    assert (missing.returncode, missing.stdout, missing.stderr) == (0, "", "")
    home.write(script, '#!/bin/sh\necho "$* $(cat) $MEMKIT_CANNOT_START" >&2\nexit 2\n').chmod(0o755)
    done = pwsh(line, "payload")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == 'copilot-cli pre-tool payload {"message": "It\'s off"}\n'


@pytest.mark.parametrize("folder", ["home/.memkit", "O'Neil’s $money `100%` & (more)"])
def test_a_hook_command_means_the_same_in_both_shells(home, pwsh, folder):
    memory = Memory(str(home.path.parent / folder))
    line = hook_lines.sh_or_powershell_command(memory, "claude-code stop")

    def outcomes():
        in_sh = subprocess.run(["/bin/sh", "-c", line], input="payload", env=home.env, capture_output=True, text=True)
        return [(done.returncode, done.stdout, done.stderr) for done in (in_sh, pwsh(line, "payload"))]

    assert outcomes() == [(0, "", "")] * 2  # on a machine that lacks memkit
    home.write(memory.path("bin", "memkit-hook"), '#!/bin/sh\necho "$* $(cat)"\nexit 3\n').chmod(0o755)
    assert outcomes() == [(0, "claude-code stop payload\n", "")] * 2
    home.write(memory.path("bin", "memkit-hook.cmd"), "#!/bin/sh\necho batch\n").chmod(0o755)
    assert pwsh(line, SystemRoot="as on Windows").stdout == "batch\n"


LINES = [
    "touch flag",
    "& 'touch' \"flag\"",
    "touch `\n  flag",
    "tou`ch fl''ag",
    "$done = touch flag",
    "$a = 1; $b = (touch flag)",
    'echo "now $(touch flag)"',
    'echo @"\n$(touch flag)\n"@',
    "1 | ForEach-Object { touch flag }",
    "try { touch flag 2>&1 | Out-Null } catch { }",
    "foreach ($a in 1) { touch flag }",
    "true && touch flag",
    "false || touch flag",
    "[void](touch flag)",
    "touch @('flag')",
    "touch --% flag",
    "touch ‘flag’",
    "& “touch” flag",
    "echo 'a\\'; touch flag",
    'echo "a\\"; touch flag',
    "echo a#b; touch flag",
    "<# a #> touch flag",
    "echo a\rtouch flag",
    "$a, $b = touch flag",
    "$a = $b = touch flag",
    "$h = @{ a = touch flag }",
    "foreach ($a in touch flag) { }",
    "Invoke-Expression 'touch flag'",
    "Start-Process touch -ArgumentList 'flag' -Wait",
    "echo 'touch flag'",
    "echo ‘a; touch flag’",
    "echo “a; touch flag”",
    "'touch flag'",
    'echo "`$(touch flag)"',
    'echo "a ""; touch flag"',
    "echo a`; touch flag",
    "echo @'\n$(touch flag)\n'@",
    "echo a # ; touch flag",
    "<#\ntouch flag\n#>",
    "touch other",
]
WHICH_TOUCH = """
foreach ($line in [Console]::In.ReadToEnd() | ConvertFrom-Json) {
    & ([scriptblock]::Create($line)) >$null
    Test-Path flag
    Remove-Item flag -ErrorAction Ignore
}
"""


def test_a_guard_stops_just_what_powershell_would_run(installed, pwsh):
    installed.note("corrections/a", RULE)
    installed.index()
    done = pwsh(WHICH_TOUCH, json.dumps(LINES))
    ran = [line for line, touched in zip(LINES, done.stdout.split(), strict=True) if touched == "True"]

    def is_stopped(line):
        reply = installed.hook("PreToolUse", tool_name="PowerShell", tool_input={"command": line})
        return reply.get("hookSpecificOutput", {}).get("permissionDecision") == "deny"

    assert 0 < len(ran) < len(LINES)
    assert [line for line in LINES if is_stopped(line) != (line in ran)] == []
