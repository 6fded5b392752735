"""Cuts a file into chunks along its symbols."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from math import ceil

from mimir.core.code.outline import Chunk, ChunkKind, Symbol, SymbolKind

MAX_LINES = 40
# A file of one-line constants or prototypes would otherwise be a chunk a line.
_TOO_SMALL = (SymbolKind.CONSTANT, SymbolKind.DECLARATION)
_KINDS = {SymbolKind.CLASS: ChunkKind.FIELDS, SymbolKind.MODULE: ChunkKind.TOP_LEVEL}


def cut(
    lines: Sequence[str], symbols: Sequence[Symbol], apart: Iterable[tuple[range, ChunkKind]] = ()
) -> list[Chunk]:
    """The chunks of a file, given its symbols, outer ones first, and any lines to set apart by kind."""
    owners = [("", ChunkKind.TOP_LEVEL)] * (len(lines) + 1)
    for name, kind, start, end in symbols:
        if kind not in _TOO_SMALL:
            owners[start : end + 1] = [(name, _KINDS.get(kind, ChunkKind.CODE))] * (end - start + 1)
    for numbers, chunk_kind in apart:
        lying = slice(numbers.start, numbers.stop)
        owners[lying] = [(name, chunk_kind) for name, _ in owners[lying]]
    written = (number for number, line in enumerate(lines, 1) if line.strip())
    return [
        Chunk(part[0], part[-1], *owner)
        for owner, run in groupby(written, key=owners.__getitem__)
        for part in _parts(list(run))
    ]


def _parts(numbers: list[int]) -> Iterator[list[int]]:
    """Parts of about equal size, each ending at a blank line if one is near."""
    start = 0
    while (left := len(numbers) - start) > MAX_LINES:
        size = left // ceil(left / MAX_LINES)
        near = range(start + size * 3 // 4, start + min(size * 5 // 4, MAX_LINES) + 1)
        gaps = [at for at in near if numbers[at] - numbers[at - 1] > 1]
        end = min(gaps, key=lambda at: abs(at - start - size), default=start + size)
        yield numbers[start:end]
        start = end
    yield numbers[start:]
