"""Backlog.md: a folder with a Markdown file for each task, or one such file."""

import re
from pathlib import Path

from mimir.core.base.errors import Refused, as_clause
from mimir.core.plans.formats.base import Format, Source
from mimir.core.plans.formats.checkboxes import HEADING, lines_of
from mimir.core.plans.formats.draft import Data, Draft, as_id, as_list, as_text
from mimir.core.text.decoding import read_text
from mimir.core.text.yaml_reader import load_yaml

_FRONT_MATTER = re.compile(r"\s*+---[ \t]*\n(.*?\n)---[ \t]*(?:\n|\Z)", re.DOTALL)
_BARE_HANDLE = re.compile(
    r"^((?:assignee|reporter): *|\s*- +)(@\S+)[ \t]*$", re.MULTILINE
)  # as older versions wrote
_SECTIONS = {
    "description": "description",
    "implementation plan": "requirements",
    "acceptance criteria": "verificationCriteria",
    "definition of done": "verificationCriteria",
}
_KNOWN = {*_SECTIONS, "implementation notes", "notes", "final summary", "comments"}
_NAMES = {"title": "title", "status": "status", "priority": "priority"} | _SECTIONS


def recognises(source: Source) -> bool:
    if source.is_folder:
        return any(_is_task(read_text(it)) for it in _files(source))
    return _is_task(source.text)


def read(source: Source) -> Draft:
    draft = Draft(is_whole=source.is_folder, files=_files(source))
    texts = {it.name: read_text(it) for it in draft.files} if source.is_folder else {"It": source.text}
    records = [_record(name, text) for name, text in texts.items() if _is_task(text) or not source.is_folder]
    records.sort(key=lambda it: it["ordinal"] if isinstance(it.get("ordinal"), int | float) else float("inf"))
    spelled: dict[str, str] = {it["id"].casefold(): it["id"] for it in records}  # links say task-2 for TASK-2

    def named(other: object) -> str:
        return spelled.get(as_text(other).casefold(), as_text(other))

    for record in records:
        id, parent = record["id"], record.pop("parent_task_id", None)
        links: Data = {"dependencies": list(map(named, as_list(record.pop("dependencies", None))))}
        notes = [
            f"{name.capitalize()}:\n{record.pop(name)}"
            for name in sorted(_KNOWN - _SECTIONS.keys())
            if record.get(name)
        ]
        links |= draft.share_on(id, "notes", "\n\n".join(map(as_text, notes))) | (
            {"parent": named(parent)} if parent else {}
        )
        draft.add_foreign(id, record, _NAMES, shareCriteria=True, **links)
    return draft


def _files(source: Source) -> list[Path]:
    """Finished tasks move to completed/. Drafts and the archive are no work."""
    if not (source.path and source.is_folder):
        return []
    top = source.path.parent if source.path.name == "tasks" else source.path
    folders = [top / "tasks", top / "completed"] if (top / "tasks").is_dir() else [top]
    files = [it for folder in folders for it in folder.glob("*.md") if it.is_file()]
    return sorted(files, key=lambda it: [int(n) if n.isdecimal() else n for n in re.split(r"(\d+)", it.name)])


def _is_task(text: str) -> bool:
    front = _FRONT_MATTER.match(text)
    return bool(
        front and all(re.search(rf"^{key}:", front[1], re.MULTILINE) for key in ("id", "title", "status"))
    )


def _record(name: str, text: str) -> Data:
    """The front matter, and each section under its heading in lower case."""
    if not (front := _FRONT_MATTER.match(text)):
        raise Refused(f"{name} has no front matter, which a task of Backlog.md starts with.")
    try:
        (record, *_), _ = load_yaml("\n" + _BARE_HANDLE.sub(r'\1"\2"', front[1]) + "\n---\n")
    except Refused as error:
        raise Refused(
            f"In the front matter of {name if name != 'It' else 'the task'}, {as_clause(error)}"
        ) from None
    if not isinstance(record, dict):
        raise Refused(f"{name} has front matter that is no mapping.")
    sections: dict[str, list[str]] = {"description": [as_text(record.get("description"))]}
    lines = sections["description"]
    for _, line, quoted in lines_of(text[front.end() :]):
        heading = None if quoted else HEADING.match(line)
        if heading and (title := heading[2].lower().partition(" (")[0]) in _KNOWN:
            lines = sections.setdefault(title, [])
        else:
            lines.append(re.sub(r"^- \[[ xX]\] (#\d+ )?", "- ", line))
    texts = {title: "\n".join(lines).strip() for title, lines in sections.items()}
    return record | {"id": as_id(record.get("id"), name)} | {title: it for title, it in texts.items() if it}


FORMAT = Format(
    name="backlog",
    title="Backlog.md",
    recognises=recognises,
    read=read,
    places=["backlog/tasks", ".backlog/tasks"],
    unindexed=[
        f"**/{top}/{it}/*.md"
        for top in ("backlog", ".backlog")
        for it in ("tasks", "completed", "drafts", "archive/*")
    ],
    has_common_names=True,
)
