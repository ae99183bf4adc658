import pytest
from wine import Windows


@pytest.fixture(scope="session")
def wine(tmp_path_factory):
    machine = Windows(tmp_path_factory.mktemp("windows"))
    try:
        machine.start()
        yield machine
    finally:
        machine.stop()


@pytest.fixture
def windows(wine, home):
    wine.reset()
    home.tracebacks.watch(wine.memory)
    return wine
