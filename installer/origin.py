"""Where the running memkit came from, as its installer recorded it (PEP 610)."""

import json
import os
import sys
import sysconfig
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit

from memkit.folder.files import display_path
from memkit.text.jsontext import JsonObject

from .program import OWN_MARK, Manager, Origin

# The file that marks each manager's environment. One that is not named `memkit` belongs to another program.
_MARKS: dict[Manager, str] = {"pipx": "pipx_metadata.json", "uv": "uv-receipt.toml"}


def python() -> str:
    """The environment's Python. In a home that has moved, the launcher starts another and names this one."""
    return os.environ.get("MEMKIT_MOVED_PYTHON") or sys.executable


def _manager(environment: Path) -> Manager:
    for manager, mark in _MARKS.items():
        if environment.name == "memkit" and (environment / mark).exists():
            return manager
    if (environment / OWN_MARK).exists():
        return "script"
    return "pip"


def source_of(recorded: JsonObject) -> str:
    """What to give pip, to install from the same place again."""
    url = str(recorded.get("url", ""))
    if repository := recorded.get("vcs_info"):
        url = f"{repository['vcs']}+{url}"
        if revision := repository.get("requested_revision"):
            url += f"@{revision}"
    if folder := recorded.get("subdirectory"):
        return f"{url}#subdirectory={folder}"
    if url.startswith("file:"):
        from urllib.request import url2pathname

        return url2pathname(urlsplit(url).path)
    return url


def find() -> Origin:
    manager = _manager(Path(python()).parent.parent)
    try:
        installed = metadata.distribution("memkit")
    except metadata.PackageNotFoundError:
        return Origin(manager, "", python(), sysconfig.get_path("purelib"))
    recorded = json.loads(installed.read_text("direct_url.json") or "{}")
    editable = recorded.get("dir_info", {}).get("editable", False)
    return Origin(manager, source_of(recorded), python(), str(installed.locate_file("")), editable)


def to_json(origin: Origin) -> bytes:
    """Paths start from `~`, so that a copy of the home repairs itself and not its original."""
    portable = origin._replace(python=display_path(origin.python), packages=display_path(origin.packages))
    if os.path.isabs(origin.source):
        portable = portable._replace(source=display_path(origin.source))
    return json.dumps(portable._asdict(), indent=1).encode()
