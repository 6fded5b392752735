"""The files that full-text search found for a task, laid out chunk by chunk for scoring."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from mimir.core.code.index import IndexedFile
from mimir.core.code.outline import Chunk, ChunkKind

CHARACTERS_A_TOKEN = 4.5


class Candidate(NamedTuple):
    file: IndexedFile
    terms: str  # a line for each chunk
    imports: Sequence[str]  # paths


class Found(NamedTuple):
    """The answer to a query's clauses."""

    candidates: Sequence[Candidate]  # best first
    holders: Mapping[str, int]  # how many files hold each term
    file_count: int


@dataclass(slots=True)
class Piece:
    """A chunk in the pool. Pieces of one symbol, of one class and of one file share that key."""

    path: str
    chunk: Chunk
    name: str
    class_name: str
    symbol_key: tuple[str, str | int]
    class_key: tuple[str, str | int]
    terms: str
    length: int
    matches: list[str]  # those of its terms that the task has, in order
    cost: float


def pieces_of(candidate: Candidate, wanted: Mapping[str, float]) -> list[Piece]:
    file = candidate.file
    offsets = [0, *accumulate(map(len, file.lines))]
    classes = {chunk.symbol for chunk in file.parsed.chunks if chunk.kind is ChunkKind.FIELDS}
    classes.update(chunk.symbol.rpartition(".")[0] for chunk in file.parsed.chunks)
    pieces, is_wanted = [], wanted.__contains__
    for chunk, line in zip(file.parsed.chunks, candidate.terms.split("\n"), strict=False):
        outer, _, name = chunk.symbol.rpartition(".")
        owner = chunk.symbol if chunk.symbol in classes else outer
        terms = line.split()
        pieces.append(
            Piece(
                path=file.path,
                chunk=chunk,
                name=name,
                class_name=owner.rpartition(".")[2],
                symbol_key=(file.path, chunk.symbol or chunk.start),
                class_key=(file.path, owner or chunk.symbol or chunk.start),
                terms=line,
                length=len(terms),
                matches=list(filter(is_wanted, terms)),
                cost=(offsets[chunk.end] - offsets[chunk.start - 1]) / CHARACTERS_A_TOKEN + 10,
            )
        )
    return pieces
