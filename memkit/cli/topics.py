"""`topics`."""

from itertools import groupby
from typing import Annotated

from typer import Argument, Context, Option

from memkit.access.view import View
from memkit.cli import console, options
from memkit.cli.invocation import open_notes
from memkit.errors import MemkitError
from memkit.folder.projects import scope_label
from memkit.knowledge import filing, topics
from memkit.recall.entries import Entries
from memkit.recall.topic_map import Topic
from memkit.report import topic_listing
from memkit.report.topic_listing import Unfiled
from memkit.text.clip import count, line
from memkit.upkeep import dreams

_UNFILED_CHARS = 24_000  # in one listing; hosts cut off a command's output when it is a little longer
_TITLE_CHARS = 140


def _topic_line(topic: Topic) -> str:
    return f"{topic.name} ({topic.notes}): {topic.when}".removesuffix(": ")


def _print_map(view: View, as_json: bool) -> None:
    found = topic_listing.overview(view)
    lines = [_topic_line(topic) for topic in found.topics] or ["No topics yet."]
    if found.unfiled:
        lines.append(f"Under no topic: {count(found.unfiled, 'note')}. `memkit topics --unfiled` lists them.")
    console.report(as_json, {"topics": [topic._asdict() for topic in found.topics], "unfiled": found.unfiled}, lines)


def _print_opened(view: View, names: list[str], as_json: bool) -> None:
    entries = Entries(view)
    lines, results = [], []
    for topic, notes in topic_listing.open_topics(view, names):
        lines.append(_topic_line(topic))
        lines += [entries.text(note, mark_unconfirmed=True) for note in notes]
        results += [{"topic": topic.name, "id": note.id, "title": note.title} for note in notes]
    console.report(as_json, {"results": results}, lines)


def _unfiled_line(unfiled: Unfiled) -> str:
    return f"{unfiled.handle}: {line(unfiled.note.title, _TITLE_CHARS)}"


def _as_many_as_fit(found: list[Unfiled], room: int) -> list[Unfiled]:
    """At least one, however little room there is."""
    for position, unfiled in enumerate(found):
        room -= len(_unfiled_line(unfiled)) + 1
        if room < 0:
            return found[: max(position, 1)]
    return found


def _print_unfiled(view: View, as_json: bool) -> None:
    found = topic_listing.unfiled(view)
    lines = ["Topics:", *map(_topic_line, topic_listing.every_visible(view)), ""]
    topics_chars = len("\n".join(lines))
    listed = _as_many_as_fit(found, _UNFILED_CHARS - topics_chars // 2)
    for scope, of_scope in groupby(listed, key=lambda one: one.note.scope):
        lines += [f"Under no topic, {scope_label(scope)}:", *map(_unfiled_line, of_scope)]
    if len(listed) < len(found):
        lines.append(f"{len(found) - len(listed):,} more follow when these are filed.")
    results = [{"id": note.id, "title": note.title, "scope": note.scope} for _, note in found]
    console.report(as_json, {"results": results}, lines if found else ["Every note is under a topic."])


def _print_filed(view: View, filed: filing.Filed, as_json: bool) -> None:
    holds = len(view.headings.in_topic(filed.name))
    done = []
    if filed.when:
        done.append(f'its line is now "{filed.when}"')
    if filed.added:
        done.append(f"{count(len(filed.added), 'note')} filed")
    if filed.removed:
        done.append(f"{count(len(filed.removed), 'note')} taken out")
    lines = [f"{filed.name}: {', '.join(done) or 'nothing to change'}."]
    if holds:  # its notes may all be another project's
        lines[0] += f" It holds {count(holds, 'note')} here."
    if filed.name not in topics.lines_here(view):
        lines.append(f'It has no line yet. Say when it applies: memkit topics {filed.name} --when "..."')
    console.report(as_json, filed._asdict(), lines)


def topics_command(
    ctx: Context,
    names: Annotated[list[str] | None, Argument(help="Topics to open, or the one to file under.")] = None,
    when: Annotated[str | None, Option(help="Set the line that says when the topic applies.")] = None,
    add: Annotated[
        list[str] | None,
        Option(help="File a note under it: words of its title, its id or the id's first words, or ids with commas."),
    ] = None,
    remove: Annotated[list[str] | None, Option(help="Take a note out of it, named in the same way.")] = None,
    merge: Annotated[list[str] | None, Option(help="Move all the notes of this other topic into it.")] = None,
    unfiled: Annotated[bool, Option("--unfiled", help="List the notes that are under no topic.")] = False,
    as_json: options.Json = False,
) -> None:
    """Show the map of topics, give the titles under some of them, or file notes under one.

    Example: memkit topics git-branches deploying
    """
    view = open_notes(ctx)
    if problem := topics.load(view.memory).problem:
        console.warn([problem])
    if when is not None or add or remove or merge:
        if not names or len(names) > 1:
            raise MemkitError("Name one topic to file under, as in `memkit topics git-branches --add ID`.")
        wanted = filing.Filing(names[0], when, add or [], remove or [], merge or [], dreams.batch(view))
        _print_filed(view, filing.file(view, wanted), as_json)
    elif unfiled:
        _print_unfiled(view, as_json)
    elif names:
        _print_opened(view, names, as_json)
    else:
        _print_map(view, as_json)
