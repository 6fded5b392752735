"""`mimir note`, and `mimir research`, which is the same for research alone."""

import re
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
from mimir.cli.support.output import AsJson, report
from mimir.client.code.private_files import keep_private
from mimir.core.base.errors import Refused
from mimir.core.work.notes import NewNote, Note, NoteKind, NotePatch

app = typer.Typer(help="Research, planning notes and decisions. Only the PM sees one until it is shared.")
research = typer.Typer(help="The notes that are research.")

NoteId = Annotated[str, typer.Argument(metavar="ID")]
Source = Annotated[Path | None, typer.Argument(help="A Markdown or text file, or - for standard input.")]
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
    """Add a note.

    Example: `mimir note add --kind decision --title "Sessions live in cookies" --task login --share worker`
    """
    content = text_of(text, file) or ""
    fields = {"id": id, "kind": kind, "title": title or _title(content, file), "text": content}
    note = session.client().note_create(
        NewNote.parse(fields | {"sharedWith": roles_named(share) or []}), tasks or ()
    )
    if file and note.is_private:
        keep_private(session.client(), file)
    report(note, f"Added {note.kind} {note.id}" + (f" to {', '.join(tasks)}." if tasks else "."), as_json)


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
    """Add research, from a file or as text.

    Example: `mimir research add docs/oauth.md --task login`
    """
    add(file, NoteKind.RESEARCH, tasks, title, text, share, id, as_json)


@app.command("list")
def list_notes(
    kind: NoteKind | None = None,
    task: OfTask = None,
    limit: Limit = None,
    after: After = None,
    as_json: AsJson = False,
) -> None:
    """List notes, oldest first.

    Example: `mimir note list --task login`
    """

    def row(note: Note) -> list[object]:
        return [note.id, note.kind, note.title, len(note.text), ", ".join(note.shared_with).lower()]

    page = fetch(partial(session.client().notes, kind=kind, task_id=task), limit, after)
    print_page(page, as_json, ["Id", "Kind", "Title", ">Characters", "Shared with"], row)


@research.command("list")
def list_research(
    task: OfTask = None, limit: Limit = None, after: After = None, as_json: AsJson = False
) -> None:
    """List research, oldest first.

    Example: `mimir research list --task login`
    """
    list_notes(NoteKind.RESEARCH, task, limit, after, as_json)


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
    patch = NotePatch.parse(
        given(kind=kind, title=title, text=text_of(text, file), sharedWith=roles_named(share))
    )
    note = session.client().note_update(id, patch, expected_version=expected_version)
    if file and note.is_private:
        keep_private(session.client(), file)
    report(note, f"Note {note.id} is at version {note.version}.", as_json)


@app.command()
@research.command()
def delete(id: NoteId, expected_version: Expect = None, as_json: AsJson = False) -> None:
    """Delete a note, from every task that it informs.

    Example: `mimir note delete oauth`
    """
    report([session.client().note_delete(id, expected_version=expected_version)], f"Deleted {id}.", as_json)


def _title(text: str, file: Path | None) -> str:
    prose = re.sub(
        r"(?ms)^(```|~~~|\A---$).*?(^\1|\Z)", "", text
    )  # a comment in code or front matter is no heading
    if heading := re.search(
        r"(?m)^ {0,3}#{1,6}[ \t]+(\S.*?)(?: +#+)?[ \t]*$|^(\S.*?)[ \t]*\n=+[ \t]*$", prose
    ):
        return heading[1] or heading[2]
    if file is None or str(file) == "-":
        raise Refused("That note has no heading to take a title from: add --title.", field="title")
    return file.stem
