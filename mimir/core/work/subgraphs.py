"""The project as nodes and links, and named selections of its nodes."""

from datetime import datetime
from typing import Annotated

from pydantic import AfterValidator, ConfigDict, Field

from mimir.core.base import limits
from mimir.core.base.record import Choice, Count, Id, Record, Text, Title, distinct
from mimir.core.work.tasks import Status

NodeId = Annotated[str, Field(min_length=1, max_length=limits.PATH_CHARACTERS)]


class NodeKind(Choice):
    """What a node is. Links and subgraphs take the first four, and only `search` the rest."""

    TASK = "task"
    FILE = "file"
    NOTE = "note"
    SUBGRAPH = "subgraph"
    CODE = "code"
    ATTEMPT = "attempt"
    MEMORY = "memory"
    COMMIT = "commit"


LINKED_KINDS = (NodeKind.TASK, NodeKind.FILE, NodeKind.NOTE, NodeKind.SUBGRAPH)


def _linked(kind: NodeKind) -> NodeKind:
    if kind not in LINKED_KINDS:
        raise ValueError(f"must be one of {', '.join(LINKED_KINDS)}")
    return kind


LinkedKind = Annotated[NodeKind, AfterValidator(_linked)]


class LinkType(Choice):
    """How one node bears on another."""

    DEPENDS_ON = "DEPENDS_ON"
    SUBTASK_OF = "SUBTASK_OF"
    TOUCHES = "TOUCHES"
    INFORMED_BY = "INFORMED_BY"
    INCLUDES = "INCLUDES"


class NodeRef(Record):
    """Names a node. A file's id is its path."""

    model_config = ConfigDict(frozen=True)

    kind: LinkedKind = NodeKind.TASK
    id: NodeId


class Link(Record):
    """A link from a task, or with INCLUDES from a saved subgraph."""

    source: Id
    type: LinkType
    target: NodeId
    target_kind: LinkedKind | None = Field(
        None, description="Needed for INFORMED_BY a subgraph, and for INCLUDES anything but a task."
    )


class Node(Record):
    """A node of a subgraph. Only tasks have a status, and only in a context do they have text."""

    id: str
    kind: NodeKind
    title: str = ""
    status: Status | None = None
    description: str = ""
    requirements: str = ""
    verification_criteria: str = ""


class Edge(Record):
    """A link between two nodes of a subgraph."""

    source: str
    type: LinkType
    target: str


class Neighborhood(Record):
    """The nodes around one node, nearest first, and the links among them."""

    nodes: list[Node]
    edges: list[Edge]
    cut: bool = Field(description="Whether there were more nodes than were asked for.")


class Neighbor(Record):
    """A node one link away."""

    node: Node
    type: LinkType
    outgoing: bool = Field(description="Whether the link points at the neighbor.")


Members = Annotated[list[NodeRef], Field(max_length=limits.LINKS_PER_NODE), AfterValidator(distinct)]


class NewSubgraph(Record):
    """A selection of nodes to save. Without an id it gets one made from its title."""

    id: Id | None = None
    title: Title
    description: Text = ""
    members: Members = []


class SubgraphPatch(Record):
    """The fields of a saved subgraph to change. One that is left out stays, and null resets one."""

    title: Title | None = None
    description: Text | None = None
    members: Members | None = None


class Subgraph(NewSubgraph):
    """A named selection of nodes, which can inform tasks."""

    id: Id
    position: Count = Field(0, description="Its place in the order of creation.")
    version: Count = 0
    created_at: datetime | None = None
    updated_at: datetime | None = None
