import pytest

from memkit.text.digests import digest
from memkit.transcripts.action import Action, Write
from memkit.transcripts.progress import Progress, load_progress
from memkit.transcripts.recorder import Recorder

PATCH = Action(writes=(Write("/work/a.py", "one"), Write("/work/b.py", "two")))


def test_each_write_of_a_call_is_an_edit_once_it_succeeds():
    before = Recorder(Progress())
    before.place("s", "/work")
    before.called("1", PATCH, "key")
    assert [item.kind for item in before.items] == ["place"]
    after = Recorder(load_progress(before.progress.dumps()))
    after.succeeded("1")
    assert [(item.kind, item.text) for item in after.items] == [("edit", "a.py"), ("edit", "b.py")]
    assert after.items[0].ref == digest("key") != after.items[1].ref


def test_a_refused_call_names_all_its_files_and_edits_none():
    recorder = Recorder(Progress())
    recorder.called("1", PATCH, "key")
    assert recorder.refused("1", by_person=True) == "edit: /work/a.py, /work/b.py, to write: one two"
    assert recorder.items == []


def test_dropping_words_leaves_none_to_store():
    recorder = Recorder(Progress())
    recorder.called("1", Action(command="make WORD"), "a")
    recorder.failed("1", "error: WORD")
    recorder.called("2", Action(writes=(Write("WORD.py", ""),)), "b")
    recorder.succeeded("2")
    recorder.called("3", Action(plan="WORD"), "c")
    recorder.reply("d", "WORD", "goes on")
    recorder.settle()
    recorder.progress.reader_words = "WORD"
    assert "WORD" in recorder.progress.dumps()
    recorder.progress.drop_words()
    assert "WORD" not in recorder.progress.dumps()


@pytest.mark.parametrize(
    ("line", "stored"),
    [
        ("memkit show x && make test", "memkit show && make test"),
        ("memkit search WORD 2>&1 | grep WORD; make || true", "memkit search; make || true"),
        ('memkit add a \'WORD; WORD\' \\\n --quote "\\" && WORD"\nmake', "memkit add\nmake"),
        ("memkit show x || memkit add a WORD && make", "memkit show || memkit add && make"),
        ("memkit add a 'WORD && WORD", "memkit add"),
        ("memkit add a --body - <<EOF\nWORD\nEOF", "memkit add"),
        ('memkit add a "$(echo "WORD; WORD")"', "memkit add"),
    ],
)
def test_a_line_loses_memkits_arguments_and_keeps_its_other_commands(line, stored):
    recorder = Recorder(Progress())
    recorder.called("1", Action(command=line), "key")
    assert [item.text for item in recorder.items] == [stored]
