"""Java."""

from collections.abc import Iterator

from mimir.core.code.imports import Modules
from mimir.core.code.languages.language import Language

_QUERY = """
(method_declaration name: (_) @name body: (_) @body) @function
(method_declaration name: (_) @name !body) @declaration
(constructor_declaration name: (_) @name body: (_) @body) @function
(compact_constructor_declaration name: (_) @name body: (_) @body) @function
(class_declaration name: (_) @name body: (_) @body) @class
(record_declaration name: (_) @name body: (_) @body) @class
(interface_declaration name: (_) @name body: (_) @body) @type
(enum_declaration name: (_) @name body: (_) @body) @type
(annotation_type_declaration name: (_) @name body: (_) @body) @type
(import_declaration (scoped_identifier) @import)
(method_invocation name: (_) @reference)
(object_creation_expression type: [(type_identifier) @reference (generic_type (type_identifier) @reference)])
(superclass (type_identifier) @reference)
(super_interfaces (type_list (type_identifier) @reference))
"""


def locate(modules: Modules, importer: str, name: str) -> Iterator[list[str]]:
    return modules.dotted(name)


JAVA = Language(
    name="java",
    extensions="java",
    grammar="tree_sitter_java:language",
    query=_QUERY,
    locate=locate,
)
