"""Whether the notes reach the agent, for commands that say so."""

from collections.abc import Sequence

from memkit import hosts
from memkit.access.view import View
from memkit.folder.note import Note
from memkit.hosts.host import Limit
from memkit.recall import brief
from memkit.recall.brief import Brief
from memkit.store import installs


def tightest_limit(view: View) -> Limit:
    """A limit that holds in every host that memkit is installed in. Commands use it, as they serve no one host."""
    installed = [host for host in hosts.every() if installs.is_installed(view.memory, host.name)]
    limits = [host.context_limit for host in installed or hosts.every()[:1]]
    if len(limits) == 1:
        return limits[0]
    return Limit(min(limit.size for limit in limits), lambda text: max(limit.measure(text) for limit in limits))


def brief_here(view: View, footer: Sequence[str] = ()) -> Brief:
    return brief.compose(view, footer, tightest_limit(view))


def warnings_for(view: View, note: Note) -> list[str]:
    """What to tell an agent that has saved this note, if the next session here will not be given it."""
    if note.status != "active" or note.scope not in view.scopes:
        return []
    if not any(heading.id == note.id for heading in brief_here(view).unreachable):
        return []
    return [
        "It will not be delivered: the brief here is full, and no topic on the map leads to it. "
        f"Choose one from `memkit topics`, then run: memkit update {note.id} --topic NAME"
    ]
