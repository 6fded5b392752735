"""What Mimir needs to know of a language.

A query captures a definition under its `SymbolKind`, with its `@name`. It may add its `@body`, the `@doc`
inside that, and the `@owner` of a method that is defined outside its type. A test that has no name
has a `@title`, which is a string. `@import` is a module that the
file uses, with an optional `@member` of it, and `@reference` is a name that is called, built or extended.

References are matched by name and nearness. A language with `Semantics` needs no such captures: its reader
finds every use, and they are resolved by scopes and types.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from mimir.core.code.imports import Module, Modules, module_of
from mimir.core.code.outline import ParsedFile
from mimir.core.code.resolution.expressions import Containers
from mimir.core.code.resolution.reader import Reader

# The files that an import may mean, likeliest first, given the importer's path and the name as written.
Locate = Callable[[Modules, str, str], Iterator[list[str]]]


@dataclass(frozen=True, kw_only=True, eq=False)
class Semantics:
    """What it takes to resolve a language's names by scopes and types."""

    reader: type[Reader]
    locate: Locate  # like the language's own, for a name that is a whole module
    # The paths of a module that a package holds without importing it, given the package's path and a name.
    submodules: Callable[[str, str], Sequence[str]] = lambda path, name: ()
    exports: str = ""  # the owner of the keys that other files can import, if that is not all of them
    constructor: str = ""  # the method that calling a class runs
    containers: Containers = field(default_factory=dict)
    builtin_members: frozenset[str] = frozenset()  # too common to be guessed as the project's


@dataclass(frozen=True, kw_only=True, eq=False)
class Language:
    name: str
    extensions: str
    grammar: str = ""  # the function in its wheel that gives the tree-sitter grammar
    query: str = ""
    rewrite: Callable[[str], str] | None = None  # fits a text to the grammar, moving nothing off its line
    read: Callable[[str], ParsedFile] | None = None  # parses a text in place of the grammar
    locate: Locate
    module: Callable[[str], Module] = module_of  # what importers call the file at a path
    dialect_of: str = ""  # a language whose files this one imports as its own
    is_importable: bool = True
    semantics: Semantics | None = None
    manifests: str = ""  # a pattern for the paths of the files that `locate` reads, such as go.mod
    # Patterns for a test: one of its lines as far as its name, and its file's path. Annotations mark most.
    test_header: str = (
        r"@(\w+\.)*(\w*Test|TestFactory)\b|#\[(\w+::)*(rs)?test\b|\[(Fact|Theory|Test(Method|Case)?)\b"
    )
    test_files: str = ""

    @property
    def family(self) -> str:
        return self.dialect_of or self.name
