"""Which project a folder belongs to. Git's files are read directly, because starting git is too slow for a hook."""

import os
from typing import NamedTuple

from memkit.folder import files
from memkit.folder.kinds import PROJECT

_WORKTREE_FOLDERS = ("/.claude/worktrees/", "/.worktrees/")


class Project(NamedTuple):
    id: str
    worktree: str  # the top of this checkout
    main: str  # the top of the main checkout, which differs in a linked worktree
    git_dir: str = ""

    @property
    def branch(self) -> str:
        if not self.git_dir:
            return ""
        return _read(os.path.join(self.git_dir, "HEAD")).partition("ref: refs/heads/")[2]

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
    return f"project {project_label(scope)}" if scope.startswith(PROJECT) else scope


def normalise_remote(url: str) -> str:
    """`git@Example.com:acme/shop.git` and `https://me:pw@example.com/acme/shop` are both `example.com/acme/shop`."""
    url = url.strip().strip('"').removeprefix("file://")
    has_drive = url[1:3] in (":\\", ":/")
    if url.startswith(("/", ".", "~")) or has_drive:
        return url.rstrip("/")
    has_scheme = "://" in url
    address = url.split("://", 1)[-1].rpartition("@")[2].partition("?")[0]
    if not has_scheme:
        address = address.replace(":", "/", 1)
    host_and_port, _, path = address.partition("/")
    host = host_and_port.partition(":")[0]
    return f"{host}/{path.strip('/').removesuffix('.git')}".rstrip("/").lower()


def _read(path: str) -> str:
    try:
        return (files.read(path) or b"").decode("utf-8", "replace").strip()
    except OSError:
        return ""


def _remote(git_config: str) -> str:
    """The address of `origin`, or else of the first remote."""
    urls: dict[str, str] = {}
    remote = ""
    for line in map(str.strip, git_config.split("\n")):
        key, _, value = line.partition("=")
        if line.lower().startswith('[remote "'):
            remote = line.split('"')[1]
        elif line.startswith("["):
            remote = ""
        elif remote and key.strip().lower() == "url":
            urls.setdefault(remote, value)
    return normalise_remote(urls.get("origin") or next(iter(urls.values()), ""))


def _git_dir(folder: str) -> str:
    """The git directory of a checkout that has its top here, if one does."""
    path = os.path.join(folder, ".git")
    if os.path.isfile(path):
        path = os.path.normpath(os.path.join(folder, _read(path).removeprefix("gitdir:").strip()))
    return path if os.path.isdir(path) else ""


def _checkout(top: str, git_dir: str) -> Project:
    common_dir = os.path.normpath(os.path.join(git_dir, _read(os.path.join(git_dir, "commondir"))))
    if os.path.basename(common_dir) == ".git":
        main = os.path.dirname(common_dir)
    elif common_dir == git_dir:
        main = top
    else:
        main = common_dir  # a worktree of a bare repository
    remote = _remote(_read(os.path.join(common_dir, "config")))
    if remote.startswith("."):
        remote = os.path.normpath(os.path.join(main, remote))
    return Project(remote.removesuffix("/.git") or main, top, main, git_dir)


def _folder_and_parents(folder: str) -> list[str]:
    found = [folder]
    while os.path.dirname(found[-1]) != found[-1]:
        found.append(os.path.dirname(found[-1]))
    return found


def locate(folder: str) -> Project:
    """The project of a folder, which may no longer exist."""
    if os.path.isabs(folder):
        folder = os.path.realpath(folder)
        for top in _folder_and_parents(folder):
            git_dir = _git_dir(top)
            # A dotfiles repository in the home folder does not make one project of everything under it.
            if git_dir and (top == folder or top != os.path.realpath(files.home())):
                return _checkout(top, git_dir)
    main = folder
    for worktrees in _WORKTREE_FOLDERS:
        main = main.partition(worktrees)[0]
    return Project(main, folder, main)
