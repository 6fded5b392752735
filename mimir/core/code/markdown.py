"""Markdown by its headings. Its signatures are the headings, and its definitions add each lead paragraph."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from mimir.core.code.chunks import cut
from mimir.core.code.outline import ParsedFile, Symbol, SymbolKind, runs

MARKDOWN_EXTENSIONS = frozenset({"md", "markdown", "mdx"})

_FENCE = re.compile(r" {0,3}(`{3,}(?=[^`]*$)|~{3,})")
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(\S.*)")
_UNDERLINE = re.compile(r" {0,3}(=+|-{2,})[ \t]*")


class _Heading(NamedTuple):
    title: str
    level: int
    start: int
    end: int


def parse_markdown(lines: Sequence[str]) -> ParsedFile:
    prose = dict(_prose(lines))
    headings = list(_headings(prose))
    titles = {number for heading in headings for number in range(heading.start, heading.end + 1)}
    body = {number for number, line in prose.items() if line.strip()} - titles
    leads: set[int] = set()
    starts, ends = [0, *(h.end for h in headings)], [*(h.start for h in headings), len(lines) + 1]
    for after, before in zip(starts, ends, strict=True):
        first = next((number for number in range(after + 1, before) if number in body), before)
        leads.update(takewhile(body.__contains__, range(first, before)))
    symbols = _sections(headings, len(lines))
    return ParsedFile(
        language="markdown",
        line_count=len(lines),
        symbols=symbols,
        chunks=cut(lines, symbols),
        signatures=runs(titles),
        definitions=runs(titles | leads),
    )


def _prose(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """The numbered lines that are outside front matter and code fences."""
    skipped = lines.index("---", 1) + 1 if lines and lines[0] == "---" and "---" in lines[1:] else 0
    fence = ""
    for number, line in enumerate(lines[skipped:], skipped + 1):
        if fence:
            if line.strip().startswith(fence) and not line.strip().strip(fence[0]):
                fence = ""
        elif opening := _FENCE.match(line):
            fence = opening[1]
        else:
            yield number, line


def _headings(prose: dict[int, str]) -> Iterator[_Heading]:
    for number, line in prose.items():
        opens_paragraph = line.strip() and not prose.get(number - 1, "").strip()
        if marked := _HEADING.match(line):
            bare = marked[2].rstrip().rstrip("#")
            title = bare if bare.endswith(" ") else marked[2]
            yield _Heading(title.strip(), len(marked[1]), number, number)
        elif opens_paragraph and (underline := _UNDERLINE.fullmatch(prose.get(number + 1, ""))):
            yield _Heading(line.strip(), 1 if "=" in underline[1] else 2, number, number + 1)


def _sections(headings: Sequence[_Heading], last_line: int) -> list[Symbol]:
    """Each heading with all that comes before the next one of its level or above."""
    sections: list[Symbol] = []
    ends = dict.fromkeys(range(1, 7), last_line)
    for heading in reversed(headings):
        sections.append(Symbol(heading.title, SymbolKind.SECTION, heading.start, ends[heading.level]))
        ends |= dict.fromkeys(range(heading.level, 7), heading.start - 1)
    return sections[::-1]
