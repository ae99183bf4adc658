"""The fixed choices by which notes are sorted, and the forms of a scope."""

from enum import IntEnum
from typing import Literal, get_args

Status = Literal["active", "proposed", "superseded", "archived"]
Maturity = Literal["tentative", "established", "confirmed"]
NoteClass = Literal["user", "feedback", "project", "reference"]
GuardMode = Literal["remind", "ask", "block"]

STATUSES: tuple[Status, ...] = get_args(Status)
MATURITIES: tuple[Maturity, ...] = get_args(Maturity)
CLASSES: tuple[NoteClass, ...] = get_args(NoteClass)
GUARD_MODES: tuple[GuardMode, ...] = get_args(GuardMode)
PRIVATE_CLASSES: tuple[NoteClass, ...] = ("user", "feedback")
RULE_TYPES = ("correction", "preference")

GLOBAL = "global"
PROJECT = "project:"  # followed by the project's id
CLIENT = "client:"  # followed by the client's name
TEAM = "team:"  # followed by a checkout's path. Its `.memkit/` notes are indexed under this scope.

ALWAYS = "always"  # the topic of the rules that bear on every task or reply
TEAM_TOPIC = "team-notes"  # a repository's shared notes cannot be filed, so the map has them here


class Tier(IntEnum):
    """The order in which notes earn room in the brief, by what a miss costs."""

    PRINCIPLE = 0
    ALWAYS = 1
    RECENT = 2  # said in the last two weeks
    RULE = 3  # other corrections and preferences
    FACT = 4  # other decisions, facts and patterns
    UNVOUCHED = 5  # imported or unconfirmed


def scope_width(scope: str) -> int:
    """Global is wider than a client, and a client wider than a project."""
    if scope == GLOBAL:
        return 2
    if scope.startswith(CLIENT):
        return 1
    return 0
