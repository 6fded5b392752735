"""`mimir note`, and `mimir research`, which is the same for research alone."""

import shlex
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from mimir.cli.support import session
from mimir.cli.support.options import (
    After,
    Expect,
    Limit,
    Share,
    fetch,
    given,
    print_page,
    roles_named,
    text_of,
)
from mimir.cli.support.outdated import tell_outdated
from mimir.cli.support.output import AsJson, report, say
from mimir.client.code.private_files import keep_private
from mimir.client.work.sources import SourcedNotes, files_in, heading_of, read_source, stale
from mimir.core.base.errors import Code, Refused
from mimir.core.base.record import Page
from mimir.core.work.notes import NewNote, Note, NoteKind, NotePatch

app = typer.Typer(help="Research, planning notes and decisions. Only the PM sees one until it is shared.")
research = typer.Typer(help="The notes that are research.")

NoteId = Annotated[str, typer.Argument(metavar="ID")]
Source = Annotated[
    Path | None, typer.Argument(help="A Markdown, text, HTML, PDF or Word file, or - for standard input.")
]
Stale = Annotated[bool, typer.Option("--stale", help="Only those whose file has changed or gone.")]
Tasks = Annotated[list[str] | None, typer.Option("--task", help="A task that it informs. Repeatable.")]
OfTask = Annotated[str | None, typer.Option("--task", help="Only those that reach this task.")]
Title = Annotated[str | None, typer.Option(help="Else the file's first heading, or its name.")]
Text = Annotated[str | None, typer.Option(help="The text, in place of a file.")]
NewId = Annotated[str | None, typer.Option("--id", help="Else one made from the title.")]


@app.command()
def add(
    file: Source = None,
    kind: NoteKind = NoteKind.PLANNING,
    tasks: Tasks = None,
    title: Title = None,
    text: Text = None,
    share: Share = None,
    id: NewId = None,
    as_json: AsJson = False,
) -> None:
    """Add a note, or one for each file in a folder. A file that was added before updates its note.

    Example: `mimir note add --kind decision --title "Sessions live in cookies" --task login --share worker`
    """
    client, roles = session.client(), roles_named(share)
    if file and file.is_dir():
        if title or id or text is not None:
            raise Refused("A folder gives many notes, so it takes no --title, --id or --text.")
        return _add_folder(SourcedNotes(client, kind, tasks or (), roles), file, as_json)
    if file and str(file) != "-" and text is None:
        note, outcome = SourcedNotes(client, kind, tasks or (), roles).add(file, title, id)
    else:
        content = text_of(text, file) or ""
        if not (title := title or heading_of(content)):
            raise Refused("That note has no heading to take a title from: add --title.", field="title")
        new = NewNote.parse(
            {"id": id, "kind": kind, "title": title, "text": content, "sharedWith": roles or []}
        )
        note, outcome = client.note_create(new, tasks or ()), "added"
    linked = f" to {', '.join(tasks)}" if tasks and outcome == "added" else ""
    said = f"{outcome.capitalize()}{':' * (outcome == 'unchanged')} {note.kind} {note.id}{linked}."
    return report(note, f"{said}\n{_readers(note, shlex.quote(note.id))}", as_json)


@research.command("add")
def add_research(
    file: Source = None,
    tasks: Tasks = None,
    title: Title = None,
    text: Text = None,
    share: Share = None,
    id: NewId = None,
    as_json: AsJson = False,
) -> None:
    """Add research, from a file, a folder or as text. A file that was added before updates its note.

    Example: `mimir research add docs/oauth.md --task login`
    """
    add(file, NoteKind.RESEARCH, tasks, title, text, share, id, as_json)


@app.command("list")
def list_notes(
    kind: NoteKind | None = None,
    task: OfTask = None,
    only_stale: Stale = False,
    limit: Limit = None,
    after: After = None,
    as_json: AsJson = False,
) -> None:
    """List notes, oldest first.

    Example: `mimir note list --task login`
    """

    def row(note: Note) -> list[object]:
        shared = ", ".join(note.shared_with).lower()
        return [note.id, note.kind, note.title, len(note.text), shared, note.source and note.source.path]

    page = fetch(partial(session.client().notes, kind=kind, task_id=task), limit, after)
    if only_stale:
        page = Page[Note](items=list(stale(page.items)), cursor=page.cursor)
    print_page(page, as_json, ["Id", "Kind", "Title", ">Characters", "Shared with", "Source"], row)


@research.command("list")
def list_research(
    task: OfTask = None,
    only_stale: Stale = False,
    limit: Limit = None,
    after: After = None,
    as_json: AsJson = False,
) -> None:
    """List research, oldest first.

    Example: `mimir research list --task login`
    """
    list_notes(NoteKind.RESEARCH, task, only_stale, limit, after, as_json)


@app.command()
@research.command()
def show(id: NoteId, as_json: AsJson = False) -> None:
    """Print a note.

    Example: `mimir note show oauth`
    """
    note = session.client().note(id)
    report(note, f"{note.title} ({note.kind}, version {note.version})\n\n{note.text}", as_json)


@app.command()
@research.command()
def update(
    id: NoteId,
    file: Source = None,
    kind: NoteKind | None = None,
    title: Annotated[str | None, typer.Option()] = None,
    text: Text = None,
    share: Share = None,
    expected_version: Expect = None,
    as_json: AsJson = False,
) -> None:
    """Change a note. `--share ""` makes it the PM's alone again.

    Example: `mimir note update oauth docs/oauth.md --share worker --share qc`
    """
    is_file = file and str(file) != "-" and text is None
    text, source = read_source(file) if file and is_file else (text_of(text, file), None)
    patch = NotePatch.parse(
        given(kind=kind, title=title, text=text, source=source, sharedWith=roles_named(share))
    )
    note = session.client().note_update(id, patch, expected_version=expected_version)
    if file and note.is_private:
        keep_private(session.client(), file)
    report(note, f"Note {note.id} is at version {note.version}.", as_json)
    if note.kind is NoteKind.RULE or note.superseded:
        tell_outdated()


@app.command()
@research.command()
def delete(id: NoteId, expected_version: Expect = None, as_json: AsJson = False) -> None:
    """Delete a note, from every task that it informs.

    Example: `mimir note delete oauth`
    """
    report([session.client().note_delete(id, expected_version=expected_version)], f"Deleted {id}.", as_json)


def _add_folder(notes: SourcedNotes, folder: Path, as_json: bool) -> None:
    done: dict[str, list[Note]] = {"added": [], "updated": [], "unchanged": []}
    failed = []
    for file in files_in(folder):
        try:
            note, outcome = notes.add(file)
            done[outcome].append(note)
        except Refused as refusal:
            if refusal.code in (Code.NOT_FOUND, Code.FORBIDDEN):  # a task or the key, whatever the file
                raise
            failed.append({"path": file, "reason": str(refusal)})
            say(str(refusal) if str(file) in str(refusal) else f"Cannot add {file}. {refusal}")
    if not (read := [note for found in done.values() for note in found]):
        raise Refused(f"No file in {folder} could be added.")
    sizes = {name: len(found) for name, found in done.items()} | {"failed": len(failed)}
    counts = ", ".join(f"{size:,} {name}" for name, size in sizes.items() if size)
    result = {**{name: [note.id for note in found] for name, found in done.items()}, "failed": failed}
    report(result, f"Notes from {folder}: {counts}.\n{_readers(read[0], 'ID')}", as_json)


def _readers(note: Note, id: str) -> str:
    if note.kind is NoteKind.RULE:
        return "Workers and QC see it in the briefings that it binds."
    if not note.is_private:
        return "Workers and QC see it in the briefings of its tasks."
    return (
        f"Only the PM{''.join(f' and {role.lower()}' for role in note.shared_with if role != 'PM')} will see it. "
        f'For what workers and QC must follow, make a rule: `mimir rule add "TEXT"`, '
        f"or `mimir note update {id} --kind rule`."
    )
