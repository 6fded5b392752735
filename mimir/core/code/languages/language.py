"""What Mimir needs to know of a language.

A query captures a definition under its `SymbolKind`, with its `@name`. It may add its `@body`, the `@doc`
inside that, and the `@owner` of a method that is defined outside its type. `@import` is a module that the
file uses, with an optional `@member` of it, and `@reference` is a name that is called, built or extended.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from mimir.core.code.imports import Module, Modules, module_of
from mimir.core.code.outline import ParsedFile


@dataclass(frozen=True, kw_only=True, eq=False)
class Language:
    name: str
    extensions: str
    grammar: str = ""  # the function in its wheel that gives the tree-sitter grammar
    query: str = ""
    rewrite: Callable[[str], str] | None = None  # fits a text to the grammar, moving nothing off its line
    read: Callable[[str], ParsedFile] | None = None  # parses a text in place of the grammar
    # The files that an import may mean, likeliest first, given the importer's path and the name as written.
    locate: Callable[[Modules, str, str], Iterator[list[str]]]
    module: Callable[[str], Module] = module_of  # what importers call the file at a path
    dialect_of: str = ""  # a language whose files this one imports as its own
    is_importable: bool = True

    @property
    def family(self) -> str:
        return self.dialect_of or self.name
