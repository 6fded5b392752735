"""The git remote through which runners on several machines share commits."""

from mimir.core.base.errors import Refused
from mimir.core.text.redaction import redact
from mimir.local.repository.git import NETWORK_SECONDS, Git, GitError
from mimir.runner.jobs import NeedsUser, Outage

_FETCH = ("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--refmap=")


class Remote:
    def __init__(self, repository: Git, name: str) -> None:
        if name not in repository("remote").splitlines():
            raise Refused(f"This repository has no git remote {name!r}: add it with `git remote add`.")
        self.name = name
        self._git = repository

    def fetch(self, ref: str) -> str | None:
        """The commit that the remote has under this name, which is then here too. No local ref moves."""
        while (commit := self.commit(ref)) and not self._git.commit(commit):
            try:
                self._git(*_FETCH, "--", self.name, ref, seconds=NETWORK_SECONDS)
            except GitError as error:
                if self.commit(ref) == commit:
                    raise self._outage(error) from None
        return commit

    def commit(self, ref: str) -> str | None:
        try:
            listed = self._git("ls-remote", "--", self.name, ref, seconds=NETWORK_SECONDS)
        except GitError as error:
            raise self._outage(error) from None
        return next((it.split()[0] for it in listed.splitlines() if it.split()[1] == ref), None)

    def swap(self, ref: str, old: str | None, new: str | None) -> bool:
        """Make, move or delete a ref there, unless somebody has changed it first."""
        try:
            self._git.push(self.name, f"{new or ''}:{ref}", f"--force-with-lease={ref}:{old or ''}")
        except GitError as error:
            if (now := self.commit(ref)) == old:  # it answers, so waiting would not help
                raise NeedsUser(f"The push to {self.name} was refused. {redact(str(error))}") from None
            return now == new
        return True

    def _outage(self, error: GitError) -> Outage:
        return Outage(f"The git remote {self.name} cannot be used. {redact(str(error))}")
