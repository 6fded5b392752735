"""What every reader builds: a plan as loose data, with the repairs made on the way."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mimir.core.access.roles import AgentType
from mimir.core.base import limits
from mimir.core.base.errors import Refused
from mimir.core.plans.plan import Repair, RepairKind
from mimir.core.work.notes import NoteKind
from mimir.core.work.tasks import UNDER_WAY, Priority, Status

Data = dict[str, Any]

_STATUSES = {
    **{status.value: status for status in Status if status not in UNDER_WAY},
    **dict.fromkeys(["open", "todo", "to_do"], Status.PENDING),
    **dict.fromkeys(["closed", "complete", "completed"], Status.DONE),
    "canceled": Status.CANCELLED,
}
_HELD = ("blocked", "pinned", "on_hold", "draft")  # another tool offers no such task as work
_RANKS = [*Priority, Priority.LOW]
_PRIORITIES = {
    **{priority.value: priority for priority in Priority},
    **{f"{letter}{rank}": priority for rank, priority in enumerate(_RANKS) for letter in ("", "p")},
}
_TITLE_LENGTH = 100


@dataclass
class Draft:
    """A plan before it is validated."""

    tasks: list[Data] = field(default_factory=list)
    notes: list[Data] = field(default_factory=list)
    sections: Data = field(default_factory=dict)
    repairs: list[Repair] = field(default_factory=list)
    boxes: dict[str, int] = field(default_factory=dict)  # the line of each task's checkbox, from 0
    files: list[Path] = field(default_factory=list)  # those of a folder that it was read from
    edition: str = ""  # what tells it from other plans that are kept in the same file in turn
    is_whole: bool = True  # whether a task that it lacks has been deleted
    is_selection: bool = False  # the result of a query, of which another file may hold another

    def report(self, message: str, task_id: str | None = None) -> None:
        self.repairs.append(Repair(kind=RepairKind.VALUE, task_id=task_id, message=message))

    def add(self, task: Data) -> None:
        """Add a task that Mimir did not export, translating its status and priority, such as `closed` and `P1`."""
        name = str(task.get("id"))
        for key, meanings in (("status", _STATUSES), ("priority", _PRIORITIES)):
            if not (word := as_text(original := task.pop(key, None)).strip()):
                continue
            if meaning := meanings.get(_keyword(word)):
                task[key] = meaning
                continue
            keep(task, {f"original{key.title()}": original})
            task[key] = Status.PENDING if key == "status" else Priority.MEDIUM
            self.report(f"Task {name} had the {key} {headline(word)!r} and is now {task[key]}.", name)
        self.tasks.append(task)

    def add_foreign(self, task_id: str, record: Data, names: dict[str, str], **links: Any) -> None:
        """Take another tool's task. `names` maps its keys to ours, and the other keys become metadata."""
        task: Data = {"id": task_id, **links}
        for theirs, ours in names.items():
            if record.get(theirs) is not None:
                task[ours] = "\n\n".join(filter(None, [task.get(ours), as_text(record[theirs])]))
        rest = {key: value for key, value in record.items() if key not in names and key != "id"}
        if isinstance(rest.get("metadata"), dict):
            keep(task, rest.pop("metadata"))
        keep(task, rest)
        if not task.get("title", "").strip():
            task["title"] = headline(task.get("description", "")) or task_id
            self.report(f"Task {task_id} had no title and is now called {task['title']!r}.", task_id)
        if _keyword(status := as_text(task.get("status")).strip()) in _HELD:
            keep(task, {"originalStatus": status})
            task["status"] = Status.DEFERRED
        self.add(task)

    def share_on(self, task_id: str, kind: str, text: str) -> Data:
        """Share a task's notes or comments, if it has any, and give the task's link to them."""
        if not text.strip():
            return {}
        self.share(note_id := f"{task_id}-{kind}", f"{kind.capitalize()} on {task_id}", text)
        return {"notes": [note_id]}

    def share(self, note_id: str, title: str, text: str) -> None:
        """Add a note that workers and QC may read, as every agent could in the tool that it came from."""
        readers = [AgentType.WORKER, AgentType.QC]
        self.notes.append(
            {"id": note_id, "kind": NoteKind.PLANNING, "title": title, "text": text, "sharedWith": readers}
        )

    def describe(self, about: Data) -> None:
        """Keep the file's keys that belong to no task, as the metadata of the note `about-the-plan`."""
        if about:
            note = {"id": "about-the-plan", "kind": NoteKind.PLANNING, "title": "About the plan"}
            self.notes.append(note | {"metadata": about})


def comments_text(comments: Iterable[tuple[str, str]]) -> str:
    """From each one's author and text, oldest first."""
    return "\n\n".join(f"{author}: {text}" if author else text for author, text in comments if text.strip())


def title_words(title: str) -> list[str]:
    return re.findall(r"\w+[+#]*", title.casefold())


def is_same_title(one: str, other: str) -> bool:
    return title_words(one) == title_words(other)


def is_status(word: str) -> bool:
    return _keyword(word) in _STATUSES


def _keyword(word: str) -> str:
    return re.sub(r"[- ]", "_", re.sub(r"\.0?$", "", unicodedata.normalize("NFKC", word).lower()))


def keep(record: Data, extra: Data) -> None:
    """Add to a record's metadata. A name that is taken gains an underscore."""
    if extra:
        metadata = record["metadata"] = dict(record.get("metadata", {}))  # an alias may share the original
        for key, value in extra.items():
            while key in metadata and metadata[key] != value:
                key += "_"
            metadata[key] = value


def as_text(value: Any) -> str:
    """Any value as text. A list becomes bullets, and a mapping `key: value` lines."""
    if isinstance(value, list):
        return "\n".join("- " + as_text(item).replace("\n", "\n  ") for item in value)
    if isinstance(value, dict):
        return "\n".join(f"{key}: {as_text(item)}" for key, item in value.items())
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value)


def as_list(value: Any) -> list[Any]:
    """Any value as a list of ids or paths. `a, b` gives two items."""
    if isinstance(value, str):
        value = [part.strip() for part in value.split(",")]
    return [item for item in (value if isinstance(value, list) else [value]) if item not in (None, "")]


def as_id(value: Any, place: str) -> str:
    if isinstance(value, list | dict) or not as_text(value).strip():
        raise Refused(f"{place} needs an id, as text or a number.")
    return as_text(value).strip()


def records(value: Any, place: str) -> list[Data]:
    """The mappings in a list, where a lone mapping is a list of one."""
    items = [value] if isinstance(value, dict) else value or []
    if not isinstance(items, list):
        raise Refused(f"{place} must be a list.")
    for index, item in enumerate(items):
        if not isinstance(item, dict | None):
            raise Refused(f"{place}[{index}] must be a mapping, such as one with an id and a title.")
    return [item for item in items if item]


def headline(text: str) -> str:
    """The first line, cut at a word if it is too long for a title."""
    line = text.strip().partition("\n")[0]
    return line if len(line) <= _TITLE_LENGTH else line[:_TITLE_LENGTH].rsplit(" ", 1)[0] + "…"


def unique_ids(ids: Sequence[str]) -> list[str]:
    """The same ids, where the second `5` becomes `5-dup2`."""
    taken = set(ids)
    seen: Counter[str] = Counter()
    unique = []
    for original in ids:
        seen[original] += 1
        name = original
        while seen[original] > 1 and name in taken:
            name = f"{original[: limits.ID_CHARACTERS - 12]}-dup{seen[original]}"
            seen[original] += name in taken
        taken.add(name)
        unique.append(name)
    return unique


def renamings(before: Iterable[str], after: Iterable[str]) -> list[Repair]:
    return [
        Repair(
            kind=RepairKind.DUPLICATE_ID,
            task_id=new,
            message=f"Another task already has the id {old}, so this one is {new}.",
        )
        for old, new in zip(before, after, strict=True)
        if old != new
    ]
