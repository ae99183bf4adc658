"""The command line's entry point and error boundary."""

import gc
import io
import os
import sys

from memkit.errors import MemkitError
from memkit.folder.files import display_path
from memkit.store import problems
from memkit.store.memory import Memory


def _explain(memory: Memory, error: Exception) -> str:
    if isinstance(error, OSError):
        cause = f"{display_path(str(error.filename or memory.root))}: {error.strerror or error}."
        return f"{cause} Put that right and run the command again."
    return f"memkit failed: {error!r}. The whole story is in {display_path(problems.log_path(memory))}."


def _use_utf8() -> None:
    """Notes are named and written in any script, whatever the locale."""
    if sys.getfilesystemencoding() != "utf-8":
        os.execv(sys.executable, [sys.executable, "-X", "utf8", "-P", "-m", "memkit", *sys.argv[1:]])
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def main() -> None:
    _use_utf8()
    from memkit.cli import app, invocation

    if instruction := os.environ.get(invocation.COMPLETION_VARIABLE):
        sys.exit(app.complete(instruction))
    arguments = [os.fsencode(argument).decode("utf-8", "replace") for argument in sys.argv[1:]]
    memory = Memory()
    try:
        app.run(memory, arguments)
    except MemkitError as error:
        print(error, file=sys.stderr)
        sys.exit(1)
    except Exception as error:  # noqa: BLE001
        import traceback

        problems.log(memory, traceback.format_exc())
        print(_explain(memory, error), file=sys.stderr)
        sys.exit(1)
    finally:
        memory.close()
        gc.freeze()  # the process is ending, and a last search for cycles would take a tenth of a command
