"""One job's commands, run in its worktree."""

from dataclasses import dataclass

from mimir.local.repository.git import Git
from mimir.runner.agents.process import Command, Exit
from mimir.runner.executor import Commands
from mimir.runner.git.branches import Branches
from mimir.runner.git.relocation import relink_packages, relocated, search_paths
from mimir.runner.git.target import agent_mark
from mimir.runner.git.worktrees import Worktree
from mimir.runner.jobs import Job
from mimir.runner.waiting import run_shielded


@dataclass(frozen=True)
class Workspace:
    job: Job
    worktree: Worktree
    checkout: Git
    commands: Commands
    branches: Branches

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

    async def run_agent(self, command: Command, start: str, prompt: str, **variables: str) -> Exit:
        """`start` is the commit that was checked out before the set-up. What the agent writes will be kept."""
        lease = self.job.lease
        branch, target = self.branches.of(lease.task_id), self.branches.target.name
        await run_shielded(self.worktree.hand_over, lease, start, branch, target)
        return await self.run(command, prompt, **variables)

    async def run(self, command: Command, text: str = "", **variables: str) -> Exit:
        checkout, folder, agent = self.checkout, self.worktree.path, self.job.agent
        paths = await run_shielded(search_paths, agent.environment(), checkout, folder)
        committer = {"GIT_COMMITTER_NAME": f"{agent.name} {agent_mark(checkout)}"}
        if not command.folder.is_relative_to(folder):
            command = await run_shielded(relocated, command, checkout, folder)
        return await self.job.run(command, text, **{**checkout.variables, **committer, **paths, **variables})
