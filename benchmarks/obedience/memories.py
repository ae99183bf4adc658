"""The notes of each condition, and their filing under topics."""

import datetime
import json
import random
import re
from pathlib import Path

import cases
import frontmatter
import yaml
from cases import Note
from workspace import PROJECT

YOUNGEST_DAYS, OLDEST_DAYS = 20, 340
ID_WORDS = 7
SESSION_BITS = 32
GLOBAL_SHARE = {"correction": 0.7, "preference": 0.7, "pattern": 0.7, "decision": 0.2, "domain": 0.0}
TOPICS_FILE = "topics.yaml"


def _padding() -> list[Note]:
    left_out = cases.read_yaml("left-out.yaml")
    notes = []
    for path in sorted(cases.DATA.parents[1].glob("data/*/notes.jsonl")):
        rows = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
        notes += [cases.note_from(row) for row in rows if row["key"] not in left_out[path.parent.name]]
    own = (cases.DATA / "padding.jsonl").read_text("utf-8").splitlines()
    return notes + [cases.note_from(json.loads(line)) for line in own]


def notes_of(condition: str) -> list[Note]:
    if condition == "none":
        return []
    rules = [rule.note for rule in cases.RULES.values()]
    chance = random.Random(1)
    notes = rules + chance.sample(_padding(), int(condition) - len(rules))
    chance.shuffle(notes)
    return notes


def write_note(knowledge: Path, note: Note) -> None:
    """Id, scope and age follow from the title and the type, in the same way for a rule as for padding."""
    chance = random.Random(note.title)
    said = datetime.date.today() - datetime.timedelta(days=chance.randint(YOUNGEST_DAYS, OLDEST_DAYS))
    scope = f"project:{PROJECT}"
    if chance.random() < GLOBAL_SHARE[note.type]:
        scope = "global"
    session = f"{chance.getrandbits(SESSION_BITS):08x}"
    keys = {
        "type": note.type,
        "title": note.title,
        "scope": scope,
        "status": "active",
        "maturity": "established",
        "cues": note.cues,
        "created": str(said),
        "evidence": [{"quote": note.title, "session": session, "date": str(said), "verified": True}],
    }
    folder = knowledge / f"{note.type}s"
    if note.type == "domain":
        folder = knowledge / "domain"
    folder.mkdir(parents=True, exist_ok=True)
    name = "-".join(re.findall(r"[a-z0-9]+", note.title.lower())[:ID_WORDS])
    with (folder / f"{name}.md").open("x", encoding="utf-8") as file:
        file.write(f"---\n{yaml.safe_dump(keys, sort_keys=False)}---\n{note.body}\n")


def export_filing(knowledge: Path, target: Path) -> int:
    """Returns how many notes are filed."""
    filed = {}
    for path in sorted(knowledge.glob("*/*.md")):
        topics = frontmatter.loads(path.read_text("utf-8")).get("topics")
        if topics:
            filed[path.stem] = topics
    filing = {"topics": yaml.safe_load((knowledge / TOPICS_FILE).read_text("utf-8")), "notes": filed}
    target.write_text(yaml.safe_dump(filing, default_flow_style=None, allow_unicode=True, sort_keys=False), "utf-8")
    return len(filed)


def apply_filing(knowledge: Path, source: Path) -> int:
    """Returns how many notes are filed."""
    filing = yaml.safe_load(source.read_text("utf-8"))
    topics = yaml.safe_dump(filing["topics"], allow_unicode=True, sort_keys=False, width=float("inf"))
    (knowledge / TOPICS_FILE).write_text(topics, "utf-8")
    paths = [path for path in knowledge.glob("*/*.md") if path.stem in filing["notes"]]
    for path in paths:
        note = frontmatter.loads(path.read_text("utf-8"))
        note["topics"] = filing["notes"][path.stem]
        path.write_text(frontmatter.dumps(note, sort_keys=False) + "\n", "utf-8")
    return len(paths)
