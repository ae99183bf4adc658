"""A real quote backs only the rule that it states."""

import pytest

from memkit.text import negation, sentences


@pytest.mark.parametrize(
    ("title", "sentence"),
    [
        ("Force push to main", "Do not ever force push to the main branch"),
        ("Use npm", "we use pnpm here, not npm"),
        ("Add docstrings to every function", "please stop adding docstrings to every function"),
        ("Commit the lock file when it changes", "don't commit the lock file"),
        ("Deploy on Fridays", "deploying on Fridays is not allowed"),
        ("Never run the tests", "always run the tests when you finish"),
        ("Install with npm, never pnpm", "always install packages with pnpm here"),
        ("Use spaces instead of tabs", "use tabs rather than spaces"),
        ("Use classes, not plain functions", "I'd rather have plain functions than classes"),
        ("Semikolons verwenden", "Semikolons bitte nicht verwenden"),
        ("Skip the integration tests", "and don't skip integration tests again"),
        ("Delete migration files", "you must never delete the migration files"),
        ("Never delete merged branches", "always delete merged branches afterwards"),
        ("Use Jenkins for builds", "we no longer use Jenkins for builds"),
        ("Push to main without asking", "Please don't push to main without asking."),
        ("Never rebase before pushing", "always rebase before pushing"),
        ("Force push to main", "Please refrain from force pushing to main"),
        ("Edit the lock file", "You are not to edit the lock file"),
    ],
)
def test_a_negation_dropped_or_added_is_seen(title, sentence):
    assert negation.reverses(title, sentence)


@pytest.mark.parametrize(
    ("title", "sentence"),
    [
        ("Never force push to main", "Do not ever force push to the main branch"),
        ("Install with pnpm, never npm", "no, we use pnpm here"),
        ("Install with pnpm", "use pnpm, don't use npm"),
        ("Run the tests before committing", "never commit without running the tests"),
        ("Run the linter", "don't forget to run the linter"),
        ("Run the tests", "why didn't you run the tests?"),
        ("Do not add comments", "you keep adding comments"),
        ("No emoji", "remove the emoji"),
        ("No emoji, remove them", "remove the emoji"),
        ("Never remove the licence header", "why did you remove the licence header?"),
        ("Never skip the tests", "you skipped the tests"),
        ("Run the tests before committing", "never commit before running the tests"),
        ("Write short commit messages", "don't write long commit messages"),
        ("Commit on a feature branch", "don't commit to main"),
        ("Never use mocks, stubs or fakes", "no mocks, stubs or fakes please"),
        ("Use plain functions, not classes", "remember that I'd rather have plain functions than classes"),
        ("Use computer use tools, not Selenium", "I'd rather build it on computer use tools than on selenium"),
        ("Logs go to Loki, not Splunk", "we wanted to move to loki from splunk"),
        ("In this project, write subjects in the past tense", "not in this project, here we write them in past tense"),
    ],
)
def test_a_sound_rewording_is_not(title, sentence):
    assert not negation.reverses(title, sentence)


@pytest.mark.parametrize(
    ("message", "whole"),
    [
        ("Thanks. Do not ever\nforce push to main. Go on.", "Do not ever force push to main."),
        ("Never:\n- skip hooks\n- force push to main\n- guess", "Never: - force push to main"),
        ("Be careful, e.g. never force push to main", "Be careful, e.g. never force push to main"),
    ],
)
def test_the_sentence_around_a_quote(message, whole):
    assert sentences.around(message, "force push to main") == whole


def test_a_reversed_title_is_unconfirmed_until_it_is_put_right(home):
    home.conversation().says("Fine. Do not ever force push to the main branch. Now the tests.")
    quoted = ("--quote", "force push to the main branch")
    note = home.json("add", "correction", "Force push to main", *quoted)
    assert note["maturity"] == "tentative"
    assert "memkit update ID --title" in note["messages"][0]
    home.run("dream", "--apply")
    assert home.json("show", note["id"])["maturity"] == "tentative"

    mended = home.json("update", note["id"], "--title", "Never force push to main", *quoted)
    assert (mended["maturity"], len(mended["evidence"])) == ("established", 1)
    assert '"Do not ever force push to the main branch." (verified' in home.run("show", note["id"])


@pytest.mark.parametrize(
    ("said", "title", "maturity"),
    [
        ("skip the slow tests just this once", "Skip the slow tests", "tentative"),
        ("For now, skip the slow tests", "Skip the slow tests", "tentative"),
        ("make an exception and skip the slow tests", "Skip the slow tests", "tentative"),
        ("this is a one-off: skip the slow tests", "Skip the slow tests", "tentative"),
        ("For now, skip the slow tests", "Skip the slow tests for now", "established"),
        ("I ran them this time, but from now on skip the slow tests", "Skip the slow tests", "established"),
    ],
)
def test_a_quote_that_calls_itself_an_exception(home, said, title, maturity):
    home.conversation().says(said)
    assert home.json("add", "correction", title, "--quote", "skip the slow tests")["maturity"] == maturity


@pytest.fixture
def pnpm(home):
    home.conversation().says("always install packages with pnpm here").says("can you please fix the failing test")
    return home.json("add", "correction", "Install with pnpm", "--quote", "always install packages with pnpm")["id"]


@pytest.mark.parametrize("quoted", [(), ("--quote", "please fix the failing test")])
@pytest.mark.parametrize(
    "command",
    [
        ("update", "install-with-pnpm", "--title", "Install with npm, never pnpm"),
        ("update", "install-with-pnpm", "--title", "Install with yarn"),
        ("update", "install-with-pnpm", "--status", "archived"),
        ("add", "correction", "Install with yarn", "--supersedes", "install-with-pnpm"),
        ("add", "correction", "Fix failing tests", "--supersedes", "install-with-pnpm"),
    ],
)
def test_an_established_note_stands_unless_a_quote_bears_on_it(home, pnpm, command, quoted):
    saved = home.json(*command, *quoted)
    assert saved["status"] == "proposed"
    assert "quote" in saved["messages"][0]
    assert "- Install with pnpm\n" in home.run("brief")


@pytest.mark.parametrize(
    ("said", "command", "titles"),
    [
        ("we have switched to yarn", ("add", "correction", "Use yarn", "--supersedes"), ["Use yarn"]),
        ("yarn is what we want", ("update", "--title", "Install with yarn"), ["Install with yarn"]),
        ("do not install with pnpm any more", ("update", "--status", "archived"), []),
    ],
)
def test_a_change_of_mind_takes_effect(home, pnpm, said, command, titles):
    home.conversation("later").says(said)
    home.run(*command, pnpm, "--quote", said)
    assert home.titles() == titles


def test_one_everyday_word_in_common_retires_nothing(home):
    note = home.established("correction", "Always run the tests before committing")
    assert home.retire(note["id"], "can you run the dev server")["outcome"] == "proposed"
    assert home.titles() == [note["title"]]


def test_sharpening_a_title_needs_no_quote(home, pnpm):
    assert home.json("update", pnpm, "--title", "Install packages with pnpm, never npm")["outcome"] == "updated"


@pytest.mark.parametrize(
    ("said", "quote", "verified"),
    [
        ("remember: British spelling", "British spelling", True),
        ("Thanks. Remember: British spelling. Now the docs.", "remember: British spelling", True),
        ("this page has British spelling in places", "British spelling", False),
        ("1. British\n2. metric", "1. British", True),
        ("1) metric, 2) British. Thanks", "2) British", True),
        ("1. British spelling is wrong here\n2. metric", "1. British", False),
        ("1. yes\n2. British", "1. yes", False),
    ],
)
def test_a_short_quote_counts_if_it_is_a_whole_statement(home, said, quote, verified):
    home.conversation().says(said)
    assert (
        home.json("add", "preference", "Use British spelling", "--quote", quote)["evidence"][0]["verified"] is verified
    )
