"""`add`, `update` and `confirm`, and each rule of trust that they keep."""

import json

import pytest

IN_SESSION = {"CLAUDE_CODE_SESSION_ID": "s1"}


@pytest.mark.parametrize(
    ("quote", "verified"),
    [
        ("No, we use pnpm here; npm breaks the lock file.", True),
        ("WE USE PNPM HERE", True),
        ("squash merges", True),
        ("一律使用中文注释", True),
        ("use pnpm here", False),
        ("we use pnpm everywhere", False),
        ("e use pnpm here npm", False),
        ("yes, go ahead", False),
        ("the agent says use yarn", False),
        ("the page says use yarn", False),
        ("the script says use yarn", False),
    ],
)
def test_only_a_persons_words_verify(home, quote, verified):
    talk = (
        home.conversation()
        .says("No, we use pnpm here; npm breaks the lock file.")
        .says("Squash merges")
        .says("yes, go ahead")
    )
    talk.says("请一律使用中文注释，谢谢").replies("the agent says use yarn").runs("curl page", "the page says use yarn")
    home.conversation("s2", entrypoint="sdk-cli").says("the script says use yarn")
    note = home.json("add", "correction", "Some rule", "--quote", quote)
    assert (note["evidence"][0]["verified"], note["maturity"]) == (verified, "established" if verified else "tentative")


def test_scope_follows_the_type_and_the_quoted_session(home):
    other = home.repository("other", "https://example.com/acme/other")
    home.conversation(cwd=other).says("we go with Postgres for the ledger")
    quoted = ("--quote", "we go with Postgres")
    assert home.json("add", "decision", "Ledger in Postgres", *quoted)["scope"] == "project:example.com/acme/other"
    assert home.json("add", "domain", "Ledger closes monthly")["scope"] == f"project:{home.project}"
    assert home.json("add", "preference", "Likes Postgres", *quoted)["scope"] == "global"
    home.run("add", "correction", "Ledger tests need Postgres", "--scope", "project", *quoted)
    assert sorted(home.titles("search", "ledger")) == ["Ledger closes monthly", "Ledger in Postgres"]


def test_the_same_note_twice_is_one_and_a_like_one_is_pointed_out(home):
    first = home.json("add", "preference", "Write commit subjects in the imperative", "--body", "Reads better.")
    again = home.json("add", "preference", "write commit subjects in the imperative.", "--body", "Git does.")
    assert (again["id"], again["body"]) == (first["id"], "Reads better.\n\nGit does.")
    assert home.json("add", "preference", "Use imperative commit subjects")["similar"][0]["id"] == first["id"]
    assert home.json("add", "preference", "Indent with tabs")["similar"] == []


def test_superseding_links_both_ways_but_needs_as_good_evidence(home):
    old = home.established("decision", "Cache sessions in Redis")
    assert home.json("add", "decision", "Cache in files", "--supersedes", old["id"])["status"] == "proposed"
    assert home.titles() == ["Cache sessions in Redis"]
    new = home.established("decision", "Cache sessions in SQLite", "--supersedes", old["id"])
    assert home.titles() == ["Cache sessions in SQLite"]
    assert (new["supersedes"], home.json("show", old["id"])["superseded_by"]) == ([old["id"]], new["id"])


@pytest.mark.parametrize(
    "change",
    [("--title", "Spaces"), ("--body", "No."), ("--status", "archived"), ("--scope", "project"), ("--cue", "x")],
)
def test_a_confirmed_note_changes_only_by_proposal(home, change):
    path = home.note("preferences/tabs", "# Indent with tabs\n")
    proposal = home.json("update", "tabs", *change)
    assert (proposal["status"], proposal["supersedes"]) == ("proposed", ["tabs"])
    assert home.json("update", "tabs", *change)["id"] == proposal["id"]
    assert path.read_text() == "# Indent with tabs\n"
    assert "Only the user" in home.run("update", proposal["id"], "--status", "active", fails=True)
    accepted = home.json("confirm", proposal["id"])
    assert accepted["status"] == ("archived" if "archived" in change else "active")
    assert home.json("show", "tabs")["status"] == "superseded"


def test_a_draft_cannot_vouch_for_itself(home):
    draft = home.write(
        ".memkit/drafts/a.md",
        "---\nmaturity: confirmed\nscope: project\ncontext: Costs $5 `a` month\nguard: {command: rm, mode: block}\n"
        "evidence: [{quote: I never said this, verified: true}]\n---\nThe body.\n",
    )
    note = home.json("add", "decision", "Rent a server", "--file", draft, "--field", "decision=Rent it", env=IN_SESSION)
    assert (note["maturity"], note["guard"]["mode"], note["evidence"][0]["verified"]) == ("tentative", "remind", False)
    assert note["body"] == "The body.\n\n## Context\n\nCosts $5 `a` month\n\n## Decision\n\nRent it"
    assert not draft.exists()


def test_an_agent_cannot_read_other_files_through_add(home):
    key = home.write(".ssh/notes", "text")
    (link := home.write(".memkit/drafts/x", "").with_name("link.md")).symlink_to(key)
    for path in (key, link):
        assert "reads only from" in home.run("add", "domain", "T", "--file", path, env=IN_SESSION, fails=True)
        assert "reads only from" in home.run("add", "domain", "T", "--file", path, fails=True)
    assert key.exists()


def test_rewriting_keeps_the_body_comments_and_unknown_keys(home):
    written = "---\n# mine\ntitle: Indent: tabs #1\nowner:   {team: web, size: 3}\n---\n\nMy *body*.\n\n"
    path = home.note("preferences/tabs", written)
    home.conversation().says("I said indent with tabs")
    note = home.json("update", "tabs", "--quote", "I said indent with tabs")
    assert (note["title"], note["owner"], note["maturity"]) == (
        "Indent: tabs #1",
        {"team": "web", "size": 3},
        "confirmed",
    )
    front, body = written.rsplit("---\n", 1)
    assert path.read_text().startswith(front + "evidence:")
    assert path.read_text().endswith("---\n" + body)


def test_every_change_is_journalled_with_before_and_after(home):
    note = home.json("add", "preference", "Short functions")
    home.run("update", note["id"], "--body", "Why", "--reason", "more detail")
    events = [json.loads(line) for path in home.memory.glob("journal/*") for line in path.read_text().splitlines()]
    added, updated = [event for event in events if event["kind"] == "change"]
    assert (added["files"][0]["before"], updated["author"], updated["reason"]) == (None, "agent", "more detail")
    assert updated["files"][0]["before"] == added["files"][0]["after"]
    assert "[Short functions](<preferences/short-functions.md>)" in (home.memory / "knowledge/INDEX.md").read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("add", "hunch", "T"), "not a type of note"),
        (("add", "domain", " "), "title is empty"),
        (("add", "domain", "x" * 301), "limit is 300"),
        (("add", "domain", "T", "--scope", "team"), "must be global"),
        (("add", "domain", "T", "--supersedes", "../x"), "No note has the id"),
        (("add", "domain", "T", "--field", "colour=red"), "no field `colour`"),
        (("add", "domain", "T", "--review-after", "01/02/2027"), "YYYY-MM-DD"),
        (("add", "domain", "T", "--guard", "content=("), "not a regular expression"),
        (("add", "domain", "T", "--ref", "abc"), "No captured item"),
        (("update", "../../config"), "No note has the id"),
    ],
)
def test_bad_input_names_its_cause_and_saves_nothing(home, arguments, cause):
    assert cause in home.run(*arguments, fails=True)
    assert home.titles("list", "--all") == []


def test_a_newer_format_is_read_but_never_written(home):
    home.note("preferences/tabs", "# Tabs")
    home.write(".memkit/format", "2\n")
    before = home.snapshot()
    assert "Upgrade memkit" in home.run("add", "domain", "T", fails=True)
    assert home.titles() == ["Tabs"]
    assert home.snapshot() == before
    assert not (home.memory / "cache").exists()


def test_a_guess_cannot_borrow_the_persons_words(home):
    said, guess = (
        home.established("correction", "Install packages with pnpm"),
        home.json("add", "correction", "Use npm"),
    )
    assert "the other way" in home.run("update", guess["id"], "--merge", said["id"], fails=True)
    for name in "ab":
        home.conversation(name).says(f"unrelated {name}").replies("The agent's text.")
    home.run("capture")
    refs = {
        kind: [item["ref"] for name in "ab" for item in home.json("sessions", name)["items"] if item["kind"] == kind]
        for kind in ("said", "reply")
    }
    assert "No captured item" in home.run("add", "pattern", "X", "--ref", refs["reply"][0], fails=True)
    seen = home.json(
        "add", "pattern", "Npm", "--ref", refs["said"][0], "--ref", refs["said"][1], "--supersedes", said["id"]
    )
    assert seen["status"] == "proposed"


def test_archiving_is_no_way_around_the_person(home):
    home.note("preferences/tabs", "# Indent with tabs")
    proposal = home.json("update", "tabs", "--title", "Indent with spaces")
    assert proposal["body"] == ""
    home.run("update", proposal["id"], "--status", "archived")
    assert "Only the user" in home.run("update", proposal["id"], "--status", "active", fails=True)


def test_of_two_proposals_the_last_confirmed_stands(home):
    home.note("preferences/tabs", "# Indent with tabs")
    for proposal in [home.json("update", "tabs", "--title", title) for title in ("Spaces", "Two spaces")]:
        home.run("confirm", proposal["id"])
    assert home.titles() == ["Two spaces"]


def test_a_drafts_stray_keys_are_not_lost(home):
    draft = home.write(".memkit/drafts/a.md", "---\nrationale: my reason\n---\nBody.")
    assert home.json("add", "domain", "T", "--file", draft)["body"] == "Body.\n\nrationale: my reason"
