"""The person's own instructions on what to keep. They govern both the saves made at once and later learning."""

import re
from typing import NamedTuple

from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.store.memory import KEEP_FILE, Memory

MAX_BYTES = 2000  # every session reads them
HEADING = "What to keep, in the user's own words:"  # steering and the learn skill name it
WITHDRAWN = "[memkit] The user now has no instructions of their own on what to keep."
_CUT = "(Their instructions go on, but are too long to be given whole.)"
_UP_TO_LAST_SENTENCE = r"(?s).*(?:\n|[.!?] |[。！？])"


class Instructions(NamedTuple):
    text: str = ""
    problem: str = ""  # why they are not in force, or not all of them
    is_cut: bool = False


def path(memory: Memory) -> str:
    return memory.path("knowledge", KEEP_FILE)


def _whole_sentences(text: str) -> str:
    """As many as fit. Half a sentence may say the opposite of the whole."""
    start = text.encode()[:MAX_BYTES].decode(errors="ignore")
    sentences = re.match(_UP_TO_LAST_SENTENCE, start)
    if not sentences:
        return ""
    return sentences[0].strip()


def load(memory: Memory) -> Instructions:
    name = display_path(path(memory))
    try:
        written = files.read_text(path(memory))
    except (FileNotFoundError, NotADirectoryError):
        return Instructions()
    except OSError as error:
        return Instructions(problem=f"{name} cannot be read ({error.strerror}), so it is not followed. Fix that file.")
    except MemkitError as error:
        return Instructions(problem=f"{error} Until then it is not followed.")
    from memkit.text.redact import redact  # most people have no such file

    text = redact(written).strip()
    if len(text.encode()) <= MAX_BYTES:
        return Instructions(text)
    problem = f"{name} is longer than {MAX_BYTES:,} bytes, and what comes after them is not followed. Shorten it."
    return Instructions(_whole_sentences(text), problem, is_cut=True)


def passage(memory: Memory) -> str:
    """The instructions under their heading, as an agent is given them. Empty if the person has written none."""
    instructions = load(memory)
    if not instructions.text:
        return ""
    lines = [f"[memkit] {HEADING}"]
    lines += [f"  {line}" for line in instructions.text.split("\n") if line.strip()]
    if instructions.is_cut:
        lines.append(_CUT)
    return "\n".join(lines)
