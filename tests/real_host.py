"""The real Claude Code, talking to a scripted model, with loopback as its only network."""

import contextlib
import itertools
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time

from scratch_home import OUTER, REPOSITORY, SYSTEM_PATH, require

KEY = "dummy-key-for-the-local-mock-api"
_runs = itertools.count()


def tool(_name, **arguments):
    return {"type": "tool_use", "name": _name, "input": arguments}


def bash(command):
    return tool("Bash", command=command)


def wait_for(condition, explain=lambda: "", seconds=90):
    end = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < end, explain()
        time.sleep(0.1)
    return found


class Terminal:
    """One program on a private tmux server."""

    def __init__(self, socket, env):
        self.socket, self.env = socket, env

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


@contextlib.contextmanager
def terminal(command, cwd, env):
    require(shutil.which("tmux"), "tmux")
    with tempfile.TemporaryDirectory(dir="/tmp") as short:  # a socket's path has a length limit
        opened = Terminal(f"{short}/tmux", {**env, "TERM": "xterm-256color"})
        opened.tmux("new-session", "-d", "-x", "170", "-y", "70", "-c", cwd, *command)
        try:
            yield opened
        finally:
            opened.tmux("kill-server")


class Claude:
    def __init__(self, home):
        found = OUTER.get("CLAUDE_BIN") or next(
            REPOSITORY.glob(".host/node_modules/@anthropic-ai/claude-code-linux-*/claude"), None
        )
        self.program = str(require(found, "Claude Code in .host/ or CLAUDE_BIN"))
        self.unshare = ["unshare", "-n" if os.geteuid() == 0 else "-rn"]
        isolated = (
            shutil.which("ip") and shutil.which("unshare") and not subprocess.run([*self.unshare, "true"]).returncode
        )
        require(isolated, "network namespaces (unshare and ip)")
        self.home = home
        (scratch := home.path / "tmp").mkdir(exist_ok=True)
        self.env = home.env | {
            "PATH": SYSTEM_PATH,  # memkit is not on it: the session-start hook has to mend that
            "SHELL": "/bin/bash",
            "TMPDIR": str(scratch),
            "CLAUDE_CODE_TMPDIR": str(scratch),
            "ANTHROPIC_API_KEY": KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
        }

    def beside_model(self, script, *command):
        """`script` maps words of a prompt to the model's replies."""
        self.log = self.home.write(f"tmp/requests-{next(_runs)}.jsonl", "")
        path = self.home.write(f"{self.log}.script", json.dumps(script))
        return [
            *self.unshare,
            sys.executable,
            str(REPOSITORY / "tests/rig/serve.py"),
            str(path),
            str(self.log),
            *command,
        ]

    def headless(self, prompt, replies, *flags, cwd=None, script=None):
        command = self.beside_model({**(script or {}), prompt: replies}, self.program, "-p", prompt, *flags)
        done = subprocess.run(
            command,
            cwd=cwd or self.home.project,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=180,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    @contextlib.contextmanager
    def interactive(self, script, cwd=None, mode="default"):
        cwd = cwd or self.home.project
        answers = {
            "hasCompletedOnboarding": True,
            "theme": "dark",
            "projects": {str(cwd): {"hasTrustDialogAccepted": True}},
        }
        self.home.write(
            ".claude.json", json.dumps(answers | {"customApiKeyResponses": {"approved": [KEY[-20:]], "rejected": []}})
        )
        command = [self.program, "--permission-mode", mode]
        with terminal(self.beside_model(script, *command), cwd, self.env) as opened:
            opened.wait("❯")
            yield opened

    @property
    def requests(self):
        """The conversation's requests, without side requests such as the one for a title."""
        return [body for line in self.log.read_text().split("\n")[:-1] if (body := json.loads(line)).get("tools")]

    def sent(self, number=-1):
        return json.dumps(self.requests[number], ensure_ascii=False)

    def results(self):
        """Every tool result that reached the model, as (failed, text)."""
        blocks = {
            block["tool_use_id"]: block
            for body in self.requests
            for message in body["messages"]
            for block in (message["content"] if isinstance(message["content"], list) else [])
            if block["type"] == "tool_result"
        }
        return [(bool(block.get("is_error")), str(block["content"])) for block in blocks.values()]
