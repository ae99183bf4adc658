"""The fixed choices by which notes are sorted, and the forms of a scope."""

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
PROJECT = "project:"  # and the project's id
CLIENT = "client:"  # and the client's name
TEAM = "team:"  # and a checkout's path: the scope under which its `.memkit/` notes are indexed
