"""Working out the project of a folder that was deleted before memkit saw it."""

import os
import re
from functools import cached_property

from memkit.access.view import View
from memkit.capture import git_traces
from memkit.folder import files, projects, remotes
from memkit.folder.projects import Project
from memkit.store import checkouts, identities, session_index

# Worktrees beside or inside their main checkout. The group is that checkout.
_NEXT_TO_MAIN = r"^(.+?)(?:/\.claude/worktrees|/\.conductor|[/._-]worktrees|/\.worktrees)/[^/]+"
# Worktrees in a folder of a tool's own. The group is the repository's name.
_UNDER_ITS_NAME = (
    r"^.*/\.codex/worktrees/[^/]+/([^/]+)",
    r"^.*/(?:conductor/workspaces|\.?worktrees)/([^/]+)/[^/]+",
    r"^.*/conductor/(?!workspaces/|repos/)([^/]+)/[^/]+",
)
_SCANNED_BYTES = 4_000_000
_MOST_COMMITS = 50
_MOST_CHECKOUTS = 40  # only the most recently recorded ones are searched for commits
_USUAL_BRANCHES = ("", "main", "master")


def _only(ids: set[str]) -> str:
    """The id if there is exactly one, and otherwise empty."""
    return ids.pop() if len(ids) == 1 else ""


def _folders_in(parent: str) -> list[str]:
    try:
        return [entry.path for entry in files.entries(parent) if entry.is_dir()]
    except PermissionError:
        return []  # the settings may well exclude a folder that cannot be read


class ProjectFinder:
    def __init__(self, view: View) -> None:
        self._view = view

    @cached_property
    def _checkouts(self) -> list[Project]:
        """The repositories on this machine that memkit knows of. Those that are excluded are never recorded."""
        view = self._view
        folders = [*checkouts.projects_by_folder(view.memory), view.cwd]
        if view.settings.exclude:
            folders += session_index.unsummarised_folders(view.memory)
        named = [folder for pattern in view.walls.judge.patterns() for folder in pattern.folders]
        folders += named
        folders += [folder for parent in named for folder in _folders_in(parent)]
        present = [folder for folder in dict.fromkeys(folders) if os.path.isdir(folder)]
        found = [identities.identify(view.memory, folder) for folder in present]
        return list({project.main: project for project in found if project.git_dir}.values())

    @cached_property
    def _known_ids(self) -> set[str]:
        view = self._view
        named = [remote for pattern in view.walls.judge.patterns() for remote in pattern.remotes if "*" not in remote]
        recorded = [id for id in checkouts.known_projects(view.memory) if not os.path.isabs(id)]
        return {*recorded, *map(remotes.project_id, named), *(project.id for project in self._checkouts)}

    def _worktree_of(self, id: str, top: str) -> Project | None:
        if not id:
            return None
        main = next((project.main for project in self._checkouts if project.id == id), top)
        return Project(id, top, main)

    def _repository_at(self, folder: str) -> Project | None:
        """The repository whose top is this folder, or was before the folder was deleted."""
        project = identities.identify(self._view.memory, folder)
        if project.git_dir and project.worktree == folder:
            return project
        recorded = checkouts.recorded_around(self._view.memory, folder)
        if recorded and recorded.worktree == folder and not os.path.exists(folder):
            return recorded
        return None

    @cached_property
    def _listed_worktrees(self) -> dict[str, Project]:
        """Git's worktrees, by their top folder. Git lists a deleted worktree until it is pruned."""
        listed: dict[str, Project] = {}
        for project in self._checkouts:
            for entry in files.entries(os.path.join(project.main, ".git", "worktrees")):
                top = os.path.dirname(projects.read_git_file(os.path.join(entry.path, "gitdir")))
                if top:
                    listed.setdefault(top, Project(project.id, top, project.main))
        return listed

    def _by_gits_own_list(self, folder: str) -> Project | None:
        listed = self._listed_worktrees
        return next((listed[top] for top in projects.folder_and_parents(folder) if top in listed), None)

    def _by_layout(self, folder: str) -> Project | None:
        beside = re.match(_NEXT_TO_MAIN, folder)
        if beside and (main := self._repository_at(beside[1])):
            return Project(main.id, beside[0], main.main)
        for layout in _UNDER_ITS_NAME:
            if under := re.match(layout, folder):
                return self._by_name(under[1], under[0])
        return None

    def _by_name(self, name: str, top: str) -> Project | None:
        siblings = [self._repository_at(entry.path) for entry in files.entries(os.path.dirname(top))]
        mains = {project.id: project.main for project in siblings if project}
        if id := _only(set(mains)):
            return Project(id, top, mains[id])
        named = {id for id in self._known_ids if os.path.basename(id).lower() == name.lower()}
        named |= {project.id for project in self._checkouts if os.path.basename(project.main) == name}
        return self._worktree_of(_only(named), top)

    def _by_branch(self, folder: str, branch: str) -> Project | None:
        """`git worktree add ../shop-fix` puts a worktree beside `shop`, and names it and its branch alike."""
        if branch in _USUAL_BRANCHES:
            return None
        for top in projects.folder_and_parents(folder):
            parent, name = os.path.split(top)
            for separator in re.finditer(r"[-_.]+", name):
                suffix = name[separator.end() :]
                is_named_after_branch = branch == name or branch.replace("/", "-").endswith(suffix)
                if not suffix or not is_named_after_branch:
                    continue
                if main := self._repository_at(os.path.join(parent, name[: separator.start()])):
                    return Project(main.id, top, main.main)
        return None

    def by_path(self, folder: str, branch: str = "") -> Project | None:
        return self._by_gits_own_list(folder) or self._by_layout(folder) or self._by_branch(folder, branch)

    def _by_commit(self, text: bytes) -> str:
        searched = self._checkouts[-_MOST_CHECKOUTS:]
        if not searched:
            return ""
        commits = git_traces.commits(text)[:_MOST_COMMITS]
        if not commits:
            return ""
        return _only({project.id for project in searched if checkouts.commits_in(project.main, commits)})

    def _by_mention(self, addresses: set[git_traces.Address]) -> str:
        if not self._known_ids:
            return ""
        mentioned = {remotes.project_id(address.url) for address in addresses}
        ids = {id for id in self._known_ids for url in mentioned if f"{url}/".startswith(f"{id}/")}
        prefixes = {id for id in ids for longer in ids if longer.startswith(f"{id}/")}  # from the settings
        return _only(ids - prefixes)

    def by_transcript(self, folder: str, path: str) -> Project | None:
        """By the remote that the host or git gave, by a commit that one repository has, or by the one project named."""
        memory = self._view.memory
        if stated := git_traces.stated_remote(path):
            return self._worktree_of(identities.id_of_remote(memory, stated), folder)
        if not path.endswith(".jsonl"):
            return None  # a database of many conversations
        with open(path, "rb") as file:
            text = file.read(_SCANNED_BYTES)
        addresses = git_traces.addresses(text)
        printed = {identities.id_of_remote(memory, address.url) for address in addresses if address.is_own}
        if printed and git_traces.runs_git_elsewhere(text, folder):
            printed = {id for id in printed if os.path.basename(id).lower() in folder.lower().split("/")}
            addresses = set()
        id = _only(printed) or self._by_commit(text) or self._by_mention(addresses)
        return self._worktree_of(id, folder)
