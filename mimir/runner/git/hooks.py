"""Runs the repository's commit hooks on a commit that is to land.

They are taken from the user's checkout, so that an agent cannot edit them away, and run as any command is: within
the time limit, and with an agent's key. Hooks that follow a commit are not run, since they may push it.
"""

import os
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import NamedTuple

from mimir.runner.agents.process import Command, Exit
from mimir.runner.git.worktrees import Worktree

Run = Callable[[Command], Awaitable[Exit]]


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

    async def run(self, name: str, worktree: Worktree, run: Run, *arguments: str) -> Refusal | None:
        if not self.any_of(name):
            return None
        # Through a shell, which like git runs a hook that has no `#!` line.
        ended = await run(
            Command(["/bin/sh", "-c", '"$0" "$@"', str(self._folder / name), *arguments], worktree.path)
        )
        return None if ended.ok else Refusal(name, ended)

    async def on_message(self, message: str, worktree: Worktree, run: Run) -> str | Refusal:
        """The message as the hooks leave it."""
        if not self.any_of("prepare-commit-msg", "commit-msg"):
            return message
        file = worktree.path / worktree.git("rev-parse", "--git-path", "COMMIT_EDITMSG")
        file.write_text(message, "utf-8")
        refusal = await self.run("prepare-commit-msg", worktree, run, str(file), "message") or await self.run(
            "commit-msg", worktree, run, str(file)
        )
        return refusal or worktree.git("stripspace", text=os.fsdecode(file.read_bytes())) + "\n"
