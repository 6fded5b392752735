"""Carries out a task's work, review and merge, each in a git worktree of its own."""

import shlex
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from mimir.client.clients import AsyncClient
from mimir.core.base.errors import Refused
from mimir.core.text.formatting import some
from mimir.core.work.tasks import ErrorContext, Status, TaskFilter
from mimir.core.work.workflow import Outcome, Verdict
from mimir.local.repository.git import GitError, readable
from mimir.runner.agents.process import Command, Exit
from mimir.runner.executor import REVIEW, WORK, Commands, Executor
from mimir.runner.git.branches import Branches
from mimir.runner.git.hooks import Hooks, Refusal
from mimir.runner.git.relocation import relocated, search_paths
from mimir.runner.git.staging import Staged
from mimir.runner.git.target import agent_mark
from mimir.runner.git.worktrees import Worktree, Worktrees, commit_message
from mimir.runner.index_refresh import Index
from mimir.runner.jobs import Job, JobResult, NeedsUser
from mimir.runner.paths import safe_name
from mimir.runner.settings import WorkSettings
from mimir.runner.waiting import run_shielded

_OWN_WORKTREE = """You are in a git worktree of your own, with the work of any earlier try. What you leave in it is \
committed for you. Do not switch branches, and do not push."""
_CONFLICTS = """{target} has been merged into your branch, and these files are in conflict: {files}. Edit them to \
keep what both sides meant, and remove the conflict markers."""
_CHECKED_OUT = "The current folder is a checkout of the work, merged with {target}."
_NO_CHANGE = """The worker changed no file. If the task needs no change, the PM can say so with \
`mimir task update {id} --allow-empty`, or close it."""
_OWN_MESSAGE = "Commit the work yourself, with a message that the hook accepts."
_MERGE_HOOKS = ("pre-merge-commit", "prepare-commit-msg", "commit-msg")


class WorktreeExecutor(Executor):
    def __init__(
        self,
        settings: WorkSettings,
        commands: Commands,
        index: Index,
        warn: Callable[[str], None],
        reviewed: bool,
        worktrees: Worktrees,
        branches: Branches,
    ) -> None:
        super().__init__(settings, commands, index, warn, reviewed)
        self._worktrees = worktrees
        self._repository = worktrees.repository
        self._branches = branches
        self._target = branches.target
        self._hooks = Hooks(self._repository.hooks())
        # Each task's merged tree, once it has passed the check or, where there is none, the reviewer.
        self._tested: dict[str, str] = {}

    async def tidy(self, client: AsyncClient) -> None:
        await run_shielded(self._worktrees.sweep)
        await run_shielded(self._target.tip)
        for remark in self._worktrees.remarks():
            with suppress(Refused):  # the task has been deleted
                await client.task_remark(**remark)

    async def work(self, command: Command, job: Job) -> JobResult:
        async with self._worktrees.open(f"work-{safe_name(job.lease.task_id)}") as worktree:
            conflicts = await run_shielded(self._branches.resume, worktree, job.lease)
            start = await run_shielded(worktree.git, "rev-parse", "HEAD")
            # A set-up may trip over conflict markers, which only the agent can remove.
            if (failure := await self._set_up(job, worktree)) and not conflicts:
                return job.fail(failure.describe("The set-up command"), failure)
            note = (
                _CONFLICTS.format(target=self._target.name, files=", ".join(conflicts)) if conflicts else ""
            )
            prompt = await self.brief(job, WORK, _OWN_WORKTREE, note)
            ended = await self._run_agent(job, worktree, start, command, prompt.text)
            if not ended.ok:
                return job.fail(ended.describe("The worker"), ended)
            try:
                return await self._hand_in(job, worktree, ended)
            except GitError as error:
                return job.fail(f"The work could not be committed. {error}")

    async def review(self, job: Job) -> JobResult:
        """The work is reviewed as it would be merged, so that a pass holds for as long as the target stands."""
        head, tip = await self._submitted(job), await run_shielded(self._target.tip)
        async with self._worktrees.open(f"review-{safe_name(job.lease.task_id)}") as worktree:
            if conflicts := await run_shielded(self._branches.check_out_merged, worktree, tip, head):
                return job.judge(Verdict(passed=False, **dict(self._conflict(conflicts))))
            start = await run_shielded(worktree.git, "rev-parse", "HEAD")
            if failure := await self._set_up(job, worktree):
                feedback = failure.describe("In a fresh checkout of the work, the set-up command")
                return job.judge(Verdict(passed=False, feedback=feedback), failure)
            if self.commands.reviewer:
                result = await self._ask_reviewer(job, worktree, start, tip)
            else:
                result = self.by_check(job, await self._check(job, worktree, tip), f"`{self.commands.check}`")
        if result.outcome is Outcome.PASSED and not (self.commands.reviewer and self.commands.check):
            self._tested[job.lease.task_id] = await run_shielded(self._repository.tree, start)
        return result

    async def merge(self, job: Job) -> JobResult:
        """The target moves only to a commit that was tested, so a kill leaves it merged or untouched."""
        head = await self._submitted(job)
        while not (commit := await run_shielded(self._target.merged_as, head)):
            async with self._worktrees.open("merge") as worktree:
                if setback := await self._merge_once(job, worktree, head):
                    return setback
        await run_shielded(self._branches.retire, job.lease.task_id)
        return job.merged(commit)

    async def _hand_in(self, job: Job, worktree: Worktree, ended: Exit) -> JobResult:
        task_id = job.lease.task_id
        staged = await run_shielded(worktree.save)
        if problem := _uncommittable(staged, worktree):
            return job.fail(problem)
        if marked := await run_shielded(
            self._branches.marked, await run_shielded(worktree.git, "rev-parse", "HEAD")
        ):
            return job.fail(f"Conflict markers are left in {', '.join(marked)}.")
        if refusal := await self._pre_commit(job, worktree, staged):
            return job.fail(str(refusal))
        staged = await run_shielded(worktree.save) if self._hooks.any_of("pre-commit") else staged
        if await self._is_empty(staged):
            if not await _may_be_empty(job):
                return job.fail(
                    f"{_NO_CHANGE.format(id=shlex.quote(task_id))}\n{ended.last_words}".strip(), ended
                )
            head = staged.base
        else:
            await run_shielded(worktree.git, "reset", "--quiet", "--soft", staged.base)
            message = await self._hooks.on_message(
                worktree.handover.message, worktree, partial(self._run, job, worktree)
            )
            if isinstance(message, Refusal):
                return job.fail(f"{message}\n{_OWN_MESSAGE}")
            head = await _signing(partial(worktree.seal, staged, message))
        return job.submit(
            ended.output, *await run_shielded(self._branches.change, task_id, staged.base, head)
        )

    async def _pre_commit(self, job: Job, worktree: Worktree, staged: Staged) -> Refusal | None:
        """A hook that formats the files refuses once. As a person would, this then stages them and tries again."""
        refusal = None
        for _ in range(2):
            if not self._hooks.any_of("pre-commit") or await self._is_empty(staged):
                break
            await run_shielded(worktree.git, "reset", "--quiet", "--soft", staged.base)
            refusal, before = (
                await self._hooks.run("pre-commit", worktree, partial(self._run, job, worktree)),
                staged,
            )
            if not refusal or (staged := await run_shielded(worktree.save)).tree == before.tree:
                break
        return refusal

    async def _merge_once(self, job: Job, worktree: Worktree, head: str) -> JobResult | None:
        git, old = worktree.git, await run_shielded(self._target.tip)
        if conflicts := await run_shielded(self._branches.check_out_merged, worktree, old, head):
            return job.bounce(self._conflict(conflicts))
        tree = await run_shielded(git.tree, "HEAD")
        untested = await self._is_untested(job, tree, head)
        subject = f"Once it was merged with {self._target.name}, "
        if (untested or self._hooks.any_of(*_MERGE_HOOKS)) and (failure := await self._set_up(job, worktree)):
            return job.bounce(
                ErrorContext(feedback=failure.describe(f"{subject}`{self.commands.setup}`")), failure
            )

        await run_shielded(git, "update-ref", "--no-deref", "HEAD", old)
        message = await self._merge_message(job, worktree, head)
        if isinstance(message, Refusal):
            return job.bounce(ErrorContext(feedback=f"The merge was refused. {message}"), message.exit)
        new = await _signing(partial(git.commit_tree, tree, [old, head], message, final=True))
        await run_shielded(git, "update-ref", "--no-deref", "HEAD", new)

        if untested and self.commands.check:
            if not (ended := await self._check(job, worktree, old)).ok:
                return job.bounce(
                    ErrorContext(feedback=ended.describe(f"{subject}`{self.commands.check}`")), ended
                )
        elif (
            untested
            and (result := await self._ask_reviewer(job, worktree, new, old)).outcome is not Outcome.PASSED
        ):
            return result
        await job.client.task_heartbeat(job.lease.task_id, job.lease.token)  # refused if it was just stopped
        await run_shielded(self._target.advance, old, new)
        return None

    async def _is_untested(self, job: Job, tree: str, head: str) -> bool:
        """With no check, the review stands unless the merge gives something other than what was reviewed."""
        if self._tested.pop(job.lease.task_id, None) == tree:
            return False
        if self.commands.check:
            return True
        return bool(self.reviewed and self.commands.reviewer) and tree != await run_shielded(
            self._repository.tree, head
        )

    async def _merge_message(self, job: Job, worktree: Worktree, head: str) -> str | Refusal:
        """If a hook has rules for messages that Mimir's breaks, the change's own has met them."""
        run = partial(self._run, job, worktree)
        if refusal := await self._hooks.run("pre-merge-commit", worktree, run):
            return refusal
        message = await self._hooks.on_message(f"Merge {commit_message(job.lease)}", worktree, run)
        if isinstance(message, Refusal):
            own = await run_shielded(
                worktree.git, "log", "-1", "--no-show-signature", "--format=%B", head, "--"
            )
            return await self._hooks.on_message(own, worktree, run)
        return message

    async def _submitted(self, job: Job) -> str:
        submission = await job.client.task_submission(job.lease.task_id)
        if not (submission and submission.change):
            raise NeedsUser(
                "It was submitted with no git change, as over MCP: start a reviewer with --no-merge."
            )
        return await run_shielded(self._branches.find, job.lease.task_id, submission.change)

    async def _ask_reviewer(self, job: Job, worktree: Worktree, start: str, base: str) -> JobResult:
        assert self.commands.reviewer
        prompt = await self.brief(job, REVIEW, _CHECKED_OUT.format(target=self._target.name))
        ended = await self._run_agent(
            job, worktree, start, self.commands.reviewer, prompt.text, MIMIR_BASE=base
        )
        return self.judge(job, ended, prompt)

    async def _check(self, job: Job, worktree: Worktree, base: str) -> Exit:
        assert self.commands.check
        await run_shielded(worktree.hide_plans)
        return await self._run(job, worktree, self.commands.check, MIMIR_BASE=base)

    async def _set_up(self, job: Job, worktree: Worktree) -> Exit | None:
        """The set-up command's failure, if it has one."""
        ended = self.commands.setup and await self._run(job, worktree, self.commands.setup)
        return ended if ended and not ended.ok else None

    async def _run_agent(
        self, job: Job, worktree: Worktree, start: str, command: Command, prompt: str, **more: str
    ) -> Exit:
        await run_shielded(
            worktree.hand_over, job.lease, start, self._branches.of(job.lease.task_id), self._target.name
        )
        return await self._run(job, worktree, command, prompt, **more)

    async def _run(self, job: Job, worktree: Worktree, command: Command, text: str = "", **more: str) -> Exit:
        repository = self._repository
        paths = await run_shielded(search_paths, job.agent.environment(), repository, worktree.path)
        committer = {"GIT_COMMITTER_NAME": f"{job.agent.name} {agent_mark(repository)}"}
        if not command.folder.is_relative_to(worktree.path):
            command = await run_shielded(relocated, command, repository, worktree.path)
        return await job.run(command, text, **{**repository.variables, **committer, **paths, **more})

    async def _is_empty(self, staged: Staged) -> bool:
        return staged.tree == await run_shielded(self._repository.tree, staged.base)

    def _conflict(self, paths: list[str]) -> ErrorContext:
        feedback = f"The work conflicts with {self._target.name} in {', '.join(paths)}."
        return ErrorContext(feedback=feedback, required_fixes=["Resolve the conflicts."])


def _uncommittable(staged: Staged, worktree: Worktree) -> str | None:
    """Why the agent must try again. What only the user can mend goes to the PM."""
    kept = f"The agent's edits are kept in {worktree.handover.keep_in}."
    if paths := some(list(map(readable, staged.submodules)), 5):
        raise NeedsUser(
            f"The agent changed the submodule {paths}, which is another repository. {kept} "
            "Commit and push them there, or reword the task."
        )
    if paths := some(list(map(readable, staged.entangled)), 5):
        raise NeedsUser(
            f"The agent and the set-up command changed the same lines of {paths}. {kept} "
            "Commit what the set-up writes, or keep it from writing there."
        )
    if paths := some(list(map(readable, staged.repositories)), 5):
        return f"{paths} is a git repository of its own, which cannot be committed."
    return None


async def _may_be_empty(job: Job) -> bool:
    task_id = job.lease.task_id
    if (await job.client.task(task_id)).allow_empty:
        return True
    return bool((await job.client.tasks(TaskFilter(parent=task_id, status=Status.DONE), first=1)).items)


async def _signing(commit: Callable[[], str]) -> str:
    try:
        return await run_shielded(commit)
    except GitError as error:
        raise NeedsUser(f"Its commit could not be made or signed. {error}") from None
