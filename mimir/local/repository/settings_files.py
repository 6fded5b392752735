"""Edits other tools' files of settings, in JSON or TOML. Each edit is read back, and must change only what it meant."""

import tomllib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import reduce
from operator import getitem
from typing import Any

import tomlkit

from mimir.core.base.errors import Refused
from mimir.core.text import json_editor
from mimir.core.text.json_reader import load_object

Data = dict[str, Any]


def with_entry(file: str, text: str, table: str, name: str, entry: Data) -> str | None:
    """The text with an entry added to a table, or None if it has one of that name."""
    settings = _reader(file)(text)
    if not isinstance(entries := settings.get(table, {}), dict):
        raise Refused(f"Its {table} does not hold servers by name.")
    if name in entries:
        return None
    edits = (
        _toml_with(text, table, name, entry)
        if file.endswith(".toml")
        else [json_editor.with_member(_or_empty(text), [table, name], entry)]
    )
    return _checked(edits, _reader(file), settings | {table: entries | {name: entry}})


def list_at(text: str, path: tuple[str, str]) -> list[Any]:
    table = load_object(text).get(path[0], {})
    if not isinstance(table, dict) or not isinstance(items := table.get(path[1], []), list):
        raise Refused(f"Its {'.'.join(path)} is not a list.")
    return items


def with_first_item(text: str, path: tuple[str, str], item: Data) -> str:
    settings, items = load_object(text), [item, *list_at(text, path)]
    wanted = settings | {path[0]: settings.get(path[0], {}) | {path[1]: items}}
    return _checked([json_editor.with_item(_or_empty(text), path, item)], load_object, wanted)


def without(file: str, text: str, path: Sequence[str | int]) -> str:
    """The text without what is at `path`, and without the lists and tables that held only that."""
    settings = _reader(file)(text)
    try:
        holders = [_at(settings, path[:depth]) for depth in range(len(path) + 1)]
    except (LookupError, TypeError):
        return text
    while len(path) > 1 and len(holders[len(path) - 1]) == 1:
        path = path[:-1]
    del _at(settings, path[:-1])[path[-1]]
    if not file.endswith(".toml"):
        return _checked([json_editor.without(text, path)], load_object, settings)
    document = tomlkit.parse(text)
    del _at(document, path[:-1])[path[-1]]
    return _checked([tomlkit.dumps(document).rstrip() + "\n"], _toml, settings)


def _at(data: Any, path: Sequence[str | int]) -> Any:
    return reduce(getitem, path, data)


def _or_empty(text: str) -> str:
    return text if text.strip() else "{}\n"


def _checked(edits: Iterable[str], read: Callable[[str], Data], wanted: Data) -> str:
    for edited in edits:
        with suppress(Refused):
            if read(edited) == wanted:
                return edited
    raise Refused("Its layout is unusual: edit it by hand.")


def _reader(file: str) -> Callable[[str], Data]:
    return _toml if file.endswith(".toml") else load_object


def _toml(text: str) -> Data:
    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise Refused(f"It is not valid TOML: {error}.") from None


def _toml_with(text: str, table: str, name: str, entry: Data) -> Iterator[str]:
    """Two ways to add the entry: as a table at the end, or as a key in place."""
    yield f"{text.rstrip()}\n\n[{table}.{name}]\n{tomlkit.dumps(entry)}".lstrip("\n")
    settings: Any = tomlkit.parse(text)  # an inline table cannot be added to from outside
    settings[table][name] = entry
    yield tomlkit.dumps(settings)
