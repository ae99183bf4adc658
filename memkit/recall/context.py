"""All that one prompt or tool hook adds to the agent's context, within the host's limit."""

from collections.abc import Sequence

from memkit.access.headings import Heading
from memkit.access.view import View
from memkit.hosts.host import Limit
from memkit.knowledge import building
from memkit.recall import match, reminders
from memkit.store import usage
from memkit.store.session_state import SessionState


class Context:
    def __init__(self, view: View, state: SessionState, limit: Limit) -> None:
        self._view = view
        self._state = state
        self._limit = limit
        self._texts: list[str] = []

    @property
    def text(self) -> str:
        return "\n".join(filter(None, self._texts))

    def _left(self) -> Limit:
        return self._limit._replace(size=self._limit.size - self._limit.measure(self.text) - 1)

    def _complete_brief(self) -> None:
        from memkit.recall import brief

        whole = brief.compose(self._view, [], self._limit)
        parts = brief.missing_parts(self._view, whole, self._state.known_notes(), self._limit)
        self._state.record_brief_completed(whole.titles, parts, has_map=whole.has_map)

    def add_rest_of_brief(self) -> None:
        """Add the next part of a brief that was partial or too long for one hook. Each comes once in a context."""
        if self._state.brief_is_partial() and building.is_complete(self._view):
            self._complete_brief()
        rest = self._state.take_rest_of_brief()
        usage.record_context(self._view.memory, self._view.session, rest, [])
        self._texts.append(rest)

    def add_changed_keep_file(self) -> None:
        """Add the person's instructions on what to keep, if this context lacks their latest version and it fits."""
        memory = self._view.memory
        signature = memory.keep_file_signature()
        if signature == self._state.keep_file_told():
            return
        from memkit.knowledge import keeping

        text = keeping.passage(memory) or keeping.WITHDRAWN
        if self._limit.measure(text) <= self._left().size:
            self._state.record_keep_file_told(signature)
            usage.record_context(memory, self._view.session, text, [])
            self._texts.append(text)

    def add_reminders(self, notes: Sequence[Heading], facts: Sequence[str] = ()) -> None:
        self._texts.append(reminders.deliver(self._view, self._state, notes, facts, self._left()))

    def add_topics(self, names: list[str]) -> None:
        if names:
            from memkit.recall import topic_hints

            self._texts.append(topic_hints.deliver(self._view, self._state, names, self._left()))


def topics_about(view: View, state: SessionState, text: str, bar: match.Bar) -> list[str]:
    """The topics that a text is about. There are none unless this session's brief had a map."""
    if not text or not state.brief_has_map():
        return []
    from memkit.recall import topic_hints

    return topic_hints.matching(view, text, bar)
