"""Follows the coding agents that run under one lease, and sums up what they used.

All that they print is also kept in a file, from which the next run reads the usage if this one is killed. There a
line of standard error starts with `! `, and each run of a program with `# ` and its name, model and prompt as JSON.
A long file loses its middle, so the usage is then also saved beside it every few seconds.
"""

import asyncio
import json
import os
import re
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NoReturn, Self

from pydantic import TypeAdapter

from mimir.client.clients import AsyncClient
from mimir.core.base.errors import Refused
from mimir.core.text.decoding import repair_surrogates
from mimir.core.text.redaction import MASK
from mimir.core.work.spending import UNKNOWN_MODEL, AgentRun, ModelUsage
from mimir.core.work.tasks import Stage
from mimir.core.work.workflow import Lease
from mimir.local.files import CannotWrite, write_private
from mimir.runner.agents import process
from mimir.runner.agents.capped_log import CappedLog
from mimir.runner.agents.prices import by_model
from mimir.runner.agents.process import Command, Exit
from mimir.runner.agents.programs import PROGRAMS
from mimir.runner.agents.programs.program import Program, Request
from mimir.runner.agents.transcript import Transcript

_SAVING_SECONDS = 2
_MODELS = TypeAdapter(list[ModelUsage])
_SECRET_NAME = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD|PASSWD)$", re.IGNORECASE)
_UNLIKE_A_WORD = re.compile(
    r"\S{16,}|(?=.*\d)(?=.*[A-Za-z])\S{8,}"
)  # masking `postgres` would garble every line


class Recording:
    def __init__(self, file: Path, log: CappedLog | None = None) -> None:
        self.has_gap = False  # whether a command ran that tells nothing of its usage
        self._events = CappedLog(file)
        self._usage_file = file.with_suffix(".usage")
        self._saved: list[ModelUsage] = []
        self._log = log
        self._programs: list[Program] = []
        self._secrets: list[str] = []

    @classmethod
    def replayed(cls, file: Path) -> Self:
        """What a runner that was killed had recorded."""
        recording = cls(file)
        recording.has_gap = not file.exists()
        if recording._events.is_cut:
            with suppress(OSError, ValueError):
                recording._saved = _MODELS.validate_json(recording._usage_file.read_bytes())
        with (
            suppress(OSError, ValueError, LookupError),
            file.open(encoding="utf-8", errors="replace", newline="\n") as lines,
        ):
            for line in (it.removesuffix("\n") for it in lines):
                if line.startswith("# "):
                    recording._begin(environment=os.environ, **json.loads(line[2:]))
                else:
                    recording._programs[-1].read(line[2:], is_error=line.startswith("!"))
        return recording

    async def run(
        self, command: Command, prompt: str, environment: Mapping[str, str], seconds: int, *, reviewing: bool
    ) -> Exit:
        assert command.agent
        program = self._begin(command.agent, command.model, prompt, environment)
        executable, *further = command.arguments
        with tempfile.TemporaryDirectory(prefix="mimir-") as scratch:
            request = Request(reviewing, further, environment.get("MIMIR_CHECK"), seconds, Path(scratch))
            try:
                line = replace(command, arguments=[executable, *program.arguments(request)])
                variables = {**environment, **program.variables(request)}
            except Refused as refusal:
                return Exit(126, 0, "", f"The settings of {program.name} cannot be read. {refusal}")
            self._keep(f"# {json.dumps({'name': program.name, 'model': program.model, 'prompt': prompt})}")
            saving = asyncio.ensure_future(self._keep_saving_usage())
            try:
                ended = await process.run(line, prompt, variables, None, seconds, self._read)
            finally:
                saving.cancel()
        program.finish(ended.status)
        await self._save_usage()
        return _as_told(ended, program)

    def models(self) -> list[ModelUsage]:
        """A program that was refused from the start has used nothing. Of any other, no count means unknown."""
        if models := self._saved or by_model(tokens for it in self._programs for tokens in it.tokens()):
            return models
        ran = [it for it in self._programs if not it.is_locked_out or len(it.transcript.messages) > 1]
        return [ModelUsage(model=it.model or UNKNOWN_MODEL) for it in ran[:1]] or [
            ModelUsage()
        ] * self.has_gap

    async def send(self, client: AsyncClient, lease: Lease) -> list[ModelUsage]:
        """Store the usage and the transcript with the attempt, unless the server would assume just that."""
        models = await asyncio.to_thread(self.models)
        if self._programs or (lease.stage in (Stage.WORK, Stage.REVIEW) and not self.has_gap):
            run = AgentRun(program=self._programs[0].name if self._programs else None, models=models)
            messages = [message for it in self._programs for message in it.transcript.messages]
            await client.task_record_run(lease.task_id, lease.token, run, messages)
        return models

    def _begin(self, name: str, model: str | None, prompt: str, environment: Mapping[str, str]) -> Program:
        self._secrets = secrets_in(environment)
        self._programs.append(PROGRAMS[name](model, environment, Transcript(prompt, self._show)))
        return self._programs[-1]

    def _read(self, line: str, is_error: bool) -> bool:
        """The values of the environment's secrets are masked wherever they stand, whatever their shape."""
        for secret in self._secrets:
            line = line.replace(secret, MASK)
        self._keep(f"{'!' if is_error else ' '} {line}")
        self._programs[-1].read(line, is_error=is_error)
        return self._programs[-1].should_stop

    def _keep(self, line: str) -> None:
        self._events.write(f"{line}\n".encode(errors="replace"))

    def _show(self, text: str) -> None:
        if self._log and text:
            self._log.write(f"{text}\n".encode(errors="replace"))

    async def _keep_saving_usage(self) -> NoReturn:
        while True:
            await asyncio.sleep(_SAVING_SECONDS)
            await self._save_usage()

    async def _save_usage(self) -> None:
        if self._events.is_long:
            models = await asyncio.to_thread(self.models)
            with suppress(CannotWrite):
                write_private(self._usage_file, _MODELS.dump_json(models).decode())


def secrets_in(environment: Mapping[str, str]) -> list[str]:
    return [
        value
        for name, value in environment.items()
        if _SECRET_NAME.search(name) and _UNLIKE_A_WORD.fullmatch(value)
    ]


def _as_told(ended: Exit, program: Program) -> Exit:
    """The program's own events say whether it failed, whatever its exit status."""
    said = program.error or (program.answer if ended.ok else "\n".join(program.transcript.notes))
    return replace(
        ended,
        status=1 if program.error and (ended.ok or program.should_stop) else ended.status,
        output=repair_surrogates(program.answer),
        last_words=process.quoted(repair_surrogates(said)) or ended.last_words * (ended.status == 126),
        is_locked_out=program.is_locked_out,
    )
