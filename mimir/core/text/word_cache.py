"""A cache for functions of a word or a name, whose memory is bounded whatever text it meets."""

import re
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

# Scripts that are written without spaces, or that join their particles on: Thai, kana, Han and Hangul.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0002ffff"
_WORTH_KEEPING = re.compile(rf"[^{UNSPACED}]{{0,80}}")


def word_cache(most: int) -> Callable[[Callable[[str], T]], Callable[[str], T]]:
    """Keep up to `most` results, then start again. A long or unspaced text seldom recurs, and is not kept."""
    return lambda function: _Results(function, most).__getitem__


class _Results(dict[str, T]):
    """As a dictionary, so that a hit runs no Python."""

    def __init__(self, function: Callable[[str], T], most: int) -> None:
        self._function = function
        self._most = most

    def __missing__(self, text: str) -> T:
        result = self._function(text)
        if _WORTH_KEEPING.fullmatch(text):
            if len(self) >= self._most:
                self.clear()
            self[text] = result
        return result
