"""Whatever value a person writes in a YAML file, it is kept as text or reported with its file and line."""

import json

import pytest

HUGE = "9" * 5000
MANY_BRACKETS = "# " + "[" * 1001 + "\n"  # a file like this goes to PyYAML's Python parser

KEPT = {
    "!!float .inf": ".inf",
    "!!float -.inf": "-.inf",
    "!!float .nan": ".nan",
    "!!float ''": "",
    "!!float heavy": "heavy",
    ".inf": ".inf",
    "!!int ''": "",
    "!!int '-'": "-",
    f"!!int {HUGE}": HUGE,
    f"!!int 0x{HUGE}": f"0x{HUGE}",
    "!!bool maybe": "maybe",
    "!!timestamp x": "x",
    "!!timestamp 2024-13-45": "2024-13-45",
    "!!binary aGk=": "aGk=",
    "!!set {b, a}": ["b", "a"],
    "!!omap [a: !!float .inf]": [{"a": ".inf"}],
}
REFUSED = [r'"\ud800"', r'!!binary "\udfff"', r'"a\0b"', "!!int [1]", "!!set x", "!!python/name:os.getcwd", "*nothing"]


def short(value):
    return str(value)[:24]


def strict_json(text):
    return json.loads(text, parse_constant=lambda constant: pytest.fail(f"{constant} is not JSON"))


def doctor(home):
    """memkit is not installed here, so there is always something to report."""
    return home.run("doctor", fails=True)


@pytest.mark.parametrize("written", KEPT, ids=short)
def test_an_odd_value_in_a_note_is_kept_as_text(home, written):
    home.note("preferences/tabs", f"---\ntitle: Indent with tabs\nweight: {written}\n---\n")
    assert home.titles() == ["Indent with tabs"]
    assert strict_json(home.run("show", "tabs", "--json"))["weight"] == KEPT[written]
    assert "tabs.md" not in doctor(home)


def test_an_ordinary_value_with_a_tag_keeps_its_type(home):
    home.note("preferences/tabs", "---\ntitle: Indent with tabs\nweight: [!!int 0x10, !!float 1e3, !!bool yes]\n---\n")
    assert home.json("show", "tabs")["weight"] == [16, 1000.0, True]


@pytest.mark.parametrize("padding", ["", MANY_BRACKETS], ids=["c-parser", "python-parser"])
@pytest.mark.parametrize("written", REFUSED)
def test_a_value_that_cannot_be_text_is_reported_and_other_notes_are_listed(home, written, padding):
    home.note("preferences/tabs", f"---\ntitle: Indent with tabs\nweight: {written}\n{padding}---\n")
    home.note("preferences/quotes", "---\ntitle: Prefer double quotes\n---\n")
    assert home.titles() == ["Prefer double quotes"]
    assert "tabs.md, line 3: not valid YAML" in doctor(home)


def test_an_escape_beyond_unicode_is_reported(home):
    home.note("preferences/tabs", f'---\nweight: "\\UFFFFFFFF"\n{MANY_BRACKETS}---\n')
    assert "tabs.md, line 2: not valid YAML" in doctor(home)


@pytest.mark.parametrize("written", [*KEPT, *REFUSED], ids=short)
def test_an_odd_setting_is_reported(home, written):
    home.configure(f"auto_learn: true\nstale_days: {written}\n")
    assert "config.yaml, line 2: " in doctor(home)


@pytest.mark.parametrize("written", [*KEPT, *REFUSED], ids=short)
def test_an_odd_class_in_a_state_schema_is_reported(installed, written):
    installed.write(".claude/skills/incidents/state.yaml", f"writes: []\nreads: [x, {written}]\n")
    assert "state.yaml, line 2: " in doctor(installed)


@pytest.mark.parametrize("written", [*(value for value in KEPT if value != f"!!int {HUGE}"), *REFUSED], ids=short)
def test_an_odd_weight_in_the_signals_is_reported_and_the_defaults_are_used(home, written):
    home.write(".memkit/signals.yaml", f"queue_at: 1\nstructure: {{length: {written} }}\n")
    home.conversation().says("From now on, always indent with tabs in this repo.")
    assert len(strict_json(home.run("pending", "--json"))["items"]) == 1
    assert "signals.yaml, line 2: " in doctor(home)


@pytest.mark.parametrize("written", ["nan", "inf", "1e999"])
def test_a_weight_that_is_no_finite_number_is_reported(home, written):
    home.write(".memkit/signals.yaml", f"queue_at: 1\nstructure: {{length: {written} }}\n")
    home.conversation().says("From now on, always indent with tabs in this repo.")
    assert len(strict_json(home.run("pending", "--all", "--json"))["items"]) == 1
    assert "signals.yaml, line 2: " in doctor(home)


@pytest.mark.parametrize("command", ["pending", "brief", "dream"])
def test_a_period_of_ages_is_taken_as_for_ever(home, command):
    periods = ("claim_minutes", "learn_after_hours", "stale_days", "dream_after_hours")
    home.configure("".join(f"{name}: {'9' * 17}\n" for name in periods))
    assert strict_json(home.run(command, "--json"))
