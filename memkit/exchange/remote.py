"""The user's git remote, through a bare repository of memkit's own. `knowledge/` itself is never a work tree."""

import io
import os
import time
from typing import NamedTuple

from memkit.errors import MemkitError
from memkit.folder import files, git
from memkit.knowledge import index, topics
from memkit.store.memory import Memory
from memkit.text.clip import line
from memkit.text.redact import redact

Files = dict[str, bytes]  # by path from `knowledge/`, with forward slashes
Edits = dict[str, bytes | None]  # the same, with None for a file that goes

TIMEOUT_SECONDS = 120
_CAUSE_CHARS = 400
_USUAL_BRANCH = "refs/heads/main"
_THEIRS = "refs/memkit/theirs"
_PLAIN_FILE_MODE = "100"  # how it begins, unlike a link's or a submodule's


class Head(NamedTuple):
    branch: str
    commit: str  # empty while the remote has none


class _Blob(NamedTuple):
    path: str
    id: str
    size: int


def is_note(path: str) -> bool:
    """Whatever a remote holds, nothing is written outside `knowledge/`."""
    if not path.isprintable() or any(character in path for character in "\\:\ufffd"):
        return False
    if any(not part or part.startswith(".") for part in path.split("/")):
        return False
    return path.lower().endswith(index.ENDINGS) and path not in index.NOT_NOTES


def _run(git_dir: str, *arguments: str, given: bytes = b"") -> git.Result:
    return git.run("--git-dir", git_dir, *arguments, given=given, seconds=TIMEOUT_SECONDS)


def _ask(git_dir: str, *arguments: str) -> str:
    """What a command prints, or nothing if it fails."""
    result = _run(git_dir, *arguments)
    if not result.ok:
        return ""
    return result.output.decode().strip()


def _fast_import_edit(path: str, content: bytes | None) -> bytes:
    escaped = path.replace('"', '\\"').encode()
    if content is None:
        return b'D "%s"\n' % escaped
    return b'M 100644 inline "%s"\ndata %d\n%s\n' % (escaped, len(content), content)


class Remote:
    def __init__(self, memory: Memory) -> None:
        self._git_dir = memory.path("sync.git")
        self._made_by_hand = memory.path("knowledge", ".git")

    def _git(self, command: str, *arguments: str, given: bytes = b"") -> bytes:
        result = _run(self._git_dir, command, *arguments, given=given)
        if not result.ok:
            cause = line(redact(result.errors), _CAUSE_CHARS)
            raise MemkitError(
                f"git {command} failed: {cause}\nYour notes are as they were. Try again later, "
                "or give another --remote."
            )
        return result.output

    def _known_url(self) -> str:
        for git_dir in (self._git_dir, self._made_by_hand):
            if url := _ask(git_dir, "config", "--local", "remote.origin.url"):
                return url
        raise MemkitError("No remote is set. Make an empty private repository, then run `memkit sync --remote URL`.")

    def connect(self, url: str | None) -> None:
        """Use this URL from now on; by default the last one, or that of a repository made by hand in `knowledge/`."""
        if not url:
            url = self._known_url()
        elif os.path.exists(url):
            url = os.path.abspath(url)
        if redact(url) != url or url.startswith("-"):
            raise MemkitError("That URL holds a credential, or is not a URL. Use SSH or git's credential helper.")
        self._git("init", "--bare", "--quiet")
        self._git("config", "remote.origin.url", url)

    def _branch(self) -> str:
        """The remote's default branch, else `main`, else its first. Empty if it has no branch."""
        defaults = []
        branches = []
        for row in self._git("ls-remote", "--symref", "origin").decode().splitlines():
            target, name, *_ = row.split()
            if target == "ref:":
                defaults.append(name)
            if name.startswith("refs/heads/"):
                branches.append(name)
        if not branches:
            return ""
        if defaults:
            return defaults[0]
        if _USUAL_BRANCH in branches:
            return _USUAL_BRANCH
        return branches[0]

    def fetch(self) -> Head:
        branch = self._branch()
        if not branch:
            return Head(_USUAL_BRANCH, "")
        self._git("fetch", "--quiet", "origin", f"+{branch}:{_THEIRS}")
        return Head(branch, self.resolve(_THEIRS))

    def resolve(self, ref: str) -> str:
        return _ask(self._git_dir, "rev-parse", "--verify", "--quiet", ref)

    def descends(self, commit: str, ancestor: str) -> bool:
        if not commit or not ancestor:
            return False
        return _ask(self._git_dir, "merge-base", commit, ancestor) == ancestor

    def _blobs(self, commit: str) -> list[_Blob]:
        listing = self._git("ls-tree", "-rzl", commit).decode("utf-8", "replace")
        found = []
        for row in filter(None, listing.split("\0")):
            mode, _, id, size, path = row.split(maxsplit=4)
            is_synced = is_note(path) or path == topics.FILE
            if mode.startswith(_PLAIN_FILE_MODE) and is_synced and int(size) <= files.MAX_TEXT_BYTES:
                found.append(_Blob(path, id, int(size)))
        return found

    def read(self, commit: str) -> Files:
        """The plain files of a commit that could be notes, and its topics."""
        if not commit:
            return {}
        blobs = self._blobs(commit)
        wanted = "".join(f"{blob.id}\n" for blob in blobs)
        output = io.BytesIO(self._git("cat-file", "--batch", given=wanted.encode()))
        found = {}
        for blob in blobs:
            output.readline()  # its header
            found[blob.path] = output.read(blob.size)
            output.readline()  # the line end that git adds
        return found

    def commit(self, ref: str, parent: str, edits: Edits, *, from_nothing: bool = False) -> str:
        committer = f"committer memkit <memkit@localhost> {int(time.time())} +0000"
        parts = [f"commit {ref}\n{committer}\ndata <<END\nSync notes\nEND\n".encode()]
        if parent:
            parts.append(f"from {parent}\n".encode())
        if from_nothing:
            parts.append(b"deleteall\n")
        parts += [_fast_import_edit(path, content) for path, content in edits.items()]
        self._git("fast-import", "--quiet", "--force", given=b"".join(parts))
        return self.resolve(ref)

    def push(self, commit: str, branch: str) -> None:
        self._git("push", "--quiet", "--no-verify", "origin", f"{commit}:{branch}")
