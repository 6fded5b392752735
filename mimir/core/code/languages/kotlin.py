"""Kotlin."""

import re
from collections.abc import Iterator

from mimir.core.code.imports import Modules
from mimir.core.code.languages.language import Language

# A type's header ends before its last part, which is its body if it has one.
_NAME_AND_END = ("name: (_) @name (_) @body .", "name: (_) @name @body .")
_TYPES = "\n".join(
    f"""(class_declaration "class" {parts}) @class
    (class_declaration "interface" {parts}) @type
    (object_declaration {parts}) @class"""
    for parts in _NAME_AND_END
)
_QUERY = f"""{_TYPES}
(function_declaration name: (_) @name (function_body) @body) @function
(function_declaration name: (_) @name
  [(function_value_parameters) (user_type) (nullable_type) (function_type) (type_constraints)] .) @declaration
(secondary_constructor "constructor" @name (block)? @body) @function
(type_alias type: (_) @name) @type
(source_file (property_declaration (variable_declaration . (identifier) @name)) @constant)
(property_declaration (modifiers (property_modifier)) (variable_declaration . (identifier) @name)) @constant
(class_body
  (property_declaration (variable_declaration . (identifier) @name) (getter (function_body) @body)) @function)
(import (qualified_identifier) @import)
(call_expression . [(identifier) @reference (navigation_expression (identifier) @reference .)])
(callable_reference (identifier) @reference .)
(delegation_specifier [(user_type (identifier) @reference) (_ . (user_type (identifier) @reference))])
"""
_ONE_LINE_BODY = re.compile(r"\b(?:class|object|interface)\b[^{}\n]*\{.*\b(?:fun|val|var|object|class)\b.*\}")
_CLOSING_BRACE = re.compile(r"(\$?\{\s*\}|\$\{[^}]*\})|\}")
_KEYWORD_AS_NAME = re.compile(
    r"^[ \t]*(?:get|set|open|data|value|inner|sealed|final|actual|expect|operator)(?=[ \t]*[-+]?[=.])",
    re.MULTILINE,
)
_ANNOTATION = re.compile(r"\bannotation(?= class\b)")


def _rewrite(text: str) -> str:
    """Avoids what makes the grammar lose a class: `{ fun f() = 1 }`, `open = true` and `annotation class`."""

    def terminated(body: re.Match[str]) -> str:
        return _CLOSING_BRACE.sub(lambda brace: brace[1] or ";}", body[0])

    text = text.removesuffix("\n") + "\n"  # or the grammar never returns from an annotation at the very end
    return _ANNOTATION.sub("", _KEYWORD_AS_NAME.sub(r"\g<0>_", _ONE_LINE_BODY.sub(terminated, text)))


def locate(modules: Modules, importer: str, name: str) -> Iterator[list[str]]:
    """`a.b.C` is the file `a/b/C`. Folders may leave out the start of the package, and `C` may have members."""
    module = tuple(name.split("."))
    yield from modules.dotted(name)
    for end in range(len(module), 1, -1):
        if module[end - 1][:1].isupper() and module[0] not in ("java", "javax", "kotlin", "scala", "android"):
            yield from (modules.nearest(module[start:end], importer) for start in range(end - 1))


KOTLIN = Language(
    name="kotlin",
    extensions="kt kts",
    grammar="tree_sitter_kotlin:language",
    query=_QUERY,
    rewrite=_rewrite,
    locate=locate,
    dialect_of="java",
)
