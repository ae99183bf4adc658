"""The real Claude Code, talking to a scripted model."""

import contextlib
import json

from real_host import DUMMY_KEY, RealHost, find_program
from scratch_home import SYSTEM_PATH


def tool(_name, **arguments):
    return {"type": "tool_use", "name": _name, "input": arguments}


def bash(command):
    return tool("Bash", command=command)


class Claude(RealHost):
    model_server = ("serve.py",)

    def __init__(self, home):
        super().__init__(home, find_program("Claude Code", "CLAUDE_BIN", "@anthropic-ai/claude-code-linux-*/claude"))
        self.env |= {
            "PATH": SYSTEM_PATH,  # memkit is not on it, so the session-start hook has to add it
            "CLAUDE_CODE_TMPDIR": str(self.scratch),
            "ANTHROPIC_API_KEY": DUMMY_KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
        }

    def headless(self, prompt, replies, *flags, cwd=None, script=None):
        return self.run({**(script or {}), prompt: replies}, self.program, "-p", prompt, *flags, cwd=cwd)

    @contextlib.contextmanager
    def interactive(self, script, cwd=None, mode="default"):
        cwd = cwd or self.home.project
        answers = {
            "hasCompletedOnboarding": True,
            "theme": "dark",
            "projects": {str(cwd): {"hasTrustDialogAccepted": True}},
            "customApiKeyResponses": {"approved": [DUMMY_KEY[-20:]], "rejected": []},
        }
        self.home.write(".claude.json", json.dumps(answers))
        with self.in_terminal(script, "--permission-mode", mode, cwd=cwd) as opened:
            opened.wait("❯")
            yield opened

    def results(self):
        """Every tool result that reached the model, as (failed, text)."""
        messages = [message for body in self.requests for message in body["messages"]]
        blocks = [block for message in messages if isinstance(message["content"], list) for block in message["content"]]
        by_call = {block["tool_use_id"]: block for block in blocks if block["type"] == "tool_result"}
        return [(bool(block.get("is_error")), str(block["content"])) for block in by_call.values()]
