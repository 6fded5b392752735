"""`mimir hook`."""

import asyncio
import json
import os
import sys
from contextlib import suppress

from pydantic import SecretStr

from mimir.cli.support import session
from mimir.client.clients import AsyncClient
from mimir.client.work.reminder import essentials, reminder
from mimir.local.held import HeldTasks
from mimir.local.server.local_server import LocalServer

_SECONDS = 3


def hook() -> None:
    """Remind an editor's agent of its task in hand, its rules and its last checkpoint. `mimir init` sets it up.

    It never starts the server. If that is down or slow it prints nothing, and still exits with 0.
    Example: `mimir hook`
    """
    with suppress(Exception):  # nothing here is worth an error in the editor
        if text := asyncio.run(asyncio.wait_for(_context(), _SECONDS)):
            print(
                json.dumps(
                    {"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": text}}
                )
            )


async def _context() -> str:
    settings = session.settings()
    if settings.url:
        address = settings
    elif (record := LocalServer(settings).running()) and record.ready:
        address = settings.model_copy(
            update={"url": record.url, "key": settings.key or SecretStr(record.admin_key)}
        )
    else:
        return ""
    async with AsyncClient(settings=address, retry_seconds=0) as client:
        if task_id := os.environ.get("MIMIR_TASK_ID"):  # a runner has just briefed it
            return await essentials(client, task_id) if json.load(sys.stdin)["source"] == "compact" else ""
        return await reminder(client, HeldTasks(settings))
