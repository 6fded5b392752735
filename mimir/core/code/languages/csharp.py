"""C#."""

import posixpath
import re
from collections.abc import Iterator

from mimir.core.code.imports import Module, Modules
from mimir.core.code.languages.language import Language

_QUERY = """
(method_declaration name: (_) @name body: (_) @body) @function
(method_declaration name: (_) @name !body) @declaration
(constructor_declaration name: (_) @name body: (_) @body) @function
(property_declaration name: (_) @name accessors: (_ (accessor_declaration body: (block))) @body) @function
(class_declaration name: (_) @name body: (_)? @body) @class
(record_declaration name: (_) @name body: (_)? @body) @class
(struct_declaration name: (_) @name body: (_)? @body) @class
(interface_declaration name: (_) @name body: (_) @body) @type
(enum_declaration name: (_) @name body: (_) @body) @type
(delegate_declaration name: (_) @name) @type
(namespace_declaration name: (_) @name body: (_) @body) @module
(using_directive [(qualified_name) (identifier)] @import .)
(invocation_expression
  function: [(identifier) @reference (member_access_expression name: (identifier) @reference)])
(object_creation_expression type: (identifier) @reference)
(base_list (identifier) @reference)
"""


def locate(modules: Modules, importer: str, name: str) -> Iterator[list[str]]:
    """A namespace is taken to be a folder."""
    module = tuple(name.split("."))
    if module[0] != "System":
        yield from (modules.ending(module[start:]) for start in range(len(module)))


def _module(path: str) -> Module:
    return tuple(re.split(r"[/.]", posixpath.dirname(path)))


CSHARP = Language(
    name="csharp",
    extensions="cs",
    grammar="tree_sitter_c_sharp:language",
    query=_QUERY,
    locate=locate,
    module=_module,
)
