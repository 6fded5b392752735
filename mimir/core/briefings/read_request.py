"""Reading one thing on request: a file, a note, a symbol, its callers, or a text of a task."""

import re
import shlex
from collections.abc import Sequence
from typing import Self

from pydantic import Field, model_validator

from mimir.core.base import limits
from mimir.core.base.errors import Code, Refused
from mimir.core.base.record import Choice, FilePath, Id, Record, Text, Title
from mimir.core.briefings.briefing import DEFAULT_BUDGET
from mimir.core.code.index import Upload
from mimir.core.code.outline import Lines
from mimir.core.compositions.composition import LineNumber
from mimir.core.compositions.views import GAP_MARK, NOT_PARSED, Document, Level
from mimir.core.text.formatting import count_within, fence, head, one_line
from mimir.core.text.llm_models import Tokens
from mimir.core.text.packing import Item, Packed, Rendering, Section, pack
from mimir.core.text.tokens import count_tokens

_SECTIONS = [Section("text")]


class TaskPart(Choice):
    """One of a task's texts."""

    DESCRIPTION = "description"
    REQUIREMENTS = "requirements"
    ORIGINAL_REQUIREMENTS = "original_requirements"
    CRITERIA = "criteria"
    FEEDBACK = "feedback"
    QUESTION = "question"
    OUTPUT = "output"
    DIFF = "diff"


class ReadRequest(Record):
    """What to read: a path, a note or a task, or a symbol wherever it is defined."""

    path: FilePath | None = None
    note: Id | None = None
    task: Id | None = None
    part: TaskPart = Field(TaskPart.DESCRIPTION, description="Which text of the task.")
    symbol: Title | None = Field(None, description="One definition, or one section of Markdown.")
    callers: bool = Field(False, description="Show what calls the symbol, in its place.")
    level: Level = Level.FULL
    start_line: LineNumber | None = None
    end_line: LineNumber | None = None
    column: LineNumber = Field(1, description="Where in the first line to start, for very long lines.")
    budget: Tokens = DEFAULT_BUDGET

    @model_validator(mode="after")
    def _one_subject(self) -> Self:
        named = sum(subject is not None for subject in (self.path, self.note, self.task))
        if named > 1 or not (named or self.symbol):
            raise ValueError("Name one thing to read: a path, a note, a task or a symbol")
        if self.callers and (not self.symbol or self.note or self.task):
            raise ValueError("Name the symbol of the index whose callers you want")
        if self.start_line and self.end_line and self.end_line < self.start_line:
            raise ValueError(f"Lines {self.start_line}-{self.end_line} end before they start")
        return self

    def command(self, path: str | None, lines: Lines, column: int = 1) -> str:
        """The command that reads other lines of the same thing."""
        subject = [path] if path else ["--note", self.note] if self.note else ["--task", self.task]
        words = [*subject, "--part", self.part] if self.task else subject
        words += ["--lines", f"{lines.start}-{lines.end}"]
        words += ["--column", str(column)] if column > 1 else []
        words += ["--level", self.level] if self.level is not Level.FULL else []
        return shlex.join(["mimir", "read", *filter(None, words)])


class LocalFiles(Record):
    """Files as they are in the caller's own worktree, to be read in place of the index's. Nothing is stored."""

    repository: Text = Field(description="The worktree's main checkout, which must hold the project's root.")
    files: list[Upload] = Field(
        [], max_length=limits.PAGE_SIZE, description="By their paths from the worktree's top."
    )
    changed: list[FilePath] = Field(
        [], max_length=limits.PAGE_SIZE, description="Others, whose indexed text no longer holds."
    )


def line_range(text: str | None) -> dict[str, int]:
    """`10-40` or `10` as the fields of a request or a slice."""
    if text is None:
        return {}
    if not (found := re.fullmatch(r"\s*([1-9]\d{0,8})\s*(?:-\s*([1-9]\d{0,8})\s*)?", text)):
        raise Refused(f"{one_line(text, 40)!r} is not a range of lines: write it like 10-40.", field="lines")
    return {"start_line": int(found[1]), "end_line": int(found[2] or found[1])}


def read(document: Document, request: ReadRequest) -> Packed:
    """One text, or the part of it that is asked for. If it is cut, it ends with how to get the rest."""
    windows = _symbol(document, request.symbol) if request.symbol else [_window(document, request)]
    ranges = _within(document, request.level, windows)
    ladder = [lambda room: _page(document, ranges, request, room)]
    item = Item("text", document.name, ladder, required=True)
    try:
        return pack([item], _SECTIONS, request.budget)
    except Refused:
        message = f"A budget of {request.budget:,} tokens is too small to show any of {document.name}."
        raise Refused(message, Code.TOO_LARGE, "budget") from None


def read_symbols(found: Sequence[tuple[Document, list[Lines]]], request: ReadRequest) -> Packed:
    """Definitions in several files. Short of room, each is shown by its signature."""
    items = []
    for document, windows in found:
        levels = request.level.and_below()[:-1] or [Level.NAME]
        ladder = [document.render(_within(document, level, windows), _label(level)) for level in levels]
        whole = Lines(min(start for start, _ in windows), max(end for _, end in windows))
        items.append(Item("text", document.name, ladder, ask=request.command(document.name, whole)))
    return pack(items, _SECTIONS, request.budget)


def _symbol(document: Document, name: str) -> list[Lines]:
    symbols = document.parsed.symbols
    found = [each for each in symbols if each.name == name] or [
        each for each in symbols if each.name.endswith(f".{name}") or each.name.casefold() == name.casefold()
    ]
    if not document.is_parsed:
        message = f"{document.name} {NOT_PARSED}: read it whole or by lines, or search it."
        raise Refused(message, Code.NOT_FOUND, "symbol")
    if not found:
        advice = "at the level sig to see what it has" if document.parsed.signatures else "whole"
        message = f"{document.name} has no symbol {one_line(name)}: read it {advice}."
        raise Refused(message, Code.NOT_FOUND, "symbol")
    return [Lines(each.start, each.end) for each in found]


def _window(document: Document, request: ReadRequest) -> Lines:
    count = len(document.lines)
    if (start := request.start_line or 1) > max(count, 1):
        raise Refused(f"{document.name} has {count:,} lines, so no line {start:,}.", field="startLine")
    return Lines(start, min(request.end_line or count, count))


def _within(document: Document, level: Level, windows: Sequence[Lines]) -> list[Lines]:
    shown = document.at(level)
    overlaps = (Lines(max(a.start, b.start), min(a.end, b.end)) for a in windows for b in shown)
    return document.joined(lines for lines in overlaps if lines.start <= lines.end)


def _label(level: Level) -> str:
    return "" if level is Level.FULL else level.value


def _page(document: Document, ranges: list[Lines], request: ReadRequest, room: int) -> Rendering | None:
    """As many of the lines as fit, or else part of the first."""
    label = _label(request.level)
    if request.column == 1 or not ranges:
        whole = document.render(ranges, label)
        if count_within(whole.text, room) is not None or not ranges:
            return Rendering(whole.text, request.level, whole.spans)
    path, first, last = document.name if document.outline else None, ranges[0].start, ranges[-1].end

    def until(stop: int) -> Rendering:
        part = document.render(
            [Lines(start, min(end, stop)) for start, end in ranges if start <= stop], label
        )
        return Rendering(
            f"{part.text}\nCut. For the rest: {request.command(path, Lines(stop + 1, last))}",
            "cut",
            part.spans,
        )

    low, high = first - 1, last if request.column == 1 else first
    while high - low > 1:
        middle = min((low + high) // 2, low + room)
        low, high = (middle, high) if count_within(until(middle).text, room) is not None else (low, middle)
    return until(low) if low >= first else _part_of_line(document, Lines(first, last), request, room)


def _part_of_line(document: Document, lines: Lines, request: ReadRequest, room: int) -> Rendering | None:
    line = document.lines[lines.start - 1][request.column - 1 :]
    path = document.name if document.outline else None
    tokens = room
    while tokens > 0:
        piece = head(line, tokens)
        text = f"### {document.name}\n" + fence(f"{GAP_MARK} {lines.start}, column {request.column}\n{piece}")
        if len(piece) < len(line):
            text += f"\nCut. For the rest: {request.command(path, lines, request.column + len(piece))}"
        elif lines.start < lines.end:
            text += f"\nCut. For the rest: {request.command(path, Lines(lines.start + 1, lines.end))}"
        if (excess := count_tokens(text) - room) <= 0:
            return Rendering(text, "cut") if piece or not line else None
        tokens = min(tokens, count_tokens(piece)) - excess
    return None
