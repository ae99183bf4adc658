"""The captured sessions, and their items, that may be seen from one folder."""

from collections.abc import Sequence
from typing import Protocol, TypeVar

from memkit.access.filters import NO_FILTERS, Filters
from memkit.access.walls import Walls
from memkit.errors import MemkitError
from memkit.store import ranks, sessions
from memkit.store.memory import Memory
from memkit.store.ranks import Command, Promising, RankedItem, Sighting
from memkit.store.sessions import Hit, Session
from memkit.text.clip import line
from memkit.transcripts.items import Item, ItemKind

__all__ = ["Command", "Hit", "Promising", "RankedItem", "Session", "Sighting", "VisibleSessions"]

_ID_CHARS = 80


class _OfSession(Protocol):
    @property
    def session_row(self) -> int: ...


Row = TypeVar("Row", bound=_OfSession)


class VisibleSessions:
    def __init__(self, memory: Memory, walls: Walls) -> None:
        self._memory = memory
        self._walls = walls
        self._hidden: set[int] = set()
        self._hidden_as_of = -1  # the newest item when that was worked out

    def _hidden_rows(self) -> set[int]:
        newest = sessions.newest_item(self._memory)
        if newest != self._hidden_as_of:
            self._hidden = self._walls.hidden_sessions()
            self._hidden_as_of = newest
        return self._hidden

    def _visible_sessions(self, found: list[Session]) -> list[Session]:
        hidden = self._hidden_rows()
        return [session for session in found if session.row not in hidden]

    def _visible(self, found: list[Row]) -> list[Row]:
        hidden = self._hidden_rows()
        return [one for one in found if one.session_row not in hidden]

    def hidden_ids(self) -> set[str]:
        """For taking a hidden session's words out of a note that may itself be seen."""
        return {session.id for session in sessions.in_rows(self._memory, list(self._hidden_rows()))}

    # Sessions

    def find(self, filters: Filters = NO_FILTERS) -> list[Session]:
        """Newest first."""
        return [
            session
            for session in self._visible_sessions(sessions.newest_first(self._memory))
            if filters.allows_place(self._walls, session.project, session.cwd)
            and filters.allows_period(session.started, session.ended)
        ]

    def latest_here(self, limit: int) -> list[Session]:
        return self._visible_sessions(sessions.latest_of(self._memory, self._walls.names, limit))

    def in_rows(self, rows: Sequence[int]) -> dict[int, Session]:
        return {session.row: session for session in self._visible_sessions(sessions.in_rows(self._memory, rows))}

    def with_id(self, id: str) -> Session | None:
        starting = self._visible_sessions(sessions.starting_with(self._memory, id))
        return next((session for session in starting if session.id == id), None)

    def named(self, start: str) -> Session:
        """The session with this id, or the only one whose id starts so."""
        if exact := self.with_id(start):
            return exact
        found = self._visible_sessions(sessions.starting_with(self._memory, start))
        if len(found) == 1:
            return found[0]
        cause = f"{len(found)} sessions start with" if found else "No captured session has the id"
        raise MemkitError(f"{cause} `{line(start, _ID_CHARS)}`. `memkit sessions` lists the ids.")

    def count(self) -> int:
        return sessions.count(self._memory) - len(self._hidden_rows())

    def total_started_after(self, time: str) -> int:
        """The number of all sessions since then, hidden ones too."""
        return sessions.count(self._memory, time)

    # The items of a session, or around an item, that was handed out here

    def items(self, session: Session) -> list[Item]:
        return sessions.items_of(self._memory, session)

    def opening(self, session: Session) -> str:
        """The request that the session began with, if there was one."""
        first = sessions.first_item(self._memory, session, ["said", "plan", "script"])
        return first.text if first else ""

    def last_item(self, session: Session, kind: ItemKind) -> Item | None:
        return sessions.last_item(self._memory, session, kind)

    def item(self, id: int) -> Item:
        return sessions.item_at(self._memory, id)

    def item_before(self, id: int, kinds: Sequence[ItemKind]) -> Item | None:
        return sessions.item_before(self._memory, id, kinds)

    def newest_item_id(self) -> int:
        return sessions.newest_item(self._memory)

    # Items across sessions

    def hits(self, phrase: str) -> list[Hit]:
        return self._visible(sessions.hits(self._memory, phrase))

    def ranked_items(self) -> list[RankedItem]:
        return self._visible(ranks.newest_first(self._memory))

    def messages_with(self, normal: str) -> list[RankedItem]:
        return self._visible(ranks.messages_with(self._memory, normal))

    def in_apps_without_person(self, latest: int) -> list[Sighting]:
        return self._visible(ranks.in_apps_without_person(self._memory, latest))

    def shows_person(self, session: str) -> bool:
        return ranks.shows_person(self._memory, session)

    def promising(self, least_score: float, claimed_since: str, *, scripts: bool, apps: bool) -> list[Promising]:
        return self._visible(ranks.promising(self._memory, least_score, claimed_since, scripts=scripts, apps=apps))

    def sightings(self, ref: str) -> list[Sighting]:
        return self._visible(ranks.sightings(self._memory, ref))

    def recent_commands(self, session_count: int) -> list[Command]:
        return self._visible(ranks.recent_commands(self._memory, session_count))
