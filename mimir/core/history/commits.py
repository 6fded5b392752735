"""Commits as the graph stores them."""

import re
from datetime import datetime
from typing import Annotated

from pydantic import AfterValidator, Field

from mimir.core.base import limits
from mimir.core.base.record import Id, Record, Text
from mimir.core.code.index import InnerPath
from mimir.core.text.redaction import redact

TRAILER = "Mimir-Task"

_MESSAGE_CHARACTERS = 10_000
_ADDRESS = re.compile(r" ?<[^<>\s@]++@[^<>\s]++>|(?<![\w.+-])[\w.+-]++@(?:[\w-]++\.)+[^\W\d_]{2,}\b")


def _storable(text: str) -> str:
    """Without e-mail addresses, which trailers such as Signed-off-by hold, and without credentials."""
    return _ADDRESS.sub("", redact(text[:_MESSAGE_CHARACTERS])).strip()


CommitText = Annotated[Text, AfterValidator(_storable)]


class Commit(Record):
    """A git commit. It holds no e-mail address."""

    id: Id = Field(description="Its hash.")
    message: CommitText = ""
    author: CommitText = ""
    at: datetime | None = Field(None, description="When it was committed.")
    task_id: Id | None = Field(None, description=f"The task that its {TRAILER} trailer names.")

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]


class FileChange(Record):
    """A file that a commit added, edited, renamed or deleted."""

    path: InnerPath
    renamed_from: InnerPath | None = None
    symbols: list[Annotated[str, Field(max_length=limits.SYMBOL_CHARACTERS)]] = Field(
        [], max_length=limits.LINKS_PER_NODE, description="The names of the definitions that it changed."
    )


class CommitUpload(Commit):
    """A commit with what it changed, read from git by the client. Paths are relative to the project's root."""

    files: list[FileChange] = Field([], max_length=limits.LINKS_PER_NODE)


class Submitted(Record):
    """The commits of a submission: those after `base`, up to `head`."""

    base: str
    head: str
