"""reStructuredText, by its section titles."""

import re
from collections.abc import Iterator, Sequence

from mimir.core.base.record import distinct
from mimir.core.code.imports import Modules
from mimir.core.code.languages.language import Language
from mimir.core.code.outline import ParsedFile, split_lines
from mimir.core.code.sections import Heading, parse_sections

_ADORNMENT = re.compile(r"([!-/:-@\[-`{-~])\1*[ \t]*")
_ALWAYS_LONG_ENOUGH = 4  # as in docutils, which only warns if such an underline is shorter than its title
_INCLUDE = re.compile(r"^[ \t]*\.\. include::[ \t]+(\S+)", re.MULTILINE)
_TOCTREE = re.compile(r"^([ \t]*)\.\. toctree::.*((?:\n\1[ \t]+.*|\n[ \t]*$)*)", re.MULTILINE)
_ENTRY = re.compile(r"^[ \t]+(?:[^:\s].*<)?([\w./-]+)>?[ \t]*$", re.MULTILINE)


def _read(text: str) -> ParsedFile:
    lines = split_lines(text)
    # Directives, comments, fields and whatever is indented make no lead paragraph.
    prose = {number for number, line in enumerate(lines, 1) if not line.startswith((" ", "\t", ".. ", ":"))}
    entries = [entry for _, block in _TOCTREE.findall(text) for entry in _ENTRY.findall(block)]
    parsed = parse_sections("restructuredtext", lines, list(_headings(lines)), prose)
    return parsed.model_copy(update={"imports": distinct([*_INCLUDE.findall(text), *entries])})


def _headings(lines: Sequence[str]) -> Iterator[Heading]:
    """A style of adornment has the level at which it first appears."""
    levels: dict[tuple[str, bool], int] = {}
    padded, last = ["", *(line.rstrip() for line in lines), ""], 0
    for number in range(1, len(lines)):
        above, title, below = padded[number - 1 : number + 2]
        if not title or _ADORNMENT.fullmatch(title) or not _ADORNMENT.fullmatch(below):
            continue
        overlined = above == below and number - 1 > last
        opens_block = not title[0].isspace() and (
            not above[:1].strip() or above[:3] == ".. " or number - 1 == last
        )
        if (overlined or opens_block) and len(below) >= min(len(title), _ALWAYS_LONG_ENOUGH):
            level, last = levels.setdefault((below[0], overlined), len(levels) + 1), number + 1
            yield Heading(title.strip(), level, number - overlined, last)


def locate(modules: Modules, importer: str, name: str) -> Iterator[list[str]]:
    """A path that starts with a slash is from the top of the documentation."""
    return modules.by_path(importer, name.lstrip("/"))


RESTRUCTUREDTEXT = Language(name="restructuredtext", extensions="rst", read=_read, locate=locate)
