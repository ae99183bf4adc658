"""A user's machine in a temporary folder, and the ways in which a user or a host runs memkit there."""

import contextlib
import io
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conversations import Conversation

from memkit.access.view import View
from memkit.cli import main
from memkit.store import journal
from memkit.store.memory import Memory

REPOSITORY = Path(__file__).resolve().parent.parent
OUTER = dict(os.environ)  # for package indexes and test programs; memkit never sees it
SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin"
GIT = {"GIT_CONFIG_NOSYSTEM": "1"} | {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (("NAME", "test"), ("EMAIL", "test@example.com"))
}


def require(found, what):
    if not found and OUTER.get("MEMKIT_TEST_EVERYTHING"):
        pytest.fail(f"{what} is missing")
    if not found:
        pytest.skip(f"needs {what}; .ci/run installs it")
    return found


class Home:
    tracebacks = None  # the running test's, shared by all its homes

    def __init__(self, path):
        self.path = path
        self.memory = path / ".memkit"
        self.settings = path / ".claude/settings.json"
        self.env = {"HOME": str(path), "PATH": f"{path}/.local/bin:{SYSTEM_PATH}", "LANG": "C.UTF-8", **GIT}
        self.env["MEMKIT_MANAGED_SETTINGS"] = str(path / "managed")  # in place of this machine's
        self.project = path / "work/shop"
        self.project.mkdir(parents=True)
        self._open = []
        self.tracebacks.watch(self.memory)

    def expect_traceback(self, words):
        self.tracebacks.expect(words)

    @contextlib.contextmanager
    def _watching(self, env):
        """Around each run of memkit, which may delete the log or write to it."""
        if env and env.get("MEMKIT_HOME"):
            self.tracebacks.watch(Path(env["MEMKIT_HOME"]))
        self.tracebacks.read_logs()
        yield
        self.tracebacks.read_logs()

    def close(self):
        for memory in self._open:
            memory.close()

    def view(self, cwd=None, session=""):
        memory = Memory(str(self.memory))
        self._open.append(memory)
        journal.refresh(memory)
        return View(memory, str(cwd or self.project), session)

    def write(self, path, content):
        path = self.path / path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def note(self, name, text):
        return self.write(f".memkit/knowledge/{name}.md", text)

    def configure(self, text):
        self.write(".memkit/config.yaml", text)

    def git(self, folder, *arguments):
        return subprocess.run(
            ["git", "-C", folder, *arguments], env=self.env, check=True, capture_output=True, text=True
        ).stdout

    def repository(self, name, remote=None):
        folder = self.path / "work" / name
        folder.mkdir(parents=True, exist_ok=True)
        self.git(folder, "init", "-b", "main")
        self.git(folder, "commit", "--allow-empty", "-m", f"Start {name} for {remote}")
        if remote:
            self.git(folder, "remote", "add", "origin", remote)
        return folder

    def spawn(self, *arguments, cwd=None, env=None, **options):
        """memkit as a process of its own."""
        command = [sys.executable, "-P", "-m", "memkit", *map(str, arguments)]
        environment = {**self.env, **(env or {})}
        with self._watching(env):
            return subprocess.run(
                command, cwd=cwd or self.project, env=environment, capture_output=True, text=True, **options
            )

    def run(self, *arguments, cwd=None, env=None, fails=False):
        """memkit through its real entry point, in this process, which is ten times as quick."""
        out, err = io.StringIO(), io.StringIO()
        with pytest.MonkeyPatch.context() as patch, contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            patch.chdir(cwd or self.project)
            patch.setattr(sys, "argv", ["memkit", *map(str, arguments)])
            for name, value in {**self.env, **(env or {})}.items():
                patch.setenv(name, str(value))
            with self._watching(env), pytest.raises(SystemExit) as stopped:
                main.main()
        assert bool(stopped.value.code) == fails, out.getvalue() + err.getvalue() + self.log
        assert "memkit failed" not in err.getvalue(), self.log
        return out.getvalue() + err.getvalue() if fails else out.getvalue()

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options))

    def index(self):
        """A hook alone may run out of time to index many notes. A command takes as long as it needs."""
        self.run("list")

    def titles(self, *arguments, **options):
        return [note["title"] for note in self.json(*(arguments or ["list"]), **options)["results"]]

    def said(self):
        """The user's messages that wait to be learned from."""
        return [item["text"] for item in self.json("pending", "--all")["items"] if item["kind"] == "said"]

    def story(self, session="s1"):
        """What was captured of a session, as (kind, text)."""
        self.run("capture")
        items = self.json("sessions", session)["items"]
        return [(item["kind"], item["text"]) for item in items if item["kind"] != "place"]

    def conversation(self, session="s1", cwd=None, **options):
        return Conversation(
            self.path / ".claude/projects/shop" / f"{session}.jsonl", str(cwd or self.project), **options
        )

    def established(self, kind, title, *more, cwd=None):
        """A note whose title the user has just said."""
        transcripts = list(self.path.glob(".claude/projects/*/*"))
        self.conversation(f"said-{len(transcripts)}", cwd).says(title)
        return self.json("add", kind, title, "--quote", title, *more, cwd=cwd)

    def retire(self, id, words):
        """Archive a note, on words that the user has just said."""
        self.conversation(f"retiring-{id}").says(words)
        return self.json("update", id, "--status", "archived", "--quote", words)

    @property
    def log(self):
        path = self.memory / "cache/memkit.log"
        return path.read_text() if path.exists() else ""

    def shell(self, command, payload, env=None, **options):
        """A hook's command line as a host runs it: through sh, and here without any PATH."""
        data = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
        environment = {"HOME": str(self.path), "PATH": "/nonexistent", **(env or {})}
        with self._watching(env):
            return subprocess.run(
                ["/bin/sh", "-c", command], input=data, env=environment, capture_output=True, **options
            )

    def hook_command(self, event):
        groups = json.loads(self.settings.read_text("utf-8-sig"))["hooks"][event]
        return next(hook["command"] for group in groups for hook in group["hooks"] if "memkit-hook" in hook["command"])

    def hook(self, event, session="live", cwd=None, env=None, **fields):
        payload = {"session_id": session, "cwd": str(cwd or self.project), "hook_event_name": event, **fields}
        done = self.shell(self.hook_command(event), payload, env)
        assert (done.returncode, done.stderr) == (0, b"")
        reply = json.loads(done.stdout or "{}")
        assert reply.get("hookSpecificOutput", {}).get("hookEventName", event) == event
        return reply

    def context(self, event="SessionStart", **fields):
        return self.hook(event, **fields).get("hookSpecificOutput", {}).get("additionalContext", "")

    def snapshot(self, folder=""):
        paths = (self.path / folder).rglob("*")
        return {str(p.relative_to(self.path)): p.read_bytes() for p in paths if p.is_file() and "cache" not in p.parts}

    def stored(self):
        """Every byte in the memory folder, cache included."""
        return b"\n".join(path.read_bytes() for path in self.memory.rglob("*") if path.is_file())

    def drop_cache(self):
        self.close()
        self.tracebacks.read_logs()
        shutil.rmtree(self.memory / "cache")
