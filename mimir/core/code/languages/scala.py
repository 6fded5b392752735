"""Scala 2 and 3."""

import re
from collections.abc import Iterator

from mimir.core.code.imports import Modules
from mimir.core.code.languages.kotlin import KOTLIN
from mimir.core.code.languages.language import Language

_QUERY = """
(function_definition name: (_) @name body: (_) @body) @function
(function_declaration name: (_) @name) @declaration
(class_definition name: (_) @name body: (_)? @body) @class
(object_definition name: (_) @name body: (_)? @body) @class
(trait_definition name: (_) @name body: (_)? @body) @class
(given_definition name: (_) @name body: (_)? @body) @class
(enum_definition name: (_) @name body: (_)? @body) @type
(type_definition name: (_) @name) @type
(package_object name: (_) @name body: (_)? @body) @module
(compilation_unit (val_definition pattern: (identifier) @name) @constant)
(object_definition body: (_ (val_definition pattern: (identifier) @name) @constant))
(import_declaration) @import
(call_expression function: [(identifier) @reference (field_expression field: (_) @reference)])
(generic_function function: [(identifier) @reference (field_expression field: (_) @reference)])
(infix_expression operator: (identifier) @reference)
(instance_expression [(type_identifier) @reference (generic_type type: (type_identifier) @reference)])
(extends_clause [(type_identifier) @reference (generic_type type: (type_identifier) @reference)])
"""
_CLAUSE = re.compile(r"([\w.]+)(?:\{([^}]*)\}|\*|\s+as\s+\w+)?")
_SELECTED = re.compile(r"(?:^|,)\s*(\w+)")


def locate(modules: Modules, importer: str, statement: str) -> Iterator[list[str]]:
    """The grammar has no node for a path, so this reads the whole of `import a.{B, C => D}, e.F`."""
    names = [
        (path + member).removesuffix("._").rstrip(".")
        for path, selectors in _CLAUSE.findall(statement.removeprefix("import"))
        for member in _SELECTED.findall(selectors) or [""]
    ]
    yield [file for name in names for file in next(filter(None, KOTLIN.locate(modules, importer, name)), [])]


SCALA = Language(
    name="scala",
    extensions="scala sc sbt",
    grammar="tree_sitter_scala:language",
    query=_QUERY,
    locate=locate,
    dialect_of="java",
)
