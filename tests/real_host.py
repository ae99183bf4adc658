"""Running a real host against a scripted model, with loopback as its only network, and driving its terminal."""

import contextlib
import itertools
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from scratch_home import OUTER, REPOSITORY, require

DUMMY_KEY = "dummy-key-for-the-local-mock-api"
_RUN_SECONDS = 180
_runs = itertools.count()


def wait_for(condition, explain=lambda: "", seconds=90):
    end = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < end, explain()
        time.sleep(0.1)
    return found


class Terminal:
    """One program on a private tmux server."""

    def __init__(self, socket, env):
        self.socket = socket
        self.env = env

    def tmux(self, *arguments):
        command = ["tmux", "-u", "-f", "/dev/null", "-S", self.socket, *map(str, arguments)]
        return subprocess.run(command, env=self.env, capture_output=True, text=True).stdout

    def screen(self):
        return self.tmux("capture-pane", "-p", "-J")

    def wait(self, text):
        wait_for(lambda: text in self.screen(), self.screen)

    def press(self, key):
        self.tmux("send-keys", key)

    def answer(self, key="Enter"):
        time.sleep(1)  # a dialog ignores a key that comes as it opens
        self.press(key)

    def say(self, text):
        self.tmux("send-keys", "-l", text)
        self.wait(text[:30])
        time.sleep(0.4)  # an Enter that comes with the text is taken as part of a paste
        self.press("Enter")


def _runs_in(session):
    """Whether any process of this terminal session is still running."""
    for path in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            state, _parent, _group, its_session, *_ = path.read_text().rpartition(")")[2].split()
            if its_session == session and state != "Z":
                return True
    return False


@contextlib.contextmanager
def terminal(command, cwd, env):
    require(shutil.which("tmux"), "tmux")
    with tempfile.TemporaryDirectory(dir="/tmp") as short:  # a socket's path has a length limit
        opened = Terminal(f"{short}/tmux", {**env, "TERM": "xterm-256color"})
        opened.tmux("new-session", "-d", "-x", "170", "-y", "70", "-c", cwd, *command)
        session = opened.tmux("display-message", "-p", "#{pane_pid}").strip()
        try:
            yield opened
        finally:
            opened.tmux("kill-server")
            wait_for(lambda: not _runs_in(session))  # a host writes its settings as it ends


def find_program(title, variable, pattern):
    """A host's program: the one that the variable names, or else the pinned one in `.host/`."""
    pinned = next(REPOSITORY.glob(f".host/node_modules/{pattern}"), None)
    return str(require(OUTER.get(variable) or pinned, f"{title} in .host/ or {variable}"))


def _unshare_command():
    """What to put before a command, so that it runs in a network of its own."""
    command = ["unshare", "-n" if os.geteuid() == 0 else "-rn"]
    has_tools = shutil.which("ip") and shutil.which("unshare")
    works = has_tools and subprocess.run([*command, "true"]).returncode == 0
    require(works, "network namespaces (unshare and ip)")
    return command


class RealHost:
    """A `script` maps words of a prompt to the model's replies."""

    model_server: tuple[str, ...]  # a file in `rig/`, and any arguments that come before the script

    def __init__(self, home, program):
        self.home = home
        self.program = program
        self.unshare = _unshare_command()
        self.scratch = home.path / "tmp"  # some hosts trust TMPDIR, so the home must not be inside it
        self.scratch.mkdir(exist_ok=True)
        self.env = home.env | {"SHELL": "/bin/bash", "TMPDIR": str(self.scratch)}

    def beside_model(self, script, *command):
        """A command line that starts the model and then this command. `requests` follows the latest one."""
        self._log = self.home.write(f"tmp/requests-{next(_runs)}.jsonl", "")
        script_file = self.home.write(f"{self._log}.script", json.dumps(script))
        file, *arguments = self.model_server
        server = [sys.executable, str(REPOSITORY / "tests/rig" / file), *arguments]
        return [*self.unshare, *server, str(script_file), str(self._log), *command]

    def run(self, script, *command, cwd=None):
        done = subprocess.run(
            self.beside_model(script, *command),
            cwd=cwd or self.home.project,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=_RUN_SECONDS,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def in_terminal(self, script, *arguments, cwd=None):
        command = self.beside_model(script, self.program, *arguments)
        return terminal(command, cwd or self.home.project, self.env)

    @property
    def all_requests(self):
        whole_lines = self._log.read_text().split("\n")[:-1]  # the model may be writing the last one
        return [json.loads(line) for line in whole_lines]

    @property
    def requests(self):
        """The conversation's requests, without side requests such as the one for a title."""
        return [body for body in self.all_requests if body.get("tools")]

    def sent(self, number=-1):
        return json.dumps(self.requests[number], ensure_ascii=False)
