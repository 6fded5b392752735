import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from mimir.core.text.formatting import CUT_MARK, count_within, cut, fence, head, one_line
from mimir.core.text.tokens import count_tokens

PIECES = ["word ", "\n", "\r\n", "```", "````\n", "~~~\n", "  ", "語", "🙂", "<|endoftext|>", "x" * 40, "/"]
texts = st.lists(st.sampled_from(PIECES), max_size=120).map("".join)
seeded = settings(derandomize=True, deadline=None, database=None)


@seeded
@given(texts, st.integers(0, 200))
def test_counting_within_a_limit_agrees_with_counting_everything(text, limit):
    tokens = count_tokens(text)
    assert count_within(text, limit) == (tokens if tokens <= limit else None)


@seeded
@given(texts, st.integers(0, 120), st.sampled_from([0, 0.3, 1]))
def test_a_cut_text_fits_and_keeps_its_ends(text, tokens, tail):
    result = cut(text, tokens, tail=tail)
    assert count_tokens(result) <= tokens
    if count_tokens(text) <= tokens:
        assert result == text
    elif result:
        start, end = result.split(CUT_MARK)
        assert text.startswith(start)
        assert text.endswith(end)


def test_a_cut_falls_between_lines():
    text = "".join(f"line {number}\n" for number in range(500_000))
    start, end = cut(text, 200, tail=0.5).split(CUT_MARK)
    assert start.split("\n") == [f"line {number}" for number in range(start.count("\n") + 1)]
    assert end.startswith("line 4999")
    assert count_tokens(start + end) > 180


@pytest.mark.parametrize("unit", [" ", "a", "語"])
def test_the_head_of_five_megabytes_of_one_character(unit):
    assert 90 <= count_tokens(head(unit * 5_000_000, 100)) <= 100


@seeded
@given(texts)
def test_nothing_breaks_out_of_a_fence(text):
    block, *after = MarkdownIt().parse(fence(text, "py`\n# x") + "\n\nafter")
    assert block.content.rstrip("\n") == text.replace("\r\n", "\n").rstrip("\n")
    assert [token.content for token in after] == ["", "after", ""]


def test_one_line():
    assert one_line("a\n# b\t c") == "a # b c"
    assert one_line("x" * 50, 5) == "xxxx…"
