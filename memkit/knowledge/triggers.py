"""What in a note makes a hook look at it: its terms, paths, topics, guard, rejected options and links."""

import re

from memkit.folder.guard import Guard
from memkit.folder.kinds import GLOBAL, TEAM_TOPIC
from memkit.folder.note import Note
from memkit.knowledge import topics
from memkit.store.headings import Phrases
from memkit.store.note_index import Trigger
from memkit.text import globs, jsontext, markdown, words

_BODY_CHARS = 20_000
_BODY_TERMS = 200
_NAME_TERMS = 4  # the most in the name of an option
_LIST_ENTRY = r"(?m)^(?:[-*]|#{3,}|\d+\.) +(.+)"
_END_OF_NAME = r":|\.\*\*|, | \(| [-–—] | (?:was|were|is|because)\b"
_END_OF_CHOICE = r"(?i), | (?:not|never|over|instead|rather) "


def phrases_of(note: Note) -> Phrases:
    title = words.terms(note.title)
    cues = [terms for terms in map(words.terms, note.cues) if terms]
    body = list(dict.fromkeys(words.terms(note.body[:_BODY_CHARS])))[:_BODY_TERMS]
    parts = [set(part) for part in (title, *cues, body)]
    named = set(title).union(*cues)
    central = sorted(term for term in named if sum(term in part for part in parts) > 1)
    return Phrases(title, cues, body, central)


def _option_names(section: str) -> list[str]:
    entries = re.findall(_LIST_ENTRY, section) or re.split(r"\n|; |\. ", section)
    return [re.split(_END_OF_NAME, entry)[0].strip("*`. ") for entry in entries]


def turned_down(note: Note) -> list[str]:
    """The options that a decision or a piece of research passed over, by the names that open their entries."""
    sections = markdown.sections(note.body)
    names = []
    for heading, text in sections.items():
        if "alternative" in heading or heading in ("ruled out", "considered options"):
            names += _option_names(text)
    if not names:
        return []
    choice_in_title = re.split(_END_OF_CHOICE, note.title)[0]
    choice_in_body = sections.get("decision outcome", "").partition("\n")[0].partition("because")[0]
    chosen = set(words.terms(f"{choice_in_title} {choice_in_body}"))
    return [name for name in names if name and not set(words.terms(name)) <= chosen]


def _names_a_thing(terms: list[str]) -> bool:
    return len(terms) <= _NAME_TERMS and any(term not in words.GENERIC for term in terms)


def _of_guard(guard: Guard) -> list[Trigger]:
    from memkit.text import shell  # few notes have a guard

    value = jsontext.dumps(guard.to_json())
    found = []
    for pattern in guard.command:
        for program, *_ in shell.commands(pattern)[:1]:
            found.append(Trigger("command", program.lower(), value))
    if guard.requires:
        found.append(Trigger("requires", "", value))
    elif guard.path or guard.content:
        found += [Trigger("write", globs.key_of_pattern(pattern), value) for pattern in guard.path or ["*"]]
    return found


def _of_verdict(note: Note) -> list[Trigger]:
    """The key is the date after which the note waits for the person's verdict. It is empty if it waits already."""
    if note.status == "proposed" or note.maturity == "tentative" or (note.guard and note.guard.proposed_mode):
        return [Trigger("verdict", "", "")]
    if note.review_after:
        return [Trigger("verdict", note.review_after, "")]
    return []


def of(note: Note) -> list[Trigger]:
    found = [Trigger("path", globs.key_of_pattern(pattern), pattern) for pattern in note.paths]
    names = [TEAM_TOPIC] if note.belongs_to_team else topics.names_in(note)
    found += [Trigger("topic", name, "") for name in names]
    found += _of_verdict(note)
    if note.scope != GLOBAL:
        found += [Trigger("exception", id, "") for id in note.supersedes]
    if note.revises:
        found.append(Trigger("revision", note.revises, ""))
    if note.status == "proposed" and note.user_backed:
        said = "that it no longer holds" if note.proposed_status else f'"{note.title}"'
        found += [Trigger("proposal", id, said) for id in note.supersedes]
    for terms in map(words.terms, turned_down(note)):
        if _names_a_thing(terms):
            found.append(Trigger("turned down", terms[0], " ".join(terms)))
    if note.guard:
        # Only a confirmed guard does more than remind. A team's arrives with the mode that the person confirmed.
        confirmed = note.belongs_to_team or note.maturity == "confirmed"
        found += _of_guard(note.guard if confirmed else note.guard.with_mode("remind"))
    return found
