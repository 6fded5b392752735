"""Commands, run in a worktree."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from mimir.core.base.errors import Refused
from mimir.local.repository.git import Git
from mimir.runner.agents.process import Command, Exit
from mimir.runner.agents.programs import PROGRAMS
from mimir.runner.executor import Commands, check_variables
from mimir.runner.git.branches import Branches
from mimir.runner.git.relocation import relink_packages, relocated, search_paths
from mimir.runner.git.target import agent_mark
from mimir.runner.git.worktrees import Worktree
from mimir.runner.jobs import Job, NeedsUser, Shell
from mimir.runner.waiting import run_shielded

S = TypeVar("S", bound=Shell, covariant=True)


@dataclass(frozen=True)
class Place(Generic[S]):
    """A worktree, with whoever runs commands there."""

    job: S
    worktree: Worktree
    checkout: Git
    commands: Commands

    async def git(self, *arguments: str) -> str:
        return await run_shielded(self.worktree.git, *arguments)

    async def set_up(self) -> Exit | None:
        """Run the set-up command, and give its failure if it has one."""
        if self.commands.setup is None:
            return None
        ended = await self.run(self.commands.setup)
        await run_shielded(relink_packages, self.checkout, self.worktree.path)
        return None if ended.ok else ended

    async def check(self, base: str) -> Exit:
        assert self.commands.check
        await run_shielded(self.worktree.hide_plans)
        return await self.run(self.commands.check, MIMIR_BASE=base)

    async def run(self, command: Command, text: str = "", **variables: str) -> Exit:
        checkout = self.checkout
        paths = await run_shielded(search_paths, self.job.environment, checkout, self.worktree.path)
        committer = {"GIT_COMMITTER_NAME": f"{self.job.name} {agent_mark(checkout)}"}
        variables = {**checkout.variables, **committer, **paths, **variables}
        return await self.job.run(await self.moved_here(command), text, **variables)

    async def moved_here(self, command: Command) -> Command:
        if command.folder.is_relative_to(self.worktree.path):
            return command
        return await run_shielded(relocated, command, self.checkout, self.worktree.path)


@dataclass(frozen=True)
class Workspace(Place[Job]):
    """The worktree of one job on a task."""

    branches: Branches

    async def hand_over(self, start: str) -> None:
        """`start` is the commit that was checked out before the set-up. What is written from now on is kept."""
        lease = self.job.lease
        branch, target = self.branches.of(lease.task_id), self.branches.target.name
        await run_shielded(self.worktree.hand_over, lease, start, branch, target)

    async def run_agent(self, command: Command, start: str, prompt: str, **variables: str) -> Exit:
        command = await self.moved_here(command)
        if command.agent:
            try:
                await run_shielded(PROGRAMS[command.agent].prepare, command.folder)
            except Refused as refusal:
                raise NeedsUser(
                    f"The repository's settings for {command.agent} are in the way. {refusal}"
                ) from None
        await self.hand_over(start)
        check = self.commands.check and await self.moved_here(self.commands.check)
        return await self.run(command, prompt, **check_variables(check), **variables)
