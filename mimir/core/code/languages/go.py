"""Go."""

from collections.abc import Iterator

from mimir.core.code.imports import Modules, folder_of
from mimir.core.code.languages.language import Language

_QUERY = """
(function_declaration name: (_) @name body: (_)? @body) @function
(method_declaration receiver: (_ (parameter_declaration type: (_) @owner)) name: (_) @name body: (_)? @body)
  @function
(type_spec name: (_) @name) @type
(type_alias name: (_) @name) @type
(method_elem name: (_) @name) @declaration
(const_spec . name: (_) @name) @constant
(var_spec . name: (_) @name) @constant
(import_spec path: (_ (interpreted_string_literal_content) @import))
(call_expression function: [(identifier) @reference (selector_expression field: (_) @reference)])
(composite_literal type: [(type_identifier) @reference (qualified_type name: (_) @reference)])
"""


def locate(modules: Modules, importer: str, name: str) -> Iterator[list[str]]:
    """An import is a folder. One with a short path and no host is the standard library's."""
    module = tuple(name.split("/"))
    if "." in module[0] or len(module) >= 3:
        yield from (modules.ending(module[start:]) for start in range(len(module)))


GO = Language(
    name="go",
    extensions="go",
    grammar="tree_sitter_go:language",
    query=_QUERY,
    locate=locate,
    module=folder_of,
)
