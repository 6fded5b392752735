"""Aider, which prints plain text and exits with 0 whatever happens. Its analytics log serves for events."""

import re
from typing import Any

from mimir.runner.agents.prices import Tokens
from mimir.runner.agents.programs.program import Event, Program, Request

_UNATTENDED = """--message-file /dev/stdin --analytics-log /dev/stdout --yes-always --no-auto-commits --no-dirty-commits
    --no-gitignore --no-pretty --no-stream --no-fancy-input --no-check-update --no-show-release-notes
    --no-show-model-warnings --no-detect-urls"""
_MODEL = re.compile(r"(?:Main model|Model): (\S+) with ")
_EDIT = re.compile(r"^.*\n`{3,}.*\n<{7} SEARCH\n(?:.*\n)*?>{7} REPLACE\n`{3,}\n", re.MULTILINE)
_ERROR = re.compile(r"litellm\.(\w+Error|Timeout): ")


class Aider(Program):
    name = "aider"
    has_tools = False

    def __init__(self, *given: Any) -> None:
        super().__init__(*given)
        self._reply: list[str] | None = None  # the lines since a request was sent
        self._requests: list[Tokens] = []

    def arguments(self, request: Request) -> list[str]:
        """With --yes-always it would fetch each address in a task, were it not for --no-detect-urls."""
        return [
            *_UNATTENDED.split(),
            *("--chat-history-file", str(request.scratch / "chat.md")),
            *("--input-history-file", str(request.scratch / "input.txt")),
            *(["--chat-mode", "ask"] if request.reviewing else []),
            *self._model_option(),
            *request.further,
        ]

    def variables(self, request: Request) -> dict[str, str]:
        """Or it would break the lines of an answer at 80 columns, also inside a verdict's strings."""
        return {"COLUMNS": "100000", "PYTHONUNBUFFERED": "1"}

    def on_event(self, event: Event) -> None:
        match event["event"]:
            case "message_send_starting":
                self._reply = []
            case "message_send":
                used, lines, self._reply = event["properties"], self._reply or [], None
                self.progressed()
                reply = "\n".join(lines).rpartition("\nTokens: ")[0]
                self.answer = _EDIT.sub("", f"{reply}\n").strip()
                self.transcript.say(reply)
                self._requests.append(
                    Tokens(self.model, used["prompt_tokens"], used["completion_tokens"], cost=used["cost"])
                )

    def on_text(self, line: str, *, is_error: bool) -> None:
        """A model's reply may quote an error, so one counts only until the reply is known to have come."""
        if self._reply is None or is_error:
            self.model = found[1] if (found := _MODEL.match(line)) else self.model
            self.transcript.note(line)
        elif _ERROR.match(line) and (not self._reply or self.error):
            self.failed(line)
        else:
            self._reply.append(line)

    def finish(self, status: int | None) -> None:
        if self._reply is not None and not self.error:
            self.failed("The model gave no answer.")
            self.transcript.note("\n".join(self._reply))

    def tokens(self) -> list[Tokens]:
        return self._requests
