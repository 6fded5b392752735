import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mimir.core.text.words import words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("parseHTTPDate", "parsehttpdate parse http date"),
        ("__max_retries__ = 3", "max_retries max retries 3"),
        ("The URLs AND sha256", "the urls and sha256 sha 256"),
        ('causes/solutions foo( a:b "', "causes solutions foo a b"),
        ("Größe cafe\u0301 हिन्दी", "grösse café हिन्दी"),
        ("修复bug", "修 复 修复 bug"),
        ("x" * 1000, ""),
    ],
)
def test_words(text, expected):
    assert words(text) == expected.split()


@settings(derandomize=True)
@given(st.text())
def test_no_word_means_anything_to_lucene(text):
    assert not any(
        re.search(r'^$|^(AND|OR|NOT|TO)$|[\s+\-&|!(){}\[\]^"~*?:\\/]', word) for word in words(text)
    )
