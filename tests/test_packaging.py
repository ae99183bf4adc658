"""memkit installed outside the checkout, in each way that the README offers. These need a package index."""

import re
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest
from scratch_home import OUTER, REPOSITORY, require

TOOLS = Path(sys.executable).parent
OLD_PYTHON = REPOSITORY / ".old-python/bin/python3"
INSTALL = ("--target", "claude-code")
WITHOUT_FTS5 = """
import sqlite3
def refuse_fts5(action, table, module, *rest):
    return sqlite3.SQLITE_DENY if module == "fts5" else sqlite3.SQLITE_OK
def connect(path, connect=sqlite3.connect):
    db = connect(path)
    db.set_authorizer(refuse_fts5)
    return db
sqlite3.connect = connect
"""


def index_settings():
    """How this machine reaches its package index, and nothing else of its environment."""
    kept = ("PIP_", "UV_", "SSL_", "REQUESTS_CA", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY")
    found = {name: value for name, value in OUTER.items() if name.upper().startswith(kept)}
    return {name: value for name, value in found.items() if not name.endswith(("_DIR", "_ENV", "_ENVIRONMENT"))}


@pytest.fixture
def upstream(home):
    ignored = shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__", "tests", "benchmarks", "docs")
    folder = shutil.copytree(REPOSITORY, home.path / "upstream", ignore=ignored)
    for arguments in (["init"], ["add", "."], ["commit", "-m", "A copy"]):
        home.git(folder, *arguments)
    return folder


@pytest.fixture
def run(home):
    def run(*command, fails=False, **variables):
        environment = {**index_settings(), **home.env, **variables}
        done = subprocess.run(command, env=environment, cwd=home.path, capture_output=True, text=True)
        assert bool(done.returncode) == fails, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run


@pytest.fixture
def old_python():
    require(OLD_PYTHON.exists(), "Python 3.9")
    return OLD_PYTHON


def link_tool(home, name, program):
    (home.path / ".local/bin").mkdir(parents=True, exist_ok=True)
    (home.path / ".local/bin" / name).symlink_to(program)


def release(home, upstream, file, addition):
    with open(upstream / file, "a") as changed:
        changed.write(f"\n{addition}\n")
    home.git(upstream, "commit", "-am", "A release")


def lose_python_and_repair(home, run, environment):
    run("memkit", "add", "decision", "Use SQLite", "--field", "context=One user", "--scope", "global")
    for link in environment.glob("bin/python*"):
        link.unlink()
        link.symlink_to("/gone/python3")
    notice = home.hook("SessionStart")["systemMessage"]
    assert run("memkit", "doctor", fails=True).strip() == notice
    assert "memkit is repaired" in run("sh", "-c", re.search("`(.*)`", notice)[1])
    assert "FAIL" not in run("memkit", "doctor")
    assert "Use SQLite" in home.context()
    assert (environment / "bin/python").exists()


def test_a_clone_by_script_from_python_39(home, upstream, run, old_python):
    home.git(home.path, "clone", upstream, "a clone")
    clone = home.path / "a clone"
    link_tool(home, "python3.42", Path(sys.base_prefix, "bin/python3"))
    home.env["XDG_DATA_HOME"] = str(home.path / "my data")
    run(old_python, clone / "scripts/install.py", *INSTALL, PATH=str(home.path / ".local/bin"))

    release(home, upstream, "skills/memkit-learn/SKILL.md", "A new line.")
    run("memkit", "upgrade")
    assert "A new line." in (home.path / ".claude/skills/memkit-learn/SKILL.md").read_text()

    working = home.git(clone, "rev-parse", "HEAD")
    release(home, upstream, "pyproject.toml", "not TOML")
    assert "still installed" in run("memkit", "upgrade", fails=True)
    assert home.git(clone, "rev-parse", "HEAD") == working

    shutil.rmtree(clone)
    assert "~/a clone, which has gone" in run("memkit", "upgrade", fails=True)
    lose_python_and_repair(home, run, home.path / "my data/memkit/venv")


def test_a_wheel_by_pipx(home, upstream, run):
    link_tool(home, "pipx", TOOLS / "pipx")
    run(TOOLS / "uv", "build", "--wheel", "--python", sys.executable, "--out-dir", "dist", upstream)
    run("pipx", "install", "--python", sys.executable, *home.path.glob("dist/*.whl"))
    run("memkit", "install", *INSTALL)
    assert "is installed in Claude Code (~/.claude)" in run("memkit", "upgrade")
    lose_python_and_repair(home, run, (home.path / ".local/bin/memkit").resolve().parent.parent)


def test_a_git_url_by_uv(home, upstream, run):
    link_tool(home, "uv", TOOLS / "uv")
    home.env["UV_PYTHON_DOWNLOADS"] = "never"
    home.env["PATH"] += f":{sys.base_prefix}/bin"
    run("uv", "tool", "install", "--python", sys.executable, f"git+{upstream.as_uri()}")
    run("memkit", "install", *INSTALL)
    release(home, upstream, "skills/memkit-learn/SKILL.md", "A new line.")
    run("memkit", "upgrade")
    assert "A new line." in (home.path / ".claude/skills/memkit-learn/SKILL.md").read_text()
    lose_python_and_repair(home, run, home.path / ".local/share/uv/tools/memkit")

    release(home, upstream, "hooks/main.py", "import a_library_that_is_missing")
    report = run("memkit", "upgrade", fails=True)
    assert "a_library_that_is_missing" in report and "still installed" in report
    assert "Use SQLite" in home.context(session="later")
    assert "Use SQLite" in run("memkit", "list")


@pytest.mark.parametrize("script", ["install.py", "test.py"])
def test_python_39_alone_says_what_to_install(home, upstream, run, old_python, script):
    report = run(old_python, upstream / "scripts" / script, PATH=str(old_python.parent), fails=True)
    assert "needs Python 3.11 or later" in report and "This is 3.9." in report
    assert "install uv" in report and "Traceback" not in report


def test_python_39_has_uv_find_another(home, upstream, run, old_python):
    link_tool(home, "uv", TOOLS / "uv")
    known_only_to_uv = {"UV_PYTHON_SEARCH_PATH": f"{sys.base_prefix}/bin", "UV_PYTHON_DOWNLOADS": "never"}
    report = run(old_python, upstream / "scripts/install.py", *INSTALL, PATH=str(old_python.parent), **known_only_to_uv)
    assert "Installed for Claude Code" in report
    assert "uv = " in (home.path / ".local/share/memkit/venv/pyvenv.cfg").read_text()


def test_a_python_without_full_text_search_is_passed_over(home, upstream, run, old_python):
    environment = home.path / ".local/share/memkit/venv"
    venv.create(environment, symlinks=True, with_pip=True)
    (packages,) = environment.glob("lib/*/site-packages")
    (packages / "without_fts5.py").write_text(WITHOUT_FTS5)
    (packages / "without_fts5.pth").write_text("import without_fts5")
    path = f"{environment / 'bin'}:{old_python.parent}"
    report = run(old_python, upstream / "scripts/install.py", *INSTALL, PATH=path, fails=True)
    assert "SQLite 3.27 or later" in report and "no Python was found" in report

    link_tool(home, "python3.42", Path(sys.base_prefix, "bin/python3"))
    assert "Installed for Claude Code" in run(old_python, upstream / "scripts/install.py", *INSTALL, PATH=path)
