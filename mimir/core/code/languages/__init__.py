"""The languages that tree-sitter parses. A new one takes a file here, a line in the table, and its wheel."""

from pathlib import PurePosixPath

from mimir.core.code.languages import c, cpp, csharp, go, java, javascript, python, ruby, rust, typescript
from mimir.core.code.languages.language import Language

LANGUAGES = (
    c.C,
    cpp.CPP,
    csharp.CSHARP,
    go.GO,
    java.JAVA,
    javascript.JAVASCRIPT,
    python.PYTHON,
    ruby.RUBY,
    rust.RUST,
    typescript.TYPESCRIPT,
    typescript.TSX,
)

BY_EXTENSION = {extension: language for language in LANGUAGES for extension in language.extensions.split()}


def extension_of(path: str) -> str:
    return PurePosixPath(path).suffix[1:].lower()


def language_of(path: str) -> Language | None:
    return BY_EXTENSION.get(extension_of(path))
