"""Making a virtual environment with nothing but Python."""

import os
import subprocess
import sys
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent


def prepare(folder: Path, *requirements: str) -> Path:
    """Install these into the environment in this folder, made if need be. Returns its Python."""
    if sys.hexversion < 0x030B0000:
        sys.exit(f"memkit needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    usable = python.exists() and not subprocess.run([python, "-m", "pip", "--version"], capture_output=True).returncode
    if not usable and subprocess.run([sys.executable, "-m", "venv", "--clear", folder]).returncode:
        sys.exit("Python could not make a virtual environment. On Debian and Ubuntu, install python3-venv.")
    if subprocess.run(
        [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *requirements]
    ).returncode:
        sys.exit("pip could not install memkit; its message is above.")
    return python
