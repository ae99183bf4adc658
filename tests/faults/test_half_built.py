"""Guards and the brief while the index is missing or half built. No hook here has time for more than one batch."""

import contextlib
import json
import shlex
import sqlite3
import sys

import large_memory
import pytest

from memkit.store import cache

HURRIED = (
    "from memkit.hooks import main, payload; import sys; main.BUILDING_SECONDS = 0\n"
    "if sys.argv[2] == 'session-start': payload.CAPTURE_SECONDS = 0\n"
    "main.main()"
)


def hurried(home, event, **fields):
    command = shlex.join([sys.executable, "-P", "-c", HURRIED, "claude-code", event])
    done = home.shell(command, {"session_id": "live", "cwd": str(home.project), **fields})
    assert home.log == ""
    reply = json.loads(done.stdout or "{}")
    return reply.get("hookSpecificOutput", reply)


def decision(home, command):
    return hurried(home, "pre-tool", tool_name="Bash", tool_input={"command": command}).get("permissionDecision")


def guard(home, name, keys, more=""):
    home.note(f"domain/{name}", f"---\nguard: {{{keys}, mode: block}}\n{more}\n---\n# Rule {name}")


@contextlib.contextmanager
def lock_held(home, *, with_tables=True):
    (home.memory / "cache").mkdir(exist_ok=True)
    if with_tables:
        cache.connect(str(home.memory / "cache"), 1).close()
    with contextlib.closing(sqlite3.connect(home.memory / "cache" / cache.FILE, isolation_level=None)) as db:
        db.execute("BEGIN EXCLUSIVE")
        yield


@pytest.mark.parametrize("lock", ["free", "held", "held by the creator"])
def test_guards_hold_from_the_first_call(installed, lock):
    home = installed
    home.repository("shop", "git@example.com:acme/shop.git")
    guard(home, "plain", "command: yarn")
    guard(home, "written", "path: '*.lock'")
    guard(home, "elsewhere", "command: cargo", "scope: project:example.com/other")
    guard(home, "unconfirmed", "command: gradle", "maturity: established")
    guard(home, "excepted", "command: tox")
    home.note("domain/here", "---\nscope: project:example.com/acme/shop\nsupersedes: [excepted]\n---\n# Fine here")
    for name in ("helm", "kubectl"):
        home.write(
            home.project / f".memkit/domain/{name}.md", f"---\nguard: {{command: {name}, mode: block}}\n---\n# No"
        )
    home.run("trust")
    home.run("confirm", "helm", "--guard", "block")
    large_memory.write(home, "corrections", large_memory.titles(900))
    home.drop_cache()
    with contextlib.ExitStack() as stack:
        if lock != "free":
            stack.enter_context(lock_held(home, with_tables=lock == "held"))
        assert decision(home, "yarn add x") == "deny"
        assert decision(home, "helm install") == "deny"
        assert decision(home, "cargo build; gradle build; tox; kubectl apply") is None
        write = hurried(home, "pre-tool", tool_name="Write", tool_input={"file_path": "a.lock", "content": "x"})
        assert write["permissionDecision"] == "deny"


def test_requires_holds_too(installed):
    guard(installed, "tests", "path: 'src/**', requires: make test")
    installed.drop_cache()
    with lock_held(installed):
        hurried(installed, "post-tool", tool_name="Edit", tool_input={"file_path": "src/a.py"})
        assert "`make test` has not run" in hurried(installed, "stop")["reason"]


def test_a_teams_guard_holds_after_a_session_elsewhere_rebuilt_the_cache(installed):
    installed.repository("shop", "git@example.com:acme/shop.git")
    installed.write(installed.project / ".memkit/domain/helm.md", "---\nguard: {command: helm}\n---\n# No helm")
    installed.run("trust")
    installed.run("confirm", "helm", "--guard", "block")
    installed.drop_cache()
    installed.context(session="other", cwd=installed.path)
    assert decision(installed, "helm install") == "deny"


@pytest.mark.parametrize("locked", [False, True])
def test_a_partial_brief_says_so_and_later_prompts_complete_it(installed, locked):
    installed.context(session="earlier")
    large_memory.write(installed, "corrections", large_memory.titles(150))
    large_memory.write(installed, "domain", large_memory.titles(300, start=150), "topics: [ledgers]")
    with lock_held(installed) if locked else contextlib.nullcontext():
        texts = [hurried(installed, "session-start")["additionalContext"]]
        assert "partial" in hurried(installed, "subagent-start", agent_id="sub")["additionalContext"]
    assert "this brief is partial" in texts[0]
    assert "- ledgers" not in texts[0]
    texts += [hurried(installed, "prompt", prompt="go on").get("additionalContext", "") for _ in range(8)]
    assert texts[-1] == ""
    assert max(map(len, texts)) <= 10_000
    told = large_memory.entries("\n".join(texts))
    assert len(told) == len(set(told))
    assert "ledgers" in told
    assert set(large_memory.entries(installed.run("brief"))) <= set(told)
    assert "arrived at once" not in "".join(texts)
