"""What a search finds."""

from typing import Literal

from pydantic import Field

from mimir.core.base.record import Record
from mimir.core.work.subgraphs import NodeKind

SearchKind = Literal["task", "note", "code", "attempt", "memory", "commit"]

CODE_HITS = 5  # how many a command or a tool shows unless told, since each is a whole definition


class SearchHit(Record):
    """Something that matches."""

    kind: NodeKind
    id: str = Field(description="For code, PATH:START-END. For an attempt, TASK#NUMBER.")
    title: str
    excerpt: str = Field(description="The start of its text. For code, the definition with its line numbers.")
    task_id: str | None = Field(None, description="The task of an attempt, a commit or a memory.")
    path: str | None = None
    start_line: int | None = None
    end_line: int | None = None
