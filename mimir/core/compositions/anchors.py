"""Finds a range of lines again after its file has been edited, or says that it cannot.

An anchor holds checksums only, so it is small and gives away no code. Indentation and blank lines are
ignored. Each edge of the range is known by landmarks: the shortest runs of lines, just inside it and just
outside, that occurred once in the file. What lies between two edges must still resemble the original.
"""

import re
import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from mimir.core.code.outline import Lines
from mimir.core.compositions.views import Document

_LANDMARK_LINES = 8
_LANDMARK_CHARACTERS = 16  # anything shorter is unique only by luck
_SKETCH_WORDS = 24
_RESEMBLANCE = 0.5


class _Landmark(NamedTuple):
    checksum: int
    length: int
    offset: int  # from its first line to the edge that it marks
    inside: bool


class _Anchor(NamedTuple):
    lines: Lines
    prefix: int  # the file from its first line to the range's last
    content: int
    length: int
    words: list[int]
    symbol: int  # the name of the innermost symbol around it
    is_symbol: bool
    starts: list[_Landmark]
    ends: list[_Landmark]


_FORM = TypeAdapter(_Anchor)


def place(document: Document, lines: Lines) -> str:
    """The anchor of these lines."""
    text = _Text(document)
    start = sum(number < lines.start for number in text.numbers)
    end = sum(number <= lines.end for number in text.numbers)
    symbol = _around(document, text.lines_of(start, end)) if start < end else ""
    starts = [text.landmark(start, end, inside=True), text.landmark(start, 0, inside=False)]
    ends = [text.landmark(end, start, inside=True), text.landmark(end, len(text.rows), inside=False)]
    anchor = _Anchor(
        lines=lines,
        prefix=_checksum(document.lines[: lines.end]),
        content=_checksum(text.rows[start:end]),
        length=end - start,
        words=_sketch(text.rows[start:end]),
        symbol=_checksum([symbol]),
        is_symbol=bool(symbol) and _named(document, _checksum([symbol])) == [text.lines_of(start, end)],
        starts=[mark for mark in starts if mark],
        ends=[mark for mark in ends if mark],
    )
    return _FORM.dump_json(anchor).decode()


def marks(anchor: str, lines: Lines) -> bool:
    """Whether `anchor` was placed on `lines`. If not, someone has since chosen other lines."""
    try:
        return _FORM.validate_json(anchor).lines == lines
    except ValidationError:
        return False


def follow(document: Document, encoded: str) -> Lines | None:
    """Where the anchored lines are now, or None if that is not certain."""
    anchor = _FORM.validate_json(encoded)
    last = anchor.lines.end
    in_place = last <= len(document.lines) and _checksum(document.lines[:last]) == anchor.prefix
    if anchor.is_symbol and len(found := _named(document, anchor.symbol)) == 1:
        return anchor.lines if in_place and found[0].end <= last else found[0]
    if in_place:
        return anchor.lines
    text = _Text(document)
    best = max(_candidates(text, anchor), key=lambda candidate: candidate[0], default=None)
    return best[1] if best and best[0] >= _RESEMBLANCE else None


class _Text:
    """A document's lines that are not blank, as rows. Edge N is the boundary just above row N."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.numbers = [number for number, line in enumerate(document.lines, 1) if line.strip()]
        self.rows = [document.lines[number - 1].strip() for number in self.numbers]

    def lines_of(self, start: int, end: int) -> Lines:
        return Lines(self.numbers[start], self.numbers[end - 1])

    def landmark(self, edge: int, towards: int, inside: bool) -> _Landmark | None:
        for length in range(1, min(abs(towards - edge), _LANDMARK_LINES) + 1):
            first = edge if towards > edge else edge - length
            run = self.rows[first : first + length]
            if sum(map(len, run)) < _LANDMARK_CHARACTERS:
                continue
            if (
                sum(row == run[0] and self.rows[at : at + length] == run for at, row in enumerate(self.rows))
                == 1
            ):
                return _Landmark(_checksum(run), length, edge - first, inside)
        return None

    def edges(self, landmarks: Sequence[_Landmark]) -> Iterator[tuple[int, bool]]:
        for mark in landmarks:
            places = range(len(self.rows) - mark.length + 1)
            found = [at for at in places if _checksum(self.rows[at : at + mark.length]) == mark.checksum]
            if len(found) == 1:
                yield found[0] + mark.offset, mark.inside


def _candidates(text: _Text, anchor: _Anchor) -> Iterator[tuple[float, Lines]]:
    """Ranges that could be the anchored one, with how much each resembles it."""
    starts, ends = list(text.edges(anchor.starts)), list(text.edges(anchor.ends))
    # One edge will do for lines that are unchanged.
    unchanged = [(start, start + anchor.length, inside) for start, inside in starts]
    unchanged += [(end - anchor.length, end, inside) for end, inside in ends]
    bounded = [(start, end, one or other) for start, one in starts for end, other in ends]
    for start, end, inside in bounded + unchanged:
        if not 0 <= start < end <= len(text.rows):
            continue
        lines, rows = text.lines_of(start, end), text.rows[start:end]
        if not inside and _checksum([_around(text.document, lines)]) != anchor.symbol:
            continue  # the neighbours are right, but these lines belong to something else
        if _checksum(rows) == anchor.content:
            yield 2.0, lines
        elif (start, end, inside) in bounded:
            words = _sketch(rows)
            yield 2 * len(set(words) & set(anchor.words)) / (len(words) + len(anchor.words) or 1), lines


def _around(document: Document, lines: Lines) -> str:
    holders = [
        each for each in document.parsed.symbols if each.start <= lines.start and lines.end <= each.end
    ]
    return min(holders, key=lambda symbol: symbol.end - symbol.start).name if holders else ""


def _named(document: Document, name: int) -> list[Lines]:
    return [Lines(each.start, each.end) for each in document.parsed.symbols if _checksum([each.name]) == name]


def _sketch(rows: Sequence[str]) -> list[int]:
    """A MinHash sketch: the words with the lowest checksums, which similar texts mostly share."""
    least = sorted({_checksum([word]) for word in re.findall(r"\w+", "\n".join(rows))})[:_SKETCH_WORDS]
    return [checksum % 10_000 for checksum in least]


def _checksum(rows: Sequence[str]) -> int:
    return zlib.crc32("\n".join(rows).encode())
