"""What an agent said and did: as messages to store, and as readable steps for its log."""

from collections import deque
from collections.abc import Callable, Iterable
from typing import Any

from mimir.core.base import limits
from mimir.core.base.record import compact
from mimir.core.text.decoding import repair_surrogates
from mimir.core.text.formatting import CUT_MARK, one_line

Message = dict[str, Any]

_MESSAGE_CHARACTERS = 50_000
_SHOWN_LINES = 3
_KEPT_NOTES = 20


class Transcript:
    """The messages are in OpenAI's shape. Past the limit on their size, the oldest after the prompt go."""

    def __init__(self, prompt: str, show: Callable[[str], None]) -> None:
        self.notes: deque[str] = deque(maxlen=_KEPT_NOTES)
        self.turns = 1
        self._show = show
        self._prompt = {"role": "user", "content": _shortened(prompt, limits.TRANSCRIPT_CHARACTERS // 4)}
        self._messages: deque[tuple[Message, int]] = deque()
        self._size = len(self._prompt["content"])
        self._dropped = 0
        self._open_calls: set[str] = set()

    @property
    def messages(self) -> list[Message]:
        gap = {"role": "user", "content": f"[{self._dropped:,} messages are only in the runner's log.]"}
        return [self._prompt, *[gap][: self._dropped], *(message for message, _ in self._messages)]

    def say(self, text: str) -> None:
        if text.strip():
            self._add({"role": "assistant", "content": _shortened(text)})
            self._show(text.strip())

    def call(self, id: str, tool: str, arguments: Any) -> None:
        """Some programs tell of a call when it starts, and again when it ends."""
        if id not in self._open_calls:
            self._open_calls.add(id)
            self._add(call_message([(id, tool, _shortened(compact(arguments)))]))
            self._show(f"> {tool} {_gist(arguments)}".rstrip())

    def result(self, id: str, text: str) -> None:
        if id in self._open_calls:
            self._open_calls.remove(id)
            self.turns += 1
            self._add({"role": "tool", "tool_call_id": id, "content": _shortened(text)})
            lines = [f"  {one_line(line)}" for line in text.strip().splitlines()]
            more = [f"  … and {len(lines) - _SHOWN_LINES:,} more lines"][: len(lines) > _SHOWN_LINES]
            self._show("\n".join([*lines[:_SHOWN_LINES], *more]))

    def note(self, text: str) -> None:
        """Something that the program printed for itself, which is no part of the conversation."""
        if text.strip() and text not in list(self.notes)[-1:]:
            self.notes.append(text)
            self._show(text)

    def _add(self, message: Message) -> None:
        self._messages.append((message, size := len(compact(message))))
        self._size += size
        while self._messages and (
            self._size > limits.TRANSCRIPT_CHARACTERS
            or len(self._messages) > limits.APPENDED_MESSAGES // 2
            or self._messages[0][0]["role"] == "tool"  # its call has gone
        ):
            self._size -= self._messages.popleft()[1]
            self._dropped += 1


def call_message(calls: Iterable[tuple[str, str, str]], text: str | None = None) -> Message:
    """From the id, the tool and the arguments of each call."""
    listed = [
        {"id": id, "type": "function", "function": {"name": tool, "arguments": given}}
        for id, tool, given in calls
    ]
    return {"role": "assistant", "content": text, "tool_calls": listed}


def text_of(content: Any) -> str:
    """The text of a tool's result, which may be a string, a list of parts, or an object that holds those."""
    if isinstance(content, list):
        return "\n".join(filter(None, map(text_of, content)))
    if isinstance(content, dict):
        return text_of(content.get("text") or content.get("content") or content.get("message"))
    return str(content or "")


def _gist(arguments: Any) -> str:
    """The first argument, which is mostly the command or the path."""
    first = next(iter(arguments.values()), "") if isinstance(arguments, dict) else arguments
    return one_line(" ".join(map(str, first)) if isinstance(first, list) else str(first))


def _shortened(text: str, most: int = _MESSAGE_CHARACTERS) -> str:
    return repair_surrogates(text if len(text) <= most else text[: most // 2] + CUT_MARK + text[-most // 2 :])
