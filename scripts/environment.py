"""What the scripts share. They start on any Python from 3.9, and find one that memkit can use."""

import sys
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(REPOSITORY))

from installer import program  # noqa: E402

__all__ = ["REPOSITORY", "program"]
