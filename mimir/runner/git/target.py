"""The branch that work is merged into. Only a merge and the user move it."""

import re
from collections.abc import Callable
from contextlib import AbstractContextManager
from itertools import takewhile
from pathlib import Path

from mimir.core.access.keys import digest
from mimir.core.base.errors import MimirError, Refused
from mimir.local.locks import exclusive
from mimir.local.repository.git import Git, GitError
from mimir.runner.git.remote import Remote
from mimir.runner.jobs import NeedsUser, Outage
from mimir.runner.settings import DEFAULT_BRANCH

ANY_AGENT_MARK = "(Mimir "

_MOVES_READ = 1_000
_OWN_MOVE = "mimir: merge"
_MADE = re.compile(r"^\w+ (\w+) .*\t(?:commit|cherry-pick|revert|am|merge .*: Merge made)", re.MULTILINE)


class Target:
    def __init__(
        self, repository: Git, name: str, warn: Callable[[str], None], remote: Remote | None = None
    ) -> None:
        """With a remote, the branch there is the one that counts, and this one is its copy."""
        self.remote = remote
        self.name = name
        self.ref = f"refs/heads/{name}"
        self._git = repository
        self._warn = warn

    def create(self, start: str = "HEAD") -> None:
        """Start it at the remote's, or else at `start`, unless it exists."""
        git = self._git
        if git.attempt("check-ref-format", "--branch", self.name) != self.name:
            raise Refused(f"{self.name!r} cannot name a git branch.")
        with changing(git):
            if is_new := not git.commit(self.ref):
                if not (first := (self.remote and self.remote.fetch(self.ref)) or git.commit(start)):
                    raise Refused(
                        "This repository has no commit to start from: make one first, or add --no-merge."
                    )
                git("branch", "--no-track", self.name, first)
            current = git.current_branch()
            if current not in (None, self.name) and (
                is_new or (self.name == DEFAULT_BRANCH and not self.source)
            ):
                git("config", self._source_key, str(current))
                if is_new and not self.remote:
                    git("update-ref", self.followed_ref(str(current)), self.ref)

    @property
    def source(self) -> str | None:
        """The user's branch that Mimir started it from. One that the user made has none."""
        return self._git.attempt("config", self._source_key)

    def followed_ref(self, source: str) -> str:
        """Names the commit at which a branch of the user's stood when the target last took it in."""
        return f"refs/mimir/followed/{digest(f'{self.name} {source}')[:16]}"

    @property
    def _source_key(self) -> str:
        return f"branch.{self.name}.mimirSource"

    def sync(self) -> str:
        """Bring it level with the remote's, if there is a remote, and give its tip."""
        if not (remote := self.remote):
            return self.tip()
        git, level = self._git, f"refs/mimir/level/{self.name}"  # where the two last were the same
        with exclusive(git.common, "mimir-remote"):
            while (theirs := remote.fetch(self.ref)) != (ours := self.tip()):
                if theirs and (ours == git.commit(level) or git.holds(theirs, ours)):
                    self._move(ours, theirs)
                elif theirs is None or git.holds(ours, theirs):
                    remote.swap(self.ref, theirs, ours)
                else:
                    raise Outage(
                        f"{self.name} here and on {remote.name} have diverged: "
                        f"switch to it, and run `git pull --no-rebase {remote.name} {self.name}`."
                    )
            git("update-ref", level, ours)
        return ours

    def tip(self) -> str:
        """Where it stands, once any move that an agent made has been undone."""
        git = self._git
        with changing(git):
            if not (tip := git.commit(self.ref)):
                raise MimirError(f"The branch {self.name} was deleted during the run.")
            by_agents = self._moves_by_agents()
            if not by_agents or (before := git.commit(f"{self.ref}@{{{len(by_agents)}}}")) in (None, tip):
                return tip
            assert before
            kept = f"refs/mimir/kept/off-target/{tip[:10]}"
            git("update-ref", kept, tip)
            git("update-ref", "-m", "mimir: undo an agent's move", self.ref, before, tip)
        self._warn(
            f"An agent moved {self.name}, so it was put back. What it had put there is kept as {kept}."
        )
        return before

    def _moves_by_agents(self) -> list[str]:
        """Its latest reflog entries that bear an agent's name, or lead to a commit made in a worktree."""
        logs = (
            log.read_text("utf-8", "replace") for log in self._git.common.glob("worktrees/*.tree*/logs/HEAD")
        )
        made = {commit for log in logs for commit in _MADE.findall(log)}
        form = ("--no-show-signature", "--format=%H %gs %gn")
        moves = self._git("log", "--walk-reflogs", f"-{_MOVES_READ}", *form, self.ref, "--").splitlines()

        def is_by_agent(move: str) -> bool:
            commit, _, said = move.partition(" ")
            return said.endswith(agent_mark(self._git)) or (commit in made and not said.startswith(_OWN_MOVE))

        return list(takewhile(is_by_agent, moves))

    def merged_as(self, head: str) -> str | None:
        """The commit that brought `head` in, if one has."""
        if not self._git.holds(tip := self.tip(), head):
            return None
        merges = self._git("rev-list", "--first-parent", "--parents", f"{head}..{tip}", "--")
        return next((line.split()[0] for line in merges.splitlines() if head in line.split()[2:]), head)

    def advance(self, old: str, new: str) -> None:
        """Move it forward in one step, unless somebody else has moved it first."""
        if self.remote:
            self.remote.swap(self.ref, old, new)
            self.sync()
        else:
            self._move(old, new)

    def _move(self, old: str, new: str) -> None:
        rebases = ("rebase-*/head-name", "worktrees/*/rebase-*/head-name")
        if any(
            it.read_text().strip() == self.ref for place in rebases for it in self._git.common.glob(place)
        ):
            raise NeedsUser(f"{self.name} is being rebased: finish that.")
        checkout = checkout_of(self._git, self.name)
        try:
            if checkout is None:
                self._git("update-ref", "-m", _OWN_MOVE, self.ref, new, old)
            elif self.tip() == old:
                # Its files must move with it. Git refuses rather than overwrite anything uncommitted.
                self._git.at(checkout)(
                    "merge", "--quiet", "--ff-only", "--no-squash", "--no-overwrite-ignore", new
                )
                if self._git.commit(self.ref) == old:
                    raise NeedsUser(f"{self.name} was rewound on the remote: reset it in {checkout}.")
        except GitError as error:
            if self._git.commit(self.ref) == old:
                where = f", which is checked out in {checkout}," if checkout else ""
                raise NeedsUser(f"{self.name}{where} cannot take the merge. {error}") from None


def agent_mark(repository: Git) -> str:
    """Ends the committer's name that commands are given. Git's reflog then tells their moves from the user's."""
    return f"{ANY_AGENT_MARK}{digest(str(repository.common))[:6]})"


def checkout_of(repository: Git, branch: str) -> Path | None:
    """Where a branch is checked out, if anywhere."""
    with changing(repository):
        listed = repository("worktree", "list", "--porcelain")
    for entry in (block.splitlines() for block in listed.split("\n\n")):
        if f"branch refs/heads/{branch}" in entry:
            return Path(entry[0].removeprefix("worktree "))
    return None


def changing(repository: Git) -> AbstractContextManager[None]:
    """Git can trip over a worktree that another git is half-way through adding or removing."""
    return exclusive(repository.common, "mimir-worktrees")
