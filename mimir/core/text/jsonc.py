"""JSON with comments and trailing commas, as editors write it. tree-sitter's JSON grammar finds its parts."""

import json
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tree_sitter import Node, Tree

_CLOSING = re.compile(rb"\s*[\]}]")


def as_plain_json(text: str) -> str:
    """The text with spaces in place of comments and trailing commas, so that an error still names its line."""
    from tree_sitter import Query, QueryCursor

    data = bytearray(text.encode())
    tree = _parse(bytes(data))
    found = QueryCursor(Query(tree.language, '(comment) @comment "," @comma')).captures(tree.root_node)
    for comment in found.get("comment", []):
        span = slice(*comment.byte_range)
        data[span] = re.sub(rb".", b" ", data[span])
    for comma in found.get("comma", []):
        if _CLOSING.match(data, comma.end_byte):
            data[comma.start_byte] = ord(" ")
    return data.decode()


def with_member(text: str, path: Sequence[str], value: Any) -> str:
    """The text of a JSON object with `value` added at `path`, first among its siblings. Nothing else changes.

    Objects along the path are made where they are missing. The last key must be new.
    """
    data = text.encode()
    # Both texts have each byte in the same place, and the plain one parses with no errors.
    node = _parse(as_plain_json(text).encode()).root_node.named_children[0]
    step = found[1] if (found := re.search(r'^([ \t]+)"', text, re.MULTILINE)) else "  "
    depth = 0
    while inner := _member(node, path[depth]):
        node, depth = inner, depth + 1
    entry = json.dumps(value, ensure_ascii=False)
    for level in range(len(path), depth, -1):
        entry = f"\n{step * level}{json.dumps(path[level - 1])}: {entry}"
        if level > depth + 1:
            entry = f"{{{entry}\n{step * (level - 1)}}}"
    head, tail = data[: node.start_byte + 1].decode(), data[node.start_byte + 1 :].decode()
    return head + entry + ("," + tail if node.named_children else f"\n{step * depth}{tail.lstrip()}")


def _member(node: "Node", key: str) -> "Node | None":
    pairs = (pair.named_children for pair in node.named_children)
    return next((value for name, value in pairs if json.loads(name.text or b"") == key), None)


def _parse(data: bytes) -> "Tree":
    import tree_sitter_json
    from tree_sitter import Language, Parser

    return Parser(Language(tree_sitter_json.language())).parse(data)
