"""Prose by its headings. Its signatures are the headings, and its definitions add each lead paragraph."""

from collections.abc import Sequence, Set
from itertools import takewhile
from typing import NamedTuple

from mimir.core.code.chunks import cut
from mimir.core.code.outline import ParsedFile, Symbol, SymbolKind, runs


class Heading(NamedTuple):
    title: str
    level: int
    start: int
    end: int


def parse_sections(
    language: str, lines: Sequence[str], headings: Sequence[Heading], prose: Set[int]
) -> ParsedFile:
    """`prose` has the numbers of the lines that a lead paragraph may be made of."""
    titles = {number for heading in headings for number in range(heading.start, heading.end + 1)}
    body = {number for number in prose if lines[number - 1].strip()} - titles
    leads: set[int] = set()
    starts, ends = [0, *(h.end for h in headings)], [*(h.start for h in headings), len(lines) + 1]
    for after, before in zip(starts, ends, strict=True):
        first = next((number for number in range(after + 1, before) if number in body), before)
        leads.update(takewhile(body.__contains__, range(first, before)))
    symbols = _sections(headings, len(lines))
    return ParsedFile(
        language=language,
        line_count=len(lines),
        symbols=symbols,
        chunks=cut(lines, symbols),
        signatures=runs(titles),
        definitions=runs(titles | leads),
    )


def _sections(headings: Sequence[Heading], last_line: int) -> list[Symbol]:
    """Each heading with all that comes before the next one of its level or above."""
    sections: list[Symbol] = []
    deepest = max((heading.level for heading in headings), default=0)
    ends = dict.fromkeys(range(1, deepest + 1), last_line)
    for heading in reversed(headings):
        sections.append(Symbol(heading.title, SymbolKind.SECTION, heading.start, ends[heading.level]))
        ends |= dict.fromkeys(range(heading.level, deepest + 1), heading.start - 1)
    return sections[::-1]
