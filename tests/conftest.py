import os
import sys

import pytest
from hypothesis import HealthCheck, settings
from real_claude import Claude
from real_codex import Codex
from scratch_home import REPOSITORY, Home
from scratch_python import Python
from tracebacks import Tracebacks

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


MARKED_FIXTURES = {
    "claude": "real_host",
    "codex": "real_host",
    "pwsh": "real_host",
    "browse": "browser",
    "wine": "wine",
}


def pytest_configure(config):
    config.addinivalue_line("markers", "real_host: runs a real host against a scripted model")
    config.addinivalue_line("markers", "browser: runs Chromium")
    config.addinivalue_line("markers", "wine: runs a Windows Python under Wine")


def pytest_itemcollected(item):
    for fixture, marker in MARKED_FIXTURES.items():
        if fixture in item.fixturenames:
            item.add_marker(marker)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    """A traceback fails the test itself, and is shown beside any assertion that it broke."""
    try:
        return (yield)
    finally:
        Home.tracebacks.check()


@pytest.fixture
def python(tmp_path_factory, monkeypatch):
    scratch = Python(tmp_path_factory.mktemp("python"), REPOSITORY)
    monkeypatch.setattr(sys, "executable", scratch.executable)
    return scratch


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, python):
    """Every test runs in a home of its own, with a clean environment."""
    monkeypatch.setattr(Home, "tracebacks", Tracebacks(python))
    scratch = Home(tmp_path.resolve() / "home")
    for name in [name for name in os.environ if not name.startswith("PYTEST_")]:
        monkeypatch.delenv(name)
    for name, value in scratch.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(scratch.project)
    yield scratch
    scratch.close()
    Home.tracebacks.check()


@pytest.fixture
def installed(home):
    home.run("install", "--target", "claude-code")
    return home


@pytest.fixture
def claude(installed):
    return Claude(installed)


@pytest.fixture
def codex(home):
    return Codex(home)


@pytest.fixture
def kiro(home):
    home.run("install", "--target", "kiro")
    return home


@pytest.fixture
def shared():
    """The folder of recorded host files and real data, which is not part of this repository."""
    if not (REPOSITORY.parent / "shared/hosts").is_dir():
        pytest.skip("needs the recorded samples beside the repository")
    return REPOSITORY.parent / "shared"
