"""Reads OpenAI, Anthropic and LangChain messages as one kind, and writes each back in its own shape."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from mimir.core.base.errors import Refused

Speaker = Literal["system", "user", "assistant", "tool"]

_SPEAKERS: dict[str, Speaker] = {
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("user", "human", "HumanMessageChunk"), "user"),
    **dict.fromkeys(("assistant", "ai", "model", "AIMessageChunk", "reasoning"), "assistant"),
    **dict.fromkeys(("tool", "function"), "tool"),
}
_TEXT_PARTS = ("text", "input_text", "output_text")
_CALL_PARTS = ("tool_use", "tool_call", "function_call")
_THINKING_PARTS = ("thinking", "redacted_thinking")
_STANDING_ITEMS = ("compaction", "additional_tools")  # of the Responses API: all later turns rest on them
_LEADING_ITEMS = ("reasoning", "mcp_approval_request")
# What a coding agent's harness says in the user's name: instructions, the environment, a command's echo.
_HARNESS_TAG = (
    r"[\w-]*(?:context|instructions|reminder|plugins)|environment_details|(?:local-)?command-\w+|ide_\w+"
)
_FROM_HARNESS = re.compile(
    r"\s*+(?:# AGENTS\.md instructions|Caveat: The messages below|This is the Gemini CLI\. We are setting up"
    rf"|(?>\s*+<({_HARNESS_TAG}|turn_aborted)\b[^>]*>.*?</\1>)++\s*+\Z)",
    re.DOTALL | re.IGNORECASE,
)


class Call(NamedTuple):
    id: str
    tool: str
    arguments: str


class Output(NamedTuple):
    """What a tool gave back. `place` is its index in the content, where a message can hold several."""

    call_id: str
    text: str
    attachments: Sequence[Mapping[str, Any]] = ()
    place: int | None = None


@dataclass(slots=True)
class Message:
    """What Mimir needs to know of a message. `source` is the caller's own object, and is never changed."""

    source: Any
    speaker: Speaker
    text: str = ""
    attachments: list[Mapping[str, Any]] = field(default_factory=list)  # every part that is not text
    calls: list[Call] = field(default_factory=list)
    outputs: list[Output] = field(default_factory=list)
    leads: bool = False  # a reasoning item, which providers refuse to have parted from the rest of its turn

    @property
    def is_from_harness(self) -> bool:
        return self.speaker == "user" and bool(_FROM_HARNESS.match(self.text))

    @property
    def has_thinking(self) -> bool:
        return any(part.get("type") in _THINKING_PARTS for part in self.attachments)


def read_all(sources: Sequence[Any]) -> list[Message]:
    if not isinstance(sources, list | tuple):
        raise Refused(f"The messages must be a list, not {type(sources).__name__}.", field="messages")
    messages = []
    for index, source in enumerate(sources):
        try:
            messages.append(read(source))
        except Refused as error:
            raise Refused(f"messages[{index}]: {error}", field=f"messages[{index}]") from None
    return messages


def read(source: Any) -> Message:
    fields = _fields(source, "a message")
    kind = str(fields.get("role") or fields.get("type") or "")
    item = str(fields.get("type") or "message")
    if item != "message" and item not in _SPEAKERS and not ("role" in fields and "content" in fields):
        return _read_item(source, fields, item)
    if kind not in _SPEAKERS:
        problem = f"the role {kind[:40]!r} is unknown" if kind else "it has no role"
        raise Refused(f"{problem}; use system, user, assistant or tool.")
    message = Message(source, _SPEAKERS[kind], leads=kind == "reasoning")
    _read_content(fields.get("content"), message)
    if message.speaker == "tool":
        call_id = str(fields.get("tool_call_id") or fields.get("name") or "")
        return Message(source, "tool", outputs=[Output(call_id, message.text, message.attachments)])
    calls, invalid = fields.get("tool_calls") or (), fields.get("invalid_tool_calls") or ()
    if not (isinstance(calls, list | tuple) and isinstance(invalid, list | tuple)):
        raise Refused("tool_calls must be a list.")
    if calls or invalid or fields.get("function_call"):
        given = filter(None, (*calls, *invalid, fields.get("function_call")))
        found = [_call(_fields(call, "a tool call")) for call in given]
        # LangChain repeats in `tool_calls` what the content already holds.
        message.calls = list({call.id: call for call in (*message.calls, *found)}.values())
    if message.leads:
        message.attachments.append(fields)
    elif "content" not in fields and not message.calls and message.speaker != "assistant":
        raise Refused("it has no content.")
    return message


def with_outputs(message: Message, outputs: Sequence[Output]) -> Any:
    """A copy of the message's source that holds these tool outputs in place of its own."""
    fields = _fields(message.source, "a message")
    key = "content" if "content" in fields else "output"
    if fields.get("type") == "shell_call_output":  # the last command's outcome stands for them all
        *_, last = fields["output"]
        return _copy(
            message.source, key, [{**_fields(last, "an output"), "stdout": outputs[0].text, "stderr": ""}]
        )
    if message.speaker == "tool":
        return _copy(message.source, key, _refilled(fields.get(key), outputs[0]))
    parts = dict(enumerate(fields[key]))
    changed = {output.place: output for output in outputs}
    for old in message.outputs:
        if old.place is None or (new := changed.get(old.place)) == old:
            continue
        if new is None:
            del parts[old.place]
        else:
            content = _fields(parts[old.place], "a part").get("content")
            parts[old.place] = _copy(parts[old.place], "content", _refilled(content, new))
    return _copy(message.source, key, list(parts.values()))


def without_thinking(source: Any) -> Any | None:
    """A copy of a message without Anthropic's thinking blocks, or None if it holds nothing else."""
    fields = _fields(source, "a message")
    parts = [
        it
        for it in fields["content"]
        if isinstance(it, str) or _fields(it, "a part").get("type") not in _THINKING_PARTS
    ]
    return _copy(source, "content", parts) if parts or fields.get("tool_calls") else None


def user_message(text: str, like: Any = None) -> Any:
    """A new message from the user, of the same family as `like`."""
    if not is_langchain(like):
        return {"role": "user", "content": text}
    from langchain_core.messages import HumanMessage

    return HumanMessage(text)


def is_langchain(source: Any) -> bool:
    return any(base.__module__.startswith("langchain_core.") for base in type(source).__mro__)


def as_json(value: Any, *, canonical: bool = False) -> str:
    """Messages, or a part of one, as JSON, whichever library's objects they are."""
    try:
        return json.dumps(
            value, ensure_ascii=False, separators=(",", ":"), sort_keys=canonical, default=_plain
        )
    except (TypeError, ValueError, RecursionError) as error:
        raise Refused(f"It cannot be written as JSON: {error}.") from None


def strings(value: Any, key: str = "") -> Iterator[tuple[str, str]]:
    """Each string in some JSON data, with the key that it stands under."""
    pending = [(key, value)]
    while pending:
        key, value = pending.pop()
        if isinstance(value, str):
            yield key, value
        elif isinstance(value, Mapping):
            pending += value.items()
        elif isinstance(value, list | tuple):
            pending += ((key, item) for item in value)


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return dict(value)
    return value.model_dump(exclude_none=True) if hasattr(value, "model_dump") else str(value)


def _fields(value: Any, what: str) -> Mapping[str, Any]:
    if isinstance(value, dict):
        return value
    if hasattr(value, "model_copy"):  # LangChain's messages, and the objects of the providers' own libraries
        return dict(vars(value))
    if isinstance(value, Mapping):
        return value
    raise Refused(f"{what} must be an object, not {type(value).__name__}.")


def _copy(source: Any, key: str, value: Any) -> Any:
    return {**source, key: value} if isinstance(source, Mapping) else source.model_copy(update={key: value})


def _read_content(content: Any, message: Message) -> None:
    if content is None or isinstance(content, str):
        message.text = content or ""
        return
    if not isinstance(content, list | tuple):
        raise Refused(f"content must be text or a list of parts, not {type(content).__name__}.")
    texts = []
    for place, item in enumerate(content):
        part = {"type": "text", "text": item} if isinstance(item, str) else _fields(item, "a content part")
        kind = part.get("type")
        if kind in _TEXT_PARTS:
            texts.append(str(part.get("text") or ""))
        elif kind in _CALL_PARTS:
            message.calls.append(_call(part))
        elif kind == "tool_result":
            message.outputs.append(_output(part.get("tool_use_id"), part.get("content"), place))
        else:
            message.attachments.append(part)
    message.text = "\n".join(texts)


def _read_item(source: Any, fields: Mapping[str, Any], kind: str) -> Message:
    """An item of OpenAI's Responses API. One that is not a call or its output is counted, and passed through."""
    call_id, output = fields.get("call_id") or fields.get("id"), fields.get("output")
    if kind == "shell_call_output" and isinstance(output, list) and output:
        streams = (_fields(it, "an output").get(name) for it in output for name in ("stdout", "stderr"))
        return Message(source, "tool", outputs=[_output(call_id, "\n".join(map(str, filter(None, streams))))])
    if kind.endswith("_call_output") and kind != "computer_call_output":
        return Message(source, "tool", outputs=[_output(call_id, output)])
    if kind.endswith("_output") and fields.get(
        "call_id"
    ):  # such as a screenshot, which no text can stand for
        return Message(
            source,
            "tool",
            attachments=[output if isinstance(output, dict) else fields],
            outputs=[_output(call_id, "")],
        )
    if kind.endswith("_call") and fields.get("call_id"):
        return Message(source, "assistant", calls=[_call(fields)])
    speaker: Speaker = "system" if kind in _STANDING_ITEMS else "assistant"
    return Message(source, speaker, attachments=[fields], leads=kind in _LEADING_ITEMS)


def _call(fields: Mapping[str, Any]) -> Call:
    inner = _fields(fields.get("function") or fields.get("custom") or fields, "a tool call")
    tool = str(inner.get("name") or inner.get("type") or "")
    arguments = next(filter(None, map(inner.get, ("arguments", "args", "input", "action", "operation"))), "")
    call_id = str(fields.get("call_id") or fields.get("id") or tool)
    return Call(call_id, tool, arguments if isinstance(arguments, str) else as_json(arguments))


def _output(call_id: object, content: Any, place: int | None = None) -> Output:
    inner = Message(None, "tool")
    _read_content([content] if isinstance(content, dict) else content, inner)
    return Output(str(call_id or ""), inner.text, inner.attachments, place)


def _refilled(content: Any, output: Output) -> Any:
    """A tool output's content with its text replaced by that of `output`. A list of parts stays a list."""
    if not isinstance(content, list | tuple):
        return output.text
    parts = ({} if isinstance(part, str) else _fields(part, "a part") for part in content)
    first = next((part for part in parts if part.get("type") in _TEXT_PARTS), {"type": "text"})
    return [{**first, "text": output.text}, *output.attachments]
