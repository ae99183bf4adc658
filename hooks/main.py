"""The hooks' entry point and error boundary: whatever happens, log it, exit 0 and let the user work."""

import importlib
import os
import sys
from collections.abc import Callable
from typing import Protocol, cast, get_args

from memkit.access.view import View
from memkit.errors import BLOCK_STATUS, BusyError
from memkit.hosts import NAMES
from memkit.hosts.host import EventName
from memkit.knowledge import building
from memkit.store import config, journal
from memkit.store.memory import Memory
from memkit.text.clock import Deadline
from memkit.text.jsontext import JsonObject

from . import hosts, payload
from .event import Event, Reply
from .hosts import Adapter, Call, Output

EVENTS: tuple[EventName, ...] = get_args(EventName)
LOCK_SECONDS = 0.25
BUILDING_SECONDS = 0.7  # that a hook gives to a half-built index, before its own work
_MAX_NOTICE_CHARS = 400


class Script(Protocol):
    """The module that is named after an event."""

    def run(self, event: Event, view: View) -> Reply: ...


def main(*, block_on_stderr: bool = False) -> None:
    """Run as `HOST EVENT`. It ends the process at once, as Python's shutdown would add a tenth to a hook's time.

    `block_on_stderr` is for a launcher that cannot move the reason for a block there itself.
    """
    status = 0
    memory = Memory(patience=LOCK_SECONDS)
    try:
        host, name, *arguments = sys.argv[1:]
        switched_off = os.environ.get("MEMKIT_OFF", "0") not in ("0", "")
        if not switched_off and host in NAMES and name in EVENTS:
            output = _run(hosts.load(host), name, arguments, memory)
            _print(output, block_on_stderr=block_on_stderr)
            memory.close()
            status = output.status
    except Exception as error:  # noqa: BLE001
        _log_failure(memory, " ".join(sys.argv[1:]), error)
    finally:
        os._exit(status)


def _run(adapter: Adapter, name: EventName, arguments: list[str], memory: Memory) -> Output:
    call = Call(name, arguments, _read_payload(memory), memory)
    event = None
    try:
        event = adapter.receive(call)
        reply = _reply(event, call)
    except BusyError:
        reply = _without_memory(event)
    except Exception as error:  # noqa: BLE001
        notice = _report_failure(call, error)
        reply = _without_memory(event)._replace(notice=notice)
    return adapter.respond(call, reply)


def _print(output: Output, *, block_on_stderr: bool) -> None:
    stream = sys.stdout
    if block_on_stderr and output.status == BLOCK_STATUS:
        stream = sys.stderr
    stream.buffer.write(output.text.encode("utf-8", "replace"))
    stream.flush()


def _read_payload(memory: Memory) -> JsonObject:
    received = payload.read_stdin()
    if received is not None:
        return received
    from memkit.store import problems

    problems.log(memory, f"hook input was ignored: not a JSON object of under {payload.MAX_INPUT_BYTES:,} bytes")
    return {}


def _reply(event: Event | None, call: Call) -> Reply:
    if event is None:
        return Reply()
    if os.environ.get("MEMKIT_RUN"):
        from . import unattended

        return unattended.run(event, call.memory)
    module = event.name.replace("-", "_")
    script = cast(Script, importlib.import_module(f"{__package__}.{module}"))
    return call.memory.retry_on_fresh_cache(lambda: _run_script(script, event, call.memory))


def _run_script(script: Script, event: Event, memory: Memory) -> Reply:
    memory.open_or_do_without_cache()
    config.load_or_last(memory)
    if event.name == "session-start":
        _unless_busy(memory, lambda: journal.refresh(memory))
    view = View(memory, event.cwd, event.session)
    if event.in_app and not event.subagent:
        attended = view.settings.learn_from_apps or view.sessions.shows_person(event.session)
        event = event._replace(attended=attended)
    if building.is_complete(view):
        return script.run(event, view)
    if event.name == "session-start":
        _unless_busy(memory, lambda: building.advance(view, event.deadline))
    else:
        seconds_left = event.deadline.left()
        _unless_busy(memory, lambda: building.advance(view, Deadline(BUILDING_SECONDS)))
        event = event._replace(deadline=Deadline(seconds_left))
    return script.run(event, view)


def _unless_busy(memory: Memory, work: Callable[[], None]) -> None:
    try:
        work()
    except BusyError:
        memory.stop_waiting()  # one wait is enough: go on with the cache as it stands


def _log_failure(memory: Memory, name: str, error: Exception) -> None:
    import traceback

    from memkit.store import problems

    problems.log(memory, f"{name} hook: {''.join(traceback.format_exception(error))}")


def _without_memory(event: Event | None) -> Reply:
    if event is None or event.name != "pre-tool":
        return Reply()
    from . import pre_tool

    return pre_tool.without_memory(event)


def _report_failure(call: Call, error: Exception) -> str:
    """Returns the notice for the person, if this event gives one."""
    from memkit.store import problems
    from memkit.text.redact import clean

    _log_failure(call.memory, call.name, error)
    if call.name in ("stop", "session-end"):
        problems.capture_failed(call.memory, str(error))
    if call.name == "session-start":
        return f"Memory is not working: {clean(str(error), _MAX_NOTICE_CHARS)}"
    return ""
