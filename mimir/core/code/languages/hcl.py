"""HCL, as in Terraform. A block is named by its labels: `aws_s3_bucket.logs`, `variable.region`."""

import posixpath
from collections.abc import Iterator

from mimir.core.code.imports import Modules, folder_of
from mimir.core.code.languages.language import Language

_OWNER = "(string_lit (template_literal) @owner)"
_NAME = "[(string_lit (template_literal) @name) (identifier) @name]"
_OPENING = "(block_start) @body"
_QUERY = f"""
(config_file (body (block . (identifier) @name . {_OPENING} (#not-eq? @name "locals")) @type))
(config_file (body (block . (identifier) @owner . {_NAME} . {_OPENING}) @type))
(config_file (body (block . (identifier) @_kind . {_OWNER} . {_NAME} . {_OPENING} (#eq? @_kind "resource")) @type))
(config_file
  (body (block . (identifier) @owner . {_OWNER} . {_NAME} . {_OPENING} (#not-eq? @owner "resource")) @type))
(config_file (body (attribute . (identifier) @name) @constant))
(block . (identifier) @owner (body (attribute . (identifier) @name) @constant) (#eq? @owner "locals"))
(block . (identifier) @_kind
  (body (attribute . (identifier) @_key (expression (literal_value (string_lit (template_literal) @import)))))
  (#any-of? @_kind "module" "terraform" "dependency") (#any-of? @_key "source" "config_path"))
((variable_expr) @_root . (get_attr (identifier) @reference)
  (#match? @_root "^(var|local|module|dependency|[a-z0-9]+_[a-z0-9_]+)$"))
((variable_expr) @_root . (get_attr) . (get_attr (identifier) @reference) (#eq? @_root "data"))
"""


def locate(modules: Modules, importer: str, name: str) -> Iterator[list[str]]:
    """A module is a folder. One whose source does not start with a dot comes from elsewhere."""
    if name.startswith("."):
        yield modules.exact(
            folder_of(posixpath.normpath(posixpath.join(*folder_of(importer), name, "main.tf")))
        )


HCL = Language(
    name="hcl",
    extensions="tf tfvars tofu hcl nomad",
    grammar="tree_sitter_hcl:language",
    query=_QUERY,
    locate=locate,
    module=folder_of,
)
