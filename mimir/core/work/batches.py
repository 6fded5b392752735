"""Several changes that take effect together or not at all."""

from typing import Self

from pydantic import model_validator

from mimir.core.base.record import Count, FilePath, Id, Record
from mimir.core.work.notes import NewNote, NotePatch
from mimir.core.work.subgraphs import Link, NewSubgraph, SubgraphPatch
from mimir.core.work.tasks import NewTask, TaskPatch


class Target(Record):
    """What to change, and the version that it must be at."""

    id: Id
    expected_version: Count | None = None


class TaskUpdate(Target):
    patch: TaskPatch


class NoteUpdate(Target):
    patch: NotePatch


class SubgraphUpdate(Target):
    patch: SubgraphPatch


class Operation(Record):
    """One change in a batch: give exactly one field."""

    task_create: NewTask | None = None
    task_update: TaskUpdate | None = None
    task_delete: Target | None = None
    note_create: NewNote | None = None
    note_update: NoteUpdate | None = None
    note_delete: Target | None = None
    subgraph_create: NewSubgraph | None = None
    subgraph_update: SubgraphUpdate | None = None
    subgraph_delete: Target | None = None
    file_create: FilePath | None = None
    file_delete: FilePath | None = None
    link_create: Link | None = None
    link_delete: Link | None = None

    @model_validator(mode="after")
    def _exactly_one(self) -> Self:
        if sum(value is not None for _, value in self) != 1:
            raise ValueError("give exactly one change in each operation")
        return self
