"""The monitor file: a record of each call to the model, with the messages that are new in it, redacted."""

import logging
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from mimir.core.base.errors import Refused
from mimir.core.conversations.messages import as_json
from mimir.core.conversations.records import Snapshot
from mimir.core.conversations.settings import MonitorSettings
from mimir.core.conversations.thread import Entry
from mimir.core.text.decoding import repair_surrogates
from mimir.core.text.formatting import one_line
from mimir.core.text.redaction import redact, redact_data

log = logging.getLogger(__name__)

_PREVIEW = 300


class Monitor:
    def __init__(self, path: Path, settings: MonitorSettings) -> None:
        origin = settings.origin("path")
        # Otherwise a repository's mimir.toml could have its own text appended to a shell's start-up file.
        if Path(origin).is_file() and path.suffix not in (".log", ".jsonl"):
            raise Refused(f"monitor.path in {origin} must end in .log or .jsonl.")
        self._path = path.expanduser().absolute()
        self._as_json = settings.format == "json"
        self._writer = ThreadPoolExecutor(1, "mimir-monitor") if settings.background else None
        self._shown: set[tuple[str, str]] = set()

    def record(self, snapshot: Snapshot, entries: Sequence[Entry], warnings: Sequence[str]) -> None:
        said = [(entry.message.speaker, _text(entry)) for entry in entries]
        new = [message for message in said if message not in self._shown]
        self._shown = set(said)
        if self._writer:
            self._writer.submit(self._write, snapshot, new, list(warnings))
        else:
            self._write(snapshot, new, warnings)

    def flush(self) -> None:
        if self._writer:
            self._writer.submit(int).result()

    def _write(self, snapshot: Snapshot, new: Sequence[tuple[str, str]], warnings: Sequence[str]) -> None:
        previews = [{"role": role, "text": one_line(redact(text), _PREVIEW)} for role, text in new]
        record = snapshot.dump() | {"warnings": redact_data(warnings), "newMessages": previews}
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with open(self._path, "ab", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                text = as_json(record) if self._as_json else _human(record)
                file.write(f"{repair_surrogates(text)}\n".encode())
        except OSError as error:
            log.warning("Cannot write the monitor file %s: %s.", self._path, error.strerror)


def _text(entry: Entry) -> str:
    calls = (f"{call.tool}({call.arguments})" for call in entry.message.calls)
    return "\n".join([entry.message.text, *calls, *(output.text for output in entry.outputs)])


def _human(record: dict[str, Any]) -> str:
    lines = [
        "{at} {trigger}: {messages:,} messages, {tokens:,} tokens ({utilization:.0%})".format(**record),
        ", ".join(f"{segment} {tokens:,}" for segment, tokens in record["ledger"].items()),
        "hashes: messages {messagesHash:.12}, system {systemHash:.12}, tools {toolsHash:.12}".format(
            **record
        ),
        *(
            "{name}: {tokensBefore:,} -> {tokensAfter:,}".format(**step) + " (undone)" * step["undone"]
            for step in record["steps"]
        ),
        *(f"warning: {warning}" for warning in record["warnings"]),
        *("{role}> {text}".format(**message) for message in record["newMessages"]),
    ]
    return "\n  ".join("".join(filter(str.isprintable, line)) for line in lines)
