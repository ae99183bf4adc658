"""Install this clone into an environment of its own, then run `memkit install` with the arguments given here."""

import subprocess
import sys

from environment import REPOSITORY, program

origin = program.own_environment(str(REPOSITORY))
print(f"Installing memkit into {program.data_folder()} ...", file=sys.stderr)
try:
    with program.restored_on_failure(origin):
        program.install(origin)
except (program.ProgramError, OSError) as error:
    sys.exit(str(error))
sys.exit(subprocess.run([origin.python, "-E", "-P", "-m", "memkit", "install", *sys.argv[1:]]).returncode)
