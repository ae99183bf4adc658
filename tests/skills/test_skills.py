"""The packaged skills and steering: their form, and that the commands which they teach really run."""

import re
import shlex

import pytest
import skills_ref
from scratch_home import REPOSITORY

from memkit.commands import COMMANDS
from memkit.text import shell

SKILLS = sorted(path.parent for path in REPOSITORY.glob("skills/*/SKILL.md"))


def test_skills_are_valid_and_cheap_to_list(kiro, installed):
    assert [skills_ref.validate(folder) for folder in SKILLS] == [[]] * 11
    assert sum(len(skills_ref.read_properties(folder).description) for folder in SKILLS) < 2000
    for host, steering in ((".claude", "rules"), (".kiro", "steering")):
        assert len(list(kiro.path.glob(f"{host}/skills/*/state.yaml"))) == 11
        assert len((kiro.path / host / steering / "memkit.md").read_text().split()) < 350


@pytest.fixture
def shop(home):
    """A client's repository with some history."""
    folder = home.repository("shop", "git@example.com:acme/shop.git")
    for path in ("billing/invoice.py", "web/app.ts"):
        home.write(folder / path, "x")
    home.git(folder, "add", ".")
    home.git(folder, "commit", "-m", "Add invoices")
    for name in "ab":
        talk = (
            home.conversation(name).says("Cut a release, and these are their exact words").edits("billing/invoice.py")
        )
        talk.says("Never publish from a branch, we always use main").runs("npm version patch").runs(
            "git push --follow-tags"
        ).runs("npm publish").replies("Released.")
    home.run("client", "acme")
    return home


@pytest.mark.parametrize("folder", SKILLS, ids=lambda folder: folder.name)
def test_every_documented_command_runs(shop, folder):
    text = "\n".join(path.read_text() for path in folder.rglob("*.md"))
    blocks = re.findall(r"(?m)^memkit .*$", text)
    inline = [" ".join(found.split()) for found in re.findall(r"`(memkit [^`]+)`", text)]
    assert blocks or inline
    assert all(shell.is_simple(line) for line in blocks)  # any other form makes the host ask
    ref = shop.json("pending", "--all")["items"][0]["ref"]
    for number, line in enumerate([*blocks, *inline]):
        if "dream --" in line:
            shop.run(*(["dream", "--begin"] if "--finish" in line else ["status"]))
        ids = [shop.json("add", "domain", f"Fact {number} {name}", "--guard", "command=x")["id"] for name in "pq"]
        values = {"REF": ref, "...": ref, "WORDS": "release", "OF": "release", "SKILL-NAME": "release", "NAME": "acme"}
        arguments = [values.get(word, word) for word in shlex.split(line)[1:]]
        arguments = [ids.pop() if word.endswith("ID") else word for word in arguments]
        assert arguments[0] in COMMANDS
        if arguments[0] == "topics":
            shop.run("topics", "acme", "--when", "Working for the client")
            shop.run("topics", "thin-topic", "--when", "Seldom needed")
        if arguments[0] == "allow":
            shop.run("confirm", arguments[1], "--guard", "block")
        if arguments[0] == "sessions":
            arguments[1] = "a"
        if arguments[0] == "show":
            arguments[1:] = [f"fact {number} p".replace(" ", "-")]
        if arguments[0] == "update" and "--field" in arguments:
            arguments[1] = shop.json("list", "--type", "research")["results"][0]["id"]
        elif arguments[0] == "update" and "--skill" in arguments:
            arguments[1] = shop.json("list", "--type", "component")["results"][0]["id"]
        shop.run(
            *arguments, "--json", env={"CLAUDE_CODE_SESSION_ID": "a"} if arguments[0] in ("pending", "reviewed") else {}
        )


def test_the_map_shows_what_has_drifted(shop):
    part = ("--skill", "memkit-project-map", "--field", "role=Bills")
    assert "needs `role`" in shop.run("add", "component", "Billing", *part[:2], fails=True)
    shop.run("add", "component", "Billing", *part, "--path", "billing/**", "--path", "ledger/**")
    assert shop.json("map")["parts"][0]["changed"] == []
    shop.write(shop.project / "billing/invoice.py", "y")
    shop.env["GIT_COMMITTER_DATE"] = "2099-01-01T00:00:00Z"
    shop.git(shop.project, "commit", "-am", "Change")
    found = shop.json("map")
    assert (found["parts"][0]["gone"], found["parts"][0]["changed"]) == (["ledger/**"], ["billing/invoice.py"])
    assert found["unmapped"] == {"web": 1}


def test_a_plan_that_reopens_a_decision_is_noticed(installed):
    home = installed
    old = home.established("decision", "Run jobs from cron")
    alternatives = (
        "--field",
        "alternatives=Redis: a second store",
        "--field",
        "alternatives=Amazon SQS: no local setup",
    )
    home.established("decision", "Keep the job queue in Postgres", *alternatives, "--supersedes", old["id"])
    told = home.run("decisions", "switch to redis")
    assert told.startswith("REOPENS")
    assert "superseded: Run jobs from cron" in told
    assert "Postgres" in home.context("PreToolUse", tool_name="ExitPlanMode", tool_input={"plan": "1. Install Redis"})
    assert "Postgres" in home.context("UserPromptSubmit", session="b", prompt="what about amazon sqs")
    assert home.context("UserPromptSubmit", session="c", prompt="order it from amazon") == ""


def test_a_language_that_was_turned_down_is_noticed(home):
    home.established("decision", "Write the workers in Rust", "--field", "alternatives=Python: too slow")
    assert home.run("decisions", "port it to python").startswith("REOPENS")


def test_the_changelog_joins_sessions_decisions_and_commits(shop):
    shop.run("add", "decision", "Release weekly", "--body", "Smaller steps.")
    shop.conversation("old", days_ago=30).says("Something long ago")
    (story,) = shop.json("changelog")["projects"]
    assert [one["concluded"] for one in story["sessions"]] == ["Released.", "Released."]
    assert (story["decisions"][0]["why"], story["commits"][-1]["subject"]) == ("Smaller steps.", "Add invoices")
    assert "(unconfirmed): Release weekly." in shop.run("changelog")
    shop.git(shop.project, "config", "user.email", "other@example.com")
    assert shop.json("changelog")["projects"][0]["commits"] == []


def test_a_routine_becomes_a_valid_skill(shop):
    (routine,) = shop.json("routines", "publish")["results"]
    assert routine["steps"] == ["npm version", "git push", "npm publish"]
    steps = [part for command in routine["commands"] for part in ("--field", f"steps={command}")]
    note = shop.json("add", "workflow", "Release: bump, push, publish", *steps, "--ref", routine["ref"])
    shop.run("routines", note["id"], "--draft", "release")
    assert skills_ref.validate(shop.memory / "drafts/release") == []
    assert "3. npm publish" in (shop.memory / "drafts/release/SKILL.md").read_text()
    assert "lower-case" in shop.run("routines", note["id"], "--draft", "../x", fails=True)


def test_a_users_own_skill_as_the_manual_shows_it(installed):
    page = (REPOSITORY / "docs/skills.md").read_text()
    installed.write(".claude/skills/incidents/state.yaml", re.search(r"(?s)```yaml\n(.*?)```", page)[1])
    first, second = (shlex.split(line)[1:] for line in re.findall(r"(?m)^memkit .*--skill incidents.*$", page))
    installed.run(*first)
    note = installed.json(*second)
    assert note["path"].endswith("knowledge/incidents/checkout-fails-when-the-pool-is-exhausted.md")
    assert re.fullmatch(r"(?s)Cause: A report held.*Cause: A retry loop.*", note["body"])
    assert "owns incident (reference, append)" in installed.run("skills")
    installed.run("add", "preference", "Private")
    assert installed.titles("list", "--skill", "incidents") == [note["title"]]
    assert "No note" in installed.run("show", "private", "--skill", "incidents", fails=True)
    assert "may not write" in installed.run("add", "decision", "X", "--skill", "incidents", fails=True)
    assert "needs to read" in installed.run("search", "x", "--sessions", "--skill", "incidents", fails=True)
    assert "no state schema" in installed.run("list", "--skill", "other", fails=True)


def test_a_superseding_type_keeps_the_old_note(home):
    old = home.established("decision", "Cache in Redis for now")
    home.conversation().says("cache in SQLite from here on")
    change = ("update", old["id"], "--skill", "memkit-decisions", "--title", "Cache in SQLite")
    assert home.json(*change)["status"] == "proposed"
    assert home.json(*change, "--quote", "cache in SQLite from here on")["supersedes"] == [old["id"]]
    assert home.json("show", old["id"])["status"] == "superseded"


def test_a_broken_schema_is_reported_and_changes_nothing(installed):
    installed.write(".claude/skills/mine/state.yaml", "types:\n  hunch: {class: secret}")
    assert "state.yaml, line 2: `hunch` needs `class`" in installed.hook("SessionStart")["systemMessage"]
    assert installed.json("add", "decision", "Still works")["status"] == "active"
