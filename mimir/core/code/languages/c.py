"""C."""

from collections.abc import Iterator

from mimir.core.code.imports import Module, Modules
from mimir.core.code.languages.c_macros import without_macros
from mimir.core.code.languages.language import Language

# A declarator nests its name inside pointers and parameters: the parser digs it out.
_QUERY = """
(function_definition declarator: (_) @name body: (_) @body) @function
(declaration declarator: [(function_declarator) (pointer_declarator (function_declarator))] @name)
  @declaration
(type_definition declarator: (_) @name) @type
(struct_specifier name: (_) @name body: (_) @body) @type
(union_specifier name: (_) @name body: (_) @body) @type
(enum_specifier name: (_) @name body: (_) @body) @type
(declaration declarator: (_) @name) @constant
(preproc_def name: (_) @name) @constant
(preproc_function_def name: (_) @name) @constant
(preproc_include path: [(string_literal (string_content) @import) (system_lib_string) @import])
(call_expression function: [(identifier) @reference (field_expression field: (_) @reference)])
"""


def locate(modules: Modules, importer: str, name: str) -> Iterator[list[str]]:
    return modules.by_path(importer, name)


def _module(path: str) -> Module:
    """An include names its file in full."""
    return tuple(path.split("/"))


C = Language(
    name="c",
    extensions="c",
    grammar="tree_sitter_c:language",
    query=_QUERY,
    rewrite=without_macros,
    locate=locate,
    module=_module,
)
