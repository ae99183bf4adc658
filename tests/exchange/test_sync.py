import os
import pty
import shutil
import subprocess
import sys

import pytest
from scratch_home import Home, require

IN_A_SESSION = {"CLAUDE_CODE_SESSION_ID": "a"}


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


def fill(machine, number, keys=""):
    return [machine.note(f"domain/n{one}", f"---\ntitle: Rule {one}\n{keys}---\n") for one in range(number)]


def test_a_mass_deletion_waits_for_the_person_in_both_directions(machines, tmp_path):
    desk, laptop = machines
    fill(desk, 6)
    converge(desk, laptop)
    shutil.rmtree(desk.memory / "knowledge")
    desk.run("add", "preference", "One new note")
    refusal = desk.run("sync", fails=True)
    assert "7 notes have gone from this machine" in refusal
    assert "--keep-notes" in refusal
    assert len(cloned(desk, tmp_path)) == 7
    assert len(desk.json("sync", "--keep-notes")["restored"]) == 7
    assert len(desk.titles()) == 8
    shutil.rmtree(desk.memory / "knowledge/domain")
    assert "6 notes deleted on the remote" in desk.run("sync", "--allow-deletions")
    assert "6 notes have gone from the remote" in laptop.run("sync", fails=True)
    assert len(laptop.titles()) == 7
    done = laptop.json("sync", "--allow-deletions")
    assert (len(done["deleted_here"]), len(done["received"]), len(laptop.titles())) == (6, 7, 2)
    assert "terminal of their own" in laptop.run("undo", *done["changes"], env=IN_A_SESSION, fails=True)
    assert "nothing to undo" in laptop.run("undo", env=IN_A_SESSION, fails=True)
    laptop.run("undo", *done["changes"])
    laptop.run("sync")
    desk.run("sync")
    assert sorted(desk.titles()) == sorted(laptop.titles()) == [*(f"Rule {one}" for one in range(6)), "Shared"]


@pytest.mark.parametrize(("answer", "left"), [(b"y\n", 1), (b"\n", 6)])
def test_a_terminal_is_asked_about_a_mass_deletion(machines, tmp_path, answer, left):
    desk, _ = machines
    fill(desk, 5)
    desk.run("sync")
    shutil.rmtree(desk.memory / "knowledge/domain")
    keyboard, terminal = pty.openpty()
    os.write(keyboard, answer)
    command = [sys.executable, "-P", "-m", "memkit", "sync"]
    subprocess.run(command, stdin=terminal, stderr=terminal, env=desk.env, check=True)
    os.close(keyboard)
    os.close(terminal)
    assert len(cloned(desk, tmp_path)) == len(desk.titles()) == left


def test_moving_is_no_loss_but_emptying_is(machines):
    desk, laptop = machines
    fill(desk, 5)
    converge(desk, laptop)
    (desk.memory / "knowledge/domain").rename(desk.memory / "knowledge/decisions")
    converge(desk, laptop)
    for path in (desk.memory / "knowledge/decisions").iterdir():
        path.write_text("")
    assert "5 notes have gone" in desk.run("sync", fails=True)
    desk.run("sync", "--keep-notes")
    assert "Rule 4" in desk.titles()


def test_a_note_that_grows_too_large_is_not_deleted_elsewhere(machines):
    desk, laptop = machines
    edit(desk, "Two.", "long " * 250_000)
    for machine in machines:
        assert machine.json("sync")["sent"] == []
    assert laptop.titles() == ["Shared"]


def test_neither_restoring_nor_undo_brings_back_what_was_forgotten(machines):
    desk, laptop = machines
    fill(desk, 6)
    converge(desk, laptop)
    laptop.run("topics", "rules", "--add", "n0")
    desk.run("forget", "n0")
    desk.run("forget", "n1")
    shutil.rmtree(desk.memory / "knowledge")
    assert len(desk.json("sync")["restored"]) == 5
    desk.run("add", "preference", "From the desk")
    desk.run("sync")
    assert laptop.json("sync")["forgotten"] == ["domain/n0.md", "domain/n1.md"]
    laptop.run("undo")
    converge(laptop, desk)
    assert sorted(desk.titles()) == ["Rule 2", "Rule 3", "Rule 4", "Rule 5", "Shared"]
    assert desk.json("review")["results"] == []
    fill(desk, 1)
    converge(desk, laptop)
    assert "Rule 0" in laptop.titles()


def test_a_new_remote_does_not_bring_back_what_was_forgotten(machines, tmp_path):
    desk, laptop = machines
    desk.run("forget", "shared")
    shutil.rmtree(tmp_path / "remote.git")
    desk.git(tmp_path, "init", "--bare", "remote.git")
    converge(laptop, desk)
    assert desk.titles() == []


def test_undo_elsewhere_does_not_bring_back_a_forgotten_quote(machines):
    desk, laptop = machines
    desk.conversation("talk").says("always lint before you commit anything")
    desk.run("add", "preference", "Lint first", "--quote", "always lint before you commit anything")
    converge(desk, laptop)
    desk.run("forget", "--session", "talk")
    converge(desk, laptop)
    laptop.run("undo")
    converge(laptop, desk)
    assert b"commit anything" not in b"".join(desk.snapshot(".memkit/knowledge").values())


@pytest.mark.parametrize(
    ("maturity", "on_desk", "on_laptop"),
    [
        ("established", ["x --merge y"], ["y --merge x"]),
        ("established", ["x --supersedes y"], ["y --supersedes x"]),
        ("established", ["y --merge z", "x --merge y"], ["z --merge x"]),
        ("established", ["x --merge y --merge z"], ["y --merge x --merge z"]),
        ("confirmed", ["x --merge y"], ["y --merge x"]),
    ],
)
def test_opposite_merges_leave_one_note_with_all_the_evidence(machines, maturity, on_desk, on_laptop):
    desk, laptop = machines
    ids = {word for command in on_desk for word in command.split() if len(word) == 1}
    for id in ids:
        said = f"[{{quote: said {id}, verified: true, session: s{id}}}]"
        desk.note(f"corrections/{id}", f"---\ntitle: Rule {id}\nmaturity: {maturity}\nevidence: {said}\n---\n")
    converge(desk, laptop)
    for machine, commands in ((desk, on_desk), (laptop, on_laptop)):
        for command in commands:
            saved = machine.json("update", *command.split())
            if maturity == "confirmed":
                machine.run("confirm", saved["id"])
    converge(desk, laptop)
    (left,) = [note for note in desk.json("list")["results"] if note["id"] != "shared"]
    assert {entry["quote"] for entry in desk.json("show", left["id"])["evidence"]} == {f"said {id}" for id in ids}
    assert desk.json("review")["results"] == []


def test_a_sha256_remote_and_back(machines, tmp_path):
    desk, laptop = machines
    for name in ("sha256", "sha1"):
        desk.git(tmp_path, "init", "--bare", f"--object-format={name}", name)
        for machine in machines:
            machine.run("add", "preference", f"From {machine.path.name} by {name}")
            machine.run("sync", "--remote", tmp_path / name)
        converge(desk, laptop)
    assert len(desk.titles()) == 5


def test_it_signs_if_git_does(machines, tmp_path):
    desk, _ = machines
    key = desk.path / "key"
    subprocess.run(
        [require(shutil.which("ssh-keygen"), "ssh-keygen"), "-qt", "ed25519", "-N", "", "-f", key], check=True
    )
    signers = desk.write("signers", "test@example.com " + key.with_suffix(".pub").read_text())
    settings = {"commit.gpgsign": "true", "gpg.format": "ssh", "gpg.ssh.allowedSignersFile": signers}
    for name, value in {**settings, "user.signingkey": desk.path / "missing"}.items():
        desk.git(tmp_path, "config", "--global", name, value)
    desk.run("add", "preference", "Signed")
    assert "could not make or sign" in desk.run("sync", fails=True)
    desk.git(tmp_path, "config", "--global", "user.signingkey", key)
    desk.run("sync")
    assert desk.git(tmp_path / "remote.git", "log", "--format=%G?").split() == ["G", "N"]


@pytest.mark.parametrize("place", ["example.com/acme", "example.com/ac*", "~/work/api"])
def test_a_machine_without_the_assignment_keeps_a_clients_notes(machines, tmp_path, place):
    desk, laptop = machines
    desk.run("list", cwd=desk.repository("api", "git@example.com:acme/api.git"))
    desk.run("client", "acme", place)
    desk.run("sync")
    laptop.note("decisions/ledger", "---\nscope: project:example.com/acme/api\n---\n# Ledger")
    laptop.note("decisions/own", "---\nscope: project:example.com/me/blog\n---\n# Own")
    assert laptop.json("sync")["withheld"] == ["decisions/ledger.md"]
    assert "acme" not in history(desk, tmp_path)
    shutil.rmtree(tmp_path / "remote.git")
    desk.git(tmp_path, "init", "--bare", "-b", "main", "remote.git")
    assert laptop.json("sync")["sent"] == ["decisions/own.md", "preferences/shared.md"]
    desk.run("client", "acme", place, "--remove")
    desk.run("sync")
    assert laptop.json("sync")["sent"] == ["decisions/ledger.md"]


def test_a_machine_without_the_assignment_keeps_a_global_note_from_the_clients_project(machines, tmp_path):
    desk, laptop = machines
    api = laptop.repository("api", "git@example.com:acme/api.git")
    laptop.established("preference", "Write short commit subjects", cwd=api)
    laptop.run("sync")
    desk.run("client", "acme", "example.com/acme")
    desk.run("sync")
    folder = laptop.memory / "knowledge/preferences"
    (folder / "write-short-commit-subjects.md").rename(folder / "subjects.md")
    laptop.established("correction", "Never mention the takeover", cwd=api)
    laptop.established("correction", "Never indent with tabs")
    assert laptop.json("sync")["withheld"] == ["corrections/never-mention-the-takeover.md"]
    assert "takeover" not in history(desk, tmp_path)
    assert {"preferences/subjects.md", "corrections/never-indent-with-tabs.md"} <= set(cloned(desk, tmp_path))
    laptop.run("confirm", "never-mention-the-takeover")
    assert laptop.json("sync")["sent"] == ["corrections/never-mention-the-takeover.md"]


def test_a_client_key_withholds_the_note_and_its_projects_older_ones(machines):
    desk, _ = machines
    desk.note("decisions/new", "---\nscope: project:example.com/acme/api\nclient: Acme\n---\n# New")
    desk.note("decisions/old", "---\nscope: project:example.com/acme/api\n---\n# Old")
    desk.note("decisions/broken", "---\nclient: acme\nstatus: what\n---\n# Broken")
    done = desk.json("sync")
    assert (done["sent"], len(done["withheld"])) == ([], 3)
    desk.configure("sync_clients: [acme]")
    assert len(desk.json("sync")["sent"]) == 3


def test_a_machine_that_withholds_a_client_does_not_delete_its_notes_elsewhere(machines):
    desk, laptop = machines
    desk.run("add", "decision", "Assigned later")
    converge(desk, laptop)
    desk.configure("sync_clients: [acme]\n")
    desk.run("client", "acme")
    desk.run("sync")
    assert laptop.json("sync")["withheld"] == ["decisions/assigned-later.md"]
    desk.run("sync")
    assert "Assigned later" in desk.titles()
