"""Declarations and uses for a language that has no reader, from its query's `@reference` captures alone."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from mimir.core.base.record import distinct
from mimir.core.code.outline import CALLABLE, TYPES, Declaration, Namespace, Symbol
from mimir.core.code.resolution.expressions import nearest
from mimir.core.code.resolution.reader import text
from mimir.core.code.resolution.regions import Regions

if TYPE_CHECKING:
    from tree_sitter import Node

# What stands before a name that is a member of some other object than the one whose method this is.
_OTHER_RECEIVER = re.compile(rb"(?<!\bthis)(?<!\bself)(?<!\bSelf)(\.|->|::)\s*$")
_SUPER = re.compile(rb"\b(super|base|parent)(\.|::)$")
_BASE_LIST = re.compile(r"super|base_|extends|implements|interface_clause|impl_item|delegation|inheritance")
_INTERFACE_LIST = re.compile(r"interfaces|implements|interface_clause|impl_item")


def read_captures(source: bytes, references: Iterable[Node], regions: Regions) -> Namespace:
    symbols = regions.symbols
    types = {symbol.name for symbol in symbols if symbol.kind in TYPES}
    bases: dict[str, list[str]] = defaultdict(list)
    interfaces: dict[str, list[str]] = defaultdict(list)
    for node in references:
        start, use = node.start_byte, nearest(text(node))
        symbol = None if (owner := regions.owner(start)) is None else symbols[owner]
        if symbol and symbol.kind in TYPES and _BASE_LIST.search(around := _ancestry(node)):
            (interfaces if _INTERFACE_LIST.search(around) else bases)[symbol.name].append(use)
        elif symbol and symbol.kind in CALLABLE and (holder := symbol.name.rpartition(".")[0]) in types:
            use = _receiver(holder, source[max(0, start - 16) : start]) + use
        regions.add(start, [use])
    namespace = namespace_of(symbols)
    for name in {*bases, *interfaces}:
        namespace.declarations[name] = namespace.declarations[name]._replace(
            bases=tuple(distinct(bases[name])), interfaces=tuple(distinct(interfaces[name]))
        )
    return namespace


def namespace_of(symbols: Sequence[Symbol]) -> Namespace:
    """Declares each symbol under its name."""
    declarations: dict[str, Declaration] = {}
    for index, (name, kind, *_) in enumerate(symbols):
        known = declarations.get(name, Declaration(kind))
        values = (f"#{name}",) if kind in TYPES else known.values
        declarations[name] = Declaration(
            kind if kind in TYPES else known.kind, (*known.symbols, index), values
        )
    return Namespace(declarations, [], [])


def _ancestry(node: Node) -> str:
    """The types of the nodes around a name, as far as a list of bases may be."""
    types: list[str] = []
    while len(types) < 3 and (parent := node.parent) and "body" not in parent.type:
        types.append(parent.type)
        node = parent
    return " ".join(types)


def _receiver(holder: str, before: bytes) -> str:
    """The start of the expression for a name in a method of `holder`, given the text before the name."""
    if _SUPER.search(before):
        return f"#{holder} <super> "
    return "" if _OTHER_RECEIVER.search(before) else f"#{holder} "
