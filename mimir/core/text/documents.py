"""JSON, JSON Lines and YAML as plain data, with nothing reinterpreted and nothing dropped."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import yaml

from mimir.core.base import limits
from mimir.core.base.errors import Code, Refused

_DEPTH = limits.NESTING + 8  # metadata at its deepest, inside a note, inside a task
_NODE_WEIGHT = 64  # what an alias pays for each value that it repeats, besides the value's length
_TOO_DEEP = f"It nests more than {limits.NESTING} levels deep."
_JSON = re.compile(r"""\s*(?://|/\*|(?:\[\s*)?\{\s*(?:["}]|//|/\*))""")
_JSON_STRING = r'("(?:[^"\\]++|\\.)*+"?)'
_NUMBER = re.compile(r"(?:0|-?[1-9][0-9]{0,99})|(-?(?:0|[1-9][0-9]*)\.[0-9]+(?:[eE][-+]?[0-9]+)?)")
_CONSTANTS = {
    spelling: value
    for word, value in {"": None, "~": None, "null": None, "true": True, "false": False}.items()
    for spelling in (word, word.title(), word.upper())
}
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]|[\ud800-\udfff]")
_MERGE = object()


class Spelled(float):
    """A number that remembers how it was typed, since the id 31.10 is not the id 31.1."""

    def __init__(self, spelling: str) -> None:
        self.spelling = spelling

    def __str__(self) -> str:
        return self.spelling


def load(text: str) -> tuple[list[Any], int]:
    """Every document in the text, and the number of its strings that held half of a surrogate pair."""
    broken: list[str] = []
    try:
        documents = _json(text) if _JSON.match(text) else _yaml(text)
        if _SURROGATE.search(text):
            documents = _whole(documents, broken)
    except RecursionError:
        raise Refused(_TOO_DEEP, Code.TOO_LARGE) from None
    return documents, len(broken)


def _whole(value: Any, broken: list[str]) -> Any:
    if isinstance(value, list):
        return [_whole(item, broken) for item in value]
    if isinstance(value, dict):
        return _mapping([(_whole(key, broken), _whole(item, broken)) for key, item in value.items()])
    if not isinstance(value, str) or value.isascii():
        return value
    mended = value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if mended.count("\ufffd") > value.count("\ufffd"):
        broken.append(value)
    return mended


def _mapping(pairs: list[tuple[str, Any]], place: str = "") -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        for key, value in pairs:
            if value is not mapping[key] and value != mapping[key]:
                place = place or (f" beside the id {mapping['id']}" if "id" in mapping else "")
                raise Refused(f"The key {key!r} is given twice{place}, with different values: keep one.")
    return mapping


def _float(spelling: str) -> float | str:
    return number if math.isfinite(number := Spelled(spelling)) else spelling


def _json(text: str) -> list[Any]:
    try:
        try:
            return list(_json_values(text))
        except json.JSONDecodeError:
            return list(_json_values(_without_liberties(text)))
    except json.JSONDecodeError as error:
        cause = "it ends too early" if error.pos >= len(text.rstrip()) else error.msg.removesuffix(" at")
        place = f"line {error.lineno}, column {error.colno}"
        raise Refused(f"It is not valid JSON: {cause[0].lower()}{cause[1:]} at {place}.") from None
    except ValueError:
        raise Refused("It holds a number with thousands of digits: put it in quotes.") from None


def _json_values(text: str) -> Iterator[Any]:
    decoder = json.JSONDecoder(
        object_pairs_hook=_mapping, parse_float=_float, parse_constant=str, strict=False
    )
    start, end = re.compile(r"[^\s\ufeff\x1a]"), 0
    while found := start.search(text, end):
        value, end = decoder.raw_decode(text, found.start())
        yield value


def _without_liberties(text: str) -> str:
    """Comments and trailing commas become spaces, so that an error still names the right place."""
    for liberty in (r"//[^\n]*|/\*.*?(?:\*/|\Z)", r",(?=\s*[\]}])"):
        pattern = re.compile(f"{_JSON_STRING}|{liberty}", re.DOTALL)
        text = pattern.sub(lambda found: found[1] or re.sub(r".", " ", found[0]), text)
    return text


@dataclass(slots=True)
class _Collection:
    """A list or a mapping that is still being read."""

    start: Any
    items: list[Any] = field(default_factory=list)
    weight: int = _NODE_WEIGHT

    def close(self) -> Any:
        if isinstance(self.start, yaml.SequenceStartEvent):
            return self.items
        place = f" in the mapping at line {self.start.start_mark.line + 1}"
        merged: dict[str, Any] = {}
        pairs = []
        for key, value in zip(self.items[::2], self.items[1::2], strict=True):
            if key is _MERGE:
                for source in value if isinstance(value, list) else [value]:
                    if not isinstance(source, dict):
                        raise Refused(f"Only mappings can follow <<{place}.")
                    merged = source | merged
            elif isinstance(key, list | dict):
                raise Refused(f"A key{place} is not text: put quotes around a value that starts with {{.")
            else:
                pairs.append((str(key), value))
        return merged | _mapping(pairs, place)


def _yaml(text: str) -> list[Any]:
    try:
        try:
            return _build(yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)))
        except (yaml.YAMLError, UnicodeError):
            if not _SURROGATE.search(text):
                raise
            return _build(yaml.parse(text, yaml.SafeLoader))  # slower, but it reads \ud83d
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        place = f" at line {mark.line + 1}, column {mark.column + 1}" if mark else ""
        cause = (mark and _unseen_cause(text.split("\n")[: mark.line + 1][-2:])) or error.problem
        raise Refused(f"It is not valid YAML: {cause}{place}.") from None
    except (yaml.YAMLError, ValueError) as error:
        raise Refused(f"It is not valid YAML: {str(error).splitlines()[0]}.") from None


def _unseen_cause(lines: list[str]) -> str | None:
    """What the user cannot see in the line of an error or the one above, and the parser does not name."""
    if any(re.match(r" *\t", line) for line in lines):
        return "it is indented with a tab"
    if any(re.search(r"^[ -]*\xa0|:\xa0", line) for line in lines):
        return "a no-break space stands for a plain one just before the error"
    return None


def _build(events: Iterable[Any]) -> list[Any]:
    """Data from the parser's events. PyYAML's own composer recurses in C, and expands aliases unseen."""
    stack = [_Collection(None)]
    anchors: dict[str, tuple[Any, int]] = {}
    repeated = 0
    for event in events:
        if isinstance(event, yaml.ScalarEvent):
            is_key = isinstance(stack[-1].start, yaml.MappingStartEvent) and not len(stack[-1].items) % 2
            value, weight, anchor = _scalar(event, is_key), _NODE_WEIGHT + len(event.value), event.anchor
        elif isinstance(event, yaml.CollectionStartEvent):
            stack.append(_Collection(event))
            if len(stack) > _DEPTH:
                raise Refused(_TOO_DEEP, Code.TOO_LARGE)
            continue
        elif isinstance(event, yaml.CollectionEndEvent):
            closed = stack.pop()
            value, weight, anchor = closed.close(), closed.weight, closed.start.anchor
        elif isinstance(event, yaml.AliasEvent):
            (value, weight), anchor = _aliased(event, anchors), None
            if (repeated := repeated + weight) > limits.IMPORT_BODY_BYTES:
                raise Refused("Its aliases expand to more than one import can hold.", Code.TOO_LARGE)
        else:
            continue
        if anchor:
            anchors[anchor] = value, weight
        stack[-1].items.append(value)
        stack[-1].weight += weight
    return [document for document in stack[0].items if document is not None]


def _aliased(event: Any, anchors: dict[str, tuple[Any, int]]) -> tuple[Any, int]:
    if event.anchor not in anchors:
        line = event.start_mark.line + 1
        raise Refused(f"The alias *{event.anchor} at line {line} names nothing that ends before it.")
    return anchors[event.anchor]


def _scalar(event: Any, is_key: bool) -> Any:
    """Only what JSON would read as a constant or a number is one: `no`, `007` and dates stay text."""
    text = event.value
    if event.style or event.tag == "tag:yaml.org,2002:str":
        return text
    if is_key:
        return _MERGE if text == "<<" else text
    if number := _NUMBER.fullmatch(text):
        return _float(text) if number[1] else int(text)
    return _CONSTANTS.get(text, text)
