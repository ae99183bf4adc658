"""Run the tests in `.venv`, which is made if need be. Arguments go to pytest."""

import subprocess
import sys

from environment import REPOSITORY, prepare

python = prepare(REPOSITORY / ".venv", "--editable", f"{REPOSITORY}[test]")
sys.exit(subprocess.run([python, "-m", "pytest", "-n", "auto", *sys.argv[1:]], cwd=REPOSITORY).returncode)
