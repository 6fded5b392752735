"""Weighs the evidence, and orders chunks by their chance of being needed for each token that they cost."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from math import exp, log, log1p
from typing import NamedTuple

from mimir.core.base.record import distinct
from mimir.core.briefings.ranking.pool import Found, Piece
from mimir.core.briefings.ranking.query import Query
from mimir.core.briefings.ranking.signals import Evidence, Values
from mimir.core.briefings.ranking.suggestion import Suggestion
from mimir.core.code.index import IndexedFile
from mimir.core.code.outline import ChunkKind, runs
from mimir.core.text.tokens import count_tokens


class Signal(NamedTuple):
    weight: float  # what it adds to the logarithm of a chunk's odds, at full strength
    reason: str


SIGNALS = {
    "text": Signal(2, "matches the task's words"),
    "symbol text": Signal(1.5, "matches the task's words"),
    "class text": Signal(0.5, "its class matches"),
    "file text": Signal(1, "its file matches"),
    "search": Signal(1, "its file matches"),
    "best in file": Signal(1, "its file matches"),
    "name": Signal(1, "its name matches"),
    "whole name": Signal(1.5, "the task spells out its name"),
    "class name": Signal(0.5, "its class matches"),
    "file's names": Signal(1, "its file matches"),
    "path": Signal(1.5, "its path matches"),
    "phrases": Signal(2, "shares phrases with the task"),
    "quotes": Signal(1, "the task quotes it"),
    "named": Signal(0.5, "the task names it"),
    "named class": Signal(1.5, "the task names its class"),
    "named file": Signal(1, "the task names its file"),
    "traceback": Signal(1, "is in the traceback"),
    "touched": Signal(4, "the task will change its file"),
    "beside": Signal(1, "is next to a strong match"),
    "same class": Signal(0.5, "shares a class with a strong match"),
    "imports": Signal(1.5, "holds the imports of a strong match"),
    "imported": Signal(1.5, "a strong match imports its file"),
}
PRIORS = {
    ChunkKind.CODE: 0,
    ChunkKind.FIELDS: -1,
    ChunkKind.TOP_LEVEL: 1,
    ChunkKind.IMPORTS: 1,
    ChunkKind.DOCUMENTATION: -2,
}
# Twice the lines cost twice the tokens, but are only a little likelier to be needed than their match says.
COST_WEIGHT = 0.8
MOST_REASONS = 3


class Odds(NamedTuple):
    """Each piece of the pool, with the logarithm of its odds of being needed and the signals that gave those."""

    pieces: Sequence[Piece]
    values: Values
    signals: Mapping[str, Values]
    files: Mapping[str, IndexedFile]


def weigh(query: Query, found: Found) -> Odds:
    evidence = Evidence(query, found)
    pieces, signals = evidence.pieces, evidence.signals()
    priors = [PRIORS[p.chunk.kind] + log(share) for p, share in zip(pieces, evidence.standings, strict=True)]
    odds = _add(priors, signals)
    around = _around(pieces, odds, {candidate.file.path: candidate.imports for candidate in found.candidates})
    return Odds(pieces, _add(odds, around), signals | around, evidence.files)


def chances(odds: Values) -> Values:
    """Shares that add up to 1."""
    best = max(odds, default=0)
    weights = [exp(value - best) for value in odds]
    total = sum(weights)
    return [weight / total for weight in weights]


def rank(odds: Odds, tokens: int) -> list[Suggestion]:
    """The best pieces for their cost, never overlapping, until they cost `tokens` or more."""
    pieces, signals = odds.pieces, odds.signals
    scores = [value - COST_WEIGHT * log(piece.cost) for value, piece in zip(odds.values, pieces, strict=True)]
    suggestions: list[Suggestion] = []
    shown: dict[str, set[int]] = defaultdict(set)
    for at in sorted(range(len(pieces)), key=lambda at: -round(scores[at], 9)):
        if tokens <= 0:
            break
        piece, file = pieces[at], odds.files[pieces[at].path]
        lines = with_signature(piece, file) - shown[piece.path]
        shown[piece.path] |= lines
        for start, end in reversed(runs(lines)):
            cost = count_tokens("\n".join(file.lines[start - 1 : end]))
            tokens -= cost
            suggestions.append(
                Suggestion(
                    path=piece.path,
                    start_line=start,
                    end_line=end,
                    symbol=piece.chunk.symbol,
                    score=round(scores[at], 2),
                    reasons=_reasons(signals, at),
                    tokens=cost,
                )
            )
    return suggestions


def _add(odds: Values, signals: Mapping[str, Values]) -> Values:
    for name, values in signals.items():
        weight = SIGNALS[name].weight
        if any(values):
            odds = [total + weight * value for total, value in zip(odds, values, strict=True)]
    return odds


def _around(pieces: Sequence[Piece], odds: Values, imports: Mapping[str, Sequence[str]]) -> dict[str, Values]:
    """Signals for being in the same symbol, class or file as a highly ranked piece."""
    shares = chances(odds)
    files: dict[str, float] = defaultdict(float)
    classes: dict[Hashable, float] = defaultdict(float)
    imported: dict[str, float] = defaultdict(float)
    beside = [0.0] * len(pieces)
    for at, (piece, chance) in enumerate(zip(pieces, shares, strict=True)):
        files[piece.path] += chance
        classes[piece.class_key] += chance
        if at and pieces[at - 1].path == piece.path:
            beside[at - 1] += chance
            beside[at] += shares[at - 1]
    for path, chance in files.items():
        for other in imports[path]:
            imported[other] += chance
    most = log1p(100)
    lent = {
        "beside": beside,
        "same class": [classes[piece.class_key] for piece in pieces],
        "imports": [files[piece.path] * (piece.chunk.kind is ChunkKind.IMPORTS) for piece in pieces],
        "imported": [imported[piece.path] for piece in pieces],
    }
    return {name: [log1p(100 * chance) / most for chance in values] for name, values in lent.items()}


def with_signature(piece: Piece, file: IndexedFile) -> set[int]:
    """A piece's lines. One that starts inside a function gets that function's signature."""
    chunk = piece.chunk
    lines = set(range(chunk.start, chunk.end + 1))
    for symbol in file.parsed.symbols if chunk.kind is ChunkKind.CODE else ():
        if symbol.name == chunk.symbol and symbol.start < chunk.start <= symbol.end:
            ends = (end for start, end in file.parsed.signatures if start <= symbol.start <= end)
            lines.update(range(symbol.start, min(next(ends, symbol.start) + 1, chunk.start)))
    return lines


def _reasons(signals: Mapping[str, Values], at: int) -> list[str]:
    """The strongest signals, for those who ask why."""
    strengths = {name: values[at] * SIGNALS[name].weight for name, values in signals.items() if values[at]}
    strongest = sorted(strengths, key=strengths.__getitem__, reverse=True)
    return distinct([SIGNALS[name].reason for name in strongest])[:MOST_REASONS]
