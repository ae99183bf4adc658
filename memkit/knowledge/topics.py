"""Topics: the situations that notes are filed under, each with a line that says when it applies."""

from typing import TYPE_CHECKING, NamedTuple

from memkit.access.view import View
from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.kinds import ALWAYS, TEAM_TOPIC
from memkit.store.memory import Memory
from memkit.text import words

if TYPE_CHECKING:
    from memkit.folder.note import Note

FILE = "topics.yaml"
USUAL_MOST_NOTES = 20  # in one topic
_BUILT_IN = {
    ALWAYS: "Every task and every reply",
    TEAM_TOPIC: "Decisions and facts that the team shares in this repository",
}


class Line(NamedTuple):
    when: str
    terms: list[str]  # for hooks to match
    name_terms: list[str]


class Lines(NamedTuple):
    by_key: dict[str, Line]  # a key is a topic's name, or for a client's own line, `CLIENT/NAME`
    problem: str  # why the file cannot be read


def name_of(written: str) -> str:
    """A topic's name in its usual form: "Git branches" becomes `git-branches`."""
    parts = ["".join(words.words(part)) for part in written.replace("_", " ").replace("-", " ").split()]
    return "-".join(filter(None, parts))


def names_in(note: "Note") -> list[str]:
    """The note's topics in their usual form, however its file spells them."""
    return [name for name in dict.fromkeys(map(name_of, note.topics)) if name]


def key_of(client: str, name: str) -> str:
    return f"{client}/{name}" if client else name


def split_key(key: str) -> tuple[str, str]:
    """The client, if there is one, and the topic's name."""
    client, _, name = key.rpartition("/")
    return client, name


def path(memory: Memory) -> str:
    return memory.path("knowledge", FILE)


def _parse(file: str) -> Lines:
    from memkit.knowledge import topicfile
    from memkit.text.redact import clean

    try:
        written = topicfile.parse(files.read_text(file), files.display_path(file))
    except (MemkitError, OSError) as error:
        return Lines({}, str(error))
    by_key = {}
    for key, text in written.items():
        when = clean(text, topicfile.MAX_WHEN_CHARS)
        _, name = split_key(key)
        by_key[key] = Line(when, words.terms(when), words.terms(name))
    return Lines(by_key, "")


def load(memory: Memory) -> Lines:
    """Every line in the file, those of all clients included."""
    file = path(memory)
    signature = files.signature(file)
    if not signature:
        return Lines({}, "")
    by_key, problem = memory.compiled(FILE, signature, lambda: _parse(file))
    return Lines({key: Line(*fields) for key, fields in by_key.items()}, problem)


def lines_here(view: View) -> dict[str, Line]:
    """By topic, the line that holds here. This client's own comes before the general one, and no other's is given."""
    general = {name: Line(when, [], []) for name, when in _BUILT_IN.items()}
    clients_own = {}
    for key, line in load(view.memory).by_key.items():
        client, name = split_key(key)
        if not client:
            general[name] = line
        elif client in view.walls.clients:
            clients_own[name] = line
    return {**general, **clients_own}
