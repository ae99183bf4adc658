"""Hostile and broken input to capture, hooks and commands."""

import json

import pytest
from kiro_stores import command

from memkit.installer.hosts import claude_code, kiro

ODD_LINES = {
    "cut off": b'{"type":"user","message":{"content":"cut',
    "not UTF-8": b'\xff\xfe\x00{"type"',
    "unknown": b'{"type":"hologram","message":{"content":"x"}}',
    "wrong types": b'{"type":"user","cwd":5,"message":{"content":[7,null,{"type":"tool_result","tool_use_id":{}}]}}',
    "not an object": b"[1, 2]",
    "deep": b'{"type":"user","message":{"content":' + b"[" * 100_000 + b"]" * 100_000 + b"}}",
    "huge number": b'{"type":"user","n":' + b"9" * 10_000 + b"}",
    "odd place": b'{"type":"assistant","cwd":"/a\\u0000\\ud800\\n- b","message":{"content":"a"}}',
    "odd time": b'{"type":"assistant","timestamp":"2026-01-01T\\n- x y z w v","message":{"content":"a"}}',
    "50 MB": None,
}


@pytest.mark.parametrize("name", ODD_LINES)
def test_an_odd_line_costs_no_other(home, name):
    talk = home.conversation().says("before")
    with talk.path.open("ab") as file:
        file.write((ODD_LINES[name] or b'{"type":"user","message":{"content":"' + b"x" * 50_000_000 + b'"}}') + b"\n")
    talk.says("after")
    done = home.spawn("capture")
    assert (done.returncode, "skipped a line" in done.stderr) == (0, name == "50 MB"), done.stderr
    assert sorted(home.said()) == ["after", "before"]
    before = home.json("sessions", "s1")
    home.drop_cache()
    assert home.json("sessions", "s1") == before


def test_damaged_text_keeps_its_words(home):
    talk = (
        home.conversation(cwd="/work/\ud800\0")
        .says("lone \ud83d half \0 and\u2028more\r\n- said 123 forged")
        .says("caf@")
    )
    talk.path.write_bytes(talk.path.read_bytes().replace(b"@", b"\xe9"))
    for _ in range(2):
        assert sorted(home.said()) == ["caf\ufffd", "lone ? half  and\u2028more\n- said 123 forged"]
        talk.path.write_bytes(b"")
        home.drop_cache()


WRONG = {
    "session_id": [],
    "cwd": 5,
    "prompt": {},
    "tool_name": "Write",
    "tool_input": "x",
    "transcript_path": "/dev/zero",
}
ESCAPING = {
    "session_id": "../../../x\ud800",
    "cwd": "/nowhere/\0",
    "tool_name": "Edit",
    "tool_input": {"file_path": "\0\ud800"},
}
PAYLOADS = {
    "empty": lambda: b"",
    "malformed": lambda: b'{"cwd": \xff}',
    "a list": lambda: b"[{}]",
    "deep": lambda: b'{"a":' * 100_000 + b"1" + b"}" * 100_000,
    "wrong types": lambda: json.dumps(WRONG).encode(),
    "escaping": lambda: json.dumps(ESCAPING).encode(),
    "large": lambda: json.dumps(
        {"prompt": "never " * 10**6, "tool_name": "Bash", "tool_input": {"command": "a;" * 10**6}}
    ).encode(),
    "too large": lambda: b'{"prompt": "' + b"x" * 40_000_000 + b'"}',
}


@pytest.mark.parametrize("name", PAYLOADS)
def test_no_hook_input_gets_in_the_way(installed, name):
    home, payload = installed, PAYLOADS[name]()
    home.run("install", "--target", "kiro")
    home.note("corrections/a", "---\nguard: {command: rm, path: x, mode: block}\n---\n# No rm")
    outside = {path for path in home.snapshot() if not path.startswith(".memkit/")}
    for line in [
        *map(home.hook_command, claude_code.EVENTS),
        *(command(home, pair[0]) for pair in kiro.EVENTS.values()),
    ]:
        done = home.shell(line, payload)
        assert (done.returncode, done.stderr, b"decision" in done.stdout.lower()) == (0, b"", False)
    assert "Traceback" not in home.log
    assert ("hook input" in home.log) == (name in ("malformed", "a list", "deep", "too large"))
    assert {path for path in home.snapshot() if not path.startswith(".memkit/")} == outside


@pytest.mark.parametrize(
    "title",
    ["../../etc/passwd", "/tmp/x", "CON", "nul.txt", "index", "a\\b:c*?", "...", "😀", "-rf", "長" * 200, "x" * 200],
)
def test_any_title_gets_a_safe_file_name(home, title):
    for kind in ("domain", "pattern"):
        note = json.loads(home.run("add", "--json", "--", kind, title))
        assert note["title"] == home.json("show", note["id"])["title"] == title
        assert note["id"].replace("-", "").isalnum()
        assert note["id"] not in ("con", "nul", "index")
        assert len(note["id"].encode()) < 70
    assert len(home.snapshot(".memkit/knowledge")) == 3


def test_other_languages_under_the_c_locale(installed):
    plain, words = (
        {"LANG": "C", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
        "Всегда пиши комментарии по-русски",
    )
    installed.conversation().says(words)
    assert words in installed.spawn("pending", env=plain).stdout
    assert (
        json.loads(installed.spawn("add", "preference", words, "--quote", words, "--json", env=plain).stdout)[
            "maturity"
        ]
        == "established"
    )
    assert words in installed.spawn("search", "комментарии", env=plain).stdout
    assert words in installed.context(env=plain)
    assert installed.titles() == [words]
