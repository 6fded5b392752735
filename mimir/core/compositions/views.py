"""The ladder of detail, for files and notes alike: which lines each level shows, and how lines are shown."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from mimir.core.base.record import Choice, Record
from mimir.core.code.languages.notebook import NOTEBOOK
from mimir.core.code.markdown import parse_markdown
from mimir.core.code.outline import Lines, ParsedFile, split_lines
from mimir.core.code.parsing import PLAIN
from mimir.core.text.formatting import fence
from mimir.core.text.packing import Rendering, Span

GAP_MARK = "@@"
GAP_LEGEND = f"After `{GAP_MARK} N` comes line N."
NOT_PARSED = "is not parsed, so it has no outline or symbols"
_NOTEBOOK_LEGEND = (
    "A notebook's cells, without outputs. Line numbers count in this text, not in the file's JSON."
)
_OPENING_LINES = 10


class Level(Choice):
    """How much of a text is shown. For notes and Markdown: title, outline, lead paragraphs, everything."""

    NAME = "name"
    SIG = "sig"
    DEF = "def"
    FULL = "full"

    def and_below(self) -> list["Level"]:
        """This level and the leaner ones, the richest first."""
        ladder = list(reversed(Level))
        return ladder[ladder.index(self) :]


class LineRange(Record):
    """Lines of a file. They count from 1, and the last is included."""

    start_line: int
    end_line: int


class Size(Record):
    """How much of a file, or of several, is shown. Tokens are o200k_base, headers included."""

    lines: int = 0
    symbols: int = 0
    tokens: int = 0

    @classmethod
    def total(cls, sizes: Sequence["Size"]) -> Self:
        return cls(**{name: sum(getattr(size, name) for size in sizes) for name in cls.model_fields})


@dataclass
class Document:
    """A text with its outline: a file of the index, or Markdown that has no path, such as a note."""

    name: str
    text: str
    outline: ParsedFile | None = None

    @cached_property
    def lines(self) -> list[str]:
        return split_lines(self.text)

    @cached_property
    def parsed(self) -> ParsedFile:
        return self.outline or parse_markdown(self.lines)

    @property
    def is_parsed(self) -> bool:
        return self.parsed.language != PLAIN

    def at(self, level: Level) -> list[Lines]:
        """The lines that a level shows. A text with no structure has its opening for definitions."""
        if level is Level.NAME or not self.lines:
            return []
        if level is Level.FULL:
            return [Lines(1, len(self.lines))]
        if level is Level.SIG:
            return self.parsed.signatures
        return self.parsed.definitions or [Lines(1, min(_OPENING_LINES, len(self.lines)))]

    def joined(self, ranges: Iterable[Lines]) -> list[Lines]:
        """The ranges in order, made one where they overlap or only blank lines part them."""
        found: list[Lines] = []
        for start, end in sorted(ranges):
            if found and not any(self.lines[index].strip() for index in range(found[-1].end, start - 1)):
                found[-1] = Lines(found[-1].start, max(end, found[-1].end))
            else:
                found.append(Lines(start, end))
        return found

    def numbered(self, ranges: Iterable[Lines]) -> Rendering:
        """A heading, and each line after its number and a tab, as an editing tool would show it."""
        shown = self.joined(ranges)
        blocks = (
            "\n".join(f"{n}\t{self.lines[n - 1]}" for n in range(start, end + 1)) for start, end in shown
        )
        spans = [Span(path=self.name, start_line=start, end_line=end) for start, end in shown]
        body = "\n…\n".join(blocks)
        return Rendering(
            "\n".join([f"### {self.name}", *self._caveats(shown, ""), fence(body)]), "excerpts", spans
        )

    def render(self, ranges: Iterable[Lines], level: str, remarks: Sequence[str] = ()) -> Rendering:
        """A heading, any remarks, and the lines verbatim in one fence."""
        shown = self.joined(ranges)
        whole = shown == self.at(Level.FULL)
        heading = f"### {self.name}" + ("" if whole or not level else f" ({level})")
        body = "".join(
            ("" if whole else f"{GAP_MARK} {start}\n") + "\n".join(self.lines[start - 1 : end]) + "\n"
            for start, end in shown
        )
        text = "\n".join([heading, *self._caveats(shown, level), *remarks, *([fence(body)] if shown else [])])
        spans = [Span(path=self.name, start_line=start, end_line=end) for start, end in shown if self.outline]
        return Rendering(text, level or "excerpts", spans)

    def _caveats(self, shown: Sequence[Lines], level: str) -> Iterator[str]:
        """What a reader would otherwise take the wrong way, such as an empty view for an empty file."""
        if shown and self.outline and self.outline.language == NOTEBOOK.name:
            yield _NOTEBOOK_LEGEND
        if not self.outline or not level.startswith((Level.SIG, Level.DEF)) or shown == self.at(Level.FULL):
            return
        if not self.is_parsed:
            yield f"This file {NOT_PARSED}. The level full shows all of it."
        elif not shown or not self.parsed.definitions:
            yield "No outline was found here. The level full shows all of it."
