import pytest
from large_memory import entries, said, write

from memkit.knowledge import pairs
from memkit.text import clock


@pytest.fixture
def both(home):
    write(home, "preferences", ["Indent with spaces"], said(40))
    home.saved = home.established("preference", "Indent with tabs")
    return home


def test_add_warns_and_both_are_marked_with_their_dates(both, installed):
    today, then = clock.today(), clock.date_of(clock.ago(40 * clock.DAY))
    assert "It may contradict indent-with-spaces" in str(both.saved)
    marked = [
        f'Indent with tabs ({today}; may conflict with "Indent with spaces" of {then})',
        f'Indent with spaces ({then}; may conflict with "Indent with tabs" of {today})',
    ]
    assert entries(both.context()) == marked
    both.drop_cache()
    assert entries(both.run("brief")) == marked


@pytest.mark.parametrize(
    ("arguments", "left"),
    [
        (["indent-with-tabs", "--supersedes", "indent-with-spaces"], 1),
        (["indent-with-tabs", "--scope", "project", "--supersedes", "indent-with-spaces"], 1),
        (["indent-with-spaces", "--status", "archived", "--quote", "forget the rule about spaces"], 1),
        (["indent-with-tabs", "--compatible", "indent-with-spaces"], 2),
        (["indent-with-tabs", "--title", "Makefile recipes need a tab"], 2),
    ],
)
def test_each_way_to_settle_it_and_its_undoing(both, arguments, left):
    both.conversation("later").says("forget the rule about spaces")
    assert "may contradict" not in both.run("update", *arguments)
    told = both.run("brief")
    assert (len(entries(told)), "may conflict" in told) == (left, False)
    assert both.json("dream")["totals"]["contradiction"] == 0
    both.run("undo")
    assert both.run("brief").count("may conflict") == 2


def test_notes_of_two_projects_do_not_contradict_each_other(home):
    home.established("preference", "Indent with spaces", "--scope", "project", cwd=home.repository("blog"))
    assert "contradict" not in str(home.established("preference", "Indent with tabs", "--scope", "project"))
    assert entries(home.run("brief")) == ["Indent with tabs"]


@pytest.mark.parametrize(
    ("first", "second", "contradict"),
    [
        ("Use npm for installs", "Use pnpm for installs", True),
        ("Use Jest for unit tests", "Use Vitest for unit tests", True),
        ("The staging database is Postgres 14", "The staging database is Postgres 16", True),
        ("Never squash commits", "Always squash commits", True),
        ("Deploy on Fridays", "Never deploy on Fridays", True),
        ("Queue jobs in Redis", "Queue jobs in Postgres", True),
        ("Use pnpm, not npm", "Use npm, not pnpm", True),
        ("Use emoji in replies", "Never use emoji in replies", True),
        ("Retry three times", "Retry 5 times", True),
        ("Run the linter before committing", "Run the tests before committing", False),
        ("Staging runs on port 8080", "Production runs on port 8080", False),
        ("Never log user passwords", "Never log user tokens", False),
        ("Use pnpm, not npm", "Never use npm", False),
        ("Deploy to staging first", "Never deploy to production first", False),
    ],
)
def test_which_titles_contradict(first, second, contradict):
    assert (pairs.titles_contradict(first, second), pairs.titles_contradict(second, first)) == (contradict, contradict)
