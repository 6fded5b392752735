"""Carries out a task's work and its review in place: in the folder that the runner was started in."""

import re
import shlex
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from mimir.client.clients import AsyncClient
from mimir.core.base import limits
from mimir.core.base.errors import Code, MimirError, Refused
from mimir.core.text.formatting import one_line
from mimir.core.work.tasks import Stage
from mimir.core.work.workflow import Verdict
from mimir.runner.agents.process import Command, Exit
from mimir.runner.agents.programs import PROGRAMS
from mimir.runner.agents.verdicts import find_verdict
from mimir.runner.circuit_breaker import is_locked_out
from mimir.runner.index_refresh import Index
from mimir.runner.jobs import Job, JobResult, NeedsUser
from mimir.runner.settings import WorkSettings

WORK = """Do the task above, mending any feedback first. What you print is handed to the reviewer, and to the \
tasks that depend on this one: end by saying briefly what you did. Give each choice that later tasks must follow \
a line of its own, which starts with "Decision:"."""
REVIEW = """Review the work above against its requirements and criteria, and change nothing. End your answer with \
one JSON object that has the keys passed (true or false), score (0 to 100), feedback (text), issues and \
requiredFixes (lists of text)."""
_TOOLS = """Mimir's MCP tools stand for its commands: `read`, `search` and `impact` look things up{check}, and \
`release` with ask_pm asks the PM."""
_NO_TOOLS = (
    'You cannot run `mimir`. To ask the PM, change nothing, and end with a line that starts with "Question:".'
)
_QUESTION = re.compile(r"^Question: *(\S.*)\Z", re.MULTILINE)
_NO_VERDICT = """The reviewer gave no verdict, so nothing was passed. It must end by printing {"passed": true} or \
{"passed": false, "feedback": "..."}. If it is a test command, give it as the check instead: \
mimir work --role qc --check %s"""


@dataclass(frozen=True)
class Commands:
    """The commands of a run. With `reviewing` and no reviewer, the check alone decides a review."""

    worker: Command | None = None
    reviewer: Command | None = None
    setup: Command | None = None
    check: Command | None = None
    notify: Command | None = None
    reviewing: bool = False


def check_variables(check: Command | None) -> dict[str, str]:
    """For the tool `check`, by which an agent that may run no command runs the tests."""
    return {"MIMIR_CHECK": str(check), "MIMIR_CHECK_FOLDER": str(check.folder)} if check else {}


class Prompt(NamedTuple):
    text: str
    prose: str  # its parts that are not code, which for a reviewer hold what a worker may not read


class Executor:
    def __init__(
        self,
        settings: WorkSettings,
        commands: Commands,
        index: Index,
        warn: Callable[[str], None],
        reviewed: bool,
    ) -> None:
        """`reviewed` says whether the project has submissions reviewed."""
        self.settings = settings
        self.commands = commands
        self.index = index
        self.warn = warn
        self.reviewed = reviewed

    async def tidy(self, client: AsyncClient) -> None:
        """Clear up after jobs that have ended, and after runners that were killed."""

    async def catch_up(self, client: AsyncClient) -> None:
        """Take in what others have committed, before tasks are handed out."""

    async def work(self, command: Command, job: Job) -> JobResult:
        prompt = await self.brief(job, command, WORK)
        ended = await job.run(command, prompt.text, **check_variables(self.commands.check))
        if failure := self.failure(job, ended, prompt):
            return failure
        if (check := self.commands.check) and not self.reviewed and not (checked := await job.run(check)).ok:
            return job.fail(checked.describe(f"`{check}`"), checked)
        return job.submit(ended.output)

    async def review(self, job: Job) -> JobResult:
        submission = await job.client.task_submission(job.lease.task_id)
        if submission and submission.change:
            raise MimirError(
                f"The work on {job.lease.task_id!r} is on a git branch, not in this folder: "
                "review it in its repository, without --no-merge."
            )
        check, reviewer = self.commands.check, self.commands.reviewer
        if check and (not (checked := await job.run(check)).ok or not reviewer):
            return self.by_check(job, checked, f"`{check}`")
        assert reviewer
        prompt = await self.brief(job, reviewer, REVIEW)
        return self.judge(job, await job.run(reviewer, prompt.text, **check_variables(check)), prompt)

    async def brief(self, job: Job, command: Command, *instructions: str) -> Prompt:
        if command.agent and PROGRAMS[command.agent].has_tools:
            check = ", `check` runs the tests" if self.commands.check else ""
            instructions = (_TOOLS.format(check=check), *instructions)
        elif command.agent and job.lease.stage is Stage.WORK:
            instructions = (_NO_TOOLS, *instructions)
        try:
            briefing = await self.index.read(
                lambda: job.client.task_briefing(job.lease.task_id, budget=self.settings.budget)
            )
        except Refused as refusal:
            if refusal.code is Code.TOO_LARGE:
                raise NeedsUser(f"{refusal} Shorten it, or raise --budget.") from None
            raise
        code = {span.path for span in briefing.spans}
        prose = (
            it.text for it in briefing.parts if it.name not in code and not it.name.startswith("diff of ")
        )
        ending = ["## What to do", *filter(None, instructions)]
        return Prompt("\n\n".join([briefing.text.rstrip(), *ending]) + "\n", "\n".join([*prose, *ending]))

    def failure(self, job: Job, ended: Exit, prompt: Prompt) -> JobResult | None:
        """Some programs exit with 0 when they have only said that their quota is spent."""
        if ended.is_locked_out:
            return job.pause(f"The worker cannot reach its model. {ended.last_words}")
        ended = ended.after_echo(prompt.text)
        if not ended.ok:
            return job.fail(ended.describe("The worker"), ended)
        if _NO_TOOLS in prompt.prose and (question := _QUESTION.search(ended.output)):
            return job.ask(question[1][: limits.TITLE_CHARACTERS])
        if ended.is_locked_out is None and is_locked_out(ended.output or ended.last_words, prompt.text):
            return job.fail(f"The worker could not reach its model.\n{ended.last_words}", ended)
        return None

    def by_check(self, job: Job, ended: Exit, subject: str) -> JobResult:
        """The check's exit status as the review. One that cannot even start is not the worker's fault."""
        if ended.status in (126, 127):
            return job.fail(ended.describe(subject), ended)
        if ended.ok:
            return job.judge(Verdict(passed=True, feedback=f"{subject} passed."))
        return job.judge(Verdict(passed=False, feedback=ended.describe(subject)), ended)

    def judge(self, job: Job, ended: Exit, prompt: Prompt) -> JobResult:
        """A JSON verdict decides. A reviewer that failed never passes work."""
        ended = ended.without(prompt.prose)
        if ended.is_locked_out:
            return job.pause(f"The reviewer cannot reach its model. {ended.last_words}")
        if ended.status is None or ended.status < 0 or ended.status in (126, 127):
            return job.fail(ended.describe("The reviewer"), ended)
        try:
            verdict = find_verdict(ended.output, prompt.text)
        except Refused as error:
            if ended.ok or self.settings.require_verdict:
                return job.fail(f"The reviewer's verdict cannot be read. {error}", ended)
            verdict = None  # a failing test may well print such a thing
        if verdict and (ended.ok or not verdict.passed):
            return job.judge(verdict)
        if (
            self.settings.require_verdict or ended.is_locked_out is not None
        ):  # an agent's status is no verdict
            if verdict is None and ended.is_locked_out is None:
                self.warn(_NO_VERDICT % shlex.quote(one_line(str(self.commands.reviewer))))
            return job.fail(ended.describe("With no verdict to go by, the reviewer"), ended)
        if ended.ok:
            return job.judge(Verdict(passed=True, feedback=ended.last_words))
        return job.judge(Verdict(passed=False, feedback=ended.describe("The review")), ended)
