"""`mimir preset`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from mimir.cli.commands.compositions.compose import Base, Of, OwnerId, owner, print_composition
from mimir.cli.support import session
from mimir.cli.support.options import After, Limit, fetch, given, print_page
from mimir.cli.support.output import AsJson, report, say
from mimir.core.base.errors import Refused
from mimir.core.briefings.read_request import line_range
from mimir.core.compositions.composition import OwnerKind, View
from mimir.core.compositions.presets import FILE_NAME, OnMissing, ViewPreset, merged_toml
from mimir.core.text.decoding import read_text
from mimir.local.files import link_target, replace_text

app = typer.Typer(help="Saved compositions. Show or edit one with `mimir compose ... --of preset`.")
views = typer.Typer(help="Named views for types of file.")
app.add_typer(views, name="view", no_args_is_help=True)

File = Annotated[
    Path, typer.Argument(help=f"Else {FILE_NAME}; - is standard input or output.", show_default=False)
]


@app.command("list")
def list_presets(limit: Limit = None, after: After = None, as_json: AsJson = False) -> None:
    """List the context presets.

    Example: `mimir preset list`
    """
    page = fetch(session.client().presets, limit, after)
    headers = ["Name", ">Files", ">Missing", "Description"]
    print_page(page, as_json, headers, lambda it: [it.name, len(it.files), len(it.missing), it.description])


@app.command()
def save(
    name: str,
    id: OwnerId,
    description: Annotated[str | None, typer.Option(help="What it is for.")] = None,
    missing: Annotated[
        OnMissing | None, typer.Option(help="What to do about missing files; else ask.")
    ] = None,
    of: Of = OwnerKind.TASK,
    as_json: AsJson = False,
) -> None:
    """Save a copy of a composition under a name.

    Example: `mimir preset save checkout 12`
    """
    client, source = session.client(), owner(id, of)
    if missing is None and (gone := [file.path for file in client.composition(source).files if file.missing]):
        warning = f"Missing from the whitelist: {', '.join(gone)}."
        if not sys.stdin.isatty():
            raise Refused(f"{warning} Add `--missing leave_out` or `--missing keep`.", field="missing")
        say(warning)
        missing = OnMissing.LEAVE_OUT if typer.confirm("Leave them out?", True, err=True) else OnMissing.KEEP
    preset = client.preset_save(name, source, description=description, missing=missing)
    report(preset, f"Saved {preset.name}. Files: {len(preset.files)}.", as_json)


@app.command()
def load(name: str, id: OwnerId, of: Of = OwnerKind.TASK, as_json: AsJson = False) -> None:
    """Replace a composition with a copy of a preset.

    Example: `mimir preset load checkout 15`
    """
    print_composition(session.client().preset_load(name, owner(id, of)), as_json)


@app.command()
def delete(name: str, as_json: AsJson = False) -> None:
    """Delete a context preset.

    Example: `mimir preset delete checkout`
    """
    report([session.client().preset_delete(name)], f"Deleted {name}.", as_json)


@app.command()
def export(file: File = Path(FILE_NAME), as_json: AsJson = False) -> None:
    """Write every preset to a TOML file, to commit with the code. Its comments and its other presets stay.

    Example: `mimir preset export`
    """
    text = session.client().preset_export()
    if not text:
        raise Refused("The project has no presets, so nothing was written: `mimir preset save` makes one.")
    if str(file) == "-":
        return report({"toml": text}, text.rstrip("\n"), as_json)
    earlier = read_text(file) if link_target(file).exists() else ""
    try:
        text, kept, changed = merged_toml(earlier, text)
    except Refused as refusal:
        raise Refused(f"{file} was left as it is. {refusal}") from None
    replace_text(file, text)
    lines = [f"Wrote {file}."]
    lines += [f"Changed in it: {', '.join(changed)}."] if changed else []
    lines += [f"Kept, though the project lacks them: {', '.join(kept)}."] if kept else []
    return report({"path": str(file), "changed": changed, "kept": kept}, "\n".join(lines), as_json)


@app.command("import")
def import_presets(file: File = Path(FILE_NAME), as_json: AsJson = False) -> None:
    """Read presets from a TOML file, each in place of any of the same name.

    Example: `mimir preset import`
    """
    found = session.client().preset_import(read_text(file))
    names = ", ".join([it.name for it in found.presets] + [it.name for it in found.view_presets])
    report(found, f"Imported {names or 'nothing'}.", as_json)


@views.command("list")
def list_views(limit: Limit = None, after: After = None, as_json: AsJson = False) -> None:
    """List the view presets.

    Example: `mimir preset view list`
    """

    def row(preset: ViewPreset) -> list[object]:
        slices = ", ".join(f"{each.start_line}-{each.end_line}" for each in preset.slices)
        return [preset.name, preset.pattern, preset.view, slices]

    print_page(
        fetch(session.client().view_presets, limit, after),
        as_json,
        ["Name", "Pattern", "View", "Slices"],
        row,
    )


@views.command("save")
def save_view(
    name: str,
    pattern: Annotated[str | None, typer.Option(help="Make it the default for files that match.")] = None,
    view: Annotated[View | None, typer.Option(help="Else custom with slices, or full without.")] = None,
    base: Base = None,
    slices: Annotated[
        list[str] | None, typer.Option("--slice", help="A range, such as 1-20. Repeatable.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Make or replace a view preset.

    Example: `mimir preset view save python --pattern "*.py" --base def --slice 1-20`
    """
    view = view or (View.CUSTOM if slices or base else View.FULL)
    fields = given(
        name=name, pattern=pattern, view=view, base=base, slices=list(map(line_range, slices or ()))
    )
    report(session.client().view_preset_save(ViewPreset.parse(fields)), f"Saved {name}.", as_json)


@views.command("delete")
def delete_view(name: str, as_json: AsJson = False) -> None:
    """Delete a view preset.

    Example: `mimir preset view delete python`
    """
    report([session.client().view_preset_delete(name)], f"Deleted {name}.", as_json)
