"""What memkit says when it cannot start."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from memkit import hosts
from memkit.installer import hosts as installers

INSTALL = ("install", "--target", "claude-code")
REPAIR = "`~/.memkit/bin/memkit upgrade`"


def lose_interpreter(python):
    os.remove(python.executable)


def lose_package(python):
    (package,) = Path(python.executable).parent.parent.glob("lib/*/site-packages/memkit")
    shutil.rmtree(package)


def lose_shared_library(python):
    os.remove(python.executable)
    Path(python.executable).write_text("#!/bin/sh\necho 'dyld: Library not loaded' >&2\nexit 134\n")
    os.chmod(python.executable, 0o755)


def by_name(home, *arguments):
    return subprocess.run(["memkit", *arguments], env=home.env, capture_output=True, text=True)


def shown_by(name, output):
    """The text that this host takes from a hook's output."""
    if name == "kiro":
        instruction, notice = output.splitlines()
        assert "The user has not seen this" in instruction
        return notice
    reply = json.loads(output)
    if name == "copilot-cli":
        assert reply["type"] == "progress"
        return reply["message"]
    return reply["systemMessage"]


@pytest.mark.parametrize("name", hosts.NAMES)
def test_every_hosts_session_start_names_the_repair(home, python, name):
    home.run("install", "--target", name)
    lose_interpreter(python)
    installer = installers.load(name)
    for command in installer.hook_commands(installer.host.folders()[0]):
        done = home.shell(command.line, {})
        assert (done.returncode, done.stderr) == (0, b"")
        if command.event == "session-start":
            assert REPAIR in shown_by(name, done.stdout.decode())
            assert home.shell(command.line, {}, {"MEMKIT_OFF": "1"}).stdout == b""
        else:
            assert done.stdout == b""


@pytest.mark.parametrize("lose", [lose_interpreter, lose_package, lose_shared_library])
def test_commands_say_what_the_session_start_says(installed, python, lose):
    lose(python)
    notice = installed.hook("SessionStart")["systemMessage"]
    assert REPAIR in notice
    commands = ["doctor", "uninstall", "install"]
    if lose is not lose_shared_library:  # only the commands that set memkit up spend time on a trial start
        commands.append("list")
    for command in commands:
        done = by_name(installed, command)
        assert (done.returncode, done.stderr.strip()) == (1, notice)
    report = json.loads(by_name(installed, "doctor", "--json").stdout)
    assert not report["ok"] and REPAIR in report["checks"][0]["fix"]
    if lose is lose_package:
        installed.expect_traceback("No module named 'memkit")


def test_with_no_python_at_all_the_repair_says_what_to_install(home, python):
    home.run(*INSTALL, env={"MEMKIT_HOME": home.path / 'Jo\'s "memory" $x'})
    lose_interpreter(python)
    command = re.search("`(.*)`", home.hook("SessionStart")["systemMessage"])[1]
    done = home.shell(command, b"")
    assert done.returncode == 1 and b"Install Python 3.11 or later, or uv" in done.stderr
