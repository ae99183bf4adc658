"""Notes and config as people save them."""

import pytest

NOTE = "---\ntype: decision\ntitle: Café rule: no tabs\ncues: [a, b]\npaths: ['*.py']\ncreated: 2026-03-14\n---\nWhy.\n"
SAME = {
    "byte-order mark": NOTE.encode("utf-8-sig"),
    "CRLF": NOTE.replace("\n", "\r\n"),
    "UTF-16": NOTE.encode("utf-16"),
    "UTF-16 without a mark": NOTE.encode("utf-16-le"),
    "Windows-1252": NOTE.encode("cp1252"),
    "letter case": NOTE.replace("type: decision", "Type: Decision").replace("title", "TITLE"),
    "a plural type": NOTE.replace("decision", "decisions"),
    "strings for lists": NOTE.replace("[a, b]", "a, b").replace("['*.py']", "*.py"),
    "blank lines first": "\n\n" + NOTE,
    **{
        date: NOTE.replace("2026-03-14", date)
        for date in ("14.03.2026", "3/14/2026", "March 14th, 2026", "2026/3/14", "2026-03-14T09:00:00Z")
    },
}


@pytest.mark.parametrize("name", SAME)
def test_the_same_note_however_it_is_saved(home, name):
    home.note("domain/a", NOTE)
    expected = home.json("show", "a")
    home.note("domain/a", SAME[name])
    assert (home.json("show", "a"), expected["title"]) == (expected, "Café rule: no tabs")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (NOTE.replace("2026-03-14", "03/04/2026"), "bad.md, line 6"),
        (NOTE.replace("[a, b]", "[a, b"), "bad.md, line 4"),
        (NOTE.replace("type: decision", "scope: everywhere"), "bad.md, line 2"),
        (NOTE.replace("type: decision", "guard: {comand: x}"), "its keys are command"),
        (NOTE.replace("[a, b]", "\x1b[1m"), "line 4: holds a control character"),
        ("---\ntitle: Open\n", "no closing"),
        ("---\na: " + "[" * 50_000 + "\n---\n", "bad.md, line 2"),
        (
            "---\na0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(18)) + "---\n",
            "Simplify it",
        ),
        ("---\na: !!python/object/apply:os.getcwd []\n---\n", "bad.md, line 2"),
        (b"\x89PNG\r\n\0\0\0", "not a text file"),
        ("x" * 1_000_001, "larger than"),
    ],
    ids=range(11),
)
def test_a_bad_note_is_named_and_hides_no_other(home, text, message):
    home.note("domain/bad", text)
    home.note("domain/good", "# Good")
    done = home.spawn("list")
    assert (done.returncode, done.stdout) == (0, "good: Good [domain, global]\n")
    assert message in done.stderr


@pytest.mark.parametrize(
    "text",
    ["Brief-Chars: '300'\r\nEXCLUDE: secret\r\n".encode("utf-16"), b"\xef\xbb\xbfbrief_chars: 300\nexclude:\n- secret"],
)
def test_config(home, text):
    home.write(".memkit/config.yaml", text)
    assert (home.view().settings.brief_chars, home.view().settings.exclude) == (300, ["secret"])
    home.configure("\nbrief_chars: lots")
    assert "config.yaml, line 2: `brief_chars` must be a whole number" in home.run("list", fails=True)
