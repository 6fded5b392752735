"""Hashes by which a repository is known again: in this checkout, and in any clone of it."""

import os
import re
import secrets
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from mimir.core.access.keys import digest
from mimir.local.repository.git import Git


@dataclass
class Checkout:
    """A project's folder, which need not be in git."""

    root: Path

    @property
    def has_commits(self) -> bool:
        return Git(self.root).attempt("rev-parse", "--verify", "--quiet", "HEAD") is not None

    def local_fingerprint(self) -> list[str]:
        """The one that `register` left in .git, if any. It outlasts a move and a rewritten history."""
        with suppress(OSError):
            return [self._id_file.read_text()] if self._id_file else []
        return []

    def place_fingerprint(self) -> str:
        return _hashed("folder", os.fspath(self.root))

    def shared_fingerprints(self) -> list[str]:
        """Of its first commits, and of its remotes, which a shallow clone has too."""
        commits = Git(self.root).attempt("rev-list", "--max-parents=0", "HEAD", "--") or ""
        remotes = Git(self.root).attempt("config", "--get-regexp", r"^remote\..*\.url$") or ""
        addresses = [_plain(line.partition(" ")[2]) for line in remotes.splitlines()]
        return [
            *(_hashed("commit", it) for it in commits.split()),
            *(_hashed("remote", it) for it in addresses),
        ]

    def register(self) -> list[str]:
        """All of its fingerprints, for a project to record."""
        if self._id_file is None:
            return [self.place_fingerprint()]
        with suppress(OSError), self._id_file.open("x") as file:
            file.write(secrets.token_hex(8))
        as_a_remote = _hashed("remote", _plain(os.fspath(self._id_file.parent)))
        return [*self.local_fingerprint(), as_a_remote, *self.shared_fingerprints()]

    @cached_property
    def _id_file(self) -> Path | None:
        common = (
            ".git"
            if (self.root / ".git").is_dir()
            else Git(self.root).attempt("rev-parse", "--git-common-dir")
        )
        return (self.root / common).resolve() / "mimir-id" if common else None


def _plain(address: str) -> str:
    """The same for `git@host:team/shop.git` and `https://host/team/shop`."""
    return re.sub(r"^\w+://|[^/@]*@|/?\.git/?$|/$", "", address).replace(":", "/").lower()


def _hashed(kind: str, value: str) -> str:
    return digest(f"{kind} {value}")[:16]
