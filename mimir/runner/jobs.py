"""One agent's lease on one task: keeping it alive, running commands under it, and ending it."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NoReturn

from mimir.client.work.lease_renewal import keep_renewing
from mimir.core.base import limits
from mimir.core.base.errors import MimirError
from mimir.core.base.record import distinct
from mimir.core.work.tasks import ErrorContext, Stage
from mimir.core.work.workflow import Change, Lease, Outcome, Standing, Verdict
from mimir.runner.agents import process
from mimir.runner.agents.agent import Agent
from mimir.runner.agents.capped_log import CappedLog
from mimir.runner.agents.process import Command, Exit
from mimir.runner.agents.recording import Recording
from mimir.runner.settings import WorkSettings

_DECISION = re.compile(r"^[ \t*>-]{0,8}Decision:\**[ \t]*(\S.*)", re.MULTILINE)


class NeedsUser(MimirError):
    """Something that no agent can mend is in a task's way. The task goes to the PM, at no cost in tries."""


class Outage(MimirError):
    """Something that every task needs is away, such as the git remote. The role pauses, at no cost in tries."""


@dataclass(frozen=True)
class JobResult:
    """How a job came out, and the call that tells the server. `failure` is the command that brought it down."""

    outcome: Outcome
    detail: str
    send: Callable[[], Awaitable[Standing]]
    failure: Exit | None = None
    pauses: bool = False  # whether the role had better wait before its next task


class Shell:
    """Runs commands in one agent's name, within the time limit."""

    def __init__(self, name: str, environment: dict[str, str], log: CappedLog | None, seconds: int) -> None:
        self.name = name
        self.environment = environment
        self.log = log
        self.seconds = seconds

    async def run(self, command: Command, text: str = "", **variables: str) -> Exit:
        return await process.run(command, text, self.environment | variables, self.log, self.seconds)


class Job(Shell):
    def __init__(
        self, agent: Agent, lease: Lease, log: CappedLog | None, events: Path, settings: WorkSettings
    ) -> None:
        held = {
            "MIMIR_TASK_ID": lease.task_id,
            "MIMIR_STAGE": lease.stage,
            "MIMIR_TRY": str(lease.attempt_number),
            "MIMIR_TOKEN": lease.agent_token,
        }
        super().__init__(agent.name, agent.environment(lease.agent_key) | held, log, settings.timeout)
        self.recording = Recording(events, log)
        self.decisions: list[str] = []  # besides those in the output
        self.agent = agent
        self.lease = lease
        self.client = agent.client
        self.check_lease = asyncio.Event()  # set when something has happened that may have ended the lease
        self._settings = settings
        self._held = (lease.task_id, lease.token)

    async def keep_lease(self) -> NoReturn:
        """Renew the lease until that is refused."""
        await keep_renewing(
            partial(self.client.task_heartbeat, *self._held), self._settings.lease, self.check_lease
        )

    async def run(self, command: Command, text: str = "", **variables: str) -> Exit:
        """Only a worker or a reviewer is given text."""
        if not command.agent:
            self.recording.has_gap |= bool(text)
            return await super().run(command, text, **variables)
        environment, reviewing = self.environment | variables, self.lease.stage is not Stage.WORK
        return await self.recording.run(command, text, environment, self.seconds, reviewing=reviewing)

    def submit(self, output: str, change: Change | None = None, summary: str = "") -> JobResult:
        said = [it[: limits.TITLE_CHARACTERS] for it in _DECISION.findall(output)]
        decisions = distinct([*self.decisions, *said])[: limits.DECISIONS]
        send = partial(self.client.task_submit, *self._held, output, change, decisions=decisions)
        return JobResult(Outcome.SUBMITTED, summary, send)

    def judge(self, verdict: Verdict, failure: Exit | None = None) -> JobResult:
        if self.lease.stage is Stage.MERGE and not verdict.passed:  # the review of what a moved target gives
            return self.bounce(verdict.as_feedback(), failure)
        send = partial(self.client.task_review, *self._held, verdict)
        if verdict.passed:
            return JobResult(Outcome.PASSED, "", send)
        said = verdict.feedback or " ".join(verdict.issues + verdict.required_fixes)
        return JobResult(Outcome.REJECTED, said, send, failure)

    def merged(self, commit: str) -> JobResult:
        outcome = Outcome.REVERTED if self.lease.stage is Stage.REVERT else Outcome.MERGED
        return JobResult(outcome, commit[:10], partial(self.client.task_merge, *self._held, commit=commit))

    def bounce(self, feedback: ErrorContext, failure: Exit | None = None) -> JobResult:
        send = partial(self.client.task_merge, *self._held, failure=feedback)
        return JobResult(Outcome.REJECTED, feedback.feedback, send, failure)

    def fail(self, reason: str, failure: Exit | None = None) -> JobResult:
        send = partial(self.client.task_release, *self._held, reason, failed=True)
        return JobResult(Outcome.FAILED, reason, send, failure)

    def give_back(self, reason: str) -> JobResult:
        return JobResult(Outcome.RELEASED, reason, partial(self.client.task_release, *self._held, reason))

    def pause(self, reason: str) -> JobResult:
        return replace(self.give_back(reason), pauses=True)

    def ask(self, question: str) -> JobResult:
        return JobResult(Outcome.ASKED, question, partial(self.client.task_ask, *self._held, question))
