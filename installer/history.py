"""What a new install says about the sessions that came before it."""

from memkit.access.view import View
from memkit.capture import catch_up, queue
from memkit.folder.files import display_path
from memkit.hosts.host import Host
from memkit.report import learning
from memkit.store.memory import Memory
from memkit.text.clip import count


def describe_postponed(memory: Memory, *, is_first_install: bool) -> list[str]:
    lines = ["Past sessions will be summarized a little at each session start, or at once by `memkit capture`."]
    if is_first_install:
        lines.append(_how_to_exclude(memory))
    return lines


def describe_captured(view: View, outcome: catch_up.Outcome, host: Host, *, is_first_install: bool) -> list[str]:
    lines = list(outcome.errors)
    if outcome.changed:
        lines.append(f"Summarized {count(len(outcome.changed), 'session')}, with no model.")
    progress = learning.measure(view, queue.waiting(view))
    if progress.batches:
        skill = f"{host.skill_prefix}memkit-learn"
        lines.append(f"Your history is learned only when you ask, with {skill}. {learning.cost(progress)}")
    if is_first_install or outcome.changed:
        lines.append(_how_to_exclude(view.memory))
    return lines


def _how_to_exclude(memory: Memory) -> str:
    config = display_path(memory.path("config.yaml"))
    return f"To keep a project out of the memory, put `exclude: [~/its/folder]` in {config}."
