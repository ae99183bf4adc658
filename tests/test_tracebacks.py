"""The suite's own safety net: however a hook fails, the test that ran it fails."""

import shutil

import pytest
from scratch_home import REPOSITORY


@pytest.fixture
def break_hooks(installed, python, tmp_path):
    """Install a copy of memkit in which the hooks' module of this name cannot be imported."""

    def install(module):
        ignored = shutil.ignore_patterns(".*", "tests", "docs", "benchmarks", "build", "__pycache__")
        source = shutil.copytree(REPOSITORY, tmp_path / "source", ignore=ignored)
        (path,) = (source / "hooks").rglob(f"{module}.py")
        path.write_text("import a_missing_module")
        python.install(source)

    return install


@pytest.mark.parametrize("module", ["main", "claude_code", "prompt"])
def test_a_hook_that_fails_in_silence_fails_the_test(home, break_hooks, module):
    break_hooks(module)
    assert home.hook("UserPromptSubmit", prompt="hello") == {}
    with pytest.raises(pytest.fail.Exception, match="a_missing_module"):
        home.tracebacks.check()


@pytest.mark.parametrize("way", ["with the cache", "by forgetting"])
def test_a_traceback_outlives_its_log(home, break_hooks, way):
    note = home.json("add", "domain", "A fact")
    break_hooks("prompt")
    home.hook("UserPromptSubmit", prompt="hello")
    assert "a_missing_module" in home.log
    if way == "with the cache":
        home.drop_cache()
    else:
        home.run("forget", note["id"], "--yes")
    assert home.log == ""
    home.expect_traceback("a_missing_module")


def test_an_expected_traceback_must_appear(home):
    with pytest.raises(AssertionError, match="Nothing failed"):
        home.expect_traceback("a_missing_module")
