"""The paths that a project knows."""

from pydantic import Field

from mimir.core.base.record import Record


class File(Record):
    """A path in the project."""

    path: str
    task_count: int = Field(description="How many tasks touch it.")
