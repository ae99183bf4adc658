"""The memory folder sits in Dropbox, iCloud, Syncthing, OneDrive, Nextcloud, Google Drive, git or Obsidian."""

import json
import shutil

import pytest
from scratch_home import Home

from memkit.folder import strays
from memkit.store import headings, journal

CERTAIN = [
    ".sync-conflict-20260301-101010-ABCDEFG",
    " (laptop's conflicted copy 2026-03-01)",
    " (laptop's conflicted copy 2026-03-01 (1))",
    " (conflicted copy 2026-03-01 101010)",
    " (Conflicted copy laptop 202603011010)",
    " (In Konflikt stehende Kopie von laptop 2026-03-01)",
    "-DESKTOP-AB12CDE",
    "_REMOTE_4242",
    " (conflicted)",
    " (conflicting copy)",
    ".conflict1",
]
AMBIGUOUS = [" 2", " (1)", " copy", " (conflict)", "-MacBook-Pro"]
EVERY_KIND = [CERTAIN[0], CERTAIN[1], " 2", " (1)", "-WORKBOX"]
MERGE = "<<<<<<< HEAD\n{}\n=======\n{}\n>>>>>>> origin/main\n"


def copy(path, mark):
    return shutil.copy(path, path.with_name(path.stem + mark + path.suffix))


def doctor(home, name):
    checks = json.loads(home.spawn("doctor", "--json").stdout)["checks"]
    return [check for check in checks if check["name"] == name]


def details(home, name):
    return "\n".join(check["detail"] for check in doctor(home, name))


def day_of(home):
    return max((home.memory / "journal").glob("????-??-??.jsonl"))


@pytest.mark.parametrize("mark", CERTAIN)
def test_a_copy_is_known_by_its_name(mark):
    assert strays.is_conflict_copy(f"use-pnpm{mark}.md")
    assert strays.original_name(f"use-pnpm{mark}.md") == "use-pnpm.md"


@pytest.mark.parametrize("mark", AMBIGUOUS)
def test_an_ambiguous_name_is_a_copy_only_beside_its_original(mark):
    assert strays.copies_among([f"a/x{mark}.md", "b/x.md"]) == {}
    assert strays.copies_among([f"a/x{mark}.md", "a/x.md"]) == {f"a/x{mark}.md": "a/x.md"}


def test_notes_that_only_look_like_copies_are_read(home):
    names = ["http", "http-2", "http-API", "Python", "Python 3", "Vue 3", "Rebase (on conflict)"]
    for name in names:
        home.note(f"domain/{name}", f"# {name}\n")
    assert sorted(home.titles()) == sorted(names)


@pytest.mark.parametrize("mark", EVERY_KIND)
def test_copies_of_notes_revive_nothing_and_are_named(home, mark):
    home.run("add", "correction", "Install with npm")
    home.write(".memkit/knowledge/topics.yaml", "packages: Adding a dependency\n")
    knowledge = home.memory / "knowledge"
    left = [copy(knowledge / name, mark) for name in ("corrections/install-with-npm.md", "INDEX.md")]
    if mark != "-WORKBOX":
        left.append(copy(knowledge / "topics.yaml", mark))
    home.run("add", "correction", "Install with pnpm", "--supersedes", "install-with-npm")
    assert home.titles() == ["Install with pnpm"]
    checks = doctor(home, "conflict copy")
    assert len(checks) == len(left)
    assert all(check["fix"] and not check["ok"] for check in checks)
    assert all(path.exists() and path.name in str([check["detail"] for check in checks]) for path in left)


@pytest.mark.parametrize("command", [("undo",), ("forget", "install-with-npm", "--yes")])
def test_a_copy_does_not_take_the_place_of_a_removed_note(home, command):
    home.run("add", "correction", "Install with npm", env={"CLAUDE_CODE_SESSION_ID": "a"})
    copy(home.memory / "knowledge/corrections/install-with-npm.md", " 2")
    home.run(*command)
    assert home.titles() == []


@pytest.mark.parametrize("mark", EVERY_KIND)
def test_a_copy_of_a_summary_doubles_no_session(home, mark):
    home.conversation().says("always install packages with pnpm")
    home.run("capture")
    left = copy(home.memory / "sessions/claude-code/s1.md", mark)
    home.drop_cache()
    assert len(home.json("sessions")["results"]) == 1
    assert left.name in details(home, "conflict copy")


@pytest.mark.parametrize("mark", EVERY_KIND)
def test_events_in_a_copy_of_a_day_count_once(home, mark):
    journal.record(home.view().memory, "fired", ["shared"])
    journal.record(home.view().memory, "fired", ["shared"])
    day = day_of(home)
    left = copy(day, mark)
    with left.open("a") as file:
        file.write(json.dumps({"time": f"{day.stem}T00:00:00Z", "kind": "forgotten", "keys": ["theirs"]}) + "\n")
    journal.record(home.view().memory, "fired", ["ours"])

    def counted():
        memory = home.view().memory
        return [event.key for kind in ("fired", "forgotten") for event in journal.events(memory, kind)]

    assert counted() == ["shared", "shared", "ours", "theirs"]
    journal.record(home.view().memory, "fired", ["later"])
    assert counted() == ["shared", "shared", "ours", "later", "theirs"]
    assert left.name in details(home, "conflict copy")
    left.unlink()
    assert counted() == ["shared", "shared", "ours", "later", "theirs"]
    home.drop_cache()
    assert counted() == ["shared", "shared", "ours", "later", "theirs"]


def test_a_change_that_only_a_copy_of_a_day_holds_can_be_undone(home):
    agent = {"CLAUDE_CODE_SESSION_ID": "a"}
    home.run("add", "domain", "Refunds take a week", env=agent)
    day = day_of(home)
    before = day.read_bytes()
    home.run("add", "domain", "Invoices go out on Mondays", env=agent)
    left = copy(day, CERTAIN[0])
    day.write_bytes(before)
    home.run("undo")
    assert home.titles() == ["Refunds take a week"]
    home.run("undo")
    assert home.titles() == []
    assert left.exists()


def test_copies_are_neither_sent_nor_received(home, tmp_path):
    home.git(tmp_path, "init", "--bare", "-b", "main", "remote.git")
    home.note("domain/Python", "# Python\n")
    home.note("domain/Python 3", "# Python 3\n")
    note = home.note("domain/refunds", "# Refunds take a week\n")
    home.run("list")
    for mark in EVERY_KIND:
        copy(note, mark)
        copy(home.memory / "knowledge/INDEX.md", mark)
    copy(home.memory / "knowledge/INDEX.md", "-workbox")
    real = ["domain/Python 3.md", "domain/Python.md", "domain/refunds.md"]
    assert home.json("sync", "--remote", tmp_path / "remote.git")["sent"] == real
    home.git(tmp_path, "clone", "remote.git", "clone")
    clone = tmp_path / "clone"
    for mark in EVERY_KIND:
        copy(clone / "domain/refunds.md", mark)
    home.git(clone, "add", ".")
    home.git(clone, "-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "-m", "Copies")
    home.git(clone, "push")
    assert Home(tmp_path / "laptop").json("sync", "--remote", tmp_path / "remote.git")["received"] == real


def test_git_conflict_markers_are_named(home):
    home.note("domain/body", "# In the body\n" + MERGE.format("One.", "Two."))
    home.note("domain/title", MERGE.format("# Use npm", "# Use pnpm"))
    home.note("domain/keys", "---\n" + MERGE.format("title: Use npm", "title: Use pnpm") + "---\n")
    home.note("domain/example", "# An example\n```\n" + MERGE.format("a", "b") + "```\n")
    assert sorted(home.titles()) == ["An example", "In the body"]
    told = details(home, "memory")
    for place in ("body.md, line 2", "title.md, line 1", "keys.md, line 2"):
        assert f"{place}: git conflict markers" in told
    assert "example.md" not in told


@pytest.mark.parametrize(("vault", "prefix"), [(".memkit/knowledge", ""), (".memkit", "knowledge/")])
def test_empty_files_templates_and_daily_notes_are_named_and_are_no_rules(home, vault, prefix):
    home.write(f"{vault}/.obsidian/templates.json", json.dumps({"folder": f"{prefix}Meta/Vorlagen"}))
    home.write(f"{vault}/.obsidian/daily-notes.json", json.dumps({"folder": f"{prefix}Diary/"}))
    passed_over = {
        "Untitled": "",
        "Untitled 1": "---\ntags: []\n---\n\n",
        "Templates/meeting": "# Agenda\n",
        "Meta/Vorlagen/review": "# Review\n",
        "decisions/new": "# Decision: {{title}}\n",
        "decisions/dated": "---\ncreated: {{date}}\n---\n# Why\n",
        "decisions/templater": "# <% tp.file.title %>\n",
        "2026-03-01": "# Monday\n- [ ] call the bank\n",
        "preferences/2026-03-02": "- lunch\n",
        "2026-W09": "# Plans for the week\n",
        "Diary/3 March": "# Rain\n",
    }
    for name, text in passed_over.items():
        home.note(name, text)
    assert home.titles() == []
    checks = doctor(home, "not read as notes")
    assert all(check["ok"] for check in checks)
    assert [name for name in passed_over if f"{name}.md" not in str(checks)] == []
    home.note("Untitled", "# Write dates in full\n")
    assert home.titles() == ["Write dates in full"]


def test_notes_that_only_look_like_templates_or_daily_notes_are_read(home):
    home.write(".memkit/knowledge/.obsidian/templates.json", "{not json")
    home.write(".memkit/knowledge/.obsidian/daily-notes.json", '{"folder": "decisions"}')
    home.note("decisions/2026-03-01", "# Use Postgres\n")
    home.note("2026-03-02", "---\ntype: decision\n---\n# Use Redis\n")
    home.note("patterns/templates/escape", "# Escape {{name}} in mails\n")
    home.note("preferences/Short answers", "---\ncues: [reply]\n---\n")
    home.run("add", "domain", "{{title}}")
    home.run("add", "domain", "2026-03-03")
    wanted = ["2026-03-03", "Escape {{name}} in mails", "Short answers", "Use Postgres", "Use Redis", "{{title}}"]
    assert sorted(home.titles()) == wanted


@pytest.mark.parametrize(
    "keys",
    [
        "tags:\n  - billing\n  - zebra",
        "tags: [billing, zebra]",
        "tags: billing, zebra",
        "tags: billing zebra",
        'tags:\n  - "#zebra"\n  -\n  - 2026',
        "tags: [animals/zebra]",
        "Tag: zebra",
        "aliases:\n  - The zebra rule",
        'aliases: ["[[zebra]]"]',
        "aliases: [[zebra]]",
        "alias: zebra",
    ],
)
def test_tags_and_aliases_are_searchable_and_survive_an_edit(home, keys):
    path = home.note("domain/refunds", f"---\nmaturity: established\n{keys}\n---\n# Refunds take a week\n")
    assert home.titles("search", "zebra") == ["Refunds take a week"]
    home.run("update", "refunds", "--cue", "a chargeback")
    assert keys in path.read_text()
    assert "chargeback" in path.read_text()
    assert home.titles("search", "zebra") == ["Refunds take a week"]


@pytest.mark.parametrize("folder", ["domain", "decisions", "corrections"])
def test_tags_and_aliases_survive_a_new_title(home, folder):
    home.note(f"{folder}/refunds", "---\ntags: [zebra]\naliases: [okapi]\n---\n# Refunds take a week\n")
    home.run("confirm", home.json("update", "refunds", "--title", "Refunds take two weeks")["id"])
    assert home.titles("search", "zebra") == home.titles("search", "okapi") == ["Refunds take two weeks"]


def test_a_tag_at_the_end_of_a_long_note_is_searchable(home):
    body = " ".join(f"word{number}" for number in range(300))
    home.note("domain/refunds", f"# Refunds take a week\n{body}\n#animals/zebra\n")
    assert home.titles("search", "animals zebra") == ["Refunds take a week"]


def journal_and_cache(home, but):
    paths = [*home.memory.glob("journal/*"), *home.memory.glob("knowledge/*/*"), *home.memory.glob("cache/index*")]
    return b"".join(path.read_bytes() for path in paths if path != but).lower()


@pytest.mark.parametrize("stale", ["the copy", "the day", "a copy of an earlier day"])
def test_a_day_from_before_a_forget_brings_nothing_back(home, stale):
    agent = {"CLAUDE_CODE_SESSION_ID": "a"}
    home.run("add", "domain", "Refunds take a week", env=agent)
    home.run("add", "domain", "The quokka account is closing", env=agent)
    journal.record(home.view().memory, "dream ended", ["d1"], summary="Saw that the quokka account is closing")
    day = day_of(home)
    if stale == "a copy of an earlier day":
        earlier = day.with_stem("2020-01-01")
        earlier.write_text(day.read_text().replace(f"{day.stem}T", f"{earlier.stem}T"))
        day.unlink()
        day = earlier
        home.drop_cache()
    before = day.read_bytes()
    home.run("forget", "the-quokka-account-is-closing")
    left = copy(day, CERTAIN[0])
    (day if stale == "the day" else left).write_bytes(before)
    assert "quokka" not in home.run("log")
    assert left.name in details(home, "conflict copy")
    home.run("undo", "refunds")
    assert home.titles() == []
    assert b"quokka" not in journal_and_cache(home, but=left)


@pytest.mark.parametrize("only_in_the_copy", [False, True])
def test_a_stale_copy_of_a_day_does_not_bring_back_a_forgotten_sessions_quote(home, only_in_the_copy):
    home.conversation("s1").says("ask the quokka before any refund")
    home.run("add", "domain", "Refunds need approval", "--quote", "ask the quokka before any refund")
    day = day_of(home)
    own = day.read_bytes()
    home.run("update", "refunds-need-approval", "--body", "Always.", env={"CLAUDE_CODE_SESSION_ID": "a"})
    before = day.read_bytes()
    if only_in_the_copy:
        day.write_bytes(own)
    home.run("forget", "--session", "s1", "--yes")
    left = copy(day, CERTAIN[0])
    left.write_bytes(before)
    home.run("undo", "refunds")
    assert home.titles() == ["Refunds need approval"]
    assert b"quokka" not in journal_and_cache(home, but=left)


def test_a_note_that_is_added_again_after_a_forget_keeps_its_history_beside_a_copy(home):
    home.run("add", "domain", "Refunds take a week")
    before = day_of(home).read_bytes()
    home.run("forget", "refunds-take-a-week")
    home.run("add", "domain", "Refunds take a week")
    copy(day_of(home), CERTAIN[0]).write_bytes(before)
    assert [change.action for change in home.view().notes.changes()] == ["add"]


def test_files_that_are_passed_over_are_not_counted(home):
    home.note("domain/refunds", "# Refunds take a week")
    home.note("domain/Untitled", "")
    home.run("list")
    assert headings.count(home.view().memory) == 1
