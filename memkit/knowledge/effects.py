"""What the person's verdict on a note would do, in plain words. It is read off the plan that `confirm` carries out."""

import shlex
from typing import NamedTuple

from memkit.access.view import View
from memkit.folder.guard import PATTERN_KEYS, Guard
from memkit.folder.kinds import ALWAYS, CLIENT, GLOBAL, RULE_TYPES, GuardMode
from memkit.folder.note import Note
from memkit.folder.projects import scope_label
from memkit.knowledge import confinement, exceptions, principles, topics, verdicts
from memkit.knowledge.verdicts import Confirmation
from memkit.text.clip import line

_REASON_CHARS = 300
_SAVES = ("add", "propose", "update")
_STOCK_REASONS = ("", "the user said so", "no new quote")  # what the journal has when the agent gave none
_WHAT_A_MODE_DOES: dict[GuardMode, str] = {
    "remind": "only remind the agent, and stop nothing",
    "ask": "ask you before a matching call",
    "block": "block matching calls",
}
_HOW_IT_IS_ASKED = {
    "title": "reword it",
    "scope": "change where it applies",
    "guard": "change its guard",
    "paths": "change the files that it applies to",
    "cues": "change when it is recalled",
    "topics": "change its topics",
    "review after": "change its review date",
    "body": "change its text",
}


class Difference(NamedTuple):
    what: str  # title, status, scope, guard, body and so on
    before: str  # empty where there was none
    after: str


class Effect(NamedTuple):
    summary: str  # what is asked of the person, as in "The agent wants to retire this rule"
    because: str  # a clause, or empty where no reason is known
    if_confirmed: list[str]  # sentences
    if_rejected: str
    differences: list[Difference]
    mode: GuardMode | None  # to confirm it with, for `if_confirmed` to come true
    command: str  # that confirms it so

    @property
    def headline(self) -> str:
        if not self.because:
            return f"{self.summary}."
        return f"{self.summary}, because {self.because}."

    def to_json(self) -> dict[str, object]:
        differences = [difference._asdict() for difference in self.differences]
        return {"headline": self.headline, **self._asdict(), "differences": differences}


def _noun(note: Note) -> str:
    if note.type in RULE_TYPES:
        return "rule"
    if note.type in ("principle", "decision"):
        return note.type
    return "note"


def _where(scope: str) -> str:
    if scope == GLOBAL:
        return "in every project"
    if scope.startswith(CLIENT):
        return f"in the projects of the client {scope.removeprefix(CLIENT)}"
    return f"in {scope_label(scope)}"


def guard_text(guard: Guard | None) -> str:
    if not guard:
        return ""
    keys = [f"{key} {', '.join(getattr(guard, key))}" for key in PATTERN_KEYS if getattr(guard, key)]
    return f"{guard.mode}: {'; '.join(keys)}"


def _aspects(note: Note) -> dict[str, str]:
    return {
        "title": note.title,
        "type": note.type,
        "status": note.status,
        "scope": scope_label(note.scope),
        "guard": guard_text(note.guard),
        "paths": ", ".join(note.paths),
        "cues": ", ".join(note.cues),
        "topics": ", ".join(topics.names_in(note)),
        "review after": note.review_after,
        "body": note.body.strip(),
    }


def differences(before: Note, after: Note) -> list[Difference]:
    old, new = _aspects(before), _aspects(after)
    return [Difference(what, old[what], new[what]) for what in old if old[what] != new[what]]


def _retires(plan: Confirmation) -> bool:
    return plan.note.status == "archived"


def _superseded(plan: Confirmation) -> list[Note]:
    """The notes that go out of use, with the one that the proposal is a version of first."""
    found = [old for old in plan.replaced if not exceptions.is_exception(plan.note, old)]
    return sorted(found, key=lambda old: old.id != plan.note.revises)


def _excepted(plan: Confirmation) -> list[Note]:
    return [old for old in plan.replaced if exceptions.is_exception(plan.note, old)]


def _plan_differences(note: Note, plan: Confirmation) -> list[Difference]:
    if note.status != "proposed":
        return differences(note, plan.note)
    earlier = [*_superseded(plan), *_excepted(plan)]
    if not earlier:
        return [Difference("status", "", plan.note.status)]
    if _retires(plan):
        return differences(earlier[0], earlier[0]._replace(status="archived", guard=None))
    return differences(earlier[0], plan.note)


def _revision_summary(old: Note, new: Note) -> str:
    changed = [difference.what for difference in differences(old, new)]
    requests = []
    if ALWAYS in topics.names_in(old) and ALWAYS not in topics.names_in(new):
        requests.append(f"take it out of `{ALWAYS}`")
        changed.remove("topics")
    if "scope" in changed:
        requests.append(f"make it apply {_where(new.scope)}")
        changed.remove("scope")
    if old.guard and not new.guard:
        requests.append("remove its guard")
        changed.remove("guard")
    if new.guard and not old.guard:
        requests.append("give it a guard")
        changed.remove("guard")
    requests += [_HOW_IT_IS_ASKED[what] for what in changed if what in _HOW_IT_IS_ASKED]
    if not requests:
        return f"The agent wants to save this {_noun(old)} again, saying the same"
    return f"The agent wants to revise this {_noun(old)}: {' and '.join(requests)}"


def _proposal_summary(note: Note, plan: Confirmation) -> str:
    superseded = _superseded(plan)
    if note.conflict and superseded:
        return f"This version of the {_noun(note)} competes with the one in use"
    if note.conflict:
        return f"This {_noun(note)} is out of use until you decide"
    if _retires(plan):
        return f"The agent wants to retire this {_noun(note)}"
    if len(superseded) > 1:
        return f"The agent wants this {_noun(note)} to replace {len(superseded)} notes"
    if superseded and note.revises:
        return _revision_summary(superseded[0], plan.note)
    if superseded:
        return f"The agent wants this {_noun(note)} to replace an earlier one"
    if plan.replaced:
        return f"The agent wants to make an exception {_where(plan.note.scope)}"
    if note.proposed_scope:
        return f"The agent wants this client's {_noun(note)} to apply {_where(plan.note.scope)}"
    return f"The agent proposes a new {_noun(note)}"


def _summary(note: Note, plan: Confirmation, mode: GuardMode | None) -> str:
    reason = verdicts.reason_to_judge(note)
    if reason == "proposal":
        return _proposal_summary(note, plan)
    if mode:
        return f"The agent wants this {_noun(note)}'s guard to {_WHAT_A_MODE_DOES[mode]}"
    if reason == "due for review":
        return f"This {_noun(note)} was due for another look on {note.review_after}"
    if reason == "tentative" and note.imported:
        return f"This {_noun(note)} was imported, and you have not vouched for it"
    if reason == "tentative":
        return f"The agent inferred this {_noun(note)}, and no words of yours back it"
    return f"This {_noun(note)} is {note.status}"


def _because(view: View, note: Note, plan: Confirmation) -> str:
    """The person's own words come first. The agent's reason is marked as its claim."""
    if note.conflict:
        return f"it was {note.conflict}"
    if verdicts.reason_to_judge(note) not in ("proposal", "guard"):
        return ""
    clauses = []
    inherited = [entry for old in plan.replaced for entry in old.evidence]
    if said := [entry for entry in note.evidence if entry.verified and entry not in inherited]:
        clauses.append(f'you said "{line(said[-1].sentence or said[-1].quote, _REASON_CHARS)}"')
    saves = [change for change in view.notes.history(note) if change.author == "agent" and change.action in _SAVES]
    if own_words := [change.reason for change in saves if change.reason not in _STOCK_REASONS]:
        clauses.append(f'it says "{line(own_words[-1], _REASON_CHARS)}"')
    return " and ".join(clauses)


def _guard_sentences(plan: Confirmation, before: list[Note]) -> list[str]:
    guard = plan.note.guard
    if _retires(plan):
        guard = None
    patterns = guard_text(guard and guard.with_mode("remind"))
    lost = [old.guard for old in before if old.guard and guard_text(old.guard.with_mode("remind")) != patterns]
    if guard and lost:
        earlier = " and ".join(f"({guard_text(old)})" for old in lost)
        return [f"The guard changes from {earlier} to ({guard_text(guard)}), and will {_WHAT_A_MODE_DOES[guard.mode]}."]
    sentences = [f"The guard ({guard_text(old)}) is switched off." for old in lost]
    if guard:
        sentences.append(f"Its guard ({guard_text(guard)}) will {_WHAT_A_MODE_DOES[guard.mode]}.")
    return sentences


def _exception_sentence(plan: Confirmation, old: Note) -> str:
    subject = f'"{old.title}"'
    if old.guard:
        subject += ", with its guard,"
    return f"{subject} stops applying {_where(plan.note.scope)}, and still holds elsewhere."


def _if_confirmed(view: View, note: Note, plan: Confirmation) -> list[str]:
    if verdicts.lacks_room(view, note, plan.replaced):
        return [f"Nothing, until you retire a principle: {principles.MOST_ACTIVE} are active, which is the limit."]
    after = plan.note
    superseded = [old for old in _superseded(plan) if old.status == "active"]
    if _retires(plan):
        sentences = [f'The agent is no longer told "{old.title}".' for old in superseded]
        return [*sentences, *_guard_sentences(plan, superseded)] or ["Nothing changes: it is out of use already."]
    sentences = [f"It applies {_where(after.scope)}, as confirmed by you."]
    if confinement.leaves(view, after.scope, view.walls.owners(note.scope)):
        sentences.append("It leaves the client's projects, so it shows in other work too.")
    sentences += [f'It takes the place of "{old.title}".' for old in superseded if old.title != after.title]
    sentences += [_exception_sentence(plan, old) for old in _excepted(plan)]
    was_pinned = any(ALWAYS in topics.names_in(old) for old in superseded)
    if was_pinned and ALWAYS not in topics.names_in(after):
        sentences.append(f"It leaves `{ALWAYS}`, so a session may start without it.")
    if after.type == "principle":
        sentences.append("As a principle, it comes first at the start of a session.")
    sentences += _guard_sentences(plan, superseded)
    if after.review_after != note.review_after:
        sentences.append(f"It comes up again after {after.review_after}.")
    return sentences


def _if_rejected(view: View, note: Note, plan: Confirmation) -> str:
    if verdicts.reason_to_judge(note) == "guard":
        mode = verdicts.require_guard(note).mode
        return f"The {_noun(note)} stays, and its guard will {_WHAT_A_MODE_DOES[mode]}."
    if note.status == "proposed" and plan.replaced:
        return "The proposal is dropped, and what is in use stays as it is."
    if note.status == "proposed":
        return "The proposal is dropped."
    sentences = [f"The {_noun(note)} is retired, and the agent is no longer told it."]
    if note.guard:
        sentences.append("Its guard is switched off.")
    sentences += [f'"{old.title}" applies there again.' for old in exceptions.hidden_by(view.memory, note)]
    return " ".join(sentences)


def of(view: View, note: Note) -> Effect:
    """For any of the person's own notes, and so for all that `verdicts.waiting` lists."""
    mode = None
    if note.guard and not note.proposed_status:
        mode = note.guard.proposed_mode
    plan = verdicts.plan_confirmation(view, note, mode)
    command = f"memkit confirm {shlex.quote(note.id)}"
    if mode:
        command += f" --guard {mode}"
    return Effect(
        summary=_summary(note, plan, mode),
        because=_because(view, note, plan),
        if_confirmed=_if_confirmed(view, note, plan),
        if_rejected=_if_rejected(view, note, plan),
        differences=_plan_differences(note, plan),
        mode=mode,
        command=command,
    )
