"""`ContextManager`: role-scoped contexts, from a server or in memory."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from mimir.core.access.roles import AgentType
from mimir.core.contexts import metrics, scopes, validation
from mimir.core.contexts.scopes import (
    ContextOptions,
    Metrics,
    PMContext,
    Scope,
    TaskContext,
    WorkerContext,
    agent_type_named,
)
from mimir.core.contexts.validation import Validation

if TYPE_CHECKING:
    from mimir.client.clients import Client

AnyContext = WorkerContext | Mapping[str, Any]
AnyOptions = ContextOptions | Mapping[str, Any] | None


class ContextManager:
    """Only `get_filtered_task_context` needs a server. Contexts and options may be records or their JSON data."""

    def __init__(self, client: "Client | None" = None) -> None:
        self._client = client

    def get_filtered_task_context(
        self, task_id: str, agent_type: AgentType | str | None = None, options: AnyOptions = None
    ) -> TaskContext:
        """Fetch one role's context of a task, with its metrics."""
        if self._client is None:
            from mimir.client.clients import Client

            self._client = Client()
        return self._client.task_context(task_id, agent_type, _options(options))

    def filter_for_agent(
        self, context: AnyContext, agent_type: AgentType | str, options: AnyOptions = None
    ) -> WorkerContext:
        """What a role sees of a context."""
        return scopes.narrowed(_record(context), agent_type_named(agent_type), _options(options))

    def calculate_reduction(self, original: AnyContext, filtered: AnyContext) -> Metrics:
        """Measure one context against another."""
        return metrics.compare(_record(original), _record(filtered))

    def validate_context_reduction(
        self, original: AnyContext, filtered: AnyContext | None = None, *, target: float = validation.TARGET
    ) -> Validation:
        """Whether a context, by default the worker's view of the original, is smaller by the target."""
        whole = _record(original)
        part = self.filter_for_agent(whole, AgentType.WORKER) if filtered is None else _record(filtered)
        without_paths = len(whole.model_copy(update={"all_files": []}).to_json().encode())
        return validation.judge(part, metrics.compare(whole, part), without_paths, target)

    def get_scope(self, agent_type: AgentType | str) -> Scope:
        """The fields of a role's context."""
        return scopes.scope(agent_type_named(agent_type))


def _record(context: AnyContext) -> WorkerContext:
    return context if isinstance(context, WorkerContext) else PMContext.parse(context)


def _options(options: AnyOptions) -> ContextOptions:
    return ContextOptions.parse(options or {})
