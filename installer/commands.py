"""`install`, `uninstall`, `doctor` and `skills`."""

from __future__ import annotations

import json
import os
from dataclasses import asdict
from typing import Annotated, Any

from memkit.access.view import View
from memkit.capture import queue
from memkit.cli import console
from memkit.cli.capturing import capture_with_progress
from memkit.cli.options import Argument, Option
from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.knowledge import schemas
from memkit.store import installs, journal
from memkit.store.memory import Memory
from memkit.text.clip import count

from . import doctor as examining
from . import setup, tuning
from .plan import Plan

Target = Annotated[str | None, Option(help="claude-code or kiro. By default, every host that is found.")]
DryRun = Annotated[bool, Option("--dry-run", help="Show the plan and change nothing.")]
# What one batch costs besides its own text: the skill, the list of notes, and the commands written in reply.
_BATCH_OVERHEAD_TOKENS = 7000


def _steps(plans: list[Plan]) -> tuple[list[dict[str, Any]], list[str]]:
    steps = [step for plan in plans for step in plan.steps]
    data = [{"path": step.path, "verdict": step.verdict, "remark": step.remark} for step in steps]
    lines = [
        f"  {step.verdict:9} {display_path(step.path)}" + (f" ({step.remark})" if step.remark else "")
        for step in steps
        if step.verdict != "unchanged"
    ]
    return data, lines or ["  Nothing to change."]


def _history(view: View, *, backfill: bool) -> list[str]:
    config = display_path(view.memory.path("config.yaml"))
    exclusion = f"To keep a project out first, put `exclude: [~/its/folder]` in {config}."
    if not backfill:
        return [
            "Past sessions will be summarized a little at each session start, or at once by `memkit capture`.",
            exclusion,
        ]
    outcome = capture_with_progress(view)
    entries = queue.worth_judging(view, queue.waiting(view))
    lines = [*outcome.errors, f"Summarized {count(len(outcome.changed), 'session')}, with no model."]
    if entries:
        size = sum(len(json.dumps(queue.describe(view, entry), ensure_ascii=False)) for entry in entries)
        batches = size // queue.BATCH_CHARS + 1
        tokens = round(size // 4 + batches * _BATCH_OVERHEAD_TOKENS, -3)
        lines.append(
            f"{count(len(entries), 'item')} from your history may be worth learning. That happens only when you ask: "
            f"/memkit-learn takes one batch, best first. All {batches:,} would take "
            f"roughly {tokens:,} new tokens."
        )
    return [*lines, exclusion]


def _auto_memory(memory: Memory) -> list[str]:
    folders = [os.path.join(root, "projects") for root in installs.host_folders(memory, "claude-code")]
    return [
        f"Claude Code's auto memory has notes. To bring them in, as unconfirmed: memkit import {display_path(folder)}"
        for folder in folders
        if any(files.signatures(os.path.join(entry.path, "memory"), (".md",)) for entry in files.entries(folder))
    ]


def install(
    memory: Memory,
    target: Target = None,
    dry_run: DryRun = False,
    no_backfill: Annotated[bool, Option("--no-backfill", help="Leave past sessions for later.")] = False,
    default_agent: Annotated[
        bool, Option("--default-agent", help="Make `memkit` Kiro's default agent, for the V2 engine.")
    ] = False,
    as_json: console.Json = False,
) -> None:
    """Register the hooks, copy skills and steering, pre-approve the safe commands and summarize past sessions.

    Run it again after an upgrade; your edits are merged.

    Example: memkit install --target claude-code
    """
    chosen = setup.choose(target)
    plans = [
        setup.plan_shared(memory),
        *(setup.plan_host(memory, host, "install", default_agent=default_agent) for host in chosen),
    ]
    data, lines = _steps(plans)
    titles = " and ".join(host.TITLE for host in chosen)
    advice = [text for plan in plans for text in plan.advice]
    if not dry_run:
        view = console.open_view(memory)
        setup.apply(memory, plans)
        advice = [*_history(view, backfill=not no_backfill), *advice, *(f"Next: {host.NEXT}" for host in chosen)]
        advice += _auto_memory(memory)
        advice.append("`memkit doctor` checks that it all works.")
    heading = f"Installing for {titles} would do this:" if dry_run else f"Installed for {titles}:"
    console.report(as_json, {"dry_run": dry_run, "files": data, "advice": advice}, [heading, *lines, "", *advice])


def uninstall(memory: Memory, target: Target = None, dry_run: DryRun = False, as_json: console.Json = False) -> None:
    """Take memkit out of a host. Your knowledge, and any skill that you edited, stay.

    Example: memkit uninstall --target claude-code
    """
    plans = [setup.plan_host(memory, host, "uninstall") for host in setup.choose(target)]
    data, lines = _steps(plans)
    if not dry_run and (os.path.isdir(memory.root) or any(plan.changes for plan in plans)):
        setup.apply(memory, plans)
    heading = "Uninstalling would do this:" if dry_run else "Uninstalled:"
    closing = [
        *(text for plan in plans for text in plan.advice),
        f"Your knowledge stays in {display_path(memory.root)}.",
    ]
    console.report(as_json, {"dry_run": dry_run, "files": data}, [heading, *lines, *closing])


def doctor(memory: Memory, as_json: console.Json = False) -> None:
    """Check each link by really running the hooks, and name the fix for what is broken.

    Example: memkit doctor
    """
    checks = examining.examine(memory)
    lines = [
        f"{'ok  ' if check.ok else 'FAIL'} {check.name}: {check.detail}" + (f"\n     {check.fix}" if check.fix else "")
        for check in checks
    ]
    healthy = all(check.ok for check in checks)
    console.report(as_json, {"ok": healthy, "checks": list(map(asdict, checks))}, lines)
    raise SystemExit(0 if healthy else 1)


def _schemas(memory: Memory, names: set[str] | None) -> tuple[list[dict[str, Any]], list[str]]:
    loaded = schemas.load(memory)
    found = [
        {"name": name, **schema} for name, schema in sorted(loaded["skills"].items()) if not names or name in names
    ]
    lines = []
    for skill in found:
        lines.append(
            f"{skill['name']}: reads {', '.join(skill['reads']) or 'nothing'}; "
            f"writes {', '.join(skill['writes']) or 'nothing'}"
        )
        for name, owned in skill["types"].items():
            lines.append(f"  owns {name} ({owned['class']}, {owned['on_update']}): {', '.join(owned['fields'])}")
    return found, [*lines, *loaded["problems"]]


def skills(
    memory: Memory,
    action: Annotated[str, Argument(help="list, diff, reset or copy.")] = "list",
    name: Annotated[str | None, Argument(help="A skill or agent, or `steering`. By default, all.")] = None,
    target: Annotated[
        str | None, Option("--target", "--to", help="Only this host; for copy, the one that receives.")
    ] = None,
    source: Annotated[str | None, Option("--from", help="For copy: the host whose edits are copied.")] = None,
    as_json: console.Json = False,
) -> None:
    """Show the installed skills and their state schemas, and diff, reset or copy your edits to them.

    Example: memkit skills diff memkit-learn
    """
    if action not in ("list", "diff", "reset", "copy"):
        raise MemkitError(f"`{action}` is not an action. Use list, diff, reset or copy.")
    if action == "reset" and not name:
        raise MemkitError("Name what to reset, as in `memkit skills reset memkit-learn`.")
    if action == "copy" and not source:
        raise MemkitError("Name the host to copy from, as in `memkit skills copy --from claude-code --to kiro`.")
    journal.refresh(memory)
    chosen = tuning.find(memory, name, target) if setup.installed(memory) or action != "list" else []
    if action == "list":
        listed = [{"name": one.name, "host": one.plan.host, "path": one.path, "state": one.state} for one in chosen]
        declared, lines = _schemas(memory, {one.name for one in chosen} if name else None)
        edited = [f"{one.state:10} {display_path(one.path)}" for one in chosen]
        console.report(as_json, {"files": listed, "skills": declared}, [*edited, "", *lines])
    elif action == "diff":
        diffs = {one.path: diff for one in chosen if (diff := one.diff())}
        console.report(as_json, {"diffs": diffs}, list(diffs.values()) or ["No edits."])
    else:
        others = [one for one in chosen if one.plan.host != source]
        if not others:
            raise MemkitError("memkit is installed in no other host. Run `memkit install --target` for it first.")
        data, lines = _steps(
            tuning.reset(chosen) if action == "reset" else tuning.copy(tuning.find(memory, name, source), others)
        )
        console.report(as_json, {"files": data}, lines)
