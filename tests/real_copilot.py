"""The real Copilot CLI, talking to a scripted model."""

import contextlib
import json

from real_host import DUMMY_KEY, RealHost, find_program


def tool(_name, **arguments):
    return {"type": "function", "function": {"name": _name, "arguments": json.dumps(arguments)}}


def bash(command):
    return tool("bash", command=command, description="Run it")


def patch(*lines):
    text = "\n".join(["*** Begin Patch", *lines, "*** End Patch", ""])
    return {"type": "custom", "custom": {"name": "apply_patch", "input": text}}


class Copilot(RealHost):
    model_server = ("chat_api.py",)

    def __init__(self, home, unpacked):
        """The program unpacks a few hundred megabytes, so the tests share the folder `unpacked`."""
        super().__init__(home, find_program("Copilot CLI", "COPILOT_BIN", "@github/copilot-linux-*/copilot"))
        self.env |= {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_MODEL": "claude-sonnet-4.6",
            "COPILOT_PROVIDER_API_KEY": DUMMY_KEY,
            "COPILOT_PKG_CACHE_HOME": str(unpacked),
        }
        quiet = {"autoUpdate": False, "banner": "never", "ide": {"autoConnect": False}}
        home.write(".copilot/settings.json", json.dumps(quiet))

    def headless(self, prompt, replies, *flags, cwd=None, script=None):
        return self.run({**(script or {}), prompt: replies}, self.program, *flags, "-p", prompt, cwd=cwd)

    @contextlib.contextmanager
    def interactive(self, script, *flags, cwd=None):
        cwd = cwd or self.home.project
        self.home.write(".copilot/config.json", json.dumps({"trustedFolders": [str(cwd)]}))
        with self.in_terminal(script, *flags, cwd=cwd) as opened:
            opened.wait("? help")
            yield opened

    def results(self):
        """The text of every tool result that reached the model."""
        messages = [message for body in self.requests for message in body["messages"] if message["role"] == "tool"]
        return list({message["tool_call_id"]: str(message["content"]) for message in messages}.values())

    def succeeded(self):
        """For each tool result, whether its command ran and exited 0."""
        return ["completed with exit code 0>" in text for text in self.results()]
