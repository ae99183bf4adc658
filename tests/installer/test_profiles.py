"""How installing, upgrading and uninstalling report, and reach every profile."""

import re
import shutil
import sqlite3

import pytest

from memkit.installer import origin

INSTALL = ("install", "--target", "claude-code")
SKILL = "skills/memkit-learn/SKILL.md"


@pytest.fixture
def work(installed):
    """A second profile."""
    folder = installed.path / ".claude-work"
    installed.run(*INSTALL, env={"CLAUDE_CONFIG_DIR": folder})
    return folder


def test_upgrading_reaches_every_profile_and_keeps_edits_and_options(installed, work):
    installed.run("install", "--target", "kiro", "--default-agent")
    installed.write(work / SKILL, (work / SKILL).read_text() + "\nMine.\n")
    folders = (".claude", ".claude-work", ".kiro")
    before = [installed.snapshot(folder) for folder in folders]
    for folder in folders:
        shutil.rmtree(installed.path / folder / "skills/memkit-dream")
    report = installed.run("upgrade", "--hosts-only")
    assert [installed.snapshot(folder) for folder in folders] == before
    assert f"kept      ~/.claude-work/{SKILL}" in report and "memkit-dream" not in report


def test_installing_in_one_profile_names_another_that_is_out_of_date(installed, work):
    assert "out of date" not in installed.run(*INSTALL)
    shutil.rmtree(work / "skills/memkit-dream")
    assert "out of date in Claude Code (~/.claude-work). Run `memkit upgrade`" in installed.run(*INSTALL)
    assert not (work / "skills/memkit-dream").exists()


def test_upgrading_brings_back_no_profile_that_was_left(installed, work):
    installed.run("uninstall", "--target", "claude-code")
    shutil.rmtree(work)
    assert "~/.claude-work has gone" in installed.run("upgrade", "--hosts-only")
    assert not work.exists() and not installed.settings.exists()


def test_uninstall_covers_every_profile(installed, work):
    assert "Claude Code (~/.claude-work)" in installed.run("uninstall")
    assert installed.snapshot(".claude") == installed.snapshot(".claude-work") == {}


def test_uninstall_from_one_profile_names_the_others(installed, work):
    assert "stays installed in Claude Code (~/.claude-work)" in installed.run("uninstall", "--target", "claude-code")
    assert "memkit-hook" in (work / "settings.json").read_text()
    assert "stays installed" not in installed.run("uninstall")


def test_uninstall_names_no_host_that_memkit_was_not_in(kiro):
    kiro.write(kiro.settings, '{"model": "mine"}')
    assert kiro.run("uninstall", "--target", "claude-code").startswith("memkit is not installed in Claude Code")
    report = kiro.run("uninstall")
    assert report.startswith("Uninstalled from Kiro (~/.kiro): ")
    assert "Claude Code" not in report


def test_uninstall_cleans_and_names_a_host_whose_record_is_lost(installed, kiro):
    (record,) = installed.memory.glob("installed/claude-code-*")
    record.unlink()
    assert "Claude Code (~/.claude)" in installed.run("uninstall")
    assert "memkit" not in installed.settings.read_text()


def test_a_second_install_speaks_of_past_sessions_only_if_it_found_some(installed):
    report = installed.run("install", "--target", "kiro")
    assert "Summarized" not in report
    assert "keep a project out" not in report
    installed.conversation().says("Add a date picker.")
    assert "Summarized 1 session" in installed.run("install", "--target", "copilot-cli")


@pytest.mark.parametrize(
    ("recorded", "source"),
    [
        ({}, ""),
        ({"url": "file:///home/jo/a%20clone", "dir_info": {}}, "/home/jo/a clone"),
        ({"url": "https://example.com/memkit.whl", "archive_info": {}}, "https://example.com/memkit.whl"),
        (
            {"url": "ssh://example.com/a", "vcs_info": {"vcs": "git", "requested_revision": "v1"}, "subdirectory": "b"},
            "git+ssh://example.com/a@v1#subdirectory=b",
        ),
    ],
)
def test_the_source_is_where_it_came_from_and_never_a_name(recorded, source):
    assert origin.source_of(recorded) == source


def test_install_leads_with_the_outcome_and_names_files_on_request(home):
    assert SKILL in home.run(*INSTALL, "--dry-run")
    report = home.run(*INSTALL)
    assert re.match(r"Installed for Claude Code: \d+ files changed.\nNext: Start a new", report)
    assert "SKILL.md" not in report
    assert SKILL in home.run("install", "--target", "kiro", "--verbose")


def test_install_refuses_an_old_sqlite(home, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 26, 0))
    assert "needs SQLite 3.27 or later" in home.run(*INSTALL, fails=True)
    assert home.snapshot() == {}


def test_install_refuses_an_sqlite_without_full_text_search(home, monkeypatch):
    def refuse_fts5(action, table, module, *rest):
        if module == "fts5":
            return sqlite3.SQLITE_DENY
        return sqlite3.SQLITE_OK

    db = sqlite3.connect(":memory:")
    db.set_authorizer(refuse_fts5)
    monkeypatch.setattr(sqlite3, "connect", lambda path: db)
    assert "without FTS5." in home.run(*INSTALL, fails=True)
    assert home.snapshot() == {}
