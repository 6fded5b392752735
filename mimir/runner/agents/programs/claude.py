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
from mimir.runner.agents.transcript import Message, text_of

_LOOKING = ("git diff", "git log", "git show", "git status")
_PLAIN_COMMAND = re.compile(r"[\w ./=:@+-]+")  # anything else could be taken for a rule's own syntax


class Claude(Program):
    name = "claude"

    def __init__(self, *given: Any) -> None:
        super().__init__(*given)
        self._replies: dict[str, Tokens] = {}  # by the message's id, which each of its blocks repeats
        self._totals: list[Tokens] = []

    @classmethod
    def read_log(cls, records: list[Event]) -> list[Message] | None:
        """Its log and its events have the same records. Each block of a reply is one, and they are joined again."""
        if not any(
            "sessionId" in it or "session_id" in it or "parentUuid" in it for it in records if _is_message(it)
        ):
            return None
        messages: list[Message] = []
        replies: dict[str, Message] = {}
        for record in _on_last_branch(records):
            role, id, content = (record["message"].get(key) for key in ("role", "id", "content"))
            answering = _results(record) and messages and _results({"message": messages[-1]})
            if earlier := messages[-1] if answering else replies.get(id):
                earlier["content"] += _blocks(record)
            elif content:
                messages.append(
                    {"role": role, "content": _blocks(record) if id or _results(record) else content}
                )
                replies |= {id: messages[-1]} if id else {}
        return messages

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


def _is_message(record: Event) -> bool:
    message = record.get("message")
    is_spoken = record.get("type") in ("user", "assistant") and isinstance(message, dict)
    return (
        is_spoken and not record.get("isApiErrorMessage") and record["message"].get("model") != "<synthetic>"
    )


def _blocks(record: Event) -> list[Event]:
    content = record["message"]["content"]
    return [{"type": "text", "text": content}] if isinstance(content, str) else list(content)


def _results(record: Event) -> set[str]:
    return {it["tool_use_id"] for it in _blocks(record) if it.get("type") == "tool_result"}


def _on_last_branch(records: list[Event]) -> list[Event]:
    """Without subagents' messages, and those that were rewound. Calls made side by side lie off the branch too."""
    spoken = [it for it in records if _is_message(it)]
    spoken = [it for it in spoken if not (it.get("isSidechain") or it.get("parent_tool_use_id"))] or spoken
    parents = {
        it["uuid"]: it["parentUuid"] or it.get("logicalParentUuid") for it in records if "parentUuid" in it
    }
    branch, at = set(), spoken[-1].get("uuid")
    while at in parents and at not in branch:
        branch.add(at)
        at = parents[at]
    start = next((n for n, it in enumerate(spoken) if it.get("uuid") in branch), len(spoken))
    is_broken = at is not None or not branch  # then all that came before the break counts
    replies = {it["message"].get("id") for it in spoken if it.get("uuid") in branch} - {None}
    kept, calls = {}, set[str]()
    for n, it in enumerate(spoken):
        if (
            it.get("uuid") in branch
            or (is_broken and n < start)
            or it["message"].get("id") in replies
            or calls & _results(it)
        ):
            kept[it.get("uuid") or n] = it  # a resumed session repeats some
            calls = calls - _results(it) | {
                block["id"] for block in _blocks(it) if block.get("type") == "tool_use"
            }
    return list(kept.values())


def _total(model: str, usage: Event) -> Tokens:
    read, written = (usage.get(f"cache{kind}InputTokens", 0) for kind in ("Read", "Creation"))
    is_priced = usage.get("costBasis") != "unknown"  # it gives a model that it does not know a guessed price
    cost = usage.get("costUSD") if is_priced else None
    return Tokens(model, usage["inputTokens"] + read + written, usage["outputTokens"], read, written, cost)
