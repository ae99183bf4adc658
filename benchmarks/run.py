"""Print every table of docs/figures.md that needs no model.

    python benchmarks/run.py DATA

DATA holds `transcripts/`, `utterances.jsonl`, `recall/` and `devmembench/`.
"""

import sys
from pathlib import Path

import capture
import heavy
import reading
import recall
import search
import speed

if len(sys.argv) != 2:
    sys.exit(__doc__)
data = Path(sys.argv[1]).resolve()
capture.report(data)
reading.report(data)
recall.report(data / "recall")
search.report(data / "devmembench")
speed.report(data)
heavy.report()
