"""Role-scoped contexts and their metrics."""

from mimir.client.transport.operations import Call, operation
from mimir.core.access.roles import AgentType
from mimir.core.base.record import Page
from mimir.core.contexts.scopes import ContextOptions, Scope, TaskContext, agent_type_named
from mimir.core.contexts.validation import Validation


class ContextOperations:
    @operation
    def task_context(
        self, task_id: str, agent_type: AgentType | str | None = None, options: ContextOptions | None = None
    ) -> Call[TaskContext]:
        """A task as one role sees it, by default the key's own, with its metrics."""
        view = agent_type and agent_type_named(agent_type)
        return Call("taskContext", TaskContext, task_id=task_id, agent_type=view, options=options)

    @operation
    def validate_context_reduction(
        self, task_id: str, options: ContextOptions | None = None, *, target: float | None = None
    ) -> Call[Validation]:
        return Call("validateContextReduction", Validation, task_id=task_id, options=options, target=target)

    @operation
    def validations(
        self,
        options: ContextOptions | None = None,
        *,
        target: float | None = None,
        first: int | None = None,
        after: str | None = None,
    ) -> Call[Page[Validation]]:
        return Call("validations", Page[Validation], options=options, target=target, first=first, after=after)

    @operation
    def plan_size(self) -> Call[int]:
        return Call("planSize", int)

    @operation
    def scope(self, agent_type: AgentType | str | None = None) -> Call[Scope]:
        return Call("scope", Scope, agent_type=agent_type and agent_type_named(agent_type))
