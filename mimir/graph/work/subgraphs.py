"""Saved subgraphs, and walks through the project's nodes."""

from collections.abc import Mapping, Sequence
from typing import Any

from mimir.core.base.record import Page
from mimir.core.work.subgraphs import (
    LinkType,
    Neighbor,
    Neighborhood,
    NewSubgraph,
    Node,
    NodeKind,
    NodeRef,
    Subgraph,
)
from mimir.graph.db import properties
from mimir.graph.db.connection import Row
from mimir.graph.db.transaction import Graph, Transaction, check_version, decoded, not_found, page
from mimir.graph.work import files, notes


async def find(graph: Graph, ids: Sequence[str]) -> list[Subgraph]:
    return [Subgraph.model_validate(row) for row in await graph.values("work/subgraphs/get", ids=list(ids))]


async def get(graph: Graph, id: str) -> Subgraph:
    if found := await find(graph, [id]):
        return found[0]
    raise not_found("subgraph", id, graph.project)


async def listed(graph: Graph, first: int, after: str | None) -> Page[Subgraph]:
    rows = await graph.values("work/subgraphs/list", after=int(after or 0), limit=first + 1)
    return page([Subgraph.model_validate(row) for row in rows], first, lambda subgraph: subgraph.position)


async def create(tx: Transaction, new: NewSubgraph) -> str:
    id = await notes.new_id(tx, "subgraph", new.id, new.title)
    (position,) = tx.positions([0])
    await _store(tx, "subgraph_created", Subgraph(**dict(new) | {"id": id}, position=position, version=1))
    return id


async def update(
    tx: Transaction, id: str, changes: Mapping[str, Any], expected_version: int | None = None
) -> None:
    before = await get(tx, id)
    check_version("subgraph", id, before.version, expected_version)
    after = before.patched({**changes, "version": before.version + 1, "updated_at": None})
    await _store(tx, "subgraph_updated", after)
    await files.prune(tx, _paths(before))


async def delete(tx: Transaction, id: str, expected_version: int | None = None) -> None:
    subgraph = await get(tx, id)
    check_version("subgraph", id, subgraph.version, expected_version)
    await tx.run("work/subgraphs/delete", id=id)
    await files.prune(tx, _paths(subgraph))
    tx.emit("subgraph_deleted", subject=id)


async def save(tx: Transaction, subgraphs: Sequence[Subgraph]) -> None:
    await tx.run("work/subgraphs/save", rows=[properties.of_subgraph(subgraph) for subgraph in subgraphs])


async def set_members(tx: Transaction, subgraph: Subgraph) -> list[NodeRef]:
    """Link a saved subgraph to its members, and return those that do not exist."""
    await files.add(tx, _paths(subgraph))
    members = [member.dump() for member in subgraph.members]
    found = set(
        map(
            NodeRef.model_validate,
            await tx.values("work/subgraphs/set_members", id=subgraph.id, members=members),
        )
    )
    return [member for member in subgraph.members if member not in found]


async def neighbors(
    graph: Graph, node: NodeRef, type: LinkType | None, first: int, after: str | None
) -> Page[Neighbor]:
    await _node(graph, node)
    skip = int(after or 0)
    rows = await graph.run(
        "work/subgraphs/neighbors", refs=[node.dump()], type=type, skip=skip, limit=first + 1
    )
    found = [Neighbor.model_validate(row | {"node": decoded(row["node"])}) for row in rows]
    return page(found, first, lambda _: skip + first)


async def neighborhood(graph: Graph, node: NodeRef, depth: int, max_nodes: int) -> Neighborhood:
    nodes = frontier = [await _node(graph, node)]
    for _ in range(depth):
        seen = [f"{found['kind']}/{found['id']}" for found in nodes]
        frontier = await graph.values(
            "work/subgraphs/beyond", refs=frontier, seen=seen, limit=max_nodes + 1 - len(nodes)
        )
        nodes = nodes + frontier
        if not frontier or len(nodes) > max_nodes:
            break
    shown = nodes[:max_nodes]
    edges = await graph.run("work/subgraphs/edges", refs=shown)
    return Neighborhood.model_validate(
        {
            "nodes": [Node.model_validate(decoded(row)) for row in shown],
            "edges": edges,
            "cut": len(nodes) > max_nodes,
        }
    )


async def _node(graph: Graph, node: NodeRef) -> Row:
    for row in await graph.run("work/subgraphs/nodes", refs=[node.dump()]):
        return dict(row["node"])
    raise not_found(node.kind, node.id, graph.project, "node")


async def _store(tx: Transaction, event: str, subgraph: Subgraph) -> None:
    await save(tx, [subgraph])
    for missing in await set_members(tx, subgraph):
        raise not_found(missing.kind, missing.id, tx.project, "members")
    tx.emit(event, subject=subgraph.id)


def _paths(subgraph: Subgraph) -> list[str]:
    return [member.id for member in subgraph.members if member.kind is NodeKind.FILE]
