"""Blanks the macro calls that wrap Rust's items, so that the grammar reads the items and not a list of tokens.

`cfg_if! { if #[cfg(unix)] { fn open() {} } }` leaves `fn open() {}`.
"""

import re
from collections.abc import Iterator, Sequence

import tree_sitter_rust
from tree_sitter import Language, Node, Parser

from mimir.core.code.blanking import Span, blanked

_HOLDERS = {
    "mod_item",
    "impl_item",
    "trait_item",
    "foreign_mod_item",
    "declaration_list",
    "expression_statement",
}
# How an item starts, in tokens that are joined by spaces.
_ITEM = re.compile(
    r"(# \[ )*(pub (\( )?)?((async|unsafe|default) )*"
    r"((fn|struct|enum|union|trait|type|mod|const|static) \w|(use|impl|extern) |(\w+ :: )*\w+ ! )"
)
_LOOKAHEAD = 60


def without_macros(text: str) -> str:
    source = text.encode()
    root = Parser(Language(tree_sitter_rust.language())).parse(source).root_node
    # Latin-1 has one character for each byte, and the tree's offsets are in bytes.
    return blanked(source.decode("latin-1"), _among_items(root)).encode("latin-1").decode()


def _among_items(holder: Node) -> Iterator[Span]:
    for node in holder.named_children:
        if node.type == "macro_invocation":
            yield from _unwrapped(node.start_byte, node.children[-1])
        elif node.type in _HOLDERS:
            yield from _among_items(node)


def _unwrapped(start: int, block: Node) -> Iterator[Span]:
    """What wraps the items in a block, from `start`. A block that holds anything else is left alone."""
    tokens = [token for token in block.children[1:-1] if not token.is_extra]
    words = [_word(token) for token in tokens]
    if words[:2] == ["if", "#"]:
        inside = _branches(tokens)
    elif _ITEM.match(" ".join(words[:_LOOKAHEAD])):
        inside = _nested(tokens, words)
    else:
        return
    yield start, block.start_byte + 1
    yield from inside
    yield block.children[-1].start_byte, block.end_byte


def _branches(tokens: Sequence[Node]) -> Iterator[Span]:
    """The conditions and braces of `if #[cfg(a)] { ... } else { ... }`."""
    for token in tokens:
        opened = list(_unwrapped(token.start_byte, token)) if _word(token) == "{" else []
        yield from opened or [(token.start_byte, token.end_byte)]


def _nested(tokens: Sequence[Node], words: Sequence[str]) -> Iterator[Span]:
    """Further macros among the items, and what `lazy_static!` and `bitflags!` add to Rust's syntax."""
    start = 0  # of the item
    for at, token in enumerate(tokens):
        item = words[start:at]
        if words[at] == "ref" and item[-1:] == ["static"]:
            yield token.start_byte, token.end_byte
        elif words[at] == "{" and item[-4:-3] == ["struct"] and item[-2] == ":":
            yield tokens[at - 2].start_byte, token.start_byte
            yield token.start_byte + 1, token.end_byte - 1
        elif words[at] in ("{", "(") and item[-1:] == ["!"] and "=" not in item and "fn" not in item:
            yield from _unwrapped(tokens[start].start_byte, token)
        elif words[at] == "{" and "fn" not in item and {"mod", "impl", "trait", "extern"} & set(item):
            inner = [each for each in token.children[1:-1] if not each.is_extra]
            yield from _nested(inner, [_word(each) for each in inner])
        if words[at] in ("{", ";"):
            start = at + 1


def _word(token: Node) -> str:
    """A token's text. Brackets, with all that they hold, are known by the opening one."""
    return token.children[0].type if token.type == "token_tree" else (token.text or b"").decode()
