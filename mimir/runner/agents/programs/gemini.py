"""Gemini CLI, through its stream of JSON events."""

import json
import re
from pathlib import Path
from typing import Any

from mimir.core.text.decoding import read_text
from mimir.core.text.json_reader import load_object
from mimir.local.files import replace_text
from mimir.runner.agents.prices import Tokens
from mimir.runner.agents.programs.program import MCP_SERVER, Event, Program, Request

_TRUST = "GEMINI_CLI_TRUST_WORKSPACE"
_RETRY = re.compile(r"Attempt \d+ failed with status (\d+)")
_EXIT_STATUSES = {41: 401, 401 % 256: 401, 429 % 256: 429}  # it exits with the HTTP status; 41 is no login
# It keeps from a server any variable whose name speaks of a secret, unless the entry lists it.
_PASSED_ON = ("MIMIR_KEY", "MIMIR_TOKEN")


class Gemini(Program):
    name = "gemini"
    patience = 3

    def __init__(self, *given: Any) -> None:
        super().__init__(*given)
        self._pieces: list[str] = []
        self._models: dict[str, Event] = {}

    @classmethod
    def prepare(cls, folder: Path) -> None:
        """It has no flag for an MCP server, so that goes into the worktree's own settings."""
        file = folder / ".gemini/settings.json"
        settings = load_object(read_text(file)) if file.exists() else {}
        passed_on = {name: f"${name}" for name in _PASSED_ON}
        server = {"command": MCP_SERVER[0], "args": MCP_SERVER[1:], "env": passed_on, "trust": True}
        settings["mcpServers"] = settings.get("mcpServers", {}) | {"mimir": server}
        replace_text(file, json.dumps(settings, indent=2))

    def arguments(self, request: Request) -> list[str]:
        """With nobody to ask, the default mode refuses edits and commands."""
        has_mode = any(re.match(r"-y$|--yolo|--approval-mode", it) for it in request.further)
        return [
            *("--output-format", "stream-json"),
            *([] if has_mode else ["--approval-mode", "default" if request.reviewing else "auto_edit"]),
            *self._model_option(),
            *request.further,
        ]

    def variables(self, request: Request) -> dict[str, str]:
        """It does not start in a folder that is not trusted. --skip-trust comes too late for the folder's settings."""
        return {_TRUST: self.environment.get(_TRUST, "true")}

    def on_event(self, event: Event) -> None:
        match event["type"]:
            case "message" if event["role"] == "assistant":
                self.progressed()
                self._pieces.append(event["content"])
            case "tool_use":
                self.progressed()
                self._end_message()
                self.transcript.call(event["tool_id"], event["tool_name"], event["parameters"])
            case "tool_result":
                self.transcript.result(event["tool_id"], event.get("output") or event["status"])
            case "error":
                self.transcript.note(event["message"])
            case "result":
                self._models = event.get("stats", {}).get("models", {})
                if event["status"] != "success" and not self.should_stop:
                    self.failed(event["error"]["message"])

    def on_text(self, line: str, *, is_error: bool) -> None:
        if retry := _RETRY.match(line):
            self.failed(f"The API answered {retry[1]}.", int(retry[1]))
        elif not line.startswith("    at "):
            self.transcript.note(line)

    def finish(self, status: int | None) -> None:
        self._end_message()
        if status in _EXIT_STATUSES:
            self.failed(self.error or "It is not logged in, or its quota is spent.", _EXIT_STATUSES[status])

    def tokens(self) -> list[Tokens]:
        """Only the total holds the tokens of its thinking, which are paid for as output."""
        return [
            Tokens(
                model,
                it["input_tokens"],
                max(it["output_tokens"], it.get("total_tokens", 0) - it["input_tokens"]),
                it.get("cached", 0),
                requests=self.transcript.turns,
            )
            for model, it in self._models.items()
        ]

    def _end_message(self) -> None:
        if self._pieces:
            self.answer, self._pieces = "".join(self._pieces), []
            self.transcript.say(self.answer)
