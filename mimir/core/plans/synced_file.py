"""Brings a synced plan file up to date, keeping its comments and the bytes of every record that has not changed."""

import io
import re
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import yaml

from mimir.core.base.errors import Refused
from mimir.core.plans.formats.draft import Data, as_text
from mimir.core.plans.serialization import SYNCED_MARK, as_yaml
from mimir.core.text import documents

_HEADER = f"{SYNCED_MARK}. You can edit it.\n"


@dataclass
class _Block:
    """A line that starts a section or a record, with the lines below it and the comments above it."""

    above: str
    body: str = ""
    indent: str = ""


@dataclass
class _Layout:
    blocks: dict[tuple[str, str | None], _Block] = field(default_factory=dict)  # by section and id
    ending: str = ""


def plan_text(data: Data, *earlier: str) -> str:
    """The file for a plan's data. `earlier` is the file as it stands, or each side of git's conflict in it."""
    earlier = tuple(re.sub(rf"{re.escape(SYNCED_MARK)}.*\n?", "", text) for text in earlier)
    layout = _Layout()
    for written in reversed(earlier):
        with suppress(Refused):  # such as an alias of something in another record
            found = _layout(written)
            layout = _Layout(layout.blocks | found.blocks, found.ending)
    text = _written(data, layout)
    if layout.blocks and not _holds(text, data):
        text = _written(data, _Layout())
    # A comment whose record or field has gone is kept at the end.
    lines = set(text.splitlines())
    touched = (it for it in earlier if any("#" in line and line not in lines for line in it.splitlines()))
    lost = dict.fromkeys(
        comment for written in touched for comment in _comments(written) if comment not in text
    )
    return text + "".join(f"{comment}\n" for comment in lost)


def _written(data: Data, layout: _Layout) -> str:
    """The file's text. Records are set apart by blank lines, so that git can merge changes to neighbours."""
    parts = [_HEADER]
    for section, value in data.items():
        heading = layout.blocks.get((section, None), _Block("\n"))
        if not isinstance(value, list):
            parts += [heading.above, _edited(heading.body, {section: value})]
            continue
        is_bare = re.fullmatch(rf"{section}:\s*(#.*\n)?", heading.body)
        parts += [heading.above, heading.body if is_bare else f"{section}:\n"]
        indent = next((it.indent for (name, id), it in layout.blocks.items() if name == section and id), "")
        for record in value:
            block = layout.blocks.get((section, record["id"]), _Block("\n"))
            parts += [
                block.above,
                textwrap.indent(_edited(block.body, [record]), indent, lambda it: it != "\n"),
            ]
    return "".join([*parts, layout.ending])


def _layout(text: str) -> _Layout:
    found: list[tuple[str, _Block]] = []
    section, item, loose = "", None, ""
    for line in re.findall(r".*\n", f"{text.rstrip()}\n"):
        key, dash = re.match(r"(\w+):", line), re.match(r"( *)- ", line)
        if key or (dash and item in (None, dash[1]) and section != "project"):
            section, item = (key[1], None) if key else (section, dash and dash[1])
            found.append((section, _Block(loose, line.removeprefix(item or ""), item or "")))
            loose = ""
        elif (
            not found or not line.strip() or re.match(" *#" if item is None else f" {{0,{len(item)}}}#", line)
        ):
            loose += line if not line.strip() or line.lstrip().startswith("#") else ""
        else:
            found[-1][1].body += loose + line.removeprefix(item or "")
            loose = ""
    return _Layout({(section, _id(block)): block for section, block in found}, loose)


def _id(block: _Block) -> str | None:
    if not block.body.startswith("- "):
        return None
    record = documents.load(block.body)[0][0][0]
    return as_text(record.get("id") if isinstance(record, dict) else record)


def _edited(text: str, value: Any) -> str:
    """One record's text, changed no more than it takes to hold `value`."""
    if "#" not in text:
        return text if text and _holds(text, value) else as_yaml(value)
    if _holds(text, value):
        return text
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    editor, result = YAML(), io.StringIO()
    editor.preserve_quotes, editor.width = True, 110
    with suppress(YAMLError):
        editor.dump(_updated(editor.load(text), editor.load(as_yaml(value))), result)
    return result.getvalue() if _holds(result.getvalue(), value) else as_yaml(value)


def _updated(old: Any, new: Any) -> Any:
    """Edit `old` in place to equal `new`, which keeps the comments that ruamel.yaml has attached to it."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old.keys() - new.keys():
            del old[key]
        for position, (key, value) in enumerate(new.items()):
            if key in old:
                old[key] = _updated(old[key], value)
            else:
                old.insert(position, key, value)  # type: ignore[attr-defined]
        return old
    if isinstance(old, list) and isinstance(new, list):
        if len(old) == len(new) == 1 and isinstance(new[0], dict):
            old[0] = _updated(old[0], new[0])
            return old
        for position in reversed([at for at, item in enumerate(old) if item not in new]):
            del old[position]
        old.extend([item for item in new if item not in old])
    return old if old == new and type(old) is type(new) else new


def _holds(text: str, value: Any) -> bool:
    try:
        found = documents.load(text)[0]
    except Refused:
        return False
    if isinstance(value, dict) and value.get("tasks") == []:
        value = value | {"tasks": None}
    return bool(found == [value])


def _comments(text: str) -> Iterator[str]:
    """Every comment in a YAML text. A `#` inside a string is not one."""
    gaps, position = [], 0
    with suppress(yaml.YAMLError):
        for token in yaml.scan(text, yaml.SafeLoader):
            start = token.start_mark.index
            is_block = getattr(token, "style", None) in ("|", ">")  # its first line may end in a comment
            gaps.append(text[position : text.find("\n", start) if is_block else start])
            position = token.end_mark.index
    for gap in gaps:
        yield from (comment.rstrip() for comment in re.findall(r"#.*", gap))
