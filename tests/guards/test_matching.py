import json
import signal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memkit.guards import content, matching
from memkit.hosts.claude_code import HOST
from memkit.text import globs, shell

PUSH = "git push --force"
RUNS = [
    "cd x && git -C y push origin main --force",
    "make || git --no-pager push --force | tee log; true",
    "ls\ngit push \\\n --force 2>&1",
    "(cd x; { git push --force; })",
    'echo "done: $(git push --force)"',
    "echo `git push --force`",
    "diff <(git push --force) x",
    "A=1 B='x y' sudo -u root env C=2 timeout 5 /usr/bin/git push '--force'",
    "bash -lc 'cd x && git push --force'",
    "if true; then git push --force; fi",
    "for b in a c; do git push --force origin $b; done",
    "case $x in a) git push --force;; esac",
    "ls | xargs -n 1 git push --force",
    "eval 'git push --force'",
    "sh <<'EOF'\ngit push --force\nEOF",
    "cat <<EOF\n$(git push --force)\nEOF",
    "cat <<-EOF\n\ttext\n\tEOF\ngit push --force",
    "git commit -m \"$(cat <<'EOF'\nit's (done\nEOF\n)\" && git push --force",
    "echo a#b; git push --force",
]
MENTIONS = [
    "git push --force-with-lease",
    "git push; git checkout --force",
    "echo git push --force",
    "grep -r 'git push --force' .",
    'git commit -m "never git push --force"',
    "git commit -m push --force",
    "ls # git push --force",
    "cat <<EOF\ngit push --force\nEOF",
    "cat <<'EOF'\n$(git push --force)\nEOF",
    "echo '$(git push --force)' \"\\$(git push --force)\"",
    "git push -- --force",
    "x=(git push --force)",
    "command -v git push --force",
    "echo hi > git push --force",
    "digit push --force",
]


def runs(pattern, line):
    return matching.runs(pattern, shell.commands(line))


@pytest.mark.parametrize("line", RUNS + MENTIONS)
def test_a_command_but_not_a_mention(line):
    assert runs(PUSH, line) == (line in RUNS)


@pytest.mark.parametrize(
    ("pattern", "line", "matches"),
    [
        ("rm -rf", "rm -f -v -r x", True),
        ("rm -r -f", "rm -vfr x", True),
        ("rm -rf", "rm -r x", False),
        ("git commit -n", "git commit -anm x", True),
        ("git commit -n", "git commit -mnew", False),
        ("pip install", "python3 -m pip install x", True),
        ("pip install", "pip3 install x", True),
        ("pip install", "uv pip install x", False),
        ("pytest", "uv run pytest", False),
        ("kubectl --context prod", "kubectl get pods --context=prod", True),
        ("find -delete", "find . -depth -type l", False),
    ],
)
def test_flags_and_programs(pattern, line, matches):
    assert runs(pattern, line) == matches


@pytest.mark.parametrize(
    ("pattern", "path", "matches"),
    [
        ("web/**", "web/a/b.ts", True),
        ("web/**", "api/web/b.ts", False),
        ("*.lock", "a/b/c.lock", True),
        ("src/*.py", "src/a/b.py", False),
        ("**/test_*.py", "test_a.py", True),
        ("vendor/", "a/vendor/x", True),
        ("*.{ts,tsx}", "a.tsx", True),
        ("*.[ch]", "src/a.h", True),
        ("*.[ch]", "src/a.o", False),
        ("db/v[0-9]/**", "db/v7/a.sql", True),
        ("[!_]*.py", "_a.py", False),
        ("[Mm]akefile", "lib/makefile", True),
        ("app/[id]/**", "app/[id]/page.tsx", True),
        ("app/[id]/**", "app/users/page.tsx", False),
        ("app/[[...slug]]/[id].[jt]s", "app/[[...slug]]/[id].ts", True),
        (r"app/\[id\]/**", "app/[id]/page.tsx", True),
        (r"app\[id]\**", "app/[id]/page.tsx", True),
    ],
)
def test_globs_can_be_found_by_their_key(pattern, path, matches):
    assert globs.path_matches(pattern, path) == matches
    assert not matches or globs.key_of_pattern(pattern) in globs.keys_of_path(path)


@given(st.text(" \n;&|()<>\\'\"`$#{}=-abEOF", max_size=80) | st.text())
def test_any_text_is_parsed_and_is_no_command_once_quoted(text):
    assert all(command for command in shell.commands(text))
    quoted = "'" + f"{text}; {PUSH}".replace("'", "'\\''") + "'"
    assert not runs(PUSH, f"echo {quoted}")
    assert runs(PUSH, f"echo {quoted} && {PUSH}")


@pytest.mark.parametrize("unit", ["$(", "(", '"$(', "sudo ", "eval ", "bash -c ", "find -exec ", "<<a\n", "`"])
def test_deep_nesting_ends(unit):
    assert runs(PUSH, f"{PUSH}; {unit * 100_000}")


@pytest.mark.parametrize("timer", [True, False])
def test_a_runaway_pattern_is_cut_off(timer, monkeypatch):
    if not timer:  # as on Windows
        monkeypatch.delattr(signal, "setitimer")
    assert (content.finds("^b$", "a\nb"), content.finds("c", "a\nb")) == (True, False)
    with pytest.raises(content.PatternError, match="runs away"):
        content.finds("(a+)+$", "a" * 60 + "!")


def test_every_real_command_is_parsed(shared):
    lines = [
        line
        for path in shared.glob("data/transcripts/**/*.jsonl")
        for line in path.read_bytes().splitlines()
        if b'"Bash"' in line
    ]
    blocks = [
        block
        for record in map(json.loads, lines)
        if record["type"] == "assistant"
        for block in record["message"]["content"]
    ]
    commands = [
        command for block in blocks if (command := HOST.read_action(block.get("name"), block.get("input")).command)
    ]
    assert len(commands) > 2000
    assert [
        command for command in commands if not shell.commands(command) and not command.startswith(("#", "REDACTED"))
    ] == []
