"""What each role may see of a task. This module is the one declaration of that.

The class in which a field stands gives its roles. The Cypher projections, the stored sizes, the GraphQL types,
`scope`, the metrics, `ContextManager` and the briefing all follow from it.
"""

from typing import Any

from pydantic import Field, model_validator

from mimir.core.access.roles import AgentType
from mimir.core.base.errors import Code, Refused
from mimir.core.base.record import Count, Record, compact
from mimir.core.work.subgraphs import Edge, Node
from mimir.core.work.tasks import ErrorContext, Priority, Status


class WorkerContext(Record):
    """What a worker needs to do the task."""

    task_id: str
    title: str = ""
    requirements: str = ""
    description: str = ""
    files: list[str] = []
    dependencies: list[str] = []
    status: Status | None = None
    priority: Priority | None = None
    worker_role: str | None = None
    attempt_number: int | None = None
    max_retries: int | None = None
    error_context: ErrorContext | None = None

    def as_measured(self) -> dict[str, Any]:
        """The JSON data that the metrics count: camelCase keys, and empty fields left out."""
        return without_empty(self)

    def to_json(self) -> str:
        """The very bytes that the metrics count, as text."""
        return compact(self.as_measured())


class QCContext(WorkerContext):
    """The worker's context, and what it takes to judge the work."""

    original_requirements: str = ""
    verification_criteria: str = ""
    worker_output: str = ""
    qc_role: str | None = None


class NoteText(Record):
    """A note, as a context holds it."""

    id: str
    title: str = ""
    text: str = ""


class FullSubgraph(Record):
    """The tasks within two hops, with the task's files and sources as leaves."""

    nodes: list[Node] = []
    edges: list[Edge] = []


class PMContext(QCContext):
    """Everything about the task, uncut."""

    research: list[NoteText] = []
    planning_notes: list[NoteText] = []
    architecture_decisions: list[NoteText] = []
    all_files: list[str] = []
    full_subgraph: FullSubgraph | None = None
    metadata: dict[str, Any] = {}


VIEWS: dict[AgentType, type[WorkerContext]] = {
    AgentType.WORKER: WorkerContext,
    AgentType.QC: QCContext,
    AgentType.PM: PMContext,
}


# Every role also sees these on a task, outside its context. A field that is named nowhere here is the PM's alone.
TASK_STATE = {
    *(
        "id",
        "stage",
        "tries_spent",
        "free_tries",
        "reviews_lapsed",
        "answers",
        "accepted_decisions",
        "text_revision",
    ),
    *("share_criteria", "allow_empty", "position", "version", "created_at", "updated_at"),
}


def readers(field: str) -> list[AgentType]:
    """The roles that may see a field of a task."""
    return [
        role
        for role, view in VIEWS.items()
        if field in view.model_fields or field in TASK_STATE or role is AgentType.PM
    ]


class Scope(Record):
    """The fields of one role's context."""

    agent_type: AgentType
    fields: list[str]


class ContextOptions(Record):
    """How a worker's or QC's context is cut. The PM's never is."""

    max_files: Count = 10
    max_dependencies: Count = 5
    include_error_context: bool = True


class ContextCut(Record):
    """A list that a context holds only the start of."""

    field: str
    shown: int
    total: int | None = Field(description="None for the subgraph, whose rest is never visited.")


class Metrics(Record):
    """A context against the PM's for the same task. Sizes are UTF-8 bytes of compact JSON."""

    original_size: int
    filtered_size: int
    reduction_percent: float
    original_tokens: int = Field(description="A sum of parts, so an estimate.")
    filtered_tokens: int
    fields_removed: list[str]
    fields_retained: list[str]


class TaskContext(Record):
    """One role's view of one task."""

    agent_type: AgentType
    context: WorkerContext | QCContext | PMContext
    metrics: Metrics
    cuts: list[ContextCut]

    @model_validator(mode="before")
    @classmethod
    def _as_its_role(cls, data: Any) -> Any:
        if isinstance(data, dict) and "agentType" in data:
            return data | {"context": VIEWS[AgentType(data["agentType"])].model_validate(data["context"])}
        return data


def agent_type_named(name: AgentType | str) -> AgentType:
    try:
        return AgentType(name)
    except ValueError:
        raise Refused(f"{name!r} is not a role: use pm, worker or qc.", Code.INVALID, "agentType") from None


def scope(agent_type: AgentType) -> Scope:
    fields = VIEWS[agent_type].model_fields
    return Scope(agent_type=agent_type, fields=[field.alias or name for name, field in fields.items()])


def narrowed(context: WorkerContext, agent_type: AgentType, options: ContextOptions) -> WorkerContext:
    """What a role sees of a context in memory: the counterpart of the projections in cypher/contexts/."""
    view = VIEWS[agent_type]
    fields = {name: value for name, value in context if name in view.model_fields}
    if agent_type is not AgentType.PM:
        fields["files"] = context.files[: options.max_files]
        fields["dependencies"] = context.dependencies[: options.max_dependencies]
        fields["error_context"] = context.error_context if options.include_error_context else None
    return view(**fields)


def without_empty(record: Record) -> dict[str, Any]:
    """A record as JSON data without its empty fields. Metadata is the user's, and stays as it is."""
    data = {}
    for name, field in type(record).model_fields.items():
        value = getattr(record, name)
        if isinstance(value, Record):
            value = without_empty(value)
        elif isinstance(value, list):
            value = [without_empty(item) if isinstance(item, Record) else item for item in value]
        if value or isinstance(value, int):
            data[field.alias or name] = value
    return data
