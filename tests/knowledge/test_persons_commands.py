"""`confirm`, `reject`, `edit` and `review` without a terminal, and taking them back."""

import io
import os
import time

import pytest

from memkit.hosts import caller

GUARDED = "---\ntopics: [always]\nguard: {command: git push --force, mode: block}\n---\n# Never force-push"


@pytest.fixture
def as_person(home, monkeypatch):
    def run(*arguments, answer="", fails=False):
        with monkeypatch.context() as patch:
            patch.setattr(caller, "is_person", lambda: True)
            patch.setattr("sys.stdin", io.StringIO(answer))
            return home.run(*arguments, fails=fails)

    return run


def test_review_lists_effects_and_confirm_says_what_it_did(home):
    home.note("corrections/rule", GUARDED)
    proposal = home.json("update", "rule", "--status", "archived", "--reason", "it is in the way")
    listed = home.run("review")
    assert listed.startswith('The agent wants to retire this rule, because it says "it is in the way".')
    assert "- status: active\n  + status: archived" in listed
    assert home.json("review")["results"][0]["effect"]["command"] == f"memkit confirm {proposal['id']}"
    told = home.run("confirm", proposal["id"])
    assert (told.startswith("Retired"), "switched off" in told, home.titles()) == (True, True, [])


def test_several_are_judged_at_once_or_not_at_all(home):
    for title in ("Guess one", "Guess two", "Guess three", "Guess four"):
        home.run("add", "preference", title)
    assert "`nonesuch` is no note's id" in home.run("reject", "guess-one", "nonesuch", fails=True)
    assert "has no guard" in home.run("confirm", "guess-one", "guess-two", "--guard", "block", fails=True)
    assert home.titles("confirm", "guess-one", "guess two") == ["Guess one", "Guess two"]
    assert home.titles("reject", "guess-three", "guess-four") == ["Guess three", "Guess four"]
    assert (sorted(home.titles()), home.titles("review")) == (["Guess one", "Guess two"], [])
    assert "archived already" in home.run("reject", "guess-four", fails=True)


def test_rival_proposals_are_not_both_confirmed(home):
    home.note("preferences/tabs", "# Indent with tabs")
    rivals = [home.json("update", "tabs", "--title", title)["id"] for title in ("Use two spaces", "Use four spaces")]
    assert "cannot both hold" in home.run("confirm", *rivals, fails=True)
    assert home.titles() == ["Indent with tabs"]


def test_rejecting_a_stronger_guard_keeps_the_note(home):
    note = home.established("correction", "Never run npm here", "--guard", "command=npm", "--guard", "mode=block")
    assert home.json("reject", note["id"])["guard"] == {"command": "npm", "mode": "remind"}
    assert home.titles() == [note["title"]]
    assert home.json("reject", note["id"])["status"] == "archived"


def test_edit_needs_no_editor_and_makes_no_proposal(home):
    home.note("corrections/rule", GUARDED)
    assert "Give --title" in home.spawn("edit", "rule", input="").stderr
    assert "is empty" in home.run("edit", "rule", "--title", " ", fails=True)
    assert "The scope" in home.run("edit", "rule", "--scope", "", fails=True)
    edited = home.json("edit", "rule", "--title", "No: force", "--body", "Why.", "--scope", "project", "--topic", "Git")
    assert (edited["id"], edited["title"], edited["body"], edited["topics"]) == ("rule", "No: force", "Why.", ["git"])
    assert (edited["scope"].startswith("project:"), edited["guard"]["mode"]) == (True, "block")
    cleared = home.json("edit", "rule", "--topic", "", "--body", "")
    assert ("topics" in cleared, cleared["body"], cleared["title"]) == (False, "", "No: force")
    assert home.run("edit", "rule", "--body", "").startswith("Unchanged")


@pytest.mark.parametrize("verdict", [["confirm"], ["reject"], ["edit", "--title", "Mine"]])
def test_only_the_person_undoes_their_verdict(home, as_person, verdict):
    home.run("add", "preference", "A guess")
    home.run("add", "domain", "Something unrelated")
    before = home.snapshot(".memkit/knowledge")
    home.run(*verdict, "a-guess")
    after = home.snapshot(".memkit/knowledge")
    change = home.json("log")["results"][0]["id"]
    for named in ([], [change], ["a-guess"]):
        assert f"memkit reject {change}" in home.run("undo", *named, fails=True)
    assert home.snapshot(".memkit/knowledge") == after
    as_person("undo")
    assert home.snapshot(".memkit/knowledge") == before
    their_undo = home.json("log")["results"][0]["id"]
    assert "the user's own" in home.run("undo", their_undo, fails=True)
    home.run("reject", their_undo)
    assert home.snapshot(".memkit/knowledge") == after


def test_an_undone_rejection_no_longer_bars_its_evidence(home, as_person):
    note = home.established("correction", "Never write any tests at all")
    again = ("add", "correction", "Write no tests", "--quote", "never write any tests")
    home.run("reject", note["id"])
    assert "rejected" in home.run(*again, fails=True)
    as_person("undo")
    assert home.json(*again)["outcome"] == "added"


@pytest.mark.parametrize("newer", ["by hand", "forget"])
def test_a_bare_undo_asks_before_it_reaches_past_the_person(home, as_person, newer):
    home.run("add", "domain", "The agent's")
    if newer == "forget":
        home.run("forget", home.note("domain/mine", "# Mine").stem)
    else:
        os.utime(home.note("domain/mine", "# Mine"), (time.time() + 5,) * 2)
    assert newer in home.run("undo", fails=True)
    assert "Undo that earlier change?" in as_person("undo", answer="n\n", fails=True)
    assert "The agent's" in home.titles()
    as_person("undo", answer="y\n")
    assert "The agent's" not in home.titles()


def test_a_copied_folder_is_no_edit_by_hand(home):
    home.note("domain/mine", "# Mine")
    home.run("add", "domain", "The agent's")
    for path in home.memory.glob("knowledge/domain/*.md"):
        os.utime(path, (time.time() + 100,) * 2)
    home.run("undo")
    assert home.titles() == ["Mine"]
