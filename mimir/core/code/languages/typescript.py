"""TypeScript, and TSX, which has a grammar of its own."""

from dataclasses import replace

from mimir.core.code.languages.javascript import ECMASCRIPT, FUNCTION_VALUE, JSX, locate
from mimir.core.code.languages.language import Language

_QUERY = f"""{ECMASCRIPT}
(public_field_definition name: (_) @name value: {FUNCTION_VALUE}) @function
(abstract_class_declaration name: (_) @name body: (_) @body) @class
(interface_declaration name: (_) @name body: (_) @body) @type
(enum_declaration name: (_) @name body: (_) @body) @type
(type_alias_declaration name: (_) @name) @type
(internal_module name: (_) @name body: (_) @body) @module
(function_signature name: (_) @name) @declaration
(method_signature name: (_) @name) @declaration
(abstract_method_signature name: (_) @name) @declaration
(extends_clause value: (identifier) @reference)
(implements_clause (type_identifier) @reference)
"""

TYPESCRIPT = Language(
    name="typescript",
    extensions="ts mts cts",
    grammar="tree_sitter_typescript:language_typescript",
    query=_QUERY,
    locate=locate,
    dialect_of="javascript",
)
TSX = replace(
    TYPESCRIPT,
    name="tsx",
    extensions="tsx",
    grammar="tree_sitter_typescript:language_tsx",
    query=_QUERY + JSX,
)
