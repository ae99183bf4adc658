"""Hooks swallow their errors, so a test passes only if it leaves no traceback that it did not expect."""

import re

import pytest

_LOG_ENTRY = re.compile(r"^(?=\d{4}-\d\d-\d\dT)", re.MULTILINE)


class Tracebacks:
    def __init__(self, python):
        self._python = python
        self._memories = set()
        self._logged = set()
        self._reported = set()

    def watch(self, memory):
        self._memories.add(memory)

    def read_logs(self):
        """Keep what the logs hold now, since a test may go on to delete them."""
        for memory in list(self._memories):
            for name in ("memkit.log", "memkit.log.1"):
                try:
                    text = (memory / "cache" / name).read_text(errors="replace")
                except OSError:
                    continue
                self._logged.update(entry for entry in _LOG_ENTRY.split(text) if "Traceback (most recent" in entry)

    def _take_new(self):
        self.read_logs()
        new = {*self._logged, *self._python.crashes()} - self._reported
        self._reported |= new
        return sorted(new)

    def expect(self, words):
        """For a test that has provoked a failure: there is a traceback, and each one so far has these words."""
        found = self._take_new()
        assert found, f"Nothing failed with {words!r}."
        assert [text for text in found if words not in text] == []

    def check(self):
        if found := self._take_new():
            advice = "If the test provokes this, follow the step with `home.expect_traceback(WORDS)`."
            pytest.fail("\n".join([f"memkit left {len(found)} traceback(s). {advice}", *found]), pytrace=False)
