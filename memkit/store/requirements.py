"""What the cache needs of the SQLite that Python was built with."""

import sqlite3
import sys
from contextlib import closing

from memkit.errors import MemkitError

OLDEST = "3.27"  # the first whose tokenizer has `remove_diacritics 2`
_FEATURES = {
    "FTS5": "CREATE VIRTUAL TABLE trial USING fts5 (text)",
    "JSON": "SELECT json_extract('[]', '$') FROM json_each('[1]')",
}


def _missing_features() -> list[str]:
    missing = []
    with closing(sqlite3.connect(":memory:")) as db:
        for feature, statement in _FEATURES.items():
            try:
                db.execute(statement)
            except sqlite3.DatabaseError:
                missing.append(feature)
    return missing


def check() -> None:
    missing = _missing_features()
    is_recent = sqlite3.sqlite_version_info >= tuple(map(int, OLDEST.split(".")))
    if is_recent and not missing:
        return
    found = f"SQLite {sqlite3.sqlite_version}"
    if missing:
        found += f" without {' or '.join(missing)}"
    raise MemkitError(
        f"memkit needs SQLite {OLDEST} or later with {' and '.join(_FEATURES)}, and {sys.executable} has {found}. "
        "Nothing was changed.\nInstall memkit with a Python from python.org, Homebrew or uv, which bring their own."
    )
