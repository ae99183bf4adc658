"""The user's git remote, through a bare repository of memkit's own. `knowledge/` itself is never a work tree."""

from __future__ import annotations

import os
import subprocess
import time

from memkit.errors import MemkitError
from memkit.folder import files
from memkit.knowledge import index
from memkit.store.memory import Memory
from memkit.text.clip import line
from memkit.text.redact import redact

TIMEOUT_SECONDS = 120
Files = dict[str, bytes]


class Remote:
    def __init__(self, memory: Memory) -> None:
        self.folder = memory.path("sync.git")
        self._by_hand = memory.path("knowledge", ".git")

    def git(self, *arguments: str, given: bytes = b"", check: bool = True, folder: str = "") -> bytes:
        environment = {
            name: value for name, value in os.environ.items() if name not in ("GIT_INDEX_FILE", "GIT_WORK_TREE")
        }
        try:
            done = subprocess.run(
                ["git", "--git-dir", folder or self.folder, *arguments],
                input=given,
                capture_output=True,
                env=environment,
                timeout=TIMEOUT_SECONDS,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise MemkitError(
                f"git could not be run, or took too long ({type(error).__name__}). Nothing was changed."
            ) from error
        if check and done.returncode:
            cause = line(redact(done.stderr.decode("utf-8", "replace")), 400)
            raise MemkitError(
                f"git {arguments[0]} failed: {cause}\nYour notes are as they were. Try again later, "
                "or give another --remote."
            )
        return b"" if done.returncode else done.stdout

    def connect(self, url: str | None) -> None:
        """Use this URL from now on; by default the last one, or that of a repository made by hand in `knowledge/`."""
        known = (
            self.git("config", "--local", "remote.origin.url", check=False, folder=one)
            for one in (self.folder, self._by_hand)
        )
        url = (
            (os.path.abspath(url) if os.path.exists(url) else url)
            if url
            else next(filter(None, known), b"").decode().strip()
        )
        if not url:
            raise MemkitError(
                "No remote is set. Make an empty private repository, then run `memkit sync --remote URL`."
            )
        if redact(url) != url or url.startswith("-"):
            raise MemkitError("That URL holds a credential, or is not a URL. Use SSH or git's credential helper.")
        self.git("init", "--bare", "--quiet")
        self.git("config", "remote.origin.url", url)

    def fetch(self) -> tuple[str, str]:
        """The remote's branch, and its newest commit if it has one."""
        listed = [row.split() for row in self.git("ls-remote", "--symref", "origin").decode().splitlines()]
        heads = [row[1] for row in listed if row[1].startswith("refs/heads/")]
        if not heads:
            return "refs/heads/main", ""
        branch = next(
            (row[1] for row in listed if row[0] == "ref:"),
            "refs/heads/main" if "refs/heads/main" in heads else heads[0],
        )
        self.git("fetch", "--quiet", "origin", f"+{branch}:refs/memkit/theirs")
        return branch, self.resolve("refs/memkit/theirs")

    def resolve(self, ref: str) -> str:
        return self.git("rev-parse", "--verify", "--quiet", ref, check=False).decode().strip()

    def descends(self, commit: str, ancestor: str) -> bool:
        return (
            bool(commit and ancestor)
            and self.git("merge-base", commit, ancestor, check=False).decode().strip() == ancestor
        )

    def read(self, commit: str) -> Files:
        """The plain files of a commit that could be notes."""
        rows = (
            [
                row.split(None, 4)
                for row in self.git("ls-tree", "-rzl", commit).decode("utf-8", "replace").split("\0")
                if row
            ]
            if commit
            else []
        )
        blobs = {path: (id, int(size)) for mode, _, id, size, path in rows if mode.startswith("100") and is_note(path)}
        blobs = {path: blob for path, blob in blobs.items() if blob[1] <= files.MAX_TEXT_BYTES}
        data, at, found = (
            self.git("cat-file", "--batch", given="".join(f"{id}\n" for id, _ in blobs.values()).encode()),
            0,
            {},
        )
        for path, (_, size) in blobs.items():
            at = data.index(b"\n", at) + 1
            found[path], at = data[at : at + size], at + size + 1
        return found

    def commit(self, ref: str, parent: str, changes: dict[str, bytes | None], *, from_nothing: bool = False) -> str:
        who = f"committer memkit <memkit@localhost> {int(time.time())} +0000"
        parts = [f"commit {ref}\n{who}\ndata <<END\nSync notes\nEND\n".encode()]
        parts += [f"from {parent}\n".encode()] * bool(parent) + [b"deleteall\n"] * from_nothing
        for path, content in changes.items():
            name = '"{}"'.format(path.replace('"', '\\"')).encode()
            parts.append(
                b"D %s\n" % name
                if content is None
                else b"M 100644 inline %s\ndata %d\n%s\n" % (name, len(content), content)
            )
        self.git("fast-import", "--quiet", "--force", given=b"".join(parts))
        return self.resolve(ref)

    def push(self, commit: str, branch: str) -> None:
        self.git("push", "--quiet", "--no-verify", "origin", f"{commit}:{branch}")


def is_note(path: str) -> bool:
    """Whatever a remote holds, nothing is written outside `knowledge/`."""
    parts = path.split("/")
    plain = (
        path.isprintable()
        and not set(path) & set("\\:\ufffd")
        and all(part and not part.startswith(".") for part in parts)
    )
    return plain and path.lower().endswith(index.ENDINGS) and path not in index.NOT_NOTES
