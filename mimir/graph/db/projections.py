"""Writes the entries of a task's projections that follow from `mimir.core.contexts.scopes`.

In a statement, a line `// @fields WORKER` stands for the stored properties in a worker's context, as
`.title, .requirements`. `// @fields TASK` stands for all of them, each shown to the `$view` that may see it.
`// @fields SIZES` stands for the stored size of each property that the PM's context has and a worker's lacks.
What is not a plain property, such as `files`, is written out in the statement.
"""

from pydantic.alias_generators import to_camel

from mimir.core.access.roles import AgentType
from mimir.core.contexts.scopes import VIEWS, PMContext, WorkerContext, readers
from mimir.core.work.tasks import TaskRecord

LINKS = {"parent", "dependencies", "files", "notes", "subgraphs"}
PROPERTIES = [
    name for name in [*TaskRecord.model_fields, "attempt_number"] if name not in {*LINKS, "error_context"}
]
SIZED = [
    name for name in PROPERTIES if name in PMContext.model_fields.keys() - WorkerContext.model_fields.keys()
]


def entries(subject: str, written_out: list[str]) -> list[str]:
    """Those that are `written_out` have a rule of their own in the statement."""
    if subject == "SIZES":
        return [f"['{name}', t.{name}Size]" for name in map(to_camel, SIZED)]
    names = [name for name in PROPERTIES if to_camel(name) not in written_out]
    if subject == "TASK":
        return [_for_its_readers(name) for name in names]
    return [f".{to_camel(name)}" for name in names if name in VIEWS[AgentType(subject)].model_fields]


def _for_its_readers(field: str) -> str:
    name, roles = to_camel(field), [role.value for role in readers(field)]
    return (
        f".{name}"
        if len(roles) == len(AgentType)
        else f"{name}: CASE WHEN $view IN {roles} THEN t.{name} END"
    )
