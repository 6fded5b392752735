"""The languages that are parsed. A new one takes a file here, a line in the table, and its grammar's wheel."""

import posixpath
import re

from mimir.core.code.languages import (
    bash,
    c,
    cpp,
    csharp,
    go,
    hcl,
    java,
    javascript,
    kotlin,
    notebook,
    php,
    python,
    restructuredtext,
    ruby,
    rust,
    scala,
    sql,
    svelte,
    swift,
    typescript,
    vue,
)
from mimir.core.code.languages.language import Language

LANGUAGES = (
    bash.BASH,
    c.C,
    cpp.CPP,
    csharp.CSHARP,
    go.GO,
    hcl.HCL,
    java.JAVA,
    javascript.JAVASCRIPT,
    kotlin.KOTLIN,
    notebook.NOTEBOOK,
    php.PHP,
    python.PYTHON,
    restructuredtext.RESTRUCTUREDTEXT,
    ruby.RUBY,
    rust.RUST,
    scala.SCALA,
    sql.SQL,
    svelte.SVELTE,
    swift.SWIFT,
    typescript.TYPESCRIPT,
    typescript.TSX,
    vue.VUE,
)

BY_NAME = {language.name: language for language in LANGUAGES}
BY_EXTENSION = {extension: language for language in LANGUAGES for extension in language.extensions.split()}

_BY_INTERPRETER = {
    **dict.fromkeys(("sh", "bash", "dash", "ksh", "zsh"), bash.BASH),
    "node": javascript.JAVASCRIPT,
    "php": php.PHP,
    "python": python.PYTHON,
    "ruby": ruby.RUBY,
}
_SHEBANG = re.compile(r"#![ \t]*\S*/(?:env[ \t]+(?:-\S+[ \t]+)*)?([a-z]+)[\d.]*(?!\S)")


def extension_of(path: str) -> str:
    return posixpath.splitext(path)[1][1:].lower()


def language_of(path: str, text: str = "") -> Language | None:
    """By the extension, or else by the interpreter that the text's first line names."""
    shebang = _SHEBANG.match(text)
    return BY_EXTENSION.get(extension_of(path)) or (_BY_INTERPRETER.get(shebang[1]) if shebang else None)
