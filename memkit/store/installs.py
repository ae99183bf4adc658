"""Which hosts memkit is installed in, as the journal records it."""

from memkit import hosts
from memkit.folder import files
from memkit.folder.moved_home import moved
from memkit.store import former_homes, journal
from memkit.store.memory import Memory


def installed_folders(memory: Memory, host: str) -> list[str]:
    return [event.details["root"] for event in journal.events(memory, "installed", host)]


def host_folders(memory: Memory, host: str) -> list[str]:
    """The host's folders, and any other that memkit was installed into: a hook may lack another host's variables.

    One in a former home is taken for the same folder in this home, so that a copy does not capture for its original.
    """
    installed = installed_folders(memory, host)
    for old_home in reversed(former_homes.every(memory)):  # a home inside another comes first
        installed = [moved(folder, old_home, files.home()) for folder in installed]
    return list(dict.fromkeys([*hosts.load(host).folders(), *installed]))


def is_installed(memory: Memory, host: str) -> bool:
    query = "SELECT kind FROM events WHERE kind IN ('installed', 'uninstalled') AND key = ? ORDER BY rowid DESC"
    last = memory.db.execute(query, (host,)).fetchone()
    return bool(last and last[0] == "installed")


def record_install(memory: Memory, host: str, folder: str) -> None:
    journal.record(memory, "installed", [host], root=folder)


def record_uninstall(memory: Memory, host: str) -> None:
    journal.record(memory, "uninstalled", [host])


def first_install_time(memory: Memory) -> str:
    installs = journal.events(memory, "installed")
    return installs[0].time if installs else ""
