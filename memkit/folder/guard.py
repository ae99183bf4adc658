"""A note's guard: what it watches for, and what it does then."""

from collections.abc import Sequence
from typing import NamedTuple

from memkit.folder.kinds import GuardMode
from memkit.text.jsontext import JsonObject

PATTERN_KEYS = ("command", "path", "content", "branch", "requires", "unless")


class Guard(NamedTuple):
    """The fields that hold patterns are named as their keys in a note's file."""

    command: Sequence[str] = ()
    path: Sequence[str] = ()
    content: Sequence[str] = ()
    branch: Sequence[str] = ()
    requires: Sequence[str] = ()
    unless: Sequence[str] = ()
    stated_mode: GuardMode | None = None
    proposed_mode: GuardMode | None = None  # a stronger mode that waits for the person
    written_as_lists: Sequence[str] = ()  # a key that holds one pattern is written back as it came

    @property
    def mode(self) -> GuardMode:
        return self.stated_mode or "remind"

    @property
    def stops_calls(self) -> bool:
        return self.mode != "remind"

    @property
    def has_only_exceptions(self) -> bool:
        """Whether it watches for nothing by itself, and only holds exceptions to add to another guard."""
        return not (self.command or self.path or self.content or self.requires)

    def with_mode(self, mode: GuardMode) -> "Guard":
        return self._replace(stated_mode=mode, proposed_mode=None)

    def without_proposed_mode(self) -> "Guard":
        return self._replace(proposed_mode=None)

    def downgrade_to_remind(self) -> "Guard":
        """Only the person can make a guard stop anything, so a stronger mode is kept as a proposal."""
        if self.stops_calls:
            return self._replace(stated_mode="remind", proposed_mode=self.mode)
        return self._replace(stated_mode="remind")

    def to_json(self) -> dict[str, object]:
        keys: dict[str, object] = {}
        for key in PATTERN_KEYS:
            patterns = getattr(self, key)
            if len(patterns) == 1 and key not in self.written_as_lists:
                keys[key] = patterns[0]
            elif patterns:
                keys[key] = list(patterns)
        if self.stated_mode:
            keys["mode"] = self.stated_mode
        if self.proposed_mode:
            keys["proposed_mode"] = self.proposed_mode
        return keys


def guard_from_json(keys: JsonObject) -> Guard:
    """The keys must have been checked already."""
    lists = {key: value for key, value in keys.items() if isinstance(value, list)}
    singles = {key: [value] for key, value in keys.items() if key in PATTERN_KEYS and key not in lists}
    return Guard(
        **lists,
        **singles,
        stated_mode=keys.get("mode"),
        proposed_mode=keys.get("proposed_mode"),
        written_as_lists=sorted(lists),
    )
