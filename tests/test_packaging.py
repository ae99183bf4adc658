"""memkit installed outside the checkout, in each way that the README offers. These need a package index."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from scratch_home import OUTER, REPOSITORY

TOOLS = Path(sys.executable).parent


def index_settings():
    """How this machine reaches its package index, and nothing else of its environment."""
    kept = ("PIP_", "UV_", "SSL_", "REQUESTS_CA", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY")
    found = {name: value for name, value in OUTER.items() if name.upper().startswith(kept)}
    return {name: value for name, value in found.items() if not name.endswith(("_DIR", "_ENV", "_ENVIRONMENT"))}


@pytest.fixture
def clone(home):
    ignored = shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__")
    folder = shutil.copytree(REPOSITORY, home.path / "a clone", ignore=ignored)
    for arguments in (["init"], ["add", "."], ["commit", "-m", "A copy"]):
        home.git(folder, *arguments)
    return folder


@pytest.mark.parametrize("way", ["script", "pipx wheel", "uv git"])
def test_installed_outside_the_checkout(home, clone, way):
    environment = {**index_settings(), **home.env, "XDG_DATA_HOME": str(home.path / "my data")}

    def run(*command):
        done = subprocess.run(command, env=environment, cwd=home.path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    if way == "script":
        run(sys.executable, clone / "scripts/install.py", "--target", "claude-code")
    else:
        del environment["XDG_DATA_HOME"]
        if way == "pipx wheel":
            run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", "dist", clone)
            run(TOOLS / "pipx", "install", "--python", sys.executable, *home.path.glob("dist/*.whl"))
        else:
            run(TOOLS / "uv", "tool", "install", "--python", sys.executable, f"git+{clone.as_uri()}")
        run("memkit", "install", "--target", "claude-code")
    shutil.rmtree(clone)
    run("memkit", "add", "decision", "Use SQLite", "--field", "context=One user", "--scope", "global")
    assert "FAIL" not in run("memkit", "doctor")
    assert "Use SQLite" in home.context()
