"""memkit is killed at seeded points and at each file replacement. Running it again must give the undisturbed result."""

import json
import random
import re
import shutil
import subprocess
import sys

import pytest

DYING = """
import os, sys
from memkit.cli.main import main
kind, limit, seen = sys.argv.pop(1), int(sys.argv.pop(1)), {"call": 0, "os.rename": 0}
def step(name):
    seen[name] += 1
    if name == kind and seen[name] == limit:
        os._exit(137)
sys.addaudithook(lambda name, _: name in seen and step(name))
sys.setprofile(lambda frame, event, _: "memkit.folder" in frame.f_globals.get("__name__", "") and step("call"))
try:
    main()
finally:
    print(seen["call"], seen["os.rename"])
"""
COMMANDS = {
    "capture": ["capture"],
    "add": ["add", "decision", "Queue in SQLite", "--quote", "move the queue to SQLite", "--supersedes", "old"],
    "dream": ["dream", "--apply"],
    "install": ["install", "--target", "claude-code"],
    "forget": ["forget", "--session", "c"],
}


def state(home):
    notes = [{key: note[key] for key in ("id", "status", "evidence")} for note in home.json("list", "--all")["results"]]
    kept = {path: text for folder in (".memkit/sessions", ".claude") for path, text in home.snapshot(folder).items()}
    return (
        notes,
        home.json("pending", "--all"),
        {path: text for path, text in kept.items() if not path.endswith(".tmp")},
    )


@pytest.mark.parametrize("name", COMMANDS)
def test_a_kill_at_any_point(home, tmp_path, name):
    original = home.write(home.settings, '{"permissions": {"allow": []}}').read_bytes()
    home.conversation("a").says("move the queue to SQLite").runs("make").replies("Done.").fork("b").says("and more")
    home.conversation("c").says("never squash a merge")
    home.note("decisions/old", "---\nmaturity: established\n---\n# Queue in Redis")
    for number in range(2):
        home.note(f"domain/{number}", f"---\nmaturity: tentative\ncreated: 2020-01-01\n---\n# Stale {number}")
    shutil.copytree(home.path, tmp_path / "start")

    def dying(kind, limit):
        for folder in (".memkit", ".local", ".claude"):
            shutil.rmtree(home.path / folder, ignore_errors=True)
        shutil.copytree(tmp_path / "start", home.path, dirs_exist_ok=True)
        return subprocess.run(
            [sys.executable, "-BP", "-c", DYING, kind, str(limit), *COMMANDS[name]], capture_output=True, text=True
        )

    calls, renames = map(int, dying("call", 0).stdout.split()[-2:])
    expected, chance = state(home), random.Random(name)
    points = [("call", chance.randrange(1, calls * 9 // 10)) for _ in range(6)]
    points += [("os.rename", number) for number in chance.sample(range(1, renames + 1), min(renames, 6))]
    for point in points:
        assert dying(*point).returncode == 137
        json.loads(home.settings.read_text())
        again = home.spawn(*COMMANDS[name], input="")
        assert again.returncode == 0 or (name == "forget" and re.match("No captured session", again.stderr)), (
            again.stderr
        )
        assert state(home) == expected, point
        if name == "install":
            home.run("uninstall", "--target", "claude-code")
            assert home.settings.read_bytes() == original, point
