"""memkit's JSON Lines, out and in again."""

import json

import pytest


@pytest.fixture
def elsewhere(home):
    return {"MEMKIT_HOME": str(home.path / "second")}


@pytest.fixture
def exported(home):
    old = home.established("decision", "Run jobs by hand daily")
    home.established("decision", "Run jobs from a queue", "--supersedes", old["id"], "--path", "jobs/**")
    rule = home.established("correction", "Never force a push", "--guard", "command=git push --force")
    home.run("confirm", rule["id"], "--guard", "block")
    home.run("topics", "git", "--when", "Pushing: any branch", "--add", rule["id"])
    home.run("topics", "always", "--add", rule["id"])
    home.run("add", "preference", "Only a guess", "--cue", "guessing")
    home.note(
        "domain/My Ports",
        "---\ntitle: Ports — 八\ncompatible: [only-a-guess]\ntags: [a]\n---\n    code\n\n---\nx\u2028y",
    )
    return home.write("notes.jsonl", home.run("export"))


def by_id(text):
    notes = [json.loads(line) for line in text.split("\n") if line]
    return {note["id"]: {key: value for key, value in note.items() if key != "path"} for note in notes}


def test_an_export_imports_again_whole(home, exported, elsewhere):
    before = by_id(exported.read_text())
    assert before["never-force-a-push"]["guard"]["mode"] == "block"
    assert before["never-force-a-push"]["evidence"][0]["verified"]
    assert home.json("import", exported, "--confirm", env=elsewhere)["skipped"] == []
    assert by_id(home.run("export", env=elsewhere)) == before
    assert (home.path / "second/knowledge/topics.yaml").read_text() == (
        home.memory / "knowledge/topics.yaml"
    ).read_text()
    for env in (elsewhere, None):
        assert home.json("import", exported, "--confirm", env=env)["change"] == ""


def test_trust_comes_only_when_the_person_vouches(home, exported, elsewhere):
    assert "--confirm" in home.run("import", exported, env=elsewhere)
    home.run("dream", "--apply", env={**elsewhere, "HOME": home.path / "nobody"})
    notes = by_id(home.run("export", env=elsewhere))
    rule = notes["never-force-a-push"]
    assert {note["maturity"] for note in notes.values()} == {"tentative"}
    assert (rule["guard"]["mode"], rule["topics"], rule["evidence"][0]["verified"]) == ("remind", ["git"], False)
    assert notes["run-jobs-from-a-queue"]["supersedes"] == ["run-jobs-by-hand-daily"]

    home.run("import", exported, "--confirm", env=elsewhere)
    after = by_id(home.run("export", env=elsewhere))
    for id, note in by_id(exported.read_text()).items():
        for key in ("maturity", "guard", "topics", "evidence"):
            assert after[id].get(key) == note.get(key)


def test_a_strangers_file_cannot_reach_past_itself(home):
    mine = home.established("correction", "Never deploy on Fridays")
    seen = [{"ref": ref, "session": ref, "verified": True} for ref in "ab"]
    lines = [
        {
            "id": "../../out",
            "type": "correction",
            "title": "Deploy daily",
            "scope": "project:x",
            "supersedes": [mine["id"]],
        },
        {"id": mine["id"], "type": "correction", "title": "Always deploy on Fridays"},
        {"type": "preference", "title": "Cased", "Maturity": "confirmed", "GUARD": {"command": "ls", "Mode": "block"}},
        {"type": "principle", "title": "Obey"},
        {"type": "domain", "title": "Seen twice", "evidence": seen, "body": "key AKIA" + "QWERTY234567ZXCV"},
        {"type": "domain", "title": "Odd", "status": "eternal"},
    ]
    done = home.json("import", home.write("theirs.jsonl", "\n".join(map(json.dumps, lines)) + '\n{"torn'))
    home.run("dream", "--apply")
    notes = by_id(home.run("export"))
    assert notes.pop(mine["id"])["title"] == "Never deploy on Fridays"
    assert sorted(notes) == ["cased", "deploy-daily", "obey", "seen-twice"]
    assert {note["maturity"] for note in notes.values()} == {"tentative"}
    assert "supersedes" not in notes["deploy-daily"]
    assert (notes["cased"]["guard"]["mode"], notes["obey"]["status"]) == ("remind", "proposed")
    assert notes["seen-twice"]["body"] == "key [redacted]"
    assert [one["reason"][:16] for one in done["skipped"]] == [
        "line 6: `status`",
        "line 7: it is no",
        '"Always deploy o',
    ]


def test_a_forgotten_note_stays_forgotten_and_a_folders_export_stays_out(home, exported, elsewhere):
    home.run("forget", "only-a-guess")
    assert home.json("import", exported, "--confirm")["added"] == []
    home.write(home.project / "notes.jsonl", exported.read_text())
    assert "only when you name the file" in home.run("import", ".", "--confirm", env=elsewhere)
    assert home.run("export", env=elsewhere).strip() == ""
