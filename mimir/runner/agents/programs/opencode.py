"""opencode, through `opencode run` and its JSON events. Only its log names the model and tells of retries."""

import json
import re
from pathlib import Path
from typing import Any

from mimir.core.text.decoding import read_text
from mimir.core.text.json_editor import with_member
from mimir.core.text.json_reader import load_object
from mimir.local.files import replace_text
from mimir.runner.agents.prices import Tokens
from mimir.runner.agents.programs.program import MCP_SERVER, Event, Program, Request
from mimir.runner.agents.transcript import Message

_CONFIG = "OPENCODE_CONFIG_CONTENT"
_LOGGED = re.compile(r'([\w.]+)=(?:"((?:[^"\\]|\\.)*)"|(\S*))')


class Opencode(Program):
    name = "opencode"
    patience = 4

    def __init__(self, *given: Any) -> None:
        super().__init__(*given)
        self._steps: list[Tokens] = []

    @classmethod
    def prepare(cls, folder: Path) -> None:
        """It adds `$schema` to each file of settings that it loads, which would pass for the agent's work."""
        for file in (it for at in (folder, folder / ".opencode") for it in at.glob("opencode.json*")):
            if file.suffix in (".json", ".jsonc") and "$schema" not in load_object(text := read_text(file)):
                replace_text(
                    file, with_member(text.strip() or "{}", ["$schema"], "https://opencode.ai/config.json")
                )

    @classmethod
    def read_log(cls, records: list[Event]) -> list[Message] | None:
        return cls.read_events(records) if records[0].keys() >= {"sessionID", "part"} else None

    def arguments(self, request: Request) -> list[str]:
        """Given a title, it does not ask a model for one."""
        logging = ("--print-logs", "--log-level", "INFO")
        return [
            "run",
            "--format",
            "json",
            *logging,
            "--title",
            "Mimir",
            *self._model_option(),
            *request.further,
        ]

    def variables(self, request: Request) -> dict[str, str]:
        config = load_object(self.environment.get(_CONFIG, ""))
        server = {"type": "local", "command": MCP_SERVER, "enabled": True, "timeout": request.seconds * 1000}
        config["mcp"] = config.get("mcp", {}) | {"mimir": server}
        if request.reviewing:
            given = config.get("permission", {})
            config["permission"] = (given if isinstance(given, dict) else {"*": given}) | {"edit": "deny"}
        return {_CONFIG: json.dumps(config)}

    def on_event(self, event: Event) -> None:
        part = event.get("part", {})
        match event["type"]:
            case "text":
                self.answer = part["text"]
                self.transcript.say(part["text"])
            case "tool_use":
                state = part["state"]
                self.transcript.call(part["callID"], part["tool"], state["input"])
                self.transcript.result(part["callID"], state.get("output") or state.get("error", ""))
            case "step_finish":
                self.progressed()
                used, cache = part["tokens"], part["tokens"]["cache"]
                sent, given = (
                    used["input"] + cache["read"] + cache["write"],
                    used["output"] + used["reasoning"],
                )
                self._steps.append(
                    Tokens(self.model, sent, given, cache["read"], cache["write"], part["cost"])
                )
            case "error":
                name, data = event["error"]["name"], event["error"].get("data", {})
                self.failed(data.get("message", name), 401 if "Auth" in name else data.get("statusCode"))

    def on_text(self, line: str, *, is_error: bool) -> None:
        if not line.startswith("timestamp="):
            return self.transcript.note(line)
        logged = {name: quoted or bare for name, quoted, bare in _LOGGED.findall(line)}
        if logged.get("mode") == "primary" and logged.get("small") == "false":
            self.model = logged.get("modelID", self.model)
            if logged.get("message") == "stream error":
                self.failed(logged.get("error.error", line))
        return None

    def tokens(self) -> list[Tokens]:
        """The log can lag behind the first event."""
        return [it._replace(model=it.model or self.model) for it in self._steps]
