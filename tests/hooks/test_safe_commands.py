import pytest

from memkit.hooks.safe_commands import is_exactly_one
from memkit.transcripts.action import Action


@pytest.mark.parametrize(
    "line",
    [
        "memkit list",
        "memkit add preference 'Use $HOME; not `pwd` # ever' --quote \"it's (much) safer & clearer\"",
        "memkit search C#",
        "memkit add preference Tabs \\\n  --scope global",
    ],
)
def test_one_safe_command(line):
    assert is_exactly_one(Action(line))


@pytest.mark.parametrize(
    "line",
    [
        "",
        "memkit",
        "memkit confirm x",
        "memkit listing",
        "./memkit list",
        "PATH=. memkit list",
        "memkit list && touch x",
        "memkit list ; touch x",
        "memkit list | tee x",
        "memkit list & touch x",
        "memkit list > x",
        "memkit list \ntouch x",
        'memkit search "$(touch x)"',
        "memkit search `touch x`",
        "memkit search <(touch x)",
        "memkit search 'open",
        "memkit list # it's\ntouch x # that's",
        "memkit list #\\\ntouch x",
        "memkit list \\\n# it's\ntouch x # that's",
    ],
)
def test_anything_else(line):
    assert not is_exactly_one(Action(line))


def test_powershell_has_other_escapes():
    assert is_exactly_one(Action("memkit search 'two words'", syntax="powershell"))
    assert not is_exactly_one(Action("memkit list \\; touch x", syntax="powershell"))
    assert not is_exactly_one(Action("memkit search 'a’; touch x; ‘b'", syntax="powershell"))
