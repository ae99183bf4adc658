"""The git branch on which a tool call, or each command of a line, would run."""

import os

from memkit.access.view import View
from memkit.folder import projects
from memkit.transcripts.action import Action

_MOST_COMMANDS = 200  # that are followed; the rest are taken to run where the last of these did


def of_action(view: View, action: Action) -> str:
    if not action.cwd:
        return view.project.branch
    return projects.locate(os.path.join(view.cwd, action.cwd)).branch


def _moved(folder: str, written: str) -> str:
    return os.path.join(folder, os.path.expanduser(written.replace("\0", "")))


def _switches_to(git_arguments: list[str], folder: str) -> str:
    """The branch that a git command changes to, if it does. `git checkout` also restores files."""
    if git_arguments[:1] not in (["checkout"], ["switch"]) or "--" in git_arguments:
        return ""
    name = next((word for word in git_arguments[1:] if not word.startswith("-")), "")
    if name == "." or os.path.isfile(os.path.join(folder, name)):
        return ""
    return name


def of_commands(view: View, action: Action, commands: list[list[str]]) -> list[str]:
    """A branch for each command, following the line's changes of folder and of branch."""
    shells_folder = os.path.join(view.cwd, action.cwd)
    switched: dict[str, str] = {}  # by worktree
    found = []
    for program, *arguments in commands[:_MOST_COMMANDS]:
        if program == "cd" and arguments:
            shells_folder = _moved(shells_folder, arguments[0])
        folder = shells_folder
        if program == "git" and len(arguments) > 1 and arguments[0] == "-C":
            _, written, *arguments = arguments
            folder = _moved(folder, written)
        project = projects.locate(folder)
        found.append(switched.get(project.worktree, project.branch))
        if program == "git" and (branch := _switches_to(arguments, folder)):
            switched[project.worktree] = branch
    while len(found) < len(commands):
        found.append(found[-1])
    return found
