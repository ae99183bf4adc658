import json
import re

import pytest

SOURCES = {
    "docs/adr/0001-cron.md": (
        "# 1. Run jobs from cron\n\nDate: 2021-03-04\n\n## Status\n\nSuperseded by [2](0002-queue.md)\n"
    ),
    "docs/adr/0002-queue.md": "---\nstatus: accepted\ndate: 2022-05-06\n---\n# Queue jobs\n",
    "docs/adr/0003-idea.md": "# ADR-003: Shard it\n\n**Status:** Proposed (later)\n**Date:** 7 June 2023\n",
    "docs/adr/0004-no.md": "# 2FA by post\n\nStatus: rejected (2024-01-02)\n```\n# not a title\n```",
    "docs/adr/template.md": "# Title",
    "docs/guide.md": "# A guide",
    "CLAUDE.md": "# Rules\n\nAlways wrap writes in a transaction.\n## Style\nUse tabs in every file.",
    ".cursor/rules/a.mdc": "---\nglobs: *.ts\n---\nPrefer named exports over default ones.",
    ".kiro/steering/tech.md": "We deploy with blue and green stacks.",
}


@pytest.fixture
def app(home):
    folder = home.repository("shop", "git@example.com:acme/shop.git")
    for path, text in SOURCES.items():
        home.write(folder / path, text)
    return folder


def test_adrs_and_instruction_files(home, app):
    before = home.snapshot("work")
    assert len(home.json("import", app, "--dry-run")["added"]) == 4
    assert home.titles("list", "--all") == home.json("pending", "--all")["items"] == []
    done = home.json("import", app, cwd=home.path)
    notes = {note["title"]: note for note in home.json("list", "--all")["results"]}
    assert {title: (note["status"], note["created"]) for title, note in notes.items()} == {
        "Run jobs from cron": ("superseded", "2021-03-04"),
        "Queue jobs": ("active", "2022-05-06"),
        "Shard it": ("proposed", "2023-06-07"),
        "2FA by post": ("archived", "2024-01-02"),
    }
    assert (notes["Queue jobs"]["supersedes"], notes["Queue jobs"]["scope"]) == (
        ["run-jobs-from-cron"],
        "project:example.com/acme/shop",
    )
    assert sorted(one["source"].rpartition("/")[2] for one in done["skipped"]) == ["guide.md", "template.md"]
    assert [item["kind"] for item in home.json("pending")["items"]] == ["document"] * 4
    assert home.json("add", "preference", "Tabs", "--quote", "Use tabs in every file.")["maturity"] == "tentative"
    home.run("forget", "shard-it")
    again = home.json("import", app)
    assert (again["added"], again["queued"], home.snapshot("work")) == ([], [], before)


def test_auto_memory_is_offered_and_arrives_tentative_in_its_project(home, app):
    home.conversation().says("hello")
    folder = f".claude/projects/{re.sub('[^A-Za-z0-9]', '-', str(app))}/memory"
    home.write(f"{folder}/MEMORY.md", "# Shop Memory\n- [A](a.md) — hook\n## Build\nNeeds Node 20.")
    home.write(
        f"{folder}/a.md",
        "---\nname: a\ndescription: Mock nothing (PR #4)\nmetadata:\n  type: feedback\n  modified: "
        "2020-02-03T04:05:06Z\n---\nWhy.",
    )
    offer = re.search(r"memkit (import \S+)", home.run("install", "--target", "claude-code"))[1]
    home.run(*offer.split(), cwd=home.path)
    home.run("dream", "--apply")
    notes = home.json("list", "--here")["results"]
    assert sorted((note["type"], note["title"], note["maturity"]) for note in notes) == [
        ("correction", "Mock nothing (PR #4)", "tentative"),
        ("domain", "Shop: Build", "tentative"),
    ]
    assert home.json("show", "mock nothing")["created"] == "2020-02-03"


def test_real_folders(home, shared):
    done = home.json("import", shared / "data/knowledge")
    assert sorted(one["source"].rpartition("/")[2] for one in done["skipped"]) == ["adr-template.md", "index.md"]
    for note in done["added"]:
        with open(note["source"], encoding="utf-8") as file:
            lines = [line.strip() for line in file if line.startswith(("# ", "## ", "description:"))]
        assert any(line.endswith(note["title"].removeprefix("ActorForth: ")) for line in lines)
        assert not re.match(r"\d+\.|ADR", note["title"])


def test_exports(home, app):
    old = home.established("decision", "Run jobs by hand daily")
    home.established(
        "decision", "Run jobs from a queue", "--field", "alternatives=Cron: no retries", "--supersedes", old["id"]
    )
    home.run("add", "preference", "Only a guess")
    assert len([json.loads(line)["title"] for line in home.run("export").splitlines()]) == 3

    written = home.json("export", "--format", "madr", "--output", "docs/adr")["written"]
    assert [path.rpartition("/")[2] for path in written] == [
        "0005-run-jobs-by-hand-daily.md",
        "0006-run-jobs-from-a-queue.md",
    ]
    assert "status: superseded by ADR-0006" in (app / written[0]).read_text()
    assert "## Considered Options\n\n- Cron: no retries" in (app / written[1]).read_text()
    (app / written[1]).write_text((app / written[1]).read_text() + "Mine.")
    assert home.json("export", "--format", "madr", "--output", "docs/adr") == {"written": [], "kept": [written[1]]}

    assert "Run jobs from a queue" not in [note["title"] for note in home.json("import", "docs/adr")["added"]]
    home.run("forget", "queue-jobs")

    agents = home.write(app / "AGENTS.md", "# Mine")
    for _ in range(2):
        home.run("export", "--format", "agents", "--output", agents)
    assert agents.read_text() == (
        "# Mine\n\n<!-- memkit:start -->\n## Standing knowledge\n\n### Decision\n\n- Run jobs from a "
        "queue\n<!-- memkit:end -->\n"
    )
    assert "exists" in home.run("export", "--output", agents, fails=True)
