"""Run a command beside a scripted Chat Completions endpoint, inside a network namespace that has only loopback.

    unshare -n python chat_api.py SCRIPT.json REQUESTS.jsonl COMMAND...

The script maps words of a prompt to the replies that follow it. The newest user message that holds such words picks
the list, and the number of replies since then picks the reply, so resumed sessions and subagents work. A reply is
text or a tool call. In a call, `{refs}` stands for the refs that `memkit pending` printed earlier.
"""

import json
import os
import re
import socket
import subprocess
import sys
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def scripted_reply(script, body):
    if not body.get("tools"):  # a title or a summary
        return "ok"
    replies_since = 0
    for message in reversed(body["messages"]):
        replies_since += message["role"] == "assistant"
        for words, replies in script.items():
            if message["role"] == "user" and words in str(message["content"]):
                return replies[replies_since] if replies_since < len(replies) else "ok"
    return "ok"


def completion(body, reply):
    message, ending = {"role": "assistant", "content": reply}, "stop"
    if isinstance(reply, dict):
        refs = " ".join(dict.fromkeys(re.findall(r"\[([0-9a-f]{12})\]", json.dumps(body["messages"]))))
        call = {"index": 0, "id": f"call_{uuid.uuid4().hex}", **json.loads(json.dumps(reply).replace("{refs}", refs))}
        message, ending = {"role": "assistant", "content": "", "tool_calls": [call]}, "tool_calls"
    kind, key = ("chat.completion.chunk", "delta") if body.get("stream") else ("chat.completion", "message")
    return {
        "id": f"chatcmpl-{uuid.uuid4().hex}",
        "created": 0,
        "object": kind,
        "model": body["model"],
        "choices": [{"index": 0, key: message, "finish_reason": ending}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110},
    }


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        with self.server.lock, open(self.server.log, "a", encoding="utf-8") as file:
            file.write(json.dumps(body) + "\n")
        text, kind = json.dumps(completion(body, scripted_reply(self.server.script, body))), "application/json"
        if body.get("stream"):
            text, kind = f"data: {text}\n\ndata: [DONE]\n\n", "text/event-stream"
        self.send_response(200)
        self.send_header("content-type", kind)
        self.end_headers()
        self.wfile.write(text.encode())


script_path, log, *command = sys.argv[1:]
assert [name for _, name in socket.if_nameindex() if name.startswith(("eth", "en", "wl"))] == []
subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
with open(script_path, encoding="utf-8") as script_file:
    server.script, server.log, server.lock = json.load(script_file), log, threading.Lock()
threading.Thread(target=server.serve_forever, daemon=True).start()
url = f"http://127.0.0.1:{server.server_port}/v1"
sys.exit(subprocess.run(command, env={**os.environ, "COPILOT_PROVIDER_BASE_URL": url}).returncode)
