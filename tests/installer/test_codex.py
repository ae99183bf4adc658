"""Installing into Codex's files, which the person and Codex itself edit too."""

import json
import tomllib

import codex_sessions
import pytest
import tomlkit

from memkit import hosts
from memkit.installer.edits.sections import END, START
from memkit.installer.hosts.codex import INSTALLER

CONFIG = ".codex/config.toml"
STEERING = ".codex/AGENTS.md"
CONFIGS = [
    "",
    "model = 'mine'",
    "# only a comment\n\n\n",
    "\ufeffmodel = 'mine'\r\n\r\n[tui]\r\nanimations = false\r\n",
    "[sandbox_workspace_write]\nnetwork_access = true  # for pip\n\n[tui]\nanimations = false\n",
    "[sandbox_workspace_write]",
    "[sandbox_workspace_write]\nwritable_roots = [ ]\n",
    "[sandbox_workspace_write]\nwritable_roots = ['/data']\n",
    "[sandbox_workspace_write]\r\nwritable_roots = [\r\n  '/data',  # big\r\n  '/more'\r\n]\r\n",
    "sandbox_workspace_write.network_access = true\nmodel = 'mine'\n",
    "sandbox_workspace_write = { network_access = true }\n",
    "[sandbox_workspace_write]\nwritable_roots = ['~/.memkit/drafts']\n",
    "[sandbox_workspace_write]\r\nnetwork_access = true\r\n\r\n# Looks\r\n[tui]\r\n",
    "[sandbox_workspace_write]\r\nnetwork_access = true  # for pip",
    "[sandbox_workspace_write]\n# writable_roots = ['/data']",
    "[sandbox_workspace_write]\nwritable_roots = [\n  '/data', # big\n  # '/more',\n]\n",
    "sandbox_workspace_write = {writable_roots=['/data']} # big",
    "sandbox_workspace_write.network_access = true\r\nmodel = 'x'\r\nsandbox_workspace_write.other = 1\r\n",
    "[mcp_servers.a]\n[sandbox_workspace_write]\nnetwork_access = true\n[mcp_servers.a.env]\nA = '1'\n",
    "model = 'mine'\r\nprofile = 'mixed'\n",
]


def install(home, *flags, **options):
    return home.run("install", "--target", "codex", "--no-backfill", *flags, **options)


def uninstall(home):
    return home.run("uninstall", "--target", "codex")


def problems(home):
    return " ".join(obstacle.problem for obstacle in INSTALLER.obstacles(str(home.path / ".codex")))


@pytest.mark.parametrize("text", CONFIGS)
def test_only_drafts_become_writable_and_the_config_is_restored(home, text):
    path = home.write(CONFIG, text)
    wanted = tomllib.loads(text.removeprefix("\ufeff"))
    roots = wanted.setdefault("sandbox_workspace_write", {}).setdefault("writable_roots", [])
    roots[:] = dict.fromkeys([*roots, "~/.memkit/drafts"])
    install(home)
    assert tomllib.loads(path.read_text("utf-8-sig")) == wanted
    if text.count("\r\n") == text.count("\n") > 0:
        assert path.read_bytes().count(b"\r\n") == path.read_bytes().count(b"\n")
    uninstall(home)
    assert path.read_bytes() == text.encode()


@pytest.mark.parametrize("table", ["tui", "sandbox_workspace_write"])
def test_an_inline_table_may_take_several_lines(home, table):
    text = f"{table} = {{\n  network_access = true,  # for pip\n}}\n"
    path = home.write(CONFIG, text)
    install(home)
    assert tomlkit.parse(path.read_text())["sandbox_workspace_write"]["writable_roots"] == ["~/.memkit/drafts"]
    assert "until you trust them" in problems(home)
    uninstall(home)
    assert path.read_text() == text


def test_a_comment_stays_with_the_table_below_it(home):
    path = home.write(CONFIG, "[sandbox_workspace_write]\nnetwork_access = true\n\n# Looks\n[tui]\n")
    install(home)
    assert path.read_text().endswith('"~/.memkit/drafts"]\n\n# Looks\n[tui]\n')


def test_files_that_are_links_stay_links(home):
    (home.path / ".codex").mkdir()
    texts = {"config.toml": "model = 'mine'", "AGENTS.md": "Mine", "hooks.json": '{\r\n\t"hooks": { }\r\n}'}
    for name, text in texts.items():
        (home.path / ".codex" / name).symlink_to(home.write(f"dotfiles/{name}", text))
    before = home.snapshot("dotfiles")
    install(home)
    assert all(b"memkit" in content for content in home.snapshot("dotfiles").values())
    uninstall(home)
    assert home.snapshot("dotfiles") == before
    assert all((home.path / ".codex" / name).is_symlink() for name in texts)


def test_what_was_added_to_the_config_since_outlives_uninstalling(home):
    install(home)
    path = home.path / CONFIG
    path.write_text(path.read_text() + "network_access = true\n\n[tui]\nanimations = false\n")
    uninstall(home)
    left = {"sandbox_workspace_write": {"network_access": True}, "tui": {"animations": False}}
    assert tomllib.loads(path.read_text()) == left


@pytest.mark.parametrize(
    ("file", "content", "words"),
    [
        (CONFIG, "[tui]\n[tui]\n", "line 2"),
        (CONFIG, "[sandbox_workspace_write]\nwritable_roots = 'x'\n", "must be a list"),
        (CONFIG, "model = 'x'".encode("utf-16"), "UTF-8"),
        (STEERING, "Mine".encode("utf-16"), "UTF-8"),
        (STEERING, START + b"\nMine, with no end", "once each"),
    ],
)
def test_a_file_that_cannot_be_edited_is_refused_whole(home, file, content, words):
    home.write(file, content)
    before = home.snapshot()
    assert words in install(home, fails=True)
    assert home.snapshot() == before


@pytest.mark.parametrize("text", [b"", b"Mine", b"Mine\n\n", b"\xef\xbb\xbfMine\r\nand more\r\n", b"Caf\xe9\n"])
def test_steering_is_added_after_the_persons_own(home, text):
    path = home.write(STEERING, text)
    install(home, "--dry-run")
    assert home.snapshot(".codex") == {STEERING: text}
    install(home)
    assert path.read_bytes().startswith(text)
    assert b"lasting memory" in path.read_bytes()
    assert "Nothing to change" in install(home)
    uninstall(home)
    assert path.read_bytes() == text


@pytest.mark.parametrize(
    ("old", "new", "left"),
    [
        (b"\n", b"\r\n", b"Mine\r\n"),
        (b"Mine", b"Pasted\r\nMine", b"Pasted\r\nMine\n"),
        (START, START + b"\n", b"Mine\n"),
        (END, b"\n" + END, b"Mine\n"),
    ],
)
def test_what_an_editor_does_to_the_file_is_no_edit_of_the_steering(home, old, new, left):
    path = home.write(STEERING, "Mine\n")
    install(home)
    path.write_bytes(path.read_bytes().replace(old, new))
    assert "your edits" not in install(home)
    uninstall(home)
    assert path.read_bytes() == left


def test_edits_in_the_section_are_merged_and_those_around_it_left(home, monkeypatch):
    path = home.write(STEERING, "Above")
    install(home)
    path.write_text(path.read_text().replace("# memkit\n", "# My memory\n") + "Below\n")
    monkeypatch.setattr("memkit.installer.hosts.codex.HOST", INSTALLER.host._replace(own_memory="a newer wording"))
    assert "merged" in install(home)
    assert all(words in path.read_text() for words in ("# My memory", "a newer wording"))
    difference = home.run("skills", "diff", "steering")
    assert "+# My memory" in difference
    assert "Below" not in difference
    home.run("skills", "reset", "steering")
    assert path.read_bytes().startswith(b"Above\n" + START + b"\n# memkit\n")
    assert path.read_bytes().endswith(END + b"\nBelow\n")
    uninstall(home)
    assert path.read_text() == "Above\nBelow\n"


def test_importing_the_file_leaves_the_steering_out(home):
    path = home.write(STEERING, "Always write the tests first.\n")
    install(home)
    home.run("import", path)
    queued = home.run("pending", "--all")
    assert "write the tests first" in queued
    assert "lasting memory" not in queued


def test_steering_says_when_to_use_each_skill(home):
    install(home)
    steering, _, particulars = (home.path / STEERING).read_text().partition("## In Codex")
    assert len(steering.removeprefix(START.decode()).split()) < 350
    advice, _, listed = particulars.partition("Read a skill's")
    assert len(advice.split()) < 75
    skills = list((home.path / ".codex/skills").iterdir())
    assert len(skills) == 11
    for skill in skills:
        assert f"- `{skill.name}`: Use " in listed
        assert not any(word in (skill / "SKILL.md").read_text() for word in ("$ARGUMENTS", "`/memkit", "Claude"))


def test_hook_entries_are_as_they_were_trusted(home):
    """A change to any of this makes every user review the hooks again."""
    theirs = {"hooks": [{"type": "command", "command": "true"}]}
    home.write(".codex/hooks.json", json.dumps({"hooks": {"PreToolUse": [theirs]}}))
    assert "Trust all and continue" in install(home)
    hooks = json.loads((home.path / ".codex/hooks.json").read_text())["hooks"]
    command = '(set -- codex pre-tool; . "$HOME/.memkit/bin/memkit-hook") 2>/dev/null; exit 0'
    ours = {"matcher": "Bash|apply_patch", "hooks": [{"type": "command", "command": command, "timeout": 5}]}
    assert hooks["PreToolUse"] == [theirs, ours]
    assert "hooks.state" not in (home.path / CONFIG).read_text()  # trust is the person's to give


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        (".codex/hooks.json", '"timeout": 15', '"timeout": 16', "until you trust them: SessionStart"),
        (".codex/hooks.json", '"Stop": [', '"Stop": [{"hooks": []},', "until you trust them: Stop"),
        (".codex/hooks.json", "{", '{"version": 1,', "the key `version`"),
        (".codex/hooks.json", "", "\ufeff", "byte order mark"),
        (CONFIG, ':stop:0:0"]', ':stop:0:0"]\nenabled = false', "switched off: Stop"),
        (CONFIG, "", "features.hooks = false\n", "hooks = false"),
        (CONFIG, "", "features.codex_hooks = false\n", "codex_hooks = false"),
        (".codex/AGENTS.override.md", "", "Mine", "replaces AGENTS.md"),
        (".profile", "$HOME/.local/bin", "/usr/bin:/bin", "login shell"),
    ],
)
def test_doctor_names_what_stands_in_the_way(home, file, old, new, words):
    install(home)
    home.write(".codex/AGENTS.override.md", "")
    home.write(".profile", 'PATH="$HOME/.local/bin"\n')
    codex_sessions.trust_hooks(home)
    assert problems(home) == ""
    home.write(file, (home.path / file).read_text().replace(old, new, 1))
    assert words in problems(home)


def test_codex_home_moves_the_folder(home):
    install(home, env={"CODEX_HOME": home.path / "elsewhere"})
    assert (home.path / "elsewhere/hooks.json").exists()
    assert not (home.path / ".codex").exists()


@pytest.mark.parametrize(
    ("line", "is_read"),
    [
        ("memkit confirm a --guard block && memkit reject b", True),
        ("memkit edit a --title \"It's so\" --body 'a $b'", True),
        ("memkit confirm a 2>&1", False),
        ("memkit confirm a && export NAME", False),
        ('memkit confirm a && "echo" done', False),
        ('memkit confirm "$ID"', False),
        ("memkit import ~/notes", False),
    ],
)
def test_a_persons_command_is_left_to_the_rules_only_where_they_see_it(line, is_read):
    assert hosts.load("codex").rules_can_read(line) == is_read


@pytest.mark.parametrize(("shell", "profile"), [("sh", ".profile"), ("bash", ".profile"), ("bash", ".bash_profile")])
def test_install_warns_of_a_login_shell_that_lacks_memkit_and_its_fix_works(home, shell, profile):
    path = home.write(profile, "PATH=/usr/bin:/bin\n")
    report = home.run("install", "--target", "codex", env={"SHELL": shell})
    _, line = report.split(f"cannot find `memkit`. Add this line to ~/{profile}: ")
    home.write(profile, path.read_text() + line.splitlines()[0])
    assert "login shell" not in home.run("install", "--target", "codex", env={"SHELL": shell})


def test_the_login_shell_is_tried_only_once_memkit_is_in_place(home):
    home.write(".profile", 'PATH=/usr/bin:/bin\n[ ! -d "$HOME/.local/bin" ] || PATH="$HOME/.local/bin:$PATH"\n')
    assert "login shell" not in install(home)
