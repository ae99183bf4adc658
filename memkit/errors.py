"""The errors that memkit expects. Each message names the cause and the next step."""


class MemkitError(Exception):
    """Something the user can put right."""


class BusyError(MemkitError):
    """Another process is writing to the memory folder."""
