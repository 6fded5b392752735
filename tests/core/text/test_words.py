import gc
import re
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mimir.core.briefings.ranking.terms import terms
from mimir.core.text.word_cache import word_cache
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


@pytest.mark.parametrize("split", [words, terms])
@pytest.mark.parametrize("run", ["修复登录页面的错误" * 3, "ab_cd" * 40], ids=["unspaced", "long"])
def test_text_that_will_not_recur_is_not_kept(split, run):
    text = " ".join(run + run[n % 9] * (n // 9) for n in range(200))
    split(run)
    tracemalloc.start()
    split(text)
    gc.collect()  # which also empties Python's own lists of free objects
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept < len(text)


def test_a_word_is_worked_out_once_until_the_cache_is_full():
    asked = []
    cached = word_cache(2)(asked.append)
    for word in ["a", "ü", "a", "ü", "c", "a"]:
        cached(word)
    assert asked == ["a", "ü", "c", "a"]
