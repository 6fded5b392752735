"""Where a project's logs, leases and worktrees are kept on this machine."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from mimir.core.base.settings import Settings

EDITORS_WORKTREES = (
    ".mimir/worktrees"  # in the checkout, since an editor's sandbox lets its agent write only there
)


def safe_name(text: str) -> str:
    """Turn any text into a unique name that is valid for a file and in a git ref, even where case is ignored."""
    if re.fullmatch(r"[a-z0-9]+([._-][a-z0-9]+)*", text) and len(text) <= 60 and not text.endswith(".lock"):
        return text
    words = "-".join(re.findall(r"[A-Za-z0-9]+", text))[-40:].strip("-")
    return f"{words or 'id'}--{hashlib.sha256(text.encode(errors='replace')).hexdigest()[:8]}"


def editors_folder(checkout: Path, task_id: str) -> Path:
    """The worktree of a claim outside a run."""
    return checkout / EDITORS_WORKTREES / f"{safe_name(task_id)}.tree"


@dataclass(frozen=True)
class ProjectPaths:
    root: Path

    @classmethod
    def of(cls, settings: Settings, project: str) -> Self:
        name = f"{settings.url.rstrip('/')} {project}" if settings.url else project
        return cls(settings.home / "work" / safe_name(name))

    @property
    def leases(self) -> Path:
        return self.root / "leases"

    @property
    def logs(self) -> Path:
        return self.root / "logs"

    def log(self, task_id: str, attempt: int) -> Path:
        return self.logs / safe_name(task_id) / f"{attempt}.log"

    def events(self, task_id: str, attempt: int) -> Path:
        """All that a known agent printed, of which the log has only the steps."""
        return self.log(task_id, attempt).with_suffix(".events")

    def worktrees(self, repository: Path) -> Path:
        return self.root / "worktrees" / safe_name(str(repository))
