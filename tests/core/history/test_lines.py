import pytest

from mimir.core.history.lines import written_by

LINES = ["if (a) {", "  one();", "}", "if (b) {", "  two();", "}"]


def diff(*lines, path="src/a.js"):
    return (
        f"diff --git a/{path} b/{path}\n--- a/{path}\n+++ b/{path}\n@@ -1 +1,3 @@\n" + "\n".join(lines) + "\n"
    )


DIFFS = {
    "elsewhere": diff("+  one();", path="src/data.js"),
    "second": diff(" }", "+if (b) {", "+  two();", "+}"),
    "first": diff(" if (a) {", "+  one();", " }"),
}


@pytest.mark.parametrize(
    ("line", "writer"), [(1, None), (2, "first"), (4, "second"), (5, "second"), (6, "second")]
)
def test_a_line_goes_to_the_diff_that_added_it_there(line, writer):
    assert written_by(DIFFS, "a.js", LINES, line) == writer


def test_a_common_line_is_not_given_to_a_diff_that_added_its_like_elsewhere():
    assert written_by(DIFFS, "a.js", LINES, 3) is None
