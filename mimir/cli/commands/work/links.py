"""`mimir link`."""

from functools import partial
from typing import Annotated

import typer

from mimir.cli.support import session
from mimir.cli.support.options import After, Limit, fetch, print_page
from mimir.cli.support.output import AsJson, report
from mimir.core.work.subgraphs import LINKED_KINDS, Link, LinkType, Neighbor, NodeKind, NodeRef

app = typer.Typer(help="The links between tasks, files, notes and saved subgraphs.")

Type = Annotated[str, typer.Argument(help="depends-on, subtask-of, touches, informed-by or includes.")]
NodeName = Annotated[str, typer.Argument(help="A task's id, or file:PATH, note:ID or subgraph:ID.")]


def node_named(name: str) -> NodeRef:
    kind, id = _split(name)
    return NodeRef.parse({"kind": kind or NodeKind.TASK, "id": id})


@app.command()
def add(source: str, type: Type, target: str, as_json: AsJson = False) -> None:
    """Add a link. Where the target's kind is not the usual one, write `subgraph:ID`, `note:ID` or `file:PATH`.

    Example: `mimir link add login depends-on users`
    """
    link = session.client().link_create(_link(source, type, target))
    report(link, f"Linked {link.source} {link.type} {link.target}.", as_json)


@app.command()
def delete(source: str, type: Type, target: str, as_json: AsJson = False) -> None:
    """Remove a link.

    Example: `mimir link delete login informed-by oauth`
    """
    link = session.client().link_delete(_link(source, type, target))
    report(link, f"Removed {link.source} {link.type} {link.target}.", as_json)


@app.command("list")
def list_links(
    node: NodeName,
    type: Annotated[LinkType | None, typer.Option(case_sensitive=False)] = None,
    limit: Limit = None,
    after: After = None,
    as_json: AsJson = False,
) -> None:
    """List a node's neighbours.

    Example: `mimir link list file:src/app.py`
    """

    def row(it: Neighbor) -> list[object]:
        return [f"{it.type} ->" if it.outgoing else f"<- {it.type}", it.node.kind, it.node.id, it.node.title]

    page = fetch(partial(session.client().neighbors, node_named(node), type=type), limit, after)
    print_page(page, as_json, ["Link", "Kind", "Id", "Title"], row)


def _link(source: str, type: str, target: str) -> Link:
    kind, id = _split(target)
    return Link.parse({"source": source, "type": type, "target": id, "targetKind": kind})


def _split(name: str) -> tuple[str | None, str]:
    kind, colon, id = name.partition(":")
    return (kind, id) if colon and kind in LINKED_KINDS else (None, name)
