"""memkit on a Windows Python. Wine is not Windows, but it has its paths, its sharing of files and a cmd.exe."""

import json

import pytest
from conversations import Conversation

RULE = "---\ntitle: Never force a push → ask Zoë\nguard: {command: git push --force, mode: block}\n---\n"
PUSH = {"command": "git.exe push --force"}


@pytest.fixture
def pc(windows):
    windows.memkit("install", "--target", "claude-code")
    return windows


def test_what_was_said_is_captured_saved_and_briefed(pc):
    said = 'Always use "pnpm" & never npm, 100% of %PATH% → 日本語'
    Conversation(pc.home / ".claude/projects/shop/earlier.jsonl", pc.cwd).says(said).replies("Noted.")
    assert pc.json("capture")["sessions"] == 1
    assert [item["text"] for item in pc.json("pending", "--all")["items"]] == [said]
    note = pc.json("add", "preference", "Use pnpm → 日本語", "--quote", said, "--body", "One line.\nAnother&more.")
    assert (note["body"], note["evidence"][0]["verified"]) == ("One line.\nAnother&more.", True)
    reply = json.loads(pc.batch_hook("claude-code", "session-start").stdout)
    assert "Use pnpm → 日本語" in reply["hookSpecificOutput"]["additionalContext"]


def test_a_guard_blocks_in_each_hosts_way(pc):
    pc.write(".memkit/knowledge/corrections/push.md", RULE)
    pc.memkit("list")  # a hook alone may run out of time to index it
    call = {"tool_name": "PowerShell", "tool_input": PUSH}
    in_cmd = pc.batch_hook("claude-code", "pre-tool", **call)
    assert in_cmd.stdout.isascii()  # PowerShell may pass it through the console's code page
    in_bash = pc.in_bash('set -- claude-code pre-tool; . "$HOME/.memkit/bin/memkit-hook"', pc.payload(**call))
    assert in_bash.stdout, in_bash.stderr
    for reply in (json.loads(in_cmd.stdout), json.loads(in_bash.stdout)):
        assert reply["hookSpecificOutput"]["permissionDecision"] == "deny"
        assert "→ ask Zoë" in reply["hookSpecificOutput"]["permissionDecisionReason"]
    blocked = pc.batch_hook("kiro", "pre-tool", tool_name="execute_pwsh", tool_input=PUSH)
    assert (blocked.returncode, blocked.stdout) == (2, "")
    assert "→ ask Zoë" in blocked.stderr
    passed = pc.batch_hook("kiro", "pre-tool", tool_name="execute_pwsh", tool_input={"command": "git push"})
    assert (passed.returncode, passed.stdout, passed.stderr) == (0, "", "")


DOCTORS_SHELLS = """
from memkit.installer import hosts

for name in ("codex", "copilot-cli"):
    print(hosts.load(name).shell_arguments("exit 0")[0])
"""


def test_codex_and_copilot_get_hooks_for_powershell(windows):
    """Wine has no PowerShell, so test_powershell.py runs these commands, and this what they start."""
    for host in ("codex", "copilot-cli"):
        windows.memkit("install", "--target", host)
    codex = json.loads((windows.home / ".codex/hooks.json").read_text())["hooks"]["PreToolUse"][0]["hooks"][0]
    assert "'/.memkit/bin/memkit-hook' + $(if ($env:SystemRoot) { '.cmd' })) codex pre-tool" in codex["command"]
    copilot = json.loads((windows.home / ".copilot/hooks/memkit.json").read_text())["hooks"]["preToolUse"][0]
    assert r"& 'C:\users\Zoë O''Neil\.memkit\bin\memkit-hook.cmd' copilot-cli pre-tool" in copilot["powershell"]
    assert windows.script(DOCTORS_SHELLS).split() == ["powershell", "powershell"]

    windows.write(".memkit/knowledge/corrections/push.md", RULE)
    windows.memkit("list")
    push = {"command": "git pu`sh --force"}  # to `sh`, this is another command
    reply = windows.batch_hook("codex", "pre-tool", tool_name="Bash", tool_input=push)
    assert json.loads(reply.stdout)["hookSpecificOutput"]["permissionDecision"] == "deny"
    reply = windows.batch_hook("copilot-cli", "pre-tool", sessionId="live", toolName="powershell", toolArgs=push)
    assert json.loads(reply.stdout.splitlines()[-1])["permissionDecision"] == "deny"


def test_powershell_gets_a_module_when_memkit_is_not_on_the_path(pc):
    module = pc.home / "Documents/WindowsPowerShell/Modules/memkit/memkit.psm1"
    assert "($HOME + '/.local/bin/memkit.exe')" in module.read_text()
    checks = json.loads(pc.run(pc.python, "-m", "memkit", "doctor", "--json").stdout)["checks"]
    assert [check["ok"] for check in checks if check["name"] == "`memkit` by name"] == [True]


def test_git_bash_finds_memkit_after_a_session_start(pc):
    pc.batch_hook("claude-code", "session-start", env={"CLAUDE_ENV_FILE": rf"{pc.cwd}\environment.sh"})
    done = pc.in_bash(". ./environment.sh; command -v memkit")
    assert done.stdout == f"/c/users/{pc.home.name}/.memkit/bin/memkit\n", done.stderr


def test_doctor_passes_on_a_cold_start(windows):
    """Only Kiro's standalone hooks run in cmd.exe. The others need a shell that does not work under Wine."""
    windows.memkit("install", "--target", "kiro")
    for compiled in list((windows.home / "AppData/Local/memkit/venv/Lib/site-packages/memkit").rglob("*.pyc")):
        compiled.unlink()
    report = json.loads(windows.run(windows.python, "-B", "-m", "memkit", "doctor", "--json").stdout)
    assert {check["detail"] for check in report["checks"] if check["name"].startswith("Kiro: V3")} == {"ran"}


APPENDING = """
import os, subprocess, sys, time
from memkit.folder import files

path = os.path.abspath("lines")
if len(sys.argv) == 1:
    writers = [subprocess.Popen([sys.executable, __file__, str(number)]) for number in range(6)]
    sys.exit(max(writer.wait() for writer in writers))
files.write(f"{path}-ready/{sys.argv[1]}", b"")
while len(files.entries(f"{path}-ready")) < 6:
    time.sleep(0.01)
for number in range(500):
    files.append_line(path, f"{sys.argv[1]} {number}")
    files.read(path)
"""


def test_parallel_appends_keep_every_line(windows):
    windows.script(APPENDING)
    lines = (windows.project / "lines").read_text().splitlines()
    assert sorted(lines) == sorted(f"{writer} {number}" for writer in range(6) for number in range(500))


ADDING = """
import subprocess, sys

titles = sys.argv[1:]
writers = [subprocess.Popen([sys.executable, "-m", "memkit", "add", "domain", title]) for title in titles]
sys.exit(max(writer.wait() for writer in writers))
"""


def test_parallel_writers_keep_every_note(windows):
    titles = ["Invoices are monthly", "Staging resets nightly", "The queue is in Postgres", "Refunds need approval"]
    windows.script(ADDING, *titles)
    assert sorted(note["title"] for note in windows.json("list")["results"]) == sorted(titles)
    assert len(windows.json("log")["results"]) == len(titles)


HOLDING = """
import subprocess, sys, types
from memkit.cli.main import main
from memkit.folder import windows

held = open(sys.argv[1])
update = ["update", "invoices-are-monthly", "--body"]
refused = subprocess.run([sys.executable, "-m", "memkit", *update, "Never written."], capture_output=True, text=True)
print(refused.returncode, refused.stderr, flush=True)
windows.time = types.SimpleNamespace(sleep=lambda seconds: held.close())  # it is let go once memkit waits for it
sys.argv = ["memkit", *update, "Written after a wait."]
main()
"""


def test_a_note_that_is_held_open_is_waited_for_and_else_not_logged(home, windows):
    note = windows.json("add", "domain", "Invoices are monthly")
    printed = windows.script(HOLDING, note["path"])
    home.expect_traceback("PermissionError")
    assert printed.startswith("1 ")
    assert "invoices-are-monthly.md: Access is denied. Another program may have it open." in printed
    assert windows.json("show", note["id"])["body"] == "Written after a wait."
    assert [change["action"] for change in windows.json("log")["results"]] == ["update", "add"]


def test_uninstall_leaves_the_settings_as_they_were(windows):
    theirs = '\ufeff{\r\n    "model": "opus"\r\n}\r\n'
    settings = windows.write(".claude/settings.json", theirs)
    for host in ("claude-code", "kiro"):
        windows.memkit("install", "--target", host)
    assert "PowerShell(memkit add *)" in settings.read_text()
    windows.memkit("uninstall")
    assert settings.read_bytes() == theirs.encode()
    left = [path for name in (".claude", ".kiro") for path in (windows.home / name).rglob("*") if path.is_file()]
    assert left == [settings]


def test_the_launchers_say_when_python_is_gone(pc):
    scripts = pc.home / "AppData/Local/memkit/venv/Scripts"
    awkward = {"message": 'Run "R&D/100%"'}
    aside = scripts.rename(scripts.with_name("gone"))
    try:
        start = pc.batch_hook("claude-code", "session-start")
        own = pc.batch_hook("copilot-cli", "session-start", env={"MEMKIT_CANNOT_START": json.dumps(awkward)})
        others = [pc.batch_hook("kiro", event) for event in ("pre-tool", "prompt")]
        command = pc.run("cmd", "/d", "/c", r"..\..\.local\bin\memkit.cmd", "doctor")
    finally:
        aside.rename(scripts)
    notice = json.loads(start.stdout)["systemMessage"]
    assert start.returncode == 0
    assert "Memory is off" in notice
    assert (own.returncode, json.loads(own.stdout)) == (0, awkward)
    assert [(done.returncode, done.stdout, done.stderr) for done in others] == [(0, "", "")] * 2
    assert f'`py "C:/users/{pc.home.name}/.memkit/bin/repair.py"`' in notice
    assert command.returncode == 1
    assert command.stderr.startswith(notice.partition("C:/")[0])  # with no console, the name in the path is garbled


AT_A_TERMINAL = """
import os, sys, psutil
from memkit.hosts import caller

sys.stdin.isatty = sys.stdout.isatty = lambda: True
print(psutil.Process().parent().pid == os.getppid(), caller.is_person())
"""


def test_psutil_loads_and_a_parent_that_it_cannot_name_is_taken_for_an_agent(windows):
    """Wine lacks the call by which psutil learns a name."""
    assert windows.script(AT_A_TERMINAL).split() == ["True", "False"]
