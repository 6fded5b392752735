"""Bash, and the shells that are written much like it."""

from collections.abc import Iterator

from mimir.core.code.imports import Module, Modules
from mimir.core.code.languages.language import Language

# Of a sourced path such as "$HERE/lib.sh", only the literal end is known.
_QUERY = """
(function_definition name: (_) @name body: (_) @body) @function
(program (variable_assignment name: (variable_name) @name) @constant)
(program (declaration_command (variable_assignment name: (variable_name) @name) @constant))
(command name: (_) @_source . argument: [
    (word) @import
    (raw_string) @import
    (string (string_content) @import .)
    (concatenation (word) @import .)]
  (#any-of? @_source "source" "."))
(command name: (command_name (word) @reference) (#match? @reference "^[A-Za-z_]"))
"""


def locate(modules: Modules, importer: str, name: str) -> Iterator[list[str]]:
    """A path may be meant from the script's folder, or from wherever the script is run."""
    path = name.strip("'").lstrip("/")
    yield from modules.by_path(importer, path)
    yield from modules.by_path(importer, path.removeprefix("./"))


def _module(path: str) -> Module:
    return tuple(path.split("/"))


BASH = Language(
    name="bash",
    extensions="sh bash ksh zsh",
    grammar="tree_sitter_bash:language",
    query=_QUERY,
    locate=locate,
    module=_module,
)
