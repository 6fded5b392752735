"""Values without quotes. `password: swordfish` is a literal in a configuration file, but a variable in code.

No file name is at hand, so the line and its neighbours have to tell which it is.
"""

from collections.abc import Iterator

from mimir.core.text.redaction import yaml_blocks
from mimir.core.text.redaction.names import Bar, Name
from mimir.core.text.redaction.text import BEFORE_STRING, QUOTE, Span, line_before, pattern
from mimir.core.text.redaction.values import is_secret, looks_random

WORD = pattern(r"""(?P<value>[^\s"'`\\,;&(){}\[\]<>]{1,2000}+)(?![(\[{<])""")

_OPERATOR = pattern(rf"""{QUOTE}?\]?
    (?P<operator>[ \t]{{0,60}}+(?:[:?]?=(?![=>~])|:(?![:?-]))[ \t]{{0,60}}+ | [ \t]{{1,40}}+(?=\w))
    (?!{BEFORE_STRING})""")
# What may stand before a setting on its line: grep's prefix, a diff's marker, a list's dash, a comment sign.
_MARGIN = pattern(r"(?:\S+:\d+:)?[+-]?(?P<indent>[ \t]*+)(?:(?:[-\#>;]|//)\ ?|export\ )?\Z")
_REST_OF_LINE = pattern(
    r"""(?P<value>[^\s"'`](?:(?!;[\w\ ]{1,30}=)\S){0,2000}+)(?<![,;])(?=[ \t]*+(?:[\r\n\#;]|\Z))"""
)
_LINE_OF_CODE = pattern(r"""(?m)^[+-]?[ \t]*+(?:
    (?:class|def|func|fn|fun|import|return|if|end|val|let|var|const)\b(?![:=._-])
  | (?![\#;])[^\n]*(?:[;{(,]|\):|\w\([^\n()]*\))\r?$
  | [})] | "{3})""")
_ONE_WORD = pattern(r"[!*&@$]*+[A-Za-z][\w$]*+\Z")
_VARIABLE = pattern(r"[a-z]+(?:_[a-z]+|[A-Z][a-z]+)+\Z")
_SIZED_NAME = pattern(r"[A-Za-z]+(?:8|16|32|64|128|256|509|512|25519)(?:_?[A-Z][a-z]+|_[a-z]+)+\Z")  # b64Pwd
_EXPRESSION = pattern(r"""[!*&@:$-]*+[A-Za-z_][\w$]*+(?:(?:\??\.|->|::)\w++)*+(?:[(\[<](?:.*[)\]>(\[{])?|\)*[?:]?)\Z
    | [(\[{] | 0x\w{1,8}\Z""")


def secrets(name: Name, text: str, start: int, end: int) -> Iterator[Span]:
    """The credential, if any, that is given without quotes to the name between `start` and `end`."""
    if not (link := _OPERATOR.match(text, end)):
        return
    operator, margin = link["operator"], _MARGIN.match(line_before(text, start))
    if margin and (block := yaml_blocks.block_scalar(text, start, link.end())):
        if is_secret(text[slice(*block)].partition("\n")[0].strip(), name):
            yield block
        return
    line = _REST_OF_LINE.match(text, link.end()) if margin else None
    found = line or (None if operator.isspace() else WORD.match(text, link.end()))
    if not found or _is_expression(value := found["value"][:200]):
        return
    if margin and line and ((operator == "=" and len(margin["indent"]) < 2) or not _amid_code(text, start)):
        bar = _bar_of_setting(name, operator, value)
    elif operator == "=" and text[start:end].isupper() and not text.startswith((",", ")"), found.end()):
        bar = Bar.WORD  # a variable of the environment
    else:
        bar = _bar_in_code(name, operator, value)
    if bar is not None and is_secret(value, name, bar):
        yield found.span("value")


def _is_expression(value: str) -> bool:
    if _ONE_WORD.match(value):  # a plain word may be either, but `*pointer` and `$variable` are code
        return not value[0].isalnum() and not looks_random(value)
    return bool(_EXPRESSION.match(value))


def _amid_code(text: str, position: int) -> bool:
    return bool(_LINE_OF_CODE.search(text, max(0, position - 300), position + 200))


def _bar_of_setting(name: Name, operator: str, value: str) -> Bar | None:
    if operator.isspace():  # as in redis.conf, but also in prose
        return Bar.WORD if "".join(name.words) in ("requirepass", "bindpw", "rootpw") else Bar.MIXED
    return None if operator.startswith(" ") and _VARIABLE.match(value) else Bar.WORD


def _bar_in_code(name: Name, operator: str, value: str) -> Bar | None:
    if operator.isspace() or name.noun in value.lower() or _SIZED_NAME.match(value):  # password=new_password2
        return None
    is_number = value.replace(".", "").lstrip("-").isdigit()
    return Bar.RANDOM if is_number or operator.startswith(" ") else Bar.MIXED
