"""Make docs/report.png from invented notes. Needs the test extras and Chromium."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from environment import REPOSITORY
from playwright.sync_api import sync_playwright

SCOPE = "project:example.com/acme/parcels"
TOPICS = {  # when each applies, and the words that file a note under it
    "apis": ("Changing a proto file or a call between services", ("proto", "grpc")),
    "git": ("Committing, pushing and opening pull requests", ("git ", "commit", "pull request")),
    "testing": ("Writing or running tests", ("test",)),
}


def ago(days: int) -> str:
    return time.strftime("%Y-%m-%d", time.gmtime(time.time() - days * 86400))


def said(quote: str, days: int, *, repeat: bool = False) -> dict[str, Any]:
    session = f"{days * 2654435761 % 16**8:08x}"
    return {"quote": quote, "session": session, "date": ago(days), "verified": True, "repeat": repeat}


def topics_of(title: str) -> list[str]:
    return [name for name, (_, words) in TOPICS.items() if any(word in title.lower() for word in words)]


def background() -> list[dict[str, Any]]:
    lines = (REPOSITORY / "benchmarks/data/logistics/notes.jsonl").read_text("utf-8").splitlines()
    invented = [json.loads(line) for line in lines]
    for number, note in enumerate(invented):
        days = number * number % 140
        note.update(created=ago(days), maturity="established", evidence=[said(note["title"], days)])
        note["topics"] = topics_of(note["title"])
        if number % 7 == 0:
            note["evidence"].append(said(note["title"], days * 3 // 4, repeat=True))
        elif number % 20 == 1:
            note.update(maturity="tentative", evidence=[])
    return invented


def featured() -> list[dict[str, Any]]:
    old = {
        "key": "poll-for-stops",
        "type": "decision",
        "title": "Drivers' apps poll for new stops every minute",
        "body": "",
        "scope": SCOPE,
        "created": ago(130),
        "status": "superseded",
        "superseded_by": "stream-stops",
    }
    new = {
        "key": "stream-stops",
        "type": "decision",
        "title": "Push new stops to drivers over one gRPC stream",
        "body": "Polling drained batteries by mid-afternoon. Use `WatchStops`. **WebSockets** were passed over.",
        "scope": SCOPE,
        "topics": ["apis"],
        "created": ago(61),
        "supersedes": ["poll-for-stops"],
        "evidence": [
            said("let's stream the stops, polling kills the battery", 61),
            said("no polling, we have the stream", 33, repeat=True),
        ],
        "cues": ["route updates", "polling"],
    }
    return [old, new]


def write_memory(home: str) -> None:
    knowledge = Path(home, ".memkit/knowledge")
    for note in [*background(), *featured()]:
        path = knowledge / f"{note['type']}s" / f"{note.pop('key')}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        body = note.pop("body")
        path.write_text(f"---\n{json.dumps(note)}\n---\n{body}", "utf-8")
    (knowledge / "topics.yaml").write_text("".join(f"{name}: {when}\n" for name, (when, _) in TOPICS.items()), "utf-8")


def main() -> None:
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        write_memory(home)
        environment = {"HOME": home, "PATH": os.defpath}
        subprocess.run([sys.executable, "-m", "memkit", "report"], env=environment, cwd=home, check=True)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1180, "height": 800})
        if "--dark" in sys.argv:
            page.emulate_media(color_scheme="dark")
        page.goto(Path(home, ".memkit/report.html").as_uri() + "#note=stream-stops")
        page.screenshot(path=REPOSITORY / "docs/report.png")


if __name__ == "__main__":
    main()
