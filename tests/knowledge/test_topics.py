import pytest
from large_memory import entries, said, titles, write

FILE = ".memkit/knowledge/topics.yaml"


@pytest.fixture(autouse=True)
def three(home):
    write(home, "preferences", ["Rebase before merging", "Rebase before lunch too", "Tag each release"])


def lines(home):
    return {topic["name"]: topic["when"] for topic in home.json("topics")["topics"]}


def test_filing_opening_removing_and_merging(home):
    assert "Under no topic: 3 notes" in home.run("topics")
    assert "rebase-before-lunch: Rebase before lunch too" in home.run("topics", "--unfiled")
    home.run(
        "topics", "Git Branches", "--when", "Merging: any kind #1", "--add", "rebase-before-merging,rebase-before-lunch"
    )
    assert "It has no line yet" in home.run("topics", "releases", "--add", "tag-each")
    assert home.run("topics").splitlines() == ["git-branches (2): Merging: any kind #1", "releases (1)"]
    assert len(entries(home.run("topics", "git-branches", "releases"))) == 3
    assert home.titles("list", "--topic", "releases") == ["Tag each release"]
    assert home.run("topics", "--unfiled") == "Every note is under a topic.\n"

    home.run("topics", "git-branches", "--remove", "rebase-before-lunch")
    assert home.titles("topics", "--unfiled") == ["Rebase before lunch too"]
    home.run("topics", "releases", "--merge", "git-branches")
    assert lines(home) == {"releases": ""}
    assert sorted(home.titles("topics", "releases")) == ["Rebase before merging", "Tag each release"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["releses"], "Did you mean releases?"),
        (["--add", "tag-each"], "Name one topic"),
        (["a", "b", "--when", "x"], "Name one topic"),
        (["a", "--add", "tag-each,rebase-before"], "2 ids start with"),
        (["a", "--add", "tag-each,no-such-note"], "no-such-note"),
        (["a", "--add", "tag-each", "--when", " "], "--when takes one line"),
        (["!!", "--add", "tag-each"], "A topic's name"),
        (["a", "--merge", "releses"], "No topic here is named `releses`"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(home, arguments, words):
    home.run("topics", "releases", "--add", "tag-each")
    before = home.snapshot()
    assert words in home.run("topics", *arguments, fails=True)
    assert home.snapshot() == before


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_file_edited_by_hand_is_read_and_keeps_its_form(home, newline):
    text = '# Mine\nGit Branches: Merging: any kind\n\n# Rare\non: "On call"  # why\n404: Pages in C# that are gone\n'
    path = home.write(FILE, text.replace("\n", newline))
    assert lines(home) == {
        "git-branches": "Merging: any kind",
        "on": "On call",
        "404": "Pages in C# that are gone",
    }
    home.run("topics", "git-branches", "--when", "Rebasing")
    home.run("topics", "releases", "--when", "Shipping")
    expected = text.replace("Git Branches: Merging: any kind", "git-branches: Rebasing") + "releases: Shipping\n"
    assert path.read_text() == expected


@pytest.mark.parametrize("broken", [b"- a\n- b\n", b"a:\n  b: c\n", b"a: x\nb\nc: y\n"])
def test_a_broken_file_is_named_and_kept_and_the_notes_still_arrive(installed, broken):
    installed.run("topics", "releases", "--add", "tag-each")
    path = installed.write(FILE, broken)
    assert "topics.yaml" in installed.run("topics", "releases", "--when", "Shipping", fails=True)
    assert path.read_bytes() == broken
    assert installed.titles("topics", "releases") == ["Tag each release"]
    start = installed.hook("SessionStart")
    assert "topics.yaml" in start["systemMessage"]
    assert "Tag each release" in start["hookSpecificOutput"]["additionalContext"]


def test_filing_and_a_whole_dream_are_undone_byte_for_byte(home):
    home.run("list")
    before = home.snapshot(".memkit/knowledge")
    home.run("topics", "releases", "--when", "Shipping", "--add", "tag-each")
    home.run("undo")
    assert home.snapshot(".memkit/knowledge") == before

    dream = home.json("dream", "--begin")["dream"]
    home.run("topics", "releases", "--when", "Shipping", "--add", "tag-each")
    home.run("topics", "git", "--when", "Merging", "--add", "rebase-before-merging", "--add", "tag-each")
    home.run("topics", "git", "--merge", "releases")
    home.run("dream", "--finish", "Filed")
    home.run("undo", dream)
    assert home.snapshot(".memkit/knowledge") == before
    assert lines(home) == {}


@pytest.mark.parametrize("folder", ["corrections", "principles"])
def test_filing_is_no_change_to_what_the_person_confirmed(home, folder):
    write(home, folder, ["Measure first"])
    home.run("update", "measure-first", "--topic", "tuning", "--topic", "Slow Pages")
    home.run("topics", "reports", "--add", "measure-first")
    note = home.json("show", "measure-first")
    assert (note["status"], note["maturity"]) == ("active", "confirmed")
    assert note["topics"] == ["tuning", "slow-pages", "reports"]
    assert len(home.titles("list", "--all")) == 4


def test_only_the_person_takes_a_note_out_of_always(home):
    home.established("preference", "Answer briefly", "--topic", "always")
    assert "Only the user" in home.run("topics", "always", "--remove", "answer-briefly", fails=True)
    assert "Only the user" in home.run("topics", "replies", "--merge", "always", fails=True)
    home.run("update", "answer-briefly", "--topic", "replies")
    assert home.titles("topics", "always") == ["Answer briefly"]
    home.established("preference", "Answer in one line", "--supersedes", "answer-briefly", "--topic", "replies")
    assert home.titles("topics", "always") == ["Answer in one line"]


def test_the_dream_names_what_to_file_split_merge_and_explain(home):
    write(home, "domain", titles(300), f"{said(60)}\ntopics: [large]")
    home.run("topics", "small", "--when", "Seldom", "--add", "tag-each")
    found = {item["kind"]: item["detail"] for item in home.json("dream")["items"]}
    assert found["unfiled"].startswith("2 notes")
    assert (found["crowded"], found["thin"], found["unexplained"]) == ("large (300)", "small (1)", "large (300)")


@pytest.mark.parametrize("key", ["topics", "compatible", "revises"])
@pytest.mark.parametrize("value", ["{os: linux}", "[{a: 1}]", "true", "3", "[1, 2]", "2020-01-02"])
def test_a_note_that_uses_one_of_these_keys_in_its_own_way_opens_whole(home, key, value):
    path = home.note("domain/mine", f"---\nmaturity: established\n{key}: {value}\n---\n# Mine\nIts body.")
    assert "Its body." in home.run("show", "mine")
    assert "Mine" in entries(home.run("brief"))
    home.run("update", "mine", "--cue", "a cue")
    assert f"{key}: {value}\n" in path.read_text()


def test_filing_does_not_overwrite_what_a_person_keeps_under_topics(home):
    path = home.note("domain/mine", "---\ntopics: {os: linux}\n---\n# Mine")
    assert "mine.md" in home.run("topics", "releases", "--add", "mine", fails=True)
    assert "{os: linux}" in path.read_text()
