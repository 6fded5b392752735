"""Notes: research, planning notes and decisions, each shared by any number of tasks."""

from datetime import datetime

from pydantic import Field

from mimir.core.access.roles import AgentType
from mimir.core.base.record import Choice, Count, Id, Metadata, Record, Text, Title


class NoteKind(Choice):
    """Which list of the PM's context a note appears in."""

    RESEARCH = "research"
    PLANNING = "planning"
    DECISION = "decision"


class NewNote(Record):
    """A note as it is written. Without an id it gets one made from its title."""

    id: Id | None = None
    kind: NoteKind = NoteKind.RESEARCH
    title: Title
    text: Text = ""
    shared_with: list[AgentType] = Field([], description="Who may read it, besides the PM.")
    metadata: Metadata = {}

    @property
    def is_private(self) -> bool:
        """Whether a role may not read it."""
        return not {AgentType.WORKER, AgentType.QC} <= set(self.shared_with)


class NotePatch(Record):
    """The fields of a note to change. One that is left out stays, and null resets one."""

    kind: NoteKind | None = None
    title: Title | None = None
    text: Text | None = None
    shared_with: list[AgentType] | None = None
    metadata: Metadata | None = None


class Note(NewNote):
    """Research, a planning note or a decision."""

    id: Id
    position: Count = Field(0, description="Its place in the order of creation.")
    version: Count = 0
    created_at: datetime | None = None
    updated_at: datetime | None = None
