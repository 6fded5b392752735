import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mimir.core.base.errors import Refused
from mimir.core.briefings.read_request import ReadRequest, read
from mimir.core.compositions.views import Document
from mimir.core.text.tokens import count_tokens
from tests.support.documents import document

NOTE = Document(
    "Payments", "# Cards\n\nWe take cards.\n\nFees vary.\n\n## Refunds\n\nIn a week.\n\nOr two.\n"
)


def text_of(source, **request):
    return read(source, ReadRequest.parse({"path": "cart.py"} | request)).text.rstrip("\n")


def test_a_symbol_and_a_range_of_lines():
    clear = "### cart.py\n```\n@@ 15\n    def clear(self):\n        self.items = []\n        return None\n```"
    assert text_of(document(), symbol="clear") == clear
    assert text_of(document(), start_line=15, end_line=17) == clear
    assert (
        text_of(document(), symbol="Cart.clear", level="sig")
        == "### cart.py (sig)\n```\n@@ 15\n    def clear(self):\n```"
    )


def test_a_note_has_the_same_ladder():
    assert [text_of(NOTE, level=level) for level in ("name", "sig", "def", "full")] == [
        "### Payments (name)",
        "### Payments (sig)\n```\n@@ 1\n# Cards\n@@ 7\n## Refunds\n```",
        "### Payments (def)\n```\n@@ 1\n# Cards\n\nWe take cards.\n@@ 7\n## Refunds\n\nIn a week.\n```",
        f"### Payments\n```\n{NOTE.text}```",
    ]


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(
    st.lists(st.sampled_from(["one two", "", "語" * 5, "long " * 150]), min_size=1, max_size=30),
    st.integers(70, 300),
)
def test_following_the_cuts_reads_everything_once(lines, budget):
    source, asked, seen = document("\n".join(lines) + "\n", "a.txt"), {}, ""
    while True:
        text = text_of(source, budget=budget, **asked)
        assert count_tokens(text) <= budget
        seen += re.sub(r"(?m)^@@.*", "", text.split("```")[1])
        rest = re.search(r"For the rest: mimir read a.txt --lines (\d+)-(\d+)(?: --column (\d+))?$", text)
        if not rest:
            break
        asked = {"start_line": rest[1], "end_line": rest[2], "column": rest[3] or 1}
    assert seen.replace("\n", "") == "".join(lines)


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"symbol": "pay"}, "cart.py has no symbol pay"),
        ({"start_line": 22}, "cart.py has 21 lines, so no line 22"),
        ({"budget": 5}, "A budget of 5 tokens is too small to show any of cart.py"),
        ({"note": "payments"}, "Name one thing to read"),
        ({"callers": True}, "Name the symbol"),
    ],
)
def test_bad_requests_are_refused(request_, message):
    with pytest.raises(Refused, match=message):
        text_of(document(), **request_)


def test_a_file_that_is_not_parsed_says_so():
    lua = document("function f()\nend\n" * 6, "a.lua")
    said = "This file is not parsed, so it has no outline or symbols. The level full shows all of it."
    assert text_of(lua, level="sig") == f"### a.lua (sig)\n{said}"
    assert text_of(lua, level="def").startswith(f"### a.lua (def)\n{said}\n```\n@@ 1\nfunction f()")
    with pytest.raises(
        Refused, match=r"a\.lua is not parsed, so it has no outline or symbols: read it whole"
    ):
        text_of(lua, symbol="f")


def test_a_file_that_defines_nothing_says_so():
    script = document("print(1)\n")
    said = "No outline was found here. The level full shows all of it."
    assert text_of(script, level="sig") == f"### cart.py (sig)\n{said}"
    with pytest.raises(Refused, match=r"cart\.py has no symbol f: read it whole\."):
        text_of(script, symbol="f")


def test_a_notebook_says_what_its_line_numbers_mean():
    notebook = document("# %% cell 1 [python]\nx = 1\n\n# %% cell 2 [python]\nx\n", "a.ipynb")
    assert text_of(notebook, symbol="cell 2") == (
        "### a.ipynb\n"
        "A notebook's cells, without outputs. Line numbers count in this text, not in the file's JSON.\n"
        "```\n@@ 4\n# %% cell 2 [python]\nx\n```"
    )
