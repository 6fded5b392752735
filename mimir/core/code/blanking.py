"""Hides parts of a source from its grammar, and leaves the rest on its own line and column."""

import re
from collections.abc import Iterable

Span = tuple[int, int]

_NOT_A_LINE_END = re.compile(r"[^\n]")


def blank(text: str) -> str:
    return _NOT_A_LINE_END.sub(" ", text)


def blanked(text: str, spans: Iterable[Span]) -> str:
    """The text with spaces in each span. Spans may overlap."""
    parts, done = [], 0
    for start, end in sorted(spans):
        if end > done:
            parts += [text[done:start], blank(text[max(start, done) : end])]
            done = end
    return "".join([*parts, text[done:]])
