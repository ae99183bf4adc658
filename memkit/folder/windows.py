"""What files need on Windows and nowhere else. No other system loads this."""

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
_PAUSE_SECONDS = 0.005
_LOCKED_BYTE = 2**31 - 2  # far past any file's end, because nobody can read a byte that is locked
_IN_USE = "Access is denied. Another program may have it open"


def when_free(step: Callable[[], T]) -> T:
    """An open file cannot be replaced or deleted. A virus scanner, a sync client or a hook holds one for a moment."""
    deadline = Deadline(_PATIENCE_SECONDS)
    while True:
        try:
            return step()
        except PermissionError as error:
            if deadline.passed():
                raise PermissionError(error.errno, _IN_USE, error.filename) from error
        time.sleep(_PAUSE_SECONDS)


@contextmanager
def sole_appender(descriptor: int) -> Iterator[None]:
    """An append is a seek and then a write here, so two at once can land in the same place."""
    os.lseek(descriptor, _LOCKED_BYTE, os.SEEK_SET)
    when_free(lambda: msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1))
    try:
        yield
    finally:
        os.lseek(descriptor, _LOCKED_BYTE, os.SEEK_SET)
        msvcrt.locking(descriptor, msvcrt.LK_UNLCK, 1)
