"""Remembers which editor on this machine holds which task, so that its start hook can remind the agent."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from mimir.core.access.keys import digest
from mimir.core.base.record import Record
from mimir.core.base.settings import DEFAULT_PROJECT, Settings
from mimir.core.work.workflow import Lease
from mimir.local.files import CannotWrite, write_private

_GO_BETWEENS = {"sh", "bash", "zsh", "dash", "fish", "env", "uv", "uvx", "pipx", "timeout", "bwrap"}


class Held(Record):
    lease: Lease
    editor: tuple[int, float] | None  # the id and the start of the program from which it was claimed
    folder: Path
    worktree: Path | None = None

    @property
    def is_ours(self) -> bool:
        """Whether this process was started by that program too, and not by another window's."""
        return any(_identity(it) == self.editor for it in psutil.Process().parents())

    @property
    def is_orphan(self) -> bool:
        with suppress(psutil.Error):
            return self.editor is None or _identity(psutil.Process(self.editor[0])) != self.editor
        return True


class HeldTasks:
    """It only serves a reminder, so a record that cannot be written or read is no error."""

    def __init__(self, settings: Settings) -> None:
        self._folder = settings.home / "held"
        self._prefix = digest(f"{settings.url} {settings.project or DEFAULT_PROJECT}")[:16]

    def add(self, lease: Lease, worktree: Path | None = None) -> None:
        with suppress(OSError, CannotWrite, psutil.Error):
            editor = next((it for it in psutil.Process().parents() if it.name() not in _GO_BETWEENS), None)
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            held = Held(
                lease=lease, editor=editor and _identity(editor), folder=Path.cwd(), worktree=worktree
            )
            write_private(self._file(lease.task_id), held.model_dump_json())

    def remove(self, task_id: str) -> None:
        with suppress(OSError):
            self._file(task_id).unlink()

    def __iter__(self) -> Iterator[Held]:
        """The latest first."""
        for file in sorted(self._folder.glob(f"{self._prefix}-*.json"), key=os.path.getmtime, reverse=True):
            with suppress(OSError, ValueError):
                yield Held.model_validate_json(file.read_bytes())

    def _file(self, task_id: str) -> Path:
        return self._folder / f"{self._prefix}-{digest(task_id)[:16]}.json"


def _identity(process: psutil.Process) -> tuple[int, float]:
    return process.pid, process.create_time()
