"""What an editor's agent is told when it starts, and again after its conversation has been compacted."""

from contextlib import suppress
from itertools import islice
from pathlib import Path

from mimir.client.clients import AsyncClient
from mimir.core.access.roles import AgentType
from mimir.core.base import limits
from mimir.core.base.errors import Refused
from mimir.core.text.redaction import redact
from mimir.core.work.notes import NoteKind
from mimir.core.work.tasks import Stage, Status
from mimir.local.held import Held, HeldTasks

_MOST_HELD = 2
_PART_CHARACTERS = 600
_PARTS = ("title", "requirements", "answers", "checkpoint")


async def reminder(client: AsyncClient, held: HeldTasks) -> str:
    """The tasks that this editor holds, or that one which has since closed left unfinished, or else the rules."""
    near = (it for it in held if it.is_ours or (it.is_orphan and it.folder.is_relative_to(Path.cwd())))
    texts = []
    for each in islice(near, _MOST_HELD):
        if standing := await _standing(client, each):
            role = AgentType.WORKER if each.lease.stage is Stage.WORK else AgentType.QC
            texts += [standing, await essentials(client, each.lease.task_id, role)]
        else:
            held.remove(each.lease.task_id)
    return "\n\n".join(texts) or await _project_rules(client)


async def essentials(client: AsyncClient, task_id: str, role: AgentType | None = None) -> str:
    """Of its briefing: what the task is, its last checkpoint, and its rules, which are never cut."""
    parts = (await client.task_briefing(task_id, role, max_files=0)).parts
    kept = (
        it.text if it.section == "rules" else _shortened(it.text)
        for it in parts
        if it.section == "rules" or (it.section in ("task", "attempt") and it.name in _PARTS)
    )
    return f"{''.join(kept)}Mimir's tool `brief` has the rest."


async def _standing(client: AsyncClient, held: Held) -> str | None:
    id, token = held.lease.task_id, held.lease.token
    with suppress(Refused):
        task = await client.task(id)
        if task.status is Status.PENDING:
            return f"The task {id} in Mimir was left unfinished here. `claim` it to go on."
        if task.holder and held.is_ours:
            await client.task_heartbeat(id, token)  # refused if the holder is somebody else
            tree = f" Its worktree is {held.worktree}." if held.worktree else ""
            return (
                f"You hold the {held.lease.stage} of the task {id} in Mimir. Your lease: {id}:{token}{tree}"
            )
    return None


async def _project_rules(client: AsyncClient) -> str:
    rules = (await client.notes(kind=NoteKind.RULE, first=limits.PAGE_SIZE)).items
    lines = [f"- {redact(it.statement)}".replace("\n", "\n  ") for it in rules if not (it.tasks or it.paths)]
    ready = (await client.progress()).ready
    heading = f"You hold no task in Mimir. Ready to `claim`: {ready:,}." if ready or lines else ""
    return "\n".join([heading, *["The project's rules:"][: len(lines)], *lines])


def _shortened(text: str) -> str:
    return text if len(text) <= _PART_CHARACTERS else f"{text[:_PART_CHARACTERS]}…\n\n"
