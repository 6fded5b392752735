import difflib

import pytest

from mimir.core.code.changes import changed_symbols
from mimir.core.code.index import IndexedFile
from mimir.core.code.parsing import parse
from mimir.core.work.diffs import split_diff

BEFORE = """\
class Cart:
    size = 1

    def add(self):
        first()
        second()

    def total(self):
        return 0


def other():
    pass
"""


def changed(after, indexed):
    lines = difflib.unified_diff(BEFORE.splitlines(True), after.splitlines(True))
    (part,) = split_diff(f"diff --git a/a.py b/a.py\n{''.join(lines)}")
    return changed_symbols(IndexedFile("a.py", "", indexed, parse("a.py", indexed)), part.hunks())


@pytest.mark.parametrize(
    ("old", "new", "names"),
    [
        ("return 0", "return 1", ["Cart.total"]),
        ("size = 1", "size = 2", ["Cart"]),
        ("first()\n", "first()\n        between()\n", ["Cart.add"]),
        ("        first()\n", "", ["Cart.add"]),
        ("second()\n", "second()\n        last()\n", ["Cart.add"]),
        ("pass\n", "pass\n    return 1\n", ["other"]),
    ],
)
def test_a_change_is_in_the_innermost_definition_on_either_side(old, new, names):
    after = BEFORE.replace(old, new)
    assert changed(after, BEFORE) == changed(after, after) == changed(after, f"# moved\n\n{after}") == names


def test_a_new_definition_changes_none_that_was_there():
    after = f"{BEFORE}\n\ndef new():\n    pass\n"
    assert (changed(after, BEFORE), changed(after, after)) == ([], ["new"])


def test_a_file_that_reads_like_neither_side_is_not_guessed_at():
    assert changed(BEFORE.replace("return 0", "return 1"), "def unrelated(): ...\n") is None
