"""Puts a run together from the settings, the key and the repository."""

import asyncio
import math
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from mimir.client.clients import AsyncClient
from mimir.core.access.keys import Key
from mimir.core.access.projects import Project
from mimir.core.access.roles import PLANNERS, Role
from mimir.core.base.errors import Code, MimirError, Refused
from mimir.core.base.settings import Settings
from mimir.core.code.index import WhitelistPatch
from mimir.core.work.tasks import Stage
from mimir.local.repository.git import Git
from mimir.runner.agent_pool import AgentPool
from mimir.runner.agents.agent import Agent, inherited_environment
from mimir.runner.caps import Caps
from mimir.runner.dispatcher import Dispatcher
from mimir.runner.executor import Commands, Executor
from mimir.runner.git.branches import Branches
from mimir.runner.git.following import Follower
from mimir.runner.git.remote import Remote
from mimir.runner.git.target import Target
from mimir.runner.git.worktree_executor import WorktreeExecutor
from mimir.runner.git.worktrees import Worktrees
from mimir.runner.index_refresh import BranchIndex, Index
from mimir.runner.jobs import Job, JobResult, Shell
from mimir.runner.journal import Journal
from mimir.runner.paths import ProjectPaths
from mimir.runner.reports import Observer, Summary
from mimir.runner.settings import WorkSettings


class _Assignment(NamedTuple):
    stage: Stage
    role: Role
    names: list[str]
    perform: Callable[[Job], Awaitable[JobResult]]
    is_paid: bool = False


@dataclass(frozen=True)
class Team:
    """Without a `repository`, agents work in place. `max_tasks` counts the first role's attempts."""

    commands: Commands
    settings: WorkSettings
    repository: Git | None = None
    name: str = ""
    speciality: str | None = None
    max_tasks: int | None = None

    async def run(self, connection: Settings, observer: Observer) -> Summary:
        async with self._assembled(connection, observer) as (owner, pools, executor, journal):
            pools[0].claims_left = self.max_tasks or math.inf
            summary = await Dispatcher(owner, pools, executor, journal, observer).run()
            return summary.patched({"usage": pools[0].caps.spent})

    async def revert(self, task_id: str, connection: Settings, observer: Observer) -> None:
        """Carry out one revert that the PM has asked for, or wait for the run that has taken it."""
        async with self._assembled(connection, observer, reverting=True) as (owner, (pool,), _, _):
            try:
                if job := await pool.next_job(task_id):
                    await pool.run_job(job)
                while (await owner.task(task_id)).holder and not job:
                    await asyncio.sleep(0.5)
            finally:
                await pool.agents[0].sign_out()

    @asynccontextmanager
    async def _assembled(
        self, connection: Settings, observer: Observer, *, reverting: bool = False
    ) -> AsyncIterator[tuple[AsyncClient, list[AgentPool], Executor, Journal]]:
        async with AsyncClient(settings=connection) as client:  # it gives up soon, in case of a wrong address
            given, project = await client.me(), await client.project()
            if self.commands.check and given.role in PLANNERS and not reverting:  # for briefings to pass on
                await client.whitelist_update(WhitelistPatch.parse({"testCommand": str(self.commands.check)}))
        paths = ProjectPaths.of(connection, project.id)
        try:
            journal, caps = Journal(paths.leases), Caps(self.settings, observer.notice)
            executor = self._executor(connection, project, paths, observer)
            connection = connection.model_copy(update={"project": project.id})
            async with (
                aclosing(executor.index),
                AsyncClient(settings=connection, retry_seconds=math.inf) as owner,
            ):
                pools = [
                    AgentPool(
                        assignment.stage,
                        self._agents(assignment, owner, given),
                        assignment.perform,
                        self.settings,
                        paths,
                        observer,
                        caps,
                        assignment.is_paid,
                        self.speciality,
                    )
                    for assignment in self._assignments(executor, project.review, reverting)
                ]
                yield owner, pools, executor, journal
        except OSError as error:
            raise MimirError(f"Cannot use {error.filename or paths.root}: {error.strerror}.") from None

    def _executor(
        self, connection: Settings, project: Project, paths: ProjectPaths, observer: Observer
    ) -> Executor:
        settings, warn, repository = self.settings, observer.notice, self.repository
        if repository is None:
            return Executor(settings, self.commands, Index(connection), warn, project.review)
        worktrees = Worktrees(repository, paths.worktrees(repository.common), warn)
        remote = Remote(repository, settings.remote) if settings.remote else None
        target = Target(repository, settings.branch, warn, remote)
        target.create()
        target.sync()
        index, branches = (
            BranchIndex(connection, worktrees, target, warn),
            Branches(repository, project.id, target),
        )
        follower = None
        if source := self._followed(repository, target, warn):
            shell = Shell("merger", inherited_environment(connection), None, settings.timeout)
            merging = self.commands.reviewing or not project.review
            follower = Follower(source, worktrees, branches, self.commands, shell, merging=merging)
        return WorktreeExecutor(
            settings, self.commands, index, warn, project.review, worktrees, branches, follower
        )

    def _followed(self, repository: Git, target: Target, warn: Callable[[str], None]) -> str | None:
        source = target.source if self.settings.follow is None else self.settings.follow or None
        is_here = source and repository.commit(f"refs/heads/{source}")
        if self.settings.follow and not (is_here or target.remote):
            raise Refused(f"This repository has no branch {source} to follow.")
        if (target.remote or source != repository.current_branch()) and not repository.holds(
            target.ref, "HEAD"
        ):
            how = "push them" if target.remote and source else "name their branch with --follow"
            warn(f"{target.name} lacks commits of your checkout: {how}, for agents to see them.")
        return source

    def _assignments(self, executor: Executor, reviewed: bool, reverting: bool) -> Iterator[_Assignment]:
        """Merging falls to the run that reviews, which has the check command, unless nobody reviews."""
        worker, reviewing, jobs = self.commands.worker, self.commands.reviewing, self.settings.jobs
        if worker:
            names = [f"worker-{number + 1}" for number in range(jobs)]
            yield _Assignment(Stage.WORK, Role.WORKER, names, partial(executor.work, worker), is_paid=True)
        if reviewing:
            names = [f"qc-{number + 1}" for number in range((worker and self.settings.reviewers) or jobs)]
            yield _Assignment(
                Stage.REVIEW, Role.QC, names, executor.review, is_paid=bool(self.commands.reviewer)
            )
        if isinstance(executor, WorktreeExecutor) and (reviewing or not reviewed or reverting):
            if not reverting:
                yield _Assignment(Stage.MERGE, Role.QC, ["merger"], executor.merge)
            yield _Assignment(Stage.REVERT, Role.QC, ["reverter"], executor.revert)

    def _agents(self, assignment: _Assignment, owner: AsyncClient, given: Key) -> list[Agent]:
        if given.role in PLANNERS:
            prefix = self.name and f"{self.name}-"
            return [
                Agent(prefix + name, assignment.role, owner.settings, issuer=owner)
                for name in assignment.names
            ]
        if given.role is not assignment.role:
            raise Refused(
                f"The {assignment.stage} of a task needs a {assignment.role} key, and MIMIR_KEY is a {given.role} key: "
                "give the run a PM's key, from which it makes the others.",
                Code.FORBIDDEN,
            )
        return [Agent(given.name, assignment.role, owner.settings, issuer=None) for _ in assignment.names]
