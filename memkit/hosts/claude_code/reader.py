"""Claude Code's transcripts, from version 1.0 on. Subagents' own files are not read: no person speaks in them."""

from __future__ import annotations

import os
from typing import Any

from memkit.folder import files
from memkit.hosts.claude_code import HOST
from memkit.hosts.claude_code.prompts import persons_words, without_inserts
from memkit.hosts.readers import Cache
from memkit.text import jsontext
from memkit.text.digests import digest
from memkit.text.redact import clean
from memkit.transcripts.recorder import SAID_CHARS, Recorder
from memkit.transcripts.source import Source, text_of

_BOOKKEEPING = frozenset(
    """progress summary api-request api-request-blob api-request-shape api-request-route atis-latch call-started
    declined-call tools-used cost-state last-prompt mode permission-mode custom-title ai-title agent-name agent-color
    file-history-snapshot file-history-delta bridge-session pr-link worktree-state tag""".split()
)
_SKIPPED_OPENINGS = tuple(b'{"type":"%s",' % kind.encode() for kind in _BOOKKEEPING)
_THINKING = b'"role":"assistant","content":[{"type":"thinking"'
_ATTACHMENT = b',"attachment":{"type":"'
_PROGRESS = b'"type":"progress","data":'
_PLAIN_RESULT = b'"type":"user","message":{"role":"user","content":[{"tool_use_id":"'
_PLAN_OPENING = "Implement the following plan:"
_REJECTED = "The user doesn't want to"
_FEEDBACK_OPENINGS = ("the user said:\n", "reason for the rejection: ")
_FEEDBACK_TRAILER = "\n\nNote: The user's next message"


def discover(folders: list[str], session: str, cache: Cache) -> list[Source]:
    found: list[Source] = []
    for folder in [entry for root in folders for entry in files.entries(os.path.join(root, "projects"))]:
        if session:
            paths = [os.path.join(folder.path, f"{files.safe_name(session)}.jsonl")]
        else:
            paths = [entry.path for entry in files.entries(folder.path) if not entry.name.startswith("agent-")]
        found += [source for path in paths if (source := open_named(path))]
    return found


def open_named(path: str) -> Source | None:
    if not path.endswith(".jsonl") or not os.path.isfile(path):
        return None
    return Transcript(path, os.path.basename(path).removesuffix(".jsonl"), os.stat(path))


def _from_machine(record: dict[str, Any]) -> bool:
    origin = record.get("origin")
    return bool(
        record.get("isMeta")
        or record.get("isCompactSummary")
        or record.get("isVisibleInTranscriptOnly")
        or record.get("promptSource") == "system"
        or (isinstance(origin, dict) and origin.get("kind") not in (None, "human"))
    )


class Transcript(Source):
    host = "claude-code"
    envelope = 600

    def skim(self, line: bytes, recorder: Recorder) -> bool:
        """Bookkeeping and the output of tools that worked are two thirds of a transcript, and need no parsing.

        Quotes inside JSON strings are escaped, so these marks cannot come from anyone's text.
        """
        if line.startswith(_SKIPPED_OPENINGS):
            return True
        head = line[:700]
        mark = head.find(_PLAIN_RESULT)
        if mark < 0:
            if _THINKING in head:
                return b'"},{"' not in line
            if (mark := head.find(_ATTACHMENT)) >= 0:
                return not head.startswith(b"queued_command", mark + len(_ATTACHMENT)) and mark < 200
            return _PROGRESS in head and b'"message":' not in head.partition(_PROGRESS)[0]
        start = mark + len(_PLAIN_RESULT)
        call = head[start : head.find(b'"', start)].decode("ascii", "replace")
        end = line.find(b'}]},"', start)
        waiting = recorder.calls.get(call)
        if (waiting and waiting[0] not in ("command", "edit")) or end < 0 or b'"isSidechain":false' not in head:
            return False
        if line.find(b'"is_error":true', start, end) >= 0 or line.find(b'},{"', start, end) >= 0:
            return False
        if waiting:
            moment = line.find(b'"timestamp":"') + 13
            if moment < 13:
                return False
            recorder.at(line[moment : moment + 40].partition(b'"')[0].decode("ascii", "replace"))
        recorder.succeeded(call)
        recorder.state["chars"] = recorder.state.get("chars", 0) + end - start
        return True

    def record(self, record: dict[str, Any], recorder: Recorder) -> bool | None:
        kind = record["type"]
        if kind in _BOOKKEEPING or record.get("isSidechain"):
            return None
        recorder.at(record.get("timestamp"))
        if kind == "queue-operation":
            self._queue(record, recorder)
        elif kind == "attachment":
            self._attachment(record, recorder)
        elif kind == "system":
            if record.get("subtype") in ("turn_duration", "stop_hook_summary"):
                recorder.turn_ended()
                recorder.state["busy"] = False
        elif kind in ("user", "assistant"):
            self._conversation(record, recorder)
            return True
        else:
            return False
        return None

    def _key(self, record: dict[str, Any]) -> str:
        return str(record.get("uuid") or f"{self.session} {digest(jsontext.dumps(record))}")

    def _conversation(self, record: dict[str, Any], recorder: Recorder) -> None:
        content = record["message"]["content"]
        blocks = content if isinstance(content, list) else [{"type": "text", "text": content + ""}]
        if record["type"] == "assistant":
            if len(blocks) == 1 and isinstance(blocks[0], dict) and blocks[0].get("type") == "thinking":
                return
            self._release(recorder)
            self._assistant(record, blocks, recorder)
            return
        results = [block for block in blocks if isinstance(block, dict) and block.get("type") == "tool_result"]
        if not results:
            recorder.place(self.session, record.get("cwd"), record.get("gitBranch"))
            entrypoint = str(record.get("entrypoint") or "")
            scripted = entrypoint.startswith("sdk") or (
                record.get("promptSource") == "sdk" and entrypoint in ("", "cli")
            )
            recorder.state["headless"] = scripted and record.get("origin") != {"kind": "human"}
        for block in results:
            self._result(record, block, recorder)
        if not _from_machine(record) and not (results and record.get("rowSource") in ("harness", "hook")):
            self._prompt(record, [text_of(block) for block in blocks], recorder)

    def _assistant(self, record: dict[str, Any], blocks: list[Any], recorder: Recorder) -> None:
        message, key = record["message"], self._key(record)
        recorder.place(self.session, record.get("cwd"), record.get("gitBranch"))
        stop = message.get("stop_reason")
        recorder.state["busy"] = stop in (None, "tool_use")
        calls = [block for block in blocks if isinstance(block, dict) and block.get("type") == "tool_use"]
        if message.get("model") != "<synthetic>" and len(calls) < len(blocks):
            recorder.reply(key, text_of(blocks), False if calls else stop and stop != "tool_use")
        for number, call in enumerate(calls):
            name, given, call_key = call.get("name"), call.get("input") or {}, f"{key} call {number}"
            action = HOST.read_action(str(name), given)
            if action.command:
                recorder.call(call["id"], "command", action.command, call_key)
            elif action.writes:
                recorder.call(call["id"], "edit", action.writes[0].path, call_key)
            elif name == "ExitPlanMode":
                recorder.call(call["id"], "plan", text_of(given.get("plan")), call_key)
            elif name == "AskUserQuestion":
                recorder.call(call["id"], "question", "", call_key)

    def _prompt(self, record: dict[str, Any], texts: list[str], recorder: Recorder) -> None:
        kept, command = [], ""
        for text in filter(None, texts):
            if text.startswith("[Request interrupted by user"):
                recorder.interrupted()
                recorder.state["busy"] = False
            elif record.get("planContent") or text.startswith(_PLAN_OPENING + "\n\n#"):
                plan = text.removeprefix(_PLAN_OPENING).partition("\n\nIf you need specific details")[0]
                recorder.plan(text_of(record.get("planContent")) or plan)
            else:
                recorder.state["busy"] = True
                words, command = persons_words(text)
                kept += [words] if words else []
        if kept:
            self._deliver(self._key(record), "\n".join(kept), "command" if command else "", command, recorder)

    def _result(self, record: dict[str, Any], block: dict[str, Any], recorder: Recorder) -> None:
        call, outcome = block.get("tool_use_id", ""), record.get("toolUseResult")
        kind, given, _ = recorder.calls.get(call, ("", "", ""))
        if block.get("is_error"):
            self._error(record, call, text_of(block.get("content")), recorder)
            return
        details = outcome if isinstance(outcome, dict) else {}
        if kind == "question" or (not kind and "questions" in details and "answers" in details):
            self._answers(record, details, text_of(block.get("content")), recorder)
        elif kind == "plan" or (not kind and "plan" in details and "isAgent" in details):
            recorder.plan(text_of(details.get("plan")) or given)
        recorder.succeeded(call)

    def _error(self, record: dict[str, Any], call: str, text: str, recorder: Recorder) -> None:
        if text.startswith(_REJECTED) or record.get("userFeedback"):
            context = recorder.refused(call, by_person=True)
            stated = next((text.partition(opening)[2] for opening in _FEEDBACK_OPENINGS if opening in text), "")
            feedback = text_of(record.get("userFeedback")) or stated.partition(_FEEDBACK_TRAILER)[0]
            if not feedback.lstrip().startswith("The user wants to clarify these questions"):
                key, headless = f"{self._key(record)} {call}", bool(recorder.state.get("headless"))
                words = without_inserts(feedback)
                recorder.said(key, words, "rejection", headless=headless, context=context)
        elif record.get("toolDenialKind") or text.startswith(
            ("<tool_use_error>", "Hook ", "PreToolUse:", "Permission to")
        ):
            recorder.refused(call, by_person=False)
        else:
            recorder.failed(call, text)

    def _answers(self, record: dict[str, Any], details: dict[str, Any], text: str, recorder: Recorder) -> None:
        answers = details.get("answers")
        if not isinstance(answers, dict):  # early versions have only the sentence
            import re

            answers = dict(re.findall(r'"([^"]*)"="(.*?)"(?=, "|\. You can|\.?$)', text[:SAID_CHARS], re.DOTALL))
        for number, (question, answer) in enumerate(answers.items()):
            remark = ((details.get("annotations") or {}).get(question) or {}).get("notes")
            key, headless = f"{self._key(record)} answer {number}", bool(recorder.state.get("headless"))
            recorder.said(key, text_of([answer, remark]), "answer", headless=headless, context=question)

    # A message typed during a turn is first queued. Depending on the version it then comes again as a prompt, as an
    # attachment, or not at all. It is kept at first sight, and its second appearance leaves only a marker, by which a
    # fork (which copies that one alone) is known to hold nothing new.

    def _queue(self, record: dict[str, Any], recorder: Recorder) -> None:
        state, operation = recorder.state, record.get("operation")
        waiting = state.setdefault("waiting", [])
        if operation == "enqueue":
            words = clean(persons_words(text_of(record.get("content")))[0], SAID_CHARS)
            waiting.append([f"queued {record.get('timestamp')} {words}", words])
            if state.get("busy"):
                self._release(recorder)
        elif operation == "dequeue":
            del waiting[:1]  # the prompt follows, and says whether a person or a script wrote it
        else:
            self._release(recorder)

    def _release(self, recorder: Recorder) -> None:
        state = recorder.state
        for key, words in state.pop("waiting", ()):
            if ref := recorder.said(key, words, "mid-turn", headless=bool(state.get("headless"))):
                state["queued"] = [*state.get("queued", [])[-19:], [digest(words), ref]]

    def _attachment(self, record: dict[str, Any], recorder: Recorder) -> None:
        attachment = record["attachment"]
        if attachment.get("type") != "queued_command" or _from_machine(attachment):
            return
        words, command = persons_words(text_of(attachment.get("prompt")))
        if words and attachment.get("commandMode", "prompt") == "prompt":
            self._deliver(self._key(record), words, "mid-turn", command, recorder)

    def _deliver(self, key: str, words: str, via: str, command: str, recorder: Recorder) -> None:
        state = recorder.state
        if state.get("waiting") or state.get("queued"):
            stored = clean(words, SAID_CHARS)
            state["waiting"] = [entry for entry in state.get("waiting", []) if entry[1] != stored]
            for entry in state.get("queued", []):
                if entry[0] == digest(stored):
                    state["queued"].remove(entry)
                    recorder.add("delivered", key, "", of=entry[1])
                    return
        recorder.said(key, words, via, headless=bool(state.get("headless")), context=command)
