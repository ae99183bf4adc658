"""What in a note makes a hook look at it: its paths, guard and rejected options, or being a proposal."""

from __future__ import annotations

from memkit.knowledge.note import Note, guard_values
from memkit.text import globs, jsontext, shell, words


def turned_down(note: Note) -> list[str]:
    """The options that a decision or a piece of research passed over, by the names that open their entries."""
    if "## " not in note.body:
        return []
    import re

    from memkit.knowledge import notefile

    names, sections = [], notefile.sections(note.body)
    for heading, text in sections.items():
        if "alternative" in heading or heading in ("ruled out", "considered options"):
            entries = re.findall(r"(?m)^(?:[-*]|#{3,}|\d+\.) +(.+)", text) or re.split(r"\n|; |\. ", text)
            names += [
                re.split(r":|\.\*\*|, | \(| [-–—] | (?:was|were|is|because)\b", entry)[0].strip("*`. ")
                for entry in entries
            ]
    chosen = sections.get("decision outcome", "").partition("\n")[0].partition("because")[0]
    kept = set(words.terms(f"{re.split(r'(?i), | (?:not|never|over|instead|rather) ', note.title)[0]} {chosen}"))
    return [name for name in names if name and not set(words.terms(name)) <= kept]


def _names_a_thing(terms: list[str]) -> bool:
    return 0 < len(terms) <= 4 and any(term not in words.GENERIC for term in terms)


def of(note: Note, *, confirmed: bool) -> list[tuple[str, str, str]]:
    """Each trigger's kind, look-up key and value. Only a confirmed guard does more than remind."""
    found = [("path", globs.key_of_pattern(pattern), pattern) for pattern in note.listed("paths")]
    if note.status == "proposed" and note.meta.get("user_backed"):
        wish = "that it no longer holds" if note.meta.get("proposed_status") else f'"{note.title}"'
        found += [("proposal", id, f"{note.scope}\n{wish}") for id in note.listed("supersedes")]
    found += [
        ("turned down", terms[0], " ".join(terms))
        for terms in map(words.terms, turned_down(note))
        if _names_a_thing(terms)
    ]
    guard = note.guard
    value = jsontext.dumps({**guard, "mode": guard.get("mode", "remind") if confirmed else "remind"})

    found += [
        ("command", command[0], value)
        for pattern in guard_values(guard, "command")
        for command in shell.commands(pattern)[:1]
    ]
    if "requires" in guard:
        found.append(("requires", "", value))
    elif guard.keys() & {"path", "content"}:
        found += [("write", globs.key_of_pattern(pattern), value) for pattern in guard_values(guard, "path") or ["*"]]
    return found
