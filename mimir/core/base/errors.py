"""Errors, split by who must react. Each message is one sentence that names the cause."""

import re
from enum import StrEnum
from typing import TYPE_CHECKING

from mimir.core.base import limits

if TYPE_CHECKING:
    from pydantic import ValidationError


class Code(StrEnum):
    """Why a request was refused."""

    INVALID = "INVALID"
    NOT_FOUND = "NOT_FOUND"
    ALREADY_EXISTS = "ALREADY_EXISTS"
    VERSION_CONFLICT = "VERSION_CONFLICT"
    CYCLE = "CYCLE"
    WRONG_STATUS = "WRONG_STATUS"
    NOT_READY = "NOT_READY"
    LEASE_LOST = "LEASE_LOST"
    TOO_LARGE = "TOO_LARGE"
    UNAUTHENTICATED = "UNAUTHENTICATED"
    FORBIDDEN = "FORBIDDEN"


class MimirError(Exception):
    """Anything that Mimir can explain. Raised as it is when the user must mend their set-up."""


class Refused(MimirError):
    """The request was wrong and changed nothing: correct it, then send it again."""

    def __init__(self, message: str, code: Code = Code.INVALID, field: str | None = None) -> None:
        super().__init__(shortened(message))
        self.code = code
        self.field = field and shortened(field)


class Unavailable(MimirError):
    """The server or its database did not answer: the same request may work later."""


class Busy(Unavailable):
    """The server is there, but Neo4j is slow to answer or the key is over its rate: a client waits, and says so."""


class ServerError(MimirError):
    """The server, or a proxy before it, failed at a request: HTTP 500."""


def shortened(message: str) -> str:
    """A message may quote input of any size. Its start names the cause, and its end says what to do."""
    half = (limits.ERROR_CHARACTERS - 3) // 2
    return message if len(message) <= limits.ERROR_CHARACTERS else f"{message[:half]} … {message[-half:]}"


def as_clause(error: MimirError) -> str:
    """An error's message as it reads after a colon: `It is empty.` becomes `it is empty.`"""
    return re.sub(r"^[A-Z](?![A-Z])", lambda letter: letter[0].lower(), str(error))


def invalid(error: "ValidationError", subject: str = "") -> Refused:
    """The first of pydantic's findings as a refusal, such as `tasks[2].title: field required.`"""
    first = error.errors(include_url=False)[0]
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in first["loc"])
    field = (subject + "".join(steps)).lstrip(".")
    reason = first["msg"].removeprefix("Value error, ").rstrip(".")
    if first["type"] == "string_unicode":
        reason = "holds half of a surrogate pair, which is not a character"
    more = f" (and {error.error_count() - 1} more)" if error.error_count() > 1 else ""
    message = f"{field}: {reason[0].lower()}{reason[1:]}" if field else reason
    code = Code.TOO_LARGE if first["type"] in ("too_long", "string_too_long") else Code.INVALID
    return Refused(f"{message}{more}.", code, field or None)
