"""How many secrets redaction lets through, and how many near misses it changes.

    python benchmarks/redaction.py FILE [--misses]

FILE is JSON Lines: {"text": ..., "secret": the substring that must go, or null for a near miss, "kind": ...}.
"""

import argparse
from pathlib import Path
from typing import NamedTuple

import scratch

from memkit.text.redact import redact


class Sample(NamedTuple):
    text: str
    secret: str | None
    kind: str


def read(path: Path) -> list[Sample]:
    return [Sample(row["text"], row["secret"], row["kind"]) for row in scratch.rows(path)]


def is_wrong(sample: Sample) -> bool:
    if sample.secret is None:
        return redact(sample.text) != sample.text
    return sample.secret in redact(sample.text)


def report(title: str, samples: list[Sample], misses: bool) -> None:
    wrong = [sample for sample in samples if is_wrong(sample)]
    print(f"{title}: {len(wrong)} of {len(samples)} ({len(wrong) / max(len(samples), 1):.1%})")
    if misses:
        for sample in wrong:
            print(f"  {sample.kind}: {redact(sample.text)!r}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--misses", action="store_true", help="show each text that was handled wrongly")
    arguments = parser.parse_args()
    samples = read(arguments.file)
    report("Secrets stored", [sample for sample in samples if sample.secret is not None], arguments.misses)
    report("Near misses changed", [sample for sample in samples if sample.secret is None], arguments.misses)


if __name__ == "__main__":
    main()
