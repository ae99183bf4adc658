"""In a client's project every new note is the client's."""

import re

import pytest

from memkit.knowledge import naming, verdicts

RULE = "Never mention the merger with the other bank"


@pytest.fixture
def bank(home):
    folder = home.repository("bank", "https://example.com/bank/app")
    home.run("client", "bank", cwd=folder)
    return folder


def everything_seen_outside(home):
    shown = [home.run("brief"), home.run("list", "--all"), home.run("log"), home.run("search", "other bank", "--all")]
    return "".join(shown).lower()


@pytest.mark.parametrize("kind", ["correction", "preference", "pattern", "principle", "decision", "domain"])
def test_every_type_stays_with_the_client(home, bank, kind):
    home.established(kind, RULE, cwd=bank)
    assert "merger" not in everything_seen_outside(home)
    assert RULE in home.titles("list", "--all", cwd=bank)


def test_a_projects_note_names_its_client(home, bank):
    home.established("decision", RULE, cwd=bank)
    assert "client: bank" in next(home.memory.glob("knowledge/decisions/*.md")).read_text()


def test_asking_for_global_is_a_proposal_and_meanwhile_it_holds_for_the_client(home, bank):
    proposal = home.established("correction", RULE, "--scope", "global", cwd=bank)
    assert (proposal["outcome"], proposal["status"]) == ("proposed", "proposed")
    assert "merger" not in everything_seen_outside(home)
    assert home.run("brief", cwd=bank).count(f"- {RULE}") == 1

    home.run("confirm", proposal["id"], cwd=bank)
    assert home.run("brief").count(f"- {RULE}") == 1
    assert home.run("brief", cwd=bank).count(f"- {RULE}") == 1


@pytest.mark.parametrize("kind", ["correction", "decision"])
@pytest.mark.parametrize("scope", ["global", "project:~/work/shop"])
def test_update_only_proposes_a_scope_outside_the_client(home, bank, kind, scope):
    note = home.established(kind, RULE, cwd=bank)
    proposal = home.json("update", note["id"], "--scope", scope, cwd=bank)
    assert proposal["status"] == "proposed"
    assert home.json("update", note["id"], "--scope", scope, cwd=bank)["id"] == proposal["id"]
    home.run("update", proposal["id"], "--scope", scope, "--cue", "press", cwd=bank)
    assert "merger" not in everything_seen_outside(home)

    home.run("confirm", proposal["id"], cwd=bank)
    assert RULE in home.run("brief")
    assert "client" not in next(home.memory.glob(f"knowledge/*/{proposal['id']}.md")).read_text()


def test_a_rejected_proposal_leaves_the_clients_note(home, bank):
    proposal = home.established("correction", RULE, "--scope", "global", cwd=bank)
    view = home.view(bank)
    verdicts.reject(view, naming.to_change(view, proposal["id"]))
    assert RULE in home.run("brief", cwd=bank)
    assert "merger" not in everything_seen_outside(home)


def test_what_was_said_in_ones_own_project_is_global_wherever_it_is_learned(home, bank):
    home.conversation().says("Keep commit subjects short, please")
    saved = home.json("add", "preference", "Keep subjects short", "--quote", "Keep commit subjects short", cwd=bank)
    assert (saved["scope"], saved["status"]) == ("global", "active")


def test_repeating_a_global_rule_at_a_clients_makes_no_second_note(home, bank):
    first = home.established("preference", "Keep commit subjects short")
    again = home.established("preference", "Keep commit subjects short", "--cue", "merger", cwd=bank)
    assert again["id"] == first["id"]
    assert "merger" not in home.run("show", first["id"])


def test_a_merge_carries_nothing_out(home, bank):
    own = home.established("preference", "Keep quiet about deals")
    theirs = home.established("preference", RULE, "--cue", "merger", cwd=bank)
    assert "is a client's" in home.run("update", own["id"], "--merge", theirs["id"], cwd=bank, fails=True)


def test_an_import_stays_with_the_client(home, bank):
    folder = ".claude/projects/" + re.sub(r"\W|_", "-", str(bank))
    home.write(f"{folder}/memory/quiet.md", f"---\ndescription: {RULE}\ntype: user\n---\n{RULE}\n")
    home.run("import", home.path / folder, cwd=bank)
    assert RULE in home.run("brief", cwd=bank)
    assert "merger" not in everything_seen_outside(home)


def test_a_revision_that_leaves_the_client_does_not_name_the_clients_version(home, bank):
    note = home.established("correction", RULE, cwd=bank)
    proposal = home.json("update", note["id"], "--title", "Keep deals quiet", "--scope", "global", cwd=bank)
    assert home.json("confirm", proposal["id"], cwd=bank)["revises"] == note["id"]
    assert "merger" not in home.run("show", proposal["id"], "--json")


def test_a_general_note_does_not_name_a_clients_note_that_it_is_compatible_with(home, bank):
    general = home.established("preference", "Announce news early")
    note = home.established("correction", RULE, cwd=bank)
    assert home.json("update", general["id"], "--compatible", note["id"], cwd=bank)["compatible"] == [note["id"]]
    assert "merger" not in home.run("show", general["id"], "--json")
