"""Whether `search --sessions` finds the session that answers a question, beside plain FTS5 over whole sessions.

    python benchmarks/search.py FOLDER

FOLDER holds DevMemBench's `sessions.json` and `questions.json`. Questions that no session answers are left out.
"""

import json
import re
import sqlite3
import sys
from pathlib import Path
from typing import Any

import scratch


def write_transcript(home: scratch.Home, session: dict[str, Any]) -> None:
    id, about = session["sessionId"], session["metadata"]
    common = {"cwd": f"/work/{about['project']}", "timestamp": f"{about['date']}T10:00:00Z"}
    records = [
        {"type": message["role"], "uuid": f"{id}-{number}", "message": {**message, "stop_reason": "end_turn"}, **common}
        for number, message in enumerate(session["messages"])
    ]
    path = home.path / ".claude/projects/bench" / f"{id}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records), "utf-8")


def plain_fts5(sessions: list[dict[str, Any]], questions: list[dict[str, Any]]) -> list[list[str]]:
    db = sqlite3.connect(":memory:")
    db.execute("CREATE VIRTUAL TABLE sessions USING fts5 (id UNINDEXED, text, tokenize='porter')")
    rows = [(one["sessionId"], "\n".join(message["content"] for message in one["messages"])) for one in sessions]
    db.executemany("INSERT INTO sessions VALUES (?, ?)", rows)
    queries = [" OR ".join(f'"{word}"' for word in re.findall(r"\w+", one["question"])) for one in questions]
    statement = "SELECT id FROM sessions WHERE sessions MATCH ? ORDER BY rank LIMIT 5"
    return [[id for (id,) in db.execute(statement, (query,))] for query in queries]


def report(folder: Path) -> None:
    sessions = json.loads((folder / "sessions.json").read_text("utf-8"))
    questions = json.loads((folder / "questions.json").read_text("utf-8"))
    questions = [question for question in questions if question["haystackSessionIds"]]
    with scratch.home() as home:
        for session in sessions:
            write_transcript(home, session)
        found = [home.memkit("search", one["question"], "--sessions", "--limit", "5")["results"] for one in questions]
    rankings = {
        "memkit": [[hit["session"] for hit in hits] for hits in found],
        "Plain FTS5": plain_fts5(sessions, questions),
    }
    lines = []
    for name, ranking in rankings.items():
        pairs = [(ids, set(one["haystackSessionIds"])) for ids, one in zip(ranking, questions, strict=True)]
        recall = sum(len(gold.intersection(ids)) / len(gold) for ids, gold in pairs) / len(pairs)
        first_hits = sum(bool(gold.intersection(ids[:1])) for ids, gold in pairs)
        lines.append([name, scratch.share(first_hits, len(pairs)), f"{recall:.1%}"])
    scratch.table("Search", ["", "hit@1", "recall@5"], lines)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    report(Path(sys.argv[1]))
