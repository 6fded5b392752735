"""`mimir file`."""

from functools import partial
from typing import Annotated

import typer

from mimir.cli.support import session
from mimir.cli.support.options import After, Limit, fetch, print_page
from mimir.cli.support.output import AsJson, report

app = typer.Typer(help="The paths that the project knows. A task's files are added for you.")


@app.command()
def add(path: str, as_json: AsJson = False) -> None:
    """Add a path that stays whether or not a task touches it.

    Example: `mimir file add src/app.py`
    """
    file = session.client().file_create(path)
    report(file, f"Added {file.path}.", as_json)


@app.command("list")
def list_files(
    contains: Annotated[str, typer.Option(help="Only paths that hold this text.")] = "",
    limit: Limit = None,
    after: After = None,
    as_json: AsJson = False,
) -> None:
    """List paths.

    Example: `mimir file list --contains tests/`
    """
    page = fetch(partial(session.client().files, contains=contains), limit, after)
    print_page(page, as_json, ["Path", ">Tasks"], lambda file: [file.path, file.task_count])


@app.command()
def show(path: str, as_json: AsJson = False) -> None:
    """Say how many tasks touch a path. `mimir task list --file` lists them.

    Example: `mimir file show src/app.py`
    """
    file = session.client().file(path)
    report(file, f"Tasks that touch {file.path}: {file.task_count}", as_json)


@app.command()
def move(path: str, new_path: str, as_json: AsJson = False) -> None:
    """Change a path for every task that touches it. Nothing moves on disk.

    Example: `mimir file move app.py src/app.py`
    """
    file = session.client().file_move(path, new_path)
    report(file, f"{path} is now {file.path}.", as_json)


@app.command()
def delete(path: str, as_json: AsJson = False) -> None:
    """Forget a path, for every task that touches it. Nothing is deleted on disk.

    Example: `mimir file delete src/old.py`
    """
    report([session.client().file_delete(path)], f"Forgot {path}.", as_json)
