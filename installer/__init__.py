"""Setting memkit up in a host, and taking it out again."""

from .edits import jsonedit

__all__ = ["jsonedit"]
