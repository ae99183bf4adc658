import json
import os

from conversations import Conversation
from hypothesis import given, settings
from hypothesis import strategies as st
from kiro_stores import user, v2, v3

from memkit.capture import summary
from memkit.hosts.claude_code import reader as claude_code
from memkit.hosts.kiro import v2 as v2_reader
from memkit.hosts.kiro import v3 as v3_reader
from memkit.installer.edits import jsonedit
from memkit.knowledge import notefile
from memkit.store.session_index import Header
from memkit.text.clock import Deadline
from memkit.text.redact import clean
from memkit.transcripts.items import Details, Item
from memkit.transcripts.progress import load_progress
from memkit.transcripts.recorder import Recorder

TEXT = st.text(max_size=30)
WORDS = st.sampled_from(["one", "two", 'a "quoted"},{"is_error":true', "Let me look:"])
STEPS = st.one_of(
    st.tuples(st.sampled_from(["says", "replies", "attaches", "edits"]), WORDS),
    st.tuples(st.just("replies"), WORDS, st.sampled_from([None, "tool_use"])),
    st.tuples(st.just("runs"), st.sampled_from(["make a", "make a -v", "ls"]), WORDS, st.booleans()),
    st.tuples(st.just("queue"), st.sampled_from(["enqueue", "dequeue", "remove"]), WORDS),
)
CUTS = st.lists(st.floats(0, 1), max_size=6)


def read(reader, path, data, cuts):
    """Everything that a reader finds when the file grows in these steps, with its state stored in between."""
    state, items = "{}", []
    for end in [*sorted(int(cut * len(data)) for cut in cuts), len(data)]:
        path.write_bytes(data[:end])
        recorder = Recorder(load_progress(state))
        reader(str(path), "s", os.stat(path)).read(recorder, Deadline())
        state, items = recorder.progress.dumps(), items + recorder.items
    return summary.render_items(items)


@given(st.lists(STEPS, max_size=14), CUTS)
def test_any_split_of_a_claude_transcript_reads_the_same(tmp_path, steps, cuts):
    (path := tmp_path / "s.jsonl").write_bytes(b"")
    talk = Conversation(path, "/work").says("hello")
    for name, *arguments in steps:
        getattr(talk, name)(*arguments)
    data = path.read_bytes()
    whole = read(claude_code.Transcript, path, data, [])
    assert read(claude_code.Transcript, path, data, cuts) == whole
    spaced = b"".join(json.dumps(json.loads(line)).encode() + b"\n" for line in data.splitlines())  # nothing is skimmed
    assert read(claude_code.Transcript, path, spaced, []) == whole


@given(st.lists(st.tuples(st.booleans(), WORDS), min_size=1, max_size=10), CUTS)
def test_any_split_of_a_kiro_transcript_reads_the_same(home, turns, cuts):
    third = v3(home, "a", [user(text) if mine else {"type": "assistant", "content": text} for mine, text in turns])
    second = v2(home, "a", [("Prompt" if mine else "AssistantMessage", text) for mine, text in turns])
    for reader, path in ((v3_reader.Log, third), (v2_reader.Log, second)):
        data = path.read_bytes()
        assert read(reader, path, data, cuts) == read(reader, path, data, [])


@given(st.lists(st.tuples(TEXT, TEXT), max_size=5))
def test_a_summary_reads_back(pairs):
    items = [
        Item("said", "abc", "2026-01-01T00:00:00Z", clean(text, 99), Details(context=clean(more, 99)))
        for text, more in pairs
    ]
    values = Header(*["a\n- b: c"] * len(Header._fields))
    header, parsed = summary.parse((summary.render_header(values) + summary.render_items(items)).encode())
    assert (header, parsed) == (values, items)


YAMLISH = (
    st.text(" :#-'\"[]{}*&!|>%@`,?\\.0ey~\n", max_size=12)
    | st.sampled_from(["no", "1.10", "2026-02-31", "null", "0x1f"])
    | TEXT
)
LINE = YAMLISH.map(lambda text: " ".join(clean(text, 99).split())).filter(bool)


@settings(max_examples=300)
@given(LINE, st.lists(LINE, min_size=1, max_size=3), YAMLISH, YAMLISH, LINE)
def test_a_note_reads_back_and_a_rewrite_changes_only_its_key(title, cues, quote, body, other):
    evidence = [{"quote": clean(quote, 99), "session": "0123e4", "verified": True}]
    meta = {"type": "domain", "title": title, "scope": "global", "status": "active", "maturity": "tentative"}
    meta |= {"cues": cues, "evidence": evidence, "unknown": {"k": other}}
    text = notefile.render(meta, body := clean(body, 99))
    note = notefile.parse(text, "/a.md", "domain")
    assert (note.frontmatter(), note.body) == (meta, body)
    rewritten = notefile.parse(notefile.rewrite(text, "a", {"title": other, "paths": cues}), "/a.md", "domain")
    assert (rewritten.frontmatter(), rewritten.body) == ({**meta, "title": other, "paths": cues}, body)


VALUES = st.recursive(
    st.none() | st.integers() | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=6,
)
LISTS = st.fixed_dictionaries({}, optional={"allow": st.lists(VALUES, max_size=3), "other": VALUES})
SETTINGS = st.fixed_dictionaries({}, optional={"a": VALUES, "permissions": LISTS, "z": VALUES})


@given(SETTINGS, st.sampled_from([None, 0, 2, "\t"]), st.sampled_from(["\n", "\r\n"]), st.booleans())
def test_settings_merge_then_unmerge(value, indent, newline, escaped):
    original = json.dumps(value, indent=indent, ensure_ascii=escaped).replace("\n", newline)
    paths, ours = [("permissions", "allow"), ("permissions", "ask"), ("hooks", "Stop")], {"memkit": ["é"]}
    document = jsonedit.Document(original, "settings", {})
    for path in paths * 2:
        document.append(path, ours)
    assert json.loads(document.text)["permissions"]["allow"] == [
        *value.get("permissions", {}).get("allow", []),
        ours,
        ours,
    ]
    for path in paths:
        document.discard(path, lambda item: item == ours)
    assert document.text == original
