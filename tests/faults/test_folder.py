"""Many writers at once, a disk that cannot be written, and a cache that is gone or corrupt."""

import json
import os
import random
import shlex
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from scratch_home import require

from memkit.store import cache


def test_twenty_sessions_capture_and_add_at_once(installed):
    home = installed
    home.run("add", "correction", "Said by everyone")
    home.drop_cache()

    def session(number):
        words, name = f"always follow rule number {number}", f"s{number}"
        talk = home.conversation(name).says(words)
        home.hook("SessionStart", name)
        for command in (["add", "preference", f"Rule {number}"], ["update", "said-by-everyone"]):
            done = home.spawn(*command, "--quote", words, env={"CLAUDE_CODE_SESSION_ID": name})
            assert done.returncode == 0, done.stderr + home.log
        home.hook("Stop", name, transcript_path=str(talk.replies("Done.").path))

    with ThreadPoolExecutor(20) as pool:
        list(pool.map(session, range(20)))
    home.run("capture")
    notes = home.json("list")["results"]
    assert [(note["maturity"], len(note["evidence"])) for note in notes] == [("established", 20)] + [
        ("established", 1)
    ] * 20
    assert [
        text.count(b"\n- said ") + text.count(b"\n- reply ") for text in home.snapshot(".memkit/sessions").values()
    ] == [2] * 20
    assert home.log == ""


def test_hooks_answer_while_another_process_holds_the_lock(installed):
    installed.note("corrections/a", "---\nguard: {command: rm, mode: block}\n---\n# No rm")
    installed.context()
    talk = installed.conversation("live").says("some words")
    holder = sqlite3.connect(installed.memory / "cache" / cache.FILE)
    holder.execute("BEGIN IMMEDIATE")
    assert "No rm" in installed.context(session="other")
    assert "deny" in str(installed.hook("PreToolUse", tool_name="Bash", tool_input={"command": "rm x"}))
    assert installed.hook("Stop", transcript_path=str(talk.path)) == {}
    holder.close()
    assert installed.said() == ["some words"]


MOUNTS = {
    "read-only": "mount --bind $M $M && mount -o remount,bind,ro $M && {}",
    "full": "cp -a $M $M.copy && mount -t tmpfs -o size=2m none $M && cp -a $M.copy/. $M && rm -r $M.copy && "
    "{{ cat /dev/zero > $M/.filler 2>/dev/null; {}; s=$?; rm $M/.filler; cp -a $M $M.after; exit $s; }}",
}


@pytest.mark.parametrize("disk", MOUNTS)
def test_a_disk_that_cannot_be_written(installed, disk):
    home = installed
    require(shutil.which("unshare") and not subprocess.run(["unshare", "-rm", "true"]).returncode, "mount namespaces")
    home.note("corrections/a", "---\nguard: {command: rm, mode: block}\n---\n# No rm")
    home.context()
    home.conversation("live").says("some words")
    draft = home.write(".memkit/drafts/a.md", "My only copy. " * 1000)

    def run(line, **payload):
        script = MOUNTS[disk].format(f"sh -c {shlex.quote(line)}")
        given = json.dumps({"session_id": "live", **payload})
        done = subprocess.run(
            ["unshare", "-rm", "sh", "-c", script],
            input=given,
            env={**home.env, "M": str(home.memory)},
            capture_output=True,
            text=True,
        )
        if (after := home.memory.with_name(".memkit.after")).exists():
            shutil.rmtree(home.memory)
            after.rename(home.memory)
        return done

    started, stopped = run(home.hook_command("SessionStart")), run(home.hook_command("Stop"))
    assert (started.returncode, started.stderr, stopped.returncode, stopped.stdout + stopped.stderr) == (0, "", 0, "")
    reply = json.loads(started.stdout)
    assert "No rm" in reply["hookSpecificOutput"]["additionalContext"]
    assert "Nothing is being saved" in reply["systemMessage"] or "failing" in reply["systemMessage"]
    assert "deny" in run(home.hook_command("PreToolUse"), tool_name="Bash", tool_input={"command": "rm x"}).stdout
    assert "No rm" in run(f"{sys.executable} -P -m memkit list").stdout
    refused = run(f"{sys.executable} -P -m memkit add domain Fact --file a.md")
    assert refused.returncode == 1
    assert "space" in refused.stderr
    assert draft.exists()
    assert (home.titles(), home.said()) == (["No rm"], ["some words"])


def damage(home, how):
    path = home.memory / "cache" / cache.FILE
    data = path.read_bytes()
    if how == "deleted":
        home.drop_cache()
    else:
        noise = random.Random(1).randbytes(len(data))
        path.write_bytes(
            {"noise": noise, "truncated": data[: len(data) // 3], "pages": data[:20480] + noise[20480:]}[how]
        )


@pytest.mark.parametrize("how", ["deleted", "noise", "truncated", "pages"])
def test_the_cache_rebuilds_after_the_transcripts_are_purged(installed, how):
    home = installed
    for name in "abc":
        talk = (
            home.conversation(name)
            .says(f"Never deploy on day {name}, because support is away")
            .says("always the same words here")
        )
        talk.runs("make a && make b && make c").runs("tox", "error: gone", error=True).runs("tox -e py").replies(
            "Done."
        )
    talk.fork("d").says("only in the fork")
    home.run("add", "correction", "No deploys", "--quote", "Never deploy on day a", "--guard", "command=tox")
    home.run("reviewed", home.json("pending")["items"][1]["ref"])
    home.context()

    def everything():
        asked = [
            ["list", "--all"],
            ["pending", "--all"],
            ["sessions"],
            ["search", "deploy", "--sessions"],
            ["log"],
            ["backtest", "no-deploys"],
        ]
        return [home.json(*command) for command in asked], home.snapshot(".memkit/sessions")

    before = everything()
    shutil.rmtree(home.path / ".claude/projects")
    damage(home, how)
    assert "No deploys" in home.context()
    damage(home, how)
    assert everything() == before
    assert home.json("add", "domain", "X", "--quote", "only in the fork")["maturity"] == "established"


def test_a_copied_folder_does_not_show_the_originals_notes(home):
    home.run("add", "domain", "Once")
    shutil.copytree(home.memory, home.path / "copy")
    assert home.titles("list", env={"MEMKIT_HOME": home.path / "copy"}) == ["Once"]


def test_a_change_that_cannot_be_written_is_taken_back_and_not_logged(home):
    old = home.json("add", "domain", "Invoices are monthly")
    other = home.json("add", "domain", "Invoices go out each month")
    before = home.snapshot(".memkit/knowledge"), home.json("log")
    for note in (old, other):  # whichever of the two is written last
        path = Path(note["path"])
        obstacle = path.with_name(f".{path.name}.{os.getpid()}.tmp")
        obstacle.mkdir()
        assert path.name in home.run("update", old["id"], "--merge", other["id"], fails=True)
        home.expect_traceback("IsADirectoryError")
        obstacle.rmdir()
        assert (home.snapshot(".memkit/knowledge"), home.json("log")) == before
    home.drop_cache()
    assert home.json("log") == before[1]
