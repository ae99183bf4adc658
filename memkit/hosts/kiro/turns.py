"""What Kiro's engines have in common: injected text, tool names, and conversations copied between stores."""

from __future__ import annotations

from typing import Any

from memkit.folder import files
from memkit.hosts.kiro import HOST
from memkit.text import jsontext
from memkit.text.digests import digest
from memkit.transcripts.prompts import without_tags
from memkit.transcripts.recorder import RUN_MARK, Recorder
from memkit.transcripts.source import text_of

REJECTIONS = ("The user rejected this tool call", "Tool use was denied by the user", "I deny this tool request")
INTERRUPTIONS = ("Response was interrupted by the user", "Tool uses were interrupted", "The user interrupted the tool")
_INJECTED = ("[memkit]", "[Session Start Hook Output]", "[AGENT SYSTEM PROMPT]", "[Subagent completion event]")


def metadata(path: str) -> dict[str, Any]:
    try:
        return dict(jsontext.loads((files.read(path) or b"{}").decode("utf-8", "replace")))
    except (ValueError, TypeError):
        return {}


def steered(text: str) -> list[str]:
    """The messages inside a notice that the person typed during a turn."""
    pieces = text.split("<user_message")[1:] if text.lstrip().startswith("[LIVE STEERING") else []
    return [piece.partition(">")[2].partition("</user_message>")[0].strip() for piece in pieces]


def persons_words(text: str) -> str:
    if text.lstrip().startswith("[LIVE STEERING"):
        return "\n".join(steered(text))
    text = without_tags(text, "HOOK_INSTRUCTION", "session_context", "system-reminder", "EnvironmentContext")
    if text.startswith("--- CONTEXT ENTRY BEGIN ---"):
        text = text.rpartition("--- CONTEXT ENTRY END ---")[2] if "--- CONTEXT ENTRY END ---" in text else ""
    text = text.strip().removeprefix("--- USER MESSAGE BEGIN ---").removesuffix("--- USER MESSAGE END ---").strip()
    return "" if text.startswith((*_INJECTED, *REJECTIONS, *INTERRUPTIONS)) else text


def said(recorder: Recorder, store: str, id: str, text: str, via: str = "", *, headless: bool = False) -> None:
    """Forks keep message ids. A V3 copy of a V2 session may not, so it is known by having the same prompts in order."""
    words, state = persons_words(text), recorder.state
    if not words:
        return
    state["thread"] = thread = digest(f"{state.get('thread', state.get('first_cwd'))} {words}")
    state["step"] = 0
    ref = recorder.said(f"kiro {id or thread} {words}", words, via, headless=headless or words.startswith(RUN_MARK))
    other = {"v2": "v3", "v3": "v2"}.get(store)
    if ref and other:
        recorder.add("delivered", f"{store} {thread}", "", of=ref, twin=digest(f"{other} {thread}"))


def key(recorder: Recorder, text: str) -> str:
    """A key for the agent's next step that is the same in every copy of the conversation."""
    state = recorder.state
    state["step"] = state.get("step", 0) + 1
    return f"kiro {state.get('thread')} {state['step']} {digest(text)}"


def reply(recorder: Recorder, text: str, final: bool | None, id: str = "") -> None:
    if text.startswith(INTERRUPTIONS):
        recorder.interrupted()
    elif text.strip():
        recorder.reply(f"kiro {id} reply" if id else key(recorder, text), text, final)


def call(recorder: Recorder, call_id: str, name: str, arguments: Any, id: str = "") -> None:
    action = HOST.read_action(name, arguments)
    kind, text = (
        ("command", action.command) if action.command else ("edit", "".join(write.path for write in action.writes))
    )
    started = recorder.state.setdefault("started", [])
    if text and call_id not in started:  # V3 may write a row for each state of a call
        started[:] = [*started[-49:], call_id]
        recorder.call(call_id, kind, text, f"kiro {id} {call_id}" if id else key(recorder, text))


def result(recorder: Recorder, call_id: str, output: str, *, failed: bool) -> None:
    if failed and output.removeprefix("Output:").lstrip().startswith(REJECTIONS):
        recorder.refused(call_id, by_person=True)
    elif failed:
        recorder.failed(call_id, output)
    else:
        recorder.succeeded(call_id)


def shell_result(recorder: Recorder, call_id: str, parts: list[Any], *, failed: bool) -> None:
    """A result of V2 or Classic. A command that fails still has the status "success"."""
    texts = []
    for part in parts:
        if isinstance(part, dict):
            failed = failed or str(part.get("exit_status", 0)).rpartition(" ")[2] != "0"
            texts += [text_of(part.get("stdout")), text_of(part.get("stderr"))]
        else:
            texts.append(text_of(part))
    result(recorder, call_id, "\n".join(texts).strip(), failed=failed)
