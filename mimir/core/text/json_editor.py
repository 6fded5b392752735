"""Adds to and removes from a JSON file that may hold comments, and leaves the rest of its text as it is."""

import json
import re
from collections.abc import Sequence
from typing import Any

import tree_sitter_json
from tree_sitter import Language, Node, Parser


def with_member(text: str, path: Sequence[str], value: Any) -> str:
    """The text of a JSON object with `value` added at `path`, first among its siblings.

    Objects along the path are made where they are missing. Read the result back before you trust it:
    tree-sitter's grammar passes over what it does not know, such as `NaN`, and may then lose its place.
    """
    data = text.encode()
    node, depth = _top(data), 0
    while depth < len(path) - 1 and (inner := _member(node, path[depth])):
        node, depth = inner, depth + 1
    step = found[1] if (found := re.search(r'^([ \t]+)"', text, re.MULTILINE)) else "  "
    entry = json.dumps(value, ensure_ascii=False)
    for level in range(len(path), depth, -1):
        entry = f"\n{step * level}{json.dumps(path[level - 1])}: {entry}"
        if level > depth + 1:
            entry = f"{{{entry}\n{step * (level - 1)}}}"
    head, tail = data[: node.start_byte + 1].decode(), data[node.start_byte + 1 :].decode()
    return head + entry + ("," + tail if _children(node, "pair") else f"\n{step * depth}{tail.lstrip()}")


def with_item(text: str, path: Sequence[str], value: Any) -> str:
    """The text with `value` first in the array at `path`, which is made if it is missing."""
    data = text.encode()
    if not (array := _at(data, path)):
        return with_member(text, path, [value])
    head, tail = data[: array.start_byte + 1].decode(), data[array.start_byte + 1 :].decode()
    return head + json.dumps(value, ensure_ascii=False) + "," * bool(_entries(array)) + tail


def without(text: str, path: Sequence[str | int]) -> str:
    """The text without the member or item at `path`, its comma, and the space before it."""
    data = text.encode()
    if not (node := _at(data, path)):
        return text
    entry = node.parent if node.parent and node.parent.type == "pair" else node
    siblings = entry.parent.children if entry.parent else []
    commas = [it for it in siblings if it.text == b","]  # the grammar takes a trailing one for an error
    comma = next((it for it in commas if it.start_byte >= entry.end_byte), commas[-1] if commas else None)
    cuts = [(len(data[: entry.start_byte].rstrip()), entry.end_byte), *([comma.byte_range] if comma else [])]
    for start, end in sorted(cuts, reverse=True):
        data = data[:start] + data[end:]
    return data.decode()


def _top(data: bytes) -> Node:
    root = Parser(Language(tree_sitter_json.language())).parse(data).root_node
    return next(iter(_children(root, "object")), root)


def _at(data: bytes, path: Sequence[str | int]) -> Node | None:
    node: Node | None = _top(data)
    for step in path:
        if node:
            node = _member(node, step) if isinstance(step, str) else next(iter(_entries(node)[step:]), None)
    return node


def _entries(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type not in ("comment", "ERROR")]


def _member(node: Node, key: str) -> Node | None:
    pairs = (pair for pair in _children(node, "pair") if pair.children[0].text == json.dumps(key).encode())
    return next((pair.child_by_field_name("value") for pair in pairs), None)


def _children(node: Node, kind: str) -> list[Node]:
    return [child for child in node.children if child.type == kind]
