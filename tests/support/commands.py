"""Two ways to run `mimir`: in this process, which is quick, and as a process of its own."""

import io
import logging
import os
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from unittest import mock

from mimir.cli import run
from mimir.cli.support import session


def in_process(arguments, environment, cwd, input):
    output, errors = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
    with (
        mock.patch.dict(os.environ, environment, clear=True),
        mock.patch.dict(session.flags, clear=True),
        mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO((input or "").encode()), "utf-8")),
        mock.patch.object(logging.root, "handlers", [logging.StreamHandler(errors)]),
        chdir(cwd),
        redirect_stdout(output),
        redirect_stderr(errors),
    ):
        try:
            status = run(arguments)
        finally:
            session.client.cache_clear()
    return subprocess.CompletedProcess(
        arguments, status, *(it.buffer.getvalue().decode() for it in (output, errors))
    )


def as_process(arguments, environment, cwd, input):
    command = [sys.executable, "-m", "mimir", *arguments]
    return subprocess.run(command, env=environment, cwd=cwd, input=input, text=True, capture_output=True)
