import pytest

from memkit.transcripts import patches

PATCH = """*** Begin Patch
  *** Add File: docs/new file.md
+# Title
++1
*** Delete File: old.py
*** Update File: src/a.py
*** Move to: src/b.py
@@ def main():
 *** Add File: only-context.md
 +context
-x = 1
+x = 2
*** End Patch
"""


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_every_file_comes_with_the_lines_that_are_added_to_it(ending):
    assert patches.writes(PATCH.replace("\n", ending)) == (
        ("docs/new file.md", "# Title\n+1"),
        ("old.py", ""),
        ("src/a.py", ""),
        ("src/b.py", "x = 2"),
    )


@pytest.mark.parametrize("text", ["", "+x", "*** Add File:\n+x", "diff --git a/x b/x"])
def test_what_names_no_file_writes_nothing(text):
    assert patches.writes(text) == ()
