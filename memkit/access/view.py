"""The memory as it is seen from one working folder: which notes apply there, and what stays hidden."""

from __future__ import annotations

import os

from memkit.folder import projects
from memkit.folder.files import display_path
from memkit.store import checkouts, config, journal
from memkit.store.memory import Memory
from memkit.text import globs

PRIVATE_CLASSES = ("user", "feedback")
TEAM = "team:"  # with a checkout's path, the scope under which its `.memkit/` notes are indexed


def covers(patterns: list[str], project: str, folder: str) -> bool:
    """Whether one of these folders, remotes or globs names the project or holds the folder."""
    for pattern in patterns:
        path = os.path.expanduser(pattern.removeprefix("project:")).replace("\\", "/").rstrip("/")
        if os.path.isabs(path):
            wanted = {path, os.path.realpath(path).replace("\\", "/")}
            names = [project, folder, os.path.realpath(folder) if folder else ""]
        elif "/" in path or ":" in path:
            wanted, names = {projects.normalise_remote(path)}, [project]
        else:  # a bare name: a host, or one part of a project's id or folder
            wanted, names = {path.lower(), f"*/{path.lower()}"}, [project.lower(), folder.lower()]
        for name in names:
            inner = name.replace("\\", "/") + "/"
            if any(globs.name_matches(f"{one.removesuffix('/**')}/*", inner) for one in wanted):
                return True
    return False


class View:
    def __init__(self, memory: Memory, cwd: str, session: str = "", *, unrestricted: bool = False) -> None:
        """`session` is the host's id of the running session. An `unrestricted` view is for the person's commands."""
        self.memory, self.cwd, self.session, self.unrestricted = memory, cwd, session, unrestricted
        self.classes: list[str] | None = None  # those that the skill in force may read
        self.config = config.load(memory)
        self.project = projects.locate(cwd)
        self.resolve()

    def note_checkout(self) -> None:
        """Notice that this folder's remote has been renamed, so that its notes still apply."""
        if not self.excludes(self.project.id, self.cwd):
            checkouts.note_checkout(self.memory, self.project)
            self.resolve()

    def resolve(self) -> None:
        self._aliases = [(event["key"], event["project"]) for event in journal.events(self.memory, "alias")]
        for old, new in self.config["aliases"].items():
            self._aliases.append((projects.normalise_remote(old), projects.normalise_remote(new)))
        self._clients: dict[tuple[str, str], list[str]] = {}
        self.names = self.names_of(self.project.id)
        self.clients = self.clients_of(self.project.id, self.cwd)
        # Trust is in a checkout, as any repository can claim a remote; and it lapses if another project moves in.
        trust = journal.events(self.memory, "trust", self.project.main)[-1:]
        self.trusted = bool(trust and trust[0]["trusted"] and trust[0]["project"] in self.names)
        self.scopes = self.scopes_of(self.project.id, self.cwd) + [TEAM + self.project.worktree] * self.trusted

    def scopes_of(self, project: str, folder: str = "") -> list[str]:
        """The scopes whose notes apply in a project."""
        clients = [f"client:{name}" for name in self.clients_of(project, folder)]
        return ["global", *(f"project:{name}" for name in self.names_of(project)), *clients]

    def relative(self, path: str) -> str:
        """A path as the agent gave it, from the top of the project."""
        return self.project.relative(os.path.join(self.cwd, path))

    def names_of(self, project: str) -> list[str]:
        """A project's id and every alias of it."""
        names = [project]
        for name in names:
            names += {other for pair in self._aliases if name in pair for other in pair if other not in names}
        return names

    def clients_of(self, project: str, folder: str = "") -> list[str]:
        """Worked out from today's config, so an assignment also covers what was captured before it."""
        clients = self.config["clients"]
        if clients and (project, folder) not in self._clients:
            names = self.names_of(project)
            query = """SELECT cwd FROM sessions WHERE project = :name
                UNION SELECT key FROM events WHERE kind = 'checkout' AND json_extract(data, '$.project') = :name"""
            folders = {folder, *(row[0] for name in names for row in self.memory.db.execute(query, {"name": name}))}
            places = [(name, one) for name in names for one in folders]
            found = [
                client for client, patterns in clients.items() if any(covers(patterns, *place) for place in places)
            ]
            self._clients[project, folder] = found
        return self._clients.get((project, folder), [])

    def _admits(self, clients: list[str]) -> bool:
        return self.unrestricted or all(client in self.clients for client in clients)

    def excludes(self, project: str, folder: str) -> bool:
        patterns = self.config["exclude"]
        return bool(patterns) and any(covers(patterns, name, folder) for name in self.names_of(project))

    def sees_session(self, project: str, folder: str) -> bool:
        return self.unrestricted or (
            not self.excludes(project, folder) and self._admits(self.clients_of(project, folder))
        )

    def owners(self, scope: str) -> list[str]:
        """The clients whose a scope's notes are."""
        kind, _, name = scope.partition(":")
        return [name] if kind == "client" else self.clients_of(name) if kind == "project" else []

    def sees_scope(self, scope: str) -> bool:
        """Whether notes of this scope may be named here at all."""
        return scope in self.scopes or (not scope.startswith(TEAM) and self._admits(self.owners(scope)))

    def reached_by(self, scope: str, note_class: str) -> bool:
        """Another project's decisions and facts are found by search. Its corrections and preferences stay there."""
        return scope in self.scopes or (note_class not in PRIVATE_CLASSES and self.sees_scope(scope))

    def hidden_sessions(self) -> set[int]:
        """The rows of the sessions that began in, or ever moved to, a place that is hidden from here."""
        if self.unrestricted or not (self.config["exclude"] or self.config["clients"]):
            return set()
        db = self.memory.db
        places = db.execute("SELECT id, project, cwd FROM sessions").fetchall()
        moves = db.execute("SELECT session, text FROM items WHERE kind = 'place'").fetchall()
        located = {folder: projects.locate(folder).id for folder in {folder for _, folder in moves}}
        places += [(row, located[folder], folder) for row, folder in moves]
        seen = {place: self.sees_session(*place) for place in {(project, folder) for _, project, folder in places}}
        return {row for row, project, folder in places if not seen[project, folder]}


def project_label(project: str) -> str:
    return display_path(project.removeprefix("project:"))
