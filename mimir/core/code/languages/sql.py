"""SQL, read by its tokens. The one grammar that has wheels fails on most files of any real dialect."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mimir.core.base.record import distinct
from mimir.core.code.chunks import cut
from mimir.core.code.imports import Modules
from mimir.core.code.languages.language import Language
from mimir.core.code.languages.sql_statements import BATCH_END, Token, statement_end, tokenize
from mimir.core.code.outline import (
    Declaration,
    Namespace,
    ParsedFile,
    Symbol,
    SymbolKind,
    Uses,
    runs,
    split_lines,
)
from mimir.core.code.resolution.expressions import nearest

_KINDS = {
    **dict.fromkeys(("table", "view", "type", "domain"), SymbolKind.TYPE),
    **dict.fromkeys(("function", "procedure", "proc", "trigger", "macro", "package"), SymbolKind.FUNCTION),
    **dict.fromkeys(("index", "sequence", "aggregate", "policy"), SymbolKind.DECLARATION),
}
_MOST_MODIFIERS = 16  # tokens between CREATE and the kind, as in CREATE OR REPLACE DEFINER=a@b VIEW
_OTHER_OBJECTS = {"operator", "cast", "role", "user", "schema", "extension", "rule", "publication", ";", "("}
_BEFORE_NAME = {"if", "not", "exists", "concurrently"}
_BEFORE_BODY = {"as", "is", "begin"}
_BEFORE_REFERENCE = {"from", "join", "into", "update", "references", "call", "exec", "execute", "truncate"}
_KEYWORDS = {
    *(
        "and",
        "any",
        "as",
        "check",
        "default",
        "exists",
        "filter",
        "from",
        "function",
        "if",
        "in",
        "into",
        "join",
    ),
    *(
        "key",
        "not",
        "of",
        "on",
        "or",
        "over",
        "procedure",
        "return",
        "select",
        "set",
        "table",
        "then",
        "unique",
    ),
    *("using", "values", "when", "where", "with", "cascade", "no", "restrict", "lateral", "only", "enum"),
}
_INCLUDE = re.compile(
    r"""^[ \t]*(?:(?:\\ir?|\\include(?:_relative)?|\\\.|source|\.read|:r)[ \t]+|@@?)["']?([\w./-]+\.sql)\b""",
    re.MULTILINE | re.IGNORECASE,
)


class _Definition(NamedTuple):
    symbol: Symbol
    header_end: int
    rest: Sequence[Token]  # what follows the name
    is_alteration: bool


def _read(text: str) -> ParsedFile:
    lines = split_lines(text)
    found = list(_definitions(tokenize(text)))
    commented = [each.symbol._replace(start=_first_comment(lines, each.symbol.start)) for each in found]
    shown = (
        range(symbol.start, (each.header_end if symbol.kind is SymbolKind.FUNCTION else symbol.end) + 1)
        for each, symbol in zip(found, commented, strict=True)
    )
    return ParsedFile(
        language="sql",
        line_count=len(lines),
        symbols=[each.symbol for each in found],
        chunks=cut(lines, commented),
        imports=distinct(_INCLUDE.findall(text)),
        namespace=_namespace(found),
        uses=[
            Uses(at, each.symbol.start, each.symbol.end, [nearest(name) for name in used])
            for at, each in enumerate(found)
            if (used := distinct([_key(name).rpartition(".")[2] for name in _references(each)]))
        ],
        signatures=runs(n for each in found for n in range(each.symbol.start, each.header_end + 1)),
        definitions=runs(n for numbers in shown for n in numbers),
    )


def _definitions(tokens: Sequence[Token]) -> Iterator[_Definition]:
    """What each CREATE makes, and each ALTER TABLE changes. Those inside a routine are local to it."""
    in_batches = any(token.word == BATCH_END for token in tokens)
    at = 0
    while at < len(tokens):
        if opening := _opening(tokens, at):
            kind, name = opening
            end = statement_end(tokens, name, is_routine=kind is SymbolKind.FUNCTION, in_batches=in_batches)
            first, named, rest = tokens[at], tokens[name], tokens[name + 1 : end]
            symbol = Symbol(named.text, kind, first.line, tokens[end - 1].line)
            yield _Definition(symbol, _header_end(symbol, named, rest), rest, first.word == "alter")
            at = end
        else:
            at += 1


def _opening(tokens: Sequence[Token], at: int) -> tuple[SymbolKind, int] | None:
    """The kind of the definition that starts at a token, and where its name is."""
    if tokens[at].word not in ("create", "alter") or (at and tokens[at - 1].word in ("grant", "revoke", ",")):
        return None
    words = [token.word for token in tokens[at : at + _MOST_MODIFIERS + len(_BEFORE_NAME)]]
    if words[:2] == ["alter", "table"]:
        kind, name = SymbolKind.DECLARATION, 2
    else:
        noun = next((n for n, word in enumerate(words) if word in _KINDS or word in _OTHER_OBJECTS), 0)
        if words[0] == "alter" or words[noun] not in _KINDS:
            return None
        kind, name = _KINDS[words[noun]], noun + 1
    while name < len(words) and words[name] in (*_BEFORE_NAME, "only", "body"):
        name += 1
    is_named = name < len(words) and tokens[at + name].is_name and words[name] != "on"
    return (kind, at + name) if is_named else None


def _header_end(symbol: Symbol, name: Token, rest: Sequence[Token]) -> int:
    """A routine's header has its parameters and its result."""
    if symbol.kind is not SymbolKind.FUNCTION:
        return name.line
    depth = 0
    for before, token in zip((name, *rest), rest, strict=False):
        depth += (token.word == "(") - (token.word == ")")
        if token.word in _BEFORE_BODY and not depth and not before.word.startswith("@"):
            return before.line
    return symbol.end


def _namespace(found: Sequence[_Definition]) -> Namespace:
    places: dict[str, list[int]] = defaultdict(list)
    for at, each in enumerate(found):
        if not each.is_alteration:
            places[_key(each.symbol.name)].append(at)
    declarations = {key: Declaration(found[at[0]].symbol.kind, tuple(at)) for key, at in places.items()}
    return Namespace(declarations, [], [])


def _key(name: str) -> str:
    """SQL's names ignore case, and a quoted one may hold spaces."""
    return "_".join(name.lower().split())


def _references(definition: _Definition) -> Iterator[str]:
    """The tables that a definition reads, writes or is attached to, and the routines that it calls."""
    rest, symbol = definition.rest, definition.symbol
    if definition.is_alteration:
        yield symbol.name
    attached = next((at + 1 for at, token in enumerate(rest) if token.word == "on"), None)
    for at, token in enumerate(rest):
        if not token.is_name or token.word in _KEYWORDS:
            continue
        is_called = symbol.kind is not SymbolKind.DECLARATION and [t.word for t in rest[at + 1 : at + 2]] == [
            "("
        ]
        is_target = at == attached and token.line <= definition.header_end + 1
        if is_called or is_target or (at and rest[at - 1].word in _BEFORE_REFERENCE):
            yield token.text


def _first_comment(lines: Sequence[str], start: int) -> int:
    while start > 1 and lines[start - 2].lstrip().startswith("--"):
        start -= 1
    return start


def locate(modules: Modules, importer: str, name: str) -> Iterator[list[str]]:
    return modules.by_path(importer, name)


SQL = Language(name="sql", extensions="sql psql pgsql ddl", read=_read, locate=locate)
