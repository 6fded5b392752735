"""Reads JSON, JSON Lines and JSON with comments, with nothing reinterpreted and nothing dropped."""

import json
import math
import re
from collections.abc import Iterator
from typing import Any

from mimir.core.base import limits
from mimir.core.base.errors import Code, Refused
from mimir.core.text.decoding import repair_surrogates
from mimir.core.text.jsonc import as_plain_json

TOO_DEEP = f"It nests more than {limits.NESTING} levels deep."

_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_VALUE_START = re.compile(r"[^\s\ufeff\x1a]")  # files joined on Windows keep their marks and a Ctrl-Z


class Spelled(float):
    """A number that remembers how it was typed, since the id 31.10 is not the id 31.1."""

    def __init__(self, spelling: str) -> None:
        self.spelling = spelling

    def __str__(self) -> str:
        return self.spelling


def load_json(text: str) -> tuple[list[Any], int]:
    """Every top-level value in the text, and the number of strings that held half of a surrogate pair."""
    try:
        return repaired(_parse(text), text)
    except json.JSONDecodeError as error:
        cause = "it ends too early" if error.pos >= len(error.doc.rstrip()) else error.msg.removesuffix(" at")
        place = f"line {error.lineno}, column {error.colno}"
        raise Refused(f"It is not valid JSON: {cause[0].lower()}{cause[1:]} at {place}.") from None
    except ValueError:
        raise Refused("It holds a number with thousands of digits: put it in quotes.") from None
    except RecursionError:
        raise Refused(TOO_DEEP, Code.TOO_LARGE) from None


def _parse(text: str) -> list[Any]:
    try:
        return list(_values(text, strict=False))
    except json.JSONDecodeError as error:
        if not text.startswith(("/", ",", "]", "}"), error.pos):  # neither a comment nor a trailing comma
            raise
    # Strict, since the grammar could take a `//` in a string of several lines for a comment.
    return list(_values(as_plain_json(text), strict=True))


def _values(text: str, *, strict: bool) -> Iterator[Any]:
    decoder = json.JSONDecoder(
        object_pairs_hook=mapping, parse_float=decimal, parse_constant=str, strict=strict
    )
    end = 0
    while found := _VALUE_START.search(text, end):
        value, end = decoder.raw_decode(text, found.start())
        yield value


def mapping(pairs: list[tuple[str, Any]], place: str = "") -> dict[str, Any]:
    """The pairs as a dict. A key that is given twice with different values is refused."""
    result = dict(pairs)
    if len(result) < len(pairs):
        for key, value in pairs:
            if value is not result[key] and value != result[key]:
                place = place or (f" beside the id {result['id']}" if "id" in result else "")
                raise Refused(f"The key {key!r} is given twice{place}, with different values: keep one.")
    return result


def decimal(spelling: str) -> float | str:
    """A number with a fraction or an exponent. One too large for a float stays text."""
    return number if math.isfinite(number := Spelled(spelling)) else spelling


def repaired(documents: list[Any], source: str) -> tuple[list[Any], int]:
    """The documents with the surrogates in their strings repaired, and how many strings held a lone half."""
    broken = 0

    def repair(value: Any) -> Any:
        nonlocal broken
        if isinstance(value, list):
            return [repair(item) for item in value]
        if isinstance(value, dict):
            return mapping([(repair(key), repair(item)) for key, item in value.items()])
        if not isinstance(value, str):
            return value
        whole = repair_surrogates(value)
        broken += whole.count("\ufffd") > value.count("\ufffd")
        return whole

    if _SURROGATE_ESCAPE.search(source):
        documents = repair(documents)
    return documents, broken
