"""The brief: as many titles as the budget holds, the most important first. It states facts and gives no orders."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable

from memkit.access.view import View, project_label
from memkit.recall import reminders
from memkit.text import jsontext
from memkit.text.clip import count, line, units

HOST_LIMIT = 9900  # hosts cut hook output at 10,000 UTF-16 units (Claude Code) or 10,240 bytes (Kiro)
TITLE_CHARS = 320
MAP_CHARS = 800
_OPENING = "[memkit] What this user has said and decided before. `memkit show WORDS OF A TITLE` gives the reasons."
_SECTIONS = {
    "principle": "Principles, by which the user judges work:",
    "project": "In this project:",
    "global": "In every project:",
    "tentative": "Unconfirmed (inferred, not stated by the user):",
}
_RULES = ("principle", "correction", "preference")


class Brief:
    def __init__(self, text: str, shown: list[sqlite3.Row], left_out: list[sqlite3.Row]) -> None:
        self.text, self.shown, self.left_out = text, shown, left_out


def applicable(view: View, condition: str = "1") -> list[sqlite3.Row]:
    """The active notes of this place, in the order in which they earn room."""
    query = f"""SELECT id, type, title, scope, maturity, origin, topic, coalesce(said, label) AS label
        FROM notes LEFT JOIN (
            SELECT key, 'the user has since said ' || substr(max(value), instr(max(value), char(10)) + 1)
                || ', which waits for them to confirm' AS said
            FROM triggers WHERE kind = 'proposal'
            AND substr(value, 1, instr(value, char(10)) - 1) IN (SELECT value FROM json_each(:scopes)) GROUP BY key
        ) ON key = id
        WHERE status = 'active' AND scope IN (SELECT value FROM json_each(:scopes)) AND {condition}
        ORDER BY type != 'principle', maturity = 'tentative', weight + 0.1 * (scope != 'global') DESC, id"""
    return view.memory.db.execute(query, {"scopes": jsontext.dumps(view.scopes)}).fetchall()


def _section(row: sqlite3.Row) -> str:
    if row["maturity"] == "tentative":
        return "tentative"
    return "principle" if row["type"] == "principle" else "global" if row["scope"] == "global" else "project"


def entry(row: sqlite3.Row) -> str:
    return f"- {line(row['title'], TITLE_CHARS)}" + (f" ({row['label']})" if row["label"] else "")


def _fit(
    view: View, rows: list[sqlite3.Row], room: int, size: Callable[[str], int]
) -> tuple[list[str], list[sqlite3.Row], list[sqlite3.Row]]:
    """Whole entries under their headings; then the rows that went in, and those that did not."""
    headings = {**_SECTIONS, "project": f"In this project ({line(project_label(view.project.id), 100)}):"}
    sections: dict[str, list[str]] = {name: [] for name in headings}
    number = 0
    for row in rows:
        name = _section(row)
        lines = [entry(row)] if sections[name] else [headings[name], entry(row)]
        room -= sum(size(text) + 1 for text in lines)
        if room < 0:
            break
        sections[name] += lines
        number += 1
    return [text for lines in sections.values() for text in lines], rows[:number], rows[number:]


def budget(view: View) -> int:
    return int(min(view.config["brief_chars"], HOST_LIMIT))


def compose(view: View, facts: list[str], size: Callable[[str], int] = units) -> Brief:
    """`facts` are closing lines, which take at most a third of the budget. `size` measures as the host does."""
    limit, rows = budget(view), applicable(view)
    closing: list[str] = []
    for fact in facts:
        if size("\n".join([*closing, fact])) <= limit // 3:
            closing.append(fact)
    room = limit - size("\n".join([_OPENING, *closing]))
    if room < 0 or not (rows or closing):
        return Brief("", [], rows)
    lines, shown, left_out = _fit(view, rows, room, size)
    if left_out:
        reserve = min(MAP_CHARS, room // 3)
        lines, shown, left_out = _fit(view, rows, room - reserve, size)
        lines += _map(left_out, reserve - 1, size)
    return Brief("\n".join([_OPENING, *lines, *closing]), shown, left_out)


def changes(view: View, now: Brief, known: dict[str, str], facts: list[str], size: Callable[[str], int]) -> str:
    """What a resumed session lacks of the brief that it would get now. All of it, if the changes do not fit."""
    fresh = [row for row in now.shown if known.get(row["id"]) != reminders.fingerprint(row["title"])]
    holding = {row["id"] for row in (*now.shown, *now.left_out)}
    query = "SELECT title, scope, status FROM notes WHERE id IN (SELECT value FROM json_each(?)) AND title IS NOT NULL"
    gone = view.memory.db.execute(query, (jsontext.dumps(list(known.keys() - holding)),)).fetchall()
    lines = _fit(view, fresh, 2 * HOST_LIMIT, size)[0]
    lines += [reminders.withdrawn(row) for row in gone if view.sees_scope(row["scope"])]
    text = "\n".join(["[memkit] Changed since this session's brief:", *lines, *facts]) if lines or facts else ""
    return text if size(text) <= budget(view) else now.text


def _map(rows: list[sqlite3.Row], room: int, size: Callable[[str], int]) -> list[str]:
    """One line that says what the rest is about, the largest topics first."""
    topics: dict[str, int] = {}
    for row in rows:
        topics[row["topic"]] = topics.get(row["topic"], 0) + 1
    opening = f"{count(len(rows), 'more note')}, by topic (`memkit list --topic TOPIC` opens one): "
    closing = "and the others in `memkit list --here`."
    named = ""
    for topic in sorted(filter(None, topics), key=lambda topic: (-topics[topic], topic)):
        if size(f"{opening}{named}{topic} {topics[topic]}, {closing}") > room:
            break
        named += f"{topic} {topics.pop(topic)}, "
    text = opening + named + closing if topics else f"{opening}{named[:-2]}."
    text = text if named else f"{count(len(rows), 'more note')}: `memkit list --here`."
    return [text] if size(text) <= room else []


def for_subagent(view: View) -> str:
    """The rules alone: a subagent has one task, and cannot ask the user."""
    opening = "[memkit] This user's standing rules:"
    rows = applicable(view, "maturity != 'tentative'")
    rows.sort(key=lambda row: row["type"] not in _RULES)
    room, lines = min(view.config["subagent_chars"], HOST_LIMIT) - units(opening), []
    for row in rows:
        room -= units(entry(row)) + 1
        if room < 0:
            break
        lines.append(entry(row))
    return "\n".join([opening, *lines]) if lines else ""
