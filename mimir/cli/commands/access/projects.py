"""`mimir project`."""

import sys
from typing import Annotated

import typer

from mimir.cli.support import session
from mimir.cli.support.options import After, Expect, Limit, MetadataJson, fetch, given, json_of, print_page
from mimir.cli.support.output import AsJson, record_text, report
from mimir.core.access.projects import ProjectPatch, ProjectSettings
from mimir.core.base.errors import Refused
from mimir.core.compositions.composition import View
from mimir.core.contexts.scopes import without_empty

app = typer.Typer(
    help="Projects. `--project`, MIMIR_PROJECT or mimir.toml chooses the one that commands act on."
)

Text = Annotated[str | None, typer.Option()]


@app.command()
def add(name: str, title: Text = None, description: Text = None, as_json: AsJson = False) -> None:
    """Make a project. Adding or importing a task makes one too.

    Example: `mimir project add shop --title "The web shop"`
    """
    settings = ProjectSettings.parse({"title": title or "", "description": description or ""})
    report(session.client(project=name).project_create(settings), f"Added project {name}.", as_json)


@app.command("list")
def list_projects(limit: Limit = None, after: After = None, as_json: AsJson = False) -> None:
    """List the projects.

    Example: `mimir project list`
    """
    page = fetch(session.client().projects, limit, after)
    print_page(
        page,
        as_json,
        ["Id", "Title", "Made"],
        lambda it: [it.id, it.title, f"{it.created_at.astimezone():%F}"],
    )


@app.command()
def show(as_json: AsJson = False) -> None:
    """Show the project's settings.

    Example: `mimir --project shop project show`
    """
    project = session.client().project()
    report(
        project,
        record_text({"id": project.id} | without_empty(project.patched({"fingerprints": None}))),
        as_json,
    )


@app.command()
def update(
    title: Text = None,
    description: Text = None,
    review: Annotated[bool | None, typer.Option(help="Whether a submission needs a verdict.")] = None,
    approve_merges: Annotated[
        bool | None, typer.Option(help="Whether a passed change waits for approval.")
    ] = None,
    allow_file_overlap: Annotated[
        bool | None, typer.Option(help="Whether tasks may share a file at once.")
    ] = None,
    default_view: Annotated[View | None, typer.Option(help="How a newly composed file is shown.")] = None,
    private_files: Annotated[
        list[str] | None,
        typer.Option(
            "--private-file", help='A file for the index to skip, in place of the list; "" empties it.'
        ),
    ] = None,
    metadata: MetadataJson = None,
    expected_version: Expect = None,
    as_json: AsJson = False,
) -> None:
    """Change the project's settings.

    Example: `mimir project update --no-review`
    """
    rules = given(
        review=review,
        approveMerges=approve_merges,
        allowFileOverlap=allow_file_overlap,
        defaultView=default_view,
        privateFiles=private_files,
    )
    texts = given(title=title, description=description, metadata=json_of(metadata, "--metadata"))
    project = session.client().project_update(
        ProjectPatch.parse(rules | texts), expected_version=expected_version
    )
    report(project, f"Project {project.id} is at version {project.version}.", as_json)


@app.command()
def delete(
    name: str,
    yes: Annotated[bool, typer.Option("--yes", help="Ask nothing.")] = False,
    as_json: AsJson = False,
) -> None:
    """Delete a project for good, with its keys and all that it holds.

    Example: `mimir project delete shop`
    """
    client = session.client(project=name)
    client.project()
    if not yes:
        if not sys.stdin.isatty():
            raise Refused(f"Deleting {name!r} cannot be undone: add --yes.")
        typer.confirm(f"Delete {name} and its {client.progress().total:,} tasks?", abort=True, err=True)
    report(client.project_delete(name), f"Deleted project {name}.", as_json)
