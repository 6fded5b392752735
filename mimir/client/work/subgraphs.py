"""Links, walks through the graph, and saved subgraphs."""

from mimir.client.transport.operations import Call, operation
from mimir.core.base.record import Page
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


class SubgraphOperations:
    @operation
    def neighbors(
        self,
        node: NodeRef,
        *,
        type: LinkType | None = None,
        first: int | None = None,
        after: str | None = None,
    ) -> Call[Page[Neighbor]]:
        return Call("neighbors", Page[Neighbor], node=node, type=type, first=first, after=after)

    @operation
    def neighborhood(
        self, node: NodeRef, *, depth: int | None = None, max_nodes: int | None = None
    ) -> Call[Neighborhood]:
        return Call("neighborhood", Neighborhood, node=node, depth=depth, max_nodes=max_nodes)

    @operation
    def subgraph(self, id: str) -> Call[Subgraph]:
        return Call("subgraph", Subgraph, id=id)

    @operation
    def subgraphs(self, *, first: int | None = None, after: str | None = None) -> Call[Page[Subgraph]]:
        return Call("subgraphs", Page[Subgraph], first=first, after=after)

    @operation
    def link_create(self, link: Link) -> Call[Link]:
        return Call("linkCreate", Link, link=link)

    @operation
    def link_delete(self, link: Link) -> Call[Link]:
        return Call("linkDelete", Link, link=link)

    @operation
    def subgraph_create(self, subgraph: NewSubgraph) -> Call[Subgraph]:
        return Call("subgraphCreate", Subgraph, subgraph=subgraph)

    @operation
    def subgraph_update(
        self, id: str, patch: SubgraphPatch, *, expected_version: int | None = None
    ) -> Call[Subgraph]:
        return Call("subgraphUpdate", Subgraph, id=id, patch=patch, expected_version=expected_version)

    @operation
    def subgraph_delete(self, id: str, *, expected_version: int | None = None) -> Call[str]:
        return Call("subgraphDelete", str, id=id, expected_version=expected_version)
