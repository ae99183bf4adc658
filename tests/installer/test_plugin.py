"""The Claude Code plugin's hooks, and the commands in a home that has it."""

import json
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from plugin_home import NAME, Plugin
from real_host import wait_for
from scratch_home import REPOSITORY, require

from memkit.installer import origin
from memkit.installer.hosts.claude_code import EVENTS
from memkit.installer.hosts.claude_code_plugin import hooks_file


@pytest.fixture
def fresh(home):
    plugin = Plugin(home).add()
    yield plugin
    plugin.wait()


@pytest.fixture
def plugin(fresh):
    fresh.hide_python()  # so that a set-up which should not have started fails at once, and is seen
    return fresh.set_up_by_hand()


def failures(home):
    checks = json.loads(home.spawn("doctor", "--json").stdout)["checks"]
    return [f"{check['detail']} {check['fix']}" for check in checks if not check["ok"]]


def test_the_committed_hooks_are_current():
    committed = (REPOSITORY / "plugin/hooks.json").read_text()
    assert committed == hooks_file(), "run: python scripts/plugin_hooks.py > plugin/hooks.json"
    assert list(json.loads(committed)["hooks"]) == list(EVENTS)


def test_without_python_the_person_is_told_what_to_install(fresh):
    fresh.hide_python()
    assert "setting itself up in the background" in fresh.told("SessionStart")
    fresh.wait()
    assert fresh.fire("UserPromptSubmit", env={"CLAUDE_CODE_SESSION_ATTENDED": "0"}) == []
    assert "could not be set up. No Python was found. Install Python 3.11" in fresh.told("UserPromptSubmit")
    assert [trigger for trigger in EVENTS if trigger != "SessionStart" and fresh.fire(trigger)] == []
    assert "Last time: memkit could not be set up. No Python was found" in fresh.told("SessionStart")


def test_without_a_package_index_the_person_is_told_so(fresh):
    fresh.path = f"{Path(sys.executable).parent}:{fresh.path}"
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        index = f"http://127.0.0.1:{refusing.getsockname()[1]}"
        fresh.fire("SessionStart", env={"PIP_CONFIG_FILE": "/dev/null", "PIP_INDEX_URL": index, "PIP_RETRIES": "0"})
        fresh.wait()
    assert "could not be downloaded. Check your network" in fresh.told("UserPromptSubmit")
    assert not fresh.home.memory.exists()


def test_one_set_up_runs_at_a_time_and_a_killed_one_is_taken_over(fresh):
    fresh.hide_python()
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other:
        fresh.home.write(fresh.lock / "pid", str(other.pid))
        assert "setting itself up" in fresh.told("SessionStart")
        assert (fresh.lock / "pid").read_text() == str(other.pid)
    fresh.fire("SessionStart", background=True)
    assert "No Python" in fresh.told("UserPromptSubmit")


def test_the_set_up_is_no_child_of_the_hook_that_waits_for_it(home, fresh):
    """The host kills that hook's descendants when the session ends."""
    fresh.hide_python()
    require(Path("/proc/self").exists(), "/proc")
    gate = home.write("gate", "")
    home.write("tools/python3", f'#!/bin/sh\nwhile [ -e "{gate}" ]; do sleep 1; done; exit 1\n').chmod(0o755)
    command = ["/bin/sh", fresh.root / "plugin/hook.sh", "follow"]
    with subprocess.Popen(command, env=home.env | fresh.environment()) as hook:
        try:
            set_up = wait_for(lambda: (fresh.lock / "pid").exists() and (fresh.lock / "pid").read_text().strip())
            status = Path("/proc", set_up, "status").read_text()
        finally:
            gate.unlink()
    assert f"PPid:\t{hook.pid}\n" not in status


@pytest.mark.parametrize("variable", ["MEMKIT_OFF", "MEMKIT_RUN"])
def test_nothing_is_set_up_while_off_or_in_a_run(fresh, variable):
    fresh.hide_python()
    assert fresh.fire("SessionStart", env={variable: "1"}) == []
    assert not fresh.data.exists()


def test_the_settings_are_untouched_until_the_rules_are_asked_for(home, plugin):
    before = home.settings.read_text()
    assert json.loads(before) == {"enabledPlugins": {NAME: True}}
    assert "/memkit:permissions" in home.run("status")
    home.run("install", "--pre-approve")
    home.run("upgrade", "--hosts-only")
    settings = json.loads(home.settings.read_text())
    assert "Bash(memkit add *)" in settings["permissions"]["allow"]
    assert "Bash(memkit forget *)" in settings["permissions"]["ask"]
    assert "hooks" not in settings
    assert home.json("status")["problems"] == []
    home.run("install", "--no-pre-approve")
    home.run("upgrade", "--hosts-only")
    assert home.settings.read_text() == before


@pytest.mark.parametrize(
    ("trigger", "fields"),
    [("SessionStart", {"source": "startup"}), ("SessionStart", {"source": "compact"}), ("SubagentStart", {})],
)
def test_steering_comes_beside_a_brief_that_fills_its_hook(home, plugin, trigger, fields):
    for number in range(150):
        home.note(f"preferences/n{number}", f"# Keep the module of invoices number {number} apart from all the others")
    home.index()
    brief, steering = plugin.contexts(trigger, **fields)
    assert "Keep the module of invoices" in brief
    assert steering == plugin.steering.read_text()
    assert "memkit is this user's lasting memory" in steering
    assert max(len(brief), len(steering)) <= 10_000
    assert trigger == "SubagentStart" or len(brief) + len(steering) > 10_000


def test_edited_steering_arrives_as_it_was_written(plugin):
    text = 'Say "ja" \\n C:\\new $HOME `id` %s 日本語 🙂'
    plugin.steering.write_bytes(f"{text}\r\n\tand\x1b more".encode())
    assert plugin.contexts("SubagentStart")[-1].rstrip() == f"{text}\n and more"
    plugin.steering.write_text("word " * 2000)
    assert "too long for a hook" in "".join(failures(plugin.home))


def test_news_joins_a_reminder_and_is_told_once(home, plugin):
    home.note("corrections/a", "---\ntitle: Create indexes concurrently\ncues: slow query\n---\nIt locked the table.")
    home.index()
    home.write(plugin.data / "news", "memkit is updated.\n")
    (reply,) = plugin.fire("UserPromptSubmit", prompt="Speed up this slow query")
    assert reply["systemMessage"] == "memkit is updated."
    assert "It locked the table." in reply["hookSpecificOutput"]["additionalContext"]
    assert plugin.told("UserPromptSubmit", prompt="Thanks") == ""


def test_a_changed_source_starts_an_update_and_memkit_works_on_if_it_fails(home, plugin):
    plugin.fire("SessionStart", background=True)
    plugin.wait()
    assert not (plugin.data / "set-up.log").exists()
    home.write(plugin.root / "skills/memkit/SKILL.md", "A newer text")
    home.write(plugin.root / ".orphaned_at", "1")
    plugin.fire("SessionStart", background=True)
    plugin.wait()
    assert not (plugin.data / "set-up.log").exists()
    (plugin.root / ".orphaned_at").unlink()
    plugin.fire("SessionStart", background=True)
    plugin.wait()
    assert "could not be updated" in plugin.told("UserPromptSubmit", prompt="Hello")
    assert "could not be updated" in home.run("status")
    assert "could not be updated" in "".join(failures(home))
    assert plugin.contexts("SubagentStart")


def test_beside_hooks_in_the_settings_the_plugin_does_nothing(installed, fresh):
    fresh.hide_python()
    installed.note("preferences/tabs", "# Indent with tabs")
    installed.write(fresh.data / "on.sh", f'memkit_bin="{installed.memory}/bin"')  # from before the settings had them
    for trigger in EVENTS:
        assert fresh.fire(trigger, prompt="Indent with tabs") + fresh.fire(trigger, background=True) == []
    assert not (fresh.data / "set-up.log").exists()
    assert "Indent with tabs" in installed.context()
    assert failures(installed) == []
    assert "the hooks in the settings are in use" in installed.run("doctor")


def test_settings_from_another_machine_do_not_keep_it_from_setting_up(installed, fresh):
    fresh.hide_python()
    installed.close()
    shutil.rmtree(installed.memory)
    assert "setting itself up" in fresh.told("SessionStart")


def test_a_deleted_memory_folder_is_set_up_again(home, plugin):
    shutil.rmtree(home.memory)
    assert "setting itself up" in plugin.told("SessionStart")


def test_moving_from_the_settings_to_the_plugin_keeps_edited_steering(installed, fresh):
    rule = installed.path / ".claude/rules/memkit.md"
    rule.write_text(rule.read_text() + "\nAnswer in Dutch.\n")
    installed.run("uninstall")
    fresh.set_up_by_hand()
    assert "Answer in Dutch." in rule.read_text()
    assert not fresh.steering.exists()
    assert "lasting memory" not in str(fresh.fire("SessionStart"))


def test_doctor_runs_the_plugins_own_hooks(home, plugin):
    assert failures(home) == []
    assert f"the hooks of {NAME} are in use" in home.run("doctor")
    (plugin.data / "on.sh").write_text("memkit_bin=/nowhere")
    assert "recalled nothing" in "".join(failures(home))


def test_a_python_that_has_gone_is_reported(home, plugin):
    launcher = home.memory / "bin/memkit-hook"
    launcher.write_text(launcher.read_text().replace(sys.executable, "/gone/python"))
    assert "memkit cannot start" in plugin.told("SessionStart")


def test_a_failure_to_add_the_rules_names_its_cause(home, plugin):
    home.settings.write_text(json.dumps({"enabledPlugins": {NAME: True}, "permissions": "none"}))
    before = home.settings.read_text()
    done = home.shell(f'sh "{plugin.root}/plugin/permissions.sh"', {}, plugin.environment())
    assert done.returncode == 0
    assert b"settings.json" in done.stdout
    assert b"The rules could not be added" in done.stdout
    assert home.settings.read_text() == before


def test_skills_shows_the_steering_that_the_hook_sends(home, plugin):
    plugin.steering.write_text("My own words")
    assert "+My own words" in home.run("skills", "diff", "steering")
    home.run("skills", "reset", "steering")
    assert "lasting memory" in plugin.contexts("SubagentStart")[-1]


def test_uninstall_turns_the_plugin_off_until_the_next_install(home, plugin):
    home.run("install", "--pre-approve")
    assert f"claude plugin uninstall {NAME}" in home.run("uninstall")
    assert json.loads(home.settings.read_text()) == {"enabledPlugins": {NAME: True}}
    assert sorted(path.name for path in (home.path / ".claude").iterdir()) == ["plugins", "settings.json"]
    assert "memkit was uninstalled" in plugin.told("SessionStart")
    assert plugin.fire("SessionStart", background=True) + plugin.fire("SubagentStart") == []
    assert not (plugin.data / "set-up.log").exists()
    assert home.json("status")["problems"] == []
    home.run("install")
    assert "lasting memory" in plugin.contexts("SubagentStart")[-1]


@pytest.mark.parametrize("how", ["disabled", "removed"])
def test_a_plugin_that_has_gone_is_named_and_not_replaced_unasked(home, plugin, how):
    if how == "disabled":
        plugin.enable({NAME: False})
    else:
        shutil.rmtree(home.path / ".claude/plugins")
    (failure,) = failures(home)
    for text in (failure, home.run("status"), home.run("run", fails=True), home.run("upgrade", "--hosts-only")):
        assert "was removed or disabled" in text
    assert "hooks" not in json.loads(home.settings.read_text())
    home.run("install")
    assert failures(home) == []
    assert home.hook_command("SessionStart")
    assert not plugin.steering.exists()


def test_run_refuses_where_the_plugins_hooks_might_not_hold_it(home, plugin):
    (plugin.data / "on.sh").unlink()
    assert "has not set memkit up" in home.run("run", fails=True)
    plugin.enable({})
    assert "only in some projects" in home.run("run", fails=True)


def test_upgrade_leaves_the_plugins_program_to_the_plugin(home, plugin, monkeypatch):
    found = origin.find()._replace(source=str(plugin.root))
    monkeypatch.setattr(origin, "find", lambda: found)
    before = home.snapshot(".claude")
    assert f"claude plugin update {NAME}" in home.run("upgrade", fails=True)
    assert home.snapshot(".claude") == before
