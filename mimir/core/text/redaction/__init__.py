"""The one redactor: masks credentials in source files, diffs, logs and messages, and leaves the rest alone.

A credential gives itself away in one of three ways:

- by its shape, as a vendor's key or the password in a URL does (`shapes`);
- by its name: `names` finds `DB_PASSWORD`, `syntax` and `unquoted` find its value, and `values` judges that;
- by its place in a Kubernetes Secret (`yaml_blocks`).

Each search starts from a literal, which is quick to find, and looks a bounded distance around it, so the time is
linear in the text.
"""

import re
from collections.abc import Iterator
from typing import Any

from mimir.core.text.redaction import names, shapes, syntax, values, yaml_blocks
from mimir.core.text.redaction.text import MASK, Span

__all__ = ["MASK", "redact", "redact_data"]

_MAX_PASSES = 5
# The content of one line of a secret. Its indentation and a diff's marker are not part of it.
_LINE = re.compile(r"([\r\n][+-]?+[ \t]*+|\A)[^\r\n]+")


def redact(text: str) -> str:
    """The text with each credential masked. It keeps its number of lines, and redacting it again changes nothing."""
    for _ in range(_MAX_PASSES):  # a mask can bring out a credential that was glued to the one it hides
        masked = _mask(text)
        if masked == text:
            break
        text = masked
    return text


def redact_data(value: Any) -> Any:
    """JSON data with each string redacted. A key such as `password` tells what its value is."""
    if isinstance(value, str):
        return redact(value)
    if isinstance(value, list | tuple):
        return [redact_data(item) for item in value]
    if isinstance(value, dict):
        return {
            key: MASK
            if _holds_secret(value.get("name", key) if key == "value" else key, item)
            else redact_data(item)
            for key, item in value.items()
        }
    return value


def _holds_secret(key: object, value: object) -> bool:
    name = names.parse(key) if isinstance(key, str) else None
    return name is not None and isinstance(value, str) and values.is_secret(value, name)


def _mask(text: str) -> str:
    pieces, done = [], 0
    for start, end in _merged(sorted(_secrets(text))):
        pieces += [text[done:start], _LINE.sub(rf"\1{MASK}", text[start:end])]
        done = end
    return "".join([*pieces, text[done:]])


def _secrets(text: str) -> Iterator[Span]:
    yield from shapes.find(text)
    yield from syntax.named_secrets(text)
    yield from yaml_blocks.kubernetes_secrets(text)


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in spans:
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(merged[-1][1], end)
        else:
            merged.append((start, end))
    return merged
