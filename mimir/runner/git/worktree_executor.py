"""Carries out a task's work, review and merge, each in a git worktree of its own."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial

from mimir.client.clients import AsyncClient
from mimir.core.base.errors import Refused
from mimir.core.base.record import distinct
from mimir.core.text.formatting import some
from mimir.core.work.tasks import ErrorContext, Stage
from mimir.core.work.workflow import Lease, Outcome, Verdict
from mimir.local.repository.git import GitError
from mimir.runner.agents.process import Command
from mimir.runner.executor import REVIEW, WORK, Commands, Executor
from mimir.runner.git import reverts
from mimir.runner.git.branches import Branches
from mimir.runner.git.following import Follower
from mimir.runner.git.hooks import MESSAGE_HOOKS, Hooks, Refusal, signed
from mimir.runner.git.outside import editors_worktree
from mimir.runner.git.submission import submit
from mimir.runner.git.workspace import Workspace
from mimir.runner.git.worktrees import Worktrees, commit_message
from mimir.runner.index_refresh import Index
from mimir.runner.jobs import Job, JobResult, NeedsUser, Outage
from mimir.runner.paths import safe_name
from mimir.runner.settings import WorkSettings
from mimir.runner.waiting import run_shielded

_OWN_WORKTREE = """You are in a git worktree of your own, with the work of any earlier try. What you leave in it is \
committed for you. Do not switch branches, and do not push."""
_CONFLICTS = """{target} has been merged into your branch, and these files are in conflict: {files}. Edit them to \
keep what both sides meant, and remove the conflict markers."""
_CHECKED_OUT = "The current folder is a checkout of the work, merged with {target}."
_EDITED = (
    "The reviewer passed the work only after making these edits, which are not part of it. Make them too."
)
_EDIT_CHARACTERS = 8_000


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
        follower: Follower | None,
    ) -> None:
        super().__init__(settings, commands, index, warn, reviewed)
        self._worktrees = worktrees
        self._repository = worktrees.repository
        self._branches = branches
        self._target = branches.target
        self._follower = follower
        self._obstacle = ""  # what last kept it from catching up, which is said once
        self._watch = reverts.RevertWatch(self._repository, self._target)
        self._hooks = Hooks(self._repository.hooks())
        # Each task's merged tree, once it has passed the check or, where there is none, the reviewer.
        self._tested: dict[str, str] = {}

    async def tidy(self, client: AsyncClient) -> None:
        await run_shielded(self._worktrees.sweep)
        for remark in self._worktrees.remarks():
            with suppress(Refused):  # the task has been deleted
                await client.task_remark(**remark)

    async def catch_up(self, client: AsyncClient) -> None:
        try:
            await run_shielded(self._target.sync)
            if self._follower:
                await self._follower.follow(client)
            await self._notice_reverts(client)
            self._obstacle = ""
        except (Outage, NeedsUser, GitError) as error:
            if self._obstacle != (said := str(error)):
                self.warn(said)
            self._obstacle = said

    async def _notice_reverts(self, client: AsyncClient) -> None:
        """The tip is read after the merges, or one that lands in between would seem lost."""
        if await run_shielded(self._watch.is_due, tip := await run_shielded(self._target.tip)):
            with suppress(Refused):  # a worker's key may not ask
                merges, tip = await client.task_merges(), await run_shielded(self._target.sync)
                for id, reason in (await run_shielded(self._watch.lost, tip, merges)).items():
                    with suppress(Refused):  # another run was quicker
                        await client.task_mark_reverted(id, reason)
                        self.warn(f"{id} needs the PM, and its dependents wait. {reason}")
        self._watch.seen = tip

    async def work(self, command: Command, job: Job) -> JobResult:
        """Whatever came of the try, the next one can go on from it on any machine."""
        if left := editors_worktree(self._repository, job.lease.task_id, self.warn):
            await run_shielded(left.clear)
        try:
            result = await self._work(command, job)
        except BaseException:
            with suppress(Outage, NeedsUser):
                await run_shielded(self._branches.share, job.lease.task_id)
            raise
        await run_shielded(self._branches.share, job.lease.task_id)
        return result

    async def _work(self, command: Command, job: Job) -> JobResult:
        async with self._workspace(job, f"work-{safe_name(job.lease.task_id)}") as workspace:
            conflicts = await run_shielded(self._branches.resume, workspace.worktree, job.lease)
            start = await workspace.git("rev-parse", "HEAD")
            # A set-up may trip over conflict markers, which only the agent can remove.
            if (failure := await workspace.set_up()) and not conflicts:
                return job.fail(failure.describe("The set-up command"), failure)
            note = _CONFLICTS.format(target=self._target.name, files=", ".join(conflicts))
            if await run_shielded(self._branches.brings_in, job.lease.task_id):
                note = f"These files are in conflict: {', '.join(conflicts)}."
            prompt = await self.brief(job, command, WORK, _OWN_WORKTREE, note if conflicts else "")
            base = await workspace.git("merge-base", start, self._target.ref)
            ended = await workspace.run_agent(command, start, prompt.text, MIMIR_BASE=base)
            try:
                return self.failure(job, ended, prompt) or await submit(workspace, self._hooks, ended)
            except GitError as error:
                return job.fail(f"The work could not be committed. {error}")

    async def review(self, job: Job) -> JobResult:
        """The work is reviewed as it would be merged, so that a pass holds for as long as the target stands."""
        head, tip = await self._submitted(job), await run_shielded(self._target.tip)
        async with self._workspace(job, f"review-{safe_name(job.lease.task_id)}") as workspace:
            if conflict := await self._check_out_merged(workspace, tip, head):
                return job.judge(Verdict(passed=False, **dict(conflict)))
            start = await workspace.git("rev-parse", "HEAD")
            if failure := await workspace.set_up():
                feedback = failure.describe("In a fresh checkout of the work, the set-up command")
                return job.judge(Verdict(passed=False, feedback=feedback), failure)
            if self.commands.reviewer:
                result = await self._ask_reviewer(workspace, start, tip)
            else:
                result = self.by_check(job, await workspace.check(tip), f"`{self.commands.check}`")
        if result.outcome is Outcome.PASSED and not (self.commands.reviewer and self.commands.check):
            self._tested[job.lease.task_id] = await run_shielded(self._repository.tree, start)
        return result

    async def merge(self, job: Job) -> JobResult:
        """The target moves only to a commit that was tested, so a kill leaves it merged or untouched."""
        task_id, head = job.lease.task_id, await self._submitted(job)
        landing = await run_shielded(self._branches.brings_in, task_id) or head
        if landing == head and (setback := await self._check_in_place(job, head)):
            return setback
        while not (commit := await run_shielded(self._target.merged_as, landing)):
            async with self._workspace(job, "merge") as workspace:
                if setback := await self._merge_once(workspace, head, None if landing == head else landing):
                    return setback
        await run_shielded(self._branches.retire, task_id)
        return job.merged(commit)

    async def _check_in_place(self, job: Job, head: str) -> JobResult | None:
        """A commit that the user put on the target has nothing to merge, but its task must pass the check too."""
        if not self.commands.check or await run_shielded(self._target.merged_as, head) != head:
            return None
        submission, tip = await job.client.task_submission(job.lease.task_id), self._target.tip()
        if not (submission and submission.change and submission.change.diff):
            return None
        async with self._workspace(job, "merge") as workspace:
            await run_shielded(workspace.worktree.add, tip)
            ended = await workspace.set_up() or await workspace.check(submission.change.base)
        feedback = ended.describe(f"{self._target.name} holds it already, and there the set-up or the check")
        return None if ended.ok else job.bounce(ErrorContext(feedback=feedback), ended)

    async def revert(self, job: Job) -> JobResult:
        """A commit that undoes the task's merges goes through the same check and merge as any change."""
        merges = await job.client.task_merges(job.lease.task_id)
        while True:
            tip = await run_shielded(self._target.sync)
            for merge in merges:
                if not await run_shielded(self._repository.holds, tip, merge.commit):
                    return job.bounce(
                        ErrorContext(feedback=f"{self._target.name} does not hold {merge.commit[:10]}.")
                    )
            async with self._workspace(job, "merge") as workspace:
                tree = await run_shielded(reverts.undo, workspace.worktree, tip, merges)
            if isinstance(tree, list):
                return job.bounce(
                    ErrorContext(feedback=f"Later changes conflict with that, in {some(tree, 20)}.")
                )
            if tree == await run_shielded(self._repository.tree, tip):  # as after a kill
                return job.merged(tip)
            head = await signed(
                partial(self._repository.commit_tree, tree, [tip], _message(job.lease), final=True)
            )
            async with self._workspace(job, "merge") as workspace:
                if setback := await self._merge_once(workspace, head):
                    return setback
            if commit := await run_shielded(self._target.merged_as, head):
                return job.merged(commit)

    async def _merge_once(
        self, workspace: Workspace, head: str, theirs: str | None = None
    ) -> JobResult | None:
        """`theirs` is a commit of the user's whose changes `head` holds. It comes first, so that blame finds it."""
        job, old = workspace.job, await run_shielded(self._target.sync)
        if await run_shielded(self._repository.holds, old, theirs or head):  # another runner was quicker
            return None
        if conflict := await self._check_out_merged(workspace, old, head):
            return job.bounce(conflict)
        tree = await workspace.git("rev-parse", "HEAD^{tree}")
        untested = await self._is_untested(job, tree, head)
        runs_commands = untested or self._hooks.any_of("pre-merge-commit", *MESSAGE_HOOKS)
        once_merged = f"Once it was merged with {self._target.name}, "
        if runs_commands and (failure := await workspace.set_up()):
            feedback = failure.describe(f"{once_merged}`{self.commands.setup}`")
            return job.bounce(ErrorContext(feedback=feedback), failure)

        new = await self._commit_merge(workspace, tree, list(filter(None, [old, theirs, head])))
        if isinstance(new, Refusal):
            return job.bounce(ErrorContext(feedback=f"The merge was refused. {new}"), new.exit)
        if untested and self.commands.check:
            if not (ended := await workspace.check(old)).ok:
                feedback = ended.describe(f"{once_merged}`{self.commands.check}`")
                return job.bounce(ErrorContext(feedback=feedback), ended)
        elif untested:
            review = await self._ask_reviewer(workspace, new, old)
            if review.outcome is not Outcome.PASSED:
                return review
        await job.client.task_heartbeat(job.lease.task_id, job.lease.token)  # refused if it was just stopped
        await run_shielded(self._target.advance, old, new)
        return None

    async def _commit_merge(self, workspace: Workspace, tree: str, parents: list[str]) -> str | Refusal:
        """If a hook has rules for messages that Mimir's breaks, the change's own message has met them."""
        old, *_, head = parents
        await workspace.git("update-ref", "--no-deref", "HEAD", old)  # so that hooks see the change as staged
        own = await workspace.git("log", "-1", "--no-show-signature", "--format=%B", head, "--")
        message = await self._hooks.run(workspace, "pre-merge-commit") or await self._hooks.accepted_message(
            workspace, _message(workspace.job.lease), own
        )
        if isinstance(message, Refusal):
            return message
        new = await signed(
            partial(self._repository.commit_tree, tree, distinct(parents), message, final=True)
        )
        await workspace.git("update-ref", "--no-deref", "HEAD", new)
        return new

    async def _is_untested(self, job: Job, tree: str, head: str) -> bool:
        """With no check, the review stands unless the merge gives something other than what was reviewed."""
        if self._tested.pop(job.lease.task_id, None) == tree:
            return False
        if self.commands.check:
            return True
        moved = tree != await run_shielded(self._repository.tree, head)
        return (
            moved and job.lease.stage is Stage.MERGE and self.reviewed and self.commands.reviewer is not None
        )

    async def _ask_reviewer(self, workspace: Workspace, start: str, base: str) -> JobResult:
        assert self.commands.reviewer
        job = workspace.job
        prompt = await self.brief(
            job, self.commands.reviewer, REVIEW, _CHECKED_OUT.format(target=self._target.name)
        )
        ended = await workspace.run_agent(self.commands.reviewer, start, prompt.text, MIMIR_BASE=base)
        result = self.judge(job, ended, prompt)
        if result.outcome is Outcome.PASSED:
            edited = (await run_shielded(workspace.worktree.save)).tree
            if edits := await run_shielded(self._branches.edits_to_change, base, start, edited):
                return job.judge(Verdict(passed=False, feedback=f"{_EDITED}\n{edits[:_EDIT_CHARACTERS]}"))
        return result

    async def _submitted(self, job: Job) -> str:
        submission = await job.client.task_submission(job.lease.task_id)
        if not (submission and submission.change):
            raise NeedsUser(
                "It was submitted with no commit: have it claimed with a worktree, or submitted with its commit, "
                "or start a reviewer with --no-merge."
            )
        return await run_shielded(self._branches.find, job.lease.task_id, submission.change)

    async def _check_out_merged(self, workspace: Workspace, onto: str, head: str) -> ErrorContext | None:
        """The feedback for the worker, if the two conflict."""
        if not (paths := await run_shielded(self._branches.check_out_merged, workspace.worktree, onto, head)):
            return None
        feedback = f"The work conflicts with {self._target.name} in {', '.join(paths)}."
        return ErrorContext(feedback=feedback, required_fixes=["Resolve the conflicts."])

    @asynccontextmanager
    async def _workspace(self, job: Job, name: str) -> AsyncIterator[Workspace]:
        async with self._worktrees.open(name) as worktree:
            yield Workspace(job, worktree, self._repository, self.commands, self._branches)


def _message(lease: Lease) -> str:
    """Of a merge. A revert has a trailer of its own, so that it is not taken for the task's work."""
    if lease.stage is Stage.REVERT:
        return f"Revert {commit_message(lease, trailer=reverts.TRAILER)}"
    return f"Merge {commit_message(lease)}"
