"""`mimir search`."""

from functools import partial
from typing import Annotated, Literal

import typer

from mimir.cli.support import session
from mimir.cli.support.options import After, fetch, print_page
from mimir.cli.support.output import AsJson
from mimir.core.work.subgraphs import NodeKind


def search(
    words: Annotated[list[str], typer.Argument(metavar="WORD...")],
    kind: Annotated[Literal["task", "note"] | None, typer.Option()] = None,
    limit: Annotated[int, typer.Option(min=1, help="List at most this many.")] = 20,
    after: After = None,
    as_json: AsJson = False,
) -> None:
    """Find tasks and notes by their words, best first.

    Example: `mimir search oauth token --kind note`
    """
    find = partial(session.client().search, " ".join(words), kind=NodeKind(kind) if kind else None)
    print_page(
        fetch(find, limit, after), as_json, ["Kind", "Id", "Title"], lambda hit: [hit.kind, hit.id, hit.title]
    )
