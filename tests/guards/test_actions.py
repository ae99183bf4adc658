"""Calls that write several files, or that name their own working folder."""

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
    return enforce.before(view, action, shell.commands(action.command), Deadline(), host_asks_if_plain=False)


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
