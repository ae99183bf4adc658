"""Fetching a newer memkit from where this one came, and going back if it does not work."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from memkit.errors import MemkitError
from memkit.folder import git
from memkit.folder.files import display_path
from memkit.hosts import plugins
from memkit.store.memory import Memory

from . import program, record
from .program import Origin, ProgramError

_PULL_SECONDS = 300
_GIT_SECONDS = 30


def _has_upstream(origin: Origin) -> bool:
    if not os.path.exists(os.path.join(origin.source, ".git")):  # a folder inside some other repository is no clone
        return False
    return bool(git.ask(origin.source, "rev-parse", "@{upstream}", seconds=_GIT_SECONDS))


def refuse_for_plugin(memory: Memory, origin: Origin) -> None:
    """A host's copy of the plugin never changes, and only the host can fetch a newer one."""
    for one in record.load_all(memory):
        if advice := plugins.how_to_update(one.host, one.root, origin.source):
            raise MemkitError(advice)


def describe_source(origin: Origin) -> str:
    """Refuses a source that has gone, since the only other place to look would be the package's name."""
    if not origin.has_source:
        problem = "There is no record of where memkit was installed from."
        if origin.source:
            problem = f"memkit was installed from {display_path(origin.source)}, which has gone."
        raise MemkitError(
            f"{problem} Nothing was changed.\n"
            "Install it from a new clone, wheel or git URL as its README says, then run `memkit upgrade` again."
        )
    if os.path.isfile(origin.source):
        return f"{display_path(origin.source)} (for a newer wheel, install that one and run this again)"
    if os.path.isdir(origin.source) and not _has_upstream(origin):
        return f"{display_path(origin.source)} (as it stands, since it has no branch to pull from)"
    return display_path(origin.source)


@contextmanager
def _pulled(origin: Origin) -> Iterator[None]:
    """A clone goes back too if the upgrade fails, since a repair would install from it."""
    if not _has_upstream(origin):
        yield
        return
    before = git.ask(origin.source, "rev-parse", "HEAD", seconds=_GIT_SECONDS) or "HEAD"
    pull = git.run("-C", origin.source, "pull", "--quiet", "--ff-only", "--no-rebase", seconds=_PULL_SECONDS)
    if not pull.ok:
        raise MemkitError(
            f"git could not pull in {display_path(origin.source)}:\n{pull.errors.strip()}\n"
            "Nothing was changed. Put that right, then run `memkit upgrade` again."
        )
    try:
        yield
    except BaseException:
        git.run("-C", origin.source, "reset", "--quiet", "--keep", before, seconds=_GIT_SECONDS)
        raise


def run(origin: Origin, flags: list[str]) -> str:
    """Returns the new program's report on the hosts, for which it is given these flags."""
    reached_hosts = False
    try:
        with _pulled(origin), program.restored_on_failure(origin):
            program.install(origin)
            reached_hosts = True
            return program.update_hosts(origin, *flags)
    except ProgramError as error:
        if reached_hosts:
            with suppress(ProgramError):  # a host that refuses the old program too was not changed by the new one
                program.update_hosts(origin)
        raise MemkitError(f"{error}\nThe upgrade failed, and the memkit that you had is still installed.") from error
