"""What a search of tasks and notes finds."""

from pydantic import Field

from mimir.core.base.record import Record
from mimir.core.work.subgraphs import NodeKind


class SearchHit(Record):
    """A task or a note that matches."""

    kind: NodeKind
    id: str
    title: str
    excerpt: str = Field(description="The start of its text.")
