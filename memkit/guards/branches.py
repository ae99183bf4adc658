"""The git branch on which each command of a line would run."""

import os
import re
from typing import NamedTuple

from memkit.folder import files, projects
from memkit.text.scanner import Step
from memkit.text.shell import Syntax

_MOST_STEPS = 200  # that are followed; the rest are taken to run where the last of these did
_MAX_VALUE_CHARS = 4096
_VARIABLE = r"\$\{?((?:env:)?\w+)\}?"
_FOLDER_OPTIONS = {"env": ("-C", "--chdir"), "sudo": ("-D", "--chdir"), "mise": ("-C", "--cd")}
_GIT_OPTIONS_WITH_VALUE = ("-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env")
_NEW_BRANCH_OPTIONS = ("-b", "-B", "-c", "-C", "--create", "--force-create", "--orphan")
_DETACHED = ""


class _Shell(NamedTuple):
    """What a subshell inherits, and cannot change for its parent."""

    folder: str
    previous: str  # where `cd -` leads
    stack: tuple[str, ...]  # of `pushd`
    variables: dict[str, str]


def _operands(arguments: list[str]) -> list[str]:
    return [word for word in arguments if word == "-" or not word.startswith("-")]


def _value_of(options: tuple[str, ...], arguments: list[str]) -> str:
    for at, word in enumerate(arguments):
        option, equals, value = word.partition("=")
        if option in options and equals:
            return value
        if word in options:
            return "".join(arguments[at + 1 : at + 2])
    return ""


def _detaches(arguments: list[str]) -> bool:
    return "--detach" in arguments or "-d" in arguments


def _can_name_a_branch(word: str) -> bool:
    """Git refuses names such as `src/`, `./src` and `*.py`, so those are paths."""
    return not (word.startswith(".") or word.endswith("/") or "*" in word)


class _Line:
    """Follows a line's changes of folder and of branch, and the worktrees that it adds."""

    def __init__(self, folder: str, syntax: Syntax, branches: dict[str, str]) -> None:
        self._syntax = syntax
        self._shells: dict[tuple[int, ...], _Shell] = {(): _Shell(folder, folder, (), {})}
        self._branches = dict(branches)  # by worktree, where the disk does not tell
        self._earlier_branches: dict[str, str] = {}
        self._added: list[str] = []  # worktrees

    def _shell_of(self, step: Step) -> _Shell:
        nesting = step.shell
        while nesting not in self._shells:
            nesting = nesting[:-1]
        return self._shells[nesting]

    def _expanded(self, shell: _Shell, written: str) -> str:
        home = files.home()
        known = {"HOME": home, "env:USERPROFILE": home, "PWD": shell.folder, **shell.variables}
        text = re.sub(_VARIABLE, lambda name: known.get(name[1], name[0]), written[:_MAX_VALUE_CHARS])
        return text[:_MAX_VALUE_CHARS].replace("\0", "")

    def _path(self, shell: _Shell, folder: str, written: str) -> str:
        path = self._expanded(shell, written)
        if self._syntax == "powershell":
            path = path.replace("\\", "/")
        return os.path.normpath(os.path.join(folder, os.path.expanduser(path)))[:_MAX_VALUE_CHARS]

    def _moved(self, shell: _Shell, written: str) -> _Shell:
        if written == "-":
            return shell._replace(folder=shell.previous, previous=shell.folder)
        return shell._replace(folder=self._path(shell, shell.folder, written), previous=shell.folder)

    def _with_variables(self, shell: _Shell, assignments: list[str]) -> _Shell:
        variables = dict(shell.variables)
        for assignment in assignments[:_MOST_STEPS]:
            name, _, value = assignment.partition("=")
            variables[name] = self._expanded(shell, value)
        return shell._replace(variables=variables)

    def _shell_after(self, shell: _Shell, step: Step) -> _Shell:
        if not step.words:
            return self._with_variables(shell, step.assignments)
        program, *arguments = step.words
        operands = _operands(arguments)
        if program == "export":
            return self._with_variables(shell, operands)
        if program == "cd":
            return self._moved(shell, next((word for word in operands if word != "/d"), "~"))
        if program == "pushd" and operands:
            return self._moved(shell, operands[0])._replace(stack=(shell.folder, *shell.stack))
        if program == "popd" and shell.stack:
            return shell._replace(folder=shell.stack[0], previous=shell.folder, stack=shell.stack[1:])
        if program in _FOLDER_OPTIONS:
            own_arguments = arguments[: len(arguments) - step.wrapped_words]
            return self._moved(shell, _value_of(_FOLDER_OPTIONS[program], own_arguments))
        return shell

    def _branch_in(self, folder: str) -> tuple[str, str]:
        """The top of the worktree that holds a folder, and its branch by now."""
        for worktree in reversed(self._added):
            if files.inside(projects.real_folder(folder), worktree):
                return worktree, self._branches[worktree]
        checkout = projects.locate(folder)
        if checkout.worktree not in self._branches:
            self._branches[checkout.worktree] = checkout.branch
        return checkout.worktree, self._branches[checkout.worktree]

    def _add_worktree(self, shell: _Shell, folder: str, arguments: list[str]) -> None:
        branch = _value_of(("-b", "-B"), arguments)
        operands = _operands(arguments)
        if branch in operands:
            operands.remove(branch)
        if not operands:
            return
        worktree = projects.real_folder(self._path(shell, folder, operands[0]))
        if _detaches(arguments):
            branch = _DETACHED
        elif not branch:
            branch = "".join(operands[1:2]) or os.path.basename(worktree)
        self._added.append(worktree)
        self._branches[worktree] = self._expanded(shell, branch)

    def _names_a_path(self, shell: _Shell, folder: str, word: str) -> bool:
        """`git checkout` takes a word for a branch if there is one, and else restores the files of that name."""
        if not _can_name_a_branch(word):
            return True
        path = projects.real_folder(self._path(shell, folder, word))
        checkout = projects.find_checkout(folder)
        if not checkout:
            return os.path.exists(path)
        if projects.has_branch(checkout, self._expanded(shell, word)):
            return False
        return os.path.exists(path) or projects.tracks_file(checkout, path)

    def _switch(self, shell: _Shell, folder: str, subcommand: str, arguments: list[str]) -> None:
        worktree, current = self._branch_in(folder)
        operands = _operands(arguments)
        branch = _value_of(_NEW_BRANCH_OPTIONS, arguments)
        if _detaches(arguments):
            branch = _DETACHED
        elif operands in (["-"], ["@{-1}"]):
            branch = self._earlier_branches.get(worktree, current)
        elif not branch:
            if "--" in arguments or len(operands) != 1:
                return
            branch = operands[0]
            if branch in ("HEAD", "@"):
                return
            if subcommand == "checkout" and self._names_a_path(shell, folder, branch):
                return
            if "--track" in arguments or "-t" in arguments:
                branch = branch.partition("/")[2]
        self._earlier_branches[worktree] = current
        self._branches[worktree] = self._expanded(shell, branch)

    def _run_git(self, shell: _Shell, step: Step) -> str:
        folder = shell.folder
        git_dir = self._with_variables(shell, step.assignments).variables.get("GIT_DIR", "")
        arguments = step.words[1:]
        at = 0
        while at < min(len(arguments), _MOST_STEPS) and arguments[at].startswith("-"):
            option_and_value = arguments[at : at + 2]
            folder = self._path(shell, folder, _value_of(("-C",), option_and_value))
            git_dir = _value_of(("--git-dir",), option_and_value) or git_dir
            if arguments[at] in _GIT_OPTIONS_WITH_VALUE:
                at += 1
            at += 1
        if git_dir:
            folder = self._path(shell, folder, git_dir)
        branch = self._branch_in(folder)[1]
        arguments = arguments[at:]
        if arguments[:2] == ["worktree", "add"]:
            self._add_worktree(shell, folder, arguments[2:])
        elif arguments[:1] in (["checkout"], ["switch"]):
            self._switch(shell, folder, arguments[0], arguments[1:])
        return branch

    def run(self, step: Step) -> str:
        """Returns the branch that the step runs on."""
        shell = self._shell_after(self._shell_of(step), step)
        self._shells[step.shell] = shell
        if step.words[:1] == ["git"]:
            return self._run_git(shell, step)
        return self._branch_in(shell.folder)[1]


def of_steps(steps: list[Step], folder: str, syntax: Syntax, known: dict[str, str]) -> list[str]:
    """A branch for each step of a line that starts in this folder. `known` overrides the disk, by worktree."""
    line = _Line(folder, syntax, known)
    found = [line.run(step) for step in steps[:_MOST_STEPS]]
    while len(found) < len(steps):
        found.append(found[-1])
    return found
