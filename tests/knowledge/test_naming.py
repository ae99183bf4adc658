"""Words of a title stand in for an id, and nothing is changed on a guess."""

import pytest

CHANGING = [
    ("confirm",),
    ("reject",),
    ("forget",),
    ("undo",),
    ("edit", "--body", "New."),
    ("update", "--body", "New."),
    ("add", "domain", "A successor", "--supersedes"),
    ("update", "other", "--merge"),
    ("update", "other", "--compatible"),
    ("topics", "money", "--add"),
]


@pytest.fixture
def notes(home):
    for title in ("Invoices are kept in cents", "Invoices are numbered by year", "Other"):
        home.run("add", "domain", title)
    return home


@pytest.mark.parametrize("command", CHANGING)
def test_a_change_takes_exact_words_that_fit_one_title(notes, command):
    before = notes.snapshot(".memkit/knowledge")
    refused = notes.run(*command, "invoices", fails=True)
    assert "invoices-are-kept-in-cents: " in refused
    assert "invoices-are-numbered-by-year: " in refused
    for loose in ("never invoices cents", "keeping cent", "cents-invoices", "in", ""):
        if loose or command[0] != "topics":
            notes.run(*command, loose, fails=True)
    assert notes.snapshot(".memkit/knowledge") == before
    notes.run(*command, "Cents, invoices")
    assert notes.snapshot(".memkit/knowledge") != before
    assert notes.json("show", "numbered")["status"] == "active"


def test_a_near_miss_is_offered_and_not_taken(notes):
    assert "give its id:\n  invoices-are-kept-in-cents" in notes.run("forget", "invoice", "cent", fails=True)


def test_loose_words_name_one_note_together(notes):
    notes.run("reject", "cents", "year", fails=True)
    assert notes.json("reject", "invoices", "year")["id"] == "invoices-are-numbered-by-year"


def test_forgetting_twice_does_not_take_a_second_note(home):
    home.run("add", "correction", "Never force push")
    home.run("add", "correction", "Never force push to main")
    home.run("forget", "never-force-push")
    home.run("forget", "never-force-push", fails=True)
    assert home.titles() == ["Never force push to main"]


def test_forget_does_not_prefer_an_active_note_to_a_retired_one(notes):
    notes.run("reject", "cents")
    assert "2 titles" in notes.run("forget", "invoices", fails=True)


@pytest.mark.parametrize("written", ["invoices-are-kept", "invoice cent"])
def test_reading_takes_a_handle_or_any_form_of_the_words(notes, written):
    assert notes.json("show", written)["id"] == "invoices-are-kept-in-cents"
    assert [change["notes"] for change in notes.json("log", written)["results"]] == [["invoices-are-kept-in-cents"]]


def test_setting_a_topics_line_says_so(home):
    assert 'money: its line is now "Handling sums"' in home.run("topics", "money", "--when", "Handling sums")
