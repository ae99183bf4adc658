import shutil

import pytest
from scratch_home import Home


@pytest.fixture
def machines(home, tmp_path):
    home.git(tmp_path, "init", "--bare", "-b", "main", "remote.git")
    pair = home, Home(tmp_path / "laptop")
    home.note("preferences/shared", "---\ntitle: Shared\ncues: [a]\n---\nOne.\n\nTwo.\n\nThree.\n")
    for machine in pair:
        machine.run("sync", "--remote", tmp_path / "remote.git")
    return pair


def converge(first, second):
    for machine in (first, second, first):
        machine.run("sync")
    assert first.snapshot(".memkit/knowledge") == second.snapshot(".memkit/knowledge")
    assert (second.json("sync")["sent"], second.json("sync")["received"]) == ([], [])


def cloned(home, tmp_path):
    shutil.rmtree(tmp_path / "clone", ignore_errors=True)
    home.git(tmp_path, "clone", "remote.git", "clone")
    return home.git(tmp_path / "clone", "ls-files").split()


def history(home, tmp_path):
    """All that the remote has ever been sent."""
    return home.git(tmp_path / "remote.git", "log", "--all", "--patch")


def edit(machine, old, new):
    path = machine.memory / "knowledge/preferences/shared.md"
    path.write_text(path.read_text().replace(old, new))


def test_adding_editing_and_forgetting_converge(machines, tmp_path):
    desk, laptop = machines
    desk.run("add", "preference", "Von dem Büro")
    laptop.run("add", "preference", "From the laptop")
    edit(desk, "One.", "First.")
    edit(desk, "[a]", "[a, b]")
    edit(laptop, "Three.", "Third.")
    edit(laptop, "[a]", "[a, c]")
    converge(desk, laptop)
    note = desk.json("show", "shared")
    assert (note["body"], note["cues"]) == ("First.\n\nTwo.\n\nThird.", ["a", "b", "c"])
    laptop.run("forget", "von-dem-buro")
    converge(desk, laptop)
    assert desk.titles() == ["Shared", "From the laptop"]
    assert cloned(desk, tmp_path) == ["preferences/from-the-laptop.md", "preferences/shared.md"]
    assert "Synced:    0 days ago" in desk.run("status")


def test_a_true_conflict_keeps_both_for_review(machines):
    desk, laptop = machines
    edit(desk, "Two.", "Desk.")
    edit(laptop, "Two.", "Laptop.")
    converge(desk, laptop)
    (waiting,) = desk.json("review")["results"]
    assert ("Laptop." in waiting["body"], waiting["supersedes"]) == (True, ["shared"])
    assert "Desk." in laptop.json("show", "shared")["body"]


def test_an_edit_outlives_a_removal_as_a_proposal(machines):
    desk, laptop = machines
    desk.run("forget", "shared")
    edit(laptop, "Two.", "Kept.")
    converge(desk, laptop)
    assert desk.json("show", "shared")["status"] == "proposed"


def test_clients_notes_and_secrets_stay_unless_opted_in(machines, tmp_path):
    desk, laptop = machines
    desk.run("add", "decision", "Assigned later")
    desk.run("sync")
    desk.run("client", "acme")
    desk.run("add", "requirement", "Formal tone")
    desk.note("domain/key", "password=hunter2")
    assert len(desk.json("sync")["withheld"]) == 3
    assert cloned(desk, tmp_path) == ["preferences/shared.md"]
    desk.configure((desk.memory / "config.yaml").read_text() + "sync_clients: [acme]")
    for machine in (desk, laptop, desk):
        machine.run("sync")
    assert "requirements/formal-tone.md" in cloned(desk, tmp_path)
    assert len(desk.titles()) == 4
    assert b"Formal" not in b"".join(laptop.snapshot(".memkit/knowledge").values())


def test_a_failed_sync_loses_nothing(machines, tmp_path):
    desk, laptop = machines
    remote = tmp_path / "remote.git"
    laptop.run("add", "preference", "From the laptop")
    laptop.run("sync")
    desk.run("add", "preference", "From the desk")
    before = desk.snapshot(".memkit/knowledge")
    remote.rename(tmp_path / "away")
    assert "as they were" in desk.run("sync", fails=True)
    (tmp_path / "away").rename(remote)
    (hook := desk.write(remote / "hooks/pre-receive", "#!/bin/sh\nexit 1")).chmod(0o755)
    assert "push failed" in desk.run("sync", fails=True)
    assert desk.snapshot(".memkit/knowledge") == before
    hook.unlink()
    converge(desk, laptop)
    shutil.rmtree(remote)
    desk.git(tmp_path, "init", "--bare", "remote.git")
    converge(desk, laptop)
    assert len(desk.titles()) == 3


def test_it_needs_a_remote_without_a_password(home):
    assert "--remote URL" in home.run("sync", fails=True)
    assert "credential" in home.run("sync", "--remote", "https://me:hunter2@example.com/a.git", fails=True)


def test_a_secret_typed_into_a_synced_note_does_not_delete_it_elsewhere(machines):
    desk, laptop = machines
    edit(desk, "Two.", "password=hunter2")
    for machine in machines:
        machine.run("sync")
    assert "Two." in laptop.json("show", "shared")["body"]
    edit(desk, "password=hunter2", "Clean.")
    converge(desk, laptop)
    assert laptop.json("review")["results"] == []


TOPICS = ".memkit/knowledge/topics.yaml"


def topic_lines(machine):
    return (machine.path / TOPICS).read_text()


def test_filing_on_two_machines_never_conflicts(machines):
    desk, laptop = machines
    desk.write(TOPICS, "# Mine\n\ngit: Branching\nold: Going\nboth: Before\n")
    edit(desk, "cues:", "topics: [git, old]\ncompatible: [p, q]\ncues:")
    converge(desk, laptop)
    desk.write(TOPICS, "# Mine\n\ngit: Branching\nboth: Desk\n# On tests\ntests: Writing: a test\n")
    laptop.write(TOPICS, "# Mine\n\ngit: Merging\nold: Going\nboth: Laptop\n# On docs\ndocs: Writing docs")
    edit(desk, "[git, old]\ncompatible: [p, q]", "[git, tests]\ncompatible: [q, r]")
    edit(laptop, "[git, old]\ncompatible: [p, q]", "[git, old, docs]\ncompatible: [p, q, s]")
    converge(desk, laptop)
    assert topic_lines(desk) == (
        "# Mine\n\ngit: Merging\nboth: Desk\n# On tests\ntests: Writing: a test\n# On docs\ndocs: Writing docs\n"
    )
    note = desk.json("show", "shared")
    assert (note["topics"], note["compatible"]) == (["git", "tests", "docs"], ["q", "r", "s"])
    assert desk.json("review")["results"] == []


def test_a_clients_topics_and_secrets_stay_here(machines, tmp_path):
    desk, laptop = machines
    desk.note("domain/ledger", "---\nscope: client:acme\ntopics: [ledger, git]\n---\n# Cents")
    edit(desk, "cues:", "topics: [git]\ncues:")
    mine = "# Their tariffs\nacme/billing: Invoices\ngit: Branching\nledger: Postings\ndb: password=hunter2\n"
    desk.write(TOPICS, mine)
    laptop.write(TOPICS, "docs: Writing docs\n")
    for machine in (laptop, desk, laptop, desk):
        machine.run("sync")
    assert desk.json("sync")["withheld_topics"] == ["acme/billing", "db", "ledger"]
    assert topic_lines(desk) == "docs: Writing docs\n" + mine
    assert topic_lines(laptop) == "docs: Writing docs\ngit: Branching\n"
    assert not [word for word in ("tariffs", "acme", "Postings", "hunter2") if word in history(desk, tmp_path)]
    for machine in machines:
        machine.configure("sync_clients: [acme]")
        machine.run("sync")
    assert topic_lines(laptop) == topic_lines(desk).replace("db: password=hunter2\n", "")


@pytest.mark.parametrize("broken", ["git: Branching\n[oops\n", "{git: Branching, docs: Docs}\n", "git\0\0\0"])
def test_a_broken_topics_file_is_left_alone_and_named(machines, broken):
    desk, laptop = machines
    laptop.write(TOPICS, "tests: Testing\n")
    converge(laptop, desk)
    desk.write(TOPICS, broken)
    desk.run("add", "preference", "From the desk")
    assert "not synced. knowledge/topics.yaml" in desk.run("sync")
    laptop.run("sync")
    assert (topic_lines(desk), topic_lines(laptop)) == (broken, "tests: Testing\n")
    assert "From the desk" in laptop.titles()


def test_a_lost_topics_file_comes_back(machines):
    desk, laptop = machines
    lines = "".join(f"topic-{number}: Case {number}\n" for number in range(6))
    path = desk.write(TOPICS, lines)
    converge(desk, laptop)
    path.unlink()
    converge(desk, laptop)
    assert topic_lines(desk) == lines
