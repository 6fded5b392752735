"""Claude Code, through `claude -p` and its stream of JSON events."""

import json
import re
from typing import Any

from mimir.runner.agents.prices import Tokens
from mimir.runner.agents.programs.program import (
    MCP_SERVER,
    MCP_START_SECONDS,
    VERDICT_SCHEMA,
    Event,
    Program,
    Request,
)
from mimir.runner.agents.transcript import text_of

_LOOKING = ("git diff", "git log", "git show", "git status")
_PLAIN_COMMAND = re.compile(r"[\w ./=:@+-]+")  # anything else could be taken for a rule's own syntax


class Claude(Program):
    name = "claude"

    def __init__(self, *given: Any) -> None:
        super().__init__(*given)
        self._replies: dict[str, Tokens] = {}  # by the message's id, which each of its blocks repeats
        self._totals: list[Tokens] = []

    def arguments(self, request: Request) -> list[str]:
        """This server takes the place of a `mimir` in .mcp.json, and the user's others stay."""
        server = {"command": MCP_SERVER[0], "args": MCP_SERVER[1:]}
        tests = (it.strip() for it in (request.check or "").split("&&") if _PLAIN_COMMAND.fullmatch(it))
        allowed = ["mcp__mimir", *(f"Bash({it}:*)" for it in (*_LOOKING, *tests))]
        role = ["--permission-mode=acceptEdits"]
        if request.reviewing:
            role = ["--permission-mode=dontAsk", "--disallowedTools=Edit,Write,NotebookEdit"]
            role += ["--json-schema", VERDICT_SCHEMA]
        return [
            *("--mcp-config", json.dumps({"mcpServers": {"mimir": server}}), "--allowedTools", *allowed),
            *("--print", "--output-format", "stream-json", "--verbose"),
            *role,
            *self._model_option(),
            *request.further,
        ]

    def variables(self, request: Request) -> dict[str, str]:
        return {"MCP_TIMEOUT": self.environment.get("MCP_TIMEOUT", str(MCP_START_SECONDS * 1000))}

    def on_event(self, event: Event) -> None:
        match event["type"], event.get("subtype"):
            case "system", "api_retry":
                status = event.get("error_status")
                self.failed(f"The API answered {status}: {event.get('error')}.", status)
            case "assistant", _ if not event.get("error"):
                self._on_reply(event["message"])
            case "user", _:
                for block in event["message"]["content"]:
                    if isinstance(block, dict) and block["type"] == "tool_result":
                        self.transcript.result(block["tool_use_id"], text_of(block.get("content")))
            case "result", _:
                self._on_result(event)

    def tokens(self) -> list[Tokens]:
        """One that was killed gave no totals."""
        return self._totals or list(self._replies.values())

    def _on_reply(self, message: Event) -> None:
        self.progressed()
        for block in message["content"]:
            if block["type"] == "text":
                self.transcript.say(block["text"])
            elif block["type"] == "tool_use":
                self.transcript.call(block["id"], block["name"], block["input"])
        usage = message["usage"]
        read, written = (usage.get(f"cache_{kind}_input_tokens") or 0 for kind in ("read", "creation"))
        self._replies[message["id"]] = Tokens(
            message["model"], usage["input_tokens"] + read + written, usage["output_tokens"], read, written
        )

    def _on_result(self, event: Event) -> None:
        if event.get("is_error"):
            said = event.get("result") or " ".join(event.get("errors", ())) or event["subtype"]
            self.failed(said, event.get("api_error_status"))
        else:
            self.progressed()
            verdict = event.get("structured_output")
            self.answer = json.dumps(verdict, ensure_ascii=False) if verdict else event.get("result") or ""
        for denial in event.get("permission_denials", ()):
            self.transcript.note(f"It was not allowed to use {denial['tool_name']}.")
        self._totals = [_total(model, usage) for model, usage in event.get("modelUsage", {}).items()]


def _total(model: str, usage: Event) -> Tokens:
    read, written = (usage.get(f"cache{kind}InputTokens", 0) for kind in ("Read", "Creation"))
    is_priced = usage.get("costBasis") != "unknown"  # it gives a model that it does not know a guessed price
    cost = usage.get("costUSD") if is_priced else None
    return Tokens(model, usage["inputTokens"] + read + written, usage["outputTokens"], read, written, cost)
