"""What files need on Windows and nowhere else. No other system loads this."""

import errno
import msvcrt
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from memkit.text.clock import Deadline

assert sys.platform == "win32"  # so that a type checker passes over this file elsewhere

T = TypeVar("T")

_PATIENCE_SECONDS = 1.0
_APPENDERS_PATIENCE_SECONDS = 4.0  # each holds the lock for an instant, but a busy machine may pause one meanwhile
_PAUSE_SECONDS = 0.005
_LOCKED_BYTE = 2**31 - 2  # far past any file's end, because nobody can read a byte that is locked
_IN_USE = "Access is denied. Another program may have it open"


def when_free(step: Callable[[], T], seconds: float = _PATIENCE_SECONDS) -> T:
    """An open file cannot be replaced or deleted. A virus scanner, a sync client or a hook holds one for a moment."""
    deadline = Deadline(seconds)
    while True:
        try:
            return step()
        except PermissionError as error:
            if deadline.passed():
                raise PermissionError(error.errno, _IN_USE, error.filename) from error
        time.sleep(_PAUSE_SECONDS)


def _lock(descriptor: int) -> None:
    try:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    except OSError as error:  # Wine gives no error number for a lock that is taken
        raise PermissionError(errno.EACCES, _IN_USE) from error


@contextmanager
def sole_appender(descriptor: int) -> Iterator[None]:
    """An append is a seek and then a write here, so two at once can land in the same place."""
    os.lseek(descriptor, _LOCKED_BYTE, os.SEEK_SET)
    when_free(lambda: _lock(descriptor), _APPENDERS_PATIENCE_SECONDS)
    try:
        yield
    finally:
        os.lseek(descriptor, _LOCKED_BYTE, os.SEEK_SET)
        msvcrt.locking(descriptor, msvcrt.LK_UNLCK, 1)
