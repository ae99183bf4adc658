"""A note's file is renamed by hand on one machine while the other works on the note."""

import pytest
from scratch_home import Home


@pytest.fixture(params=["the desk syncs first", "the laptop syncs first"])
def machines(request, home, tmp_path):
    home.git(tmp_path, "init", "--bare", "-b", "main", "remote.git")
    pair = [home, Home(tmp_path / "laptop")]
    home.run("add", "preference", "Tabs", "--cue", "indent")
    home.run("add", "preference", "Wide margins")
    for machine in pair:
        machine.run("sync", "--remote", tmp_path / "remote.git")
    if request.param == "the laptop syncs first":
        return pair, pair[::-1]
    return pair, pair


def rename(machine, old, new):
    folder = machine.memory / "knowledge/preferences"
    (folder / f"{old}.md").rename(folder / f"{new}.md")


def converged(first, second):
    """Every note that both machines end up with, by its id."""
    for machine in (first, second, first):
        machine.run("sync")
    assert first.snapshot(".memkit/knowledge") == second.snapshot(".memkit/knowledge")
    return {note["id"]: note for note in first.json("list", "--all")["results"]}


def test_an_edit_follows_a_renamed_note(machines):
    (desk, laptop), order = machines
    rename(desk, "tabs", "indenting")
    desk.run("update", "indenting", "--cue", "make")
    laptop.run("update", "tabs", "--cue", "go")
    notes = converged(*order)
    assert set(notes) == {"indenting", "wide-margins"}
    assert (notes["indenting"]["status"], set(notes["indenting"]["cues"])) == ("active", {"indent", "make", "go"})


@pytest.mark.parametrize("option", ["--body", "--quote"])
def test_an_edit_follows_a_note_that_was_renamed_and_retitled(machines, option):
    (desk, laptop), order = machines
    words = "my editor shows a tab at whatever width suits my eyes"
    desk.conversation().says(words)
    desk.run("update", "tabs", option, words)
    converged(desk, laptop)
    rename(desk, "tabs", "indenting")
    desk.run("update", "indenting", "--title", "Indent with tabs")
    laptop.run("update", "tabs", "--cue", "go")
    notes = converged(*order)
    assert set(notes) == {"indenting", "wide-margins"}
    assert (notes["indenting"]["title"], notes["indenting"]["cues"]) == ("Indent with tabs", ["indent", "go"])


def test_a_new_note_is_not_taken_for_a_deleted_one_with_the_same_short_body(machines):
    (desk, laptop), order = machines
    desk.run("update", "tabs", "--body", "Easier to read.")
    converged(desk, laptop)
    (desk.memory / "knowledge/preferences/tabs.md").unlink()
    desk.run("add", "preference", "Short lines", "--body", "Easier to read.")
    laptop.run("update", "tabs", "--cue", "go")
    assert converged(*order)["short-lines"]["cues"] == []


def test_a_note_renamed_on_both_machines_stays_one(machines):
    _, order = machines
    rename(order[0], "tabs", "first")
    rename(order[1], "tabs", "second")
    assert set(converged(*order)) == {"first", "wide-margins"}


def test_a_renaming_does_not_bring_back_a_forgotten_note(machines):
    (desk, laptop), order = machines
    rename(desk, "tabs", "indenting")
    laptop.run("forget", "tabs")
    assert set(converged(*order)) == {"wide-margins"}


def test_a_note_is_forgotten_on_a_machine_that_never_saw_its_new_name(machines):
    (desk, laptop), order = machines
    rename(desk, "tabs", "indenting")
    desk.run("sync")
    desk.run("forget", "indenting")
    laptop.run("update", "tabs", "--cue", "go")
    assert set(converged(*order)) == {"wide-margins"}


def test_opposite_merges_leave_one_note_active_though_one_was_renamed(machines):
    (desk, laptop), order = machines
    rename(desk, "tabs", "indenting")
    desk.run("update", "indenting", "--merge", "wide-margins")
    laptop.run("update", "wide-margins", "--merge", "tabs")
    assert sorted(note["status"] for note in converged(*order).values()) == ["active", "superseded"]


def test_a_cue_that_was_taken_back_stays_away(machines):
    (desk, laptop), order = machines
    desk.run("update", "tabs", "--cue", "mistake")
    converged(desk, laptop)
    desk.run("undo")
    laptop.run("update", "tabs", "--cue", "go")
    assert converged(*order)["tabs"]["cues"] == ["indent", "go"]


@pytest.mark.parametrize("link", ["--merge", "--compatible"])
def test_a_link_does_not_bring_back_a_forgotten_title(machines, link):
    (desk, laptop), order = machines
    desk.run("forget", "wide-margins")
    laptop.run("update", "tabs", link, "wide-margins")
    order[0].run("sync")
    order[1].run("sync")
    assert set(converged(*order)) == {"tabs"}
    assert b"wide-margins" not in desk.snapshot()[".memkit/knowledge/preferences/tabs.md"]


def test_forgetting_its_successor_does_not_bring_back_a_deleted_note(machines):
    (desk, laptop), order = machines
    desk.run("add", "preference", "Spaces", "--supersedes", "tabs")
    converged(desk, laptop)
    desk.run("forget", "spaces")
    (laptop.memory / "knowledge/preferences/tabs.md").unlink()
    assert set(converged(*order)) == {"wide-margins"}


def test_a_note_is_forgotten_everywhere_after_a_second_renaming(machines):
    (desk, laptop), order = machines
    rename(desk, "tabs", "indenting")
    converged(desk, laptop)
    rename(desk, "indenting", "layout")
    desk.run("forget", "layout")
    laptop.run("update", "indenting", "--cue", "go")
    assert set(converged(*order)) == {"wide-margins"}


def test_undo_refuses_a_sync_whose_note_has_been_renamed_since(machines):
    (desk, laptop), order = machines
    desk.run("add", "preference", "Short lines")
    desk.run("sync")
    [received] = laptop.json("sync")["changes"]
    rename(desk, "short-lines", "narrow")
    assert "narrow" in converged(*order)
    assert "was renamed or removed since" in laptop.run("undo", received, fails=True)


def test_a_quote_survives_a_merge_after_it_has_lost_its_sentence_to_forget(machines):
    (desk, laptop), order = machines
    secret, quote = "never mention my migraine in commits", "always indent the code with tabs"
    desk.conversation().says(f"{quote} and {secret}")
    desk.run("add", "correction", "Keep health out", "--quote", secret)
    desk.run("update", "tabs", "--quote", quote)
    converged(desk, laptop)
    desk.run("forget", "keep-health-out")
    laptop.conversation("later").says("tabs are what I want here")
    laptop.run("update", "tabs", "--quote", "tabs are what I want here")
    evidence = converged(*order)["tabs"]["evidence"]
    assert {entry["quote"] for entry in evidence} == {quote, "tabs are what I want here"}
    assert "migraine" not in str(evidence)
