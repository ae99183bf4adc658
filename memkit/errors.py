"""The errors that memkit expects. Each message names the cause and the next step."""


class MemkitError(Exception):
    """Something the user can put right."""


class BusyError(MemkitError):
    """Another process is writing to the memory folder."""


# A hook's exit status for "stop this call". Some hosts want 2, but Python also exits 2 when it cannot start, so
# the installed command turns this status into 2 and every other into 0.
BLOCK_STATUS = 42
ASK_STATUS = 43  # for "ask the person", where the installed command passes on no other output
