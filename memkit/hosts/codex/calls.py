"""Commands and edits in Codex's sessions: as items, or before those as the model's calls and their output."""

import os
import re
import shlex

from memkit.hosts.codex import PATCH_TOOL
from memkit.text import jsontext
from memkit.text.jsontext import JsonObject
from memkit.transcripts import patches
from memkit.transcripts.action import Action, Write, text_in
from memkit.transcripts.recorder import Recorder
from memkit.transcripts.source import text_of

_SHELL_TOOLS = ("exec_command", "shell", "shell_command", "container.exec")
_SCRIPT_FLAGS = ("-lc", "-c", "-Command")
_EXIT_CODE = r"(?m)^(?:Process exited with code|Exit code:) (-?\d+)$"
_HEAD_CHARS = 300  # of an output, in which the host says how the call ended


def _command_line(command: object) -> str:
    if not isinstance(command, list):
        return text_of(command)
    if len(command) > 1 and command[-2] in _SCRIPT_FLAGS:
        return str(command[-1])
    return shlex.join(command)


def folder_of(item: JsonObject) -> str:
    """Where a command ran. Codex gives it as a path or as a `file:` URL."""
    folder = text_in(item, "cwd")
    if not folder.startswith("file://"):
        return folder
    from urllib.parse import unquote

    path = unquote(folder.removeprefix("file://"))
    return os.path.normpath(re.sub(r"^/(?=[A-Za-z]:)", "", path))


def read_command_item(item: JsonObject, key: str, recorder: Recorder) -> None:
    """A command that the person runs with `!` is left out, because the agent did not run it."""
    if item.get("source") == "user_shell":
        return
    recorder.called(item["id"], Action(command=_command_line(item["command"])), key)
    if item.get("status") == "failed" and "exit_code" not in item:
        recorder.refused(item["id"], by_person=False)
    else:
        _close_item(item, recorder)


def read_change_item(item: JsonObject, key: str, recorder: Recorder) -> None:
    writes = []
    for path, change in item["changes"].items():
        writes.append(Write(path, text_in(change, "content", "unified_diff")))
        if moved_to := text_in(change, "move_path"):
            writes.append(Write(moved_to, ""))
    recorder.called(item["id"], Action(writes=tuple(writes)), key)
    _close_item(item, recorder)


def _close_item(item: JsonObject, recorder: Recorder) -> None:
    if item.get("status") == "declined":
        recorder.refused(item["id"], by_person=True)
    elif item.get("status") == "failed" or item.get("exit_code"):
        recorder.failed(item["id"], text_in(item, "aggregated_output", "stderr"))
    else:
        recorder.succeeded(item["id"])


def _patch_action(patch: str, cwd: str) -> Action:
    writes = [write._replace(path=os.path.join(cwd, write.path)) for write in patches.writes(patch)]
    return Action(writes=tuple(writes))


def action_of_call(call: JsonObject, cwd: str) -> Action:
    if call["type"] == "local_shell_call":
        given = call["action"]
    elif call["name"] == PATCH_TOOL:
        patch = call.get("input") or jsontext.loads(call["arguments"])["input"]
        return _patch_action(patch, cwd)
    elif call["name"] in _SHELL_TOOLS:
        given = jsontext.loads(call["arguments"])
    else:
        return Action()
    command = given.get("cmd") or given["command"]
    if isinstance(command, list) and command[0] == PATCH_TOOL:
        return _patch_action(command[-1], cwd)
    line = _command_line(command)
    if line.startswith(f"{PATCH_TOOL} "):
        return _patch_action(line, cwd)
    return Action(command=line)


def read_output(call_id: str, output: str, recorder: Recorder) -> None:
    head = output[:_HEAD_CHARS]
    status = re.search(_EXIT_CODE, head)
    if head.startswith('{"output":'):
        wrapped = jsontext.loads(output)
        _close_call(call_id, wrapped["metadata"]["exit_code"], wrapped["output"], recorder)
    elif status:
        _close_call(call_id, int(status[1]), output.partition("Output:\n")[2], recorder)
    elif "rejected by user" in head:
        recorder.refused(call_id, by_person=True)
    elif head.startswith("Success.") or "Process running" in head:
        recorder.succeeded(call_id)
    else:
        recorder.failed(call_id, output)


def _close_call(call_id: str, status: int, printed: str, recorder: Recorder) -> None:
    if status:
        recorder.failed(call_id, printed)
    else:
        recorder.succeeded(call_id)
