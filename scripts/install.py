"""Install this clone into an environment of its own, then run `memkit install` with the arguments given here."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from environment import REPOSITORY, prepare

data = Path(os.environ.get("XDG_DATA_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".local/share")
print(f"Installing memkit into {data / 'memkit'} ...", file=sys.stderr)
with tempfile.TemporaryDirectory() as scratch:
    # Built from a copy: setuptools would otherwise ship whatever an earlier build left in the clone.
    source = shutil.copytree(
        REPOSITORY, Path(scratch, "memkit"), ignore=shutil.ignore_patterns(".*", "build", "*.egg-info")
    )
    python = prepare(data / "memkit/venv", str(source))
sys.exit(subprocess.run([python, "-P", "-m", "memkit", "install", *sys.argv[1:]]).returncode)
