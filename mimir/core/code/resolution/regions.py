"""Says which symbol, or else which top-level statement, each place in a file belongs to."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mimir.core.code.outline import Lines, Symbol, Uses


class Span(NamedTuple):
    """Where a symbol lies, in bytes."""

    start: int
    end: int
    name_start: int


class Regions:
    """Collects a file's uses under the innermost symbol that holds each."""

    def __init__(self, symbols: Sequence[Symbol], spans: Sequence[Span]) -> None:
        self.symbols = symbols
        self.named_at = {span.name_start: index for index, span in enumerate(spans)}
        self._starts = [0]
        self._owners: list[int | None] = [None]
        self._inside: dict[int, set[str]] = defaultdict(set)
        self._outside: list[tuple[int, Iterable[str]]] = []
        around: list[int] = []
        for index, span in enumerate(spans):
            self._close(around, spans, span.start)
            around.append(index)
            self._open(span.start, index)
        self._close(around, spans, max((span.end for span in spans), default=0))

    def owner(self, byte: int) -> int | None:
        return self._owners[bisect_right(self._starts, byte) - 1]

    def add(self, byte: int, expressions: Iterable[str]) -> None:
        if (owner := self._owners[bisect_right(self._starts, byte) - 1]) is None:
            self._outside.append((byte, expressions))
        else:
            self._inside[owner].update(expressions)

    def uses(self, statements: Sequence[tuple[int, Lines]]) -> list[Uses]:
        """What was collected, given the first byte and the lines of each top-level statement."""
        starts = [start for start, _ in statements]
        outside: dict[Lines, set[str]] = defaultdict(set)
        for byte, expressions in self._outside:
            outside[statements[bisect_right(starts, byte) - 1][1]].update(expressions)
        found = [
            *(Uses(at, *self.symbols[at][2:], _longest(used)) for at, used in self._inside.items()),
            *(Uses(None, *lines, _longest(used)) for lines, used in outside.items()),
        ]
        return sorted((uses for uses in found if uses.expressions), key=lambda uses: uses.start)

    def _open(self, start: int, owner: int | None) -> None:
        self._starts.append(max(start, self._starts[-1]))
        self._owners.append(owner)

    def _close(self, around: list[int], spans: Sequence[Span], before: int) -> None:
        while around and spans[around[-1]].end <= before:
            ended = around.pop()
            self._open(spans[ended].end, around[-1] if around else None)


def _longest(expressions: set[str]) -> list[str]:
    """Following `a .b` finds `a` on the way, so `a` need not be kept beside it."""
    ordered = sorted(expressions)
    following = [*ordered[1:], ""]
    return [each for each, after in zip(ordered, following, strict=False) if not after.startswith(f"{each} ")]
