"""Claude Code's payloads and replies."""

import os

from memkit.folder import files
from memkit.hosts.claude_code import HOST, SDK_ENTRYPOINTS, other_programs

from .. import payload, replies
from ..event import Event, Reply
from . import Adapter, Call, Output


def _is_headless() -> bool:
    attended = os.environ.get("CLAUDE_CODE_SESSION_ATTENDED")
    if attended:
        return attended == "0"
    return os.environ.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk")


def _put_on_path(folder: str) -> None:
    """Let the agent's shell run `memkit` by name, whatever the user's PATH."""
    script = os.environ.get("CLAUDE_ENV_FILE")
    if not script or not os.path.isdir(folder):
        return
    escaped = files.posix_path(folder).replace("'", "'\\''")
    line = f"export PATH='{escaped}':\"$PATH\""
    try:
        if line.encode() not in (files.read(script) or b""):
            files.append_line(script, line)
    except OSError:
        return


class ClaudeCode:
    def receive(self, call: Call) -> Event | None:
        """Gives no event for a prompt that the host itself wrote, or to another program that runs its hooks."""
        if other_programs.started_hook(call.payload):
            return None
        event = payload.to_event(HOST, call.name, call.payload)
        if _is_headless():
            event = event._replace(attended=False, in_app=os.environ.get("CLAUDE_CODE_ENTRYPOINT") in SDK_ENTRYPOINTS)
        if not event.prompt.lstrip().startswith("<"):
            return event
        from memkit.hosts.claude_code.prompts import persons_words

        words = persons_words(event.prompt)[0]
        if not words:
            return None
        return event._replace(prompt=words)

    def respond(self, call: Call, reply: Reply) -> Output:
        if call.name == "session-start":
            _put_on_path(call.memory.path("bin"))
        return Output(replies.as_json(call.name, reply))


ADAPTER: Adapter = ClaudeCode()
