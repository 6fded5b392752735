"""Jupyter notebooks, once `notebooks.cells_text` has made text of them."""

import re
from collections.abc import Sequence
from dataclasses import replace

from mimir.core.code.chunks import cut
from mimir.core.code.languages.python import PYTHON
from mimir.core.code.markdown import parse_markdown
from mimir.core.code.notebooks import MARKDOWN, Cell, cells_of
from mimir.core.code.outline import ChunkKind, ParsedFile, Symbol, SymbolKind, runs, split_lines

# IPython's additions: `%time f()`, `!ls`, `files = !ls` and `len?`.
_MAGIC = re.compile(r"^([ \t]*(?:[\w, ]+=[ \t]*)?)(?:%%?[a-z]|![^=\n]|\?|[\w.]+\?+$).*", re.MULTILINE)


def _read(text: str) -> ParsedFile:
    """The cells, the sections of the Markdown ones, and what the Python ones define between them."""
    from mimir.core.code.syntax import parse_source

    lines = split_lines(text)
    if not (cells := cells_of(lines)):
        return ParsedFile(language="text", line_count=len(lines), chunks=cut(lines, []))
    python = _MAGIC.sub(r"\1...", "".join(f"{line}\n" for line in _only(lines, cells, "python")))
    code, prose = parse_source(PYTHON, python, lines), parse_markdown(_only(lines, cells, MARKDOWN))
    named = [Symbol(f"cell {cell.number}", SymbolKind.SECTION, cell.start, cell.end) for cell in cells]
    # A cell of code is outlined by its first line, since most define nothing.
    openings = [c.start + n for c in cells if c.language != MARKDOWN for n in (0, 1) if c.start + n <= c.end]
    signatures = {n for start, end in (*code.signatures, *prose.signatures) for n in range(start, end + 1)}
    definitions = {n for start, end in (*code.definitions, *prose.definitions) for n in range(start, end + 1)}
    documentation = [
        (range(c.start, c.end + 1), ChunkKind.DOCUMENTATION) for c in cells if c.language == MARKDOWN
    ]
    outline = {
        "language": "notebook",
        "symbols": [*code.symbols, *prose.symbols, *named],
        "chunks": cut(lines, [*named, *code.symbols], documentation),
        "signatures": runs([*signatures, *openings]),
        "definitions": runs([*definitions, *openings]),
    }
    return code.model_copy(update=outline)


def _only(lines: Sequence[str], cells: Sequence[Cell], language: str) -> list[str]:
    """The lines, empty but for those of the cells in one language."""
    kept = {n for cell in cells if cell.language == language for n in range(cell.start + 1, cell.end + 1)}
    return [line if number in kept else "" for number, line in enumerate(lines, 1)]


NOTEBOOK = replace(
    PYTHON, name="notebook", extensions="ipynb", read=_read, dialect_of="python", is_importable=False
)
