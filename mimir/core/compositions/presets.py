"""Presets: saved compositions, default views for types of file, and the TOML file that carries both."""

import tomllib
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import PurePosixPath, PureWindowsPath
from typing import Annotated, Any

from pydantic import Field, ValidationError

from mimir.core.base import limits
from mimir.core.base.errors import Code, Refused, invalid
from mimir.core.base.record import Choice, Id, Record
from mimir.core.compositions.composition import NewSelection, Remark, Selection, Slices, View
from mimir.core.compositions.views import Level
from mimir.core.text.decoding import normalized
from mimir.core.text.formatting import unfenced

FILE_NAME = "project_context_presets.toml"


class OnMissing(Choice):
    """What saving a preset does about files that are no longer on the whitelist."""

    REFUSE = "refuse"
    KEEP = "keep"
    LEAVE_OUT = "leave_out"


class ViewPreset(Record):
    """A named view for a type of file. It is the default for files that match its pattern."""

    name: Id
    pattern: Id | None = Field(None, description="A wildcard such as `*.py`; without one it is used by name.")
    view: View = View.FULL
    base: Level = Level.SIG
    slices: Slices = Field([], description="Each is shortened to the file that it is used on.")


class SavedPreset(Record):
    """A context preset: files, views and slices under a name."""

    name: Id
    description: Remark = ""
    files: Annotated[list[Selection], Field(max_length=limits.LINKS_PER_NODE)] = []


class Preset(SavedPreset):
    """A context preset in the project."""

    missing: list[str] = Field([], description="Its paths that are not on the whitelist.")


class Presets(Record):
    """What a file of presets holds."""

    presets: list[SavedPreset] = []
    view_presets: list[ViewPreset] = []


def default_for(new: NewSelection, lines: int, presets: Sequence[ViewPreset], default: View) -> Selection:
    """A newly selected file's view: from the preset named, else the longest matching pattern, else `default`."""
    if new.view_preset:
        fitting = [preset for preset in presets if preset.name == new.view_preset]
        if not fitting:
            raise Refused(f"There is no view preset {new.view_preset}.", Code.NOT_FOUND, "viewPreset")
    else:
        names = (new.path, PurePosixPath(new.path).name)
        fitting = [each for each in presets if any(fnmatchcase(name, each.pattern or "") for name in names)]
    if not fitting:
        return Selection(path=new.path, view=default)
    preset = max(fitting, key=lambda each: len(each.pattern or ""))
    slices = [
        each.model_copy(update={"end_line": min(each.end_line, lines), "anchor": ""})
        for each in preset.slices
        if each.start_line <= lines
    ]
    return Selection(path=new.path, view=preset.view, base=preset.base, slices=slices)


def to_toml(presets: Presets) -> str:
    import tomlkit

    def tables(records: Sequence[SavedPreset | ViewPreset]) -> dict[str, Any]:
        return {record.name: _table(record) for record in records}

    document = {"presets": tables(presets.presets), "view_presets": tables(presets.view_presets)}
    return tomlkit.dumps({kind: records for kind, records in document.items() if records})


def merged_toml(earlier: str, exported: str) -> tuple[str, list[str], list[str]]:
    """Write the exported presets into an existing file's text.

    Returns the new text, the names of the presets found only in the file, and the names of those changed.
    """
    import tomlkit

    old, new, document, tables = (
        from_toml(earlier),
        from_toml(exported),
        tomlkit.parse(earlier),
        tomlkit.parse(exported),
    )
    only_there, changed = list[str](), list[str]()
    for kind in Presets.model_fields:
        there = {preset.name: preset for preset in getattr(old, kind)}
        for preset in getattr(new, kind):
            table: Any = document.setdefault(kind, tomlkit.table(is_super_table=True))
            if (found := there.pop(preset.name, None)) is None:
                table[preset.name] = tables[kind][preset.name]
            elif found != preset:
                changed.append(preset.name)
                _update(table[preset.name], tables[kind][preset.name])
        only_there += there
    text = document.as_string()
    lost = (
        line.strip() for line in earlier.splitlines() if line.lstrip().startswith("#") and line not in text
    )
    return text + "".join(f"{line}\n" for line in lost), only_there, changed


def _update(table: Any, wanted: Any) -> None:
    """Only the keys that differ are written, so that the comments on the others stay."""
    for key in table.keys() - wanted.keys():
        del table[key]
    for key, value in wanted.items():
        if table.get(key) != value:
            table[key] = value


def from_toml(text: str) -> Presets:
    try:
        document = tomllib.loads(unfenced(normalized(text)))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise Refused(f"The presets are not valid TOML: {error}.", field="toml") from None
    if unknown := sorted(document.keys() - Presets.model_fields.keys()):
        raise Refused(
            f"{unknown[0]} is not part of a file of presets: use [presets.NAME] or [view_presets.NAME]."
        )
    presets = Presets(
        presets=_records(document, "presets", SavedPreset),
        view_presets=_records(document, "view_presets", ViewPreset),
    )
    for preset in presets.presets:
        check_paths(preset.files, f"The preset {preset.name}")
    return presets


def check_paths(selections: Sequence[Selection], subject: str) -> None:
    seen = set()
    for path in (selection.path for selection in selections):
        if PureWindowsPath(path).anchor or path.partition("/")[0] == "..":
            raise Refused(f"{subject} names {path}: give a path below the project's root, relative to it.")
        if path in seen:
            raise Refused(f"{subject} names {path} twice.")
        seen.add(path)


def _table(record: Record) -> dict[str, Any]:
    """A record without its name and its defaults. The view is always written, since slices imply another."""
    table = record.dump(by_alias=False, exclude_defaults=True, exclude={"name", "missing", "files"})
    if isinstance(record, SavedPreset):
        return table | {"files": [_table(selection) for selection in record.files]}
    return table | record.dump(include={"view"})


def _records(document: dict[str, Any], kind: str, model: type[SavedPreset | ViewPreset]) -> list[Any]:
    tables = document.get(kind, {})
    if not isinstance(tables, dict) or not all(isinstance(table, dict) for table in tables.values()):
        raise Refused(f"Each of {kind} must be a table with a name: write [{kind}.NAME].")
    records = []
    for name, table in tables.items():
        for entry in (table, *(files if isinstance(files := table.get("files"), list) else ())):
            if isinstance(entry, dict) and entry.get("slices"):
                entry.setdefault("view", View.CUSTOM)
        try:
            records.append(model.model_validate(table | {"name": name}))
        except ValidationError as error:
            raise invalid(error, f"{kind}.{name}") from None
    return records
