"""Sends the end of a running attempt's log to the server, where the console shows it."""

import asyncio
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from mimir.core.base import limits
from mimir.core.base.errors import MimirError
from mimir.core.text.redaction import MASK, redact
from mimir.runner.agents.recording import secrets_in
from mimir.runner.jobs import Job

_EVERY_SECONDS = 2
_READ_BYTES = 4 * limits.STEPS_CHARACTERS  # more than is sent, so that a cut parts no secret from its name


async def keep_sending(job: Job) -> None:
    """Steps that cannot be read or sent cost the view of them, and nothing else."""
    sent, secrets = "", secrets_in(job.environment)
    while job.log:
        await asyncio.sleep(_EVERY_SECONDS)
        with suppress(OSError, MimirError):
            if (end := await asyncio.to_thread(_end_of, job.log.path)) != sent:
                steps = await asyncio.to_thread(_masked, end, secrets)
                await job.client.task_record_steps(job.lease.task_id, job.lease.token, steps)
                sent = end


def _end_of(log: Path) -> str:
    with log.open("rb") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - _READ_BYTES, 0))
        return file.read(_READ_BYTES).decode(errors="replace")


def _masked(text: str, secrets: Sequence[str]) -> str:
    for secret in secrets:
        text = text.replace(secret, MASK)
    return redact(text)[-limits.STEPS_CHARACTERS :]
