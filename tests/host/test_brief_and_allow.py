"""In the real Codex and Copilot CLI, 280 titles arrive whole, and `allow` lets one blocked call pass."""

import tempfile

import codex_sessions
import pytest
from large_memory import titles, write
from real_codex import shell
from real_copilot import Copilot, bash

BLOCK = "---\nguard: {command: mkdir, mode: block}\n---\n# Never make folders"


def test_in_codex(home, codex):
    codex_sessions.trust_hooks(home)
    wanted = write(home, "preferences", titles(280))
    home.note("corrections/folders", BLOCK)
    home.run("allow", "folders")
    codex.headless("Do the chores", [shell("mkdir first"), shell("mkdir second"), "Done."])
    request = codex.sent(0)
    assert [title for title in wanted if request.count(title) != 1] == []
    assert sorted(path.name for path in home.project.iterdir()) == [".git", "first"]
    assert "memkit allow folders" in codex.results()[1]


@pytest.mark.real_host
def test_in_copilot_cli(home, tmp_path):
    wanted = write(home, "preferences", titles(280))
    home.note("corrections/folders", BLOCK)
    with tempfile.TemporaryDirectory(dir=tmp_path) as unpacked:
        copilot = Copilot(home, unpacked)
        home.run("install", "--target", "copilot-cli")
        home.run("allow", "folders")
        copilot.headless("Do the chores", [bash("mkdir first"), bash("mkdir second"), "Done."], "--allow-all")
    request = copilot.sent(0)
    assert [title for title in wanted if request.count(title) != 1] == []
    assert [path.name for path in home.project.iterdir()] == ["first"]
    assert "memkit allow folders" in copilot.results()[1]
