"""Checks that notes carry: they remind, ask or block. They catch slips, and are no sandbox.

This module holds the little that every tool call needs. The rest is loaded only when a guard is triggered.
"""

MAX_CONTENT_CHARS = 2_000_000  # the rest of a longer write is not searched


def program_names(program: str) -> list[str]:
    """`pip3` is also `pip`. Case does not count, as on Windows and macOS."""
    program = program.lower()
    return [program, program.rstrip("0123456789.")]
