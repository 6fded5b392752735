"""Imports a plan that was read from a file, and ticks the boxes of a checklist."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from mimir.client.clients import Client
from mimir.client.code.private_files import keep_private
from mimir.core.base.errors import Refused
from mimir.core.plans.formats import Reading
from mimir.core.plans.plan import ImportReport, Side
from mimir.core.text.decoding import decode
from mimir.local.files import link_target, replacing

_OPEN_BOX = re.compile(r"\[([ ~/-])\]")
_OPEN_BOX_BYTES = re.compile(rb"\[\0{0,3}([ ~/-])\0{0,3}\]")  # UTF-16 and UTF-32 put zeros between


def import_reading(
    client: Client, reading: Reading, *, dry_run: bool = False, prefer: Side | None = None
) -> ImportReport:
    result = client.plan_import(
        reading.plan, dry_run=dry_run, repair=reading.needs_repair, origin=reading.origin, prefer=prefer
    )
    for file in () if dry_run else reading.files:
        keep_private(client, file)
    result.repairs[:0] = reading.repairs
    return result


def tick(path: Path, seen: bytes, lines: Iterable[int]) -> list[int]:
    """Put an x in the open box on each of these lines, and list those that had one. No other byte changes."""
    text, data, wanted = decode(seen), bytearray(seen), set(lines)
    in_text, in_bytes = list(_OPEN_BOX.finditer(text)), list(_OPEN_BOX_BYTES.finditer(seen))
    if len(in_text) != len(in_bytes):
        raise Refused(f"The boxes of {path} cannot be found in its encoding: save it as UTF-8.")
    ticked, line, position = [], 0, 0
    for box, place in zip(in_text, in_bytes, strict=True):
        line, position = line + text.count("\n", position, box.start()), box.start()
        if line in wanted:
            wanted.remove(line)
            ticked.append(line)
            data[place.start(1)] = ord("x")
    if ticked:
        with replacing(target := link_target(path)) as file:
            if target.read_bytes() != seen:
                raise Refused(f"{path} changed during the import: run it again.")
            os.fchmod(file.fileno(), target.stat().st_mode)
            file.write(data)
    return ticked
