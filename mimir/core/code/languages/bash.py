"""Bash, and the shells that are written much like it."""

import re
from collections.abc import Iterator

import tree_sitter
import tree_sitter_bash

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
_FUNCTION = re.compile(
    r"^((?:function +[\w:.-]+(?: *\(\))?|[\w:.-]+ *\(\))\s*\{)([ \t]*\n.*?)(^\})", re.MULTILINE | re.DOTALL
)
_PART_OF_A_STATEMENT = re.compile(r"^\s*(?:[{}]|(?:then|elif|else|fi|do|done|esac)\b)|\\$|<<")


def _readable(text: str) -> str:
    """The script without the lines that the grammar cannot read. One would cost every function after it."""
    if _is_valid(text):
        return text
    parts, done = [], 0
    for function in _FUNCTION.finditer(text):
        header, body, brace = function.groups()
        parts += [_valid_lines(text[done : function.start()]), f"{header} :{_valid_lines(body)}{brace}"]
        done = function.end()
    return "".join([*parts, _valid_lines(text[done:])])


def _valid_lines(text: str) -> str:
    if _is_valid(text):
        return text
    lines = text.split("\n")
    return "\n".join(
        line if _is_valid(line) and not _PART_OF_A_STATEMENT.search(line) else "" for line in lines
    )


def _is_valid(text: str) -> bool:
    parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_bash.language()))
    return not parser.parse(text.encode()).root_node.has_error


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
    rewrite=_readable,
    locate=locate,
    module=_module,
)
