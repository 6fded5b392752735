"""JavaScript, with JSX."""

from collections.abc import Iterator

from mimir.core.code.imports import Modules
from mimir.core.code.languages.language import Language

FUNCTION_VALUE = "[(arrow_function body: (_) @body) (function_expression body: (_) @body)]"
ECMASCRIPT = f"""
(function_declaration name: (_) @name body: (_) @body) @function
(generator_function_declaration name: (_) @name body: (_) @body) @function
(method_definition name: (_) @name body: (_) @body) @function
(variable_declarator name: (identifier) @name value: {FUNCTION_VALUE}) @function
(assignment_expression left: (member_expression property: (_) @name) right: {FUNCTION_VALUE}) @function
(pair key: (property_identifier) @name value: (function_expression body: (_) @body)) @function
(export_statement "default" @name value: {FUNCTION_VALUE}) @function
(class_declaration name: (_) @name body: (_) @body) @class
(program (_ (variable_declarator name: (identifier) @name) @constant))
(export_statement (_ (variable_declarator name: (identifier) @name) @constant))
(import_statement source: (string (string_fragment) @import))
(export_statement source: (string (string_fragment) @import))
(call_expression function: (_) @_loader arguments: (arguments . (string (string_fragment) @import))
  (#any-of? @_loader "require" "import"))
(call_expression function: [(identifier) @reference (member_expression property: (_) @reference)])
(new_expression constructor: (identifier) @reference)
"""
JSX = """
(jsx_opening_element name: (identifier) @reference)
(jsx_self_closing_element name: (identifier) @reference)
"""
_QUERY = f"""{ECMASCRIPT}{JSX}
(field_definition property: (_) @name value: {FUNCTION_VALUE}) @function
(class_heritage (identifier) @reference)
"""


def locate(modules: Modules, importer: str, name: str) -> Iterator[list[str]]:
    if name.startswith((".", "@/", "~/")):  # anything else is a package
        yield from modules.by_path(importer, name)


JAVASCRIPT = Language(
    name="javascript",
    extensions="js jsx mjs cjs",
    grammar="tree_sitter_javascript:language",
    query=_QUERY,
    locate=locate,
)
