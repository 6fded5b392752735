"""Rust."""

from collections.abc import Iterator

from mimir.core.code.imports import Modules
from mimir.core.code.languages.language import Language
from mimir.core.code.languages.rust_macros import without_macros

_QUERY = """
(function_item name: (_) @name body: (_) @body) @function
(macro_definition name: (_) @name) @function
(function_signature_item name: (_) @name) @declaration
(impl_item type: (_) @name body: (_) @body) @class
(trait_item name: (_) @name body: (_) @body) @class
(struct_item name: (_) @name) @type
(enum_item name: (_) @name) @type
(union_item name: (_) @name) @type
(type_item name: (_) @name) @type
(const_item name: (_) @name) @constant
(static_item name: (_) @name) @constant
(mod_item name: (_) @name body: (_) @body) @module
(mod_item name: (_) @import !body)
(use_declaration argument: [(scoped_identifier) @import (scoped_use_list path: (_) @import)
  (use_as_clause path: (_) @import) (use_wildcard (_) @import)])
(call_expression function: [(identifier) @reference (field_expression field: (_) @reference)
  (scoped_identifier name: (_) @reference)])
(macro_invocation macro: (identifier) @reference)
(struct_expression name: (type_identifier) @reference)
(impl_item trait: (type_identifier) @reference)
"""


def locate(modules: Modules, importer: str, name: str) -> Iterator[list[str]]:
    module = tuple(part for part in name.split("::") if part not in ("crate", "self", "super"))
    if module[:1] not in (("std",), ("core",), ("alloc",)):
        yield from (modules.nearest(module[:end], importer) for end in range(len(module), 0, -1))


RUST = Language(
    name="rust",
    extensions="rs",
    grammar="tree_sitter_rust:language",
    query=_QUERY,
    rewrite=without_macros,
    locate=locate,
)
