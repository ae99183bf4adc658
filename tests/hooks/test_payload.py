"""A hook's input is read in one way on Windows and in another elsewhere. Both must give the same."""

import os

import pytest

from memkit.hooks import payload


@pytest.mark.parametrize("can_select", [True, False])
@pytest.mark.parametrize("closed", [True, False])
@pytest.mark.parametrize(
    ("sent", "expected"), [(b'{"prompt": "hello"}\n', {"prompt": "hello"}), (b"", {}), (b'{"prompt": "hel', None)]
)
def test_input_is_read_whether_or_not_the_host_closes_it(monkeypatch, can_select, closed, sent, expected):
    reading, writing = os.pipe()
    monkeypatch.setattr(payload, "_STDIN", reading)
    monkeypatch.setattr(payload, "_CAN_SELECT_PIPES", can_select)
    with open(reading, "rb"), open(writing, "wb", buffering=0) as host:
        host.write(sent)
        if closed:
            host.close()
        assert payload.read_stdin() == expected
