"""The paths that a project knows."""

from pydantic import Field

from mimir.core.base.record import Model


class File(Model):
    """A path in the project."""

    path: str
    task_count: int = Field(description="How many tasks touch it.")
