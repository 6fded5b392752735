"""Reads definitions, imports and references out of a tree-sitter tree."""

import pkgutil
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from math import inf

import tree_sitter
from tree_sitter import Node

from mimir.core.base import limits
from mimir.core.base.record import distinct
from mimir.core.code.chunks import cut
from mimir.core.code.languages.language import Language
from mimir.core.code.outline import (
    CALLABLE,
    ChunkKind,
    Lines,
    Namespace,
    ParsedFile,
    Symbol,
    SymbolKind,
    TooComplex,
    Uses,
    runs,
)
from mimir.core.code.resolution.captured import read_captures
from mimir.core.code.resolution.regions import Regions, Span

Captures = dict[str, list[Node]]

LONGEST_VALUE_LINES = 8
LONGEST_DOC_LINES = 8
LONGEST_TITLE = 200
DEEPEST_NESTING = 100
_MOST_NAME_CHARACTERS = 2 * limits.INDEXED_FILE_BYTES  # of all qualified names together
_KINDS = {kind.value: kind for kind in SymbolKind}
# Nodes that add a keyword, decorator or template line to the definition inside them.
_WRAPPERS = {"decorated_definition", "export_statement", "template_declaration"}
_ATTRIBUTES = {"attribute_item", "decorator"}
_GENERICS = re.compile(r"(?<!operator)(?<!operator<)[<\[].*[>\]]|^[*&]+\s*(mut\s+)?", re.DOTALL)


@dataclass
class _Definition:
    node: Node
    body: Node | None
    symbol: Symbol
    first_comment: int
    match: Captures
    span: Span


def parse_source(language: Language, text: str, lines: Sequence[str]) -> ParsedFile:
    grammar, query = _load(language)
    source = text.encode()
    tree = tree_sitter.Parser(grammar).parse(source)
    matches = [captures for _, captures in tree_sitter.QueryCursor(query).matches(tree.root_node)]
    found = list(_definitions(matches, len(lines)))
    symbols = [definition.symbol for definition in found]
    docs = {number for match in matches for doc in match.get("doc", ()) for number in _lines(doc)}
    # The comment above a definition is found and shown with it.
    commented = [d.symbol._replace(start=d.first_comment) for d in found]
    namespace, uses = _names(language, source, tree.root_node, matches, found, len(lines))
    return ParsedFile.model_construct(
        language=language.name,
        line_count=len(lines),
        symbols=symbols,
        chunks=cut(lines, commented, [*_long_docs(matches, found), _import_block(matches, found)]),
        imports=distinct([_imported(match) for match in matches if "import" in match]),
        tests=[at for at, d in enumerate(found) if _is_test(language, d, lines)],
        namespace=namespace,
        uses=uses,
        signatures=runs(n for d in found if d.symbol.kind is not SymbolKind.CONSTANT for n in _header(d)),
        definitions=runs(_without_bodies(found, docs, lines)),
    )


@cache
def _load(language: Language) -> tuple[tree_sitter.Language, tree_sitter.Query]:
    grammar = tree_sitter.Language(pkgutil.resolve_name(language.grammar)())
    return grammar, tree_sitter.Query(grammar, language.query)


def _definitions(matches: list[Captures], last_line: int) -> Iterator[_Definition]:
    """Outer ones first, leaving out whatever is local to a function or to a typedef."""
    candidates: dict[Node, tuple[SymbolKind, Captures]] = {}
    for match in matches:
        if "title" in match:
            match["name"] = match["title"]
        for capture in match.keys() & _KINDS.keys() if "name" in match else ():
            node = match[capture][0]
            if node not in candidates or candidates[node][0] is SymbolKind.CONSTANT:
                candidates[node] = (_KINDS[capture], match)
    around: list[_Definition] = []
    characters = 0
    for node in sorted(candidates, key=lambda node: (node.start_byte, -node.end_byte)):
        kind, match = candidates[node]
        while around and around[-1].node.end_byte <= node.start_byte:
            around.pop()
        outer = around[-1].symbol if around else None
        if outer and (outer.kind in CALLABLE or around[-1].node.type == "type_definition"):
            continue
        owners = [*([outer.name] if outer else []), *map(_name, match.get("owner", ()))]
        name = _title(match["title"][0]) if "title" in match else _name(match["name"][0])
        if kind is SymbolKind.FUNCTION and "title" not in match and _is_member(outer, name, match):
            kind = SymbolKind.METHOD
        first, first_comment = _start(node)
        symbol = Symbol(".".join([*owners, name]), kind, _lines(first)[0], min(_lines(node)[-1], last_line))
        characters += len(symbol.name)
        if len(around) >= DEEPEST_NESTING or characters > _MOST_NAME_CHARACTERS:
            raise TooComplex
        if name and symbol.start <= symbol.end:
            body = next(iter(match.get("body", ())), None)
            span = Span(first.start_byte, node.end_byte, match["name"][0].start_byte)
            around.append(_Definition(node, body, symbol, first_comment, match, span))
            yield around[-1]


def _is_member(outer: Symbol | None, name: str, match: Captures) -> bool:
    return "owner" in match or "." in name or (outer is not None and outer.kind is not SymbolKind.MODULE)


def _name(node: Node) -> str:
    while node.type.endswith("_declarator") and node.named_child_count:
        node = node.child_by_field_name("declarator") or node.named_children[-1]
    return " ".join(_GENERICS.sub("", _text(node)).replace("::", ".").split())


def _title(string: Node) -> str:
    return " ".join(_text(string)[1:-1].split())[:LONGEST_TITLE]


def _start(node: Node) -> tuple[Node, int]:
    """The first node of a definition with its decorators, and the first line of the comments above those."""
    while (parent := node.parent) and parent.parent and _wraps(parent, node):
        node = parent
    first, first_comment = node, _lines(node)[0]
    while (above := node.prev_named_sibling or _before_parent(node)) and _lines(above)[
        -1
    ] == first_comment - 1:
        if above.type in _ATTRIBUTES:
            first = above
        elif "comment" not in above.type or _trails(above):
            break
        first_comment, node = _lines(above)[0], above
    return first, first_comment


def _wraps(parent: Node, node: Node) -> bool:
    same_lines = parent.start_point[0] == node.start_point[0] and parent.end_point[0] == node.end_point[0]
    return parent.type in _WRAPPERS or (same_lines and parent.named_child_count == 1)


def _before_parent(node: Node) -> Node | None:
    """Python's and Ruby's grammars put the comment above a block's first statement outside the block."""
    parent = node.parent
    return parent.prev_named_sibling if parent and parent.start_byte == node.start_byte else None


def _trails(comment: Node) -> bool:
    before = comment.prev_sibling
    return before is not None and _lines(before)[-1] == _lines(comment)[0]


def _header(definition: _Definition) -> range:
    """From the decorators to the line on which the body opens."""
    node, body, symbol = definition.node, definition.body, definition.symbol
    if body is None:
        return range(
            symbol.start, 1 + (symbol.end if symbol.kind is SymbolKind.DECLARATION else _lines(node)[0])
        )
    last = body.prev_sibling
    while last and "comment" in last.type:
        last = last.prev_sibling
    return range(symbol.start, min(_lines(last or node)[-1 if last else 0], symbol.end) + 1)


def _without_bodies(found: list[_Definition], docs: set[int], lines: Sequence[str]) -> set[int]:
    shown = set(docs)
    for definition in found:
        symbol = definition.symbol
        whole = range(definition.first_comment, symbol.end + 1)
        long_value = symbol.kind is SymbolKind.CONSTANT and symbol.end - symbol.start >= LONGEST_VALUE_LINES
        shown.update(whole)
        if symbol.kind in CALLABLE or long_value:
            shown.difference_update(range(_header(definition).stop, whole.stop))
            shown.update(_docstring(definition, docs))
    return {n for n in shown if n <= len(lines) and (lines[n - 1].strip() or {n - 1, n + 1} <= shown)}


def _docstring(definition: _Definition, docs: set[int]) -> range:
    first = definition.body.named_child(0) if definition.body and definition.body.named_child_count else None
    return _lines(first) if first and _lines(first)[0] in docs else range(0)


def _names(
    language: Language,
    source: bytes,
    root: Node,
    matches: list[Captures],
    found: list[_Definition],
    last: int,
) -> tuple[Namespace, list[Uses]]:
    """What the file declares and what it uses."""
    regions = Regions([d.symbol for d in found], [d.span for d in found])
    if language.semantics:
        namespace = language.semantics.reader(regions).read_file(root)
    else:
        references = (node for match in matches for node in match.get("reference", ()))
        namespace = read_captures(source, references, regions)
    statements = [(node.start_byte, _lines(node)) for node in root.children]
    return namespace, regions.uses(
        [(at, Lines(min(it[0], last), min(it[-1], last))) for at, it in statements]
    )


def _is_test(language: Language, definition: _Definition, lines: Sequence[str]) -> bool:
    if "title" in definition.match or definition.symbol.kind not in CALLABLE:
        return "title" in definition.match
    header = lines[definition.symbol.start - 1 : definition.match["name"][0].start_point[0] + 1]
    return any(map(re.compile(language.test_header).search, header))


def _long_docs(matches: list[Captures], found: list[_Definition]) -> Iterator[tuple[range, ChunkKind]]:
    """Documentation that would cost more than the code it describes, with the signature above it."""
    docstrings = {_lines(doc) for match in matches for doc in match.get("doc", ())}
    starts = {_header(definition).stop: definition.first_comment for definition in found}
    comments = {range(definition.first_comment, definition.symbol.start) for definition in found}
    for lines in docstrings | comments:
        if len(lines) > LONGEST_DOC_LINES:
            start = starts.get(lines.start, lines.start) if lines in docstrings else lines.start
            yield range(start, lines.stop), ChunkKind.DOCUMENTATION


def _import_block(matches: list[Captures], found: list[_Definition]) -> tuple[range, ChunkKind]:
    """The statements that import, ahead of the first definition."""
    limit = min((d.first_comment for d in found if d.symbol.kind is not SymbolKind.CONSTANT), default=inf)
    statements = []
    for node in (node for match in matches for node in match.get("import", ())):
        while (parent := node.parent) and parent.parent:
            node = parent
        if _lines(node).stop <= limit:
            statements.append(_lines(node))
    start = min((lines.start for lines in statements), default=0)
    return range(start, max((lines.stop for lines in statements), default=0)), ChunkKind.IMPORTS


def _imported(match: Captures) -> str:
    module = _text(match["import"][0]).strip("<>")
    if "member" not in match:
        return module
    return f"{module}{'' if module.endswith('.') else '.'}{_text(match['member'][0])}"


def _lines(node: Node) -> range:
    first, (last, column) = node.start_point[0], node.end_point
    return range(first + 1, max(first + 1, last + (column > 0)) + 1)


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")
