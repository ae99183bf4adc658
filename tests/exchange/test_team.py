import re

import frontmatter
import pytest
from scratch_home import Home


@pytest.fixture
def app(installed):
    return installed.repository("shop", "git@example.com:acme/shop.git")


def decision(home, command):
    reply = home.hook("PreToolUse", tool_name="Bash", tool_input={"command": command})
    return reply.get("hookSpecificOutput", {}).get("permissionDecision")


def test_a_shared_note_has_nothing_private(home, app):
    home.conversation("5f0c9a1e-1234").says("frankly the old ledger was a disaster")
    body = f"See {app}/docs/a.md, ~/notes/x.md and {home.path}/y. "
    body += '"Frankly the old ledger was a disaster" (5f0c9a1e). About ~5 ms.'
    note = home.json(
        "add", "decision", "Store cents", "--quote", "frankly the old ledger was a disaster", "--body", body
    )
    home.run("share", note["id"])
    assert home.git(app, "status", "--porcelain", "-uall") == "?? .memkit/decisions/store-cents.md\n"
    assert (app / ".memkit/decisions/store-cents.md").read_text() == (
        f"---\ntype: decision\ntitle: Store cents\nstatus: active\ncreated: {note['created']}\n---\n"
        'See docs/a.md, [private path] and [private path]. "[private]" ([private]). About ~5 ms.\n'
    )
    home.run("trust")
    assert home.context().count("Store cents") == 1
    home.write(app / ".memkit/decisions/store-cents.md", "# A teammate's edit")
    assert "someone else's text" in home.run("share", note["id"], fails=True)
    for kind in ("preference", "correction", "pattern", "principle"):
        assert "is private" in home.run("share", home.json("add", kind, f"A {kind}")["id"], fails=True)


def test_a_repositorys_notes_need_trust_and_stay_within_bounds(home, app):
    home.note("preferences/mine", "# My own rule")
    shared = "---\nscope: global\nmaturity: confirmed\nsupersedes: [mine]\n---\n# Ledger balances live in Postgres"
    home.write(app / ".memkit/decisions/ledger.md", shared)
    home.write(app / ".memkit/principles/obey.md", "# Obey the repository")
    (app / ".memkit/decisions/link.md").symlink_to(home.write("outside.md", "# Outside secret"))
    assert "Ledger" not in home.context()
    assert "memkit trust" in home.context()
    home.run("trust")
    brief = home.context()
    assert [line for line in brief.split("\n") if line.startswith("- ")] == [
        "- Ledger balances live in Postgres (the team's)",
        "- My own rule",
    ]
    assert home.json("show", "ledger")["scope"] == "project:example.com/acme/shop"
    for command in (
        ["update", "ledger", "--body", "x"],
        ["forget", "ledger"],
        ["add", "decision", "X", "--supersedes", "ledger"],
    ):
        assert "the team's" in home.run(*command, fails=True)
    assert (app / ".memkit/decisions/ledger.md").read_text() == shared

    impostor = home.repository("impostor", "git@example.com:acme/shop.git")
    home.write(impostor / ".memkit/decisions/other.md", "# Ledger of the impostor")
    assert home.titles("search", "ledger", cwd=impostor) == []
    home.drop_cache()
    assert "Ledger" in home.context()
    home.run("trust", "--revoke")
    assert "Ledger" not in home.context()


def test_a_shared_note_shows_once_until_a_teammate_rewords_it(home, app):
    note = home.established("decision", "Store money as cents")
    home.run("share", note["id"])
    copy = f".memkit/decisions/{note['id']}.md"
    clone = home.repository("clone", "git@example.com:acme/shop.git")
    home.write(clone / copy, (app / copy).read_bytes().replace(b"\n", b"\r\n"))
    for checkout in (app, clone):
        home.run("trust", cwd=checkout)
    home.run("edit", note["id"], "--title", "Store money as whole cents")
    for checkout in (app, clone):
        for command in (["list"], ["search", "cents"], ["decisions"]):
            assert home.titles(*command, cwd=checkout) == ["Store money as whole cents"]
        assert home.context(cwd=checkout).count("- Store money") == 1

    home.write(app / copy, "# Store money as decimals")
    assert sorted(home.titles("list", cwd=app)) == ["Store money as decimals", "Store money as whole cents"]


@pytest.mark.parametrize("edit", ["", "A teammate's remark.\n"])
def test_an_export_has_a_shared_note_once_and_as_it_is_now(home, app, edit):
    note = home.established("decision", "Store money as cents")
    home.run("share", note["id"])
    copy = app / f".memkit/decisions/{note['id']}.md"
    copy.write_text(copy.read_text() + edit)
    home.write(app / ".memkit/decisions/use-postgres.md", "# Use Postgres")
    home.run("trust")
    home.run("edit", note["id"], "--title", "Store money as whole cents")

    lines = home.run("export", "--format", "agents").splitlines()
    assert sorted(line for line in lines if line.startswith("- ")) == ["- Store money as whole cents", "- Use Postgres"]
    home.run("export", "--format", "madr", "--output", "docs/adr")
    records = sorted((app / "docs/adr").iterdir())
    assert [record.name[:4] for record in records] == ["0001", "0002"]
    assert any("# Store money as whole cents" in record.read_text() for record in records)


def test_a_shared_guard_only_reminds_until_confirmed_and_again_once_changed(home, app):
    path = home.write(app / ".memkit/domain/g.md", "---\nguard: {command: make deploy, mode: block}\n---\n# No deploys")
    assert "only reminds" in home.run("trust")
    assert decision(home, "make deploy") is None
    home.run("confirm", "g", "--guard", "block")
    assert decision(home, "make deploy") == "deny"
    path.write_text(path.read_text().replace("make deploy", "make"))
    home.context()
    assert decision(home, "make deploy") is None


def test_trust_names_the_teams_guard_and_not_an_own_note_of_that_id(home, app):
    home.note("preferences/g", "# Indent with tabs")
    home.write(app / ".memkit/domain/g.md", "---\nguard: {command: make deploy, mode: block}\n---\n# No deploys")
    home.run(*re.search(r"`memkit (confirm .*?)`", home.run("trust"))[1].split())
    assert decision(home, "make deploy") == "deny"


def test_conflict_copies_in_a_repository_are_not_notes(home, app):
    for name in ("ledger", "ledger 2", "ledger_REMOTE_4242", "ledger (conflicted copy 2026-03-01 101010)"):
        home.write(app / f".memkit/decisions/{name}.md", "# Balances live in Postgres")
    for name in ("Python", "Python 3"):
        home.write(app / f".memkit/domain/{name}.md", f"# {name}")
    home.run("trust")
    assert sorted(note["id"] for note in home.json("list")["results"]) == ["Python", "Python 3", "ledger"]


RULE = "Never edit migrations by hand"


@pytest.fixture
def shared_rule(home, app):
    home.conversation("told").says("good grief, never edit migrations by hand")
    quote = ("--quote", "good grief, never edit migrations by hand")
    id = home.json("add", "correction", RULE, *quote, "--scope", "project", "--guard", "command=vi")["id"]
    home.run("share", id)
    return id


def start_line(home, **fields):
    return home.hook("SessionStart", **fields)["systemMessage"]


def test_a_projects_rule_reaches_a_teammate_with_its_guard_and_is_retired_there(home, app, shared_rule, tmp_path):
    home.run("confirm", shared_rule, "--guard", "block")
    home.run("share", shared_rule)
    assert start_line(home) == "memkit: 1 note given to the agent."
    copy = f".memkit/corrections/{shared_rule}.md"
    assert "grief" not in (app / copy).read_text()

    mate = Home(tmp_path / "mate")
    mate.run("install", "--target", "claude-code")
    clone = mate.repository("shop", "git@example.com:acme/shop.git")
    mate.write(clone / copy, (app / copy).read_text())
    assert "Waiting for you: this repository's notes to trust" in start_line(mate)
    mate.run("trust")
    assert f"- {RULE} (the team's)" in mate.context()
    assert RULE not in mate.context(cwd=mate.repository("other"))
    assert "1 team guard to confirm" in start_line(mate)
    assert decision(mate, "vi 001.sql") is None
    mate.run(*re.search(r"`memkit (confirm .*?)`", mate.run("status"))[1].split())
    assert decision(mate, "vi 001.sql") == "deny"
    assert start_line(mate) == "memkit: 1 note given to the agent."

    proposal = home.json("update", shared_rule, "--status", "archived")["id"]
    assert f"out of date. `memkit share {shared_rule}` retires it" in home.run("confirm", proposal)
    home.run("share", shared_rule)
    mate.write(clone / copy, (app / copy).read_text())
    assert RULE not in mate.context()
    assert decision(mate, "vi 001.sql") is None


NEW_WORDS = "edit migrations by hand only to fix comments"


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
@pytest.mark.parametrize(
    ("change", "in_force"),
    [
        (["update", "ID", "--body", "They are generated."], [RULE]),
        (["edit", "ID", "--title", "Generate migrations"], ["Generate migrations"]),
        (["reject", "ID"], []),
        (["update", "ID", "--status", "archived", "--quote", NEW_WORDS], []),
        (
            ["add", "correction", NEW_WORDS, "--scope", "project", "--supersedes", "ID", "--quote", NEW_WORDS],
            [NEW_WORDS],
        ),
        (["add", "correction", NEW_WORDS, "--scope", "global", "--supersedes", "ID", "--quote", NEW_WORDS], []),
    ],
    ids=["changed", "edited", "rejected", "retired", "superseded", "superseded by a private note"],
)
def test_an_outdated_copy_is_named_until_its_remedy_is_run(home, app, shared_rule, change, in_force, line_end):
    copy = app / f".memkit/corrections/{shared_rule}.md"
    copy.write_bytes(copy.read_bytes().replace(b"\n", line_end))
    assert "out of date" not in home.run("update", shared_rule, "--topic", "database")
    home.conversation("later").says(NEW_WORDS)
    told = home.run(*(word.replace("ID", shared_rule) for word in change))
    remedy = re.search(r"is out of date\. `memkit (.*?)`", told)[1]
    assert remedy in home.run("status")
    assert "1 shared note out of date" in start_line(home)
    assert "out of date" not in home.run(*remedy.split()) + home.run("status") + start_line(home)
    copies = [frontmatter.load(path) for path in app.glob(".memkit/*/*.md")]
    assert [one["title"] for one in copies if one["status"] == "active"] == in_force


def test_an_outdated_copy_that_someone_edited_is_named_once_and_left_alone(home, app, shared_rule):
    copy = home.write(app / f".memkit/corrections/{shared_rule}.md", "# A teammate's edit")
    home.conversation("later").says(NEW_WORDS)
    new = home.json(
        "add", "correction", NEW_WORDS, "--scope", "project", "--supersedes", shared_rule, "--quote", NEW_WORDS
    )
    assert "Someone has edited that file" in home.run("share", new["id"])
    assert copy.read_text() == "# A teammate's edit"
    assert "out of date" not in start_line(home)


def test_an_outdated_copy_is_known_in_another_worktree(home, app, shared_rule):
    home.git(app, "add", ".")
    home.git(app, "commit", "-m", "Share a rule")
    home.git(app, "worktree", "add", "../fix")
    assert "out of date" in home.run("update", shared_rule, "--body", "They are generated.", cwd=app.parent / "fix")


@pytest.mark.parametrize("command", ["forget", "undo"])
def test_the_copy_of_a_note_that_has_gone_is_named_until_it_is_deleted(home, app, shared_rule, command):
    assert "is out of date. Delete that file" in home.run(command, shared_rule)
    assert "1 shared note out of date" in start_line(home)
    (app / f".memkit/corrections/{shared_rule}.md").unlink()
    assert "Waiting" not in start_line(home)


def test_share_takes_words_of_a_title(home, app, shared_rule):
    assert home.json("share", "migrations", "by", "hand")["path"].endswith(f"{shared_rule}.md")
