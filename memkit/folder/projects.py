"""Which project a folder belongs to. Git's files are read directly, because starting git is too slow for a hook."""

from __future__ import annotations

import os

from memkit.folder import files


class Project:
    def __init__(self, id: str, worktree: str, main: str, git_dir: str = "") -> None:
        self.id = id
        self.worktree = worktree  # the top of this checkout
        self.main = main  # the top of the main checkout, which differs in a linked worktree
        self.git_dir = git_dir

    @property
    def branch(self) -> str:
        head = _text(os.path.join(self.git_dir, "HEAD")) if self.git_dir else ""
        return head.partition("ref: refs/heads/")[2]

    def relative(self, path: str) -> str:
        """A path from the top of the checkout, or whole if it lies outside."""
        for candidate in (os.path.normpath(path), os.path.realpath(path)):
            if files.inside(candidate, self.worktree):
                return candidate[len(self.worktree) :].replace("\\", "/").lstrip("/")
        return path


def _text(path: str) -> str:
    try:
        return (files.read(path) or b"").decode("utf-8", "replace").strip()
    except OSError:
        return ""


def normalise_remote(url: str) -> str:
    """`git@Example.com:acme/shop.git` and `https://me:pw@example.com/acme/shop` are both `example.com/acme/shop`."""
    url = url.strip().strip('"').removeprefix("file://")
    if url.startswith(("/", ".", "~")) or url[1:3] in (":\\", ":/"):
        return url.rstrip("/")
    scheme, separator, rest = url.partition("://")
    rest = (rest if separator else scheme).rpartition("@")[2].partition("?")[0]
    host, _, path = (rest if separator else rest.replace(":", "/", 1)).partition("/")
    return f"{host.partition(':')[0]}/{path.strip('/').removesuffix('.git')}".rstrip("/").lower()


def _remote(config: str) -> str:
    remotes: dict[str, str] = {}
    section = ""
    for line in config.split("\n"):
        line = line.strip()
        if line.startswith("["):
            section = line.split('"')[1] if line.lower().startswith('[remote "') else ""
        elif section and line.partition("=")[0].strip().lower() == "url":
            remotes.setdefault(section, line.partition("=")[2])
    return normalise_remote(remotes.get("origin") or next(iter(remotes.values()), ""))


def locate(folder: str) -> Project:
    """The project of a folder, which may no longer exist."""
    start = top = os.path.realpath(folder) if os.path.isabs(folder) else folder
    while os.path.isabs(top):
        git_dir = os.path.join(top, ".git")
        if os.path.isfile(git_dir):
            git_dir = os.path.normpath(os.path.join(top, _text(git_dir).removeprefix("gitdir:").strip()))
        # A dotfiles repository in the home folder does not make one project of everything under it.
        if os.path.isdir(git_dir) and (top == start or top != os.path.realpath(files.home())):
            common = os.path.normpath(os.path.join(git_dir, _text(os.path.join(git_dir, "commondir"))))
            main = (
                os.path.dirname(common) if os.path.basename(common) == ".git" else top if common == git_dir else common
            )
            remote = _remote(_text(os.path.join(common, "config")))
            if remote.startswith("."):
                remote = os.path.normpath(os.path.join(main, remote))
            return Project(remote.removesuffix("/.git") or main, top, main, git_dir)
        if top == os.path.dirname(top):
            break
        top = os.path.dirname(top)
    main = start.partition("/.claude/worktrees/")[0].partition("/.worktrees/")[0]
    return Project(main, start, main)
