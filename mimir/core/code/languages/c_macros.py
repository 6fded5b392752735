"""Blanks the macros that C and C++ declarations are marked with, which no grammar can read unexpanded.

`class SHOP_API Cart {` becomes `class          Cart {`. A macro is known by its spelling and by where it
stands, since a name in capitals may also be a type, as in `API DWORD size();`, or the thing declared.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from mimir.core.code.blanking import Span, blank, blanked

_NOT_CODE = re.compile(
    r"""//[^\n]* | /\*.*?\*/ | ^[ \t]*\#(?:\\\n|/\*.*?\*/|[^\n])*
    | R"(?P<mark>\w*)\(.*?\)(?P=mark)" | "(?:\\.|[^"\\\n])*" | '(?:\\.[^'\n]{0,8}|[^'\\\n])' | \[\[[^;{}]*?\]\]""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_STATEMENT = re.compile(r"[^;{}\s][^;{}]*")
# The grammar reads an `#if` between statements, but not one inside a statement, as around a base class.
_CONDITIONAL = re.compile(
    r"(^[ \t]*#[ \t]*if.*\n)[^#]*?(^[ \t]*(?:#[ \t]*else[^#]*)?#[ \t]*endif)", re.MULTILINE
)
_MACRO = re.compile(r"\b(?:[A-Z_][A-Z\d_]{2,}|\w+_[A-Z]{3,}|__\w+|_[A-Z]\w+_)\b")
_TOKEN = re.compile(r"operator\b\s*(?:\(\s*\))?[^(]*|\w+|::|->|\S")
_CLOSERS = {"(": ")", "<": ">", "[": "]"}

_ACCESS = {"public", "protected", "private"}
_SIGNALS = {"signals", "Q_SIGNALS"}
_RECORDS = {"class", "struct", "union", "enum"}
_STATEMENTS = {"if", "else", "for", "while", "do", "switch", "case", "return", "throw", "goto", "delete"}
_OPERATORS = {"decltype", "alignas", "noexcept", "sizeof", "typeof", "explicit", "requires"}
_SPECIFIERS = {
    *("static", "extern", "inline", "virtual", "friend", "explicit", "typedef", "template"),
    *("const", "constexpr", "consteval", "volatile", "mutable"),
}
_BUILT_IN = {"void", "bool", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "auto"}


class _Part(NamedTuple):
    """A token with any brackets that follow it, as `Map<K, V>` or `DEPRECATED("why")`."""

    token: str
    start: int
    end: int
    brackets: str = ""

    @property
    def is_word(self) -> bool:
        return self.token[0].isalpha() or self.token[0] == "_"

    @property
    def is_call(self) -> bool:
        return "(" in self.brackets and self.token not in _OPERATORS

    @property
    def is_macro(self) -> bool:
        return not self.brackets.startswith("<") and _MACRO.fullmatch(self.token) is not None

    @property
    def is_type(self) -> bool:
        return self.is_word and not self.is_macro and self.token not in _SPECIFIERS


def without_macros(text: str) -> str:
    code = _NOT_CODE.sub(lambda found: blank(found[0]), text)
    spans: list[Span] = []
    for statement in _STATEMENT.finditer(code):
        for conditional in _CONDITIONAL.finditer(text, *statement.span()):
            spans += [conditional.span(1), conditional.span(2)]
        if _MACRO.search(statement[0]) or ":" in statement[0]:
            spans += _in_statement(
                _parts(code, *statement.span()), code[statement.end() : statement.end() + 1]
            )
    return blanked(text, spans)


def _parts(code: str, start: int, end: int) -> list[_Part]:
    """The parts of a statement. A qualified name is one part."""
    parts: list[_Part] = []
    awaited: list[str] = []
    for found in _TOKEN.finditer(code, start, end):
        token = found[0]
        if awaited or (parts and token in _CLOSERS and (parts[-1].is_word or token == "(")):
            opened = "" if awaited else token
            if awaited and token == awaited[-1]:
                awaited.pop()
            elif token in _CLOSERS and (token != "<" or ")" not in awaited):
                awaited.append(_CLOSERS[token])
            parts[-1] = parts[-1]._replace(end=found.end(), brackets=parts[-1].brackets + opened)
        elif parts and _continues(parts[-1], token, found.start()):
            parts[-1] = _Part(parts[-1].token + token, parts[-1].start, found.end())
        else:
            parts.append(_Part(token, *found.span()))
    return parts


def _continues(name: _Part, token: str, start: int) -> bool:
    return name.token.endswith(("::", "~")) or (token == "::" and name.end == start)


def _in_statement(parts: list[_Part], ending: str) -> Iterator[Span]:
    head = list(takewhile(lambda part: part.token not in (":", "=", ",", "->"), parts))
    tokens = {part.token for part in head}
    colon = len(head) < len(parts) and parts[len(head)].token == ":"
    if not head or tokens & _STATEMENTS:
        return
    if colon and tokens & (_ACCESS | _SIGNALS):  # a label, with Qt's additions
        label = [part for part in head if part.token not in _ACCESS]
        yield from _spans(label if tokens & _ACCESS else [*label, parts[len(head)]])
        yield from _in_statement(parts[len(head) + 1 :], ending)
    elif ending in ("}", "") and all(part.is_macro for part in parts):
        yield from _spans(parts)
    elif "namespace" in tokens:
        name = [part.token for part in head].index("namespace") + 1
        yield from _spans([part for part in head[:name] + head[name + 1 :] if part.is_macro])
    elif tokens & _RECORDS and (ending == "{" or colon or "class" in tokens) and not _function_at(head):
        yield from _in_record(head)
    elif all(part.is_word or part.token[0] in "*&~:" for part in head):
        yield from _in_declaration(head, has_initializers=colon)


def _in_record(head: list[_Part]) -> Iterator[Span]:
    """All macros but the name, which is the one word after the keyword that is no macro, or else the last."""
    keyword = max(at for at, part in enumerate(head) if part.token in _RECORDS)
    words = [part for part in head[keyword + 1 :] if part.token != "final" and "(" not in part.brackets]
    name = next((part for part in words if not part.is_macro), words[-1] if words else None)
    return _spans([part for part in head if part.is_macro and part != name])


def _function_at(head: list[_Part]) -> int | None:
    return next((at for at, part in enumerate(head) if part.is_call and not part.is_macro), None)


def _name_at(head: list[_Part]) -> int:
    """Where the declared name is: a plain function's, a plain variable's, or else the last word."""
    if (function := _function_at(head)) is not None:
        return function
    types = [at for at, part in enumerate(head) if part.is_type]
    if len(types) > 1 and head[types[-1]].token not in _BUILT_IN and head[types[-2]].token not in _RECORDS:
        return types[-1]
    calls = [at for at, part in enumerate(head) if part.is_call and types and at > types[0]]
    return calls[0] if calls else len(head) - 1


def _in_declaration(head: list[_Part], has_initializers: bool) -> Iterator[Span]:
    """All macros around the name, but for one that has to stand for the type."""
    at = _name_at(head)
    name, before = head[at], head[:at]
    macros = [part for part in before if part.is_macro]
    scopes = name.token.split("::")
    is_constructor = has_initializers or "~" in name.token or scopes[-2:-1] == scopes[-1:]
    is_conversion = re.match(r"operator\s+\w", scopes[-1])
    is_typed = any(part.is_type or part.token == "explicit" for part in before) or name.token in _BUILT_IN
    if macros and not (is_constructor or is_conversion or is_typed or (name.is_macro and macros[-1].is_call)):
        kept = macros.pop()
        yield kept.start + len(kept.token), kept.end
    yield from _spans([*macros, *(part for part in head[at + 1 :] if part.is_macro)])


def _spans(parts: Sequence[_Part]) -> Iterator[Span]:
    return ((part.start, part.end) for part in parts)
