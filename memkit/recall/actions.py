"""Which notes are about a tool call."""

from memkit.access.headings import Heading
from memkit.access.view import View
from memkit.folder import files
from memkit.recall import match
from memkit.text import globs, shell
from memkit.transcripts.action import Action, Write

_MOST_WRITES = 20  # of one call that are looked at, as only a few notes can be brought anyway


def _tail(word: str) -> str:
    """A path's last parts. Its upper folders are the same for half the project, and say nothing of this file."""
    return word if " " in word else "/".join(word.split("/")[-2:])


def _about_plan(view: View, plan: str) -> list[Heading]:
    return match.reopened(view, plan) + match.about(view, plan, match.PROMPT)


def _words_of_command(command_line: str, commands: list[list[str]]) -> str:
    writes_a_here_document = "<<" in command_line and ">" in command_line.replace("2>", "")
    if writes_a_here_document:
        return command_line
    doing = [command for command in commands if not shell.only_reads(command)]
    return " ".join(_tail(word) for command in doing for word in command)


def _covering(view: View, path: str) -> list[Heading]:
    """The notes whose `paths` cover this file."""
    triggered = view.headings.triggered("path", globs.keys_of_path(path))
    covering = [(note, pattern) for note, pattern in triggered if globs.path_matches(pattern, path)]
    covering.sort(key=lambda pair: len(pair[1].replace("*", "")), reverse=True)  # the narrowest pattern first
    return [note for note, _ in covering]


def _about_write(view: View, write: Write, cwd: str) -> list[Heading]:
    if files.inside(write.path, view.memory.root):
        return []
    path = view.relative(write.path, cwd)
    may_be_a_plan = "/plans/" in write.path.replace("\\", "/")
    if may_be_a_plan:
        return _about_plan(view, write.text) + _covering(view, path)
    return _covering(view, path) + match.about(view, f"{_tail(path)}\n{write.text}", match.ACTION)


def notes_about(view: View, action: Action, commands: list[list[str]]) -> list[Heading]:
    """`commands` are those of the action's command line."""
    if action.plan:
        return _about_plan(view, action.plan)
    if action.command:
        return match.about(view, _words_of_command(action.command, commands), match.ACTION)
    return [note for write in action.writes[:_MOST_WRITES] for note in _about_write(view, write, action.cwd)]


def subject(view: View, action: Action, commands: list[list[str]]) -> str:
    """The words that say what kind of work a call is. Of a write, that is its path: its text touches on anything."""
    if action.command:
        return _words_of_command(action.command, commands)
    paths = [write.path for write in action.writes[:_MOST_WRITES] if not files.inside(write.path, view.memory.root)]
    return action.plan or " ".join(view.relative(path, action.cwd) for path in paths)
