"""Links, walks through the graph, and saved subgraphs."""

from typing import Annotated

from pydantic import Field

from mimir.api.schema.fields import mutation, query
from mimir.core.access.roles import PLANNERS
from mimir.core.base import limits
from mimir.core.base.record import Count, Cursor, Id, Page, PageSize
from mimir.core.work.subgraphs import (
    Link,
    LinkType,
    Neighbor,
    Neighborhood,
    NewSubgraph,
    NodeRef,
    Subgraph,
    SubgraphPatch,
)
from mimir.graph.db.transaction import Graph, Transaction
from mimir.graph.work import links
from mimir.graph.work import subgraphs as store


@query(PLANNERS)
async def neighbors(
    graph: Graph,
    node: NodeRef,
    type: LinkType | None = None,
    first: PageSize = 50,
    after: Cursor | None = None,
) -> Page[Neighbor]:
    """The nodes one link from a node."""
    return await store.neighbors(graph, node, type, first, after)


@query(PLANNERS)
async def neighborhood(
    graph: Graph,
    node: NodeRef,
    depth: Annotated[int, Field(ge=0, le=limits.SUBGRAPH_DEPTH)] = 2,
    max_nodes: Annotated[int, Field(ge=1, le=limits.SUBGRAPH_NODES)] = 200,
) -> Neighborhood:
    """The subgraph within `depth` links of a node."""
    return await store.neighborhood(graph, node, depth, max_nodes)


@query(PLANNERS)
async def subgraph(graph: Graph, id: Id) -> Subgraph:
    """One saved subgraph."""
    return await store.get(graph, id)


@query(PLANNERS)
async def subgraphs(graph: Graph, first: PageSize = 50, after: Cursor | None = None) -> Page[Subgraph]:
    """The saved subgraphs, oldest first."""
    return await store.listed(graph, first, after)


@mutation(PLANNERS)
async def link_create(tx: Transaction, link: Link) -> Link:
    """Add a link. One that would close a cycle is refused with the path."""
    await links.create(tx, link)
    return link


@mutation(PLANNERS)
async def link_delete(tx: Transaction, link: Link) -> Link:
    """Remove a link."""
    await links.delete(tx, link)
    return link


@mutation(PLANNERS)
async def subgraph_create(tx: Transaction, subgraph: NewSubgraph) -> Subgraph:
    """Save a selection of nodes."""
    return await store.get(tx, await store.create(tx, subgraph))


@mutation(PLANNERS)
async def subgraph_update(
    tx: Transaction, id: Id, patch: SubgraphPatch, expected_version: Count | None = None
) -> Subgraph:
    """Change a saved subgraph."""
    await store.update(tx, id, patch.given(), expected_version)
    return await store.get(tx, id)


@mutation(PLANNERS)
async def subgraph_delete(tx: Transaction, id: Id, expected_version: Count | None = None) -> str:
    """Delete a saved subgraph. Its members stay."""
    await store.delete(tx, id, expected_version)
    return id
