"""The feed of events. Each is numbered under the project's lock, so a cursor misses none on any server."""

import asyncio
import time

from mimir.core.work.events import Event, Feed
from mimir.graph.db.transaction import Graph

_POLL_SECONDS = 0.2
_FILTERED_WINDOW = 5_000


async def feed(graph: Graph, after: int, first: int, task_id: str | None = None, wait: float = 0) -> Feed:
    """The events after a cursor, waiting up to `wait` seconds for the first."""
    deadline = time.monotonic() + wait
    while True:
        found = await _read(graph, after, first, task_id)
        if found.items or (found.cursor <= after and time.monotonic() >= deadline):
            return found
        if found.cursor <= after:
            await asyncio.sleep(_POLL_SECONDS)
        after = found.cursor


async def _read(graph: Graph, after: int, first: int, task_id: str | None) -> Feed:
    """A reader can see part of a commit, so the cursor stops at the first number that it has not seen."""
    items: list[Event] = []
    window = _FILTERED_WINDOW if task_id else first
    for row in await graph.run("work/events/list", after=after, taskId=task_id, window=window):
        seen = dict(row["events"])
        after = min(after, row["latest"])  # a cursor from before the project was made anew
        while after + 1 in seen and len(items) < first:
            after += 1
            if seen[after]:
                items.append(Event.model_validate(seen[after]))
    return Feed(items=items, cursor=after)
