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


def edit(machine, old, new):
    path = machine.memory / "knowledge/preferences/shared.md"
    path.write_text(path.read_text().replace(old, new))


def cloned(home, tmp_path):
    shutil.rmtree(tmp_path / "clone", ignore_errors=True)
    home.git(tmp_path, "clone", "remote.git", "clone")
    return home.git(tmp_path / "clone", "ls-files").split()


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
