"""The messages and the usage of a conversation. Whether the caller may see it has been checked by now."""

import json
from collections.abc import Sequence

from mimir.core.base.record import Page, compact
from mimir.core.conversations.stored import Checkpoint, StoredMessage, Usage
from mimir.core.text.redaction import redact_data
from mimir.graph.db.connection import Row
from mimir.graph.db.nodes.memory import MimirMessage, MimirUsage
from mimir.graph.db.transaction import Graph, Transaction, decoded, page


async def live(graph: Graph, id: str) -> list[StoredMessage]:
    return _messages(await graph.run("conversations/live", id=id))


async def recent(graph: Graph, id: str, last: int) -> list[StoredMessage]:
    return _messages(await graph.run("conversations/recent", id=id, limit=last))


async def listed(
    graph: Graph, id: str, archived: bool | None, first: int, after: str | None
) -> Page[StoredMessage]:
    rows = await graph.run(
        "conversations/messages", id=id, archived=archived, after=int(after or 0), limit=first + 1
    )
    return page(_messages(rows), first, lambda message: message.id)


async def history(graph: Graph, id: str, first: int, after: str | None) -> Page[Usage]:
    rows = await graph.values("conversations/history", id=id, after=int(after or 0), limit=first + 1)
    return page([Usage.model_validate(decoded(row, "steps")) for row in rows], first, lambda usage: usage.id)


async def checkpoint(graph: Graph, id: str) -> Checkpoint | None:
    found = await graph.values("conversations/checkpoint", id=id)
    return Checkpoint.model_validate(json.loads(found[0])) if found else None


async def record(
    tx: Transaction,
    id: str,
    added: Sequence[StoredMessage],
    usage: Sequence[Usage],
    archived: Sequence[int] = (),
) -> None:
    await tx.run(
        "conversations/record",
        id=id,
        messages=[MimirMessage.stored(**_flat(message, "message", "author")) for message in added],
        usage=[MimirUsage.stored(**_flat(entry, "steps")) for entry in usage],
        archived=list(archived),
    )


def _flat(record: StoredMessage | Usage, *nested: str) -> Row:
    """A record's fields by their names on its node, the `nested` ones as JSON."""
    data = record.dump(include=set(nested), by_alias=False)
    values = dict(record) | {name: compact(value) for name, value in data.items() if value is not None}
    return {"uid": values.pop("id"), **values}


def _messages(rows: list[Row]) -> list[StoredMessage]:
    """A message is exact for its owner, whose model needs it so. Other agents get it with credentials masked."""
    found = [StoredMessage.model_validate(decoded(row["message"], "message", "author")) for row in rows]
    for stored, row in zip(found, rows, strict=True):
        if row["shared"]:
            stored.message = redact_data(stored.message)
    return found
