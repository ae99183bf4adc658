import json
import subprocess
import sys

import pytest

RUN = """
import os, sys
sys.argv[1:] = ["claude-code", {event!r}]
import memkit.hooks  # an editable install's own finder is not part of the test
slow = "pathlib dataclasses logging yaml jinja2 click typer rich subprocess"
sys.modules.update(dict.fromkeys(slow.split()))
from memkit.hooks.main import main
main()
"""


@pytest.mark.parametrize("event", ["session-start", "prompt", "pre-tool", "stop"])
def test_hooks_work_without_the_slow_imports(installed, event):
    installed.note("corrections/pnpm", "---\nguard: {command: npm install}\ncues: npm install\n---\n# Use pnpm")
    installed.configure("brief_chars: 5000")
    installed.context()
    installed.conversation("live").says("Always run the linter").runs("make lint")
    call = {"tool_name": "Bash", "tool_input": {"command": "npm install"}}
    payload = json.dumps({"session_id": "live", "prompt": "npm install it", **call}).encode()
    done = subprocess.run([sys.executable, "-c", RUN.format(event=event)], input=payload, capture_output=True)
    assert (done.stderr, installed.log) == (b"", "")
    assert b"linter" in installed.stored() if event == "stop" else b"Use pnpm" in done.stdout
