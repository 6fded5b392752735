"""Finds the definitions that a diff changes, and how their signatures change."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from mimir.core.base.record import distinct
from mimir.core.code.index import IndexedFile
from mimir.core.code.outline import ParsedFile, Symbol, split_lines
from mimir.core.text.formatting import one_line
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


def signatures(parsed: ParsedFile, text: str) -> dict[str, list[str]]:
    """The heading of each definition on one line, by its name. Overloads share one."""
    lines, found = split_lines(text), defaultdict(list)
    headings = {number for start, end in parsed.signatures for number in range(start, end + 1)}
    starts = {symbol.start for symbol in parsed.symbols}
    for symbol in parsed.symbols:
        last = symbol.start
        while last < symbol.end and last + 1 in headings and last + 1 not in starts:
            last += 1
        found[symbol.name].append(
            one_line(" ".join(lines[symbol.start - 1 : last])).removesuffix("{").strip()
        )
    return found


def changed_signatures(before: Mapping[str, list[str]], after: Mapping[str, list[str]]) -> list[str]:
    """A line for each difference. A member's names what it is a member of."""

    def line(how: str, name: str, heading: str) -> str:
        owner = name.rpartition(".")[0]
        return f"{how}: {heading}" + (f" (in {owner})" if owner and owner not in heading else "")

    differing = ((name, it) for name in after for it in after[name] if it not in before.get(name, ()))
    return [
        *(line("changed" if name in before else "new", name, heading) for name, heading in differing),
        *(f"removed: {name}" for name in before if name not in after),
    ]
