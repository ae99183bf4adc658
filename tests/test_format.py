"""A memory folder as the first release wrote it. Every later release must open it whole."""

import shutil

import pytest
from scratch_home import REPOSITORY


@pytest.fixture
def old(home):
    shutil.copytree(REPOSITORY / "tests/format-1", home.memory)
    return home


def test_its_notes(old):
    notes = {note["id"]: note for note in old.json("list", "--all")["results"]}
    assert {id: (note["status"], note["maturity"]) for id, note in notes.items()} == {
        "install-packages-with-pnpm": ("active", "confirmed"),
        "queue-jobs-in-redis": ("superseded", "established"),
        "queue-jobs-in-postgres": ("active", "established"),
        "no-claim-without-a-measurement": ("proposed", "tentative"),
        "dates": ("active", "confirmed"),
    }
    pnpm = notes["install-packages-with-pnpm"]
    assert (pnpm["guard"], pnpm["evidence"][0]["quote"]) == (
        {"command": "npm install", "mode": "block"},
        "no, we use pnpm here",
    )
    assert "- Redis: a second store" in notes["queue-jobs-in-postgres"]["body"]
    assert old.json("client")["clients"] == {"acme": ["example.com/acme"]}


def test_its_sessions_queue_and_journal(old):
    assert {one["host"] for one in old.json("sessions")["results"]} == {"claude-code", "kiro"}
    assert sorted(old.said()) == ["Add a date library", "Écris toujours les messages en français"]
    assert old.json("backtest", "install-packages-with-pnpm")["matched"] == 1
    assert (
        old.json("add", "preference", "French", "--quote", "toujours les messages en français")["maturity"]
        == "established"
    )
    old.run("undo")
    old.run(
        "undo",
        next(change["id"] for change in old.json("log")["results"] if "queue-jobs-in-postgres" in change["notes"]),
    )
    assert old.json("show", "queue-jobs-in-redis")["status"] == "active"


def test_its_refs_and_tombstones_still_match_the_transcripts(old):
    talk = old.conversation("fork", "/srv/shop")
    for uuid, words in (("first", "Add a date library"), ("lost", "something forgotten")):
        talk.raw(type="user", uuid=uuid, message={"content": words})
    assert old.json("capture")["sessions"] == 0


def test_its_hook_command_and_launcher(old):
    old.run("install", "--target", "claude-code")
    line = '(set -- claude-code session-start; . "$HOME/.memkit/bin/memkit-hook") 2>/dev/null; exit 0'
    assert b"Install packages with pnpm" in old.shell(line, {}).stdout
    assert "from memkit.hooks.main import main; main()" in (old.memory / "bin/memkit-hook").read_text()
