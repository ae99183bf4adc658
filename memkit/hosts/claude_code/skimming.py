"""Bookkeeping and the output of tools that worked are two thirds of a transcript, and need no parsing.

Quotes inside JSON strings are escaped, so the marks looked for here cannot come from anyone's text.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from memkit.transcripts.recorder import Recorder

BOOKKEEPING = frozenset(
    """progress summary api-request api-request-blob api-request-shape api-request-route atis-latch call-started
    declined-call tools-used cost-state last-prompt mode permission-mode custom-title ai-title agent-name agent-color
    file-history-snapshot file-history-delta bridge-session pr-link worktree-state tag""".split()
)

_HEAD_BYTES = 700
_ATTACHMENT_WITHIN_BYTES = 200
_TIME_BYTES = 40

_BOOKKEEPING_OPENINGS = tuple(b'{"type":"%s",' % kind.encode() for kind in BOOKKEEPING)
_THINKING = b'"role":"assistant","content":[{"type":"thinking"'
_ATTACHMENT = b',"attachment":{"type":"'
_PROGRESS = b'"type":"progress","data":'
_RESULT = b'"type":"user","message":{"role":"user","content":[{"tool_use_id":"'
_END_OF_BLOCKS = b'}]},"'
_NEXT_BLOCK = b'},{"'
_NEXT_BLOCK_AFTER_TEXT = b'"},{"'
_TIMESTAMP = b'"timestamp":"'


def skim(line: bytes, recorder: "Recorder") -> bool:
    """Returns whether the line has been dealt with."""
    if line.startswith(_BOOKKEEPING_OPENINGS):
        return True
    head = line[:_HEAD_BYTES]
    mark = head.find(_RESULT)
    if mark >= 0:
        return _skim_result(line, head, mark + len(_RESULT), recorder)
    if _THINKING in head:
        return _NEXT_BLOCK_AFTER_TEXT not in line
    mark = head.find(_ATTACHMENT)
    if mark >= 0:
        return mark < _ATTACHMENT_WITHIN_BYTES and not head.startswith(b"queued_command", mark + len(_ATTACHMENT))
    mark = head.find(_PROGRESS)
    return mark >= 0 and b'"message":' not in head[:mark]


def _skim_result(line: bytes, head: bytes, start: int, recorder: "Recorder") -> bool:
    """Report a lone result that is no error and holds no words of the person's. Its call's id is at `start`."""
    if b'"isSidechain":false' not in head:
        return False
    call_id = head[start : head.find(b'"', start)].decode("ascii", "replace")
    call = recorder.progress.calls.get(call_id)
    if call and call.kind in ("plan", "question"):
        return False
    end = line.find(_END_OF_BLOCKS, start)
    if end < 0 or line.find(b'"is_error":true', start, end) >= 0 or line.find(_NEXT_BLOCK, start, end) >= 0:
        return False
    if call:
        mark = line.find(_TIMESTAMP)
        if mark < 0:
            return False
        time_start = mark + len(_TIMESTAMP)
        time = line[time_start : time_start + _TIME_BYTES].partition(b'"')[0]
        recorder.at(time.decode("ascii", "replace"))
    recorder.succeeded(call_id)
    recorder.progress.chars += end - start
    return True
