"""`status`."""

from typer import Context

from memkit.capture import catch_up
from memkit.cli import console, options
from memkit.cli.invocation import open_notes
from memkit.folder.files import display_path
from memkit.report import status, team_work
from memkit.report.status import Status, Stranded
from memkit.text import clock
from memkit.text.clip import count

_CAPTURE_SECONDS = 2
_MOST_REPEATED = 5
_MOST_STRANDED = 20


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{number:,} {name}" for name, number in counts.items()) or "none"


def _notes_line(facts: Status) -> str:
    active = f"{sum(facts.notes.values()):,} active"
    if facts.notes:
        by_type = ", ".join(f"{name}: {number:,}" for name, number in facts.notes.items())
        active += f" ({by_type})"
    return f"Notes:     {active}; {facts.to_review:,} waiting for `memkit review`"


def _sessions_line(facts: Status) -> str:
    sessions = facts.sessions
    left = "nothing"
    if sessions.items:
        left = f"{count(sessions.items, 'item')} in {count(sessions.waiting, 'session')}"
    return f"Sessions:  {sessions.captured:,} captured; {left} left to learn from"


def _stranded_lines(stranded: list[Stranded]) -> list[str]:
    if not stranded:
        return []
    lines = [
        f"Stranded:  {count(len(stranded), 'note')} of folders that have gone, which no brief shows. "
        "To move one, run `memkit update ID --scope project` in its project."
    ]
    lines += [f"  {note.id}: {note.title} ({display_path(note.folder)})" for note in stranded[:_MOST_STRANDED]]
    if len(stranded) > _MOST_STRANDED:
        lines.append("  `memkit status --json` lists them all.")
    return lines


def _lines(facts: Status) -> list[str]:
    added = facts.characters
    repeats = sum(note.since_saved for note in facts.repeated)
    lines = [
        _notes_line(facts),
        _sessions_line(facts),
        f"Repeated:  {count(repeats, 'time')} after the note was saved",
    ]
    for note in facts.repeated[:_MOST_REPEATED]:
        lines.append(f"  {note.title}: said {note.repeats + 1} times, {note.since_saved} since saved. {note.advice}")
    lines.append(f"Guards:    {facts.guards.active:,} active; fired: {_counts(facts.guards.fired)}")
    lines.append(
        f"Context:   {added.brief:,} characters in this folder's brief; hooks added "
        f"{added.per_session:,} per session over {count(added.sessions, 'session')} in {status.RECENT_DAYS} days"
    )
    reach = facts.delivery
    lines.append(
        f"Here:      {count(reach.in_brief, 'note')} in the brief, {reach.on_map:,} under its topics, "
        f"{reach.unreachable:,} not delivered"
    )
    lines += _stranded_lines(facts.stranded)
    if facts.client:
        lines.append(f"Client:    {facts.client}")
    if facts.last_sync:
        lines.append(f"Synced:    {count(clock.days_since(facts.last_sync), 'day')} ago ({facts.last_sync})")
    return lines + [f"Problem:   {problem}" for problem in facts.problems]


def status_command(ctx: Context, as_json: options.Json = False) -> None:
    """Show whether it is working: what is known, what waits, what had to be repeated, and what it costs.

    Example: memkit status
    """
    view = open_notes(ctx)
    catch_up.if_writable(view, _CAPTURE_SECONDS)
    facts = status.gather(view)
    of_team = team_work.find(view)
    lines = _lines(facts) + [f"Team:      {text}" for text in of_team]
    console.report(as_json, {**facts.to_json(), "team": of_team}, lines)
