"""Briefings, and reading on request."""

from typing import Any

from mimir.client.transport.operations import Call, operation
from mimir.core.access.roles import AgentType
from mimir.core.briefings.briefing import Briefing
from mimir.core.briefings.read_request import LocalFiles, ReadRequest
from mimir.core.contexts.scopes import agent_type_named
from mimir.core.text.llm_models import resolve_budget
from mimir.core.text.packing import Packed


class _BriefingCall(Call[Briefing]):
    assumptions: list[str]

    def result(self, data: dict[str, Any]) -> Briefing:
        return super().result(data).model_copy(update={"assumptions": self.assumptions})


class BriefingOperations:
    @operation
    def task_briefing(
        self,
        task_id: str,
        agent_type: AgentType | str | None = None,
        budget: int | None = None,
        *,
        model: str | None = None,
        max_files: int | None = None,
        max_file_tokens: int | None = None,
    ) -> Call[Briefing]:
        """The text for a role's prompt, by default the key's own, within a budget or a model's window."""
        limit = resolve_budget(budget, model) if model else None  # here, where mimir.toml's models are known
        call = _BriefingCall(
            "taskBriefing",
            Briefing,
            task_id=task_id,
            agent_type=agent_type and agent_type_named(agent_type),
            budget=limit.tokens if limit else budget,
            tokenizer=limit.tokenizer if limit else None,
            max_files=max_files,
            max_file_tokens=max_file_tokens,
        )
        call.assumptions = limit.assumptions if limit else []
        return call

    @operation
    def read(self, request: ReadRequest, local: LocalFiles | None = None) -> Call[Packed]:
        """A file, a note, a task's text, a symbol or its callers."""
        return Call("read", Packed, request=request, local=local)
