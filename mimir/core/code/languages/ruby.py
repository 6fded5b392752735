"""Ruby."""

from collections.abc import Iterator

from mimir.core.code.imports import Modules
from mimir.core.code.languages.language import Language

_QUERY = """
(method name: (_) @name body: (_)? @body) @function
(singleton_method name: (_) @name body: (_)? @body) @function
(class name: (_) @name body: (_)? @body) @class
(module name: (_) @name body: (_)? @body) @module
(assignment left: (constant) @name) @constant
(call method: (_) @_loader arguments: (_ . (string (string_content) @import))
  (#any-of? @_loader "require" "require_relative" "load"))
(call method: (identifier) @reference)
(call receiver: (constant) @reference)
(superclass (constant) @reference)
"""


def locate(modules: Modules, importer: str, name: str) -> Iterator[list[str]]:
    return modules.by_path(importer, name)


RUBY = Language(
    name="ruby",
    extensions="rb rake gemspec",
    grammar="tree_sitter_ruby:language",
    query=_QUERY,
    locate=locate,
)
