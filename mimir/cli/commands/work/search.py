"""`mimir search`."""

from functools import partial
from typing import Annotated

import typer

from mimir.cli.support import session
from mimir.cli.support.options import After, fetch, print_page
from mimir.cli.support.output import AsJson, say
from mimir.core.text.formatting import one_line, printable
from mimir.core.work.search import CODE_HITS, SearchKind
from mimir.core.work.subgraphs import NodeKind


def search(
    words: Annotated[list[str], typer.Argument(metavar="WORD...")],
    kind: Annotated[SearchKind | None, typer.Option(help="What to search; else tasks and notes.")] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, help=f"List at most this many; else 20, or {CODE_HITS} of code.")
    ] = None,
    after: After = None,
    as_json: AsJson = False,
) -> None:
    """Find things by their words, best first. A hit in code is a whole definition, with its line numbers.

    An attempt is found by its feedback and by the paths that it changed.

    Example: `mimir search store.py --kind attempt`
    """
    find = partial(session.client().search, " ".join(words), kind=NodeKind(kind) if kind else None)
    page = fetch(find, limit or (CODE_HITS if kind == "code" else 20), after)
    if kind == "code" and page.items and not as_json:
        print(printable("\n\n".join(f"{hit.id} {hit.title}\n{hit.excerpt}" for hit in page.items)))
        if page.cursor:
            say(f"There are more: add --after {page.cursor}")
    elif kind in (None, "task", "note"):
        print_page(page, as_json, ["Kind", "Id", "Title"], lambda hit: [hit.kind, hit.id, hit.title])
    else:
        headers = ["Id", "Task", "Title", "Text"]
        print_page(
            page, as_json, headers, lambda hit: [hit.id, hit.task_id, hit.title, one_line(hit.excerpt)]
        )
