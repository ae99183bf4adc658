"""The user's git remote, through a bare repository of memkit's own. `knowledge/` itself is never a work tree."""

import io
import os
import time
from typing import NamedTuple

from memkit.errors import MemkitError
from memkit.folder import files, git
from memkit.folder.note import NOTE_ENDINGS
from memkit.knowledge import index, topics
from memkit.store.memory import KEEP_FILE, Memory
from memkit.text.clip import line
from memkit.text.redact import holds_secret, redact

Files = dict[str, bytes]  # by path from `knowledge/`, with forward slashes
Edits = dict[str, bytes | None]  # the same, with None for a file that goes

TIMEOUT_SECONDS = 120
_CAUSE_CHARS = 400
_USUAL_BRANCH = "refs/heads/main"
_THEIRS = "refs/memkit/theirs"
_OUTGOING = "refs/memkit/outgoing"
_SUBJECT = "Sync notes"
_STAND_IN_IDENTITY = {"user.name": "memkit", "user.email": "memkit@localhost"}
_HASH_BY_ID_LENGTH = {40: "sha1", 64: "sha256"}
_PLAIN_FILE_MODE = "100"  # the mode of a plain file begins so; that of a link or a submodule does not


class Head(NamedTuple):
    branch: str
    commit: str  # empty while the remote has none


class _Blob(NamedTuple):
    path: str
    id: str
    size: int


def is_note(path: str) -> bool:
    """Whether a path from the remote can be a note. One that would lead outside `knowledge/` cannot."""
    if not path.isprintable() or any(character in path for character in "\\:\ufffd"):
        return False
    if any(not part or part.startswith(".") for part in path.split("/")):
        return False
    return path.lower().endswith(NOTE_ENDINGS) and path not in index.NOT_NOTES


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
        self._first_git_dir = memory.path("sync.git")
        self._git_dir = self._first_git_dir
        self._url = ""
        self._first_hash = ""
        self._hash = ""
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
        if holds_secret(url) or url.startswith("-"):
            raise MemkitError("That URL holds a credential, or is not a URL. Use SSH or git's credential helper.")
        self._git("init", "--bare", "--quiet")
        self._git("config", "remote.origin.url", url)
        self._url = url
        self._first_hash = _ask(self._git_dir, "config", "--local", "extensions.objectFormat") or "sha1"
        self._hash = self._first_hash

    def _use_hash(self, name: str) -> None:
        """A repository cannot change its hash function, so a remote with the other one gets a second repository."""
        if name == self._hash:
            return
        self._hash = name
        if name == self._first_hash:
            self._git_dir = self._first_git_dir
            return
        self._git_dir = os.path.join(self._first_git_dir, f"{name}.git")
        self._git("init", "--bare", "--quiet", f"--object-format={name}")
        self._git("config", "remote.origin.url", self._url)

    def _advertised(self) -> Head:
        """The remote's default branch, else `main`, else its first."""
        defaults = []
        commits = {}
        for row in self._git("ls-remote", "--symref", "origin").decode().splitlines():
            target, name, *_ = row.split()
            if target == "ref:":
                defaults.append(name)
            elif name.startswith("refs/heads/"):
                commits[name] = target
        for branch in [*defaults, _USUAL_BRANCH, *commits]:
            if branch in commits:
                return Head(branch, commits[branch])
        return Head(_USUAL_BRANCH, "")

    def fetch(self) -> Head:
        branch, commit = self._advertised()
        if not commit:
            return Head(branch, "")
        self._use_hash(_HASH_BY_ID_LENGTH[len(commit)])
        self._git("fetch", "--quiet", "origin", f"+{branch}:{_THEIRS}")
        return Head(branch, self.resolve(_THEIRS))

    def resolve(self, ref: str) -> str:
        return _ask(self._git_dir, "rev-parse", "--verify", "--quiet", ref)

    def descends(self, commit: str, ancestor: str) -> bool:
        if not commit or not ancestor:
            return False
        return _ask(self._git_dir, "merge-base", commit, ancestor) == ancestor

    def last_message_with(self, commit: str, words: str) -> str:
        if not commit:
            return ""
        found = self._git("rev-list", "--max-count=1", "--fixed-strings", f"--grep={words}", "--format=%B", commit)
        return found.decode("utf-8", "replace")

    def _blobs(self, commit: str) -> list[_Blob]:
        listing = self._git("ls-tree", "-rzl", commit).decode("utf-8", "replace")
        found = []
        for row in filter(None, listing.split("\0")):
            mode, _, id, size, path = row.split(maxsplit=4)
            is_synced = is_note(path) or path in (topics.FILE, KEEP_FILE)
            if mode.startswith(_PLAIN_FILE_MODE) and is_synced and int(size) <= files.MAX_TEXT_BYTES:
                found.append(_Blob(path, id, int(size)))
        return found

    def read(self, commit: str) -> Files:
        """The notes, topics.yaml and keep.txt of a commit."""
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
        parts = [f"commit {ref}\n{committer}\ndata <<END\n{_SUBJECT}\nEND\n".encode()]
        if parent:
            parts.append(f"from {parent}\n".encode())
        if from_nothing:
            parts.append(b"deleteall\n")
        parts += [_fast_import_edit(path, content) for path, content in edits.items()]
        self._git("fast-import", "--quiet", "--force", given=b"".join(parts))
        return self.resolve(ref)

    def _commit_to_send(self, parent: str, edits: Edits, body: str) -> str:
        """Signed if the person's git signs, and then in their name, which is what a signature is checked against."""
        arguments = ["commit-tree", f"{self.commit(_OUTGOING, parent, edits)}^{{tree}}"]
        if parent:
            arguments += ["-p", parent]
        signs = _ask(self._git_dir, "config", "--type=bool", "commit.gpgSign") == "true"
        if signs:
            arguments.append("--gpg-sign")
        identity = []
        for key, stand_in in _STAND_IN_IDENTITY.items():
            if not (signs and _ask(self._git_dir, "config", key)):
                identity += ["-c", f"{key}={stand_in}"]
        message = f"{_SUBJECT}\n\n{body}".strip() + "\n"
        result = _run(self._git_dir, *identity, *arguments, given=message.encode())
        if not result.ok:
            raise MemkitError(
                f"git could not make or sign the commit: {line(redact(result.errors), _CAUSE_CHARS)}\n"
                "Your notes are as they were. Check that `git commit` works with your settings, then sync again."
            )
        return result.output.decode().strip()

    def _push(self, head: Head, edits: Edits, body: str) -> Head:
        commit = self._commit_to_send(head.commit, edits, body)
        self._git("push", "--quiet", "--no-verify", "origin", f"{commit}:{head.branch}")
        return Head(head.branch, commit)

    def _is_hash_accepted(self, branch: str) -> bool:
        probe = self.commit(_OUTGOING, "", {})
        return _run(self._git_dir, "push", "--dry-run", "--no-verify", "origin", f"{probe}:{branch}").ok

    def publish(self, head: Head, edits: Edits, body: str) -> Head:
        """Push a commit on top of `head`. An empty remote shows which hash it uses only by what it accepts."""
        if not head.commit and not self._is_hash_accepted(head.branch):
            usual = self._hash
            (other,) = set(_HASH_BY_ID_LENGTH.values()) - {usual}
            self._use_hash(other)
            if not self._is_hash_accepted(head.branch):
                self._use_hash(usual)  # something else is wrong, which the push will name
        return self._push(head, edits, body)
