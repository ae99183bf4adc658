"""The real Codex, talking to a scripted model, with loopback as its only network."""

import contextlib
import itertools
import json
import os
import shutil
import subprocess
import sys

from real_host import terminal
from scratch_home import OUTER, REPOSITORY, require

PORT = 8417  # in a network of its own
CONFIG = """\
model_provider = "mock"
check_for_update_on_startup = false

[model_providers.mock]
name = "mock"
base_url = "http://127.0.0.1:{port}/v1"
env_key = "MOCK_API_KEY"

[analytics]
enabled = false

[features]
daemon_auto_start = false

# The scratch home may be in /tmp, where the sandbox would otherwise let a command write.
[sandbox_workspace_write]
exclude_slash_tmp = true

[projects."{project}"]
trust_level = "trusted"
"""
_runs = itertools.count()


def shell(command, **options):
    return {"name": "exec_command", "arguments": {"cmd": command, **options}}


def patch(body):
    return {"name": "apply_patch", "arguments": f"*** Begin Patch\n{body}\n*** End Patch\n"}


def spawn(**arguments):
    return {"name": "spawn_agent", "namespace": "collaboration", "arguments": arguments}


class Codex:
    """memkit is installed, and its hooks are not yet trusted."""

    def __init__(self, home):
        found = OUTER.get("CODEX_BIN") or next(
            REPOSITORY.glob(".host/node_modules/@openai/codex-linux-*/vendor/*/bin/codex"), None
        )
        self.program = str(require(found, "Codex in .host/ or CODEX_BIN"))
        self.unshare = ["unshare", "-n" if os.geteuid() == 0 else "-rn"]
        has_tools = shutil.which("ip") and shutil.which("unshare")
        require(has_tools and not subprocess.run([*self.unshare, "true"]).returncode, "network namespaces")
        self.home = home
        (scratch := home.path / "tmp").mkdir(exist_ok=True)
        self.env = home.env | {"SHELL": "/bin/bash", "TMPDIR": str(scratch), "MOCK_API_KEY": "dummy"}
        home.repository("shop", "git@example.com:acme/shop.git")
        home.write(".profile", 'PATH="$HOME/.local/bin:$PATH"\n')
        home.write(".codex/config.toml", CONFIG.format(port=PORT, project=home.project))
        home.run("install", "--target", "codex")

    def beside_model(self, script, *command):
        """`script` maps words of a prompt to the model's replies."""
        self.log = self.home.write(f"tmp/codex-requests-{next(_runs)}.jsonl", "")
        path = self.home.write(f"{self.log}.script", json.dumps(script))
        rig = REPOSITORY / "tests/rig/responses_api.py"
        return [*self.unshare, sys.executable, str(rig), str(PORT), str(path), str(self.log), *command]

    def run(self, script, *command):
        options = {"cwd": self.home.project, "env": self.env, "stdin": subprocess.DEVNULL, "timeout": 180}
        done = subprocess.run(self.beside_model(script, *command), capture_output=True, text=True, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def headless(self, prompt, replies):
        return self.run({prompt: replies}, self.program, "exec", prompt)

    @contextlib.contextmanager
    def interactive(self, script, *, trusting=False):
        """With `trusting`, the person first accepts the hooks, as the installer tells them to."""
        with terminal(self.beside_model(script, self.program), self.home.project, self.env) as opened:
            if trusting:
                opened.wait("Hooks need review")
                opened.wait("2. Trust all and continue")
                opened.press("Down")
                opened.wait("› 2. Trust all and continue")
                opened.press("Enter")
            opened.wait("for agents")  # the prompt box shows before it is ready, and this footer after
            yield opened

    @property
    def requests(self):
        return [json.loads(line) for line in self.log.read_text().split("\n")[:-1]]

    def sent(self, number=-1):
        return json.dumps(self.requests[number], ensure_ascii=False)

    def results(self):
        """Every tool result that reached the model."""
        items = [item for body in self.requests for item in body["input"]]
        return list({item["call_id"]: str(item["output"]) for item in items if "output" in item}.values())
