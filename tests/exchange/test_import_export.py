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
        ("domain", "Build: Needs Node 20", "tentative"),
    ]
    assert home.json("show", "mock nothing")["created"] == "2020-02-03"


def test_a_numbered_record_may_be_about_templates(home, app):
    home.write(app / "adr/ADR-000-template.md", "# Title\n\nStatus: Accepted")
    home.write(app / "adr/ADR-007-template-engine.md", "# Use Jinja\n\nStatus: Accepted")
    done = home.json("import", app / "adr")
    assert [note["title"] for note in done["added"]] == ["Use Jinja"]
    assert [one["reason"] for one in done["skipped"]] == ["a template or an index"]


def test_real_folders(home, shared):
    done = home.json("import", shared / "data/knowledge")
    assert sorted(one["source"].rpartition("/")[2] for one in done["skipped"]) == ["adr-template.md", "index.md"]
    assert done["warnings"] == []
    for note in done["added"]:
        assert not re.match(r"\d+\.|ADR|References$", note["title"])
        if note["source"].endswith("MEMORY.md"):
            continue
        with open(note["source"], encoding="utf-8") as file:
            lines = [line.strip() for line in file if line.startswith(("# ", "## ", "description:"))]
        assert any(note["title"].partition(": ")[0] in line for line in lines)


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


def test_markers_in_the_wrong_order_cost_no_text(home, app):
    text = "<!-- memkit:end -->\n<!-- memkit:start -->\nMy own rules.\n"
    agents = home.write(app / "AGENTS.md", text)
    assert "not one pair" in home.run("export", "--format", "agents", "--output", agents, fails=True)
    assert agents.read_text() == text


def test_an_export_keeps_to_the_files_line_ends(home, app):
    agents = home.write(app / "AGENTS.md", b"# Mine\r\n")
    home.run("export", "--format", "agents", "--output", agents)
    assert agents.read_bytes().startswith(b"# Mine\r\n\r\n<!-- memkit:start -->\r\n")


def test_a_doubtful_status_and_everything_skipped_are_named(home, app):
    home.write(app / "docs/adr/0005-maybe.md", "# Try gRPC\n\nStatus: Trialling\n")
    home.write(app / "docs/adr/0006-scan.pdf", b"%PDF\0")
    home.write(app / "docs/adr/0007-empty.md", "")
    home.write(app / "node_modules/x/CLAUDE.md", "Never test.")
    home.write(app / "main.py", "print()")
    home.write(
        app / "DECISIONS.md", "## About\nHi.\n##\xa0D1: Use cron\nStatus: Superceded by D2\n## D2: Use SQS\nYes."
    )
    printed = home.run("import", app)
    assert "  proposed   Try gRPC\n" in printed
    assert 'status "Trialling" cannot be read' in printed
    for named in ("0006-scan.pdf: not", "0007-empty.md: empty", "node_modules: a folder", '"About"', "1 other file"):
        assert named in printed
    assert home.json("show", "use-sqs")["supersedes"] == ["use-cron"]


def test_what_merely_sits_beside_a_memory_index_is_no_memory(home):
    index = "# Memory\n- [Ports](ports.md) — ours\n## References\n- Alerts are in Grafana.\n```sh\n## not one\n```"
    home.write(home.project / "MEMORY.md", index)
    home.write(home.project / "ports.md", "# Ports\n\nThe API is on 8081.")
    for name in ("README.md", "TODO.md"):
        home.write(home.project / name, "# Shop\n\nA small shop.")
    done = home.json("import", ".")
    assert [note["title"] for note in done["added"]] == ["Alerts are in Grafana", "Ports: The API is on 8081"]
    assert [one["source"].rpartition("/")[2] for one in done["skipped"]] == ["README.md", "TODO.md"]


@pytest.mark.parametrize(
    ("path", "front", "globs"),
    [
        (".cursor/rules/a.mdc", "globs: *.ts,src/**/*.{js,jsx}\nalwaysApply: false", ["*.ts", "src/**/*.{js,jsx}"]),
        (".cursor/rules/a.mdc", "globs: *.ts\nalwaysApply: true", []),
        (".cursor/rules/a.mdc", "globs:\nalwaysApply: false", []),
        (".claude/rules/a.md", 'paths:\n  - **/*.py # all\n  - "my docs/*"', ["**/*.py", "my docs/*"]),
        (".github/instructions/a.instructions.md", 'applyTo: "**/*.ts, **/*.tsx"', ["**/*.ts", "**/*.tsx"]),
        (".github/instructions/a.instructions.md", "applyTo: '**'", []),
        (".github/copilot-instructions.md", "description: Ours", []),
        (".kiro/steering/a.md", 'inclusion: fileMatch\nfileMatchPattern: ["a/*", "b/*"]', ["a/*", "b/*"]),
        ("web/AGENTS.md", "description: Ours", ["web/**"]),
    ],
)
def test_a_rule_keeps_its_globs(home, path, front, globs):
    file = home.write(home.repository("shop") / path, f"---\n{front}\n---\nNever use arrow functions.")
    home.run("import", file)
    (item,) = home.json("pending")["items"]
    assert item["text"].startswith(f"Only for the paths {', '.join(globs)}\n" if globs else "Never")
    assert home.json("add", "preference", "Write plain functions", "--ref", item["ref"]).get("paths", []) == globs
    home.run("import", file, "--confirm")
    assert home.json("show", "never-use-arrow-functions").get("paths", []) == globs
    assert home.json("pending")["items"] == []


@pytest.mark.parametrize("fence", ["```", "~~~", "````"])
def test_a_code_fence_is_never_split(home, fence):
    text = f"## Never run these\n\n{fence}sh\n" + "# reset the database\nmake wipe\n\n" * 50 + fence
    home.run("import", home.write(home.project / "AGENTS.md", text))
    assert [item["text"] for item in home.json("pending", "--all")["items"]] == [text]


OWN_RULES = """# CLAUDE.md

This file provides guidance to the agent in this repository.

## Rules

- Use pnpm for installs.
- Tabs, not spaces

## Don't

### Git

- Push to main

## Layout

- `api/` holds the server
- `web/` holds the client

## Testing

Before a commit, always:

- run the linter
  ```sh
  # quick
  make lint
  ```
"""


def test_the_person_vouches_for_their_own_instructions(home, app):
    home.run("import", home.write(app / "CLAUDE.md", OWN_RULES), "--confirm")
    home.run("import", home.write(".claude/CLAUDE.md", "Never use emoji."), "--confirm")
    notes = home.json("list")["results"]
    assert {note["maturity"] for note in notes} == {"confirmed"}
    assert sorted((note["type"], note["scope"].partition(":")[0], note["title"]) for note in notes) == [
        ("domain", "project", "Layout: `api/` holds the server; `web/` holds the client"),
        ("preference", "global", "Never use emoji"),
        ("preference", "project", "Don't: Git: Push to main"),
        ("preference", "project", "Tabs, not spaces"),
        ("preference", "project", "Testing: Before a commit, always: run the linter: `make lint`"),
        ("preference", "project", "Use pnpm for installs"),
    ]
    assert "Unconfirmed" not in home.run("brief")
    home.write(app / "CLAUDE.md", f"{OWN_RULES}\n## Rules\n\n- Keep commits small")
    assert [note["title"] for note in home.json("import", "CLAUDE.md", "--confirm")["added"]] == ["Keep commits small"]


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ("Things to avoid\n\n- mocking the database", ["Things to avoid: mocking the database"]),
        ("Never do these things.\n\n- Skip hooks", ["Never do these things: Skip hooks"]),
        ("Bad:\n```\neval(x)\n```\n- Use type hints", ["Use type hints", "Bad: `eval(x)`"]),
        ("| Do | Don't |\n|-|-|\n| pathlib | os.path |", ["Do: pathlib, Don't: os.path"]),
        ("- Squash first\n- Commits auf Deutsch", ["Squash first", "Commits auf Deutsch"]),
    ],
)
def test_a_vouched_rule_keeps_its_sense(home, text, titles):
    done = home.json("import", home.write(home.project / "AGENTS.md", text), "--confirm")
    assert [note["title"] for note in done["added"]] == titles


def test_vouching_later_confirms_only_what_is_in_force(home, app):
    home.run("import", "docs/adr")
    done = home.json("import", "docs/adr", "--confirm")
    assert (done["added"], [note["title"] for note in done["confirmed"]]) == ([], ["Queue jobs"])
    assert home.json("show", "queue-jobs")["maturity"] == "confirmed"
    assert home.json("show", "shard-it")["status"] == "proposed"


@pytest.mark.parametrize("path", [".", "CLAUDE.md"])
def test_an_import_is_undone_whole_and_can_be_made_again(home, app, path):
    first = home.json("import", path)
    home.run("undo")
    home.drop_cache()
    assert home.titles("list", "--all") == home.json("pending", "--all")["items"] == []
    again = home.json("import", path)
    assert (again["added"], again["queued"]) == (first["added"], first["queued"])
    assert len(home.json("pending", "--all")["items"]) == sum(one["passages"] for one in first["queued"]) > 0


def test_undoing_a_vouched_import_puts_the_queue_back(home, app):
    home.run("import", "CLAUDE.md")
    change = home.json("import", "CLAUDE.md", "--confirm")["change"]
    assert "the user's own" in home.run("undo", change, env={"CLAUDE_CODE_SESSION_ID": "live"}, fails=True)
    assert "came with other notes" in home.run("undo", "style-use-tabs-in-every-file", fails=True)
    home.run("undo", change)
    assert (home.titles("list", "--all"), len(home.json("pending", "--all")["items"])) == ([], 2)


def test_undoing_an_import_does_not_bring_back_what_was_forgotten(home, app):
    change = home.json("import", "docs/adr")["change"]
    home.run("forget", "shard-it")
    home.run("undo", change)
    assert sorted(note["id"] for note in home.json("import", "docs/adr")["added"]) == [
        "2fa-by-post",
        "queue-jobs",
        "run-jobs-from-cron",
    ]
