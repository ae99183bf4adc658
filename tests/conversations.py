"""Writing Claude Code transcripts, a record at a time."""

import itertools
import json
import time

REJECTED = "The user doesn't want to proceed with this tool use. The tool use was rejected."
_ids = itertools.count(1)


def stamp(days_ago=0):
    return time.strftime("%Y-%m-%dT%H:%M:%S.000Z", time.gmtime(time.time() - days_ago * 86400))


class Conversation:
    def __init__(self, path, cwd, days_ago=0, **common):
        self.path = path
        self.days_ago = days_ago
        self.common = {"cwd": cwd, "sessionId": path.stem, "gitBranch": "main", "entrypoint": "cli", **common}
        path.parent.mkdir(parents=True, exist_ok=True)

    def raw(self, **record):
        with self.path.open("a") as file:
            file.write(json.dumps({"timestamp": stamp(self.days_ago), **record}, separators=(",", ":")) + "\n")
        return self

    def record(self, kind, **fields):
        own = {"isSidechain": False, "type": kind, **fields, "uuid": f"u{next(_ids)}"}
        common = {key: value for key, value in self.common.items() if key not in fields}
        return self.raw(**own, **common)

    def says(self, content, **fields):
        return self.record("user", message={"role": "user", "content": content}, **fields)

    def replies(self, text, stop="end_turn"):
        return self.record(
            "assistant", message={"role": "assistant", "content": [{"type": "text", "text": text}], "stop_reason": stop}
        )

    def calls(self, name, **given):
        self.call = f"toolu_{next(_ids)}"
        block = {"type": "tool_use", "id": self.call, "name": name, "input": given}
        return self.record("assistant", message={"role": "assistant", "content": [block], "stop_reason": "tool_use"})

    def result(self, content="", error=False, **fields):
        block = {"tool_use_id": self.call, "type": "tool_result", "content": content, "is_error": error}
        return self.says([block], **fields)

    def runs(self, command, output="", error=False):
        return self.calls("Bash", command=command).result(output, error)

    def edits(self, path):
        return self.calls("Edit", file_path=f"{self.common['cwd']}/{path}", new_string="x").result("Updated.")

    def rejects(self, feedback):
        return self.result(f"{REJECTED} To tell you how to proceed, the user said:\n{feedback}", True)

    def queue(self, operation, content=None):
        return self.raw(type="queue-operation", operation=operation, **({"content": content} if content else {}))

    def attaches(self, prompt, **fields):
        return self.record(
            "attachment", attachment={"type": "queued_command", "prompt": prompt, "commandMode": "prompt", **fields}
        )

    def fork(self, session):
        """The host copies the conversation's records, and none of the bookkeeping."""
        child = Conversation(self.path.with_stem(session), self.common["cwd"])
        for record in map(json.loads, self.path.read_text().splitlines()):
            if "uuid" in record:
                child.raw(**{**record, "sessionId": session})
        return child
