"""Telling, from what `memkit install` left in a memory folder, that its home was renamed, restored or copied."""

import os
import re

from memkit.folder import files
from memkit.text import jsontext

SHARED_RECORD = "memkit"  # the `host` of the install record that lists the memory folder's own files
_FIXED_ROOT = r'MEMKIT_HOME:-"(.*)"\}"'  # how the first release's launcher names the memory folder


def moved(path: str, old_home: str, new_home: str) -> str:
    """The same place in another home. A path outside the old one stays as it is."""
    if not files.inside(path, old_home):
        return path
    return new_home + path[len(old_home) :]


def _installed_folders(root: str) -> list[tuple[str, str]]:
    """The host and the folder of each record in `installed/`."""
    found = []
    for entry in files.entries(os.path.join(root, "installed")):
        try:
            record = jsontext.loads((files.read(entry.path) or b"").decode())
            found.append((str(record["host"]), str(record["root"])))
        except (OSError, ValueError, TypeError, KeyError):
            continue  # the installer names a damaged record
    return found


def homes_at_install(root: str) -> list[str]:
    """The other homes in which this memory folder was, when memkit was installed from it."""
    home = files.home()
    if not files.inside(root, home):
        return []
    inner = root[len(home) :]
    installed = _installed_folders(root)
    host_folders = [folder for host, folder in installed if host != SHARED_RECORD]
    found = []
    for host, old_root in installed:
        old_home = old_root.removesuffix(inner)
        if host != SHARED_RECORD or old_home in ("", home, old_root):
            continue
        if any(files.inside(folder, old_home) for folder in host_folders):
            found.append(old_home)
    return found


def _launcher_names(root: str, named: str) -> bool:
    try:
        launcher = files.read(os.path.join(root, "bin", "memkit-hook")) or b""
    except OSError:
        return False
    fixed = re.search(_FIXED_ROOT, os.fsdecode(launcher))
    return fixed is not None and re.sub(r"\\(.)", r"\1", fixed[1]) == named.replace(os.sep, "/")


def memory_folder(named: str) -> str:
    """The folder that MEMKIT_HOME stands for. After a move, the first release's launchers still name the old one."""
    home = files.home()
    if files.inside(named, home):
        return named
    parts = named.split(os.sep)
    for start in range(1, len(parts)):
        here = os.path.join(home, *parts[start:])
        if _launcher_names(here, named) and os.sep.join(parts[:start]) in homes_at_install(here):
            return here
    return named
