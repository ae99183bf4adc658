"""Hooks bring a topic that the brief had no room for."""

import kiro_stores
import pytest
from large_memory import said, titles, write

BRANCHES = ["Prefix with the ticket number", "Hotfixes start from the last tag"]
INVOICES = ["Round invoice totals half up", "Show invoice totals in the currency of the buyer"]
LINES = "git-branches: Naming a branch, catching up with main, rebase conflicts\nmoney: Anything that is paid for\n"


@pytest.fixture(autouse=True)
def full(home):
    write(home, "preferences", titles(400), f"{said(60)}\ntopics: [other]")
    write(home, "domain", titles(100, 400), "topics: [other]")
    write(home, "domain", BRANCHES, f"{said(60)}\ntopics: [git-branches]")
    write(home, "domain", INVOICES, f"{said(60)}\ntopics: [money]")
    home.write(".memkit/knowledge/topics.yaml", LINES)
    home.index()
    yield
    assert home.log == ""


@pytest.fixture
def started(installed):
    told = installed.context() + installed.context("UserPromptSubmit", prompt="hello")
    assert "- git-branches: Naming a branch, catching up with main, rebase conflicts" in told
    assert not any(title in told for title in BRANCHES + INVOICES)
    return installed


def prompt(home, text):
    return home.context("UserPromptSubmit", prompt=text)


def test_a_prompt_that_matches_a_line_brings_the_titles_once_in_a_context(started):
    text = "I have conflicts after the rebase"
    hint = prompt(started, text)
    assert all(title in hint for title in BRANCHES)
    assert prompt(started, text) == ""
    started.context(source="compact")
    assert "The user's notes on git-branches" in prompt(started, text)


def test_several_matching_notes_bring_the_rest_of_their_topic(started):
    write(started, "domain", ["Refunds need a second approver"], f"{said(60)}\ntopics: [money]")
    started.context(session="next")
    started.context("UserPromptSubmit", session="next", prompt="hello")
    assert "Refunds need" in started.context("UserPromptSubmit", session="next", prompt="The invoice totals look off")


def test_an_action_brings_a_topic_once(started):
    call = {"tool_name": "Bash", "tool_input": {"command": "git checkout -b x && git rebase main"}}
    assert BRANCHES[0] in started.context("PreToolUse", **call)
    assert started.context("PreToolUse", **call) == ""


def test_a_topic_too_large_to_bring_is_named_once(started):
    started.run("topics", "other", "--when", "Calibrating the telescope")
    assert prompt(started, "Help with calibrating the telescope").endswith("`memkit topics other` gives them.")
    assert prompt(started, "Help with calibrating the telescope") == ""


def test_an_opened_topic_is_not_brought_again(started):
    started.run("topics", "git-branches", env={"CLAUDE_CODE_SESSION_ID": "live"})
    assert prompt(started, "I have conflicts after the rebase") == ""


def test_unrelated_prompts_bring_nothing(started):
    for text in (
        "thanks",
        "Make the header blue",
        "What does the main function do?",
        "Read https://example.com/git/branches",
    ):
        assert prompt(started, text) == ""


def test_kiro_gets_the_topics_of_a_turns_actions_with_the_next_prompt(kiro):
    kiro_stores.output(kiro, "SessionStart")
    kiro_stores.output(kiro, "UserPromptSubmit", prompt="hello")
    for command in ("git rebase main", "make money"):
        assert kiro_stores.output(kiro, "PreToolUse", tool_name="execute_bash", tool_input={"command": command}) == ""
    hint = kiro_stores.output(kiro, "UserPromptSubmit", prompt="go on")
    assert all(title in hint for title in BRANCHES + INVOICES)
    assert kiro_stores.output(kiro, "UserPromptSubmit", prompt="go on") == ""


def test_a_clients_topic_shows_nowhere_else(installed):
    home = installed
    app = home.repository("acme/app")
    home.configure("clients: {acme: [~/work/acme]}")
    for title in ("Keep records for ten years", "Never round the balances"):
        home.run("add", "decision", title, "--topic", "zebra-ledger", cwd=app)
    home.run("topics", "zebra-ledger", "--when", "Closing the zebra books", cwd=app)
    home.run("topics", "zebra-empty", "--when", "Feeding the zebra", cwd=app)
    home.run("topics", "money", "--when", "Paying the zebra", "--add", "keep-records", cwd=app)
    assert "money (3): Paying the zebra" in home.run("topics", cwd=app)

    commands = [["brief", "--explain"], ["topics"], ["topics", "--unfiled"], ["topics", "money"], ["dream"], ["log"]]
    seen = [home.run(*command, *form) for command in commands for form in ([], ["--json"])]
    seen += [home.run("status"), home.context(), prompt(home, "Closing the zebra books of the zebra ledger")]
    seen.append(home.run("topics", "zebr-ledger", fails=True))
    for broken in ("acme/zebra-x: \n  a: b\n", 'acme/zebra-x: "zebra\n  [\nacme/zebra-x\n'):
        home.write(".memkit/knowledge/topics.yaml", LINES + broken)
        seen.append(home.run("status"))
        assert "topics.yaml" in seen[-1]
    assert [text for text in seen if "zebra" in text] == []
