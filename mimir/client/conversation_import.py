"""Stores a conversation that was held elsewhere, and later what it has gained."""

from collections.abc import Iterator, Sequence
from typing import Any

from mimir.client.clients import Client
from mimir.core.base import limits
from mimir.core.base.errors import Code, Refused
from mimir.core.base.record import compact
from mimir.core.conversations.messages import read_all
from mimir.core.conversations.stored import Conversation
from mimir.core.conversations.thread import is_request
from mimir.core.text.redaction import redact_data

_REQUEST_BYTES = limits.BODY_BYTES // 4


def import_messages(
    client: Client, id: str, messages: Sequence[dict[str, Any]], **options: Any
) -> Conversation:
    if not messages:
        raise Refused("It holds no messages.")
    starts = [is_request(it) for it in read_all(messages)]
    masked = redact_data(messages)
    stored = _stored(client, id)
    if stored != masked[: len(stored)]:
        raise Refused(
            f"The conversation {id!r} holds other messages than the file starts with: give another --id."
        )
    conversation = client.conversation_save(id, **options)
    for iteration in _iterations(masked[len(stored) :], starts[len(stored) :]):
        conversation = client.conversation_append(id, iteration)
    return conversation


def _stored(client: Client, id: str) -> list[dict[str, Any]]:
    try:
        found = sorted(client.each(client.conversation_messages, id), key=lambda it: it.id)
    except Refused as refusal:
        if refusal.code is not Code.NOT_FOUND:
            raise
        return []
    return [it.message for it in found if not it.derived]


def _iterations(messages: Sequence[dict[str, Any]], starts: Sequence[bool]) -> Iterator[list[dict[str, Any]]]:
    """Each of the user's requests starts one, and so does the limit on a request's size."""
    iteration: list[dict[str, Any]] = []
    size = 0
    for message, is_start in zip(messages, starts, strict=True):
        if iteration and (is_start or size > _REQUEST_BYTES or len(iteration) == limits.APPENDED_MESSAGES):
            yield iteration
            iteration, size = [], 0
        iteration.append(message)
        size += len(compact(message).encode())
    if iteration:
        yield iteration
