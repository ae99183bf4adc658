"""Reading a command as a summary keeps it: a long one has lost its middle."""

from memkit.text import shell
from memkit.text.clip import GAP


def intact(command: str) -> list[str]:
    """The parts that can still be read as shell.

    After the gap, a quoted message or a here-document may be under way, so only what follows a last `&&` counts.
    """
    head, gap, tail = command.partition(GAP)
    if not gap:
        return [command]
    whole_words = head.rpartition(" ")[0]
    last_line = tail.rpartition("\n")[2]
    return [whole_words, last_line.partition(" && ")[2]]


def steps(command: str) -> list[str]:
    return [step for part in intact(command) for step in shell.steps(part)]
