"""`map`, `decisions`, `changelog` and `routines`: the facts that the skills start from."""

from typing import Annotated

from typer import Argument, Context, Option

from memkit.access.filters import Filters
from memkit.capture import catch_up
from memkit.capture.routines import Routine
from memkit.cli import console, options
from memkit.cli.invocation import open_notes
from memkit.folder.files import display_path
from memkit.folder.projects import project_label
from memkit.report import changelog, decisions, project_map, routines
from memkit.text import clock
from memkit.text.clip import clip, count

_CAPTURE_SECONDS = 5
_MOST_ENTRIES = 40  # sessions or commits of one project, in plain output
_MOST_CHANGED_FILES = 5
_PART_CHARS = 1200
_DECISION_CHARS = 1500
_SHORT_ID_CHARS = 8


def _part_lines(part: project_map.Part) -> list[str]:
    note = part.shown.note
    lines = [console.headline(part.shown), f"  paths: {', '.join(note.paths)}"]
    lines.append(console.indented(clip(note.body, _PART_CHARS)))
    if part.gone:
        lines.append(f"DRIFT: gone: {', '.join(part.gone)}")
    if part.changed:
        examples = ", ".join(part.changed[:_MOST_CHANGED_FILES])
        lines.append(f"DRIFT: {count(len(part.changed), 'file')} changed since, such as {examples}")
    return [*lines, ""]


def map_command(ctx: Context, as_json: options.Json = False) -> None:
    """Show this project's map, what has drifted, and the folders that it does not cover.

    Example: memkit map
    """
    found = project_map.gather(open_notes(ctx))
    lines = [text for part in found.parts for text in _part_lines(part)] or ["This project has no map yet."]
    unmapped = ", ".join(f"{folder} ({number})" for folder, number in found.unmapped.items())
    lines.append(f"Files not on the map: {unmapped or 'none'}")
    console.report(as_json, {"parts": [part.to_json() for part in found.parts], "unmapped": found.unmapped}, lines)


def _decision_lines(decision: decisions.Decision, *, with_reasons: bool) -> list[str]:
    note = decision.shown.note
    mark = "REOPENS " if decision.reopened else ""
    lines = [f"{mark}{note.first_stated} {console.headline(decision.shown)}".strip()]
    for other in decision.chain:
        if other.id != note.id:
            lines.append(f"  {other.status}: {other.title} ({other.first_stated}, {other.id})")
    if with_reasons:
        lines += [f'  said: "{entry.sentence or entry.quote}"' for entry in note.evidence if entry.quote]
        lines += [console.indented(clip(note.body, _DECISION_CHARS)), ""]
    return lines


def decisions_command(
    ctx: Context,
    about: Annotated[list[str] | None, Argument(metavar="WORDS", help="A subject, or the outline of a plan.")] = None,
    as_json: options.Json = False,
) -> None:
    """List this project's decisions; with words, explain those that they touch, and which they reopen.

    Example: memkit decisions move the queue to Redis
    """
    subject = " ".join(about or [])
    found = decisions.gather(open_notes(ctx), subject)
    lines = [text for decision in found for text in _decision_lines(decision, with_reasons=bool(subject))]
    nothing = "No decision is recorded on that." if subject else "No decisions are recorded here."
    console.report(as_json, {"results": [decision.to_json() for decision in found]}, lines or [nothing])


def _session_lines(session: changelog.SessionEntry) -> list[str]:
    lines = [f"session {session.date} {session.session[:_SHORT_ID_CHARS]} {session.branch}".strip()]
    lines += [f"  asked: {text}" for text in session.asked]
    if session.concluded:
        lines.append(f"  ended: {session.concluded}")
    if session.files:
        lines.append(f"  files: {', '.join(session.files)}")
    return lines


def _log_lines(log: changelog.ProjectLog) -> list[str]:
    lines = [f"# {project_label(log.project)}"]
    for decision in log.decisions:
        mark = " (unconfirmed)" if decision.maturity == "tentative" else ""
        lines.append(f"decision {decision.date}{mark}: {decision.title}. {decision.why}".strip())
    for session in log.sessions[-_MOST_ENTRIES:]:
        lines += _session_lines(session)
    lines += [f"commit {commit.date} {commit.commit}: {commit.subject}" for commit in log.commits[-_MOST_ENTRIES:]]
    earlier = len(log.sessions[:-_MOST_ENTRIES]) + len(log.commits[:-_MOST_ENTRIES])
    if earlier:
        lines.append(f"({earlier:,} earlier entries are left out; use --until.)")
    return [*lines, ""]


def changelog_command(
    ctx: Context,
    since: options.Since = "7d",
    until: options.Until = None,
    project: options.ProjectFilter = None,
    everyone: Annotated[bool, Option("--everyone", help="All authors' commits, not only yours.")] = False,
    as_json: options.Json = False,
) -> None:
    """Join the sessions, decisions and commits of a period, by project.

    Example: memkit changelog --since 14d --project .
    """
    filters = Filters(project=project, since=options.date(since), until=options.date(until))
    view = open_notes(ctx)
    catch_up.if_writable(view, _CAPTURE_SECONDS)
    logs = changelog.gather(view, filters, everyone=everyone)
    lines = [text for log in logs for text in _log_lines(log)]
    data = {"since": filters.since, "projects": [log.to_json() for log in logs]}
    console.report(as_json, data, lines or [f"Nothing since {filters.since}."])


def _print_routines(found: list[Routine], subject: str, as_json: bool) -> None:
    results, lines = [], []
    for routine in found:
        last = clock.date_of(max(routine.sessions.values()))
        keys = {"ref": routine.ref, "project": routine.project, "steps": routine.steps, "commands": routine.commands}
        results.append({**keys, "sessions": len(routine.sessions), "last": last})
        lines.append(f"[{routine.ref}] {' → '.join(routine.steps)} ({len(routine.sessions)} sessions, last {last})")
        lines += [f"  $ {command}" for command in routine.commands]
    advice = " Try without words." if subject else ""
    console.report(as_json, {"results": results}, lines or [f"No such sequence has come up in two sessions.{advice}"])


def routines_command(
    ctx: Context,
    about: Annotated[list[str] | None, Argument(help="Only those about these words.")] = None,
    project: options.ProjectFilter = ".",
    draft: Annotated[
        str | None, Option(help="Instead, draft a skill of this name from the note whose id is given.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """List the sequences of commands that recur across sessions, or turn a saved one into a skill.

    Example: memkit routines release publish
    """
    subject = " ".join(about or [])
    view = open_notes(ctx)
    catch_up.if_writable(view, _CAPTURE_SECONDS)
    if draft is None:
        _print_routines(routines.about(view, subject, Filters(project=project)), subject, as_json)
        return
    path = routines.draft_skill(view, draft, subject)
    text = f"Drafted {display_path(path)}. It works once its folder is in the host's skills folder."
    console.report(as_json, {"path": path}, [text])
