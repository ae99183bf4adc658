import json

import frontmatter
import pytest
from copilot_sessions import hook_command

INSTALL = ("install", "--target", "copilot-cli")
HOOKS = ".copilot/hooks/memkit.json"


def approves(home):
    return "pre-approves" in hook_command(home, "preToolUse")


def failures(home):
    return [check["detail"] for check in home.json("doctor", fails=True)["checks"] if not check["ok"]]


def test_pre_approval_is_chosen_said_kept_and_taken_back(home):
    assert "don't ask again for `memkit`" in home.run(*INSTALL)
    plain = home.snapshot(".copilot")
    assert "That overrides your own deny rules" in home.run(*INSTALL, "--pre-approve", "--dry-run")
    assert not approves(home)

    for flags in (["--pre-approve"], []):
        assert "That overrides your own deny rules" in home.run(*INSTALL, *flags)
        assert approves(home)
    assert home.json("doctor")["ok"]

    home.run(*INSTALL, "--no-pre-approve")
    assert home.snapshot(".copilot") == plain


@pytest.mark.parametrize("flag", ["--pre-approve", "--no-pre-approve"])
def test_an_upgrade_repeats_warnings_but_not_the_advice_on_permissions(home, flag):
    home.write(".copilot/settings.json", '{"disableAllHooks": true}')
    assert "deny rules" in home.run(*INSTALL, flag)
    report = home.run("upgrade", "--hosts-only")
    assert "deny rules" not in report
    assert "disableAllHooks" in report


def test_uninstalling_ends_pre_approval(home):
    home.run(*INSTALL, "--pre-approve")
    home.run("uninstall", "--target", "copilot-cli")
    home.run(*INSTALL)
    assert not approves(home)


def test_copilot_home(home):
    home.run(*INSTALL, env={"COPILOT_HOME": home.path / "elsewhere"})
    assert (home.path / "elsewhere/hooks/memkit.json").is_file()
    assert not (home.path / ".copilot").exists()
    assert home.json("doctor")["ok"]


def test_a_file_of_the_same_name_is_refused(home):
    home.write(HOOKS, '{"hooks": {}}')
    assert "is not memkit's" in home.run(*INSTALL, fails=True)
    assert list(home.snapshot(".copilot")) == [HOOKS]


def test_a_comment_disables_the_hooks_so_doctor_names_it_and_install_mends_it(home):
    home.run(*INSTALL)
    path = home.path / HOOKS
    path.write_text("// mine\n" + path.read_text())
    assert "a comment" in str(failures(home))
    home.run(*INSTALL)
    assert json.loads(path.read_text())["version"] == 1


@pytest.mark.parametrize(("old", "new"), [("{", "\ufeff{"), ('"version": 1', '"version": 2')])
def test_valid_json_that_the_host_passes_over_fails_doctor_and_is_mended(home, old, new):
    home.run(*INSTALL)
    path = home.path / HOOKS
    written = path.read_text()
    path.write_text(written.replace(old, new, 1))
    assert "hooks/memkit.json" in str(failures(home))
    home.run(*INSTALL)
    assert path.read_text() == written


def test_a_longer_timeout_saved_with_crlf_is_kept(home):
    home.run(*INSTALL)
    path = home.path / HOOKS
    edited = path.read_bytes().replace(b'"timeoutSec": 5', b'"timeoutSec": 20').replace(b"\n", b"\r\n")
    path.write_bytes(edited)
    home.run(*INSTALL)
    assert path.read_bytes() == edited


@pytest.mark.parametrize("file", [".copilot/settings.json", "work/shop/.github/copilot/settings.json"])
def test_hooks_that_are_switched_off_are_named(home, file):
    home.write(file, '{"a": 1 // "disableAllHooks": true\n/* "disableAllHooks": true */}')
    assert "disableAllHooks" not in home.run(*INSTALL)
    home.write(file, '\ufeff// mine\r\n{"url": "https://example.com", "disableAllHooks": true}')
    assert "disableAllHooks" in home.run(*INSTALL)
    assert "disableAllHooks" in str(failures(home))


def test_another_prompt_hook_is_named(home):
    home.run(*INSTALL)
    assert "userPromptSubmitted" not in home.run(*INSTALL)
    home.write(".copilot/hooks/mine.json", json.dumps({"hooks": {"userPromptSubmitted": [{"bash": "true"}]}}))
    assert "`userPromptSubmitted` hook in ~/.copilot/hooks/mine.json" in home.run(*INSTALL)


def test_no_skill_is_dropped_for_a_long_description(home):
    home.run(*INSTALL)
    lengths = [len(frontmatter.load(path)["description"]) for path in home.path.glob(".copilot/skills/*/SKILL.md")]
    assert 0 < max(lengths) <= 1024


def test_edits_are_copied_from_another_host(home, installed):
    home.run(*INSTALL)
    files = {
        "rules/memkit.md": "instructions/memkit.instructions.md",
        "agents/memkit-learner.md": "agents/memkit-learner.agent.md",
    }
    for file in files:
        path = home.path / ".claude" / file
        path.write_text(path.read_text() + "\nWrite notes in French.\n")
    home.run("skills", "copy", "--from", "claude-code", "--to", "copilot-cli")
    home.run(*INSTALL)
    for file in files.values():
        text = (home.path / ".copilot" / file).read_text()
        assert "Write notes in French." in text
        assert "Claude Code" not in text
        assert "tools: Bash" not in text
