"""Markdown, by its headings."""

import re
from collections.abc import Iterator, Sequence

from mimir.core.code.outline import ParsedFile
from mimir.core.code.sections import Heading, parse_sections

MARKDOWN_EXTENSIONS = frozenset({"md", "markdown", "mdx"})

_FENCE = re.compile(r" {0,3}(`{3,}(?=[^`]*$)|~{3,})")
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(\S.*)")
_UNDERLINE = re.compile(r" {0,3}(=+|-{2,})[ \t]*")


def parse_markdown(lines: Sequence[str]) -> ParsedFile:
    prose = dict(_prose(lines))
    return parse_sections("markdown", lines, list(_headings(prose)), prose.keys())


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


def _headings(prose: dict[int, str]) -> Iterator[Heading]:
    for number, line in prose.items():
        opens_paragraph = line.strip() and not prose.get(number - 1, "").strip()
        if marked := _HEADING.match(line):
            bare = marked[2].rstrip().rstrip("#")
            title = bare if bare.endswith(" ") else marked[2]
            yield Heading(title.strip(), len(marked[1]), number, number)
        elif opens_paragraph and (underline := _UNDERLINE.fullmatch(prose.get(number + 1, ""))):
            yield Heading(line.strip(), 1 if "=" in underline[1] else 2, number, number + 1)
