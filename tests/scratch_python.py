"""The interpreter that a test's launchers name: a virtual environment of its own, watched by `rig/witness.py`."""

import shutil
import site
import sysconfig
import tomllib
import venv
from pathlib import Path


class Python:
    def __init__(self, folder, source):
        venv.create(folder, symlinks=True)
        self.executable = str(folder / "bin/python")
        self._packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(folder)}))
        self._crashes = folder / "crashes"
        self._crashes.mkdir()
        (self._packages / "witness.py").symlink_to(Path(__file__).parent / "rig/witness.py")
        # The libraries are the suite's. Their own start-up files, such as an editable install's finder, are not run.
        (self._packages / "suite.pth").write_text("\n".join([*site.getsitepackages(), "import witness"]))
        self.install(source)

    def install(self, source):
        """Lay out this checkout's memkit as its wheel would, in place of the one before."""
        package = self._packages / "memkit"
        shutil.rmtree(package, ignore_errors=True)
        package.mkdir()
        folders = tomllib.loads((source / "pyproject.toml").read_text())["tool"]["setuptools"]["package-dir"]
        for entry in (source / folders.pop("memkit")).iterdir():
            (package / entry.name).symlink_to(entry)
        for name, folder in folders.items():
            (package / name.removeprefix("memkit.")).symlink_to(source / folder)

    def crashes(self):
        """The traceback of each exception that ended a process or a thread."""
        return [path.read_text() for path in sorted(self._crashes.iterdir())]
