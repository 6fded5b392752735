"""Reads JSON, JSON Lines and JSON with comments. Numbers keep their spelling, and a repeated key is refused."""

import json
import math
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from mimir.core.base import limits
from mimir.core.base.errors import Code, Refused
from mimir.core.text.decoding import repair_surrogates

TOO_DEEP = f"It nests more than {limits.NESTING} levels deep."

_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_VALUE_START = re.compile(r"[^\s\ufeff\x1a]")  # files joined on Windows keep their marks and a Ctrl-Z


class Spelled(float):
    """A number that remembers how it was typed, since the id 31.10 is not the id 31.1."""

    def __init__(self, spelling: str) -> None:
        self.spelling = spelling

    def __str__(self) -> str:
        return self.spelling


class _Pairs(list[tuple[str, Any]]):
    """An object as RapidJSON fills it: unlike a dict, it shows a key that is given twice."""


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


def load_object(text: str) -> dict[str, Any]:
    """A file of settings, which may be blank."""
    documents, _ = load_json((text.strip() and text) or "{}")
    if len(documents) != 1 or not isinstance(settings := documents[0], dict):
        raise Refused("It is not a JSON object.")
    return settings


def _parse(text: str) -> list[Any]:
    try:
        return list(_values(text))
    except json.JSONDecodeError as plain:
        try:
            return [_commented(text)]
        except json.JSONDecodeError as commented:
            # The parser that read further has found the real fault.
            raise max(plain, commented, key=lambda error: error.pos) from None


def _values(text: str) -> Iterator[Any]:
    decoder = json.JSONDecoder(
        object_pairs_hook=mapping, parse_float=decimal, parse_constant=str, strict=False
    )
    end = 0
    while found := _VALUE_START.search(text, end):
        value, end = decoder.raw_decode(text, found.start())
        yield value


def _commented(text: str) -> Any:
    """One value, with comments and trailing commas. RapidJSON reads those, but not JSON Lines."""
    import rapidjson

    class Decoder(rapidjson.Decoder):
        def start_object(self) -> Any:
            return _Pairs()

    liberties = rapidjson.PM_COMMENTS | rapidjson.PM_TRAILING_COMMAS
    try:
        return _plain(
            Decoder(parse_mode=liberties, number_mode=rapidjson.NM_DECIMAL | rapidjson.NM_NAN)(text)
        )
    except rapidjson.JSONDecodeError as error:
        where, _, cause = str(error).partition(": ")  # Parse error at offset 12: Invalid value.
        position = len(text.encode()[: int(where.split()[-1])].decode(errors="ignore"))
        raise json.JSONDecodeError(cause.rstrip("."), text, position) from None


def _plain(value: Any) -> Any:
    """What RapidJSON read, in the types that `_values` gives."""
    if isinstance(value, _Pairs):
        return mapping([(key, _plain(item)) for key, item in value])
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return decimal(str(value)) if isinstance(value, Decimal) else value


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
