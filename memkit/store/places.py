"""The places where work has happened, each a project and a folder, and how the settings judge them.

Judging takes long for thousands of places, so each is judged once, and again only when the settings change.
"""

from collections.abc import Sequence
from typing import NamedTuple

from memkit.store.cache import LIST
from memkit.store.memory import Memory
from memkit.text import jsontext


class Place(NamedTuple):
    project: str
    folder: str


class Verdict(NamedTuple):
    excluded: bool
    clients: list[str]  # that the settings give this very place. Its project may have more, from other places.


def add_visits(memory: Memory, session_row: int, visited: Sequence[Place]) -> None:
    memory.db.executemany("INSERT OR IGNORE INTO places (project, folder) VALUES (?, ?)", visited)
    memory.db.executemany(
        "INSERT OR IGNORE INTO visits SELECT id, ? FROM places WHERE project = ? AND folder = ?",
        [(session_row, *place) for place in visited],
    )


def drop_visits(memory: Memory, session_row: int) -> None:
    memory.db.execute("DELETE FROM visits WHERE session = ?", (session_row,))


def every(memory: Memory) -> list[Place]:
    return [Place(*row) for row in memory.db.execute("SELECT project, folder FROM places")]


def unjudged(memory: Memory) -> list[Place]:
    return [Place(*row) for row in memory.db.execute("SELECT project, folder FROM places WHERE excluded IS NULL")]


def save_verdicts(memory: Memory, verdicts: dict[Place, Verdict]) -> None:
    rows = [(verdict.excluded, jsontext.dumps(verdict.clients), *place) for place, verdict in verdicts.items()]
    memory.db.executemany("UPDATE places SET excluded = ?, clients = ? WHERE project = ? AND folder = ?", rows)


def clients_of(memory: Memory, projects: Sequence[str]) -> set[str]:
    """The clients of any place of these projects."""
    query = f"SELECT DISTINCT clients FROM places WHERE project IN {LIST} AND clients IS NOT NULL"
    rows = memory.db.execute(query, (jsontext.dumps(projects),))
    return {client for (clients,) in rows for client in jsontext.loads(clients)}


def projects_with_clients(memory: Memory) -> list[str]:
    return [project for (project,) in memory.db.execute("SELECT DISTINCT project FROM places WHERE clients != '[]'")]


def project_ids(memory: Memory) -> list[str]:
    return [project for (project,) in memory.db.execute("SELECT DISTINCT project FROM places")]


def branch_of(memory: Memory, project: str) -> str:
    """The branch of the project's last session."""
    query = "SELECT branch FROM sessions WHERE project = ? ORDER BY ended DESC LIMIT 1"
    row = memory.db.execute(query, (project,)).fetchone()
    return row[0] if row else ""


def sessions_behind_walls(memory: Memory, projects: Sequence[str], also: Sequence[Place]) -> set[int]:
    """The rows of the sessions that were ever in an excluded place, in one of these projects, or in one of `also`."""
    query = f"""SELECT session FROM places CROSS JOIN visits ON place = places.id
        WHERE excluded OR project IN {LIST}"""
    rows = {row for (row,) in memory.db.execute(query, (jsontext.dumps(projects),))}
    query = "SELECT session FROM places CROSS JOIN visits ON place = places.id WHERE project = ? AND folder = ?"
    return rows | {row for place in also for (row,) in memory.db.execute(query, place)}
