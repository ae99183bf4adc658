"""Which project lives in which folder."""

import os

from memkit.folder.projects import Project
from memkit.store import journal
from memkit.store.memory import Memory


def _git(project: Project, *arguments: str) -> str:
    import subprocess

    try:
        done = subprocess.run(["git", "-C", project.worktree, *arguments], capture_output=True, text=True, timeout=1)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return done.stdout.strip() if done.returncode == 0 else ""


def note_checkout(memory: Memory, project: Project) -> None:
    """Record which project lives in a folder, and make an alias when the same repository has a new remote."""
    earlier = journal.events(memory, "checkout", project.main)
    if not os.path.isdir(project.main) or (earlier and earlier[-1]["project"] == project.id):
        return
    if earlier and project.git_dir:
        # A commit that both have tells a renamed remote from another repository cloned into the same folder.
        commit = earlier[-1]["commit"]
        if not commit or _git(project, "cat-file", "-t", commit):
            journal.record(memory, "alias", [earlier[-1]["project"]], project=project.id)
    commit = _git(project, "rev-parse", "--verify", "HEAD") if project.git_dir else ""
    journal.record(memory, "checkout", [project.main], project=project.id, commit=commit)
