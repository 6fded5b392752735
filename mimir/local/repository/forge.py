"""Pull requests, through GitHub's `gh`."""

import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from mimir.core.base.errors import MimirError

_SECONDS = 120


class PullRequest(NamedTuple):
    url: str
    body: str


@dataclass(frozen=True)
class Forge:
    folder: Path
    url: str | None = None  # of the repository; else gh chooses among the remotes

    def __post_init__(self) -> None:
        if not shutil.which("gh"):
            raise MimirError("Opening a pull request needs GitHub's `gh` on the PATH. Nothing was pushed.")

    def find(self, head: str, base: str) -> PullRequest | None:
        """The open one from this branch. A stranger's fork may have a branch of the same name."""
        fields = "url,body,isCrossRepository"
        listed = self._gh("list", "--head", head, "--base", base, "--state", "open", "--json", fields)
        try:
            own = (it for it in json.loads(listed or "[]") if not it.get("isCrossRepository"))
        except ValueError:
            raise MimirError("gh pr list printed something other than JSON. Nothing was pushed.") from None
        return next((PullRequest(it["url"], it.get("body") or "") for it in own), None)

    def open(self, head: str, base: str, title: str, body: str, *, draft: bool) -> str:
        options = ("--head", head, "--base", base, "--title", title, *["--draft"] * draft)
        return self._gh("create", *options, "--body-file", "-", text=body).rpartition("\n")[2]

    def edit(self, url: str, body: str, title: str | None) -> None:
        self._gh("edit", url, *(["--title", title] if title else []), "--body-file", "-", text=body)

    def _gh(self, *arguments: str, text: str = "") -> str:
        try:
            done = subprocess.run(
                ["gh", "pr", *arguments],
                cwd=self.folder,
                env=os.environ | ({"GH_REPO": self.url} if self.url else {}),
                input=text,
                capture_output=True,
                encoding="utf-8",
                timeout=_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise MimirError(f"gh pr {arguments[0]} gave no answer in {_SECONDS} s.") from None
        if done.returncode:
            raise MimirError(f"gh pr {arguments[0]} said: {' '.join(done.stderr.split())[:2000]}")
        return done.stdout.strip()
