"""Claiming and ending tasks outside a run: from an editor over MCP, or with `mimir task`."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from mimir.client.clients import AsyncClient
from mimir.core.base.errors import MimirError
from mimir.core.work.tasks import Stage
from mimir.core.work.workflow import Lease, Standing
from mimir.local.held import HeldTasks
from mimir.local.repository.discovery import in_git
from mimir.runner.paths import editors_folder

if TYPE_CHECKING:
    from mimir.runner.git.outside import Outside


async def take_up(client: AsyncClient, lease: Lease, worktree: bool | None) -> tuple[Path | None, str]:
    """The worktree of a new lease, and how to use it. Unless told, it gets one where work is being merged."""
    place, advice = None, ""
    try:
        if worktree is None:
            worktree = lease.stage is Stage.WORK and in_git(Path.cwd()) and _outside(client).merges
        if worktree:
            place, advice = await _outside(client).open(lease)
    except MimirError as error:
        with suppress(MimirError):
            await client.task_release(lease.task_id, lease.token, f"It got no worktree. {error}")
        raise MimirError(f"{lease.task_id} was given back, since it got no worktree. {error}") from None
    HeldTasks(client.settings).add(lease, place)
    return place, advice


async def hand_in(
    client: AsyncClient, task_id: str, token: str, output: str, decisions: Sequence[str], commit: str | None
) -> Standing:
    if commit or _has_worktree(task_id):
        standing = await _outside(client).submit(task_id, token, output, decisions, commit)
    elif elsewhere := _worktree_elsewhere(client, token):
        raise MimirError(f"The work on {task_id} is in {elsewhere}: submit it from that repository.")
    else:
        standing = await client.task_submit(task_id, token, output, decisions=decisions)
    await put_down(client, task_id)
    return standing


async def put_down(client: AsyncClient, task_id: str) -> None:
    """For a lease that has ended. What its worktree held stays on the task's branch."""
    HeldTasks(client.settings).remove(task_id)
    if _has_worktree(task_id):
        await _outside(client).close(task_id)


def _has_worktree(task_id: str) -> bool:
    return any(editors_folder(at, task_id).exists() for at in (Path.cwd(), *Path.cwd().parents))


def _worktree_elsewhere(client: AsyncClient, token: str) -> Path | None:
    places = (it.worktree for it in HeldTasks(client.settings) if it.lease.token == token)
    return next((it for it in places if it and it.exists()), None)


def _outside(client: AsyncClient) -> "Outside":
    from mimir.runner.git.outside import Outside  # here, since most claims need none of the runner

    return Outside(client)
