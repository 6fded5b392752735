"""Groups a conversation into exchanges: runs of messages that are kept or dropped together."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from mimir.core.conversations.counting import Counter
from mimir.core.conversations.messages import (
    Message,
    Output,
    read,
    user_message,
    with_outputs,
    without_thinking,
)

NOTE_MARK = "[Earlier in this conversation"


class Entry(NamedTuple):
    """A message, with its tool outputs as compaction has left them so far."""

    source_index: int
    message: Message
    outputs: Sequence[Output]
    speech_tokens: int
    output_tokens: int
    is_added: bool = False  # by Mimir, just now

    @property
    def tokens(self) -> int:
        return self.speech_tokens + self.output_tokens

    def holding(self, outputs: Sequence[Output], counter: Counter) -> "Entry":
        return Entry(
            self.source_index, self.message, outputs, self.speech_tokens, sum(map(counter.output, outputs))
        )

    def written(self) -> Any:
        message = self.message
        return message.source if self.outputs == message.outputs else with_outputs(message, self.outputs)


@dataclass(slots=True)
class Exchange:
    """One message, or a message that calls tools with everything up to the last of their results."""

    entries: list[Entry]
    pinned: bool = False

    @property
    def tokens(self) -> int:
        return sum([entry.speech_tokens + entry.output_tokens for entry in self.entries])

    @property
    def tools(self) -> dict[str, str]:
        """The name of the tool behind each call's id."""
        return {call.id: call.tool for entry in self.entries for call in entry.message.calls}


Thread = list[Exchange]


def weave(messages: Sequence[Message], counter: Counter) -> tuple[Thread, list[str]]:
    """The messages as exchanges, and warnings about them. A tool result that answers no call is dropped."""
    entries: list[Entry] = []
    reach: list[int] = []  # for each entry, the last one that it cannot be parted from
    waiting: dict[str, int] = {}
    strays = []
    leader: int | None = None  # the reasoning item that began the assistant's turn
    for index, message in enumerate(messages):
        outputs = []
        for output in message.outputs:
            if (caller := waiting.pop(output.call_id, None)) is None:
                strays.append(output.call_id)
            else:
                reach[caller] = len(entries)
                outputs.append(output)
        if (
            message.outputs
            and not outputs
            and (message.speaker == "tool" or not (message.text or message.attachments))
        ):
            continue
        if message.speaker != "assistant":
            leader = None
        elif leader is not None:
            reach[leader] = len(entries)
        elif message.leads:
            leader = len(entries)
        for call in message.calls:
            waiting[call.id] = len(entries)
        reach.append(len(entries) + message.leads)
        entries.append(
            Entry(index, message, outputs, counter.speech(message), sum(map(counter.output, outputs)))
        )
    thread = _pinned(_grouped(entries, reach))
    pending = thread[-1].tools if thread else {}
    warnings = [
        *_listed("Dropped tool results that answer no call", strays),
        *_listed("Some tool calls have no result", [call for call in waiting if call not in pending]),
    ]
    return thread, warnings


def entries_of(thread: Iterable[Exchange]) -> list[Entry]:
    return [entry for exchange in thread for entry in exchange.entries]


def note(text: str, in_place_of: Entry, counter: Counter) -> Exchange:
    """A message that Mimir adds. Its role is user, so that tools' text in it gains no system authority."""
    message = read(user_message(text, like=in_place_of.message.source))
    return Exchange([Entry(in_place_of.source_index, message, [], counter.speech(message), 0, is_added=True)])


def without_stale_thinking(thread: Thread, counter: Counter) -> Thread:
    """Anthropic refuses a thinking block once anything before it has changed, but takes the rest without them."""
    kept: Thread = []
    unchanged, is_stale = 0, False
    for exchange in thread:
        entries = []
        for entry in exchange.entries:
            is_stale = is_stale or entry.source_index != unchanged or entry.is_added
            if not (is_stale and entry.message.has_thinking):
                entries.append(entry)
            elif (source := without_thinking(entry.message.source)) is not None:
                entries.append(
                    entry._replace(message=(bare := read(source)), speech_tokens=counter.speech(bare))
                )
            unchanged, is_stale = unchanged + 1, is_stale or entry.outputs != entry.message.outputs
        if entries:
            kept.append(exchange if entries == exchange.entries else Exchange(entries, exchange.pinned))
    return kept


def is_request(message: Message) -> bool:
    """Whether a person asks for something in it."""
    said = message.speaker == "user" and (message.text or message.attachments)
    return bool(said) and not (is_note(message) or message.is_from_harness)


def is_note(message: Message) -> bool:
    return message.text.startswith(NOTE_MARK)


def _grouped(entries: list[Entry], reach: list[int]) -> Thread:
    thread: Thread = []
    end = -1
    for place, entry in enumerate(entries):
        if place > end:
            thread.append(Exchange([]))
        thread[-1].entries.append(entry)
        end = max(end, reach[place])
    return thread


def _pinned(thread: Thread) -> Thread:
    """Pin the system prompt, the goal and the latest turn: the user's last message and the last exchange."""
    requests = []
    for exchange in thread:
        for entry in exchange.entries:
            message = entry.message
            if message.speaker == "system":
                exchange.pinned = True
            elif is_request(message):
                requests.append(exchange)
    opening = (
        it for it in thread if it.entries[0].message.speaker == "user" and not is_note(it.entries[0].message)
    )
    requests = requests or list(islice(opening, 1))  # a conversation must start with the user
    last = next((each for each in reversed(thread) if each.entries[0].message.speaker != "system"), None)
    for exchange in (*requests[:1], *requests[-1:], *([last] if last else [])):
        exchange.pinned = True
    return thread


def _listed(problem: str, call_ids: list[str]) -> list[str]:
    more = f" and {len(call_ids) - 5:,} more" if len(call_ids) > 5 else ""
    return [f"{problem}: {', '.join(map(repr, call_ids[:5]))}{more}."] if call_ids else []
