"""`mimir compose`."""

from typing import Annotated, Any

import typer

from mimir.cli.commands.briefings import Budget, print_packed
from mimir.cli.support import session
from mimir.cli.support.options import given
from mimir.cli.support.output import AsJson, print_json, print_table, say
from mimir.core.base.errors import Refused
from mimir.core.briefings.read_request import line_range
from mimir.core.compositions.composition import (
    ComposedFile,
    Composition,
    CompositionChange,
    Owner,
    OwnerKind,
    Slice,
    View,
)
from mimir.core.compositions.views import Level

app = typer.Typer(
    help="Choose the files that a task's briefing shows, and the view of each. Subtasks inherit them."
)

OwnerId = Annotated[str, typer.Argument(metavar="ID", help="A task, unless --of says otherwise.")]
Of = Annotated[OwnerKind, typer.Option("--of", help="What ID names.")]
Paths = Annotated[list[str], typer.Argument(metavar="PATH...", help="Relative to the project's root.")]
Base = Annotated[
    Level | None, typer.Option(help="What a custom view shows besides slices; `name` is nothing.")
]


def owner(id: str, kind: OwnerKind) -> Owner:
    return Owner.parse({"kind": kind, "id": id})


@app.command()
def show(id: OwnerId, of: Of = OwnerKind.TASK, as_json: AsJson = False) -> None:
    """List a composition's files, with the lines, symbols and tokens of each.

    Example: `mimir compose show 12`
    """
    print_composition(session.client().composition(owner(id, of)), as_json)


@app.command("print")
def print_text(id: OwnerId, of: Of = OwnerKind.TASK, budget: Budget = None, as_json: AsJson = False) -> None:
    """Print a composition's files in their views, within a budget.

    Example: `mimir compose print review --of conversation --budget 20000`
    """
    print_packed(session.client().composition_text(owner(id, of), budget), as_json)


@app.command()
def add(
    id: OwnerId,
    paths: Paths,
    view: Annotated[View | None, typer.Option(help="Else a view preset's, or the project's default.")] = None,
    base: Base = None,
    view_preset: Annotated[str | None, typer.Option(help="Start from this view preset.")] = None,
    of: Of = OwnerKind.TASK,
    as_json: AsJson = False,
) -> None:
    """Add files, or change their view.

    Example: `mimir compose add 12 shop/cart.py shop/tax.py --view def`
    """
    put = [given(path=path, view=view, base=base, viewPreset=view_preset) for path in paths]
    _change(id, of, as_json, put=put)


@app.command("slice")
def add_slice(
    id: OwnerId,
    path: str,
    lines: Annotated[str, typer.Argument(help="A range, such as 10-40.")],
    tag: Annotated[str, typer.Option(help="A word for it.")] = "",
    comment: Annotated[str, typer.Option(help="What the agent should know about it.")] = "",
    base: Base = None,
    remove: Annotated[bool, typer.Option("--remove", help="Remove the slice on these lines.")] = False,
    of: Of = OwnerKind.TASK,
    as_json: AsJson = False,
) -> None:
    """Always show some lines of a file. The slice follows its code when the file is edited.

    Example: `mimir compose slice 12 shop/cart.py 40-58 --tag bug --comment "Rounds too early"`
    """
    piece = Slice.parse(line_range(lines) | {"tag": tag, "comment": comment})
    if not remove:
        from mimir.client.code.indexer import Indexer

        Indexer(session.client()).refresh()  # the line numbers are those of the file on disk
        return _change(id, of, as_json, put=[given(path=path, base=base, addSlices=[piece])])
    files = session.client().composition(owner(id, of)).files
    slices = [each for file in files if file.path == path for each in file.slices]
    kept = [each for each in slices if (each.start_line, each.end_line) != (piece.start_line, piece.end_line)]
    if kept == slices:
        raise Refused(f"{path} has no slice on lines {lines}: `mimir compose show` lists where they are now.")
    return _change(id, of, as_json, put=[{"path": path, "slices": kept}])


@app.command()
def remove(id: OwnerId, paths: Paths, of: Of = OwnerKind.TASK, as_json: AsJson = False) -> None:
    """Take files out of a composition.

    Example: `mimir compose remove 12 shop/tax.py`
    """
    _change(id, of, as_json, remove=paths)


@app.command()
def move(id: OwnerId, path: str, to: str, of: Of = OwnerKind.TASK, as_json: AsJson = False) -> None:
    """Give a missing file a new path. It keeps its view and its slices.

    Example: `mimir compose move checkout shop/cart.py shop/basket.py --of preset`
    """
    _change(id, of, as_json, move=[{"path": path, "to": to}])


@app.command()
def clear(id: OwnerId, of: Of = OwnerKind.TASK, as_json: AsJson = False) -> None:
    """Take out every file that is not inherited.

    Example: `mimir compose clear 12`
    """
    _change(id, of, as_json, clear=True)


def print_composition(composition: Composition, as_json: bool) -> None:
    if as_json:
        return print_json(composition)
    if not composition.files:
        return say("It has no files.")
    rows = [[file.path, _view(file), *dict(file.size).values(), _remarks(file)] for file in composition.files]
    rows.append(["Total", "", *dict(composition.total).values(), ""])
    print_table(["Path", "View", ">Lines", ">Symbols", ">Tokens", ""], rows)
    if any(file.missing for file in composition.files):
        say(
            "Give each missing file a new path with `mimir compose move`, or drop it with `mimir compose remove`."
        )
    return None


def _change(id: str, kind: OwnerKind, as_json: bool, **edits: Any) -> None:
    print_composition(
        session.client().composition_update(owner(id, kind), CompositionChange.parse(edits)), as_json
    )


def _view(file: ComposedFile) -> str:
    if file.view is not View.CUSTOM:
        return file.view
    slices = (
        f"{it.start_line}-{it.end_line} {it.tag}".strip() + (" (lost)" if it.lost else "")
        for it in file.slices
    )
    return " + ".join([file.base, *slices])


def _remarks(file: ComposedFile) -> str:
    remarks = ["missing"] if file.missing else []
    return ", ".join([*remarks, f"from {file.inherited_from}"] if file.inherited_from else remarks)
