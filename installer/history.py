"""What a new install says about the sessions that came before it."""

from memkit.access.view import View
from memkit.capture import catch_up, queue
from memkit.folder.files import display_path
from memkit.recall import batch
from memkit.store.memory import Memory
from memkit.text.clip import count

# What one batch costs besides its own text: the skill, the list of notes, and the commands written in reply.
_BATCH_OVERHEAD_TOKENS = 7000
_CHARS_PER_TOKEN = 4
_TO_THOUSANDS = -3


def describe_postponed(memory: Memory) -> list[str]:
    later = "Past sessions will be summarized a little at each session start, or at once by `memkit capture`."
    return [later, _how_to_exclude(memory)]


def describe_captured(view: View, outcome: catch_up.Outcome) -> list[str]:
    lines = [*outcome.errors, f"Summarized {count(len(outcome.changed), 'session')}, with no model."]
    entries = queue.worth_judging(view, queue.waiting(view))
    if entries:
        chars = sum(batch.in_context(view, entry).size for entry in entries)
        lines.append(_cost_of_learning(len(entries), chars))
    lines.append(_how_to_exclude(view.memory))
    return lines


def _cost_of_learning(items: int, chars: int) -> str:
    batches = chars // batch.BATCH_CHARS + 1
    tokens = chars // _CHARS_PER_TOKEN + batches * _BATCH_OVERHEAD_TOKENS
    return (
        f"{count(items, 'item')} from your history may be worth learning. That happens only when you ask: "
        f"/memkit-learn takes one batch, best first. All {batches:,} would take "
        f"roughly {round(tokens, _TO_THOUSANDS):,} new tokens."
    )


def _how_to_exclude(memory: Memory) -> str:
    return f"To keep a project out first, put `exclude: [~/its/folder]` in {display_path(memory.path('config.yaml'))}."
