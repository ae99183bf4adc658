"""Installing into hosts and uninstalling from them, as plans."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from memkit.errors import MemkitError
from memkit.folder.moved_home import SHARED_RECORD
from memkit.hosts import NAMES
from memkit.hosts.host import Host
from memkit.store import installs, journal
from memkit.store.memory import Memory

from . import editable, hosts, launcher, record, shipped
from .hosts import Installer, Options
from .plan import Plan


def _folder(host: Host) -> str:
    return host.folders()[0]


def _is_present(host: Host) -> bool:
    return os.path.isdir(_folder(host)) or shutil.which(host.program) is not None


def choose(target: str | None) -> list[Installer]:
    """The host that is named, or else all that are on this machine."""
    choices = " or ".join(f"--target {name}" for name in NAMES)
    if target is None:
        found = [installer for installer in hosts.every() if _is_present(installer.host)]
        if not found:
            raise MemkitError(f"No host was found on this machine. Name one with {choices}.")
        return found
    if target.lower() not in NAMES:
        raise MemkitError(f"`{target}` is not a host that memkit knows. Use {choices}.")
    return [hosts.load(target.lower())]


def installed(memory: Memory) -> list[record.Record]:
    """The record of each host folder that memkit is installed in."""
    return [one for one in record.load_all(memory) if one.active and one.host in NAMES]


@contextmanager
def _naming_the_retry(command: str) -> Iterator[None]:
    try:
        yield
    except MemkitError as error:
        raise MemkitError(f"{error}\nNothing was changed. Then run `{command}` again.") from error


def _plan_shared(memory: Memory) -> Plan:
    """What every host needs in the memory folder."""
    plan = Plan(memory, SHARED_RECORD, memory.root)
    launcher.install(plan)
    editable.install(plan, [shipped.signals()])
    return plan


def plan_folder(memory: Memory, installer: Installer, folder: str, options: Options) -> Plan:
    """Installing into one folder of one host."""
    plan = Plan(memory, installer.host.name, folder)
    with _naming_the_retry(f"memkit install --target {plan.host}"):
        editable.install(plan, installer.editable_files(memory))
        installer.install(plan, options)
    plan.record.active = True
    return plan


def plan_install(memory: Memory, chosen: list[Installer], options: Options) -> list[Plan]:
    plans = [_plan_shared(memory)]
    for installer in chosen:
        plans.append(plan_folder(memory, installer, _folder(installer.host), options))
    return plans


def plan_uninstall(memory: Memory, chosen: list[Installer]) -> list[Plan]:
    plans = []
    for installer in chosen:
        plan = Plan(memory, installer.host.name, _folder(installer.host))
        with _naming_the_retry(f"memkit uninstall --target {plan.host}"):
            installer.uninstall(plan)
            editable.uninstall(plan, installer.editable_files(memory))
        plan.record.active = False
        plans.append(plan)
    return plans


def apply(memory: Memory, plans: list[Plan]) -> None:
    if not os.path.isdir(memory.root) and not any(plan.changes for plan in plans):
        return  # uninstalling what was never installed makes no memory folder
    memory.require_writable()
    journal.refresh(memory)
    for plan in plans:
        plan.apply()
        _record_in_journal(memory, plan)


def _record_in_journal(memory: Memory, plan: Plan) -> None:
    was_installed = installs.is_installed(memory, plan.host)
    if plan.record.active:
        if not was_installed or plan.root not in installs.installed_folders(memory, plan.host):
            installs.record_install(memory, plan.host, plan.root)
    elif was_installed and all(other.host != plan.host for other in installed(memory)):
        installs.record_uninstall(memory, plan.host)


def next_steps(memory: Memory, chosen: list[Installer]) -> list[str]:
    """What to tell the user after installing. Any host's own memory is worth importing, chosen or not."""
    steps = [f"Next: {installer.next_step}" for installer in chosen]
    for installer in hosts.every():
        steps += installer.import_advice(installs.host_folders(memory, installer.host.name))
    steps.append("`memkit doctor` checks that it all works.")
    return steps
