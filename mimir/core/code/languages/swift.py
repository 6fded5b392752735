"""Swift."""

import re
from collections.abc import Iterator

from mimir.core.code.imports import Module, Modules, folder_of
from mimir.core.code.languages.language import Language

# The grammar also calls a return type `name`, so a name is found by the keyword before it.
_QUERY = """
(function_declaration "func" . _ @name body: (_) @body) @function
(init_declaration "init" @name body: (_) @body) @function
(init_declaration "init" @name !body) @declaration
(deinit_declaration "deinit" @name body: (_) @body) @function
(subscript_declaration "subscript" @name (computed_property) @body) @function
(property_declaration name: (pattern (simple_identifier) @name) computed_value: (_) @body) @function
(protocol_function_declaration "func" . _ @name) @declaration
(protocol_property_declaration name: (pattern (simple_identifier) @name)) @declaration
(class_declaration name: (_) @name body: (_) @body) @class
(protocol_declaration name: (_) @name body: (_) @body) @type
(typealias_declaration "typealias" . (type_identifier) @name) @type
(source_file (property_declaration name: (pattern (simple_identifier) @name)) @constant)
(import_declaration (identifier . (simple_identifier) @import))
(call_expression . [
  (simple_identifier) @reference
  (navigation_expression suffix: (_ suffix: (simple_identifier) @reference))
  (prefix_expression target: (simple_identifier) @reference)])
(constructor_expression constructed_type: (user_type (type_identifier) @reference))
(inheritance_specifier inherits_from: (user_type (type_identifier) @reference))
"""
_CONDITION = re.compile(r"^[ \t]*#(?:if|elseif|else|endif)\b.*", re.MULTILINE)


def _without_conditions(text: str) -> str:
    """The grammar loses the type around an `#if` that stands among attributes or the cases of a switch."""
    return _CONDITION.sub("", text)


def locate(modules: Modules, importer: str, name: str) -> Iterator[list[str]]:
    """An import is a whole target, taken to be the folder of that name."""
    yield modules.ending((name,))


def _module(path: str) -> Module:
    """In a package, a target is a folder of `Sources`, with all the folders inside it."""
    folder = folder_of(path)
    return folder[: folder.index("Sources") + 2] if "Sources" in folder else folder


SWIFT = Language(
    name="swift",
    extensions="swift",
    grammar="tree_sitter_swift:language",
    query=_QUERY,
    rewrite=_without_conditions,
    locate=locate,
    module=_module,
    test_header=r"\bfunc test|@Test\b",
    test_files=r"Tests?(/|\.swift$)",
)
