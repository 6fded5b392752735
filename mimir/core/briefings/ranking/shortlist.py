"""The code of a briefing with no named budget: the few definitions likeliest to be edited, and a map of the rest."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from mimir.core.briefings.ranking.pool import Piece
from mimir.core.briefings.ranking.rank import Odds, chances, with_signature
from mimir.core.code.index import IndexedFile
from mimir.core.code.outline import ChunkKind, Lines, runs
from mimir.core.text.formatting import one_line
from mimir.core.text.tokens import count_tokens

CODE_TOKENS = 2_200
MAP_TOKENS = 250
WHOLE_TOKENS = 500  # a longer definition is shown only in its likely parts
LEAST_WORTH = 6e-5  # the chance of being needed, for each token, below which code is left to be looked up
LEAST_FILE_CHANCE = 0.0005
COST_WEIGHT = 0.9

_HEADING_TOKENS = 18
_TOKENS_A_NUMBER = 2
_PLACES_A_FILE = 3
_CODE_LINE = re.compile(r"^\s*(?!//|#|/?\*|(end|pass|package)\b)[^\n\w]*\w", re.MULTILINE)


@dataclass
class _Place:
    """A definition, a part of a long one, or a run of lines between definitions."""

    path: str
    name: str
    pieces: list[Piece] = field(default_factory=list)
    chance: float = 0

    @property
    def cost(self) -> float:
        return sum(it.cost + _TOKENS_A_NUMBER * (it.chunk.end - it.chunk.start + 1) for it in self.pieces)

    @property
    def label(self) -> str:
        lines = f"{self.pieces[0].chunk.start}-{self.pieces[-1].chunk.end}"
        return f"{one_line(self.name.rpartition('.')[2] or self.name, 60)} {lines}".lstrip()


class Shortlist(NamedTuple):
    shown: dict[str, list[Lines]]  # by file, the likeliest first
    names: dict[str, list[str]]  # of the definitions that are shown
    others: list[str]  # a line for each file, with the likeliest places in it that are not shown
    chances: dict[str, float]  # of each file


def shortlist(odds: Odds, named: Collection[str], withheld: Mapping[str, Sequence[Lines]]) -> Shortlist:
    """A task that has `named` its files is shown code from those alone. `withheld` lines are never shown."""
    shares = chances(odds.values)
    by_file: dict[str, float] = defaultdict(float)
    for piece, share in zip(odds.pieces, shares, strict=True):
        by_file[piece.path] += share
    places = sorted(_places(odds.pieces, shares), key=lambda it: -round(it.chance / it.cost**COST_WEIGHT, 12))

    lines: dict[str, set[int]] = {}
    names, rest, left = defaultdict(list), defaultdict(list), CODE_TOKENS
    for place in places:
        file, is_named = odds.files[place.path], place.path in named
        is_wanted = is_named if named else any(piece.matches for piece in place.pieces)
        if is_wanted and place.chance / place.cost >= LEAST_WORTH and place.cost <= left * 1.3:
            own = set().union(*(with_signature(piece, file) for piece in place.pieces))
            cost = _tokens(file, own - lines.get(place.path, set())) + _HEADING_TOKENS * (
                place.path not in lines
            )
            is_withheld = any(
                it.start <= max(own) and min(own) <= it.end for it in withheld.get(place.path, ())
            )
            if cost <= left and not is_withheld and _says_something(file, place):
                lines.setdefault(place.path, set()).update(own)
                names[place.path].append(place.name)
                left -= cost
                continue
        rest[place.path].append(place)
    shown = {path: runs(numbers) for path, numbers in lines.items()}
    return Shortlist(shown, names, list(_map(rest, by_file, shown.keys(), named)), by_file)


def _places(pieces: Sequence[Piece], shares: Sequence[float]) -> Iterator[_Place]:
    """Imports and long documentation are left out: an agent that edits a file opens it anyway."""
    definitions: dict[object, list[tuple[Piece, float]]] = defaultdict(list)
    for at, (piece, share) in enumerate(zip(pieces, shares, strict=True)):
        if piece.chunk.kind not in (ChunkKind.IMPORTS, ChunkKind.DOCUMENTATION):
            definitions[piece.symbol_key if piece.chunk.kind is ChunkKind.CODE else at].append((piece, share))
    for parts in definitions.values():
        is_short = sum(piece.cost for piece, _ in parts) <= WHOLE_TOKENS
        for group in [parts] if is_short else [[part] for part in parts]:
            first = group[0][0]
            yield _Place(first.path, first.chunk.symbol, [it for it, _ in group], sum(it for _, it in group))


def _says_something(file: IndexedFile, place: _Place) -> bool:
    """Not so a closing brace, or a licence at the top of a file."""
    chunk = place.pieces[0].chunk
    is_prose = file.parsed.language in ("text", "markdown")
    return is_prose or bool(_CODE_LINE.search("\n".join(file.lines[chunk.start - 1 : chunk.end])))


def _tokens(file: IndexedFile, numbers: set[int]) -> int:
    return count_tokens("".join(f"{number}\t{file.lines[number - 1]}\n" for number in sorted(numbers)))


def _map(
    rest: Mapping[str, list[_Place]],
    by_file: Mapping[str, float],
    shown: Collection[str],
    named: Collection[str],
) -> Iterator[str]:
    """The likelier a file, the more of its places are listed. An unlikely one gets only its path."""
    left = MAP_TOKENS // 2 if named else MAP_TOKENS
    for path in sorted(rest, key=lambda path: (path not in named, -round(by_file[path], 9), path)):
        likely = sorted(rest[path], key=lambda it: -it.chance)[:_PLACES_A_FILE]
        likely = [it for at, it in enumerate(likely) if it.chance >= 0.002 * 4**at and it.name]
        if by_file[path] >= LEAST_FILE_CHANCE and (likely or path not in shown):
            line = f"{path}: {', '.join(it.label for it in likely)}" if likely else path
            if (left := left - count_tokens(line) - 1) < 0:
                return
            yield line
