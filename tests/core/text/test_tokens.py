import pytest

from mimir.core.text.tokens import count_tokens, encoding


def test_known_counts():
    assert count_tokens("hello world") == count_tokens("hello world", "cl100k_base") == 2
    assert count_tokens('EOS = "<|endoftext|>"') == 9


@pytest.mark.parametrize(("before", "after"), [("", ""), ("a", "b"), ("a.\n", "!"), ("x", "\n y")])
def test_a_long_run_of_spaces_counts_as_tiktoken_counts_it(before, after):
    text = before + " \t  " * 15_000 + after
    assert count_tokens(text) == len(encoding().encode_ordinary(text))


def test_a_million_spaces():
    assert count_tokens(" " * 1_000_000) == 7813  # 128 to a token
