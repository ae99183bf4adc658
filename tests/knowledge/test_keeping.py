"""One file says what to keep, and reaches every session as it now stands."""

import pytest
from kiro_stores import output
from scratch_home import REPOSITORY

from memkit.knowledge import keeping

FILE = ".memkit/knowledge/keep.txt"
CSS = "Never keep anything about CSS."


def prompt(home):
    return home.context("UserPromptSubmit", prompt="ok")


def test_it_comes_with_the_brief_once_and_again_when_it_changes(installed):
    assert installed.context() + prompt(installed) == ""
    installed.write(FILE, CSS)
    assert prompt(installed) == f"[memkit] {keeping.HEADING}\n  {CSS}"
    assert prompt(installed) == ""
    assert CSS in installed.context(source="compact")
    assert CSS not in installed.context(source="resume") + prompt(installed)
    assert CSS in installed.run("brief")
    (installed.path / FILE).unlink()
    assert prompt(installed) == keeping.WITHDRAWN
    assert prompt(installed) == ""


def test_a_host_that_keeps_the_brief_through_compaction_is_given_only_a_later_edit_again(kiro):
    def said(event):
        return output(kiro, event, prompt="ok")

    kiro.write(FILE, CSS)
    assert CSS in said("SessionStart")
    said("PostCompact")
    assert said("UserPromptSubmit") == ""
    kiro.write(FILE, "Keep the results of experiments.")
    assert "experiments" in said("UserPromptSubmit")
    said("PostCompact")
    assert "experiments" in said("UserPromptSubmit")


def test_what_a_small_brief_has_no_room_for_comes_with_the_prompt(installed):
    installed.configure("brief_chars: 500")
    installed.write(FILE, f"{CSS}\n" * 20)
    assert CSS not in installed.context()
    assert prompt(installed).count(CSS) == 20


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_it_is_read_as_people_save_it(home, encoding):
    home.write(FILE, "# Never\r\n\r\n- café orders\r\n".encode(encoding))
    assert keeping.passage(home.view().memory) == f"[memkit] {keeping.HEADING}\n  # Never\n  - café orders"


def test_past_the_limit_whole_sentences_are_given_and_both_are_told(installed):
    installed.write(FILE, f"{CSS} " * 100)
    *_, given, closing = installed.context().split("\n")
    assert given.strip() == " ".join([CSS] * (keeping.MAX_BYTES // len(f"{CSS} ")))
    assert "too long" in closing
    assert "keep.txt is longer than 2,000 bytes" in installed.run("status")


def test_a_file_that_is_no_text_is_named_and_a_secret_is_not_passed_on(home):
    home.write(FILE, b"PK\x03\x04\x00\x00")
    assert "keep.txt, line 1: not a text file" in keeping.load(home.view().memory).problem
    home.write(FILE, "Never keep ghp_" + "a1B2" * 9)
    assert "a1B2" not in keeping.passage(home.view().memory)
    assert "Never keep" in keeping.passage(home.view().memory)


def test_steering_vouches_for_its_heading():
    assert f'"{keeping.HEADING.partition(",")[0]}"' in (REPOSITORY / "steering/memkit.md").read_text()
