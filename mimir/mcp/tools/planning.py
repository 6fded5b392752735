"""The PM's tools."""

from typing import Annotated, Literal

from pydantic import Field

from mimir.core.access.roles import AgentType
from mimir.core.base.record import Id, compact
from mimir.core.briefings.read_request import line_range
from mimir.core.compositions.composition import CompositionChange, Owner
from mimir.core.text.formatting import one_line, some
from mimir.core.work.batches import Operation
from mimir.core.work.notes import NewNote, NoteKind
from mimir.core.work.tasks import NewTask, Priority, TaskPatch
from mimir.core.work.workflow import Attempt
from mimir.mcp.agents import Agent
from mimir.mcp.tools.declaration import Arguments, listing, tool
from mimir.mcp.tools.lookups import task_line

PM = AgentType.PM


class TaskFields(Arguments):
    title: str | None = None
    description: str | None = None
    requirements: str | None = None
    verification_criteria: str | None = Field(None, description="Seen by QC only, unless share_criteria")
    share_criteria: bool | None = None
    allow_empty: bool | None = Field(None, description="It may be done with no file changed")
    priority: Priority | None = None
    parent: str | None = None
    dependencies: list[str] | None = None
    files: list[str] | None = Field(None, description="Paths it will change")
    notes: list[str] | None = Field(None, description="Note ids")
    worker_role: str | None = None
    qc_role: str | None = None
    max_retries: int | None = None


class TaskToAdd(TaskFields):
    id: str | None = None
    title: str


class FileToShow(Arguments):
    path: str
    view: Literal["full", "def", "sig"] | None = None
    lines: str | None = Field(None, description="A slice to show as well, like 10-40")
    comment: str = Field("", description="About the slice")

    def selection(self) -> dict[str, object]:
        if self.lines is None:
            return {"path": self.path, "view": self.view}
        return {
            "path": self.path,
            "base": self.view,
            "addSlices": [{**line_range(self.lines), "comment": self.comment}],
        }


@tool(PM, read_only=True)
async def progress(agent: Agent) -> str:
    """How many tasks stand where, and whether the plan is finished or stuck."""
    return compact((await agent.client.progress()).dump(exclude={"cursor"}, exclude_defaults=True))


@tool(PM, read_only=True)
async def history(agent: Agent, task_id: Id, after: str | None = None) -> str:
    """What a task waits for, and each attempt at it with its verdict."""
    waits = [blocker.message for blocker in await agent.client.task_blockers(task_id)][:5]
    attempts = await listing(
        lambda first: agent.client.task_attempts(task_id, first=first, after=after), _attempt
    )
    return "\n".join([task_line(await agent.client.task(task_id)), *waits, "Attempts:", attempts])


@tool(PM)
async def add_tasks(agent: Agent, tasks: list[TaskToAdd], split: Id | None = None) -> str:
    """Add tasks, all or none; a task may depend on earlier ones. With split, they become the subtasks of
    that stuck task.
    """
    new = [NewTask.parse(task.model_dump(exclude_none=True)) for task in tasks]
    if split:
        ids = [task.id for task in await agent.client.task_split(split, new)]
    else:
        ids = await agent.client.batch_apply([Operation(task_create=task) for task in new])
    return f"Added: {', '.join(ids)}"


@tool(PM)
async def update_task(agent: Agent, task_id: Id, changes: TaskFields) -> str:
    """Change a task. A list replaces the one it has."""
    patch = TaskPatch.parse(changes.model_dump(exclude_unset=True))
    return await _with_outdated(agent, task_line(await agent.client.task_update(task_id, patch)))


@tool(PM)
async def reopen(
    agent: Agent,
    task_ids: list[str] | None = None,
    built_on: bool = False,
    keep: bool = False,
    reason: str = "",
) -> str:
    """Send done tasks back to work: these, or else those finished under an older text. built_on adds their
    dependents. keep leaves them done under the new text instead.
    """
    if keep:
        return f"Kept: {', '.join(await agent.client.task_keep(task_ids)) or 'none'}"
    ids = await agent.client.task_reopen(task_ids, built_on=built_on, reason=reason)
    return f"Reopened: {', '.join(ids) or 'none'}"


@tool(PM)
async def steer(
    agent: Agent,
    task_id: Id,
    action: Literal["accept", "retry", "approve", "decline", "stop", "close", "cancel", "revert"],
    message: Annotated[str, Field(description="Your answer, feedback or reason")] = "",
    merge: Annotated[bool | None, Field(description="For close: merge its change, or leave it out")] = None,
    only_here: Annotated[bool, Field(description="For retry: keep the answer from its dependents")] = False,
) -> str:
    """Accept a proposal, retry a task that needs you, approve or decline a merge, stop an agent,
    close a task as done, cancel it, or revert its merged change.
    """
    client = agent.client
    match action:
        case "accept":
            task = await client.task_accept(task_id)
        case "retry":
            task = await client.task_retry(task_id, message, only_here=only_here)
        case "approve":
            task = await client.task_approve(task_id)
        case "decline":
            task = await client.task_decline(task_id, message)
        case "stop":
            task = await client.task_stop(task_id, message)
        case "close":
            task = await client.task_close(task_id, message or None, merge=merge)
        case "cancel":
            task = await client.task_cancel(task_id, message)
        case "revert":
            later = some(await client.task_built_on(task_id), 20) or "none"
            task = await client.task_revert(task_id, message)
            return f"{task_line(task)}\nBuilt on it: {later}. The next `mimir work` that merges takes it off."
    return task_line(task)


@tool(PM)
async def add_note(
    agent: Agent,
    title: str,
    text: str,
    kind: NoteKind = NoteKind.RESEARCH,
    task_ids: tuple[str, ...] = (),
    share_with: tuple[Literal["worker", "qc"], ...] = (),
) -> str:
    """Store research, a plan or a decision for tasks. Only the roles in share_with are briefed on it."""
    note = NewNote.parse({"title": title, "text": text, "kind": kind, "shared_with": share_with})
    added = f"Added the note {(await agent.client.note_create(note, task_ids)).id}."
    return added if note.shared_with else f"{added} Only the PM sees it: `add_rule` reaches workers and QC."


@tool(PM)
async def add_rule(
    agent: Agent, text: str, task_ids: tuple[str, ...] = (), paths: tuple[str, ...] = ()
) -> str:
    """What workers and QC must follow: in these tasks and their dependents, in these wildcards, or else everywhere."""
    rule = await agent.client.note_create(NewNote.rule(text, task_ids, paths))
    return await _with_outdated(agent, f"Added the rule {rule.id}.")


@tool(PM)
async def compose(
    agent: Agent,
    task_id: Id,
    files: tuple[FileToShow, ...] = (),
    remove: tuple[str, ...] = (),
    preset: Annotated[Id | None, Field(description="Load this saved composition first")] = None,
) -> str:
    """Choose the files that the briefings of a task and its subtasks show. Gives their sizes."""
    await agent.refresh()
    owner = Owner(id=task_id)
    change = CompositionChange.parse({"remove": remove, "put": [file.selection() for file in files]})
    if preset:
        await agent.client.preset_load(preset, owner)
    edited = (
        agent.client.composition_update(owner, change) if files or remove else agent.client.composition(owner)
    )
    composition = await edited
    lines = [
        f"{it.path}: {'missing' if it.missing else it.view}, {it.size.tokens} tokens"
        for it in composition.files
    ]
    return "\n".join([f"{composition.total.tokens} tokens in all.", *lines])


async def _with_outdated(agent: Agent, reply: str) -> str:
    outdated = str(await agent.client.outdated_tasks())
    return f"{reply}\n{outdated}\n`reopen` sends them back to work, or keeps them." if outdated else reply


def _attempt(attempt: Attempt) -> str:
    verdict = attempt.verdict
    said = (
        [verdict.feedback, *verdict.issues, *verdict.required_fixes]
        if verdict
        else [attempt.reason, attempt.output]
    )
    summary = one_line(" ".join(said), 600)
    return (
        f"{attempt.attempt_number}. {attempt.stage} by {attempt.agent}: {attempt.outcome}. {summary}".rstrip()
    )
