from functools import cache
from typing import get_args
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tiktoken import Encoding
from tiktoken_ext import openai_public

from mimir.core.text.tokens import Tokenizer, count_tokens, encoding, read_ranks

each_tokenizer = pytest.mark.parametrize("tokenizer", get_args(Tokenizer))
words = st.sampled_from(
    ["He", "HTTPServer", "'LL", "'s", "12345", "/", ".\n", "\r\n", "é", "ǅ", "語", "\u0301"]
)
spaces = st.builds(str.__mul__, st.sampled_from(" \t\n\xa0"), st.sampled_from([1, 2, 999, 1000, 1001, 2001]))


@cache
def original(tokenizer):
    """tiktoken's own definition, with our copy of the table in place of its download."""
    with patch.object(openai_public, "load_tiktoken_bpe", return_value=read_ranks(tokenizer)):
        return Encoding(**getattr(openai_public, tokenizer)())


def test_known_counts():
    assert count_tokens("hello world") == count_tokens("hello world", "cl100k_base") == 2
    assert count_tokens('EOS = "<|endoftext|>"') == 9


@each_tokenizer
@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(words | spaces | st.text(max_size=5)).map("".join))
def test_the_tokens_are_tiktokens(tokenizer, text):
    assert encoding(tokenizer).encode_ordinary(text) == original(tokenizer).encode_ordinary(text)


@pytest.mark.slow
@each_tokenizer
def test_a_million_spaces(tokenizer):
    assert count_tokens(" " * 1_000_000, tokenizer) == 7813  # 128 to a token
    assert count_tokens("a" + " " * 1_000_000 + "b", tokenizer) == 7815
