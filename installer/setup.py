"""Installing into a host and uninstalling from it, as plans."""

from __future__ import annotations

import json
from types import ModuleType

from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.store import installs, journal
from memkit.store.memory import Memory

from . import claude_code, editable, kiro, launcher
from .plan import Plan

HOSTS: dict[str, ModuleType] = {host.NAME: host for host in (claude_code, kiro)}


def choose(target: str | None) -> list[ModuleType]:
    if target is None:
        found = [host for host in HOSTS.values() if host.present()]
        if not found:
            raise MemkitError(
                f"No host was found on this machine. Name one with --target {' or --target '.join(HOSTS)}."
            )
        return found
    if target.lower() not in HOSTS:
        raise MemkitError(f"`{target}` is not a host that memkit knows. Use --target {' or --target '.join(HOSTS)}.")
    return [HOSTS[target.lower()]]


def installed(memory: Memory) -> list[Plan]:
    """An empty plan for each host folder that memkit is installed in."""
    plans = []
    for entry in sorted(files.entries(memory.path("installed")), key=lambda entry: entry.name):
        try:
            record = json.loads(files.read(entry.path) or b"")
        except ValueError as error:
            raise MemkitError(
                f"{display_path(entry.path)} is damaged. Delete it and run `memkit install` again."
            ) from error
        if record.get("active") and record["host"] in HOSTS:
            plans.append(Plan(memory, record["host"], record["root"]))
    return plans


def plan_shared(memory: Memory) -> Plan:
    """What every host needs in the memory folder."""
    plan = Plan(memory, "memkit", memory.root)
    launcher.install(plan)
    editable.install(plan, {"signals.yaml": files.read_text(files.packaged("templates", "signals.yaml"))})
    return plan


def plan_host(memory: Memory, host: ModuleType, verb: str, root: str = "", **options: bool) -> Plan:
    """`verb` is install or uninstall."""
    plan = Plan(memory, host.NAME, root or host.root())
    try:
        getattr(host, verb)(plan, **options)
    except MemkitError as error:
        raise MemkitError(
            f"{error}\nNothing was changed. Then run `memkit {verb} --target {host.NAME}` again."
        ) from error
    plan.record["active"] = verb == "install"
    return plan


def apply(memory: Memory, plans: list[Plan]) -> None:
    memory.require_writable()
    journal.refresh(memory)
    for plan in plans:
        plan.apply()
        known = [event["root"] for event in journal.events(memory, "installed", plan.host)]
        was_installed = installs.is_installed(memory, plan.host)
        if plan.record.get("active") and not (was_installed and plan.root in known):
            journal.record(memory, "installed", [plan.host], root=plan.root)
        elif was_installed and all(other.host != plan.host for other in installed(memory)):
            journal.record(memory, "uninstalled", [plan.host])
