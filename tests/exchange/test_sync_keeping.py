import pytest
from scratch_home import Home

from memkit.exchange import keep_merging
from memkit.exchange.topic_merging import Versions

FILE = ".memkit/knowledge/keep.txt"


def test_what_to_keep_reaches_the_other_machine_and_can_be_taken_back(home, tmp_path):
    home.git(tmp_path, "init", "--bare", "-b", "main", "remote.git")
    laptop = Home(tmp_path / "laptop")
    home.write(FILE, "No CSS.\n")
    laptop.write(FILE, "Keep experiments.\n")
    home.run("sync", "--remote", tmp_path / "remote.git")
    assert "check that they agree" in laptop.run("sync", "--remote", tmp_path / "remote.git")
    (change,) = home.json("sync")["changes"]
    assert (home.path / FILE).read_text() == (laptop.path / FILE).read_text() == "Keep experiments.\nNo CSS.\n"
    assert home.titles("list") == []
    home.run("undo", change)
    assert (home.path / FILE).read_text() == "No CSS.\n"


@pytest.mark.parametrize(
    ("base", "local", "stored", "result"),
    [
        (None, None, None, None),
        (None, None, b"a\r\n", b"a\r\n"),
        (b"a\n", None, b"a\n", None),
        (b"a\n", None, b"a\nb\n", b"b\n"),
        (b"a\nb\nc", b"A\r\nb\r\nc", b"a\nb\nC\n", b"A\nb\nC\n"),
        (b"a\n", b"a\nb", b"a\nc", b"a\nb\nc\n"),
    ],
)
def test_edits_merge_by_line(base, local, stored, result):
    assert keep_merging.merge(Versions(base, local, stored)).versions == (result, result, result)


@pytest.mark.parametrize("local", [b"token ghp_" + b"a1B2" * 9, b"PK\x03\x04\x00\x00"])
def test_a_secret_or_a_binary_file_stays_here(local):
    before = Versions(b"a\n", local, b"a\n")
    merged = keep_merging.merge(before)
    assert merged.versions == before
    assert "keep.txt was not synced" in merged.remark
