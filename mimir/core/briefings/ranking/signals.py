"""The evidence that a task needs a chunk. Each signal gives every piece of the pool a value from 0 to 1."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cache
from itertools import chain, pairwise
from math import sqrt
from operator import attrgetter, mul
from posixpath import basename
from typing import TypeVar

from mimir.core.briefings.ranking.pool import Found, Piece, pieces_of
from mimir.core.briefings.ranking.purposes import purpose_of
from mimir.core.briefings.ranking.query import Query
from mimir.core.briefings.ranking.terms import parts, terms
from mimir.core.code.imports import module_of
from mimir.core.text.word_cache import word_cache

# Most names come up again from one task to the next.
name_parts, name_terms = word_cache(2**16)(parts), word_cache(2**16)(terms)

Key = TypeVar("Key", bound=Hashable)
Values = list[float]

_USUAL_CHUNK = 80  # terms


class Evidence:
    """The signals that a task's text gives by itself."""

    def __init__(self, query: Query, found: Found) -> None:
        self.query = query
        self.weights = query.weights(found.holders, found.file_count)
        self.files = {candidate.file.path: candidate.file for candidate in found.candidates}
        self.by_file = {c.file.path: pieces_of(c, self.weights) for c in found.candidates}
        self.pieces = [piece for pieces in self.by_file.values() for piece in pieces]
        self.standings = self._each(
            "path", lambda path: 1 if path in query.paths else query.standings[purpose_of(path)]
        )
        self._definitions = Counter(name for name, _ in {(p.name, p.symbol_key) for p in self.pieces})

    def signals(self) -> dict[str, Values]:
        own = [self._bm25(piece.matches, piece.length / _USUAL_CHUNK) for piece in self.pieces]
        text = self._scaled(own)
        best: dict[str, float] = defaultdict(float)
        for piece, value in zip(self.pieces, text, strict=True):
            best[piece.path] = max(best[piece.path], value)
        names = {path: {piece.name for piece in pieces} for path, pieces in self.by_file.items()}
        places = {path: place for place, path in enumerate(self.files, 1)}
        mentioned = self._mentioned_files()
        return {
            "text": text,
            "symbol text": self._text_of(attrgetter("symbol_key"), own, usual_length=100),
            "class text": self._text_of(attrgetter("class_key"), own, usual_length=300),
            "file text": self._text_of(attrgetter("path"), own, usual_length=1500),
            "search": self._each("path", lambda path: 1 / sqrt(places[path])),
            "best in file": self._each("path", best.__getitem__),
            "name": self._words_in("name", lambda name: [name], usual_length=3),
            "whole name": self._each("name", self._share_of_name),
            "class name": self._words_in("class_name", lambda name: [name], usual_length=3),
            "file's names": self._words_in("path", names.__getitem__, usual_length=60),
            "path": self._words_in("path", module_of, usual_length=5),
            "phrases": self._phrases(),
            "quotes": self._quotes(),
            "named": self._each("name", lambda name: self._rarity(name) * (name in self.query.names)),
            "named class": self._each("class_name", self._named_class),
            "named file": self._each("path", mentioned.__getitem__),
            "traceback": [self._frame(piece) for piece in self.pieces],
            "touched": self._each("path", lambda path: path in self.query.paths),
        }

    def _bm25(self, matches: Sequence[str], relative_length: float) -> float:
        damping, weights = 1.2 * (0.25 + 0.75 * relative_length), self.weights
        total = 0.0
        for term, n in Counter(matches).items() if matches else ():
            total += weights[term] * n / (n + damping)
        return total

    def _text_of(self, key: Callable[[Piece], Hashable], own: Values, usual_length: int) -> Values:
        """How well the pieces that share a key match as one text. A piece that is alone keeps its `own`."""
        groups = defaultdict(list)
        for at, piece in enumerate(self.pieces):
            groups[key(piece)].append(at)
        scores = list(own)
        for group in (group for group in groups.values() if len(group) > 1):
            pieces = [self.pieces[at] for at in group]
            matches = list(chain.from_iterable(piece.matches for piece in pieces))
            score = self._bm25(matches, sum(piece.length for piece in pieces) / usual_length)
            for at in group:
                scores[at] = score
        return self._scaled(scores)

    def _words_in(self, attribute: str, names: Callable[[str], Iterable[str]], usual_length: int) -> Values:
        def score(value: str) -> float:
            found = [term for name in names(value) for term in name_terms(name)]
            return self._bm25(sorted(filter(self.weights.__contains__, found)), len(found) / usual_length)

        return self._scaled(self._each(attribute, score))

    def _share_of_name(self, name: str) -> float:
        """How much of the name the task spells out. The title counts twice."""
        own = name_parts(name)
        said = [1 + (part in self.query.title_terms) for part in own if part in self.weights]
        return sum(said) / (2 * len(own) + 1)

    def _rarity(self, name: str) -> float:
        return 1 / sqrt(self._definitions[name] or 1)

    def _named_class(self, name: str) -> float:
        return self._rarity(name) * ((name in self.query.words) + (name in self.query.title_words)) / 2

    def _frame(self, piece: Piece) -> float:
        depth = self.query.frames and self.query.frames.get((basename(piece.path), piece.name))
        return 1 / sqrt(depth) if depth else 0

    def _mentioned_files(self) -> dict[str, float]:
        """A mention is shared by the files that it may mean, and counts for less among many."""
        by_ending = defaultdict(list)
        for path in self.files:
            module = module_of(path)
            for start in range(len(module)):
                by_ending[module[start:]].append(path)
        shares = dict.fromkeys(self.files, 0.0)
        for options in self.query.modules:
            meant = next((by_ending[option] for option in options if option in by_ending), [])
            for path in meant:
                shares[path] = max(shares[path], 1 / len(meant))
        crowd = sqrt(max(1, sum(shares.values())))
        return {path: share / crowd for path, share in shares.items()}

    def _phrases(self) -> Values:
        """Two words that are neighbours both in the task and in the code."""
        phrases = self.query.phrases
        held = [
            [
                pair
                for pair in sorted(phrases.keys() & pairwise(piece.matches))
                if " ".join(pair) in piece.terms
            ]
            for piece in self.pieces
        ]
        return _by_rarity(held, phrases, half=2)

    def _quotes(self) -> Values:
        """Messages, flags and expressions that are in the code letter for letter."""
        held: list[list[str]] = []
        for path, pieces in self.by_file.items():
            file, own = self.files[path], [list[str]() for _ in pieces]
            starts = [piece.chunk.start for piece in pieces]
            for quote in filter(file.text.__contains__, self.query.quotes):
                numbers = (number for number, line in enumerate(file.lines, 1) if quote in line)
                for at in {bisect_right(starts, number) - 1 for number in numbers} - {-1}:
                    own[at].append(quote)
            held += own
        return _by_rarity(held, self.query.quotes, half=1)

    def _each(self, attribute: str, value_of: Callable[[str], float]) -> Values:
        return list(map(cache(value_of), map(attrgetter(attribute), self.pieces)))

    def _scaled(self, scores: Values) -> Values:
        """Scale scores so that the best is 1, after discounting those in tests, docs and the like."""
        values = list(map(mul, scores, self.standings))
        best = max(values, default=0) or 1
        return [value / best for value in values]


def _by_rarity(held: Sequence[Sequence[Key]], worth: Mapping[Key, int], half: float) -> Values:
    holders = Counter(item for items in held for item in items)
    sums = (sum(worth[item] / sqrt(holders[item]) for item in items) if items else 0 for items in held)
    return [total / (total + half) for total in sums]
