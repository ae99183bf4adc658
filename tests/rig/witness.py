"""Loaded at the start of every Python process of a test, to note what the process itself would keep quiet.

A hook's command discards standard error and exits 0, so a hook that dies before it can log leaves no other trace.
"""

import atexit
import os
import sys
import threading

_exit = os._exit
_thread_hook = threading.excepthook


def _note_crash(error):
    if not isinstance(error, Exception):
        return
    import traceback

    with open(os.path.join(sys.prefix, "crashes", f"{os.getpid()}-{id(error)}"), "w", errors="replace") as file:
        file.write(f"{sys.orig_argv[1:]}\n{''.join(traceback.format_exception(error))}")


def _note_modules():
    if path := os.environ.get("WITNESS_MODULES"):
        with open(path, "a") as file:
            print(*sys.modules, file=file)


def _uncaught(kind, error, trace):
    _note_crash(error)
    sys.__excepthook__(kind, error, trace)


def _uncaught_in_thread(arguments):
    _note_crash(arguments.exc_value)
    _thread_hook(arguments)


def _exit_at_once(status):
    """Called from a `finally` clause, `os._exit` would swallow the exception that is on its way up."""
    try:
        _note_modules()
        _note_crash(sys.exception())
    finally:
        _exit(status)


sys.excepthook = _uncaught
threading.excepthook = _uncaught_in_thread
os._exit = _exit_at_once
atexit.register(_note_modules)
