"""The real Copilot CLI, talking to a scripted model, with loopback as its only network."""

import contextlib
import itertools
import json
import os
import shutil
import subprocess
import sys

from real_host import terminal
from scratch_home import OUTER, REPOSITORY, require

_runs = itertools.count()


def tool(_name, **arguments):
    return {"type": "function", "function": {"name": _name, "arguments": json.dumps(arguments)}}


def bash(command):
    return tool("bash", command=command, description="Run it")


def patch(*lines):
    text = "\n".join(["*** Begin Patch", *lines, "*** End Patch", ""])
    return {"type": "custom", "custom": {"name": "apply_patch", "input": text}}


class Copilot:
    def __init__(self, home, unpacked):
        """The program unpacks a few hundred megabytes, so the tests share the folder `unpacked`."""
        found = OUTER.get("COPILOT_BIN") or next(
            REPOSITORY.glob(".host/node_modules/@github/copilot-linux-*/copilot"), None
        )
        self.program = str(require(found, "Copilot CLI in .host/ or COPILOT_BIN"))
        self.unshare = ["unshare", "-n" if os.geteuid() == 0 else "-rn"]
        has_tools = shutil.which("ip") and shutil.which("unshare")
        require(has_tools and not subprocess.run([*self.unshare, "true"]).returncode, "network namespaces")
        self.home = home
        (scratch := home.path / "tmp").mkdir(exist_ok=True)
        self.env = home.env | {
            "SHELL": "/bin/bash",
            "TMPDIR": str(scratch),  # the host trusts this folder, so the home must not be in it
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_MODEL": "claude-sonnet-4.6",
            "COPILOT_PROVIDER_API_KEY": "dummy-key-for-the-local-mock-api",
            "COPILOT_PKG_CACHE_HOME": str(unpacked),
        }
        quiet = {"autoUpdate": False, "banner": "never", "ide": {"autoConnect": False}}
        home.write(".copilot/settings.json", json.dumps(quiet))

    def beside_model(self, script, *command):
        """`script` maps words of a prompt to the model's replies."""
        self.log = self.home.write(f"tmp/chat-{next(_runs)}.jsonl", "")
        path = self.home.write(f"{self.log}.script", json.dumps(script))
        server = REPOSITORY / "tests/rig/chat_api.py"
        return [*self.unshare, sys.executable, str(server), str(path), str(self.log), *command]

    def run(self, script, *command, cwd=None):
        done = subprocess.run(
            self.beside_model(script, *command),
            cwd=cwd or self.home.project,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=180,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def headless(self, prompt, replies, *flags, cwd=None, script=None):
        return self.run({**(script or {}), prompt: replies}, self.program, *flags, "-p", prompt, cwd=cwd)

    @contextlib.contextmanager
    def interactive(self, script, *flags, cwd=None):
        cwd = cwd or self.home.project
        self.home.write(".copilot/config.json", json.dumps({"trustedFolders": [str(cwd)]}))
        with terminal(self.beside_model(script, self.program, *flags), cwd, self.env) as opened:
            opened.wait("? help")
            yield opened

    @property
    def requests(self):
        """The conversation's requests, without side requests such as the one for a title."""
        return [body for line in self.log.read_text().split("\n")[:-1] if (body := json.loads(line)).get("tools")]

    def sent(self, number=-1):
        return json.dumps(self.requests[number], ensure_ascii=False)

    def results(self):
        """The text of every tool result that reached the model."""
        messages = [message for body in self.requests for message in body["messages"] if message["role"] == "tool"]
        return list({message["tool_call_id"]: str(message["content"]) for message in messages}.values())

    def succeeded(self):
        """For each of those, whether it is of a command that ran and exited 0."""
        return ["completed with exit code 0>" in text for text in self.results()]
