"""PHP, alone or inside HTML."""

from collections.abc import Iterator

from mimir.core.code.imports import Modules
from mimir.core.code.languages.language import Language

_NAMED = "[(name) @reference (qualified_name (name) @reference)]"
_PATH = "(_ . (string_content) @import .)"
# A path may be in brackets, and may end an expression such as `__DIR__ . "/cart.php"`.
_INCLUDES = "\n".join(
    f"({keyword}_expression {operand})"
    for keyword in ("include", "include_once", "require", "require_once")
    for path in (_PATH, f"(binary_expression right: {_PATH})")
    for operand in (path, f"(parenthesized_expression {path})")
)
_QUERY = f"""
(function_definition name: (_) @name body: (_) @body) @function
(method_declaration name: (_) @name body: (_) @body) @function
(method_declaration name: (_) @name !body) @declaration
(class_declaration name: (_) @name body: (_) @body) @class
(trait_declaration name: (_) @name body: (_) @body) @class
(interface_declaration name: (_) @name body: (_) @body) @type
(enum_declaration name: (_) @name body: (_) @body) @type
(const_declaration (const_element . (name) @name) @constant)
(function_call_expression function: (name) @_define
  arguments: (arguments . (argument (_ (string_content) @name))) (#eq? @_define "define")) @constant
(namespace_use_declaration (namespace_use_clause . [(qualified_name) (name)] @import))
(namespace_use_declaration (namespace_name) @import body: (_ (namespace_use_clause . (_) @member)))
{_INCLUDES}
(function_call_expression function: {_NAMED})
(member_call_expression name: (name) @reference)
(nullsafe_member_call_expression name: (name) @reference)
(scoped_call_expression name: (name) @reference)
(scoped_call_expression scope: {_NAMED})
(object_creation_expression {_NAMED})
(base_clause {_NAMED})
(class_interface_clause {_NAMED})
(use_declaration {_NAMED})
"""


def locate(modules: Modules, importer: str, name: str) -> Iterator[list[str]]:
    """An included path, or a class. As in PSR-4, the start of a namespace may stand for any folder."""
    if "/" in name or name.endswith((".php", ".phtml")):
        yield from modules.by_path(importer, name.lstrip("/"))
    else:
        module = tuple(name.replace(".", "\\").strip("\\").split("\\"))
        yield from (modules.nearest(module[start:], importer) for start in range(len(module) - 1))
        if len(module) == 2:
            yield modules.nearest(("src", module[1]), importer)


PHP = Language(
    name="php",
    extensions="php phtml",
    grammar="tree_sitter_php:language_php",
    query=_QUERY,
    locate=locate,
    test_header=r"\bfunction test|#\[Test\]",
    test_files=r"Test\.php$",
)
