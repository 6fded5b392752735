"""`mimir blame`."""

from typing import Annotated

import typer

from mimir.cli.support import session
from mimir.cli.support.output import AsJson, report
from mimir.client.history.blame import blame as blame_line
from mimir.core.base.errors import Refused
from mimir.core.history.blame import blame_text


def blame(
    place: Annotated[str, typer.Argument(metavar="PATH:LINE")],
    revision: Annotated[
        str | None, typer.Option("--rev", help="Read the file at this commit or branch; else as it is here.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Say why a line is there: its commit, the task behind it, and that task's requirements, verdicts and notes.

    Example: `mimir blame src/cart.py:42 --rev mimir/work`
    """
    path, _, line = place.rpartition(":")
    if not (path and line.isascii() and line.isdigit() and len(line) < 10 and int(line)):
        raise Refused(f"Give a path and a line from 1 up, as in `src/cart.py:42`, not {place!r}.")
    found = blame_line(session.client(), path, int(line), revision)
    report(found, blame_text(found), as_json)
