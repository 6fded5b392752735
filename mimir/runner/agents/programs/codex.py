"""Codex, through `codex exec` and its JSON events."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomlkit

from mimir.runner.agents.prices import Tokens
from mimir.runner.agents.programs.program import (
    MCP_SERVER,
    MCP_START_SECONDS,
    VERDICT_SCHEMA,
    Event,
    Program,
    Request,
)
from mimir.runner.agents.transcript import Message, text_of


class Codex(Program):
    name = "codex"

    def __init__(self, *given: Any) -> None:
        super().__init__(*given)
        self._thread = ""
        self._total: Event | None = None

    @classmethod
    def read_log(cls, records: list[Event]) -> list[Message] | None:
        """A session holds items of the Responses API: each in a `payload` or, formerly, bare or in one list."""
        first = records[0]
        if first.get("type") == "thread.started":
            return cls.read_events(records)
        if any(it.get("type") in ("session_meta", "response_item") and "payload" in it for it in records):
            items = [it["payload"] for it in records if it.get("type") == "response_item"]
        elif first.keys() >= {"session", "items"}:
            items = first["items"]
        elif first.keys() >= {"id", "timestamp"} and not first.keys() & {"type", "role"} and len(records) > 1:
            items = [it for it in records if "type" in it]
        else:
            return None
        return [_as_sent(it) for it in items if it.get("type") != "ghost_snapshot"]

    def arguments(self, request: Request) -> list[str]:
        """Its sandbox has no network, but an MCP server runs outside it. That gets only the variables named."""
        server = {
            "command": MCP_SERVER[0],
            "args": MCP_SERVER[1:],
            "env_vars": sorted(self.environment),
            "enabled": True,
            "required": True,
            "startup_timeout_sec": MCP_START_SECONDS,
            "tool_timeout_sec": request.seconds,
            "default_tools_approval_mode": "approve",
        }
        settings = (
            f"--config=mcp_servers.mimir.{key}={tomlkit.item(it).as_string()}" for key, it in server.items()
        )
        (schema := request.scratch / "verdict.json").write_text(VERDICT_SCHEMA)
        has_sandbox = any(
            re.match(r"-s|--sandbox|--approve-for-me|--dangerously-bypass-app", it) for it in request.further
        )
        return [
            *("exec", "--json", "--skip-git-repo-check", *settings),
            *([] if has_sandbox else ["--sandbox", "read-only" if request.reviewing else "workspace-write"]),
            *(["--output-schema", str(schema)] if request.reviewing else []),
            *self._model_option(),
            *request.further,
            "-",
        ]

    def on_event(self, event: Event) -> None:
        match event["type"]:
            case "thread.started":
                self._thread = event["thread_id"]
            case "item.started":
                self._on_call(event["item"])
            case "item.completed":
                self._on_item(event["item"])
            case "turn.completed":
                self.progressed()
                self._total = event["usage"]
            case "error" | "turn.failed":
                self.failed(event.get("error", event)["message"])

    def tokens(self) -> list[Tokens]:
        """Its events name no model, and count nothing until the end. Its session's file does both."""
        with suppress(OSError, ValueError, LookupError, TypeError):
            if requests := list(self._requests()):
                return requests
        return [self._counted(self._total, self.transcript.turns)] if self._total else []

    def _on_call(self, item: Event) -> None:
        match item["type"]:
            case "command_execution":
                self.transcript.call(item["id"], "shell", {"command": item["command"]})
            case "file_change":
                self.transcript.call(item["id"], "edit", {"paths": [it["path"] for it in item["changes"]]})
            case "mcp_tool_call":
                self.transcript.call(item["id"], f"{item['server']}.{item['tool']}", item["arguments"])

    def _on_item(self, item: Event) -> None:
        if item["type"] == "error":  # only a warning
            return self.transcript.note(item["message"])
        self.progressed()
        if item["type"] == "agent_message":
            self.answer = item["text"]
            return self.transcript.say(item["text"])
        self._on_call(item)
        said = item.get("aggregated_output") or text_of(item.get("result") or item.get("error"))
        return self.transcript.result(item["id"], said or item.get("status", ""))

    def _requests(self) -> Iterator[Tokens]:
        home = Path(self.environment.get("CODEX_HOME") or Path(self.environment["HOME"], ".codex"))
        counted = None  # it repeats some counts
        for file in home.glob(f"sessions/*/*/*/rollout-*-{self._thread}.jsonl") if self._thread else ():
            with file.open("rb") as lines:
                for record in map(json.loads, lines):
                    payload = record["payload"]
                    info = payload.get("info") if payload.get("type") == "token_count" else None
                    if record["type"] == "turn_context":
                        self.model = payload["model"]
                    elif info and info["total_token_usage"] != counted:
                        counted = info["total_token_usage"]
                        yield self._counted(info["last_token_usage"], 1)

    def _counted(self, usage: Event, requests: int) -> Tokens:
        cache = usage.get("cached_input_tokens", 0), usage.get("cache_write_input_tokens", 0)
        return Tokens(self.model, usage["input_tokens"], usage["output_tokens"], *cache, requests=requests)


def _as_sent(item: Event) -> Message:
    """Without what Codex keeps for itself, which the API would refuse."""
    sent = {name: it for name, it in item.items() if it is not None and not name.startswith("internal_")}
    if isinstance(output := sent.get("output"), dict) and "content" in output:
        sent["output"] = output["content"]
    return sent
