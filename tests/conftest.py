import os

import pytest
from hypothesis import HealthCheck, settings
from scratch_home import Home

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test runs in a home of its own, with a clean environment."""
    scratch = Home(tmp_path.resolve() / "home")
    for name in [name for name in os.environ if not name.startswith("PYTEST_")]:
        monkeypatch.delenv(name)
    for name, value in scratch.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(scratch.project)
    yield scratch
    scratch.close()


@pytest.fixture
def installed(home):
    home.run("install", "--target", "claude-code")
    return home
