import json
import shutil
import sqlite3

import large_memory
import pytest

from memkit.capture import reading, summary
from memkit.store import cache, journal
from memkit.text.digests import digest

QUOTE = "never mention my migraine in commits"
FIRST_ID = "keep-health-out-of-commits"
COPY = "{} (conflicted copy 2026-01-02){}"


def health_note(home):
    home.conversation().says(QUOTE)
    return home.json("add", "correction", "Keep health out of commits", "--body", "It is a migraine.", "--quote", QUOTE)


def move(home, old, new):
    path = home.memory / "knowledge" / f"{new}.md"
    path.parent.mkdir(exist_ok=True)
    return (home.memory / "knowledge" / f"{old}.md").rename(path)


def conflict_copy(path):
    return shutil.copy(path, path.with_name(COPY.format(path.stem, path.suffix)))


def actions(home, id):
    return [change["action"] for change in home.json("log", id)["results"]]


@pytest.mark.parametrize("new", ["corrections/health", f"preferences/{FIRST_ID}", "domain/health"])
def test_a_renamed_or_moved_note_is_forgotten_with_its_earlier_versions(home, new):
    health_note(home)
    home.run("update", FIRST_ID, "--body", "Nothing more.")
    move(home, f"corrections/{FIRST_ID}", new)
    home.run("forget", new.partition("/")[2])
    assert b"migraine" not in home.stored()
    assert FIRST_ID.encode() not in home.stored()


def test_every_id_of_a_note_that_was_renamed_and_edited_gets_a_tombstone(home):
    health_note(home)
    move(home, f"corrections/{FIRST_ID}", "corrections/second")
    home.run("update", "second", "--cue", "doctor")
    path = move(home, "corrections/second", "corrections/third")
    path.write_text(path.read_text().replace("Keep health out of commits", "Stay discreet"))
    assert actions(home, "third") == ["update", "add"]
    home.run("forget", "third")
    assert {digest(f"note {id}") for id in (FIRST_ID, "second", "third")} <= journal.keys(
        home.view().memory, "forgotten"
    )
    assert b"migraine" not in home.stored()


def test_a_renamed_note_keeps_its_history_and_can_be_undone(home):
    health_note(home)
    home.run("update", FIRST_ID, "--body", "A second body.")
    path = move(home, f"corrections/{FIRST_ID}", "corrections/health")
    assert actions(home, "health") == ["update", "add"]
    view = home.view()
    assert [change.action for change in view.notes.history(view.notes.find()[0])] == ["add", "update"]
    home.run("undo")
    assert home.json("show", "health")["body"] == "It is a migraine."
    home.run("undo")
    assert list(path.parent.iterdir()) == []


def test_a_new_note_under_the_old_name_keeps_its_own_history(home):
    health_note(home)
    home.run("update", FIRST_ID, "--title", "Stay discreet")
    move(home, f"corrections/{FIRST_ID}", "corrections/health")
    assert home.json("add", "correction", "Keep health out of commits", "--body", "Of the service.")["id"] == FIRST_ID
    assert actions(home, FIRST_ID) == ["add"]
    home.run("forget", "health")
    assert actions(home, FIRST_ID) == ["add"]
    assert b"migraine" not in home.stored()


def test_an_unrelated_note_does_not_inherit_a_deleted_ones_history(home):
    health_note(home)
    (home.memory / f"knowledge/corrections/{FIRST_ID}.md").unlink()
    home.note("corrections/tabs", "# Indent with tabs")
    assert actions(home, "tabs") == []
    home.run("forget", "tabs")
    assert actions(home, FIRST_ID) == ["add"]


def test_the_agents_echo_goes_and_its_other_replies_stay(home):
    talk = home.conversation().says(QUOTE).replies("Saved for all projects: no word of your headaches.")
    talk.says("and use tabs").replies("Saved: tabs for indentation.")
    home.conversation("later").says("learn").replies("Done.\n**Saved:** no migraine in a commit.")
    home.run("add", "correction", "Keep health out of commits", "--quote", QUOTE)
    assert home.json("forget", FIRST_ID)["items"] == 3
    for _ in range(2):
        assert home.story() == [("said", "and use tabs"), ("reply", "Saved: tabs for indentation.")]
        assert home.story("later") == [("said", "learn")]
        assert b"headache" not in home.stored()
        home.drop_cache()


def test_conflict_copies_lose_the_words_and_keep_the_rest(home):
    home.conversation().says("an unrelated message")
    home.run("add", "domain", "An unrelated note")
    health_note(home)
    summary_copy = conflict_copy(next(home.memory.glob("sessions/*/s1.md")))
    day_copy = conflict_copy(next(home.memory.glob("journal/*.jsonl")))
    forgotten = home.json("forget", FIRST_ID)
    assert (forgotten["items"], forgotten["left"]) == (1, [])
    assert b"migraine" not in home.stored()
    assert "an unrelated message" in summary_copy.read_text()
    assert "An unrelated note" in day_copy.read_text()


def test_a_sessions_conflict_copies_go_with_it_and_its_backup_is_named(home):
    home.conversation().says(QUOTE)
    home.run("capture")
    path = next(home.memory.glob("sessions/*/s1.md"))
    conflict_copy(path)
    shutil.copy(path, path.with_name("s1 2.md"))
    backup = shutil.copy(path, home.memory / "kept.txt")
    assert home.json("forget", "--session", "s1")["left"] == ["~/.memkit/kept.txt"]
    backup.unlink()
    assert b"migraine" not in home.stored()


def test_backups_are_named_and_left(home):
    health_note(home)
    path = home.memory / f"knowledge/corrections/{FIRST_ID}.md"
    backups = [
        conflict_copy(path),
        home.write(f".memkit/knowledge/corrections/{FIRST_ID}.md.bak", "An older wording"),
        home.write(".memkit/knowledge/.trash/other.md", path.read_text()),
        shutil.copy(next(home.memory.glob("journal/*.jsonl")), home.memory / "journal/day.old"),
    ]
    home.write(".memkit/knowledge/unrelated.md.bak", "Something else")
    printed = home.run("forget", FIRST_ID)
    named = [line.strip() for line in printed.splitlines() if line.startswith("  ")]
    assert named == sorted(f"~/{backup.relative_to(home.path)}" for backup in backups)
    assert all(backup.exists() for backup in backups)


@pytest.mark.parametrize("target", [[FIRST_ID], ["--session", "s1"]])
def test_other_sessions_are_neither_parsed_nor_read_again(home, monkeypatch, target):
    for number in range(5):
        home.conversation(f"other{number}").says(f"message number {number}")
    health_note(home)
    parsed, read = [], []
    parse, read_batch = summary.parse, reading.read_batch
    monkeypatch.setattr(summary, "parse", lambda data: parsed.append(data) or parse(data))
    monkeypatch.setattr(reading, "read_batch", lambda *given: read.append(given[1].session) or read_batch(*given))
    home.run("forget", *target)
    assert len(home.said()) == 5
    assert parsed and not any(b"message number" in data for data in parsed)
    assert set(read) <= {"s1"}


def test_no_byte_stays_in_a_cache_that_another_process_has_open(home):
    for number in range(30):
        home.conversation(f"other{number}").says(f"message number {number}")
    home.conversation("failing").says("go").runs(f"echo {QUOTE} | lint", "no", error=True)
    home.conversation("held").says("go on").replies(f"You said: {QUOTE}", "tool_use")
    home.conversation("accents").says("Néver mention my MIGRAINE, in commits…")
    health_note(home)
    home.run("pending")
    other = sqlite3.connect(home.memory / "cache" / cache.FILE, isolation_level=None)
    other.execute("PRAGMA secure_delete = OFF")
    other.execute("INSERT INTO meta VALUES ('stale', ?)", (QUOTE * 1000,))
    other.execute("DELETE FROM meta WHERE key = 'stale'")
    assert home.json("forget", FIRST_ID)["left"] == []
    assert b"igrain" not in home.stored().lower()
    other.close()
    assert len(home.said()) == 32


def test_an_open_session_loses_the_note_and_keeps_its_other_state(installed):
    home = installed
    large_memory.write(home, "corrections", large_memory.titles(250))
    home.index()
    home.context()
    (attachment,) = home.memory.glob("cache/live/*.json")
    *_, kept, title = large_memory.entries(json.loads(attachment.read_text())["parts"][-1])
    id = home.json("show", title)["id"]
    home.run("forget", id)
    assert title.split()[1].encode() not in home.stored()
    assert kept in home.context("UserPromptSubmit", prompt="hello")


def test_a_revision_does_not_keep_the_id_of_a_forgotten_note(home):
    health_note(home)
    home.run("confirm", FIRST_ID)
    revision = home.json("update", FIRST_ID, "--title", "Be discreet")
    assert home.json("confirm", revision["id"])["revises"] == FIRST_ID
    home.run("forget", FIRST_ID)
    assert FIRST_ID.encode() not in home.stored()
    assert home.titles("list") == ["Be discreet"]


def test_another_notes_quote_stays_without_the_sentence_that_held_the_forgotten_words(home):
    other_quote = "always indent the code with tabs"
    home.conversation().says(f"{other_quote} and {QUOTE}")
    home.run("add", "correction", "Keep health out of commits", "--quote", QUOTE)
    other = home.json("add", "preference", "Indent with tabs", "--quote", other_quote)
    assert QUOTE in other["evidence"][0]["sentence"]
    home.run("forget", FIRST_ID)
    assert b"migraine" not in home.stored()
    kept = home.json("show", other["id"])
    assert (kept["maturity"], kept["evidence"][0]["quote"]) == ("established", other_quote)
