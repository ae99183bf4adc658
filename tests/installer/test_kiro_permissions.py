"""Kiro reads only the first of permissions.yaml and permissions.json, and its sandbox goes by the same rules."""

import json
import sys
from fnmatch import fnmatch

import pytest
import yaml

from memkit.installer.hosts import kiro as installer

INSTALL, UNINSTALL = ("install", "--target", "kiro", "--no-backfill"), ("uninstall", "--target", "kiro")
YAML, JSON = ".kiro/settings/permissions.yaml", ".kiro/settings/permissions.json"
DENY = {"capability": "shell", "match": ["terraform destroy *"], "effect": "deny"}
LATER = {"capability": "shell", "match": ["make *"], "effect": "allow"}
ORIGINAL = json.dumps({"rules": [DENY]}, indent="\t")


def in_force(home):
    path = next(home.path / name for name in (YAML, JSON) if (home.path / name).exists())
    if path.suffix == ".json":
        return json.loads(path.read_bytes())["rules"]
    return yaml.safe_load(path.read_bytes())["rules"]


def effects(home, capability, subject):
    rules = [rule for rule in in_force(home) if rule["capability"] == capability]
    return {rule["effect"] for rule in rules if any(fnmatch(str(subject), glob) for glob in rule["match"])}


def problems(home):
    return [obstacle.problem for obstacle in installer.INSTALLER.obstacles(str(home.path / ".kiro"))]


def install_twice(home):
    printed = home.run(*INSTALL)
    assert effects(home, "shell", "memkit add x") == {"allow"}
    before = home.snapshot()
    home.run(*INSTALL)
    assert home.snapshot() == before
    return printed


@pytest.fixture
def hidden(kiro):
    kiro.write(JSON, ORIGINAL)
    return kiro


@pytest.mark.parametrize(
    "original",
    [ORIGINAL, "\ufeff" + ORIGINAL.replace("\n", "\r\n"), json.dumps({"rules": [DENY]}), '{"rules": [ ]}', "{}", ""],
)
def test_the_json_file_is_merged_into_and_restored(home, original):
    home.write(JSON, original)
    install_twice(home)
    assert not (home.path / YAML).exists()
    assert (DENY in in_force(home)) == ("deny" in original)
    assert problems(home) == []
    home.run(*UNINSTALL)
    assert home.snapshot(".kiro") == {JSON: original.encode()}


def test_a_json_file_that_cannot_be_edited_is_not_hidden_instead(home):
    home.write(JSON, '{"rules": [],\n}')
    assert "permissions.json is not valid JSON (line 1: trailing comma)" in home.run(*INSTALL, fails=True)
    assert list(home.snapshot()) == [JSON]


def test_rules_that_the_users_own_yaml_hides_stay_off(home):
    files = {YAML: yaml.safe_dump({"rules": [LATER]}).encode(), JSON: b"{ an old draft"}
    for name, content in files.items():
        home.write(name, content)
    assert "Kiro does not read your permissions.json" in install_twice(home)
    assert problems(home) == []
    home.run(*UNINSTALL)
    assert home.snapshot(".kiro") == files


def test_a_blank_yaml_is_not_filled(home):
    home.write(YAML, "\n")
    home.write(JSON, ORIGINAL)
    assert "Delete the blank file" in home.run(*INSTALL)
    assert (home.path / YAML).read_text() == "\n"
    assert "is blank" in problems(home)[0]
    home.run(*UNINSTALL)
    assert home.snapshot(".kiro") == {YAML: b"\n", JSON: ORIGINAL.encode()}


def test_the_rules_follow_the_user_to_yaml(home):
    home.write(JSON, ORIGINAL)
    home.run(*INSTALL)
    home.write(YAML, yaml.safe_dump({"rules": [LATER]}))
    install_twice(home)
    assert (home.path / JSON).read_text() == ORIGINAL


@pytest.mark.parametrize("has_record", [True, False])
def test_a_yaml_that_holds_only_memkits_rules_goes(hidden, has_record):
    if not has_record:
        next(hidden.memory.glob("installed/kiro-*")).unlink()
    assert "switches off your rules in permissions.json" in problems(hidden)[0]
    assert "switched off your rules" in install_twice(hidden)
    assert not (hidden.path / YAML).exists()
    assert DENY in in_force(hidden)
    assert problems(hidden) == []
    hidden.run(*UNINSTALL)
    assert hidden.snapshot(".kiro") == {JSON: ORIGINAL.encode()}


ADDITIONS = {
    "by hand": lambda text: f"{text}  # for the build\n  - {json.dumps(LATER)}\n",
    "saved on Windows": lambda text: f"\ufeff{text}  - {json.dumps(LATER)}".replace("\n", "\r\n"),
    "by Kiro": lambda text: yaml.safe_dump({"rules": [*yaml.safe_load(text)["rules"], LATER]}),
    "in flow style": lambda text: json.dumps({"rules": [*yaml.safe_load(text)["rules"], LATER]}),
}


@pytest.mark.parametrize("reinstall", [True, False])
@pytest.mark.parametrize("addition", ADDITIONS)
def test_what_was_added_since_stays_in_force_too(hidden, addition, reinstall):
    path = hidden.path / YAML
    hidden.write(YAML, ADDITIONS[addition](path.read_text()))
    if reinstall:
        install_twice(hidden)
        assert in_force(hidden).index(DENY) < in_force(hidden).index(LATER)
        assert problems(hidden) == []
    hidden.run(*UNINSTALL)
    assert in_force(hidden) == [DENY, LATER]
    assert ("# for the build" in path.read_text()) == (addition == "by hand")
    assert (hidden.path / JSON).read_text() == ORIGINAL


def test_a_deleted_copy_stays_deleted_and_a_new_rule_is_noticed(hidden):
    path = hidden.path / YAML
    path.write_text(ADDITIONS["by hand"](path.read_text()))
    hidden.run(*INSTALL)
    path.write_text(yaml.safe_dump({"rules": [rule for rule in in_force(hidden) if rule != DENY]}))
    assert problems(hidden) == []
    new = {**DENY, "match": ["rm *"]}
    hidden.write(JSON, json.dumps({"rules": [DENY, new], "policies": ["read-only"]}))
    assert len(problems(hidden)) == 2
    assert "`policies` in permissions.json is off" in install_twice(hidden)
    assert [rule for rule in in_force(hidden) if rule["effect"] == "deny"] == [new]


def test_a_linked_yaml_stays_a_link(hidden):
    path = hidden.path / YAML
    path.symlink_to(path.rename(hidden.path / "dotfile.yaml"))
    install_twice(hidden)
    assert path.is_symlink()
    assert DENY in in_force(hidden)


@pytest.mark.parametrize("folder", [".kiro", "work/shop/.kiro"])
def test_the_sandbox_is_provided_for_once_it_is_on(home, folder):
    home.write(JSON, ORIGINAL)
    switch = home.write(f"{folder}/settings/sandbox.json", '{"enabled": false}')
    home.run(*INSTALL)
    assert effects(home, "fs_read", home.memory / "knowledge/a.md") == set()
    switch.write_text('{"enabled": true}')
    assert "sandbox is on" in problems(home)[0]
    assert "sandbox is on" in install_twice(home)
    assert problems(home) == []
    for path in (sys.prefix + "/bin/python", yaml.__file__, installer.__file__, home.memory / "config.yaml"):
        assert effects(home, "fs_read", path) == {"allow"}
    assert effects(home, "fs_read", home.path / ".local/share/kiro-cli/data.sqlite3") == set()
    assert effects(home, "fs_write", home.memory / "cache/allowed/a") == {"allow", "ask"}
    assert effects(home, "fs_write", home.memory / "knowledge/a.md") == {"allow", "ask"}
    assert effects(home, "fs_write", home.memory / "bin/memkit-hook") == {"ask"}
    for rule in in_force(home):
        if (rule["capability"], rule["effect"]) == ("fs_write", "allow"):
            assert all((home.path / glob.removesuffix("/**")).is_dir() for glob in rule["match"])
    rules = in_force(home)
    home.run(*INSTALL, cwd=home.path)
    assert in_force(home) == rules
    home.run(*UNINSTALL)
    assert (home.path / JSON).read_text() == ORIGINAL


def test_a_projects_damaged_sandbox_file_does_not_hold_up_the_repair(hidden):
    hidden.write("work/shop/.kiro/settings/sandbox.json", '{"enabled": true,}')
    assert "sandbox.json is not valid JSON" in install_twice(hidden)
    assert DENY in in_force(hidden)


@pytest.mark.parametrize(("rewritten", "engine"), [(False, "v2"), (True, "v3")])
def test_run_names_the_engine_that_can_load_the_agent(kiro, rewritten, engine):
    kiro.write(".local/bin/kiro-cli", '#!/bin/sh\necho "$1 $2 $3 $4 $5 $6"\n').chmod(0o755)
    kiro.conversation("earlier").says("Never commit to main, we always use a branch")
    if rewritten:
        kiro.write(".kiro/agents/memkit.json", '{"name": "memkit", "hooks": []}')
    assert kiro.json("run", "--history")["output"] == f"chat --agent-engine {engine} --no-interactive --agent memkit"
    (kiro.path / ".kiro/agents/memkit.json").unlink()
    assert "memkit install --target kiro" in kiro.run("run", "--history", fails=True)
