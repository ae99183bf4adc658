import json

from conversations import stamp


def work(home, *flags, **options):
    return {(item["kind"], *sorted(item["notes"])) for item in home.json("dream", *flags, **options)["items"]}


def plant(home, name, title, front="", body=""):
    return home.note(name, f"---\ntitle: {title}\n{front}\n---\n{body}")


def test_the_work_list_finds_each_planted_fault_and_no_sound_note(home):
    app = home.repository("app", "git@example.com:acme/app.git")
    home.write(app / "src/kept.py", "")
    here, old = "scope: project:example.com/acme/app", f"created: {stamp(400)[:10]}"
    said = "evidence: [" + ", ".join(f"{{quote: q{n}, session: s{n}, verified: true}}" for n in range(3)) + "]"
    plant(home, "preferences/dup1", "Run the linter before every commit")
    plant(home, "corrections/dup2", "Always run the linter before committing changes")
    plant(home, "preferences/tabs", "Indent with tabs")
    plant(home, "preferences/spaces", "Indent with spaces")
    plant(home, "corrections/squash", "Squash branches when merging")
    plant(home, "corrections/nosquash", "Never squash branches when merging")
    plant(home, "domain/glob", "Billing has its own tables", f"{here}\npaths: [billing/**, src/**]")
    plant(home, "domain/named", "Tokens are parsed in one place", here, "See src/gone.py and src/kept.py.")
    plant(home, "domain/dated", "The API moved last week")
    plant(home, "domain/due", "The freeze holds", "review_after: 2020-01-01")
    plant(home, "domain/stale", "Perhaps Redis is in use", f"maturity: tentative\n{old}")
    plant(home, "domain/ready", "Orders ship by rail", f"maturity: tentative\n{said}")
    plant(home, "corrections/nagged", "Measure before claiming speed", said)
    plant(home, "patterns/one", "Tag releases from the changelog", here)
    plant(home, "patterns/two", "Tag releases from the changelog", "scope: project:example.com/acme/web")
    plant(home, "preferences/sound1", "Write docs in British English", old)
    plant(
        home, "domain/sound2", "Refunds take five days", f"{here}\npaths: '*.py'", "See https://example.com/a/b.html."
    )
    plant(home, "domain/sound3", "Elsewhere has other files", "scope: project:example.com/not/here\npaths: nowhere/**")
    before = home.snapshot(".memkit/knowledge")
    assert work(home, cwd=app) == {
        *[("duplicate", "dup1", "dup2"), ("contradiction", "spaces", "tabs"), ("contradiction", "nosquash", "squash")],
        *[("drift", "glob"), ("drift", "named"), ("vague", "dated"), ("overdue", "due"), ("stale", "stale")],
        *[("promote", "ready"), ("principle", "nagged"), ("global", "one", "two")],
    }
    assert before.items() <= home.snapshot(".memkit/knowledge").items()

    sure = home.json("show", "glob")["confidence"]
    assert home.json("dream", "--apply")["applied"] == {
        "archived": ["stale"],
        "established": ["ready"],
        "drifted": ["glob", "named"],
    }
    assert home.json("show", "glob")["confidence"] < sure
    for command in (["brief"], ["search", "billing"], ["show", "glob"]):
        assert "may be out of date: billing/** is gone" in home.run(*command, cwd=app)
    home.write(app / "billing/back.py", "")
    home.run("dream", "--apply")
    assert "billing/** is gone" not in home.run("brief", cwd=app)


def test_sound_notes_raise_few_pairs(home, shared):
    for note in map(json.loads, (shared / "data/recall/notes.jsonl").read_text().splitlines()):
        plant(
            home, f"domain/{note['key']}", json.dumps(note["title"]), f"cues: {json.dumps(note['cues'])}", note["body"]
        )
    totals = home.json("dream")["totals"]
    assert totals["duplicate"] + totals["contradiction"] <= 5


def test_confidence_comes_from_evidence_and_age_never_from_use(installed):
    home = installed
    for name, front in {
        "a": "maturity: confirmed\ncreated: 2001-01-01",
        "b": "maturity: established\nevidence: [{session: s1, verified: true}, {session: s2, verified: true}]",
        "c": "maturity: established\npaths: src",
        "d": "maturity: tentative",
        "e": f"maturity: tentative\ncreated: {stamp(50)[:10]}",
    }.items():
        plant(home, f"domain/{name}", f"Note {name}", front)
    notes = home.json("list")["results"]
    assert [note["id"] for note in notes] == list("abcde")
    assert [note["confidence"] for note in notes] == sorted({note["confidence"] for note in notes}, reverse=True)
    assert "came up in 2 sessions" in home.run("show", "b")
    assert "Note c" in home.context("PreToolUse", tool_name="Write", tool_input={"file_path": "src/a"})
    assert home.json("list")["results"] == notes


def test_chores_run_once_a_day_and_late_quotes_verify(installed):
    home, old = installed, f"maturity: tentative\ncreated: {stamp(100)[:10]}"
    plant(home, "domain/first", "First guess", old)
    assert "First guess" not in home.context()
    plant(home, "domain/second", "Second guess", old)
    home.run("add", "preference", "Sign commits", "--quote", "always sign your commits")
    home.conversation().says("always sign your commits")
    assert (
        "In every project:\n- Sign commits\nUnconfirmed (inferred, not stated by the user):\n- Second guess"
        in home.context()
    )


def test_a_dream_is_due_runs_alone_and_is_mentioned_once(installed):
    home, mine = installed, {"CLAUDE_CODE_SESSION_ID": "a"}
    plant(home, "domain/a", "A note")
    for number in range(5):
        home.conversation(f"s{number}", days_ago=-0.1).says("hello")
    assert "dream is due" not in home.context()
    home.configure("dream_after_hours: 0\ndream_after_sessions: 6")
    assert "dream is due" not in home.context()
    home.configure("dream_after_hours: 0")
    assert "dream is due" not in home.context(env={"CLAUDE_CODE_ENTRYPOINT": "sdk-cli"})
    assert ["dream is due" in home.context() for _ in range(2)] == [True, False]
    home.run("dream", "--begin", env=mine)
    assert "Another dream" in home.run("dream", "--begin", fails=True)
    assert "holds no dream" in home.run("dream", "--finish", "x", fails=True)
    home.run("dream", "--finish", "Merged two.", env=mine)
    assert ["Merged two." in home.context() for _ in range(2)] == [True, False]


def test_two_languages_for_one_job_are_a_contradiction(home):
    plant(home, "preferences/a", "Write deploy scripts in Python")
    plant(home, "preferences/b", "Write deploy scripts in TypeScript")
    assert work(home) == {("contradiction", "a", "b")}
