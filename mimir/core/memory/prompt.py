"""Writes what was recalled as text for a system prompt and a list of messages, within one budget."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from mimir.core.conversations.counting import PER_MESSAGE, Counter
from mimir.core.conversations.messages import read_all
from mimir.core.conversations.stored import Author, NewMessage
from mimir.core.conversations.thread import Thread, entries_of, weave
from mimir.core.memory.records import Memory, NewMemory, ProviderFailure, Recollection
from mimir.core.text.formatting import cut, one_line
from mimir.core.text.packing import Item, Omission, Rendering, Section, pack
from mimir.core.text.redaction import redact

_SECTIONS = [
    Section("setting", separator="\n"),
    Section("participants", "\n## Participants", separator="\n"),
    Section("profiles", "\n## Background and preferences", separator="\n"),
    Section("episodes", "\n## Past events and lessons", separator="\n"),
]
_BRIEF = 300


def _ladder(memory: NewMemory) -> list[Rendering]:
    """The ways to show a memory as a list item with its source: in full and, if it is long, by its start."""
    about = f"[{memory.about}] " if memory.about else ""
    key = f"{memory.key}: " if memory.key else ""
    origin = [one_line(memory.source), f"task {memory.task_id}" if memory.task_id else ""]
    if isinstance(memory, Memory):
        origin += [f"{memory.owner}, {memory.created_at:%Y-%m-%d}", memory.id]
    source = f" ({'; '.join(filter(None, origin))})" if any(origin) else ""
    whole = (
        redact(memory.text).strip().replace("\n", "\n  ")
    )  # indented, so that it cannot pass for a heading
    texts = {"full": whole} | ({"start": one_line(whole, _BRIEF)} if len(whole) > _BRIEF else {})
    return [Rendering(f"- {about}{key}{text}{source}", level) for level, text in texts.items()]


def in_full(memory: NewMemory) -> str:
    return _ladder(memory)[0].text


def named(memories: Iterable[NewMemory]) -> list[tuple[str, NewMemory]]:
    """Each with its name in a ledger, and without duplicates."""
    first: dict[str, NewMemory] = {}
    for memory in memories:
        first.setdefault(f"{memory.key}/{memory.gist}", memory)
    return [(getattr(it, "id", one_line(it.text, 40)), it) for it in first.values()]


def items(section: str, memories: Iterable[NewMemory]) -> list[Item]:
    return [Item(section, name, _ladder(memory)) for name, memory in named(memories)]


def compose(
    *,
    channel: str | None,
    now: datetime,
    participants: Sequence[Author],
    messages: Sequence[NewMessage],
    profiles: Sequence[NewMemory],
    episodes: Sequence[NewMemory],
    failures: list[ProviderFailure],
    budget: int,
) -> Recollection:
    """Fit the recalled text and the messages into the budget.

    Each gets half, plus what the other does not use. Profiles and episodes share the text's part the same way.
    """
    counter = Counter()
    thread, _ = weave(read_all([_attributed(message) for message in messages]), counter)
    room = budget - min(sum(exchange.tokens for exchange in thread), budget // 2)
    setting = {"time": f"Time: {now:%A %Y-%m-%d %H:%M %Z}"} | (
        {"channel": f"Channel: {one_line(channel)}"} if channel else {}
    )
    known, lessons = items("profiles", profiles), items("episodes", episodes)
    wanted = sum(
        counter.text(rung.text)
        for lesson in lessons
        for rung in lesson.ladder[-1:]
        if isinstance(rung, Rendering)
    )
    cap = room - min(wanted + 2 * len(lessons), room // 3)
    packed = pack(
        [
            *(Item("setting", name, [Rendering(text)]) for name, text in setting.items()),
            *(Item("participants", it.id, [Rendering(f"- {_label(it)}")]) for it in participants),
            *known,
            *lessons,
        ],
        [
            Section(it.name, it.heading, cap if it.name == "profiles" else None, it.separator)
            for it in _SECTIONS
        ],
        room,
    )
    recent = _latest(thread, budget - packed.tokens)
    dropped = len(entries_of(thread)) - len(recent)
    return Recollection(
        system=packed.text,
        messages=recent,
        participants=list(participants),
        tokens=packed.tokens + sum(map(counter.message, read_all(recent))),
        left_out=packed.left_out
        + [Omission(section="messages", name=f"the first {dropped}")] * bool(dropped),
        failures=failures,
    )


def _latest(thread: Thread, room: int) -> list[Any]:
    """The last messages that fit. If not even the last does, its head and tail."""
    start, left = len(thread), room
    while start and (left := left - thread[start - 1].tokens) >= 0:
        start -= 1
    if thread and start == len(thread):
        last = thread[-1].entries[-1].message
        text = cut(last.text, room - PER_MESSAGE, tail=0.3)
        return [{"role": last.speaker, "content": text}] if text else []
    return [entry.written() for entry in entries_of(thread[start:])]


def _attributed(new: NewMessage) -> dict[str, Any]:
    """The message with its author's name before a user's text, so that the model can tell who wrote it."""
    message, content = new.message, new.message.get("content")
    if new.author is None or message.get("role") != "user" or read_all([message])[0].outputs:
        return message
    label = f"{_label(new.author)}:"
    if isinstance(content, list):
        return message | {"content": [{"type": "text", "text": label}, *content]}
    return message | {"content": f"{label} {content or ''}"}


def _label(author: Author) -> str:
    return f"{one_line(author.name, 80)} [{author.id}]".strip()
