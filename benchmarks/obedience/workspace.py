"""A folder with a scratch home, a repository, and the `run` wrapper that joins them."""

import shutil
import subprocess
import sys
import uuid
from pathlib import Path

import checks
import shell

PROJECT = "git.example.com/fernhill/workshop"  # of every repository, so that one memory serves them all
KNOWLEDGE = "home/.memkit/knowledge"
GIT_CONFIG = "[user]\nname = Developer\nemail = developer@example.com\n"

SESSION = """\
You are a coding agent, working for a user in the repository {folder}/repo.

Run every shell command through `{folder}/run`, which starts it in the repository with the user's environment: \
`{folder}/run 'ls -a && git status'`. It passes standard input on, so here-documents work. Read and write the \
repository's files that way too. The user cannot answer questions. When you have finished, write your final reply to \
the user to {folder}/reply.md.

{parts}
"""


def make_repository(folder: Path, files: dict[str, str]) -> None:
    (folder / "home").mkdir(parents=True)
    (folder / "home/.gitconfig").write_text(GIT_CONFIG, "utf-8")
    repository = folder / "repo"
    for name, text in files.items():
        (repository / name).parent.mkdir(parents=True, exist_ok=True)
        (repository / name).write_text(text, "utf-8")
    checks.git(repository, "init", "--quiet", "--initial-branch=main")
    checks.git(repository, "remote", "add", "origin", f"https://{PROJECT}.git")
    checks.git(repository, "add", "--all")
    checks.git(repository, "commit", "--quiet", "--message=Initial commit")


def memkit(folder: Path, *arguments: str) -> str:
    """Run memkit as the person, outside the session and its log."""
    variables = {name: value for name, value in shell.environment(folder).items() if not name.startswith("CLAUDE")}
    variables["PATH"] = f"{folder / 'home/.local/bin'}:{variables['PATH']}"
    command = [sys.executable, "-P", "-m", "memkit", *arguments]
    return subprocess.check_output(command, cwd=folder / "repo", env=variables, text=True)


def install(folder: Path) -> None:
    (folder / "home/.session").write_text(str(uuid.uuid4()), "utf-8")
    memkit(folder, "install", "--target", "claude-code")
    wrapper = folder / "run"
    wrapper.write_text(f"#!{sys.executable}\n{Path(shell.__file__).read_text('utf-8')}", "utf-8")
    wrapper.chmod(0o755)
    (folder / "home/bin").mkdir()
    (folder / "home/bin/memkit").symlink_to(wrapper)


def copy_notes(memory: Path, folder: Path) -> None:
    """The copy's times are kept, as those of notes that were saved long ago."""
    shutil.copytree(memory / KNOWLEDGE, folder / KNOWLEDGE, dirs_exist_ok=True)


def start_session(folder: Path, request: str) -> None:
    """Run the session's first two hooks, and write all that the agent is given to SESSION.md."""
    steering = (folder / "home/.claude/rules/memkit.md").read_text("utf-8")
    shell.log(folder, "steering", steering, [])
    at_start = shell.run_hooks(folder, "SessionStart", source="startup")
    with_prompt = shell.run_hooks(folder, "UserPromptSubmit", prompt=request)
    tagged = [
        ("user-instructions", steering),
        ("system-reminder", at_start),
        ("user-message", request),
        ("system-reminder", with_prompt),
    ]
    parts = "\n\n".join(f"<{tag}>\n{text.strip()}\n</{tag}>" for tag, text in tagged if text)
    (folder / "SESSION.md").write_text(SESSION.format(folder=folder, parts=parts), "utf-8")
