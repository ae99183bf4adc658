"""The cache is damaged at a bad moment, is left by another release, or only grows."""

import os
import sqlite3
import time

import pytest

from memkit.store import cache

FLAG = "cache/no-requires-guards"


@pytest.mark.parametrize("table", ["terms", "contents", "events"])
def test_a_draft_on_standard_input_survives_a_damaged_cache(home, table):
    home.run("add", "domain", "An earlier fact")
    db = sqlite3.connect(home.memory / "cache" / cache.FILE)
    db.execute(f"DROP TABLE {table}")
    db.close()
    done = home.spawn("add", "domain", "Refunds take a week", "--file", "-", input="The bank holds them.")
    assert done.returncode == 0, done.stderr
    assert home.json("show", "refunds-take-a-week")["body"] == "The bank holds them."
    assert len(home.titles()) == 2


def test_too_much_standard_input_is_refused_and_not_cut(home):
    done = home.spawn("add", "domain", "A fact", "--file", "-", input="\n" * 1_000_000 + "The point.")
    assert (done.returncode, home.titles()) == (1, [])
    assert "larger than 1,000,000 bytes" in done.stderr


def test_the_state_of_long_idle_sessions_is_pruned(installed):
    idle, recent = (installed.write(f".memkit/cache/live/{name}", "{}\n") for name in ("idle", "recent"))
    for path, days in ((idle, 31), (recent, 29)):
        os.utime(path, (time.time() - days * 86400,) * 2)
    installed.context(session="new")
    assert {path.stem for path in idle.parent.iterdir()} == {"new", "recent"}


def test_another_releases_cache_is_removed(home):
    old = home.write(".memkit/cache/index-1.db", "words that forget must reach")
    home.run("list")
    assert not old.exists()


def test_the_launcher_is_told_whether_a_requires_guard_exists(installed):
    installed.context()
    assert (installed.memory / FLAG).exists()
    installed.run("add", "correction", "Lint after editing", "--guard", "requires=make lint")
    assert not (installed.memory / FLAG).exists()
    installed.context()
    assert not (installed.memory / FLAG).exists()
    installed.run("update", "lint-after-editing", "--status", "archived")
    installed.context()
    assert (installed.memory / FLAG).exists()
