"""A Jupyter notebook as the text of its cells, each under a line such as `# %% cell 3 [python]`."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from pydantic import AliasChoices, AliasPath, BaseModel, Field

from mimir.core.text.decoding import normalized, repair_surrogates

MARKDOWN = "markdown"

_MARK = re.compile(r"# %% cell (\d{1,9}) \[(\S+)\]")
# Old notebooks break base64 into lines, which JSON writes with `\n`.
_BASE64 = re.compile(r"(?:[A-Za-z0-9+/=]{64}(?:[A-Za-z0-9+/=]{0,12}\\n)?){4,}+[A-Za-z0-9+/=]*")
_OTHER_LANGUAGE = re.compile(r"\s*%%(bash|sh|sql|html|javascript|js|latex|perl|ruby|R|svg|markdown|script)\b")


class Cell(NamedTuple):
    """A cell of the text. It starts at the line that marks it."""

    number: int
    language: str
    start: int
    end: int


class _StoredCell(BaseModel):
    cell_type: str = "code"
    source: str | list[str] | None = Field(None, validation_alias=AliasChoices("source", "input"))
    level: int = Field(1, ge=1, le=6)  # of a heading cell, in format 3

    def shown(self, kernel: str) -> tuple[str, str]:
        """Its language and its text."""
        text = normalized("".join(self.source or "")).rstrip()
        if self.cell_type == "heading":
            return MARKDOWN, f"{'#' * self.level} {text}"
        if self.cell_type != "code":
            return MARKDOWN if self.cell_type == MARKDOWN else "raw", text
        magic = _OTHER_LANGUAGE.match(text)
        return magic[1].lower() if magic else kernel, text


class _StoredNotebook(BaseModel):
    cells: list[_StoredCell] = Field(
        validation_alias=AliasChoices("cells", AliasPath("worksheets", 0, "cells"))
    )
    language: Any = Field(
        None,
        validation_alias=AliasChoices(
            AliasPath("metadata", "kernelspec", "language"), AliasPath("metadata", "language_info", "name")
        ),
    )


def cells_text(stored: str) -> str:
    """The cells' sources, with no outputs or images. What is no valid notebook only loses its base64."""
    try:
        notebook = _StoredNotebook.model_validate(json.loads(stored))
    except (ValueError, RecursionError):
        return _without_base64(stored)
    kernel = "-".join(str(notebook.language or "").lower().split()) or "python"
    shown = (cell.shown(kernel) for cell in notebook.cells)
    cells = (
        f"# %% cell {number} [{language}]\n{text}".rstrip()
        for number, (language, text) in enumerate(shown, 1)
    )
    return _without_base64(repair_surrogates("\n".join(f"{cell}\n" for cell in cells)))


def cells_of(lines: Sequence[str]) -> list[Cell]:
    """The cells in the lines of `cells_text`."""
    marks = list(_marks(lines))
    ends = [*(mark.start - 2 for mark in marks[1:]), len(lines)]
    return [mark._replace(end=max(mark.start, end)) for mark, end in zip(marks, ends, strict=False)]


def _marks(lines: Sequence[str]) -> Iterator[Cell]:
    number = 1
    for at, line in enumerate(lines, 1):
        if (mark := _MARK.fullmatch(line)) and int(mark[1]) == number:
            yield Cell(number, mark[2], at, at)
            number += 1


def _without_base64(text: str) -> str:
    return _BASE64.sub("(base64 left out)", text)
