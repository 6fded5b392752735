"""Each task's branch, which holds its work as one commit on the target."""

import re
from contextlib import suppress

from mimir.core.base import limits
from mimir.core.work.diffs import shorten_diff, split_diff
from mimir.core.work.workflow import Change, Lease
from mimir.local.repository.git import PLAIN_DIFF, Git, GitError, readable
from mimir.runner.git.salvage import keep_commits
from mimir.runner.git.target import Target, checkout_of
from mimir.runner.git.worktrees import Worktree, tries_of
from mimir.runner.jobs import NeedsUser, Outage
from mimir.runner.paths import safe_name

MERGES = "refs/mimir/merges/"  # for each task that merges a commit of the user's, that commit
NAMED = (
    "refs/mimir/named/"  # for each task that was handed in as a commit, a child of that with the task's id
)

_MERGE_TASK = "merge-"
_DIFF_CHARACTERS = 2 * limits.MB


class Branches:
    def __init__(self, repository: Git, project: str, target: Target) -> None:
        self.target = target
        self._git = repository
        self._project = project

    def of(self, task_id: str) -> str:
        return f"mimir-tasks/{safe_name(self._project)}/{safe_name(task_id)}"

    def resume(self, worktree: Worktree, lease: Lease) -> list[str]:
        """Check out the task's branch, moved onto the target's tip, and list the files left in conflict."""
        git, branch, tip = self._git, self.of(lease.task_id), self.target.sync()
        if elsewhere := checkout_of(git, branch):
            raise NeedsUser(f"Its branch {branch} is checked out in {elsewhere}: switch that to another.")
        (git.common / "refs/heads" / f"{branch}.lock").unlink(missing_ok=True)  # left by a killed git
        if lease.attempt > 1:
            self._take_shared(lease.task_id)
        earlier = git.commit(f"refs/heads/{branch}")
        if earlier and lease.attempt == 1:  # a deleted task had this id
            git("branch", "--force", f"{branch}--was-{earlier[:8]}", earlier)
            earlier = None
        if not earlier or git.holds(tip, earlier):
            worktree.add(tip, branch)
            return self._bring_in(worktree, lease.task_id)
        worktree.add(earlier)
        conflicts = self._merge(worktree, self.target.ref)
        worktree.git("add", "--update")
        message = git("log", "-1", "--no-show-signature", "--format=%B", earlier, "--")
        merged = filter(None, map(worktree.git.commit, ("HEAD", "MERGE_HEAD")))
        moved = git.commit_tree(
            worktree.git("write-tree"), [git("merge-base", self.target.tip(), *merged)], message
        )
        keep_commits(git, branch, [earlier], besides=f"refs/heads/{branch}")
        worktree.put_on(branch, moved)
        return sorted({*conflicts, *self.marked(moved)})

    def name_commit(self, lease: Lease, head: str) -> None:
        """Make a commit of the user's the task's work. Following its branch then waits for the task."""
        git, branch = self._git, self.of(lease.task_id)
        git("update-ref", f"{tries_of(branch)}/{lease.attempt}-named", head)
        marker = git.commit_tree(git.tree(head), [head], lease.task_id)
        git("update-ref", f"{NAMED}{branch.partition('/')[2]}", marker)
        if not checkout_of(git, branch):
            git("update-ref", f"refs/heads/{branch}", head)

    def dropped(self, task_id: str, tree: str) -> list[str]:
        """The files that only the user changed in what a task is to merge, and that `tree` has as before."""
        if not (theirs := self.brings_in(task_id)):
            return []
        git, tip = self._git, self.target.ref

        def changed(*sides: str) -> set[str]:
            return set(git.paths("diff", "--name-only", "--no-renames", *sides, "--"))

        only_theirs = changed(f"{tip}...{theirs}") - changed(f"{theirs}...{tip}")
        return [readable(it) for it in sorted(only_theirs - changed(tip, tree))]

    def ask_to_bring_in(self, commit: str) -> str:
        """The id for a task that is to merge this commit of the user's."""
        task_id = f"{_MERGE_TASK}{commit[:10]}"
        self._git("update-ref", ref := f"{MERGES}{task_id}", commit)
        if self.target.remote:
            self.target.remote.swap(ref, None, commit)
        return task_id

    def brings_in(self, task_id: str) -> str | None:
        """The user's commit that a task is to merge, if it is such a task and the target still lacks that."""
        if not re.fullmatch(rf"{_MERGE_TASK}[0-9a-f]{{10}}", task_id):
            return None
        git, ref, remote = self._git, f"{MERGES}{task_id}", self.target.remote
        if remote and not git.commit(ref) and (fetched := remote.fetch(ref)):
            git("update-ref", ref, fetched)
        return commit if (commit := git.commit(ref)) and not git.holds(self.target.ref, commit) else None

    def _bring_in(self, worktree: Worktree, task_id: str) -> list[str]:
        """Have the worktree hold that merge as changes to its files, conflicts and all."""
        if not self.brings_in(task_id):
            return []
        start = worktree.git("rev-parse", "HEAD")
        worktree.git("switch", "--quiet", "--detach")
        conflicts = self._merge(worktree, f"{MERGES}{task_id}")
        worktree.git("add", "--update")
        merged = self._git.commit_tree(worktree.git("write-tree"), [start], f"{task_id}: as git merges it")
        worktree.put_on(self.of(task_id), merged)
        return conflicts

    def share(self, task_id: str) -> None:
        """Put the task's work on the remote, if there is one, for whichever runner takes the task next."""
        if (remote := self.target.remote) and (head := self._git.commit(f"refs/heads/{self.of(task_id)}")):
            while not remote.swap(self._shared(task_id), remote.commit(self._shared(task_id)), head):
                pass

    def _take_shared(self, task_id: str) -> None:
        """Work on the remote that was neither made nor taken here is newer than what the branch has."""
        git, branch, remote = self._git, self.of(task_id), self.target.remote
        theirs = remote and remote.fetch(self._shared(task_id))
        if theirs and not git("for-each-ref", f"--points-at={theirs}", tries_of(branch)):
            git("update-ref", f"{tries_of(branch)}/from-{theirs[:10]}", theirs)
            git("update-ref", f"refs/heads/{branch}", theirs)

    def _shared(self, task_id: str) -> str:
        return f"refs/mimir/tasks/{self.of(task_id).partition('/')[2]}"

    def marked(self, head: str) -> list[str]:
        """The files that still hold the markers of a conflict with the target, or with a commit to bring in."""
        ref = self.target.ref
        marker = "^>{7} (" + re.sub(r"[.+(){}|$]", r"[\g<0>]", ref) + f"|{MERGES})"
        return [
            readable(it)
            for it in self._git.paths("diff", "--name-only", f"-G{marker}", f"{ref}...{head}", "--")
        ]

    def change(self, task_id: str, base: str, head: str) -> tuple[Change, str]:
        """What a commit adds to its base, and a line that sums it up."""
        diff = readable(self._git("diff", *PLAIN_DIFF, base, head, "--"))
        diff = shorten_diff(diff and f"{diff}\n", _DIFF_CHARACTERS)
        if len(diff) > limits.TEXT_CHARACTERS:
            raise NeedsUser("It changes more files than a reviewer can be told of: split it.")
        summary = self._git("diff", "--shortstat", base, head, "--").strip() or "no change"
        return Change(base=base, head=head, branch=self.of(task_id), diff=diff), summary

    def edits_to_change(self, base: str, head: str, edited: str) -> str:
        """The diff from `head` to the tree `edited`, in the files that `head` itself changes."""
        changed, touched = (
            set(self._git.paths("diff", "--name-only", *pair, "--"))
            for pair in ((base, head), (head, edited))
        )
        both = sorted(changed & touched)[:100]
        return readable(self._git("diff", *PLAIN_DIFF, head, edited, "--", *both)) if both else ""

    def find(self, task_id: str, change: Change) -> str:
        """A submission's head, provided that merging it would bring just the files that its diff shows."""
        tip = self.target.sync()
        if self.target.remote and not self._git.commit(change.head):
            self.target.remote.fetch(self._shared(task_id))
        if not re.fullmatch(r"[0-9a-f]{7,64}", change.head) or not (head := self._git.commit(change.head)):
            raise NeedsUser(
                f"Its commit {change.head} is not in {self._git.folder}: fetch it, or give every run a --remote."
            )
        base = self._git.attempt("merge-base", tip, head)
        if base == head:
            return head
        if base is None or base != self._git.commit(change.base):
            raise NeedsUser(
                f"It was built on commits that {self.target.name} lacks, and that no reviewer was shown: "
                "give this run the --branch that the worker had, or send the task back to work."
            )
        true, _ = self.change(task_id, base, head)
        if {it.path for it in split_diff(true.diff)} - {it.path for it in split_diff(change.diff)}:
            raise NeedsUser("Its commit changes files that its diff leaves out: send it back to work.")
        return head

    def check_out_merged(self, worktree: Worktree, onto: str, head: str) -> list[str]:
        """Check out what merging `head` would give, where no branch sees it, or list the files in conflict."""
        worktree.add(onto)
        return self._merge(worktree, head)

    def retire(self, task_id: str) -> None:
        """Delete a task's branch, if the target holds all of it and nobody has it checked out."""
        branch = self.of(task_id)
        if self._git.holds(self.target.ref, f"refs/heads/{branch}") and not checkout_of(self._git, branch):
            self._git.attempt("update-ref", "-d", f"refs/heads/{branch}")
        if remote := self.target.remote:
            with suppress(Outage, NeedsUser):  # it is only untidy
                if (shared := remote.commit(self._shared(task_id))) and self._git.holds(
                    self.target.ref, shared
                ):
                    remote.swap(self._shared(task_id), shared, None)

    def _merge(self, worktree: Worktree, other: str) -> list[str]:
        plainly = ("--quiet", "--commit", "--ff", "--no-squash", "--no-log", "--no-gpg-sign", "--no-edit")
        try:
            worktree.git("merge", *plainly, other)
        except GitError as error:
            if not (conflicts := worktree.git.paths("diff", "--name-only", "--diff-filter=U")):
                raise NeedsUser(f"Its branch and {self.target.name} cannot be merged. {error}") from None
            return [readable(path) for path in conflicts]
        return []
