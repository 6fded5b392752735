"""Mimir's own format, as `mimir export` writes it and as people type it."""

import re
from collections.abc import Callable
from difflib import get_close_matches
from functools import cache, partial
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from mimir.core.base.errors import Refused
from mimir.core.base.record import Record
from mimir.core.plans.formats.base import Format, NotAPlan, Source
from mimir.core.plans.formats.draft import (
    Data,
    Draft,
    as_id,
    as_list,
    as_text,
    headline,
    is_status,
    keep,
    records,
)
from mimir.core.plans.plan import Plan, PlanNote, PlanTask
from mimir.core.plans.serialization import SYNCED_FILE, SYNCED_MARK
from mimir.core.text.formatting import one_line
from mimir.core.text.word_cache import word_cache
from mimir.core.work.notes import NoteKind
from mimir.core.work.tasks import NewTask, Status

Converter = Callable[[Any], Any]

_SYNONYMS = {
    "dependson": "dependencies",
    "acceptancecriteria": "verificationcriteria",
    "criteria": "verificationcriteria",
}
_OTHER_WORDS = {
    **dict.fromkeys(
        ["deps", "depends", "dependson", "dependency", "needs", "requires", "after"], "dependencies"
    ),
    **dict.fromkeys(
        ["blockedby", "blockedon", "blockers", "prerequisites", "waitsfor", "predecessors"], "dependencies"
    ),
    "blocks": "dependencies, on the other task",
    "children": "subtasks",
}
_HOLDING_BACK = [Status.DONE, Status.DEFERRED, Status.CANCELLED, Status.PROPOSED, Status.NEEDS_PM]
_WRITTEN_PLAN = re.compile(rf"{re.escape(SYNCED_MARK)}|\W*formatVersion\W+\d+\W+tasks\b")
_TASK_LIST = re.compile(r"""^[\s{]{0,8}["']?tasks["']?\s*:""", re.MULTILINE | re.IGNORECASE)
_PRIVATE_KEY = re.compile(r"""\b(?:research|\w*criteria|testStrategy)["']?\s*:""", re.IGNORECASE)


def read(source: Source) -> Draft:
    draft = Draft()
    about: Data = {}
    for document in source.documents:
        if not isinstance(document, dict) or "id" in document:
            document = {"tasks": document}
        known, unknown = _split(Plan, document)
        if not known:
            raise NotAPlan("It has no list of tasks, such as `tasks:` starts.")
        if isinstance(known.get("project"), str):  # a name, where an export has settings
            unknown["project"] = known.pop("project")
        draft.notes += _rules(unknown.pop("rules", None))
        about |= unknown
        _add_tasks(draft, known.pop("tasks", None), "tasks")
        draft.notes += [_record(PlanNote, note) for note in records(known.pop("notes", None), "notes")]
        if repeated := known.keys() & draft.sections.keys():
            raise Refused(f"Two of its documents give {min(repeated)}: keep one.")
        draft.sections |= _record(Plan, known)
    draft.describe(about)
    return draft


def _add_tasks(draft: Draft, written: Any, place: str, parent: str | None = None) -> None:
    for index, record in enumerate(records(written, place)):
        known, unknown = _split(PlanTask, record)
        task_id = as_id(known.get("id"), f"{place}[{index}]")
        _refuse_misspellings(task_id, known, unknown)
        exported = type(known.get("version")) is int
        # In a plan typed by hand these two words mean something else.
        for key, kind in (("version", int), ("notes", list)):
            if not isinstance(known.get(key), kind | None):
                unknown[key] = known.pop(key)
        subtasks = unknown.pop("subtasks", None)
        if parent:
            known.setdefault("parent", parent)
        if "research" in known:
            known["research"] = _research(known["research"])
        task = _convert(PlanTask, known, unknown)
        (draft.tasks.append if exported else draft.add)(task)
        _add_tasks(draft, subtasks, f"{place}[{index}].subtasks", task_id)


def _rules(written: Any) -> list[Data]:
    """Each is a text, or has a `text` and what it binds."""
    items = written if isinstance(written, list) else [written]
    rules = [_record(PlanNote, item if isinstance(item, dict) else {"text": item}) for item in items if item]
    return [{"title": one_line(rule.get("text", ""), 80), **rule, "kind": NoteKind.RULE} for rule in rules]


def _research(written: Any) -> list[Any]:
    items = written if isinstance(written, list) else [written]
    notes = [item if isinstance(item, dict) else {"text": item} for item in items if item]
    return [
        note if "title" in note else {"title": headline(as_text(note.get("text")))} | note for note in notes
    ]


def _refuse_misspellings(task_id: str, known: Data, unknown: Data) -> None:
    """Refuse a likely typo, such as `dependancies` or `status: defered`, which would let the task start early."""
    for key in unknown:
        if meant := _misspelled(key):
            raise Refused(
                f"Task {task_id} has the key {key!r}: did you mean {meant}? If not, put it under metadata."
            )
    status = as_text(known.get("status")).strip()
    if near := not is_status(status) and get_close_matches(status.lower(), _HOLDING_BACK, 1, 0.8):
        raise Refused(f"Task {task_id} has the status {status!r}: did you mean {near[0]}?")


@word_cache(4096)
def _misspelled(key: str) -> str | None:
    meanings = _fields(NewTask) | {"research": "research", "subtasks": "subtasks"} | _OTHER_WORDS
    near = get_close_matches(_fold(key), meanings, 1, 0.8)
    return meanings[near[0]] if near and key not in ("subtasks", "metadata") else None


@word_cache(4096)
def _fold(key: str) -> str:
    folded = re.sub(r"[-_\s]", "", key.lower())
    return _SYNONYMS.get(folded, folded)


@cache
def _fields(model: type[Record]) -> dict[str, str]:
    return {_fold(name): field.alias or name for name, field in model.model_fields.items()}


@cache
def _converters(model: type[Record]) -> dict[str, Converter]:
    return {field.alias or name: _converter(field.annotation) for name, field in model.model_fields.items()}


def _split(model: type[Record], record: Data) -> tuple[Data, Data]:
    """The keys that the model declares, in any case and with any separator, and the others."""
    known: Data = {}
    unknown: Data = {}
    for key, value in record.items():
        name = _fields(model).get(_fold(key))
        if name is None or (name == "metadata" and not isinstance(value, dict | None)):
            unknown[key] = value
        elif known.setdefault(name, value) is not value:
            raise Refused(f"{name} is given twice, once as {key!r}: keep one.")
    return known, unknown


def _convert(model: type[Record], known: Data, unknown: Data) -> Data:
    converters = _converters(model)
    # `parent: null` takes a task out of its parent. Any other blank is as good as left out.
    given = ((name, value) for name, value in known.items() if value is not None or name == "parent")
    record = {name: None if value is None else converters[name](value) for name, value in given}
    if "metadata" not in converters:
        return record | unknown
    keep(record, unknown)
    return record


def _record(model: type[Record], written: Any) -> Any:
    return _convert(model, *_split(model, written)) if isinstance(written, dict) else written


def _converter(annotation: Any) -> Converter:
    """A function that converts a typed value to a field's type. What it cannot convert is left for validation."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _converter(arguments[0])
    if origin in (Union, UnionType) and arguments[1:] == (NoneType,):
        inner = _converter(arguments[0])
        return lambda value: None if value == "" and inner is as_text else inner(value)
    if origin is list:
        item = _converter(arguments[0])
        return lambda value: [item(each) for each in (value if isinstance(value, list) else as_list(value))]
    if isinstance(annotation, type) and issubclass(annotation, Record):
        return partial(_record, annotation)
    return as_text if annotation is str else lambda value: value


def _is_plan(path: str, text: str) -> bool:
    """Whether `mimir sync` or `mimir export` wrote the file, or it lists tasks with criteria or research."""
    is_data = path.lower().endswith((".yaml", ".yml", ".json"))
    return bool(
        _WRITTEN_PLAN.match(text) or (is_data and _TASK_LIST.search(text) and _PRIVATE_KEY.search(text))
    )


FORMAT = Format(
    name="mimir",
    title="Mimir",
    recognises=lambda source: False,  # it reads whatever no other format recognises
    read=read,
    unindexed=[SYNCED_FILE],
    is_unindexed_text=_is_plan,
    needs_repair=False,  # here a link to nothing is a typing error
)
