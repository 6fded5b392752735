"""Reading a plan, in whichever format it is written."""

import re
from pathlib import Path
from typing import NamedTuple

from mimir.core.base.errors import Code, Refused
from mimir.core.base.record import Choice
from mimir.core.plans.formats import beads, native, speckit, taskmaster
from mimir.core.plans.formats.draft import Draft
from mimir.core.plans.plan import Plan, Repair
from mimir.core.text import documents
from mimir.core.text.decoding import read_text
from mimir.core.text.formatting import unfenced


class PlanFormat(Choice):
    """Whose plan a file is."""

    MIMIR = "mimir"
    TASKMASTER = "taskmaster"
    BEADS = "beads"
    SPECKIT = "speckit"


class Reading(NamedTuple):
    """A plan, and what was mended to read it. Its links are checked later, against the project."""

    plan: Plan
    format: PlanFormat
    repairs: list[Repair]

    @property
    def needs_repair(self) -> bool:
        """Other tools leave links to tasks that are gone. In Mimir's own format such a link is a typing error."""
        return self.format is not PlanFormat.MIMIR


def read_plan(
    path: Path, *, format: PlanFormat | None = None, tag: str | None = None, prefix: str = ""
) -> Reading:
    """The plan in a file, or on standard input for `-`."""
    text = read_text(path)
    try:
        return parse_plan(text, format=format, tag=tag, prefix=prefix)
    except Refused as error:
        name = "standard input" if str(path) == "-" else path
        cause = re.sub(r"^[A-Z](?![A-Z])", lambda letter: letter[0].lower(), str(error))
        raise Refused(f"Cannot read the plan in {name}: {cause}", error.code, error.field) from None


def parse_plan(
    text: str, *, format: PlanFormat | None = None, tag: str | None = None, prefix: str = ""
) -> Reading:
    """The plan in a text. `tag` picks one of Task Master's, and `prefix` goes before every id."""
    if not text.strip():
        raise Refused("It is empty.")
    text = unfenced(text)
    if "\n=======" in text and (conflict := re.search(r"^<{7} ", text, re.MULTILINE)):
        line = text.count("\n", 0, conflict.start()) + 1
        raise Refused(f"It holds a merge conflict at line {line}: resolve that first.")
    try:
        draft, format = _draft(text, format, tag)
    except RecursionError:
        raise Refused("It nests too deeply.", Code.TOO_LARGE) from None
    if tag and format is not PlanFormat.TASKMASTER:
        raise Refused(f"Only Task Master's plans have tags, and this one is in the {format} format.")
    lists = {"tasks": draft.tasks} | ({"notes": draft.notes} if draft.notes else {})
    plan = Plan.parse(draft.sections | lists)
    if prefix:
        plan = _prefixed(plan, prefix)
        for repair in draft.repairs:
            repair.task_id = repair.task_id and prefix + repair.task_id
    return Reading(plan, format, draft.repairs)


def _draft(text: str, format: PlanFormat | None, tag: str | None) -> tuple[Draft, PlanFormat]:
    if format is PlanFormat.SPECKIT or (format is None and speckit.recognises(text)):
        return speckit.read(text.encode(errors="replace").decode()), PlanFormat.SPECKIT
    data, broken = documents.load(text)
    if not data or not all(isinstance(document, dict | list) for document in data):
        raise Refused("It is not a plan in any known format: Mimir's, Task Master's, Beads' or spec-kit's.")
    if format is PlanFormat.BEADS or (format is None and beads.recognises(data)):
        draft, format = beads.read(data), PlanFormat.BEADS
    elif format is PlanFormat.TASKMASTER or (format is None and taskmaster.recognises(data)):
        draft, format = taskmaster.read(data, tag), PlanFormat.TASKMASTER
    else:
        draft, format = native.read(data), PlanFormat.MIMIR
    if broken:
        draft.report(
            f"Half of a surrogate pair is not a character: replaced by \ufffd in {broken} of the texts."
        )
    return draft, format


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
