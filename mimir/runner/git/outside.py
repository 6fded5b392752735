"""Lets work that is done outside a run, in an editor or by hand, join the same review and merge queue."""

import logging
import os
from collections.abc import Callable, Sequence
from pathlib import Path

from mimir.client.clients import AsyncClient
from mimir.core.access.roles import Role
from mimir.core.base.errors import Refused
from mimir.core.text.formatting import some
from mimir.core.work.tasks import Stage
from mimir.core.work.workflow import Lease, Outcome, Standing
from mimir.local.repository.git import Git
from mimir.runner.agents.agent import Agent
from mimir.runner.agents.process import Exit
from mimir.runner.executor import Commands
from mimir.runner.git.branches import Branches
from mimir.runner.git.hooks import Hooks
from mimir.runner.git.remote import Remote
from mimir.runner.git.submission import submit
from mimir.runner.git.target import Target
from mimir.runner.git.workspace import Workspace
from mimir.runner.git.worktrees import Worktree, Worktrees
from mimir.runner.jobs import Job, JobResult
from mimir.runner.paths import EDITORS_WORKTREES, editors_folder
from mimir.runner.settings import WorkSettings
from mimir.runner.waiting import run_shielded

log = logging.getLogger(__name__)


def editors_worktree(repository: Git, task_id: str, warn: Callable[[str], None]) -> Worktree | None:
    """The worktree that a claim outside a run has made for a task, if it is still there."""
    place = editors_folder(repository.folder, task_id)
    return Worktree(Worktrees(repository, place.parent, warn), place.name) if place.exists() else None


class Outside:
    """The repository around the current folder, for whoever holds a lease there."""

    def __init__(self, client: AsyncClient) -> None:
        self._client = client
        self._here = Git.around(Path.cwd())
        is_in_worktree = self._here.folder.parent.match(EDITORS_WORKTREES)
        self._git = Git.around(self._here.folder.parent) if is_in_worktree else self._here
        self._settings = WorkSettings.load()
        remote = Remote(self._git, self._settings.remote) if self._settings.remote else None
        self._target = Target(self._git, self._settings.branch, log.warning, remote)

    @property
    def merges(self) -> bool:
        """Whether work is merged into a target here, so that a task is best done on a branch from that."""
        return self._settings.merge is not False and self._git.commit(self._target.ref) is not None

    def worktree(self, task_id: str) -> Worktree | None:
        return editors_worktree(self._git, task_id, log.warning)

    async def open(self, lease: Lease) -> tuple[Path, str]:
        """Make the task's worktree, with the work of any earlier try, and say how to use it."""
        if lease.stage is not Stage.WORK:
            raise Refused(f"Only the work on a task gets a worktree, and not its {lease.stage}.")
        await run_shielded(self._target.create)
        place = editors_folder(self._git.folder, lease.task_id)
        if self._git.tracks(place.parent.parent):  # a stranger's link there could lead anywhere
            raise Refused(
                f"The repository tracks {place.parent.parent}, where Mimir would make the worktree."
            )
        worktree = Worktree(Worktrees(self._git, place.parent, log.warning), place.name)
        (place.parent / ".gitignore").write_text("*\n")
        await run_shielded(worktree.clear)
        workspace = await self._workspace(lease, worktree)
        conflicts = await run_shielded(workspace.branches.resume, worktree, lease)
        start, failure = await workspace.git("rev-parse", "HEAD"), await workspace.set_up()
        await workspace.hand_over(start)
        lines = [
            f"Work in {worktree.path}, and nowhere else. What you leave there is committed when you submit.",
            f"First mend the conflicts with {self._target.name}, in {some(conflicts, 20)}."
            if conflicts
            else "",
            failure.describe("The set-up command") if failure else "",
        ]
        return worktree.path, "\n".join(filter(None, lines))

    async def submit(
        self, task_id: str, token: str, output: str, decisions: Sequence[str], commit: str | None
    ) -> Standing:
        """Hand in that commit, or else what the task's worktree holds. After a refusal the lease stands."""
        lease, worktree = await self._client.task_heartbeat(task_id, token), self.worktree(task_id)
        if commit:
            result = await self._named(lease, output, decisions, commit, worktree)
        else:
            assert worktree
            workspace = await self._workspace(lease, worktree, decisions)
            result = await submit(workspace, Hooks(self._git.hooks()), Exit(0, 0, output, ""))
        if result.outcome is not Outcome.SUBMITTED:
            where = f" It looked in {worktree.path}." if worktree else ""
            raise Refused(f"Nothing was handed in. {result.detail}{where}")
        await run_shielded((await self._branches()).share, task_id)
        return await result.send()

    async def close(self, task_id: str) -> None:
        """Remove the task's worktree, if it has one. Its work stays on the task's branch."""
        if worktree := self.worktree(task_id):
            if Path.cwd().is_relative_to(worktree.path):
                os.chdir(self._git.folder)
            await run_shielded(worktree.clear)

    async def _named(
        self, lease: Lease, output: str, decisions: Sequence[str], name: str, worktree: Worktree | None
    ) -> JobResult:
        """The change is all that the commit adds to the target or, if that has it already, the commit's own."""
        git, branches = self._git, await self._branches()
        # An MCP server runs in the checkout, also for an agent that has committed in its worktree.
        has_moved = (
            worktree and worktree.is_handed_over and worktree.git.commit("HEAD") != worktree.handover.start
        )
        if not (head := (worktree.git if worktree and has_moved else self._here).commit(name)):
            raise Refused(f"{name!r} is no commit in {git.folder}.", field="commit")
        if worktree and git.holds(self._target.ref, head):
            raise Refused(f"{self._target.name} has {name!r} already: commit the work first.", field="commit")
        await run_shielded(self._target.create, f"{head}^" if git.holds("HEAD", head) else "HEAD")
        base = git.attempt("merge-base", await run_shielded(self._target.sync), head)
        if not (base := git.commit(f"{head}^") if base == head else base):
            raise Refused(f"{name!r} is not built on {self._target.name}.", field="commit")
        if git.tree(base) == git.tree(head):
            raise Refused(f"{name!r} changes no file: commit the work first.", field="commit")
        await self.close(lease.task_id)
        await run_shielded(branches.name_commit, lease, head)
        change, summary = await run_shielded(branches.change, lease.task_id, base, head)
        return (await self._job(lease, decisions)).submit(output, change, summary)

    async def _branches(self) -> Branches:
        return Branches(self._git, (await self._client.project()).id, self._target)

    async def _job(self, lease: Lease, decisions: Sequence[str]) -> Job:
        agent = Agent((await self._client.me()).name, Role.WORKER, self._client.settings, issuer=None)
        agent.client = self._client
        job = Job(agent, lease, None, Path(os.devnull), self._settings)
        job.decisions += decisions
        return job

    async def _workspace(self, lease: Lease, worktree: Worktree, decisions: Sequence[str] = ()) -> Workspace:
        commands = Commands(setup=self._settings.command("setup"))
        return Workspace(
            await self._job(lease, decisions), worktree, self._git, commands, await self._branches()
        )
