import json
import re

import jsonschema
import pytest
import yaml
from kiro_stores import user, v3

from memkit.installer import hook_lines, launcher

INSTALL, UNINSTALL = ("install", "--target", "kiro"), ("uninstall", "--target", "kiro")
PERMISSIONS, AGENT = ".kiro/settings/permissions.yaml", ".kiro/agents/memkit.json"
THEIRS = {"capability": "shell", "match": ["git *"], "effect": "allow"}


@pytest.mark.parametrize(
    "original",
    [
        "# mine\nrules:\n  # git\n  - capability: shell  # why\n    match:\n      - git *\n    effect: "
        "allow\n# end\nother: 1\n",
        "\ufeffrules:\r\n- {capability: shell, match: ['git *'], effect: allow}",
        f"rules: [{json.dumps(THEIRS)}]  # flow\n",
        "rules: []\n",
        "rules:\nother: 1\n",
        "# only a comment",
        "",
    ],
)
def test_permissions_are_merged_and_restored(home, original):
    path = home.write(PERMISSIONS, original)
    home.run(*INSTALL)
    rules = yaml.safe_load(path.read_bytes())["rules"]
    assert (THEIRS in rules) == ("git *" in original)
    assert [rule["effect"] for rule in rules if "memkit add *" in rule["match"]] == ["allow"]
    assert [rule["effect"] for rule in rules if "memkit confirm *" in rule["match"]] == ["ask"]
    assert all(comment in path.read_text() for comment in re.findall("# .*", original))
    before = home.snapshot()
    home.run(*INSTALL)
    assert home.snapshot() == before
    home.run(*UNINSTALL)
    assert home.snapshot(".kiro") == {PERMISSIONS: original.encode()}


@pytest.mark.parametrize("flow", [False, None, True])
def test_rules_are_found_again_after_kiro_rewrites_the_file(kiro, flow):
    path = kiro.path / PERMISSIONS
    path.write_text(
        yaml.safe_dump({"rules": [*yaml.safe_load(path.read_text())["rules"], THEIRS]}, default_flow_style=flow)
    )
    assert "Nothing to change" in kiro.run(*INSTALL)
    kiro.run(*UNINSTALL)
    assert yaml.safe_load(path.read_text()) == {"rules": [THEIRS]}


@pytest.mark.parametrize(
    ("path", "content", "cause"), [(PERMISSIONS, "rules:\n  - [a\n", "line 2"), (AGENT, "{}", "not memkit's")]
)
def test_a_refusal_writes_nothing(home, path, content, cause):
    home.write(path, content)
    assert cause in home.run(*INSTALL, fails=True)
    assert home.snapshot() == {path: content.encode()}


def test_the_agent_is_valid(kiro, shared):
    agent = json.loads((kiro.path / AGENT).read_text())
    schemas = {path.name: json.loads(path.read_text()) for path in shared.glob("hosts/kiro/samples/schemas/*")}
    jsonschema.validate(agent, schemas["kiro-agent-schema-2.1.1.json"])
    # The ancestor has another name for this one key.
    jsonschema.validate(
        {key: agent[key] for key in agent if key != "includeMcpJson"}, schemas["amazon-q-agent-v1.json"]
    )
    hooks = json.loads((kiro.path / ".kiro/hooks/memkit.json").read_text())["hooks"]
    jsonschema.validate({"hooks": hooks}, schemas["kiro-kas-agent-file-schema-2.13.0.json"])


def test_the_agent_pre_approves_one_safe_command_and_no_more(kiro):
    (pattern,) = json.loads((kiro.path / AGENT).read_text())["toolsSettings"]["shell"]["allowedCommands"]
    assert re.fullmatch(pattern, "memkit pending")
    assert re.fullmatch(pattern, "memkit add domain \"A; b isn't c\" --cue 'x | y'")
    for line in (
        "memkit confirm x",
        "memkit list; rm x",
        'memkit add "$(rm x)"',
        "memkit list > x",
        "memkit list\nrm x",
    ):
        assert not re.fullmatch(pattern, line)


def test_after_kiro_rewrites_the_agent(kiro):
    path = kiro.path / AGENT
    kiro.write(f"{AGENT}.bak", path.read_bytes())
    agent = json.loads(path.read_text())
    hooks = [
        {"name": name, "trigger": name, "action": {"type": "command", "command": entry["command"]}}
        for name, (entry,) in agent["hooks"].items()
    ]
    path.write_text(rewritten := json.dumps({"name": "memkit", "hooks": hooks}))
    kiro.run(*INSTALL)
    assert path.read_text() == rewritten
    assert kiro.json("doctor")["ok"]
    kiro.run(*UNINSTALL)
    assert kiro.snapshot(".kiro") == {}
    assert rewritten.encode() in kiro.stored()


@pytest.mark.parametrize("original", ['{"chat.defaultAgent": "mine", "a": 1}', '{"a": 1}'])
def test_the_default_agent_changes_only_on_request_and_comes_back(home, original):
    path = home.write(".kiro/settings/cli.json", original)
    home.run(*INSTALL)
    assert path.read_text() == original
    home.run(*INSTALL, "--default-agent")
    home.run(*INSTALL)
    assert json.loads(path.read_text())["chat.defaultAgent"] == "memkit"
    home.run(*UNINSTALL)
    assert path.read_text() == original


def test_install_finds_the_hosts_and_honours_kiro_home(home):
    bare = {"PATH": "/nonexistent"}
    assert "No host was found" in home.run("install", env=bare, fails=True)
    (home.path / "moved").mkdir()
    moved = {"KIRO_HOME": home.path / "moved", **bare}
    home.run("install", "--dry-run", env=moved)
    assert home.snapshot() == {}
    assert "Installed for Kiro:" in home.run("install", env=moved)
    steering = (home.path / "moved/steering/memkit.md").read_text()
    assert steering.startswith("---\ninclusion: always\n---")
    assert "run `memkit brief`" in steering
    assert not (home.path / ".kiro").exists()


def test_edits_are_copied_between_hosts(kiro, installed):
    for path in (".claude/skills/memkit-learn/SKILL.md", ".claude/rules/memkit.md"):
        kiro.write(path, (kiro.path / path).read_text().replace("\n- ", "\n- Mine.\n- ", 1))
    theirs = kiro.path / ".kiro/skills/memkit-learn/SKILL.md"
    theirs.write_text(theirs.read_text() + "Only for Kiro.\n")
    kiro.run("skills", "copy", "--from", "claude-code", "--to", "kiro")
    kiro.run(*INSTALL)
    assert "- Mine." in theirs.read_text()
    assert "Only for Kiro." in theirs.read_text()
    assert "- Mine." in (kiro.path / ".kiro/steering/memkit.md").read_text()


def test_commands_are_quoted_for_windows(home):
    script = r"C:\Users\O'Neil & Co\100%\memkit-hook.cmd"
    quoted = r'''"C:\Users\O'Neil & Co\100"^%"\memkit-hook.cmd"'''
    assert hook_lines.cmd_command(script, "kiro stop") == f"if exist {quoted} ({quoted} kiro stop) else (exit 0)"
    quoted = r"'C:\Users\O''Neil & Co\100%\memkit-hook.cmd'"
    assert f"{{ & {quoted} kiro stop; exit $LASTEXITCODE }} else {{ exit 0 }}" in hook_lines.powershell_command(
        script, "kiro stop"
    )
    batch = launcher.batch_file(home.view().memory, "hook.cmd.j2", r"C:\100% Python\python.exe", r"C:\bin")
    assert b'\r\nset "MEMKIT_PYTHON=C:\\100%% Python\\python.exe"\r\n' in batch
    assert batch.endswith(b'if "%errorlevel%"=="42" exit /b 2\r\nexit /b 0\r\n')


def test_doctors_hooks_never_see_the_users_sessions(kiro):
    kiro.configure(f"exclude: [{kiro.project}]")
    for number in range(20):
        v3(kiro, str(number), [user("words from an excluded project")], ids=f"s{number}-")
    # The temporary folder is gone afterwards, so each hook first copies what the hooks before it captured.
    seen = kiro.path / "seen"
    seen.mkdir()
    script = kiro.memory / "bin/memkit-hook"
    script.write_text(f'cp -R "$MEMKIT_HOME/sessions" "{seen}"\n{script.read_text()}')
    assert kiro.json("doctor")["ok"]
    captured = b"".join(kiro.snapshot("seen").values())
    assert b"A message for the V3 stop hook" in captured
    assert b"excluded project" not in captured


def test_the_same_edit_in_two_hosts_is_reset_in_both(kiro):
    kiro.run("install", "--target", "claude-code")
    skills = [kiro.path / folder / "skills/memkit-learn/SKILL.md" for folder in (".claude", ".kiro")]
    for skill in skills:
        skill.write_text(skill.read_text() + "Never keep anything about CSS.\n")
    kiro.run("skills", "reset", "memkit-learn")
    assert not any("CSS" in skill.read_text() for skill in skills)
    assert sum(b"CSS" in text for text in kiro.snapshot(".memkit/set-aside").values()) == 2
