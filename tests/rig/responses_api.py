"""Run a command beside a scripted stand-in for the Responses API, inside a network namespace that has only loopback.

    unshare -n python responses_api.py PORT SCRIPT.json REQUESTS.jsonl COMMAND...

A script maps words of the newest prompt to the replies that follow it, each a text or a tool call. In a call, `{refs}`
stands for the refs that `memkit pending` printed earlier in the conversation. Any other request is answered with "ok".
"""

import contextlib
import json
import re
import socket
import subprocess
import sys
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def text_of(item):
    content = item.get("content") or item.get("output") or ""
    if isinstance(content, str):
        return content
    return "\n".join(part.get("text") or part.get("encrypted_content", "") for part in content)


def tool_names(body):
    tools = [tool for holder in (body, *body["input"]) for tool in holder.get("tools") or []]
    return {inner.get("name", "") for tool in tools for inner in tool.get("tools", [tool])}


def is_turn(body):
    """Not so for compaction, and for requests that want JSON, such as the title's."""
    return bool(tool_names(body)) and "format" not in (body.get("text") or {})


def scripted_reply(script, body):
    given = 0
    for item in reversed(body["input"]):
        if item.get("role") == "user" or item.get("type") == "agent_message":
            for trigger, replies in script.items():
                if trigger in text_of(item):
                    return replies[given] if given < len(replies) else "ok"
            if item.get("role") == "user" and not text_of(item).startswith("<"):  # tagged text is the host's
                break
        elif item.get("role") == "assistant" or item.get("type", "").endswith("_call"):
            given += 1
    return "ok"


def output_item(reply, offered):
    """Most models reach the shell and the patch tool only from JavaScript, through one `exec` tool."""
    key = uuid.uuid4().hex
    if isinstance(reply, str):
        content = [{"type": "output_text", "text": reply}]
        return {"type": "message", "id": f"msg_{key}", "role": "assistant", "content": content}
    name, arguments = reply["name"], reply["arguments"]
    if name not in offered and "exec" in offered:
        name, arguments = "exec", f"text(await tools.{name}({json.dumps(arguments)}));"
    call = {"name": name, "namespace": reply.get("namespace"), "call_id": f"call_{key}"}
    if isinstance(arguments, str):
        return {"type": "custom_tool_call", "id": f"ctc_{key}", "input": arguments, **call}
    return {"type": "function_call", "id": f"fc_{key}", "arguments": json.dumps(arguments), **call}


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        reply = "ok"
        if is_turn(body):
            with self.server.lock, open(self.server.log, "a") as log:
                print(json.dumps(body), file=log)
            refs = " ".join(dict.fromkeys(re.findall(r"\[([0-9a-f]{12})\]", json.dumps(body["input"]))))
            reply = json.loads(json.dumps(scripted_reply(self.server.script, body)).replace("{refs}", refs))
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        response = {"id": f"resp_{uuid.uuid4().hex}"}
        usage = {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}
        with contextlib.suppress(ConnectionError):  # the turn was interrupted
            self.event("response.created", response=response)
            self.event("response.output_item.done", item=output_item(reply, tool_names(body)))
            self.event("response.completed", response={**response, "usage": usage})

    def event(self, kind, **fields):
        self.wfile.write(f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n".encode())


port, script, log, *command = sys.argv[1:]
subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
assert [name for _, name in socket.if_nameindex() if name.startswith(("eth", "en", "wl"))] == []
server = ThreadingHTTPServer(("127.0.0.1", int(port)), Handler)
with open(script, encoding="utf-8") as file:
    server.script, server.log, server.lock = json.load(file), log, threading.Lock()
threading.Thread(target=server.serve_forever, daemon=True).start()
sys.exit(subprocess.run(command).returncode)
