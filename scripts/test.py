"""Run the tests in `.venv`, which is made if need be. Arguments go to pytest."""

import subprocess
import sys

from environment import REPOSITORY, program

try:
    python = program.prepare(REPOSITORY / ".venv")
    program.run("install the test tools", python, "-m", "pip", "install", "--quiet", "-e", f"{REPOSITORY}[test]")
except program.ProgramError as error:
    sys.exit(str(error))
sys.exit(subprocess.run([python, "-m", "pytest", "-n", "auto", *sys.argv[1:]], cwd=REPOSITORY).returncode)
