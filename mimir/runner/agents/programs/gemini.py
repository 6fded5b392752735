"""Gemini CLI, through its stream of JSON events."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from mimir.core.text.decoding import read_text
from mimir.core.text.json_reader import load_object
from mimir.local.files import replace_text
from mimir.runner.agents.prices import Tokens
from mimir.runner.agents.programs.program import MCP_SERVER, Event, Program, Request
from mimir.runner.agents.transcript import Message, call_message, text_of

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

    @classmethod
    def read_log(cls, records: list[Event]) -> list[Message] | None:
        """A session as lines or, formerly, as one object; a saved chat; or logs.json, with the user's words."""
        first = records[0]
        if first.get("type") == "init" and "session_id" in first:
            asked = [it for it in records if it.get("type") == "message" and it.get("role") == "user"]
            return [{"role": "user", "content": it["content"]} for it in asked[:1]] + cls.read_events(records)
        if first.keys() >= {"sessionId", "messageId", "message"}:
            return [{"role": "user", "content": it["message"]} for it in records]
        if first.keys() >= {"sessionId", "projectHash"}:
            return _messages(turn for it in _session(records) for turn in _turns(it))
        turns = first.get("history", records)
        return (
            _messages(turns)
            if turns and all(isinstance(it, dict) and "parts" in it for it in turns)
            else None
        )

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


def _session(records: list[Event]) -> list[Event]:
    """A later line replaces the message with its id, changes some, or rewinds to one."""
    found: dict[str, Event] = {}
    for record in records:
        patch, whole = record.get("$patch", {}), record.get("$set", record).get("messages")
        if whole is not None:
            found = {it.get("id", n): it for n, it in enumerate(whole)}
        elif "$rewindTo" in record:
            ids = list(found)
            found = {
                id: found[id]
                for id in ids[: ids.index(record["$rewindTo"]) if record["$rewindTo"] in ids else 0]
            }
        elif "id" in record and not patch:
            found[record["id"]] = record
        for update in (
            it for it in (patch, *patch.get("updates", ())) if it.get("id") in found and "content" in it
        ):
            found[update["id"]] |= {"content": update["content"]}
        for id in patch.get("removeIds", ()):
            found.pop(id, None)
        found |= {id: found.pop(id) for id in patch.get("orderIds", ()) if id in found}
    return [it for it in found.values() if it["type"] in ("user", "gemini")]


def _turns(record: Event) -> Iterator[Event]:
    """A message of a session as the API has it. It holds its tools' results too."""
    content, calls = record.get("content") or [], record.get("toolCalls", ())
    parts = [
        {"text": it} if isinstance(it, str) else it
        for it in (content if isinstance(content, list) else [content])
    ]
    called = [] if any("functionCall" in it for it in parts) else [{"functionCall": it} for it in calls]
    yield {"role": "user" if record["type"] == "user" else "model", "parts": parts + called}
    for call in (it for it in calls if it.get("result")):
        responses = [it["functionResponse"]["response"] for it in call["result"] if "functionResponse" in it]
        response = responses[0] if responses else {"output": text_of(call["result"])}
        yield {
            "role": "user",
            "parts": [
                {"functionResponse": {"id": call.get("id"), "name": call["name"], "response": response}}
            ],
        }


def _messages(turns: Iterable[Event]) -> list[Message]:
    """In OpenAI's shape. Newer sessions hold each result twice."""
    messages: list[Message] = []
    waiting: dict[str, str] = {}  # the tool of each call that has no result yet
    for turn in turns:
        text = "".join(it.get("text", "") for it in turn["parts"] if not it.get("thought"))
        asked = [it["functionCall"] for it in turn["parts"] if "functionCall" in it]
        calls = [
            (it.get("id") or f"call-{len(messages)}-{n}", it["name"], json.dumps(it.get("args", {})))
            for n, it in enumerate(asked)
        ]
        for result in (it["functionResponse"] for it in turn["parts"] if "functionResponse" in it):
            named = (
                id
                for id, tool in waiting.items()
                if result.get("id") == id or (not result.get("id") and tool == result["name"])
            )
            if id := next(named, None):
                del waiting[id]
                said = result["response"].get("output") or json.dumps(result["response"], ensure_ascii=False)
                messages.append({"role": "tool", "tool_call_id": id, "content": text_of(said)})
        waiting |= {id: tool for id, tool, _ in calls}
        if calls:
            messages.append(call_message(calls, text or None))
        elif text:
            messages.append({"role": "assistant" if turn["role"] == "model" else "user", "content": text})
    return messages
