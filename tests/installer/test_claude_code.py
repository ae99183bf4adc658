import json
import shutil

import pytest
from scratch_home import REPOSITORY, Home

from memkit.folder import files

INSTALL, UNINSTALL = ("install", "--target", "claude-code"), ("uninstall", "--target", "claude-code")
SKILL = ".claude/skills/memkit-learn/SKILL.md"
THEIRS = {
    "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say é"}]}]},
    "permissions": {"allow": ["Bash(memkit list *)"], "ask": []},
}
SETTINGS = {
    "compact": json.dumps(THEIRS).encode(),
    "tabs": json.dumps(THEIRS, indent="\t", ensure_ascii=False).encode(),
    "windows": b"\xef\xbb\xbf" + json.dumps(THEIRS, indent=4).replace("\n", "\r\n").encode(),
    "empty object": b"{ }",
    "empty file": b"",
    "sandbox": b'{"sandbox": {"enabled": true}, "hooks": {"Stop": [ ]}, "n": 1.10}\n',
    **{path.name: path.read_bytes() for path in sorted(REPOSITORY.glob("../shared/data/settings/*.json"))},
}


def contains(whole, part):
    if isinstance(part, dict):
        return all(key in whole and contains(whole[key], value) for key, value in part.items())
    return whole[: len(part)] == part if isinstance(part, list) else whole == part


@pytest.mark.parametrize("original", SETTINGS.values(), ids=SETTINGS)
def test_settings_survive_and_come_back_byte_for_byte(home, original):
    home.write(home.settings, original)
    home.run(*INSTALL)
    assert contains(json.loads(home.settings.read_bytes()), json.loads(original or "{}"))
    assert home.hook_command("SessionStart")
    before = home.snapshot()
    assert "Nothing to change" in home.run(*INSTALL)
    assert home.snapshot() == before
    home.run("add", "preference", "Tabs")
    home.run(*UNINSTALL)
    assert home.snapshot(".claude") == {".claude/settings.json": original}
    assert home.titles() == ["Tabs"]


def test_what_the_user_changed_since_survives_uninstall(installed):
    settings = json.loads(installed.settings.read_text())
    settings["model"] = "opus"
    settings["permissions"]["allow"].append("Read(*)")
    settings["hooks"]["Stop"][0]["hooks"].append({"type": "command", "command": "say"})
    installed.settings.write_text(json.dumps(settings))
    installed.run(*UNINSTALL)
    assert json.loads(installed.settings.read_text()) == {
        "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say"}]}]},
        "permissions": {"allow": ["Read(*)"]},
        "model": "opus",
    }


def test_a_symlink_stays_and_its_secrets_are_not_copied(home):
    real = home.write("dotfiles/settings.json", '{"env": {"KEY": "my-own-value"}}')
    real.chmod(0o640)
    home.settings.parent.mkdir()
    home.settings.symlink_to(real)
    home.run(*INSTALL)
    assert home.settings.is_symlink()
    assert "memkit-hook" in real.read_text()
    assert (real.stat().st_mode & 0o777, home.memory.stat().st_mode & 0o777) == (0o640, 0o700)
    assert b"my-own-value" not in home.stored()


def test_claude_config_dir(home):
    moved = {"CLAUDE_CONFIG_DIR": home.path / "elsewhere"}
    home.conversation().says("some words")
    (home.path / ".claude").rename(home.path / "elsewhere")
    assert "Summarized 1 session" in home.run(*INSTALL, env=moved)
    assert not (home.path / ".claude").exists()
    home.run(*UNINSTALL, env=moved)
    assert list(home.snapshot("elsewhere")) == ["elsewhere/projects/shop/s1.jsonl"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{\n"a": 1,\n}', "line 2: trailing comma"),
        ("{\n// mine\n}", "line 2: a comment"),
        ("[]", "not a JSON object"),
        ('{\n"hooks": []}', "line 2: `hooks` should be an object"),
        ('{"permissions": {"allow": "Read"}}', "`permissions.allow` should be a list"),
        ("{}".encode("utf-16"), "not UTF-8"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=range(7),
)
def test_unusable_settings_are_refused_and_nothing_is_written(home, content, cause):
    home.write(home.settings, content)
    before = home.snapshot()
    message = home.run(*INSTALL, fails=True)
    assert cause in message
    assert "Nothing was changed" in message
    assert home.snapshot() == before


def test_a_dry_run_writes_nothing(home):
    assert "created   ~/.claude/settings.json" in home.run(*INSTALL, "--dry-run")
    assert [path.name for path in home.path.iterdir()] == ["work"]


def test_install_reports_history_and_its_cost(home):
    home.conversation(days_ago=3).says("Never commit to main, we always use a branch")
    assert "memkit capture" in home.run(*INSTALL, "--no-backfill")
    assert not (home.memory / "sessions").exists()
    told = home.run(*INSTALL)
    assert all(words in told for words in ("/memkit-learn", "tokens", "exclude:"))


def test_shared_settings_work_on_each_machine_or_do_nothing(installed, tmp_path):
    other = Home(tmp_path / "another user's $home")
    other.write(other.settings, installed.settings.read_bytes())
    assert other.hook("SessionStart") == {}
    assert not other.memory.exists()
    other.run(*INSTALL)
    assert other.settings.read_bytes() == installed.settings.read_bytes()
    other.note("preferences/tabs", "# Tabs")
    assert "Tabs" in other.context()
    other.run(*UNINSTALL)
    assert json.loads(other.settings.read_text()) == {}


def test_memkit_home_with_spaces(home):
    home.run(*INSTALL, env={"MEMKIT_HOME": home.path / "my memory"})
    home.write("my memory/knowledge/preferences/tabs.md", "# Tabs")
    assert "Tabs" in home.context()
    assert "~/my memory/drafts" in (home.path / SKILL).read_text()


def test_install_makes_memkit_run_by_name_or_says_how(home):
    assert "export PATH=" in home.run(*INSTALL, env={"PATH": "/usr/bin"})
    assert home.shell("memkit --version", b"", {"PATH": home.env["PATH"]}).stdout.startswith(b"memkit ")


@pytest.fixture
def upgrade(home, monkeypatch):
    """Change what the package ships, as a new release would."""
    shutil.copytree(REPOSITORY / "skills", home.path / "release/skills")
    packaged = files.packaged
    monkeypatch.setattr(
        files,
        "packaged",
        lambda top, *rest: str(home.path.joinpath("release", top, *rest)) if top == "skills" else packaged(top, *rest),
    )
    path = home.path / "release/skills/memkit-learn/SKILL.md"
    return lambda old, new: path.write_text(path.read_text().replace(old, new))


def test_edits_survive_reinstall_upgrade_and_uninstall(installed, upgrade):
    home, skill = installed, installed.path / SKILL
    skill.write_text(skill.read_text() + "\nNever keep anything about CSS.\n")
    assert "kept" in home.run(*INSTALL)
    upgrade("# Learn from past sessions", "# Learn better")
    assert "merged" in home.run(*INSTALL)
    home.run(*UNINSTALL)
    assert list(home.snapshot(".claude")) == [SKILL]
    home.run(*INSTALL)
    assert "# Learn better" in skill.read_text()
    assert "+Never keep anything about CSS." in home.run("skills", "diff", "learn")
    assert f"edited     ~/{SKILL}" in home.run("skills")


def test_a_conflict_keeps_the_users_text_and_reset_sets_it_aside(installed, upgrade):
    skill = installed.path / SKILL
    skill.write_text(mine := skill.read_text().replace("# Learn from past sessions", "# Mine"))
    upgrade("# Learn from past sessions", "# Theirs")
    assert "conflict" in installed.run(*INSTALL)
    assert skill.read_text() == mine
    installed.run("skills", "reset", "memkit-learn")
    assert "# Theirs" in skill.read_text()
    assert mine.encode() in installed.stored()


def test_a_file_that_is_not_memkits_is_never_overwritten(home):
    rule = home.write(".claude/rules/memkit.md", "my own")
    home.run(*INSTALL)
    home.run(*UNINSTALL)
    assert rule.read_text() == "my own"


@pytest.mark.parametrize(
    ("path", "content", "finding"),
    [
        (".memkit/bin/memkit-hook", "exit 0", "session-start hook: captured nothing, recalled nothing"),
        (".claude/settings.json", "{}", "stop hook: not registered"),
        (".claude/settings.json", "{", "not valid JSON"),
        ("work/shop/.claude/settings.local.json", '{"disableAllHooks": true}', "Remove that setting"),
        (".memkit/knowledge/domain/bad.md", "---\nstatus: maybe\n---\n", "bad.md, line 2"),
    ],
)
def test_doctor_runs_the_hooks_and_names_what_is_broken(installed, path, content, finding):
    assert installed.json("doctor")["ok"]
    assert b"okapi" not in installed.stored()
    installed.write(path, content)
    assert finding in installed.run("doctor", fails=True)
