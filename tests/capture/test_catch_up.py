import os

import pytest

from memkit.capture import catch_up
from memkit.text.clock import Deadline

TOKEN = "ghp_" + "a1B2" * 9


def test_only_new_bytes_and_complete_lines_are_read(home):
    talk = home.conversation().says("first words")
    size = talk.path.stat().st_size
    assert home.json("capture") == {"sessions": 1, "bytes": size}
    assert home.json("capture") == {"sessions": 0, "bytes": 0}
    whole = talk.says("second words").path.read_bytes()
    talk.path.write_bytes(whole[:-20])
    assert home.json("capture") == {"sessions": 0, "bytes": 0}
    talk.path.write_bytes(whole)
    assert home.json("capture") == {"sessions": 1, "bytes": len(whole) - size}


def test_a_rewritten_file_is_read_again_and_never_shortens_its_summary(home):
    talk = home.conversation().says("first words").says("second words")
    home.run("capture")
    talk.path.write_text(talk.path.read_text().split("\n")[1] + "\n")
    talk.says("third words, and enough of them to outgrow the old file")
    assert sorted(text[:5] for text in home.said()) == ["first", "secon", "third"]


@pytest.mark.parametrize("fork_first", [False, True])
def test_a_fork_counts_once(home, fork_first):
    parent = home.conversation("parent").says("never squash merges").calls("Read").queue("enqueue", "and sign commits")
    parent.result().queue("remove").attaches("and sign commits")
    child = parent.fork("child").says("only in the fork")
    os.utime((child if fork_first else parent).path, (1, 1))
    os.utime((parent if fork_first else child).path, (2, 2))
    items = home.json("pending", "--all")["items"]
    assert sorted((item["text"], item["sessions"]) for item in items) == [
        ("and sign commits", 1),
        ("never squash merges", 1),
        ("only in the fork", 1),
    ]


def test_secrets_and_private_text_reach_no_file(home):
    talk = home.conversation().says(f"use {TOKEN} <private>my diagnosis</private> please")
    talk.runs(f"deploy --token {TOKEN}", f"Exit code 1\nerror: bad {TOKEN}", error=True)
    talk.replies(f"I will use {TOKEN}:", "tool_use").calls("Bash", command=f"echo {TOKEN}")
    home.run(
        "add", "domain", f"The token is {TOKEN}", "--body", TOKEN, "--quote", f"use {TOKEN} please", "--cue", TOKEN
    )
    assert home.said() == ["use [redacted] [private] please"]
    assert TOKEN.encode() not in home.stored()
    assert b"diagnosis" not in home.stored()


@pytest.mark.parametrize(
    "entry", ["~/work/secret", "example.com/acme/secret", "git@example.com:acme/secret.git", "secret", "~/work/sec*"]
)
def test_an_excluded_project_is_never_stored(home, entry):
    secret = home.repository("secret", "https://example.com/acme/secret.git")
    home.configure(f"exclude: ['{entry}']")
    home.conversation("a", secret / "src").says("classified words").replies("classified reply:", "tool_use")
    home.conversation("b").says("open words").says("classified aside", cwd=str(secret)).says("open again")
    assert sorted(home.said()) == ["open again", "open words"]
    assert b"classified" not in home.stored()


def test_excluding_later_hides_what_was_captured(home):
    home.conversation().says("always classified words")
    home.run("capture")
    home.configure("exclude: ~/work/shop")
    assert (
        home.said()
        == home.json("sessions")["results"]
        == home.json("search", "classified", "--sessions")["results"]
        == []
    )


def test_a_misspelt_exclude_stops_capture(home):
    home.configure("\nexcludes: [~/work/shop]")
    home.conversation().says("classified")
    assert "line 2: `excludes` is not a setting. Did you mean `exclude`?" in home.run("capture", fails=True)
    assert b"classified" not in home.stored()


def test_a_backlog_is_left_for_later_and_nothing_is_lost(home):
    for number in range(5):
        home.conversation(f"s{number}").says(f"words {'abcde'[number]}")

    class AfterTwo(Deadline):
        def passed(self):
            return len(list(home.memory.glob("sessions/*/*"))) >= 2

    outcome = catch_up.everything(home.view(), AfterTwo())
    assert (len(outcome.changed), outcome.finished) == (2, False)
    assert home.json("capture")["sessions"] == 3
