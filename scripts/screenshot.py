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


def ago(days: int) -> str:
    return time.strftime("%Y-%m-%d", time.gmtime(time.time() - days * 86400))


def said(quote: str, days: int) -> dict[str, Any]:
    return {"quote": quote, "session": f"{days * 2654435761 % 16**8:08x}", "date": ago(days), "verified": True}


def notes() -> list[dict[str, Any]]:
    lines = (REPOSITORY / "benchmarks/data/logistics/notes.jsonl").read_text("utf-8").splitlines()
    invented = [json.loads(line) for line in lines]
    for number, note in enumerate(invented):
        days = number * number % 140
        repeats = [said(note["title"], days * part // 4) for part in (4, 3)] if number % 3 == 0 else []
        note |= {"created": ago(days), "evidence": repeats, "maturity": "established" if number % 9 else "tentative"}
    scope = "project:example.com/acme/parcels"
    old = {"key": "poll", "type": "decision", "title": "Drivers' apps poll for new stops every minute", "body": ""}
    new = {"key": "push", "type": "decision", "title": "Push new stops to drivers over one gRPC stream", "scope": scope}
    new["body"] = (
        "Polling drained batteries by mid-afternoon. WebSockets were passed over: a second protocol to secure."
    )
    quotes = [
        "let's stream the stops, polling kills the battery",
        "no polling, we have the stream",
        "again: use the stream",
    ]
    evidence = [said(quote, days) for quote, days in zip(quotes, (61, 33, 9), strict=True)]
    return [
        *invented,
        {**old, "scope": scope, "created": ago(130), "status": "superseded", "superseded_by": "push"},
        {
            **new,
            "created": ago(61),
            "supersedes": ["poll"],
            "evidence": [*evidence],
            "cues": ["route updates", "polling"],
        },
    ]


with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
    for note in notes():
        path = Path(home, ".memkit/knowledge/all", f"{note.pop('key')}.md")
        path.parent.mkdir(parents=True, exist_ok=True)
        body = note.pop("body")
        path.write_text(f"---\n{json.dumps(note)}\n---\n{body}", "utf-8")
    subprocess.run(
        [sys.executable, "-m", "memkit", "report"], env={"HOME": home, "PATH": os.defpath}, cwd=home, check=True
    )
    page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(
        viewport={"width": 1180, "height": 800}
    )
    page.emulate_media(color_scheme="dark" if "--dark" in sys.argv else "light")
    page.goto(Path(home, ".memkit/report.html").as_uri())
    page.click("text=Push new stops")
    page.screenshot(path=REPOSITORY / "docs/report.png")
