"""`mimir subgraph`."""

from typing import Annotated

import typer

from mimir.cli.commands.work.links import NodeName, node_named
from mimir.cli.support import session
from mimir.cli.support.options import After, Expect, Limit, fetch, given, print_page
from mimir.cli.support.output import AsJson, report
from mimir.core.work.subgraphs import NewSubgraph, SubgraphPatch

app = typer.Typer(help="Walk the graph, and save selections of it to inform tasks.")

SubgraphId = Annotated[str, typer.Argument(metavar="ID")]
Members = Annotated[list[str] | None, typer.Argument(help="Task ids, or file:PATH, note:ID or subgraph:ID.")]
Text = Annotated[str | None, typer.Option()]


@app.command()
def around(
    node: NodeName,
    depth: Annotated[int, typer.Option(help="How many links to follow.")] = 2,
    max_nodes: Annotated[int, typer.Option()] = 200,
    as_json: AsJson = False,
) -> None:
    """Show what lies around a node, nearest first.

    Example: `mimir subgraph around login --depth 3`
    """
    found = session.client().neighborhood(node_named(node), depth=depth, max_nodes=max_nodes)
    lines = [f"{it.kind}:{it.id}  {it.title}".rstrip() for it in found.nodes]
    lines += ["", *(f"{edge.source} {edge.type} {edge.target}" for edge in found.edges)]
    report(found, "\n".join(lines + ["", "There are more: raise --max-nodes."] * found.cut), as_json)


@app.command()
def add(
    title: Annotated[str, typer.Option()],
    members: Members = None,
    id: Annotated[str | None, typer.Option(help="Else one made from the title.")] = None,
    description: Annotated[str, typer.Option()] = "",
    as_json: AsJson = False,
) -> None:
    """Save a selection of nodes. `mimir link add TASK informed-by subgraph:ID` attaches it to a task.

    Example: `mimir subgraph add --title "Sign-in" login note:oauth file:app/login.py`
    """
    fields = {
        "id": id,
        "title": title,
        "description": description,
        "members": list(map(node_named, members or ())),
    }
    subgraph = session.client().subgraph_create(NewSubgraph.parse(fields))
    report(subgraph, f"Added subgraph {subgraph.id}.", as_json)


@app.command("list")
def list_subgraphs(limit: Limit = None, after: After = None, as_json: AsJson = False) -> None:
    """List the saved subgraphs.

    Example: `mimir subgraph list`
    """
    page = fetch(session.client().subgraphs, limit, after)
    print_page(page, as_json, ["Id", "Title", ">Members"], lambda it: [it.id, it.title, len(it.members)])


@app.command()
def show(id: SubgraphId, as_json: AsJson = False) -> None:
    """Show a saved subgraph.

    Example: `mimir subgraph show sign-in`
    """
    subgraph = session.client().subgraph(id)
    lines = [subgraph.title, subgraph.description, *(f"  {it.kind}:{it.id}" for it in subgraph.members)]
    report(subgraph, "\n".join(filter(None, lines)), as_json)


@app.command()
def update(
    id: SubgraphId,
    members: Members = None,
    title: Text = None,
    description: Text = None,
    expected_version: Expect = None,
    as_json: AsJson = False,
) -> None:
    """Change a saved subgraph. Members that are given replace the old ones.

    Example: `mimir subgraph update sign-in --title "Accounts"`
    """
    nodes = list(map(node_named, members)) if members else None
    patch = SubgraphPatch.parse(given(title=title, description=description, members=nodes))
    subgraph = session.client().subgraph_update(id, patch, expected_version=expected_version)
    report(subgraph, f"Subgraph {id} is at version {subgraph.version}.", as_json)


@app.command()
def delete(id: SubgraphId, expected_version: Expect = None, as_json: AsJson = False) -> None:
    """Delete a saved subgraph. Its members stay.

    Example: `mimir subgraph delete sign-in`
    """
    report(
        [session.client().subgraph_delete(id, expected_version=expected_version)], f"Deleted {id}.", as_json
    )
