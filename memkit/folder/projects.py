"""Which checkout a folder is in. This reads a few of git's files, because starting git is too slow for a hook."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from memkit.folder import files
from memkit.folder.kinds import PROJECT

_WORKTREE_FOLDERS = ("/.claude/worktrees/", "/.worktrees/")
_REFTABLE_HEAD = ".invalid"  # what HEAD names in a repository that keeps its refs in a table
_GIT_SECONDS = 2


class Checkout(NamedTuple):
    top: str
    main: str  # the top of the main checkout, which differs in a linked worktree
    git_dir: str
    common_dir: str  # the git directory that all the repository's worktrees share


class Project(NamedTuple):
    id: str
    worktree: str  # the top of this checkout, or outside git the folder itself
    main: str
    git_dir: str = ""
    former_ids: Sequence[str] = ()  # under which earlier releases knew it
    parents: Sequence[str] = ()  # the ids of the projects that it is a submodule of

    @property
    def branch(self) -> str:
        if not self.git_dir:
            return ""
        name = read_git_file(os.path.join(self.git_dir, "HEAD")).partition("ref: refs/heads/")[2]
        if name != _REFTABLE_HEAD:
            return name
        from memkit.folder import git

        return git.ask(self.worktree, "branch", "--show-current", seconds=_GIT_SECONDS) or ""

    def relative(self, path: str) -> str:
        """A path from the top of the checkout, or whole if it lies outside."""
        for candidate in (os.path.normpath(path), os.path.realpath(path)):
            if files.inside(candidate, self.worktree):
                return candidate[len(self.worktree) :].replace("\\", "/").lstrip("/")
        return path


def project_label(project: str) -> str:
    """A project's id or scope, as it is written for people."""
    return files.display_path(project.removeprefix(PROJECT))


def scope_label(scope: str) -> str:
    if scope.startswith(PROJECT):
        return f"project {project_label(scope)}"
    return scope


def read_git_file(path: str) -> str:
    """The text of one of git's small files. Empty if it cannot be read."""
    try:
        return files.read_utf8(path).strip()
    except OSError:
        return ""


def _pointed_to(path: str, prefix: str = "") -> str:
    """The folder that a file names, relative to where the file is."""
    named = read_git_file(path).removeprefix(prefix).strip()
    return os.path.normpath(os.path.join(os.path.dirname(path), named))


def _git_checkout(top: str) -> Checkout | None:
    git_dir = os.path.join(top, ".git")
    if os.path.isfile(git_dir):
        git_dir = _pointed_to(git_dir, "gitdir:")
    if not os.path.isfile(os.path.join(git_dir, "HEAD")):  # git too passes over an empty `.git`
        return None
    common_dir = _pointed_to(os.path.join(git_dir, "commondir"))
    if os.path.basename(common_dir) == ".git":
        main = os.path.dirname(common_dir)
    elif common_dir == git_dir:
        main = top
    else:
        main = common_dir  # a worktree of a bare repository
    return Checkout(top, main, git_dir, common_dir)


def has_branch(checkout: Checkout, name: str) -> bool:
    """Whether there is a local branch of that name. Refs that are kept in a table are not seen."""
    if os.path.isfile(os.path.join(checkout.common_dir, "refs", "heads", name)):
        return True
    return f" refs/heads/{name}\n" in read_git_file(os.path.join(checkout.common_dir, "packed-refs")) + "\n"


def tracks_file(checkout: Checkout, path: str) -> bool:
    """Whether git's index lists a file. Its usual format has each name between its length and a zero byte."""
    name = path[len(checkout.top) :].replace("\\", "/").lstrip("/").encode("utf-8", "replace")
    try:
        index = files.read(os.path.join(checkout.git_dir, "index")) or b""
    except OSError:
        return False
    return len(name).to_bytes(2) + name + b"\0" in index


def _jj_workspace(top: str) -> Checkout | None:
    """A Jujutsu workspace without a `.git` of its own. It has no branch."""
    repository = os.path.join(top, ".jj", "repo")
    if os.path.isfile(repository):
        repository = _pointed_to(repository)
    target = os.path.join(repository, "store", "git_target")
    if not os.path.isfile(target):
        return None
    main = os.path.dirname(os.path.dirname(repository))
    return Checkout(top, main, os.path.join(top, ".jj"), _pointed_to(target))


def folder_and_parents(folder: str) -> list[str]:
    found = [folder]
    while os.path.dirname(found[-1]) != found[-1]:
        found.append(os.path.dirname(found[-1]))
    return found


def real_folder(folder: str) -> str:
    """The folder with its symlinks resolved. A path from another system is left as it is."""
    if os.path.isabs(folder):
        return os.path.realpath(folder)
    return folder


def find_checkout(folder: str) -> Checkout | None:
    """The checkout that holds a folder, which need not exist itself."""
    if not os.path.isabs(folder):
        return None
    folder = os.path.realpath(folder)
    for top in folder_and_parents(folder):
        checkout = _git_checkout(top) or _jj_workspace(top)
        # A dotfiles repository in the home folder does not make one project of everything under it.
        if checkout and (top == folder or top != os.path.realpath(files.home())):
            return checkout
    return None


def outside_git(folder: str) -> Project:
    """A folder that is in no checkout is a project by itself."""
    folder = main = real_folder(folder)
    for worktrees in _WORKTREE_FOLDERS:
        main = main.partition(worktrees)[0]
    home = os.path.realpath(files.home())
    # The first release took an empty `.git` for a repository, so notes may be stored under that folder.
    above = [top for top in folder_and_parents(folder)[1:] if top != home and os.path.isdir(os.path.join(top, ".git"))]
    return Project(main, folder, main, former_ids=above[:1])


def locate(folder: str) -> Project:
    """A folder's checkout, for its paths and branch. Its `id` is only a path: `store.identities` has the true one."""
    checkout = find_checkout(folder)
    if not checkout:
        return outside_git(folder)
    return Project(checkout.main, checkout.top, checkout.main, checkout.git_dir)
