"""The plan format: what `mimir import` sends, and what `mimir export` writes."""

from typing import Any

from pydantic import Field

from mimir.core.access.projects import ProjectSettings
from mimir.core.base.record import Choice, FilePath, Id, Record
from mimir.core.code.index import Patterns
from mimir.core.compositions.composition import SavedComposition
from mimir.core.compositions.presets import SavedPreset, ViewPreset
from mimir.core.conversations.stored import ConversationRecord, CutRecord
from mimir.core.memory.records import Memory
from mimir.core.plans.imports import Imported
from mimir.core.work.events import Event
from mimir.core.work.notes import Note
from mimir.core.work.subgraphs import Subgraph
from mimir.core.work.tasks import TaskRecord
from mimir.core.work.workflow import Attempt

FORMAT_VERSION = 1


class PlanNote(Note):
    """A note in a plan, which need not have an id."""

    id: Id | None = None  # type: ignore[assignment]


class PlanTask(TaskRecord):
    """A task in a plan. It may carry its research with it."""

    research: list[PlanNote] = []


class Plan(Record):
    """A flat list of tasks, and whatever else a project holds."""

    format_version: int = Field(FORMAT_VERSION, ge=1)
    project: ProjectSettings | None = None
    tasks: list[PlanTask] = []
    notes: list[PlanNote] = []
    files: list[FilePath] = Field([], description="Paths that were added by hand.")
    whitelist: Patterns | None = Field(None, description="Which files to index. The index is not exported.")
    subgraphs: list[Subgraph] = []
    compositions: list[SavedComposition] = []
    presets: list[SavedPreset] = []
    view_presets: list[ViewPreset] = []
    attempts: list[Attempt] = []
    conversations: list[ConversationRecord] = []
    cuts: list[CutRecord] = []
    memories: list[Memory] = []
    events: list[Event] = []
    imports: list[Imported] = Field(
        [], description="Where its tasks came from, for the next import of each file."
    )


class Kind(Choice):
    """What a record of a plan is."""

    PROJECT = "project"
    TASK = "task"
    NOTE = "note"
    SUBGRAPH = "subgraph"


class Side(Choice):
    """One of the two places that hold a plan."""

    FILE = "file"
    GRAPH = "graph"


class Conflict(Record):
    """A field, or a whole record, on which the sides disagree. Null stands for absent, or the default."""

    kind: Kind
    id: str
    field: str | None
    file: Any | None
    graph: Any | None


class RepairKind(Choice):
    """What was wrong in a plan."""

    DUPLICATE_ID = "duplicate_id"
    DANGLING_LINK = "dangling_link"
    CYCLE = "cycle"
    VALUE = "value"


class Repair(Record):
    """Something that an import mended, in a sentence."""

    kind: RepairKind
    task_id: str | None = None
    message: str


class ImportReport(Record):
    """What an import did, or in a dry run would do."""

    dry_run: bool
    created: list[str] = Field(description="The ids of the new tasks.")
    updated: list[str] = Field(description="The ids of the tasks that the plan changed.")
    unchanged: int
    notes: int = Field(description="How many notes were made or changed.")
    repairs: list[Repair]
    cancelled: list[str] = Field([], description="The open tasks that another tool's file no longer holds.")
    deleted: list[str] = Field([], description="The file's tasks that were deleted here, and stay so.")
    conflicts: list[Conflict] = Field(
        [], description="Changed on both sides, and left as the graph has them."
    )
    finished: list[str] = Field(
        [], description="Done here, and not in the file, by the ids that the plan gave."
    )
