"""Splits text into the words that full-text search matches."""

import re
import unicodedata

from mimir.core.text.word_cache import UNSPACED, word_cache

LONGEST_WORD = 80

_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_RUN = re.compile(rf"[{UNSPACED}]+|(?:[^\W{UNSPACED}]++|[{_MARKS}])+")
_ASCII_RUN = re.compile(r"\w+", re.ASCII)
_UNSPACED_RUN = re.compile(rf"[{UNSPACED}]")
_JOINT = re.compile(r"_+|(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[A-Za-z]{2})(?=\d)")


def words(text: str) -> list[str]:
    """The words in order, lower-cased and free of Lucene's syntax.

    `parseHTTPDate` gives itself, `parse`, `http` and `date`. Chinese, Japanese, Korean and Thai give each
    character and each pair of neighbours.
    """
    return [word for run in identifiers(text) for word in split(run)]


def identifiers(text: str) -> list[str]:
    """The runs of letters, digits and underscores, as they are written."""
    return _ASCII_RUN.findall(text) if text.isascii() else _RUN.findall(unicodedata.normalize("NFKC", text))


@word_cache(2**16)
def split(run: str) -> tuple[str, ...]:
    """The words of one identifier, the whole first."""
    if _UNSPACED_RUN.match(run):
        return (*run, *(run[at : at + 2] for at in range(len(run) - 1)))
    if run.isalpha() and run[1:].islower():
        return (run.casefold(),) if len(run) <= LONGEST_WORD else ()
    parts = [run.strip("_"), *_JOINT.split(run)]
    return tuple({part.casefold(): None for part in parts if 0 < len(part) <= LONGEST_WORD})
