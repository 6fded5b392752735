"""The feed of what happened in a project. Events name things and never quote their text."""

from datetime import datetime

from pydantic import Field

from mimir.core.base.record import Count, Id, Record
from mimir.core.work.tasks import Status


class Event(Record):
    """One thing that happened. Ids count up from 1 with no gaps, in the order of the commits."""

    id: Count
    kind: Id = Field(description="Noun first, such as `task_claimed` or `note_updated`.")
    actor: Id
    at: datetime
    task_id: Id | None = None
    subject: str | None = Field(None, description="The note, file or other thing that it is about.")
    attempt: Count | None = Field(None, description="The id of the attempt that it is about.")
    from_status: Status | None = None
    to_status: Status | None = None


class Feed(Record):
    """Events in order. Pass `cursor` as `after` for those that follow."""

    items: list[Event]
    cursor: int
