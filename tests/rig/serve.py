"""Run a command beside the scripted model, inside a network namespace that has only loopback.

    unshare -n python serve.py SCRIPT.json REQUESTS.jsonl COMMAND...

In a tool call's text, `{refs}` stands for the refs that `memkit pending` printed earlier in the conversation.
"""

import json
import os
import re
import socket
import subprocess
import sys

from mock_api import MockAPI


class Model(MockAPI):
    def reply(self, body):
        refs = " ".join(dict.fromkeys(re.findall(r"\[([0-9a-f]{12})\]", json.dumps(body["messages"]))))
        return json.loads(json.dumps(super().reply(body)).replace("{refs}", refs))


script, log, *command = sys.argv[1:]
subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
assert [name for _, name in socket.if_nameindex() if name.startswith(("eth", "en", "wl"))] == []
with open(script, encoding="utf-8") as file:
    model = Model(json.load(file), log).start()
sys.exit(subprocess.run(command, env={**os.environ, "ANTHROPIC_BASE_URL": model.url}).returncode)
