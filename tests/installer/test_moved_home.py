"""A home is renamed or copied after memkit was installed in it."""

import os
import shutil
import sys
import sysconfig
from pathlib import Path

import pytest
from scratch_home import REPOSITORY, Home
from scratch_python import Python

INSTALL = ("install", "--target", "claude-code")
FIRST_LAUNCHER = """#!/bin/sh
export MEMKIT_HOME="${{MEMKIT_HOME:-"{root}"}}"
exec {python} -E -P -X utf8 -c 'from memkit.hooks.main import main; main()' "$@"
"""


def move(home, *, keep=False):
    home.close()
    new = Home(home.path.with_name("new home"))
    shutil.copytree(home.path, new.path, symlinks=True, dirs_exist_ok=True)
    os.chdir(new.project)
    if not keep:
        shutil.rmtree(home.path)
    return new


@pytest.mark.parametrize("keep", [False, True])
@pytest.mark.parametrize("first_release", [False, True])
def test_hooks_use_the_memory_of_the_home_that_they_run_in(installed, first_release, keep):
    if first_release:
        launcher = FIRST_LAUNCHER.format(root=installed.memory, python=sys.executable)
        installed.write(".memkit/bin/memkit-hook", launcher)
    installed.note("domain/till", f"---\nscope: project:{installed.project}\n---\n# The till rounds down")
    before = installed.snapshot()
    new = move(installed, keep=keep)
    assert "The till rounds down" in new.context()
    new.hook("Stop", "s1", transcript_path=str(new.conversation().says("Always sign tags").path))
    assert b"Always sign tags" in new.stored()
    assert installed.path.exists() == keep
    assert installed.snapshot() == (before if keep else {})


def test_a_memory_outside_the_home_stays_where_it_is(home, tmp_path):
    outside = tmp_path / "disk/.memkit"
    home.run(*INSTALL, env={"MEMKIT_HOME": outside})
    shutil.copytree(outside, home.memory)
    home.write(outside / "knowledge/preferences/tabs.md", "# Tabs")
    assert "Tabs" in move(home).context()


@pytest.mark.parametrize("base_in_home", [False, True])
def test_a_python_in_the_home_moves_with_it(home, monkeypatch, base_in_home):
    python = Python(home.path / "tools/memkit", REPOSITORY)
    if base_in_home:
        base = home.path / "python/bin/python3"
        base.parent.mkdir(parents=True)
        shutil.copy(os.path.realpath(sys.executable), base)
        (home.path / "python/lib").symlink_to(Path(sysconfig.get_path("stdlib")).parent)
        os.remove(python.executable)
        os.symlink(base, python.executable)
    monkeypatch.setattr(sys, "executable", python.executable)
    assert home.spawn(*INSTALL).returncode == 0
    home.note("preferences/tabs", "# Tabs")
    new = move(home)
    assert "Tabs" in new.context()
    done = new.shell('"$HOME/.local/bin/memkit" install --target claude-code', b"", new.env)
    assert done.returncode == 0, done.stderr
    assert "Tabs" in new.context(session="later")


@pytest.mark.parametrize("remote", [None, "git@example.com:acme/api.git"])
@pytest.mark.parametrize("cache_lost", [False, True])
def test_walls_written_from_the_home_still_stand(installed, remote, cache_lost):
    api = installed.repository("api", remote)
    installed.configure("clients: {acme: [~/work/api]}\nexclude: [~/diary]")
    installed.context(cwd=api)
    installed.established("domain", "The okapi ledger is theirs", "--scope", "project", cwd=api)
    installed.run("capture")
    installed.conversation("private", installed.path / "diary/2026").says("Always hide the quokka")
    if cache_lost:
        installed.drop_cache()
    new = move(installed)
    new.run("capture")
    assert b"quokka" not in new.stored()
    assert "ledger" not in new.run("search", "okapi") + new.run("search", "okapi", "--sessions")
    assert "okapi ledger" in new.context(cwd=new.path / "work/api")


def test_the_install_is_still_known(installed):
    new = move(installed)
    assert new.json("doctor")["ok"]
    new.run("uninstall", "--target", "claude-code")
    assert not new.settings.exists()
    assert not installed.path.exists()


@pytest.mark.parametrize("installed_again", [False, True])
def test_walls_cover_what_memkit_never_saw_in_the_old_home(installed, installed_again):
    installed.configure("clients: {acme: [~/acme], zoo: ['~/zoo-*']}\nexclude: ['~/diary-*']")
    installed.conversation("private", installed.path / "diary-2026").says("Always hide the quokka")
    installed.conversation("acme", installed.path / "acme/api").says("Always feed the okapi")
    installed.conversation("zoo", installed.path / "zoo-web").says("Always brush the okapi")
    installed.conversation("open").says("Always count the okapi")
    new = move(installed)
    if installed_again:
        new.run(*INSTALL)
        new.drop_cache()
    new.run("capture")
    assert b"quokka" not in new.stored()
    assert b"feed the okapi" in new.stored()
    assert new.said() == ["Always count the okapi"]


def test_a_copy_captures_from_its_own_host_folders_alone(home):
    home.run(*INSTALL)
    home.run(*INSTALL, env={"CLAUDE_CONFIG_DIR": home.path / "second"})
    new = move(home, keep=True)
    home.conversation("original").says("Always hide the quokka")
    transcript = new.conversation("copy").says("Always count the okapi").path
    new.write("second/projects/shop/copy.jsonl", transcript.read_bytes())
    transcript.unlink()
    new.run("capture")
    assert new.said() == ["Always count the okapi"]
