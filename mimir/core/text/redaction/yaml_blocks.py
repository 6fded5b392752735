"""Credentials that only YAML's indentation gives away: block scalars, and the data of a Kubernetes Secret."""

import re
from bisect import bisect
from collections.abc import Iterator
from itertools import islice

from mimir.core.text.redaction.text import GAP, Span, last_group, line_before, pattern
from mimir.core.text.redaction.values import is_placeholder

_LINE = re.compile(r"\r?\n(?P<margin>(?:[+-](?=[ \r\n]))?[ \t]*+)(?P<content>[^\r\n]*+)")
_BLOCK_SIGN = re.compile(r"[|>][+-]?[ \t]*+(?=\r?\n)")
_ENTRY = re.compile(
    r"""["']?[\w.-]++["']?:[ \t]++(?:"([^"]*+)"(?![^\s,])|'([^']*+)'(?!\S)|((?:(?! {1,80}+#).)++))"""
)
_INLINE_ENTRY = pattern(rf"""{GAP}"?[\w.-]++"?:\ ?(?:"((?:[^"\\\n]|\\.)*+)"|([^\s,{{}}"]++)),?""")

_KIND_SECRET = re.compile(r"""kind"?: ?["']?Secret\b""")
_KIND = re.compile(r"""kind"?: ?["']?(\w+)""")
_DATA = re.compile(r"""\b(data|stringData)"?:[ \t]*+(?:(\{)|(?=\r?\n))""")
_DOCUMENT_BREAK = re.compile(r"\n(?:[+ -]?---|@@ )")


def block_scalar(text: str, key: int, position: int) -> Span | None:
    """The lines under `key: |`, if that sign stands at `position`."""
    sign = _BLOCK_SIGN.match(text, position)
    lines = list(islice(_lines_under(text, sign.end(), _column(text, key)), 100)) if sign else []
    return (lines[0].start("content"), lines[-1].end("content")) if lines else None


def kubernetes_secrets(text: str) -> Iterator[Span]:
    """Every value under a Secret's `data` or `stringData`, whatever its key."""
    if "stringData" not in text and not _KIND_SECRET.search(text):
        return
    offset = 0
    for end in [*(found.end() for found in _DOCUMENT_BREAK.finditer(text)), len(text)]:
        for start, stop in _secret_data(text[offset:end]):
            if not is_placeholder(text[offset + start : offset + stop]):
                yield offset + start, offset + stop
        offset = end


def _secret_data(document: str) -> Iterator[Span]:
    kinds = list(_KIND.finditer(document))
    done = 0
    for data in _DATA.finditer(document):
        if data.start() >= done and (data[1] == "stringData" or _kind_of(data, kinds) == "Secret"):
            for span in _inline_values(document, data.end()) if data[2] else _block_values(document, data):
                done = span[1]
                yield span


def _kind_of(data: re.Match[str], kinds: list[re.Match[str]]) -> str | None:
    """The kind of the object that `data` is a key of. People write it first, but `kubectl` prints it after."""
    document, index = data.string, bisect(kinds, data.start(), key=re.Match.start)
    before, after = kinds[max(0, index - 3) : index][::-1], kinds[index : index + 1]
    is_sorted = "apiVersion" in "".join(document[max(0, data.start() - 80) : data.start()].split("\n")[-2:])
    nearest = after + before if is_sorted else before + after
    column = _column(document, data.start())
    siblings = [kind for kind in nearest if _column(document, kind.start()) == column]
    return next((kind[1] for kind in siblings or (nearest if data[2] else [])), None)


def _block_values(document: str, data: re.Match[str]) -> Iterator[Span]:
    column = None  # that of the keys: a line that is indented further is part of a value
    for line in _lines_under(document, data.end(), _column(document, data.start())):
        content = line.span("content")
        if column is not None and len(line["margin"]) > column:
            yield content
        elif column is not None and len(line["margin"]) < column:
            return
        elif entry := _ENTRY.match(document, *content):
            column = len(line["margin"])
            yield last_group(entry)


def _inline_values(document: str, position: int) -> Iterator[Span]:
    while entry := _INLINE_ENTRY.match(document, position):
        yield last_group(entry)
        position = entry.end()


def _column(text: str, position: int) -> int:
    return len(line_before(text, position))


def _lines_under(text: str, position: int, column: int) -> Iterator[re.Match[str]]:
    """The lines after `position` that are indented beyond `column`, without the blank ones."""
    while line := _LINE.match(text, position):
        if line["content"]:
            if len(line["margin"]) <= column:
                return
            yield line
        position = line.end()
