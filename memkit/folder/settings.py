"""The settings of config.yaml, with their defaults."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple


class Settings(NamedTuple):
    exclude: Sequence[str] = ()
    hosts: Sequence[str] = ()  # the default, every host, is filled in on loading
    aliases: Mapping[str, str] = MappingProxyType({})
    clients: Mapping[str, Sequence[str]] = MappingProxyType({})
    sync_clients: Sequence[str] = ()
    learn_from_headless: bool = False
    learn_from_apps: bool | None = None  # who types in apps built on a host's SDK: the person, scripts, or not yet said
    brief_chars: int = 18_000
    subagent_chars: int = 1500
    start_line: bool = True
    remind_to_save: bool = True
    auto_learn: bool = True
    learn_at_items: int = 5
    learn_after_hours: int = 24
    learn_batches_per_session: int = 1
    learn_batches_per_day: int = 3
    claim_minutes: int = 30
    auto_upkeep: bool = True
    stale_days: int = 60
    auto_dream: bool = True
    dream_after_hours: int = 24
    dream_after_sessions: int = 5

    # These two are about the file, and cannot be set in it.
    ignored: Sequence[str] = ()  # a message for each key that is no setting
    broken: str = ""  # why the file cannot be read, when these are the last settings that could


KEYS = [name for name in Settings._fields if name not in ("ignored", "broken")]
