"""`mimir browser`: the graph in Neo4j Browser."""

import shlex
import webbrowser
from typing import Annotated

import typer

from mimir.cli.support import session
from mimir.cli.support.output import AsJson, report
from mimir.core.base.errors import Refused
from mimir.core.base.settings import DEFAULT_PROJECT
from mimir.local.neo4j import browser as saved
from mimir.local.server.local_server import LocalServer


def browser(
    query: Annotated[saved.SavedQuery, typer.Argument(help="The saved query.")] = saved.SavedQuery.TASKS,
    task: Annotated[
        str | None, typer.Option(help="The task for `roles` (else the first) or `reduction`.")
    ] = None,
    path: Annotated[str | None, typer.Option(help="The file for `blame` or `impact`.")] = None,
    symbol: Annotated[str | None, typer.Option(help="Only this definition in that file.")] = None,
    launch: Annotated[
        bool, typer.Option("--open/--no-open", help="Open it, or only say where it is.")
    ] = True,
    only_query: Annotated[
        bool, typer.Option("--cypher", help="Print the query, to paste elsewhere.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Open Neo4j Browser with a saved query in its editor, and say how to sign in.

    Example: `mimir browser roles --task 7`
    """
    settings = session.settings()
    text = saved.cypher(query, settings.project or DEFAULT_PROJECT, task, path, symbol)
    if only_query:
        return report({"cypher": text}, text, as_json)
    if settings.url or settings.neo4j_uri:
        raise Refused(
            f"This Neo4j is not one that Mimir runs: open its own Browser, and paste `mimir browser {query} --cypher`."
        )
    server = LocalServer(settings)
    server.keep_up()  # Browser talks to Neo4j alone, so the server would think itself unused
    database = server.database
    assert database.ports
    url = saved.link(database.ports, text)
    opened = launch and not as_json and webbrowser.open(url)
    page = url.partition("?")[0]
    lines = [
        f"Opened {page} with the query in its editor."
        if opened
        else f"Open {page} and paste the query that `mimir browser {query} --cypher` prints.",
        "Sign in as neo4j, with the password that this prints:",
        f"  cat {shlex.quote(str(database.password_file))}",
        "Write only through Mimir, which keeps sizes and queues in step.",
    ]
    result = {"url": url, "uri": database.ports.uri, "user": "neo4j", "passwordFile": database.password_file}
    return report(result, "\n".join(lines), as_json)
