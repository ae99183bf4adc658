"""What a session's folder tells, besides its events."""

import os

from memkit.folder import files

EVENTS = "events.jsonl"
STORE = "session-state"
_CLIENT_KEY = "client_name:"
_TERMINAL = "github/cli"


def is_in_app(session_folder: str) -> bool:
    """Whether it was begun over ACP or the SDK, where an editor with a person in it looks just like a script.

    Hooks ask this, so the one key is read without a YAML parser.
    """
    text = files.read_utf8(os.path.join(session_folder, "workspace.yaml"))
    clients = [line.removeprefix(_CLIENT_KEY) for line in text.split("\n") if line.startswith(_CLIENT_KEY)]
    return any(client.strip(" \r'\"") != _TERMINAL for client in clients)


def events_file_number(session_folder: str) -> int:
    """It changes when `/rewind` replaces the file. 0 while there is none."""
    try:
        return os.stat(os.path.join(session_folder, EVENTS)).st_ino
    except OSError:
        return 0
