import pytest
from kiro_stores import user, v3


def sessions(home, *arguments):
    return [hit["session"] for hit in home.json("search", *arguments, "--sessions")["results"]]


def test_sessions_of_both_hosts_with_filters_and_snippets(home):
    home.conversation("old", days_ago=400).says("hello").replies("The connection pool was exhausted by retries.")
    home.conversation("far", home.path / "work/other").says("my pool party").says("连接池已经满了")
    v3(home, "k", [user("raise the connection limit")])
    hits = home.json("search", "exhausted connections pool", "--sessions")["results"]
    assert (hits[0]["session"], hits[0]["snippet"]) == (
        "old",
        "The **connection** **pool** was **exhausted** by retries.",
    )
    assert {hit["session"] for hit in hits} == {"old", "far", "sess_k"}
    assert sessions(home, "pool", "--project", ".") == sessions(home, "pool", "--until", "300d") == ["old"]
    assert sessions(home, "pool", "--since", "7d") == sessions(home, "pool", "--type", "said") == ["far"]
    assert sessions(home, "连接池") == sessions(home, "pool", "--project", "other") == ["far"]


def test_notes_by_relevance_then_confidence(home):
    home.run("add", "domain", "Invoices are numbered yearly")
    home.note("domain/a", "# Invoices are sent monthly")
    home.note("decisions/b", "# Keep PDFs\nEach invoice is stored.")
    assert home.titles("search", "invoice") == [
        "Invoices are sent monthly",
        "Invoices are numbered yearly",
        "Keep PDFs",
    ]
    assert home.titles("search", "invoice", "--type", "decision") == ["Keep PDFs"]
    assert home.json("show", "monthly", "invoice")["id"] == "a"
    assert "2 titles have those words" in home.run("show", "invoices", fails=True)


@pytest.mark.parametrize("query", ['"', "a AND (", "*", "text:x", "%", "'; DROP TABLE items; --"])
def test_a_query_is_only_text(home, query):
    home.conversation().says("unrelated words")
    home.note("domain/n", "# Unrelated")
    assert home.titles("search", query) == sessions(home, query) == []


TEXTS = {
    "apart": "Pool the connection, pool the cache, then close the connection",
    "together": "At night all of the workers wait, and the Connection-Pools are drained by them",
    "common": "To be or not to be",
    "chinese": "连接池已经满了",
    "shuffled": "池的连接",
}


def test_a_quoted_phrase_matches_as_a_phrase(home):
    for name, text in TEXTS.items():
        home.note(f"domain/{name}", f"# {text}")
        home.conversation(name).says(text)
    for query, found in [
        ('"connection pools are"', ["together"]),
        ("“pool are drained” cache", ["together"]),
        ('"the workers" "close the"', []),
        ('"or not to"', ["common"]),
        ('"连接池"', ["chinese"]),
        ("the connection pools are", ["together", "apart"]),  # the shell took the quotes
    ]:
        assert [note["id"] for note in home.json("search", query)["results"]] == sessions(home, query) == found
    assert "**of the workers**" in home.run("search", '"of the workers"', "--sessions")
