"""Task Master's tasks.json, with or without tags."""

from typing import Any

from mimir.core.base.errors import Code, Refused
from mimir.core.plans.formats.base import Format, Source
from mimir.core.plans.formats.draft import (
    Data,
    Draft,
    as_id,
    as_list,
    as_text,
    records,
    renamings,
    unique_ids,
)

_DEFAULT_TAG = "master"
_NAMES = {
    "title": "title",
    "description": "description",
    "details": "requirements",
    "testStrategy": "verificationCriteria",
    "acceptanceCriteria": "verificationCriteria",
    "status": "status",
    "priority": "priority",
}


def recognises(source: Source) -> bool:
    """A file without tags is `{"tasks": [...]}`, as Mimir's is, so the keys of its tasks decide."""
    if len(source.documents) != 1 or not isinstance(document := source.documents[0], dict):
        return False
    if not isinstance(tasks := document.get("tasks"), list):
        return "id" not in document and bool(_tags(document))  # with an id it is one task of another format
    votes = 0
    for task in (task for task in tasks if isinstance(task, dict)):
        subtasks = [each for each in as_list(task.get("subtasks")) if isinstance(each, dict)]
        votes += len(task.keys() & {"details", "testStrategy"})
        votes += any(
            isinstance(subtask.get("id"), int | float) or "details" in subtask for subtask in subtasks
        )
        votes -= len(task.keys() & {"requirements", "verificationCriteria", "parent", "files", "research"})
    return votes > 0


def read(source: Source) -> Draft:
    documents, wanted = source.documents, source.tag
    document = documents[0] if len(documents) == 1 else None
    if not isinstance(document, dict) or not (tags := _tags(document)):
        raise Refused('It is not a Task Master plan, which holds {"tasks": [...]} alone or under each tag.')
    if wanted and wanted not in tags:
        raise Refused(f"It has no tag {wanted!r}, only {', '.join(tags)}.", Code.NOT_FOUND)
    draft = Draft()
    plain = _original_tag(tags)
    chosen = [wanted] if wanted else list(tags)
    for tag in chosen:
        scope = "" if tag == plain else f"{tag}:"
        _add_tasks(draft, tags[tag]["tasks"], f"{tag}.tasks", scope, None)
    about = {key: value for key, value in document.items() if key not in tags and key != "tasks"}
    for tag in chosen:
        rest = {key: value for key, value in tags[tag].items() if key != "tasks"}
        about |= {tag: rest} if rest else {}
    draft.describe(about)
    return draft


def _tags(document: Data) -> dict[str, Data]:
    tags = {tag: body for tag, body in document.items() if isinstance(body, dict) and "tasks" in body}
    if isinstance(document.get("tasks"), list):
        untagged = _DEFAULT_TAG if _DEFAULT_TAG not in tags else "untagged"
        return {untagged: {"tasks": document["tasks"]}} | tags
    return tags


def _original_tag(tags: dict[str, Data]) -> str:
    """The tag whose ids are plain: the one that was there first, so that a new tag renames nothing."""
    first = next(iter(tags))
    if _DEFAULT_TAG not in tags:
        return first
    return first if "" < _created(tags[first]) < _created(tags[_DEFAULT_TAG]) else _DEFAULT_TAG


def _created(tag: Data) -> str:
    metadata = tag.get("metadata")
    return as_text(metadata.get("created")) if isinstance(metadata, dict) else ""


def _add_tasks(
    draft: Draft, written: Any, place: str, scope: str, parent: str | None, written_parent: str = ""
) -> None:
    tasks = records(written, place)
    # A subtask's id may repeat its parent's, as `1.3` under 1.
    own = [
        as_id(task.get("id"), f"{place}[{index}]").removeprefix(f"{written_parent}." if parent else "")
        for index, task in enumerate(tasks)
    ]
    start = f"{parent}." if parent else scope
    siblings = {name: start + name for name in own}
    if parent:
        siblings |= {f"{written_parent}.{name}": start + name for name in own}
    # Duplicates are told apart here, while it is still known which of them each subtask belongs to.
    ids = unique_ids([start + name for name in own])
    draft.repairs += renamings((start + name for name in own), ids)
    for index, (task, name, task_id) in enumerate(zip(tasks, own, ids, strict=True)):
        rest = {key: value for key, value in task.items() if key not in ("dependencies", "subtasks")}
        links: Data = {"parent": parent} if parent else {}
        if "dependencies" in task:
            needs = (as_text(other).strip() for other in as_list(task["dependencies"]))
            links["dependencies"] = [siblings.get(other, scope + other) for other in needs if other]
        draft.add_foreign(task_id, rest, _NAMES, **links)
        written_id = f"{written_parent}.{name}" if parent else name
        _add_tasks(draft, task.get("subtasks"), f"{place}[{index}].subtasks", scope, task_id, written_id)


FORMAT = Format(
    name="taskmaster",
    title="Task Master",
    recognises=recognises,
    read=read,
    places=[".taskmaster/tasks/tasks.json", "tasks/tasks.json"],  # older versions used the second
    unindexed=[".taskmaster/", "/tasks/task_[0-9]*.txt"],
    has_tags=True,
)
