"""A Windows Python under Wine, with memkit installed as the README says. `.ci/windows` fetches the programs."""

import json
import shutil
import subprocess

from scratch_home import REPOSITORY, SYSTEM_PATH, require

PROGRAMS = REPOSITORY / ".windows"
USER = "Zoë O'Neil"


def on_drive_z(path):
    return "Z:" + str(path).replace("/", "\\")


class Windows:
    """One machine for all the tests, since making it takes most of their time."""

    def __init__(self, folder):
        require(shutil.which("wine", path=SYSTEM_PATH), "Wine")
        require((PROGRAMS / "wheels").is_dir(), "a Windows Python in .windows/")
        self.folder = folder
        self.home = folder / "wine/drive_c/users" / USER
        self.memory = self.home / ".memkit"
        self.project = self.home / "work/shop"
        self.profile = rf"C:\users\{USER}"
        self.cwd = rf"{self.profile}\work\shop"
        self.python = rf"{self.profile}\AppData\Local\memkit\venv\Scripts\python.exe"
        self.bash = on_drive_z(PROGRAMS / "bash/Library/usr/bin/bash.exe")
        self.env = {
            "HOME": str(folder),
            "USER": USER,
            "PATH": SYSTEM_PATH,
            "LANG": "C.UTF-8",
            "WINEPREFIX": str(folder / "wine"),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=",
            "WINEPATH": on_drive_z(PROGRAMS / "python/Library/bin"),
            "PIP_NO_INDEX": "1",
            "PIP_FIND_LINKS": on_drive_z(PROGRAMS / "wheels"),
        }

    def _control(self, *command):
        """Wine's services would hold a pipe open for as long as they run."""
        silent = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        subprocess.run(command, env=self.env, cwd=self.folder, timeout=300, **silent)

    def start(self):
        (self.folder / "wine").mkdir()
        self._control("wineserver", "--persistent=600")
        self._control("wine", "wineboot", "--init")
        self._control("wine", "winecfg", "-v", "win10")
        self.project.mkdir(parents=True)
        script = on_drive_z(REPOSITORY / "scripts/install.py")
        done = self.run(PROGRAMS / "python/python.exe", script, "--target", "claude-code")
        assert done.returncode == 0, done.stdout + done.stderr

    def stop(self):
        self._control("wineserver", "--kill")
        self._control("wineserver", "--wait")
        shutil.rmtree(self.folder / "wine")

    def reset(self):
        """Leave only the program."""
        for name in (".memkit", ".claude", ".kiro", ".codex", ".copilot", ".agents", "Documents/WindowsPowerShell"):
            shutil.rmtree(self.home / name, ignore_errors=True)

    def run(self, *command, given="", env=None):
        return subprocess.run(
            ["wine", *map(str, command)],
            input=given,
            cwd=self.project,
            env=self.env | (env or {}),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=600,
        )

    def memkit(self, *arguments, fails=False):
        done = self.run(self.home / ".local/bin/memkit.exe", *arguments)
        assert bool(done.returncode) == fails, done.stdout + done.stderr
        return done.stderr if fails else done.stdout

    def json(self, *arguments):
        return json.loads(self.memkit(*arguments, "--json"))

    def script(self, text, *arguments):
        """Python code, where memkit is installed."""
        path = self.write("script.py", text)
        done = self.run(self.python, on_drive_z(path), *arguments)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def write(self, name, text):
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def payload(self, **fields):
        return json.dumps({"session_id": "live", "cwd": self.cwd, **fields}, ensure_ascii=False)

    def batch_hook(self, *arguments, env=None, **fields):
        """The launcher that cmd.exe and PowerShell use."""
        return self.run(
            "cmd", "/d", "/c", r"..\..\.memkit\bin\memkit-hook.cmd", *arguments, given=self.payload(**fields), env=env
        )

    def in_bash(self, line, given=""):
        """The line must start no subshell, since MSYS2 cannot fork under Wine. Git Bash would set HOME itself."""
        return self.run(self.bash, "-c", f'HOME="/c/users/{USER}"; {line}', given=given)
