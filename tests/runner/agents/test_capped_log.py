"""Logs keep their start and their end, and old ones go."""

import asyncio
import json
import os
import time

import pytest

from mimir.runner.agents import capped_log, recording
from mimir.runner.agents.capped_log import CappedLog
from mimir.runner.agents.process import Command
from mimir.runner.agents.recording import Recording
from mimir.runner.old_logs import prune_logs

LINES = [f"line {n:04}\n".encode() for n in range(1000)]


@pytest.fixture
def log(tmp_path, monkeypatch):
    for name, size in {"MOST_BYTES": 2000, "START_BYTES": 200, "END_BYTES": 700}.items():
        monkeypatch.setattr(capped_log, name, size)
    return CappedLog(tmp_path / "1.events")


def test_a_follower_gets_every_line_once_and_a_late_reader_the_ends(log):
    followed, position = b"", 0
    for line in LINES:
        log.write(line)
        more, position = log.read_from(position)
        followed += more
        assert log.path.stat().st_size <= 2000
    assert followed == b"".join(LINES)

    start, _, rest = log.path.read_bytes().partition(b"\n[")
    count, _, end = rest.partition(b" bytes are left out here.]\n")
    assert followed.startswith(start) and followed.endswith(b"\n" + end)
    assert len(start) + int(count.replace(b",", b"")) + len(end) == len(followed)
    assert log.read_from(0) == (log.path.read_bytes(), len(followed))
    assert log.read_from(5000)[0] == f"\n[{5000 - len(end):,} bytes are left out here.]\n".encode() + end
    assert log.path.stat().st_mode & 0o777 == 0o600


def test_the_usage_of_a_killed_run_outlasts_the_cut(log, tmp_path, monkeypatch):
    monkeypatch.setattr(recording, "_SAVING_SECONDS", 0.01)
    reply = {"content": [], "model": "m", "usage": {"input_tokens": 10, "output_tokens": 1}}
    events = (json.dumps({"type": "assistant", "message": reply | {"id": f"{n}"}}) for n in range(100))
    (tmp_path / "printed").write_text("\n".join(events) + "\n")
    (program := tmp_path / "claude").write_text("#!/bin/sh\ncat printed; exec sleep 600\n")
    program.chmod(0o755)

    async def watch():
        command = Command([str(program)], tmp_path, "claude")
        running = asyncio.ensure_future(
            Recording(log.path).run(command, "Go.", os.environ, 20, reviewing=False)
        )
        while not running.done():
            if [it.input_tokens for it in Recording.replayed(log.path).models()] == [1000]:
                return running.cancel()
            await asyncio.sleep(0.01)
        return False

    assert asyncio.run(watch()) and log.is_cut


@pytest.mark.parametrize(("megabytes", "kept"), [(1, [0, 2, 3]), (400, [0, 2]), (2000, [0])])
def test_old_logs_go_sooner_when_there_are_too_many(megabytes, kept, tmp_path):
    for days in (0, 2, 3, 31):
        (log := CappedLog(tmp_path / f"{days}" / "1.log")).begin()
        os.truncate(log.path, megabytes * 2**20)
        os.utime(log.path, (time.time() - days * 86400,) * 2)
    prune_logs(tmp_path)
    assert sorted(int(it.name) for it in tmp_path.iterdir()) == kept
