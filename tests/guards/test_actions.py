"""Calls that write several files, name their own working folder, or reach into another checkout."""

import subprocess
import sys

import pytest

from memkit.guards import enforce, requires
from memkit.knowledge import index
from memkit.store.session_state import SessionState
from memkit.text import shell
from memkit.text.clock import Deadline
from memkit.transcripts.action import Action, Write


def guarded_view(home, guard, cwd=None):
    home.note("corrections/rule", f"---\ntitle: The rule\nguard: {guard}\n---\nThe reason.")
    view = home.view(cwd)
    index.refresh(view.memory)
    return view


def verdict(view, action):
    commands = shell.commands(action.command, action.syntax)
    return enforce.before(view, action, commands, Deadline(), host_asks_if_plain=False)


def writing(*paths, cwd=""):
    return Action(writes=tuple(Write(path, "") for path in paths), cwd=cwd)


def is_sent_back_after(view, action, session):
    state = SessionState(view.memory, session)
    requires.after_action(view, state, action)
    return requires.turn_ends(view, state, continuing=False).stop == "block"


def test_every_write_is_checked_with_its_own_text(home):
    view = guarded_view(home, "{path: 'src/**', content: TODO, mode: block}")
    harmless = (Write("docs/a.md", "TODO"), Write("src/a.py", "done"))
    assert verdict(view, Action(writes=harmless)).stop is None
    assert verdict(view, Action(writes=(*harmless, Write("src/b.py", "TODO")))).stop == "block"


def test_a_guard_fires_once_for_several_writes(home):
    view = guarded_view(home, "{path: ['src/**', '*.lock']}")
    assert [note.id for note in verdict(view, writing("src/a.py", "src/b.py", "uv.lock")).notes] == ["rule"]


def test_a_draft_is_exempt_but_not_the_writes_beside_it(home):
    view = guarded_view(home, "{content: TODO, mode: block}")
    draft = Write("a.md", "TODO")
    drafts = str(home.memory / "drafts")
    assert verdict(view, Action(writes=(draft,), cwd=drafts)).stop is None
    assert verdict(view, Action(writes=(draft, Write(str(home.project / "a"), "TODO")), cwd=drafts)).stop == "block"


def test_paths_are_resolved_from_the_calls_folder(home):
    view = guarded_view(home, "{path: 'src/**', mode: block}")
    assert verdict(view, writing("a.py")).stop is None
    assert verdict(view, writing("a.py", cwd="src")).stop == "block"
    assert verdict(view, writing("a.py", cwd=str(home.project / "src"))).stop == "block"
    assert verdict(view, writing("src/a.py", cwd="docs")).stop is None


@pytest.mark.parametrize("action", [Action(command="git commit"), Action(writes=(Write("a.py", "TODO"),))])
def test_the_branch_is_that_of_the_calls_folder(home, action):
    on_main, on_topic = home.repository("one"), home.repository("two")
    home.git(on_topic, "switch", "-c", "topic")
    view = guarded_view(home, "{command: git commit, content: TODO, branch: main, mode: block}", on_topic)
    assert verdict(view, action).stop is None
    assert verdict(view, action._replace(cwd=str(on_main))).stop == "block"
    assert verdict(view, action._replace(cwd="../one")).stop == "block"
    assert verdict(home.view(on_main), action._replace(cwd=str(on_topic))).stop is None


def test_requires_sees_every_write_from_the_calls_folder(home):
    view = guarded_view(home, "{path: 'src/**', requires: pytest, mode: block}")
    assert not is_sent_back_after(view, writing("docs/a.md", "a.py"), "s1")
    assert is_sent_back_after(view, writing("docs/a.md", "src/a.py"), "s2")
    assert is_sent_back_after(view, writing("a.py", cwd="src"), "s3")


def test_requires_takes_the_branch_from_the_calls_folder(home):
    app = home.repository("app")
    home.git(app, "worktree", "add", "-b", "topic", "topic")
    view = guarded_view(home, "{path: '*.py', branch: topic, requires: pytest, mode: block}", app)
    assert not is_sent_back_after(view, writing("a.py"), "s1")
    assert is_sent_back_after(view, writing("a.py", cwd="topic"), "s2")


def test_matching_is_not_loaded_with_the_hooks_entry_points():
    script = "import sys, memkit.guards.enforce, memkit.guards.requires; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert {name for name in loaded if name.startswith("memkit.") and "guard" in name} == {
        "memkit.guards",
        "memkit.guards.enforce",
        "memkit.guards.requires",
        "memkit.guards.verdict",
    }


ON_MAIN = [
    "(cd trees/f && git status); git commit",
    "echo $(cd trees/f) `cd trees/f`; git commit",
    "bash -c 'cd trees/f'; git commit",
    "pushd trees/f; popd; git commit",
    "cd trees/f; cd -; git commit",
    "cd trees/f && git -c a=b -C ../.. commit",
    "cd trees/f && git --git-dir=../../.git commit",
    "cd trees/f && GIT_DIR=../../.git git commit",
    "env -C trees/f true; git commit",
    "git worktree add -b n trees/n && git commit",
    "git switch -c n; git switch -; git commit",
    "git checkout f -- a; git checkout f a; git commit",
    "git checkout trees/; git commit",
    "git checkout ./trees; git commit",
    "git checkout '*.py'; git commit",
    "git checkout HEAD; git checkout @; git commit",
    "git switch f; git checkout @{-1}; git commit",
    'cd "$(git rev-parse --show-toplevel)" && git commit',
]
ELSEWHERE = [
    "pushd trees/f && git commit",
    "(cd trees; (cd f && git commit))",
    "cd -P -- trees/f; (git commit)",
    "git -c a=b -C trees -C f commit",
    "env git -C trees/f commit",
    "env -C trees/f git commit",
    "mise exec -C trees/f -- git commit",
    'TREE=trees/f; cd "$PWD/${TREE}" && git commit',
    "git worktree add trees/n -b n && cd trees/n && git commit",
    "git worktree add -b n trees/n main && git -C trees/n/src commit",
    "git worktree add trees/n && cd trees/n && git commit",
    "(git switch --create n); git commit",
    "git switch -d main; git commit",
    "git checkout trees/n; git commit",
]


def stop(view, action):
    return verdict(view, action).stop


@pytest.fixture
def app(home):
    app = home.repository("app")
    home.git(app, "worktree", "add", "-b", "f", "trees/f")
    return app


def test_a_command_is_followed_to_its_checkout(home, app):
    view = guarded_view(home, "{command: git commit, branch: main, mode: block}", app)
    assert [line for line in ON_MAIN + ELSEWHERE if stop(view, Action(command=line))] == ON_MAIN
    on_main = [r"Push-Location trees\f; Pop-Location; git commit", r"pwsh -c 'cd trees\f'; git commit"]
    elsewhere = [r"Set-Location -Path .\trees\f; git commit", r"$t = 'trees\f'; if ($t) { cd $t }; git commit"]
    assert [line for line in on_main + elsewhere if stop(view, Action(line, syntax="powershell"))] == on_main


@pytest.mark.parametrize("packed", [False, True])
def test_checkout_takes_a_word_for_a_branch_before_a_path(home, app, packed):
    for name in ("src/a.py", "src/deleted.py", "docs/a.md", "tool"):
        home.write(app / name, "x")
    home.git(app, "add", "src", "docs", "tool")
    home.git(app, "commit", "-m", "Add files")
    (app / "src/deleted.py").unlink()
    home.git(app, "branch", "docs")
    home.git(app, "branch", "tool")
    if packed:
        home.git(app, "pack-refs", "--all")
    view = guarded_view(home, "{command: git commit, branch: main, mode: block}", app)
    restores = ["checkout src", "checkout src/deleted.py", "-C src checkout deleted.py"]
    switches = ["checkout docs", "checkout tool", "switch src", "checkout deleted.py"]
    stopped = [words for words in restores + switches if stop(view, Action(f"git {words} && git commit"))]
    assert stopped == restores


def test_a_file_has_its_own_checkouts_branch(home, app):
    view = guarded_view(home, "{path: '**', branch: main, unless: '*.md', mode: block}", app)
    assert [stop(view, writing(path)) for path in ("trees/f/new/a", "a", "docs/a.md")] == [None, "block", None]
    in_tree = home.view(app / "trees/f")
    assert [stop(in_tree, writing(path)) for path in ("a", str(app / "a"), "../../a")] == [None, "block", "block"]


def test_a_path_starts_at_its_own_worktree(home, app):
    home.git(app, "worktree", "add", "-b", "g", "../beside")
    view = guarded_view(home, "{path: ['db/**', 'trees/**'], mode: block}", app)
    paths = ("trees/f/db/a", "../beside/db/a", "trees/f/src/a")
    assert [stop(view, writing(path)) for path in paths] == ["block", "block", None]


@pytest.mark.parametrize(("scope", "in_other"), [("global", "block"), ("project:{}", None)])
def test_only_a_global_guard_reaches_into_another_project(home, app, scope, in_other):
    other = home.repository("other")
    home.git(app, "init", "vendor/lib")
    guard = "{path: ['db/**', 'vendor/**'], mode: block}\nscope: " + scope.format(app)
    view = guarded_view(home, guard, app)
    assert stop(view, writing(str(other / "db/a"))) == in_other
    assert stop(view, writing("vendor/lib/a")) == "block"


def test_requires_follows_a_write_into_a_worktree(home, app):
    view = guarded_view(home, "{path: 'src/**', branch: f, unless: '*.md', requires: pytest, mode: block}", app)
    assert is_sent_back_after(view, writing("trees/f/src/a.py"), "s1")
    assert not is_sent_back_after(view, writing("src/a.py", "trees/f/src/a.md"), "s2")
