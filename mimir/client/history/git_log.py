"""Reads commits out of git."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime

from pydantic import ValidationError

from mimir.core.base import limits
from mimir.core.history.commits import TRAILER, CommitUpload, FileChange
from mimir.local.repository.git import Git, readable

_FIELDS = ("%H", "%an", "%ct", f"%(trailers:key={TRAILER},valueonly,unfold)", "%B")
# Whatever the user's settings say. Every field ends in NUL, and an empty one starts a commit.
_PLAIN = (
    "--no-show-signature",
    "--no-notes",
    "--encoding=UTF-8",
    "-z",
    f"--format=%x00{'%x00'.join(_FIELDS)}",
)
_LAST_SECOND = 253_402_300_799  # of the year 9999


def read_commits(git: Git, ids: Sequence[str], *, with_files: bool = True) -> list[CommitUpload]:
    """These commits, in this order, with the files that each changed below git's folder. A merge has none."""
    if not ids:
        return []
    # Comparing texts would make a partial clone download every one.
    is_partial = with_files and git.attempt("config", "--get-regexp", r"^remote\..*\.promisor$")
    files = ["--name-status", "--root", "--relative", f"--find-renames={'100%' if is_partial else '50%'}"]
    log = git("log", "--no-walk=unsorted", "--stdin", *_PLAIN, *files * with_files, text="\n".join(ids))
    fields = iter(readable(log).split("\0")[1:])
    return [_commit(id, fields) for id in fields if id]


def _commit(id: str, fields: Iterator[str]) -> CommitUpload:
    author, seconds, trailers, message = (next(fields) for _ in _FIELDS[1:])
    task_id = trailers.strip().rpartition("\n")[2]
    return CommitUpload(
        id=id,
        author=author,
        at=datetime.fromtimestamp(min(int(seconds or 0), _LAST_SECOND), UTC),
        task_id=task_id if task_id.isprintable() and 0 < len(task_id) <= limits.ID_CHARACTERS else None,
        message=message[: limits.TEXT_CHARACTERS],
        files=list(_files(fields))[: limits.LINKS_PER_NODE],
    )


def _files(fields: Iterator[str]) -> Iterator[FileChange]:
    while status := next(fields, "").strip():
        renamed_from = next(fields) if status.startswith("R") else None
        path = next(fields)
        with suppress(ValidationError):  # a name that the index skips too
            yield FileChange(path=path, renamed_from=renamed_from)
