"""Takes merged changes off the target, and notices those that somebody has taken off with git."""

import re
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from mimir.core.work.workflow import Merge
from mimir.local.repository.git import Git, GitError, readable
from mimir.runner.git.target import Target
from mimir.runner.git.worktrees import Worktree

TRAILER = "Mimir-Revert"

_MOST_COMMITS = 500
_NOT_MIMIRS = ("--no-merges", "--extended-regexp", "--invert-grep", "--grep=^Mimir-(Task|Revert): ")
_HASH = re.compile(r"[0-9a-f]{40,64}")


def undo(worktree: Worktree, tip: str, merges: Sequence[Merge]) -> str | list[str]:
    """The tree of `tip` without the merges, which come newest first, or else the files in conflict."""
    worktree.add(tip)
    for merge in merges:
        try:
            worktree.git("revert", "--no-commit", "--mainline=1", merge.commit)
        except GitError:
            if conflicts := worktree.git.paths("diff", "--name-only", "--diff-filter=U"):
                return list(map(readable, conflicts))
            raise
    return worktree.git("write-tree")


class RevertWatch:
    """Git's messages and history only point to a change. It is lost if its lines are no longer on the target."""

    def __init__(self, repository: Git, target: Target) -> None:
        self._git, self._target = repository, target
        self.seen: str | None = None  # the tip that was last examined

    def is_due(self, tip: str) -> bool:
        """Whether anyone but Mimir may have moved the target since."""
        if self.seen and self.seen != tip and self._git.holds(tip, self.seen):
            return bool(self._git("rev-list", "-1", *_NOT_MIMIRS, f"{self.seen}..{tip}", "--"))
        return self.seen != tip

    def lost(self, tip: str, merges: Sequence[Merge]) -> dict[str, str]:
        """Why, for each task. Only a task's latest merge counts, since it may have rewritten the earlier ones."""
        latest = {
            it.task_id: it
            for it in reversed(merges)
            if all(map(_HASH.fullmatch, (it.commit, it.base, it.head)))
        }
        known = self._git(
            "cat-file", "--batch-check", text="".join(f"{it.commit}\n" for it in latest.values())
        )
        present = [it for it in latest.values() if f"{it.commit} commit" in known]
        if not present:
            return {}
        off = set(
            self._git(
                "rev-list", "--stdin", text="".join(f"{it.commit}\n" for it in present) + f"^{tip}\n"
            ).split()
        )
        return {
            **dict(self._dropped(tip, [it for it in present if it.commit in off])),
            **dict(self._reverted(tip, [it for it in present if it.commit not in off])),
        }

    def _dropped(self, tip: str, merges: Sequence[Merge]) -> Iterator[tuple[str, str]]:
        """One that was merged into another branch matters only if a task is about to build on it here."""
        visited = (
            set(self._git("rev-list", "--walk-reflogs", self._target.ref, "--").split()) if merges else set()
        )
        for merge in merges:
            if (merge.commit in visited or merge.is_awaited) and self._is_undone(tip, merge):
                yield merge.task_id, f"{self._target.name} does not hold its change, {merge.commit[:10]}."

    def _reverted(self, tip: str, merges: Sequence[Merge]) -> Iterator[tuple[str, str]]:
        """By a commit that names it, or that changes just the same files."""
        if not merges:
            return
        oldest = self._git.attempt("merge-base", "--octopus", *(it.commit for it in merges)) or tip
        others = self._changes(f"-{_MOST_COMMITS}", *_NOT_MIMIRS, f"{oldest}..{tip}")
        own = self._changes("--no-walk", "--ignore-missing", *(it.head for it in merges)) if others else {}
        for merge in merges if others else ():
            for commit, (message, paths) in others.items():
                is_named = merge.commit in message or merge.head in message
                is_alike = paths and merge.head in own and paths == own[merge.head][1]
                if (is_named or is_alike) and self._git.holds(commit, merge.commit):
                    is_revert = is_named and "revert" in message.lower()
                    if self._is_undone(tip, merge) or (
                        is_revert and not self._is_back(tip, merge, commit, others)
                    ):
                        yield (
                            merge.task_id,
                            f"The commit {commit[:10]} took its change off {self._target.name}.",
                        )
                        break

    def _is_back(self, tip: str, merge: Merge, revert: str, others: dict[str, tuple[str, set[str]]]) -> bool:
        return any(revert in message for message, _ in others.values()) or self._applies(
            tip, merge, "--reverse"
        )

    def _changes(self, *selection: str) -> dict[str, tuple[str, set[str]]]:
        """The message and the paths of each commit."""
        form = ("--no-show-signature", "--name-only", "--find-renames", "--format=%x00%H%x00%B%x00")
        _, *fields = self._git("log", *form, *selection, "--").split("\0")
        triples = zip(fields[::3], fields[1::3], fields[2::3], strict=False)
        return {commit: (message, set(paths.splitlines()) - {""}) for commit, message, paths in triples}

    def _is_undone(self, tip: str, merge: Merge) -> bool:
        return self._applies(tip, merge) and not self._applies(tip, merge, "--reverse")

    def _applies(self, tip: str, merge: Merge, *options: str) -> bool:
        with tempfile.TemporaryDirectory() as scratch:
            git = replace(self._git, variables={"GIT_INDEX_FILE": str(Path(scratch, "index"))})
            try:
                patch = git("diff-tree", "--patch", "--binary", merge.base, merge.head)
                git("read-tree", tip)
                git("apply", "--cached", "--check", "--whitespace=nowarn", *options, text=f"{patch}\n")
            except GitError:
                return False
        return True
