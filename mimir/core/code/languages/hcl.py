"""HCL, as in Terraform. A block is named by its labels: `aws_s3_bucket.logs`, `variable.region`."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from typing import TYPE_CHECKING

from mimir.core.code.imports import Modules, folder_of
from mimir.core.code.languages.language import Language, Semantics
from mimir.core.code.resolution.expressions import NOTHING
from mimir.core.code.resolution.reader import Reader, parts, reads, text

if TYPE_CHECKING:
    from tree_sitter import Node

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
"""


class _Reader(Reader):
    """Declares each block under the address that expressions use for it, such as `var.region`."""

    @reads("config_file")
    def _file(self, node: Node) -> None:
        self.package = "terraform"  # the files of a folder make one module
        for block in _contents(node, "block"):
            self._declare_block(block)
        self.read_all(parts(node))

    def _declare_block(self, block: Node) -> None:
        labels = [_label(each) for each in parts(block) if each.type in ("identifier", "string_lit")]
        kind, *names = map(text, labels)
        attributes = [parts(each) for each in _contents(block, "attribute")]
        if kind == "locals":
            for name, *_ in attributes:
                self.declare(f"local.{text(name)}", NOTHING, name)
        elif names:
            sources = [text(value).strip('"') for name, *_, value in attributes if text(name) == "source"]
            value = self.module(sources[0]) if kind == "module" and sources else NOTHING
            prefix = {"resource": [], "variable": ["var"]}.get(kind, [kind])
            self.declare(".".join([*prefix, *names]), value, labels[-1])

    @reads("variable_expr")
    def _address(self, node: Node) -> None:
        names, step = [text(node)], node.next_named_sibling
        while step and step.type == "get_attr":
            names, step = [*names, text(step.named_child(0))], step.next_named_sibling
        address = ".".join(names[: 3 if names[0] == "data" else 2])
        output = f" .output.{names[2]}" if names[0] == "module" and len(names) > 2 else ""
        if len(names) > 1:
            self.use(node, (address + output,))


def _contents(holder: Node, kind: str) -> list[Node]:
    return [
        each for body in parts(holder) if body.type == "body" for each in parts(body) if each.type == kind
    ]


def _label(node: Node) -> Node:
    """Without its quotes."""
    return next((each for each in parts(node) if each.type == "template_literal"), node)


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
    semantics=Semantics(reader=_Reader, locate=locate),
)
