"""Reads a plan, in whichever format it is written.

To add a format, write a module here that declares a `FORMAT` (see base.py), and name it in `_MODULES`.
"""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from mimir.core.base.errors import Code, Refused, as_clause
from mimir.core.base.settings import FILE_NAME
from mimir.core.plans.formats.base import Format, FoundPlan, NotAPlan, Source
from mimir.core.plans.formats.checkboxes import is_data
from mimir.core.plans.formats.draft import Data, Draft, is_same_title, keep
from mimir.core.plans.imports import Origin
from mimir.core.plans.plan import Plan, Repair
from mimir.core.text.decoding import read_text, repair_surrogates
from mimir.core.text.formatting import printable, unfenced

# A plan is read by the first of these that recognises it. If none does, it is read as Mimir's own.
_MODULES = [
    "native",
    "ralph",
    "taskmaster",
    "beads",
    "github",
    "jira",
    "backlog",
    "speckit",
    "openspec",
    "kiro",
    "checklist",
]
FORMATS: dict[str, Format] = {
    format.name: format for format in (import_module(f"{__name__}.{module}").FORMAT for module in _MODULES)
}
NATIVE = "mimir"
_KNOWN = f"The formats are: {', '.join(it.title for it in FORMATS.values())}."


class Reading(NamedTuple):
    """A plan, and what was repaired to read it. Its links are checked later, against the project."""

    plan: Plan
    format: str
    repairs: list[Repair]
    origin: Origin | None = None  # of another tool's plan
    files: Sequence[Path] = ()  # that it was read from
    boxes: Mapping[str, int] = {}  # in a checklist, the line of each task's box, from 0

    @property
    def needs_repair(self) -> bool:
        """Whether the import should drop a bad link, and not refuse it."""
        return FORMATS[self.format].needs_repair


def find_plans(root: Path) -> list[FoundPlan]:
    """The plans that other tools keep in a repository."""
    return [found for format in FORMATS.values() for found in format.find(root)]


def read_plan(path: Path, *, format: str | None = None, tag: str | None = None, prefix: str = "") -> Reading:
    """The plan in a file or a folder, or on standard input for `-`."""
    piped = str(path) == "-"
    path = path / "tasks.md" if not piped and (path / "tasks.md").is_file() else path  # a spec's folder
    text = None if path.is_dir() and not piped else read_text(path)
    try:
        source = Source("" if text is None else _checked(text), None if piped else path, tag)
        reading = _read(source, format, prefix)
        _check_has_tasks(reading)
        return reading
    except Refused as error:
        message = f"Cannot read the plan in {'standard input' if piped else path}: {as_clause(error)}"
        raise Refused(message, error.code, error.field) from None


def parse_plan(text: str, *, format: str | None = None, tag: str | None = None, prefix: str = "") -> Reading:
    """The plan in a text. `tag` picks one of Task Master's, and `prefix` goes before every id."""
    return _read(Source(_checked(text), tag=tag), format, prefix)


def _check_has_tasks(reading: Reading) -> None:
    """A plan of Mimir's own may hold only rules, notes or settings, if all of it is understood."""
    plan = reading.plan
    is_understood = reading.format == NATIVE and not any(note.id == "about-the-plan" for note in plan.notes)
    if not (plan.tasks or (is_understood and plan.model_fields_set - {"tasks"})):
        raise Refused(f"It holds no tasks, read as {FORMATS[reading.format].title}. {_KNOWN}")


def _checked(text: str) -> str:
    """The text without a Markdown fence around it. It must not be empty, or hold a merge conflict."""
    if not text.strip():
        raise Refused("It is empty.")
    text = unfenced(text)
    if "\n=======" in text and (conflict := re.search(r"^<{7} ", text, re.MULTILINE)):
        line = text.count("\n", 0, conflict.start()) + 1
        raise Refused(f"It holds a merge conflict at line {line}: resolve that first.")
    return text


def _read(source: Source, name: str | None, prefix: str) -> Reading:
    try:
        format = FORMATS[name] if name else _recognise(source)
        draft = _draft(source, format)
    except RecursionError:
        raise Refused("It nests too deeply.", Code.TOO_LARGE) from None
    lists = {"tasks": _each_once(draft.tasks)} | ({"notes": draft.notes} if draft.notes else {})
    plan = Plan.parse(draft.sections | lists)
    if prefix:
        plan = _prefixed(plan, prefix)
        for repair in draft.repairs:
            repair.task_id = repair.task_id and prefix + repair.task_id
    origin = None if format.name == NATIVE else _origin(source, format, draft, prefix)
    files = draft.files or ([source.path] if source.path else [])
    return Reading(
        plan, format.name, draft.repairs, origin, files, {prefix + id: n for id, n in draft.boxes.items()}
    )


def _each_once(tasks: list[Data]) -> list[Data]:
    """One task may be written twice, as under its parent and again in the list, with the same id and title."""
    first: dict[str, Data] = {}
    kept = []
    for task in tasks:
        earlier = first.setdefault(str(task.get("id")), task)
        is_alike = is_same_title(str(earlier.get("title")), str(task.get("title")))
        if earlier is task or not is_alike or not (earlier.get("parent") or task.get("parent")):
            kept.append(task)
        else:
            earlier |= {key: value for key, value in task.items() if not earlier.get(key)}
            keep(earlier, {key: value for key, value in task.items() if value and value != earlier[key]})
    return kept


def _origin(source: Source, format: Format, draft: Draft, prefix: str) -> Origin:
    """A file is known by its path in its repository, which is the same in each clone."""
    path = source.path and source.path.resolve()
    place = label = ""
    if path:
        path = path.parent if source.is_folder and path.name == "tasks" else path
        root = next((at for at in path.parents if (at / ".git").exists() or (at / FILE_NAME).exists()), None)
        place = (path.relative_to(root) if root else path).as_posix()
        label = path.parent.name if path.name == "tasks.md" else path.stem if format.one_per_feature else ""
    return Origin(
        format=format.name,
        path=repair_surrogates(place + (draft.edition and f"#{draft.edition}")),
        label=printable(repair_surrogates(label or draft.edition.rpartition("/")[2] or format.name))[:80],
        prefix=prefix,
        reuses_ids=format.reuses_ids,
        is_whole=draft.is_whole and not source.tag and not (draft.is_selection and path is None),
        is_selection=draft.is_selection,
    )


def _recognise(source: Source) -> Format:
    for format in FORMATS.values():
        with suppress(Refused):
            if format.recognises(source):
                return format
    return FORMATS[NATIVE]


def _draft(source: Source, format: Format) -> Draft:
    try:
        draft = format.read(source)
    except NotAPlan as refusal:
        subject = "a folder, and not a plan" if source.is_folder else "not a plan"
        cause = "" if source.is_folder else f" {refusal}"
        raise Refused(f"It is {subject} in any known format.{cause} {_KNOWN}") from None
    except Refused as refusal:
        if format.name != NATIVE or is_data(source.text) or source.is_data:
            raise
        raise Refused(
            f"It is not a plan in any known format. Read as YAML, {as_clause(refusal)} {_KNOWN}", refusal.code
        ) from None
    if source.tag and not format.has_tags:
        tagged = " and ".join(each.title for each in FORMATS.values() if each.has_tags)
        raise Refused(f"Only {tagged} plans have tags, and this one is in the {format.name} format.")
    if broken := source.broken_strings:
        draft.report(
            f"Half of a surrogate pair is not a character: replaced by \ufffd in {broken} of the texts."
        )
    return draft


def _prefixed(plan: Plan, prefix: str) -> Plan:
    data = plan.model_dump(exclude_unset=True)
    research = [note for task in data["tasks"] for note in task.get("research", [])]
    members = [member for subgraph in data.get("subgraphs", []) for member in subgraph.get("members", [])]
    named = [record for section in ("tasks", "notes", "subgraphs") for record in data.get(section, [])]
    owners = [saved["owner"] for saved in data.get("compositions", [])]
    references = [it for it in (*members, *owners) if it.get("kind") not in ("file", "conversation")]
    for record in (*named, *research, *references):
        for key in record.keys() & {"id", "parent"}:
            record[key] = record[key] and prefix + record[key]
        for key in record.keys() & {"dependencies", "notes", "subgraphs"}:
            record[key] = [prefix + other for other in record[key]]
    for record in (record for section in data.values() if isinstance(section, list) for record in section):
        if isinstance(record, dict) and record.get("taskId"):  # attempts, events and the like
            record["taskId"] = prefix + record["taskId"]
    return Plan.parse(data)
