"""What parsing a file yields. Lines count from 1, a range includes its end, and only "\\n" ends a line."""

from collections.abc import Iterable
from typing import NamedTuple

from mimir.core.base.record import Choice, Record


class TooComplex(Exception):
    """A file's outline would be out of all proportion to its text, as when each name repeats a thousand others."""


class SymbolKind(Choice):
    """What a symbol is."""

    FUNCTION = "function"
    METHOD = "method"
    CLASS = "class"
    TYPE = "type"
    MODULE = "module"
    CONSTANT = "constant"
    DECLARATION = "declaration"
    SECTION = "section"


CALLABLE = (SymbolKind.FUNCTION, SymbolKind.METHOD)
TYPES = (SymbolKind.CLASS, SymbolKind.TYPE)


class ChunkKind(Choice):
    """What a chunk mostly holds."""

    CODE = "code"
    FIELDS = "fields"
    TOP_LEVEL = "top_level"
    IMPORTS = "imports"
    DOCUMENTATION = "documentation"


class Lines(NamedTuple):
    start: int
    end: int


class Symbol(NamedTuple):
    """A definition, with its decorators. `name` is qualified: `Parser.parse`, or a heading's text."""

    name: str
    kind: SymbolKind
    start: int
    end: int

    @property
    def short_name(self) -> str:
        return self.name if self.kind is SymbolKind.SECTION else self.name.rpartition(".")[2]


class Chunk(NamedTuple):
    """The unit of search: a function, a part of a long one, or a run of lines between functions."""

    start: int
    end: int
    symbol: str
    kind: ChunkKind


class Uses(NamedTuple):
    """What a symbol mentions, or a top-level statement outside any. See `resolution.expressions`."""

    symbol: int | None  # its place among the file's symbols
    start: int
    end: int
    expressions: list[str]


class Declaration(NamedTuple):
    """What a name stands for, as far as its own file can tell. It may be a symbol, a field or an import."""

    kind: SymbolKind | None = None
    symbols: tuple[int, ...] = ()  # places among the file's symbols: overloads share a name
    values: tuple[str, ...] = ()  # expressions for what it may hold
    aliases: tuple[str, ...] = ()  # for what it is another name of
    bases: tuple[str, ...] = ()
    interfaces: tuple[str, ...] = ()
    signature: str = ""  # to compare, where a type implements an interface by having its methods


class Namespace(NamedTuple):
    """The names that a file declares, each under a key such as `Cart.pay`."""

    declarations: dict[str, Declaration]
    modules: list[str]  # those that its expressions start from
    stars: list[str]  # those whose every name it takes in
    package: str = ""  # the files of a folder that give the same one share their names


class ParsedFile(Record):
    """All that is known of a file besides its text. Each non-blank line is in exactly one chunk."""

    language: str
    line_count: int
    symbols: list[Symbol] = []
    chunks: list[Chunk] = []
    imports: list[str] = []
    tests: list[int] = []  # places among the symbols
    namespace: Namespace = Namespace({}, [], [])
    uses: list[Uses] = []
    signatures: list[Lines] = []
    definitions: list[Lines] = []

    def fits(self, line_count: int) -> bool:
        """Whether this could be the outline of a text of so many lines."""
        ranges: list[Symbol | Chunk | Lines | Uses] = [
            *self.symbols,
            *self.chunks,
            *self.signatures,
            *self.definitions,
            *self.uses,
        ]
        places = [
            *(place for declared in self.namespace.declarations.values() for place in declared.symbols),
            *(uses.symbol for uses in self.uses if uses.symbol is not None),
        ]
        return (
            line_count == self.line_count
            and all(1 <= it.start <= it.end <= line_count for it in ranges)
            and all(0 <= place < len(self.symbols) for place in places)
        )


def split_lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def runs(numbers: Iterable[int]) -> list[Lines]:
    """Line numbers as the fewest ranges, in order."""
    found: list[Lines] = []
    for number in sorted(set(numbers)):
        if found and found[-1].end == number - 1:
            found[-1] = Lines(found[-1].start, number)
        else:
            found.append(Lines(number, number))
    return found
