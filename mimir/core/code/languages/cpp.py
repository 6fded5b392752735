"""C++."""

from dataclasses import replace

from mimir.core.code.languages.c import C

_QUERY = f"""{C.query}
(class_specifier name: (_) @name body: (_) @body) @class
(namespace_definition name: (_) @name body: (_) @body) @module
(alias_declaration name: (_) @name) @type
(field_declaration declarator: [(function_declarator) (_ (function_declarator))] @name) @declaration
(declaration declarator: (reference_declarator (function_declarator)) @name) @declaration
(call_expression function: (qualified_identifier name: (identifier) @reference))
(new_expression type: (type_identifier) @reference)
(base_class_clause (type_identifier) @reference)
"""

CPP = replace(
    C,
    name="cpp",
    extensions="cpp cc cxx h hpp hh hxx",  # a .h file may be either, and this grammar reads both
    grammar="tree_sitter_cpp:language",
    query=_QUERY,
    dialect_of="c",
)
