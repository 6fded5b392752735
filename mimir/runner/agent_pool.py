"""The agents that serve one stage: they claim its tasks, and see each lease to its end."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from mimir.core.base import limits
from mimir.core.base.errors import Code, Refused, ServerError
from mimir.core.text.formatting import one_line
from mimir.core.work.tasks import Stage
from mimir.core.work.workflow import Lease, Outcome
from mimir.local.files import CannotWrite
from mimir.local.repository.git import GitError
from mimir.runner.agents.agent import Agent
from mimir.runner.agents.capped_log import CappedLog
from mimir.runner.agents.process import Exit
from mimir.runner.caps import Caps
from mimir.runner.circuit_breaker import CircuitBreaker
from mimir.runner.jobs import Job, JobResult, NeedsUser, Outage
from mimir.runner.journal import Journal
from mimir.runner.live_steps import keep_sending
from mimir.runner.paths import ProjectPaths
from mimir.runner.reports import Observer, Step
from mimir.runner.settings import WorkSettings
from mimir.runner.waiting import best_effort

_STOPPED = "The runner stopped."
_REVISED = "The task changed meanwhile, so this is done again for the new text. It costs no try."
_COMMANDS_PER_JOB = 3  # a set-up, the command itself, and time to spare


@dataclass
class AgentPool:
    stage: Stage
    agents: Sequence[Agent]
    perform: Callable[[Job], Awaitable[JobResult]]
    settings: WorkSettings
    paths: ProjectPaths
    observer: Observer
    caps: Caps
    is_paid: bool  # whether each job starts an agent, so that the caps apply
    speciality: str | None = None
    claims_left: float = float("inf")
    jobs: dict[Agent, Job] = field(default_factory=dict)

    def __post_init__(self) -> None:
        judging = self.stage is not Stage.WORK
        self.breaker = CircuitBreaker(self.settings.quick, self.settings.pause, failing_is_a_verdict=judging)

    async def next_job(self, task_id: str | None = None) -> Job | None:
        """Claim the next task, or the one named, if an agent is free and may take one."""
        agent = next((agent for agent in self.agents if agent not in self.jobs), None)
        if (
            agent is None
            or not self.claims_left
            or self.breaker.seconds_left
            or (self.is_paid and self.caps.is_reached)
        ):
            return None
        await agent.sign_in(_COMMANDS_PER_JOB * self.settings.timeout)
        claiming = asyncio.ensure_future(self._claim(agent, task_id))
        try:
            lease = await asyncio.shield(claiming)
        except asyncio.CancelledError:  # the claim may be on its way
            async with best_effort():
                if lease := await claiming:
                    await agent.client.task_release(lease.task_id, lease.token, _STOPPED)
            raise
        if lease is None:
            return None
        self.claims_left -= 1
        events = self.paths.events(lease.task_id, lease.attempt)
        self.jobs[agent] = Job(agent, lease, self._begin_log(lease), events, self.settings)
        return self.jobs[agent]

    def _begin_log(self, lease: Lease) -> CappedLog | None:
        log = CappedLog(self.paths.log(lease.task_id, lease.attempt))
        try:
            log.begin()
        except OSError as error:
            self.observer.notice(
                f"The {lease.stage} of {lease.task_id} gets no log in {log.path}: {error.strerror}."
            )
            return None
        return log

    async def run_job(self, job: Job) -> None:
        """Whatever interrupts a job, its task is given back at no cost."""
        started = time.monotonic()
        self.observer.started(job.agent.name, job.lease)
        try:
            with Journal(self.paths.leases).holding(job.lease):
                outcome, detail = await self._end(job)
        except BaseException:
            outcome, detail = Outcome.RELEASED, _STOPPED
            async with best_effort():
                await job.give_back(detail).send()
            async with best_effort():
                await job.recording.send(job.client, job.lease)
            raise
        finally:
            del self.jobs[job.agent]
            self.observer.ended(
                Step.of(job.agent.name, job.lease, outcome, detail, time.monotonic() - started)
            )

    async def _end(self, job: Job) -> tuple[Outcome, str]:
        try:
            result = await self._sent(job, self._through_breaker(job, await self._perform_and_record(job)))
        except Refused as refusal:
            if refusal.code not in (Code.LEASE_LOST, Code.NOT_FOUND):
                raise
            with suppress(Refused, ServerError):
                if question := await job.client.task_question(job.lease.task_id, job.lease.token):
                    return Outcome.ASKED, question
            return Outcome.STOPPED, "Its lease was ended, or ran out."
        return result.outcome, result.detail

    async def _perform_and_record(self, job: Job) -> JobResult:
        """The cost is stored before the result, which may start the next attempt."""
        try:
            result = await self._perform_while_leased(job)
        except Refused:
            await self._record(job)
            raise
        await self._record(job)
        return result

    async def _record(self, job: Job) -> None:
        try:
            self.caps.add(await job.recording.send(job.client, job.lease))
        except (Refused, ServerError) as error:
            self.caps.add(job.recording.models())
            self.observer.notice(f"The usage of {job.lease.task_id} could not be stored. {error}")

    async def _sent(self, job: Job, result: JobResult) -> JobResult:
        """A result that the server cannot take costs this attempt, and no more."""
        try:
            if (await result.send()).revised:
                return replace(result, detail=_REVISED)
        except (ServerError, Refused) as error:
            if isinstance(error, Refused) and error.code not in (Code.TOO_LARGE, Code.INVALID):
                raise
            result = job.fail(f"Its result could not be stored. {error}")
            with suppress(ServerError):  # then the lease runs out
                await result.send()
        return result

    def _through_breaker(self, job: Job, result: JobResult) -> JobResult:
        was_paused = self.breaker.seconds_left
        if result.pauses:
            self.breaker.pause()
            if not was_paused:
                self.observer.notice(
                    f"The {self.stage} is paused for {self.breaker.seconds_left:.0f} s, at no cost in tries. "
                    f"{one_line(result.detail, 400)}"
                )
            return result
        if not self.breaker.blames_command(job.lease.task_id, result.failure):
            return result
        if not was_paused:
            self.observer.notice(
                f"The {self.stage} command keeps failing at once, so it is paused for "
                f"{self.breaker.seconds_left:.0f} s. These failures cost no tries."
            )
        return job.give_back(result.detail)

    async def _perform_while_leased(self, job: Job) -> JobResult:
        """A refused heartbeat stops the work, and is raised."""
        performing = asyncio.ensure_future(self._perform(job))
        keeping = asyncio.ensure_future(job.keep_lease())
        showing = asyncio.ensure_future(keep_sending(job))
        try:
            await asyncio.wait([performing, keeping], return_when=asyncio.FIRST_COMPLETED)
        finally:
            for each in (performing, keeping, showing):
                each.cancel()
            await asyncio.gather(performing, keeping, showing, return_exceptions=True)
        return (keeping if performing.cancelled() else performing).result()

    async def _perform(self, job: Job) -> JobResult:
        try:
            if self.is_paid:
                await self.caps.check_task(job.client, job.lease.task_id)
            return await self.perform(job)
        except Outage as outage:
            return job.pause(str(outage))
        except NeedsUser as obstacle:
            return job.ask(f"{obstacle} Then retry the task."[: limits.TITLE_CHARACTERS])
        except (ServerError, GitError, CannotWrite, OSError) as error:
            return job.fail(f"The runner failed. {error}", Exit(126, 0, "", str(error)))

    async def _claim(self, agent: Agent, task_id: str | None) -> Lease | None:
        """After a failure, other tasks go first: they show whether the command or the task is at fault."""
        ids: list[str | None] = []
        if suspects := self.breaker.suspects:
            ready = await agent.client.ready_tasks(stage=self.stage, role=self.speciality)
            ids += sorted((task.id for task in ready.items), key=lambda id: suspects[id])
        elif self.stage is Stage.WORK:
            ids += await agent.client.preferred_tasks(role=self.speciality)
        for id in [task_id] if task_id else [*ids, None]:
            try:
                return await agent.client.task_claim(
                    id, stage=self.stage, role=self.speciality, lease_seconds=self.settings.lease
                )
            except Refused:
                if id is None:
                    raise
        return None
