"""What each coding agent's adapter provides: a command line, and a reader of what the program prints."""

import json
import re
import sys
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from mimir.runner.agents.prices import Tokens
from mimir.runner.agents.transcript import Message, Transcript

Event = dict[str, Any]

# Started with the lease's variables, it offers the tools for that one attempt.
MCP_SERVER = [sys.executable, "-P", "-m", "mimir", "mcp"]
MCP_START_SECONDS = 60

_TEXTS = {"type": "array", "items": {"type": "string"}}
_VERDICT = {
    "passed": {"type": "boolean"},
    "score": {"type": "number", "description": "From 0 to 100."},
    "feedback": {"type": "string"},
    "issues": _TEXTS,
    "requiredFixes": _TEXTS,
}
# OpenAI takes a schema only if it requires every key and allows no other.
VERDICT_SCHEMA = json.dumps(
    {"type": "object", "properties": _VERDICT, "required": list(_VERDICT), "additionalProperties": False}
)

_LOCKING_STATUSES = (401, 402, 429)
_LOCKING_WORDS = re.compile(
    r"quota|(rate|usage|session|hour|weekly|spend\w*|your).?limit|\bcredits?\b|billing|too many requests"
    r"|unauthori[sz]ed|authenticat|api.key|\b(log|sign)(g?ed)?.?in\b|token .{0,30}expired",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Request:
    """What one run of a program is for."""

    reviewing: bool
    further: Sequence[str]  # the user's own arguments
    check: str | None  # the project's tests, as a shell line
    seconds: int
    scratch: Path  # for files that its arguments name; it is outside the work, and goes afterwards


class Program(ABC):
    """One run of a coding agent. It reads the prompt on standard input."""

    name: ClassVar[str]  # for `--agent`, and of its executable
    has_tools: ClassVar[bool] = True  # whether it can use Mimir's, over MCP
    # After so many refusals in a row for a quota or a login, it is stopped and not left to retry for minutes.
    patience: ClassVar[int] = 5

    def __init__(self, model: str | None, environment: Mapping[str, str], transcript: Transcript) -> None:
        self.model = model
        self.environment = environment
        self.transcript = transcript
        self.answer = ""
        self.error = ""  # why it failed, in its own words
        self.is_locked_out = False  # whether that was a spent quota or a lost login
        self._refusals = 0

    @classmethod  # noqa: B027
    def prepare(cls, folder: Path) -> None:
        """Write to a new worktree what no argument can say. Like a set-up's files, that is not committed."""

    @classmethod
    def read_log(cls, records: list[Event]) -> list[Message] | None:
        """The messages in one of its sessions' logs, or in the events that it printed. None if these are not its."""
        return None

    @classmethod
    def read_events(cls, events: list[Event]) -> list[Message]:
        program = cls(None, {}, Transcript("", lambda _: None))
        for event in events:
            program.read(json.dumps(event), is_error=False)
        program.finish(0)
        return program.transcript.messages[1:]

    @abstractmethod
    def arguments(self, request: Request) -> list[str]: ...

    def variables(self, request: Request) -> dict[str, str]:
        return {}

    @abstractmethod
    def on_event(self, event: Event) -> None:
        """Read a line of standard output that is a JSON object."""

    def on_text(self, line: str, *, is_error: bool) -> None:
        """Read any other line."""
        self.transcript.note(line)

    @abstractmethod
    def tokens(self) -> list[Tokens]:
        """What it has used, as far as it has told."""

    def finish(self, status: int | None) -> None:  # noqa: B027
        """Called once it has ended."""

    def read(self, line: str, *, is_error: bool) -> None:
        if not is_error and line.startswith("{"):
            # An event in a shape that the adapter does not know is shown as it is.
            with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
                return self.on_event(json.loads(line))
        return self.on_text(line, is_error=is_error)

    @property
    def should_stop(self) -> bool:
        return self._refusals >= self.patience

    def progressed(self) -> None:
        """The model has answered, so whatever went wrong before is over."""
        self.error, self.is_locked_out, self._refusals = "", False, 0

    def failed(self, message: str, status: object = None) -> None:
        """The program reports an error of its own, after which it may retry. No model's words belong here."""
        self.error = message
        self.is_locked_out = status in _LOCKING_STATUSES or bool(_LOCKING_WORDS.search(message))
        self._refusals = self._refusals + 1 if self.is_locked_out else 0
        self.transcript.note(message)

    def _model_option(self) -> list[str]:
        return [f"--model={self.model}"] if self.model else []
