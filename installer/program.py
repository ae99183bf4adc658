"""Putting the program itself in place: at first, for an upgrade, and again when its Python has gone.

This file must run where memkit cannot. It imports only the standard library, and works on Python 3.9.
`memkit install` keeps a copy of it in `bin/`, which repairs memkit when it is run as a script.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal, NamedTuple

OLDEST_PYTHON = "3.11"
_OLDEST_SQLITE = "3.27"
ORIGIN_FILE = "origin.json"  # beside the copy of this file
OWN_MARK = "made-for-memkit"  # in an environment that holds nothing else, and so may be made afresh
# Fails unless the hooks, the command line and the libraries that they load later are all there.
SOUNDNESS_TEST = "import memkit.hooks.main, memkit.cli.app, memkit.cli.setup, frontmatter, jinja2, yaml"
# Fails on a Python whose SQLite `memkit install` would refuse, so that another is looked for.
_PYTHON_TEST = """
import ssl, sqlite3, sys
db = sqlite3.connect(":memory:")
db.execute("CREATE VIRTUAL TABLE trial USING fts5 (text, tokenize='unicode61 remove_diacritics 2')")
db.execute("SELECT * FROM json_each('[]')")
sys.exit(sys.version_info < (3, 11))
"""
_PYTHON_NAME = re.compile(r"python(3(\.\d+)?)?(\.exe)?")
_PROBE_SECONDS = 60
# Where installers put programs, which a shell's PATH may lack.
_FOLDERS_IN_HOME = (".local/bin", ".cargo/bin", ".pyenv/versions/*/bin")
_FOLDERS_ON_MACOS = ("opt/homebrew/bin", "usr/local/bin", "Library/Frameworks/Python.framework/Versions/*/bin")
_PACKAGE_FOLDERS = ("memkit", "memkit-*.dist-info")

# What looks after the environment. With "pip" it is the user's own, and may hold other programs.
Manager = Literal["script", "pipx", "uv", "pip"]


class ProgramError(Exception):
    """The message names the cause and the next step."""


class Origin(NamedTuple):
    """How memkit was installed."""

    manager: Manager
    source: str  # a folder, a wheel or a URL, and never a package's name. Empty if it is not known.
    python: str  # the environment's
    packages: str = ""  # the folder that holds the package
    editable: bool = False

    @property
    def environment(self) -> Path:
        return Path(self.python).parent.parent

    @property
    def has_source(self) -> bool:
        return "://" in self.source or os.path.exists(self.source)


def data_folder() -> Path:
    data = os.environ.get("XDG_DATA_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".local/share"
    return Path(data, "memkit")


def python_in(environment: Path) -> str:
    if os.name == "nt":
        return str(environment / "Scripts/python.exe")
    return str(environment / "bin/python")


def own_environment(source: str) -> Origin:
    return Origin("script", source, python_in(data_folder() / "venv"))


def _works(*command: str, seconds: float | None = _PROBE_SECONDS) -> bool:
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=seconds)
    except (OSError, subprocess.TimeoutExpired):
        return False
    return done.returncode == 0


def run(what: str, *command: str, variables: dict[str, str] | None = None) -> str:
    """Returns what the command printed. Its messages are shown only if it fails."""
    try:
        done = subprocess.run(
            command, env={**os.environ, **(variables or {})}, capture_output=True, encoding="utf-8", errors="replace"
        )
    except OSError as error:
        raise ProgramError(f"Could not {what}: {command[0]}: {error.strerror}.") from error
    if done.returncode:
        raise ProgramError(f"Could not {what}:\n{(done.stdout + done.stderr).strip()}")
    return done.stdout


def _program_folders() -> list[str]:
    found = [folder for pattern in _FOLDERS_IN_HOME for folder in Path.home().glob(pattern)]
    if sys.platform == "darwin":
        found += [folder for pattern in _FOLDERS_ON_MACOS for folder in Path("/").glob(pattern)]
    return [*filter(os.path.isabs, os.get_exec_path()), *map(str, found)]


def _find_tool(name: str) -> str | None:
    tool = shutil.which(name, path=os.pathsep.join(_program_folders()))
    if tool and _works(tool, "--version"):
        return tool
    return None


def _is_suitable(python: str) -> bool:
    return _works(python, "-I", "-c", _PYTHON_TEST)


def _suitable_pythons() -> Iterator[str]:
    candidates = [sys.executable]
    for folder in _program_folders():
        with suppress(OSError):
            names = filter(_PYTHON_NAME.fullmatch, os.listdir(folder))
            candidates += [os.path.join(folder, name) for name in sorted(names, reverse=True)]
    if os.name == "nt" and shutil.which("py"):
        candidates.append("py")
    return filter(_is_suitable, dict.fromkeys(candidates))


def _what_to_install() -> str:
    if sys.platform == "darwin":
        how = "Run `brew install python`, or use the installer at https://www.python.org/downloads/"
    elif os.name == "nt":
        how = "Run `winget install Python.Python.3.13`"
    else:
        how = "Install your system's package of it, such as `python3.12` with `python3.12-venv`"
    return (
        f"memkit needs Python {OLDEST_PYTHON} or later, with ssl and with SQLite {_OLDEST_SQLITE} or later "
        f"(FTS5 and JSON). This is {sys.version.split()[0]}, and no Python was found that has all of that.\n"
        f"{how}, or install uv (https://docs.astral.sh/uv/), which fetches a Python by itself.\n"
        "Then run this command again."
    )


def _make_environment(folder: Path) -> None:
    problem = _what_to_install()
    for python in _suitable_pythons():
        if _works(python, "-I", "-m", "venv", "--clear", str(folder), seconds=None):  # minutes, on a busy machine
            return
        problem = (
            f"{python} could not make a virtual environment in {folder}.\n"
            "On Debian and Ubuntu, run `sudo apt install python3-venv`. Then run this command again."
        )
    uv = _find_tool("uv")
    if not uv:
        raise ProgramError(problem)
    shutil.rmtree(folder, ignore_errors=True)
    try:
        run("get a Python from uv", uv, "venv", "--seed", "--no-project", f"--python=>={OLDEST_PYTHON}", str(folder))
    except ProgramError as error:
        raise ProgramError(f"{error}\n{problem}") from error


def _has_pip(python: str) -> bool:
    return _works(python, "-E", "-P", "-m", "pip", "--version")  # -P fails on a Python that is too old


def prepare(folder: Path) -> str:
    """Make this virtual environment, unless it works as it is. Returns its Python."""
    python = python_in(folder)
    if not (_is_suitable(python) and _has_pip(python)):
        _make_environment(folder)
    return python


def _pip_commands(origin: Origin, requirement: list[str]) -> list[list[str]]:
    if origin.manager == "script":
        prepare(origin.environment)
        (origin.environment / OWN_MARK).touch()
    elif not _has_pip(origin.python) and (uv := _find_tool("uv")):
        return [[uv, "pip", "install", "--python", origin.python, "--reinstall-package", "memkit", *requirement]]
    pip = [origin.python, "-E", "-P", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if os.path.isdir(origin.source):
        return [[*pip, *requirement]]
    # From anything but a folder, pip skips a version that it already has. The second command adds new libraries.
    return [[*pip, "--force-reinstall", "--no-deps", *requirement], [*pip, *requirement]]


def _install_commands(origin: Origin) -> list[list[str]]:
    requirement = [origin.source]
    if origin.editable:
        requirement.insert(0, "--editable")
    if origin.manager in ("script", "pip"):
        return _pip_commands(origin, requirement)
    tool = _find_tool(origin.manager)
    if not tool:
        raise ProgramError(f"memkit was installed with {origin.manager}, which does not run. Put it on your PATH.")
    is_new = not os.path.exists(origin.python)
    if origin.manager == "uv":
        options = ["--reinstall-package", "memkit"]
        if is_new:
            options += ["--force", f"--python=>={OLDEST_PYTHON}"]
        return [[tool, "tool", "install", *options, *requirement]]
    options = ["--force"]
    if is_new:
        python = next(_suitable_pythons(), None)
        if not python:
            raise ProgramError(_what_to_install())
        options += ["--python", python]
    return [[tool, "install", *options, *requirement]]


def install(origin: Origin) -> None:
    """Install from the source, and check that the result starts."""
    with tempfile.TemporaryDirectory() as scratch:
        # setuptools would otherwise build in the clone, and ship whatever an earlier build left there.
        settings = Path(scratch, "build.cfg")
        settings.write_text(f"[build]\nbuild_base = {scratch}/build\n[egg_info]\negg_base = {scratch}\n", "utf-8")
        variables = {"DIST_EXTRA_CONFIG": str(settings)}
        if origin.manager == "pipx":
            variables["PIPX_HOME"] = str(origin.environment.parent.parent)
        elif origin.manager == "uv":
            variables["UV_TOOL_DIR"] = str(origin.environment.parent)
        for command in _install_commands(origin):
            run(f"install memkit from {origin.source}", *command, variables=variables)
    run(f"start the memkit from {origin.source}", origin.python, "-E", "-P", "-c", SOUNDNESS_TEST)


def _package_folders(origin: Origin) -> list[Path]:
    return [folder for pattern in _PACKAGE_FOLDERS for folder in Path(origin.packages).glob(pattern)]


def _installed_folders(origin: Origin) -> list[Path]:
    if origin.manager == "pip":
        return _package_folders(origin)
    if origin.environment.exists():
        return [origin.environment]
    return []


@contextmanager
def restored_on_failure(origin: Origin) -> Iterator[None]:
    """The program stays in place meanwhile, so that open sessions keep their hooks."""
    with tempfile.TemporaryDirectory() as scratch:
        copies = {folder: Path(scratch, folder.name) for folder in _installed_folders(origin)}
        for folder, copy in copies.items():
            shutil.copytree(folder, copy, symlinks=True)
        try:
            yield
        except BaseException:
            for folder in _installed_folders(origin):
                shutil.rmtree(folder, ignore_errors=True)
            for folder, copy in copies.items():
                shutil.copytree(copy, folder, symlinks=True, dirs_exist_ok=True)
            raise


def update_hosts(origin: Origin, *flags: str) -> str:
    """Have the program that is now in place install itself again in every host. Returns what it printed."""
    command = [origin.python, "-E", "-P", "-X", "utf8", "-m", "memkit", "upgrade", "--hosts-only", *flags]
    return run("update the hosts", *command)


def _wheel_of_installed_files(origin: Origin) -> str:
    """For when the source has gone. The package is plain Python, so its installed files suit any interpreter."""
    folders = _package_folders(origin)
    if len(folders) != len(_PACKAGE_FOLDERS):
        raise ProgramError(
            f"memkit's files have gone, and so has {origin.source or 'their source'}.\n"
            "Clone memkit again, and run `python3 scripts/install.py` there. No note is lost."
        )
    package, metadata = folders
    paths = [path for path in package.rglob("*") if path.is_file() and path.suffix != ".pyc"]
    paths += [metadata / name for name in ("METADATA", "WHEEL", "entry_points.txt")]
    names = [path.relative_to(origin.packages).as_posix() for path in paths]
    record = f"{metadata.name}/RECORD"
    wheel = data_folder() / f"{metadata.stem}-py3-none-any.whl"
    wheel.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(wheel, "w") as archive:
        for name in names:
            archive.writestr(name, Path(origin.packages, name).read_bytes())
        archive.writestr(record, "".join(f"{name},,\n" for name in [*names, record]))
    return str(wheel)


def repair(origin: Origin) -> str:
    """Make the environment afresh.

    If it is the user's own, or its pipx or uv no longer runs, it is left alone and memkit gets one of its own.
    """
    if not origin.has_source:
        origin = origin._replace(source=_wheel_of_installed_files(origin), editable=False)
    if origin.manager == "pip" or (origin.manager != "script" and not _find_tool(origin.manager)):
        origin = own_environment(origin.source)
    print(f"Repairing memkit from {origin.source} ...", file=sys.stderr)
    with restored_on_failure(origin):
        shutil.rmtree(origin.environment, ignore_errors=True)
        install(origin)
    return update_hosts(origin)


def _main() -> None:
    here = Path(__file__).absolute().parent
    os.environ["MEMKIT_HOME"] = str(here.parent)
    for name in ("MEMKIT_MOVED_PYTHON", "MEMKIT_MOVED_PACKAGES"):  # the launcher's, for the Python that has gone
        os.environ.pop(name, None)
    stored = json.loads((here / ORIGIN_FILE).read_bytes())
    for key in ("source", "python", "packages"):
        stored[key] = os.path.expanduser(stored[key])
    try:
        report = repair(Origin(**stored))
    except (ProgramError, OSError) as error:
        sys.exit(str(error))
    print(f"memkit is repaired.\n{report}", end="")


if __name__ == "__main__":
    _main()
