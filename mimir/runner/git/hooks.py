"""Runs the repository's commit hooks on a commit that is to land.

They are taken from the user's checkout, so that an agent cannot edit them away, and run as any command is: within
the time limit, and with an agent's key. Hooks that follow a commit are not run, since they may push it.
"""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from mimir.local.repository.git import GitError
from mimir.runner.agents.process import Command, Exit
from mimir.runner.git.workspace import Workspace
from mimir.runner.jobs import NeedsUser
from mimir.runner.waiting import run_shielded

MESSAGE_HOOKS = ("prepare-commit-msg", "commit-msg")


class Refusal(NamedTuple):
    hook: str
    exit: Exit

    def __str__(self) -> str:
        return self.exit.describe(f"The repository's {self.hook} hook")


class Hooks:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def any_of(self, *names: str) -> bool:
        return any(os.access(self._folder / name, os.X_OK) for name in names)

    async def run(self, workspace: Workspace, name: str, *arguments: str) -> Refusal | None:
        if not self.any_of(name):
            return None
        # Through a shell, which like git runs a hook that has no `#!` line.
        line = ["/bin/sh", "-c", '"$0" "$@"', str(self._folder / name), *arguments]
        ended = await workspace.run(Command(line, workspace.worktree.path))
        return None if ended.ok else Refusal(name, ended)

    async def accepted_message(self, workspace: Workspace, *candidates: str) -> str | Refusal:
        """The first of the messages that the hooks accept, as they leave it, or else the first refusal."""
        if not self.any_of(*MESSAGE_HOOKS):
            return candidates[0]
        file = workspace.worktree.path / await workspace.git("rev-parse", "--git-path", "COMMIT_EDITMSG")
        refusals = []
        for message in candidates:
            file.write_text(message, "utf-8")
            refusal = await self.run(workspace, "prepare-commit-msg", str(file), "message")
            if not (refusal := refusal or await self.run(workspace, "commit-msg", str(file))):
                return workspace.worktree.git("stripspace", text=os.fsdecode(file.read_bytes())) + "\n"
            refusals.append(refusal)
        return refusals[0]


async def signed(commit: Callable[[], str]) -> str:
    """Make a commit that may need a signature, which no agent can supply."""
    try:
        return await run_shielded(commit)
    except GitError as error:
        raise NeedsUser(f"Its commit could not be made or signed. {error}") from None
