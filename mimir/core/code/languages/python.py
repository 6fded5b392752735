"""Python."""

from collections.abc import Iterator

from mimir.core.code.imports import Modules, folder_of
from mimir.core.code.languages.language import Language

_QUERY = """
(function_definition name: (_) @name body: (_) @body) @function
(class_definition name: (_) @name body: (_) @body) @class
(function_definition body: (block . (expression_statement (string)) @doc))
(class_definition body: (block . (expression_statement (string)) @doc))
(module . (comment)* . (expression_statement (string)) @doc)
(module (expression_statement (assignment left: (identifier) @name)) @constant)
(type_alias_statement left: (type [(identifier) @name (generic_type (identifier) @name)])) @type
(import_statement name: [(dotted_name) @import (aliased_import name: (_) @import)])
(import_from_statement module_name: (_) @import
  [name: (dotted_name) @member name: (aliased_import name: (_) @member) (wildcard_import)])
(call function: [(identifier) @reference (attribute attribute: (_) @reference)])
(decorator [(identifier) @reference (attribute attribute: (_) @reference)])
(class_definition superclasses: (_ [(identifier) @reference (attribute attribute: (_) @reference)]))
"""


def locate(modules: Modules, importer: str, name: str) -> Iterator[list[str]]:
    """`a.b` is a module, or something that the module `a` defines."""
    if name.startswith("."):
        folder, climbed = folder_of(importer), len(name) - len(name.lstrip(".")) - 1
        module = (*folder[: len(folder) - climbed], *filter(None, name.split(".")))
        yield from map(modules.exact, (module, module[:-1]))
    else:
        yield from modules.dotted(name)


PYTHON = Language(
    name="python",
    extensions="py pyi pyw",
    grammar="tree_sitter_python:language",
    query=_QUERY,
    locate=locate,
)
