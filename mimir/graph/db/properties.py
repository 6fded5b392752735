"""Turns records into the properties of their nodes, with the sizes and search terms that go with each text."""

import hashlib
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from typing import Any

from mimir.core.access.roles import AgentType
from mimir.core.base.record import compact, distinct
from mimir.core.code.index import digest
from mimir.core.contexts.metrics import Size, entry, total
from mimir.core.contexts.scopes import NoteText, without_empty
from mimir.core.text.redaction import redact
from mimir.core.text.words import words
from mimir.core.work.notes import Note
from mimir.core.work.subgraphs import NodeKind, Subgraph
from mimir.core.work.tasks import ErrorContext, Priority, TaskRecord
from mimir.graph.db.connection import Row
from mimir.graph.db.nodes.tasks import MimirFile, MimirNote, MimirSubgraph, MimirTask
from mimir.graph.db.projections import LINKS, SIZED

_FIELDS = frozenset(TaskRecord.model_fields)
_PLAIN = _FIELDS - LINKS - {"id", "metadata", "error_context", "answers", "amendments"}
_SIZED = set(SIZED) - {"metadata"}
_WRITTEN = {
    "title",
    "description",
    "requirements",
    "original_requirements",
    "verification_criteria",
    "share_criteria",
}
NOTE_JSON = ("metadata", "source", "superseded")  # the fields of a note that are stored as JSON
_PRIORITIES = {priority: order for order, priority in enumerate(Priority)}
_LONG_TEXT_WORDS = 10_000  # of a longer text each word is kept once, so as not to store it all twice


def rank(task: TaskRecord) -> int:
    """A task's place in a queue: by priority, then oldest first."""
    return _PRIORITIES[task.priority] * 2**32 + task.position


def audience(project: str, reader: str) -> str:
    """The search term that marks one project's nodes of one kind, or for one role."""
    return hashlib.sha256(f"{project}/{reader}".encode()).hexdigest()[:16]


def of_task(project: str, task: TaskRecord, before: TaskRecord | None) -> Row:
    """What differs from `before`, so that a change of status neither counts nor indexes the text again."""
    now, earlier = vars(task), vars(before) if before else {}
    changed = {name for name in _FIELDS if before is None or now[name] != earlier[name]}
    size_of = cache(_size)  # requirements, above all, are measured for several properties
    values: dict[str, Any] = {name: now[name] for name in changed & _PLAIN}
    values |= {
        f"{name}_size": (size_of if isinstance(now[name], str) else _size)(now[name])
        for name in changed & _SIZED
    }
    values["metadata"] = compact(task.metadata)
    values["metadata_size"] = _size(task.metadata)  # 1, 1.0 and true are equal in Python, but not in size
    if "answers" in changed:
        values["answers"] = compact([answer.dump() for answer in task.answers]) if task.answers else None
    if "amendments" in changed:
        values["amendments"] = [compact(it.dump()) for it in task.amendments] or None
    if task.error_context != earlier.get("error_context"):
        values |= dict(task.error_context or ErrorContext())
        values["error_context_size"] = _size(task.error_context and without_empty(task.error_context))
    if changed & _WRITTEN:
        values |= _of_text(project, task, size_of)
    exhausted = task.tries_spent > task.max_retries
    number = task.free_tries + task.tries_spent + (not exhausted)
    return MimirTask.stored(uid=task.id, rank=rank(task), attempt_number=number, **values)


def _of_text(project: str, task: TaskRecord, size_of: Callable[[str], Size | None]) -> Row:
    name = _of_name(NodeKind.TASK, task.id, task.title)
    sizes = {
        "status": Size.of(""),
        "description": size_of(task.description),
        "requirements": size_of(task.requirements),
        "verificationCriteria": size_of(task.verification_criteria),
    }
    shown = (task.description, task.requirements, task.verification_criteria * task.share_criteria)
    first_written = task.original_requirements if task.original_requirements != task.requirements else ""
    return {
        **name,
        **searchable(project, NodeKind.TASK, AgentType, f"{task.id} {task.title}", *shown),
        "node_size": total(name["leaf_size"], *(entry(field, size) for field, size in sizes.items() if size)),
        "review_terms": _terms(task.verification_criteria, first_written),
    }


def of_note(project: str, note: Note) -> Row:
    return MimirNote.stored(
        uid=note.id,
        **{name: getattr(note, name) for name in Note.model_fields.keys() - {"id", *NOTE_JSON}},
        **_of_name(NodeKind.NOTE, note.id, note.title),
        **searchable(project, NodeKind.NOTE, {AgentType.PM, *note.shared_with}, note.title, note.text),
        **{name: compact(value) for name, value in note.dump(include=set(NOTE_JSON)).items()},
        private_digest=digest(redact(note.text).rstrip("\n") + "\n")
        if note.is_private and note.text.strip()
        else None,
        size=Size.of(without_empty(NoteText(id=note.id, title=note.title, text=note.text))),
    )


def of_subgraph(subgraph: Subgraph) -> Row:
    return MimirSubgraph.stored(
        uid=subgraph.id,
        **{name: getattr(subgraph, name) for name in Subgraph.model_fields.keys() - {"id", "members"}},
        **_of_name(NodeKind.SUBGRAPH, subgraph.id, subgraph.title),
    )


def of_file(path: str) -> Row:
    return MimirFile.stored(path=path, **_of_name(NodeKind.FILE, path))


def _of_name(kind: NodeKind, id: str, title: str = "") -> Row:
    return {
        "id_size": Size.of(id),
        "leaf_size": Size.of({"id": id, "kind": kind} | ({"title": title} if title else {})),
    }


def searchable(project: str, kind: NodeKind, readers: Iterable[AgentType], title: str, *texts: str) -> Row:
    """The properties by which these roles' searches find a node."""
    marks = _marks(project, kind, frozenset(readers))
    return {"audience": marks, "title_terms": _terms(title), "terms": _terms(*texts)}


@lru_cache
def _marks(project: str, kind: NodeKind, readers: frozenset[AgentType]) -> str:
    return " ".join(audience(project, mark) for mark in (kind, *sorted(readers)))


def _terms(*texts: str) -> str:
    found = words("\n".join(texts))
    return " ".join(distinct(found) if len(found) > _LONG_TEXT_WORDS else found)


def _size(value: object) -> Size | None:
    """An empty field is left out of a context, so has no size."""
    return Size.of(value) if value or isinstance(value, int) else None
