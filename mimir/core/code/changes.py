"""Finds the definitions that a diff changes."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence

from mimir.core.base.record import distinct
from mimir.core.code.index import IndexedFile
from mimir.core.code.outline import Symbol
from mimir.core.work.diffs import Hunk, Side


def symbols_at(symbols: Iterable[Symbol], lines: Iterable[float]) -> list[str]:
    """The names of the innermost definitions that hold these lines. 4.5 is the gap after line 4."""
    unclaimed, found = sorted(set(lines)), []
    for symbol in sorted(symbols, key=lambda it: it.end - it.start):
        first, last = bisect_left(unclaimed, symbol.start), bisect_left(unclaimed, symbol.end + 0.5)
        if first < last:
            found.append(symbol)
            del unclaimed[first:last]
    return distinct([symbol.name for symbol in sorted(found, key=lambda it: it.start)])


def changed_symbols(file: IndexedFile, hunks: Iterable[Hunk]) -> list[str] | None:
    """For a file that is indexed as it was before the diff, or after. None if it reads like neither."""
    lines: list[float] = []
    for hunk in hunks:
        longer_first = sorted(hunk, key=lambda side: -len(side.lines))
        places = ((side, _find(side, file.lines)) for side in longer_first)
        side, shift = next(((side, shift) for side, shift in places if shift is not None), (None, 0))
        if side is None:
            return None
        lines += (line + shift for line in side.edits)
    return symbols_at(file.parsed.symbols, lines)


def _find(side: Side, lines: Sequence[str]) -> int | None:
    """How far one side of a hunk has moved, if the file holds it."""
    size, wanted = len(side.lines), side.lines
    starts = (at for at, line in enumerate(lines) if size and line == wanted[0])
    shifts = [at + 1 - side.start for at in starts if lines[at : at + size] == wanted]
    return min(shifts, key=abs, default=None if size else 0)
