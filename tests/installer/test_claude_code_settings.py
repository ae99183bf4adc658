"""Settings under which Claude Code does not run memkit's hooks."""

import json
import plistlib

import pytest

from memkit.installer.hosts import claude_code_settings

MANAGED, DROP_IN = "managed/managed-settings.json", "managed/managed-settings.d/10-hooks.json"
REMOTE, USER = ".claude/remote-settings.json", ".claude/settings.json"
LOCAL, PROFILE = "work/shop/.claude/settings.local.json", "managed/com.anthropic.claudecode.plist"
ONLY = {"allowManagedHooksOnly": True}
OUR_HOOK = {"Stop": [{"hooks": [{"type": "command", "command": '. "$HOME/.memkit/bin/memkit-hook"'}]}]}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({MANAGED: ONLY}, "managed-settings.json sets allowManagedHooksOnly"),
        ({MANAGED: {"allowManagedHooksOnly": False}, DROP_IN: ONLY}, "10-hooks.json sets allowManagedHooksOnly"),
        ({REMOTE: ONLY}, "remote-settings.json sets allowManagedHooksOnly"),
        ({PROFILE: ONLY}, "plist sets allowManagedHooksOnly"),
        ({REMOTE: {"managedSourcesBehavior": "merge"}, MANAGED: ONLY}, "allowManagedHooksOnly"),
        ({MANAGED: {"strictPluginOnlyCustomization": True}}, "memkit's hooks, skills, agents"),
        ({MANAGED: {"strictPluginOnlyCustomization": ["hooks"]}}, "strictPluginOnlyCustomization"),
        ({MANAGED: {"allowManagedPermissionRulesOnly": True}}, "not pre-approved"),
        ({MANAGED: {"disableAllHooks": True}, LOCAL: {"disableAllHooks": False}}, "sets disableAllHooks"),
        ({USER: {"env": {"MEMKIT_OFF": "1"}}}, "MEMKIT_OFF"),
        ({LOCAL: {"env": {"CLAUDE_CODE_SIMPLE": "1"}}}, "CLAUDE_CODE_SIMPLE"),
        ({USER: {"env": {"CLAUDE_CODE_SAFE_MODE": "true"}}}, "CLAUDE_CODE_SAFE_MODE"),
        ({USER: ONLY}, None),
        ({MANAGED: ONLY, DROP_IN: {"allowManagedHooksOnly": False}}, None),
        ({REMOTE: {"model": "opus"}, MANAGED: ONLY}, None),
        ({MANAGED: {**ONLY, "hooks": OUR_HOOK}}, None),
        ({MANAGED: {**ONLY, "enabledPlugins": {"memkit@memkit": True}}}, None),
        ({MANAGED: {"strictPluginOnlyCustomization": ["mcp"]}}, None),
        ({USER: {"disableAllHooks": True}, LOCAL: {"disableAllHooks": False}}, None),
        ({USER: {"env": {"MEMKIT_OFF": "0", "CLAUDE_CODE_SIMPLE": "0"}}, LOCAL: {"env": []}}, None),
    ],
)
def test_the_setting_in_force_is_named(home, files, expected):
    for name, settings in files.items():
        home.write(name, plistlib.dumps(settings) if name == PROFILE else json.dumps(settings))
    found = claude_code_settings.obstacles(str(home.path / ".claude"))
    assert [expected in obstacle.problem for obstacle in found] == [True] * bool(expected)


@pytest.mark.parametrize(("name", "content"), [(MANAGED, '{"a": 1,}'), (PROFILE, "<?xml version='1.0'?><plist><dict>")])
def test_a_damaged_policy_is_the_administrators_to_fix(home, name, content):
    home.write(name, content)
    (found,) = claude_code_settings.obstacles(str(home.path / ".claude"))
    assert "administrator" in found.fix


def test_doctor_fails_though_the_hooks_themselves_work(installed):
    installed.write(MANAGED, json.dumps(ONLY))
    checks = json.loads(installed.run("doctor", "--json", fails=True))["checks"]
    (failure,) = [check for check in checks if not check["ok"]]
    assert "allowManagedHooksOnly" in failure["detail"]
    assert "administrator" in failure["fix"]


def test_install_warns_of_a_policy_whatever_the_projects_settings_hold(home):
    home.write(LOCAL, "{ half written")
    assert "Warning" not in home.run("install", "--target", "claude-code")
    home.write(MANAGED, json.dumps(ONLY))
    assert "sets allowManagedHooksOnly, so memkit's hooks never run" in home.run("install", "--target", "claude-code")


def test_the_plugins_hooks_pass_a_lock_that_lets_plugins_through(home):
    home.write(MANAGED, json.dumps({"strictPluginOnlyCustomization": ["hooks"]}))
    assert claude_code_settings.obstacles(str(home.path / ".claude"), through_plugin=True) == []
