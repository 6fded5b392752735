"""Brings the user's later commits to the target. What git cannot merge, or what then fails the check, is a task."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from mimir.client.clients import AsyncClient
from mimir.core.base.errors import Code, Refused
from mimir.core.text.formatting import fence, some
from mimir.core.work.tasks import SETTLED, NewTask, Priority, Status
from mimir.runner.executor import Commands
from mimir.runner.git import rewrites
from mimir.runner.git.branches import MERGES, NAMED, Branches
from mimir.runner.git.hooks import signed
from mimir.runner.git.target import ANY_AGENT_MARK, agent_mark
from mimir.runner.git.workspace import Place
from mimir.runner.git.worktrees import Worktrees
from mimir.runner.jobs import Shell
from mimir.runner.waiting import run_shielded

_REQUIREMENTS = """{source} has been merged into your worktree, as far as git could. Finish that merge: keep what \
both sides meant, leave no conflict markers, and make the tests pass. Change nothing else."""


class Follower:
    """Keeps the target up with one branch of the user's.

    A run that merges no tasks may not know the check, so it follows only where no merge is needed.
    """

    def __init__(
        self,
        source: str,
        worktrees: Worktrees,
        branches: Branches,
        commands: Commands,
        shell: Shell,
        *,
        merging: bool,
    ) -> None:
        self._source = source
        self._worktrees = worktrees
        self._git = worktrees.repository
        self._branches = branches
        self._target = branches.target
        self._commands = commands
        self._shell = shell
        self._merging = merging
        self._warn: Callable[[str], None] = worktrees.warn
        self._passed_over: str | None = None
        self._waited_for: str | None = None

    async def follow(self, client: AsyncClient) -> None:
        git, followed = self._git, self._target.followed_ref(self._source)
        source, tip = await run_shielded(self._source_tip), await run_shielded(self._target.tip)
        if not source:
            return
        awaited = await self._open_merge_task(client, source) or await self._unreviewed_task(client, source)
        if awaited and awaited != self._waited_for:
            self._warn(f"New commits on {self._source} wait for the task {awaited}.")
        self._waited_for, last = awaited, await run_shielded(git.commit, followed)
        if awaited or source == self._passed_over or (source == last and git.holds(tip, source)):
            return
        if obstacle := await run_shielded(self._obstacle, tip, source):
            self._passed_over = source
            self._warn(f"{self._source} is not merged into {self._target.name}: {obstacle}")
            return

        theirs = source
        if replaced := await run_shielded(rewrites.replaced, git, tip, source, last):
            theirs = await signed(partial(rewrites.bridge, git, source, replaced, self._source))
        is_behind = not await run_shielded(git.holds, tip, theirs)
        if is_behind and await run_shielded(git.holds, theirs, tip):
            await run_shielded(self._target.advance, tip, theirs)
        elif is_behind and self._merging and (problem := await self._merge(theirs)):
            self._passed_over = source
            await self._make_task(client, theirs, problem)
        if await run_shielded(git.holds, self._target.ref, theirs):
            await run_shielded(git, "update-ref", followed, source)

    def _source_tip(self) -> str | None:
        """With a remote it is the remote's, since following would push commits that the user has not."""
        ref, remote = f"refs/heads/{self._source}", self._target.remote
        return remote.fetch(ref) if remote else self._git.commit(ref)

    def _obstacle(self, tip: str, theirs: str) -> str | None:
        git = self._git
        if not git.attempt("merge-base", tip, theirs):
            return "the two have no commit in common."
        committers = git("log", "--no-show-signature", "--format=%cn", f"{tip}..{theirs}", "--")
        if (ANY_AGENT_MARK if self._target.remote else agent_mark(git)) in committers:
            return "an agent has committed to it, unreviewed. Merge it yourself, or take that commit off."
        return None

    async def _open_merge_task(self, client: AsyncClient, source: str) -> str | None:
        """It cancels on the way those whose commits the user has merged, or taken off the branch."""
        git = self._git
        listed = await run_shielded(git, "for-each-ref", "--format=%(refname) %(objectname)", MERGES)
        for ref, commit in (line.split() for line in listed.splitlines()):
            id, is_merged = ref.removeprefix(MERGES), await run_shielded(git.holds, self._target.ref, commit)
            is_wanted = await run_shielded(git.holds, source, rewrites.users_commit(git, commit))
            with suppress(Refused):  # it is another project's, or this key may not cancel
                status = (await client.task(id)).status
                if status in (Status.PENDING, Status.NEEDS_PM) and (is_merged or not is_wanted):
                    await client.task_cancel(id)
                elif status not in SETTLED and not is_merged:
                    return id
            if is_merged:
                await run_shielded(git, "update-ref", "-d", ref)
        return None

    async def _unreviewed_task(self, client: AsyncClient, source: str) -> str | None:
        """An unfinished task for which a commit on the user's branch was handed in."""
        git = self._git
        listed = await run_shielded(git, "for-each-ref", "--format=%(refname) %(parent) %(subject)", NAMED)
        for ref, commit, id in (line.split(" ", 2) for line in listed.splitlines()):
            with suppress(Refused):  # it is another project's, or has been deleted
                if (await client.task(id)).status in SETTLED:
                    await run_shielded(git, "update-ref", "-d", ref)
                elif git.holds(source, commit) and not git.holds(self._target.ref, commit):
                    return id
        return None

    async def _merge(self, theirs: str) -> str | None:
        """What is in the way, if anything."""
        async with self._worktrees.open("merge") as worktree:
            tip = await run_shielded(self._target.sync)
            if await run_shielded(self._git.holds, tip, theirs):
                return None
            if conflicts := await run_shielded(self._branches.check_out_merged, worktree, tip, theirs):
                return f"They conflict in {some(conflicts, 50)}."
            place = Place(self._shell, worktree, self._git, self._commands)
            tree, message = (
                await place.git("rev-parse", "HEAD^{tree}"),
                f"Merge {self._source} into {self._target.name}\n",
            )
            is_new = tree not in [await run_shielded(self._git.tree, it) for it in (tip, theirs)]
            if (
                self._commands.check
                and is_new
                and not (ended := await place.set_up() or await place.check(tip)).ok
            ):
                return f"Git merges them, but the result fails.\n{fence(ended.describe('The set-up or the check'))}"
            merged = await signed(partial(self._git.commit_tree, tree, [tip, theirs], message, final=True))
            await run_shielded(self._target.advance, tip, merged)
        if await run_shielded(self._git.holds, self._target.ref, merged):
            self._warn(f"Merged your commits on {self._source} into {self._target.name}.")
        return None

    async def _make_task(self, client: AsyncClient, theirs: str, problem: str) -> None:
        id, what = (
            await run_shielded(self._branches.ask_to_bring_in, theirs),
            f"{self._source} into {self._target.name}",
        )
        task = NewTask(
            id=id,
            title=f"Merge {what}",
            description=f"{self._source} has new commits, up to {theirs[:10]}. {problem}",
            requirements=_REQUIREMENTS.format(source=self._source),
            priority=Priority.CRITICAL,
            allow_empty=True,
        )
        try:
            await client.task_create(task)
            self._waited_for = id
            self._warn(f"Merging {what} is now the task {id}. {problem.splitlines()[0]}")
        except Refused as refusal:
            if refusal.code is not Code.ALREADY_EXISTS:
                self._warn(f"Merge {what} yourself. {problem.splitlines()[0]} {refusal}")
