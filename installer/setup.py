"""Installing into hosts and uninstalling from them, as plans."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from memkit.errors import MemkitError
from memkit.folder.files import display_path
from memkit.folder.moved_home import SHARED_RECORD
from memkit.hosts import NAMES, plugins
from memkit.hosts.host import Host
from memkit.store import installs, journal, requirements
from memkit.store.memory import Memory

from . import editable, hosts, launcher, record, repair, shipped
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
    requirements.check()
    plan = Plan(memory, SHARED_RECORD, memory.root)
    launcher.install(plan)
    repair.install(plan)
    editable.install(plan, [shipped.signals()])
    return plan


def plan_folder(memory: Memory, installer: Installer, folder: str, options: Options, *, retry: str = "") -> Plan:
    """Installing into one folder of one host."""
    plan = Plan(memory, installer.host.name, folder)
    installer = hosts.for_folder(plan.host, folder)
    with _naming_the_retry(retry or f"memkit install --target {plan.host}"):
        editable.install(plan, installer.editable_files(memory))
        installer.install(plan, options)
    plan.record.active = True
    return plan


def plan_install(memory: Memory, chosen: list[Installer], options: Options) -> list[Plan]:
    plans = [_plan_shared(memory)]
    for installer in chosen:
        plans.append(plan_folder(memory, installer, _folder(installer.host), options))
    return plans


def plan_reinstall(memory: Memory) -> list[Plan]:
    """Install again in every folder that memkit is in. Each keeps the options that it was installed with."""
    plans = [_plan_shared(memory)]
    for one in installed(memory):
        if gone := plugins.describe_if_gone(one.host, one.root):
            plans[0].advice.append(gone)
        elif os.path.isdir(one.root):
            plans.append(plan_folder(memory, hosts.load(one.host), one.root, Options(), retry="memkit upgrade"))
        else:
            plans[0].advice.append(f"{display_path(one.root)} has gone, so memkit was not installed there again.")
    return plans


def _is_outdated(memory: Memory, installation: record.Record) -> bool:
    if not os.path.isdir(installation.root) or plugins.describe_if_gone(installation.host, installation.root):
        return False
    try:
        return bool(plan_folder(memory, hosts.load(installation.host), installation.root, Options()).changes)
    except MemkitError:
        return True  # the upgrade will name the cause


def left_outdated(memory: Memory, plans: list[Plan]) -> list[str]:
    """What to say of the other folders that memkit is installed in, if they have an older version's files."""
    planned = {(plan.host, plan.root) for plan in plans}
    others = [one for one in installed(memory) if (one.host, one.root) not in planned]
    outdated = [describe_folder(one.host, one.root) for one in others if _is_outdated(memory, one)]
    if not outdated:
        return []
    return [f"Warning: memkit's files are out of date in {', '.join(outdated)}. Run `memkit upgrade`."]


def _folders_to_uninstall(memory: Memory, target: str | None) -> list[tuple[str, str]]:
    """Pairs of a host's name and its folder. With a target, only the folder that this host now uses.

    Folders with no record are included, since settings that were copied from another machine may hold memkit's hooks.
    """
    recorded = [(one.host, one.root) for one in installed(memory)]
    if target is None and recorded:
        present = [installer.host for installer in hosts.every() if _is_present(installer.host)]
        return list(dict.fromkeys([*recorded, *((host.name, _folder(host)) for host in present)]))
    return [(installer.host.name, _folder(installer.host)) for installer in choose(target)]


def describe_folder(host: str, folder: str) -> str:
    return f"{hosts.load(host).host.title} ({display_path(folder)})"


def that_found_memkit(plans: list[Plan]) -> list[Plan]:
    """Of the plans for uninstalling, those whose folder has memkit in it."""
    return [plan for plan in plans if plan.was_installed or plan.changes]


def left_installed(memory: Memory, plans: list[Plan]) -> list[str]:
    """What to say of the folders that these plans do not uninstall from."""
    planned = {(plan.host, plan.root) for plan in plans}
    left = [describe_folder(one.host, one.root) for one in installed(memory) if (one.host, one.root) not in planned]
    if not left:
        return []
    return [f"memkit stays installed in {', '.join(left)}. `memkit uninstall` with no --target takes it out of all."]


def plan_uninstall(memory: Memory, target: str | None) -> list[Plan]:
    retry = "memkit uninstall"
    if target:
        retry += f" --target {target}"
    plans = []
    for host, folder in _folders_to_uninstall(memory, target):
        installer = hosts.for_folder(host, folder)
        plan = Plan(memory, host, folder)
        with _naming_the_retry(retry):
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
    for plan in plans:
        for check in plan.final_checks:
            plan.advice += check()


def _record_in_journal(memory: Memory, plan: Plan) -> None:
    was_installed = installs.is_installed(memory, plan.host)
    if plan.record.active:
        if not was_installed or plan.root not in installs.installed_folders(memory, plan.host):
            installs.record_install(memory, plan.host, plan.root)
    elif was_installed and all(other.host != plan.host for other in installed(memory)):
        installs.record_uninstall(memory, plan.host)


def later_steps(memory: Memory) -> list[str]:
    """The last lines of an install. They offer to import every host's own memory, not only the chosen hosts'."""
    steps = []
    for installer in hosts.every():
        steps += installer.import_advice(installs.host_folders(memory, installer.host.name))
    steps.append("`memkit doctor` checks that it all works.")
    return steps
