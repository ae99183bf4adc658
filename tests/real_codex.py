"""The real Codex, talking to a scripted model."""

import contextlib

from real_host import DUMMY_KEY, RealHost, find_program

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


def shell(command, **options):
    return {"name": "exec_command", "arguments": {"cmd": command, **options}}


def patch(body):
    return {"name": "apply_patch", "arguments": f"*** Begin Patch\n{body}\n*** End Patch\n"}


def spawn(**arguments):
    return {"name": "spawn_agent", "namespace": "collaboration", "arguments": arguments}


class Codex(RealHost):
    """memkit is installed, and its hooks are not yet trusted."""

    model_server = ("responses_api.py", str(PORT))

    def __init__(self, home):
        super().__init__(home, find_program("Codex", "CODEX_BIN", "@openai/codex-linux-*/vendor/*/bin/codex"))
        self.env["MOCK_API_KEY"] = DUMMY_KEY
        home.repository("shop", "git@example.com:acme/shop.git")
        home.write(".profile", 'PATH="$HOME/.local/bin:$PATH"\n')
        home.write(".codex/config.toml", CONFIG.format(port=PORT, project=home.project))
        home.run("install", "--target", "codex")

    def headless(self, prompt, replies):
        return self.run({prompt: replies}, self.program, "exec", prompt)

    @contextlib.contextmanager
    def interactive(self, script, *, trusting=False):
        """With `trusting`, the person first accepts the hooks, as the installer tells them to."""
        with self.in_terminal(script) as opened:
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
        """All of them, since Codex may list its tools inside `input`."""
        return self.all_requests

    def results(self):
        """Every tool result that reached the model."""
        items = [item for body in self.requests for item in body["input"]]
        return list({item["call_id"]: str(item["output"]) for item in items if "output" in item}.values())
