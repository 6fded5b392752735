"""Turns what a worker left in its worktree into the one commit that is submitted."""

import shlex
from functools import partial

from mimir.core.text.formatting import some
from mimir.core.work.tasks import Status, TaskFilter
from mimir.local.repository.git import readable
from mimir.runner.agents.process import Exit
from mimir.runner.git.branches import MERGES
from mimir.runner.git.hooks import Hooks, Refusal, signed
from mimir.runner.git.staging import Staged
from mimir.runner.git.workspace import Workspace
from mimir.runner.git.worktrees import commit_message
from mimir.runner.jobs import Job, JobResult, NeedsUser
from mimir.runner.waiting import run_shielded

_NO_CHANGE = """The worker changed no file. If the task needs no change, the PM can say so with \
`mimir task update {id} --allow-empty`, or close it."""
_DROPPED = """The merge leaves out the user's changes to {files}. Take them from {ref}. If they cannot be kept, \
ask the PM."""
_OWN_MESSAGE = "Commit the work yourself, with a message that the hook accepts."


async def submit(workspace: Workspace, hooks: Hooks, ended: Exit) -> JobResult:
    job, worktree, branches = workspace.job, workspace.worktree, workspace.branches
    staged = await run_shielded(worktree.save)
    if problem := _uncommittable(staged, worktree.handover.keep_in):
        return job.fail(problem)
    if marked := await run_shielded(branches.marked, await workspace.git("rev-parse", "HEAD")):
        return job.fail(f"Conflict markers are left in {', '.join(marked)}.")
    if dropped := await run_shielded(branches.dropped, job.lease.task_id, staged.tree):
        return job.fail(_DROPPED.format(files=some(dropped, 20), ref=f"{MERGES}{job.lease.task_id}"))
    staged, refusal = await _pre_commit(workspace, hooks, staged)
    if refusal:
        return job.fail(str(refusal))

    if staged.is_empty:
        if not await _may_be_empty(job):
            advice = _NO_CHANGE.format(id=shlex.quote(job.lease.task_id))
            return job.fail(f"{advice}\n{ended.last_words}".strip(), ended)
        head = staged.base
    else:
        await workspace.git("reset", "--quiet", "--soft", staged.base)
        title_alone = commit_message(job.lease, prefix="")  # such as `feat: add a cache`
        message = await hooks.accepted_message(workspace, worktree.handover.message, title_alone)
        if isinstance(message, Refusal):
            return job.fail(f"{message}\n{_OWN_MESSAGE}")
        head = await signed(partial(worktree.seal, staged, message))
    return job.submit(
        ended.output, *await run_shielded(branches.change, job.lease.task_id, staged.base, head)
    )


async def _pre_commit(workspace: Workspace, hooks: Hooks, staged: Staged) -> tuple[Staged, Refusal | None]:
    """A hook that formats the files refuses once. As a person would, this then stages them and tries again."""
    refusal = None
    for _ in range(2):
        if staged.is_empty or not hooks.any_of("pre-commit"):
            break
        await workspace.git("reset", "--quiet", "--soft", staged.base)
        refusal = await hooks.run(workspace, "pre-commit")
        before, staged = staged, await run_shielded(workspace.worktree.save)
        if not refusal or staged.tree == before.tree:
            break
    return staged, refusal


def _uncommittable(staged: Staged, keep_in: str) -> str | None:
    """Why the agent must try again. What only the user can mend goes to the PM."""
    kept = f"The agent's edits are kept in {keep_in}."
    if paths := _listed(staged.submodules):
        raise NeedsUser(
            f"The agent changed the submodule {paths}, which is another repository. {kept} "
            "Commit and push them there, or reword the task."
        )
    if paths := _listed(staged.entangled):
        raise NeedsUser(
            f"The agent and the set-up command changed the same lines of {paths}. {kept} "
            "Commit what the set-up writes, or keep it from writing there."
        )
    if paths := _listed(staged.repositories):
        return f"{paths} is a git repository of its own, which cannot be committed."
    return None


def _listed(paths: list[str]) -> str:
    return some(list(map(readable, paths)), 5)


async def _may_be_empty(job: Job) -> bool:
    task_id = job.lease.task_id
    if (await job.client.task(task_id)).allow_empty:
        return True
    return bool((await job.client.tasks(TaskFilter(parent=task_id, status=Status.DONE), first=1)).items)
